//! Minimax with alpha-beta pruning and a transposition table.
//!
//! A move scores 1 or -1 where the search proves its result, and otherwise the cutoff value: 0, or the minimax of the
//! learned values below it. By default the search has a budget of nodes (`budgeted.rs`). Given only a depth, and no
//! table to share, it searches exactly that deep (`prover.rs`), and alone it then wins soonest and loses latest.

mod agent;
mod budgeted;
mod cache;
mod compact;
mod estimate;
mod prover;
mod settings;

pub use agent::Minimax;
pub use settings::{Cutoff, MinimaxSettings};

#[cfg(test)]
mod tests;
