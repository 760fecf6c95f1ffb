//! Exact answers for every game, the checkers of monoids and automata, and the `optimal` agent. They score the agents' work, and
//! nothing that learns or searches can import them.

pub mod automaton_proof;
mod bouton;
mod chomp;
mod cram;
mod game_file;
mod grundy;
mod listed_values;
mod lookahead;
mod method;
pub mod monoid_proof;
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

pub use grundy::MAX_VALUES;
pub use grundy::{GrundyValues, grundy_values};
pub use optimal::Optimal;
pub use oracle::{Oracle, may_need_listing};
pub use quotient::{Quotient, misere_quotient};
pub use quotient_search::MAX_ORDER;
pub use solution::{ListSolver, SolvedPosition};
pub use solution::{Outcome, Solution, solve, solve_for_nimber, solve_piles, solve_with_progress};

#[cfg(test)]
mod tests;
