//! Monte Carlo tree search with UCT (Kocsis and Szepesvári, 2006).
//!
//! A simulation descends by `mean + c sqrt(ln N_parent / N_child)`, tries one new move, plays on at
//! random, and backs the result up along its path. Every decision grows a fresh tree.
//! It also backs up proved results (Winands, Björnsson and Saito, 2008), and in an ensemble it reads and writes them
//! in the shared memory. Options share a node between all paths to a position (Childs, Brodeur and Kocsis, 2008), use
//! learned values in place of playouts, and back up by maximum (`max_search.rs`).

mod agent;
mod leaf;
mod max_search;
mod search;
mod settings;
mod tree;

pub use agent::Mcts;
pub use settings::{Backup, Leaves, MctsSettings};

#[cfg(test)]
mod tests;
