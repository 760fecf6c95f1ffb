//! Exact answers. They score the agents' work and drive the `optimal` baseline, and nothing that
//! learns or searches may use them.

mod bouton;
mod chomp;
mod cram;
mod game_file;
mod grundy;
mod listed_values;
mod lookahead;
mod method;
mod moore;
mod notakto;
mod optimal;
mod oracle;
mod quotient;
mod quotient_search;
mod retrograde;
mod searched;
mod solution;
mod solver;
mod sprouts;
mod sum;
mod value_finder;
mod wythoff;

pub(crate) use grundy::MAX_VALUES;
pub use grundy::{GrundyValues, grundy_values};
pub(crate) use optimal::Optimal;
pub(crate) use oracle::{Oracle, may_need_listing};
pub use quotient::{Quotient, misere_quotient};
pub(crate) use quotient_search::MAX_ORDER;
pub(crate) use solution::{ListSolver, SolvedPosition};
pub use solution::{Outcome, Solution, solve, solve_piles, solve_with_progress};

#[cfg(test)]
mod tests;
