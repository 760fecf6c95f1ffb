//! Everything that learns or searches: Q-learning, MCTS, minimax, their ensemble and the networks, with their self-play
//! and their settings, and the search for a law in what they have learned. They see the rules, and who won. This crate
//! does not depend on `solver`, so the compiler keeps the solution from them.

pub mod adaptive;
pub(crate) mod auto;
mod choosing;
pub mod command;
pub mod config;
pub mod ensemble;
pub mod laws;
pub(crate) mod learner_settings;
pub mod learners;
pub mod mcts;
pub(crate) mod memory;
pub mod minimax;
pub mod net;
pub mod outside;
pub mod proofs;
pub mod q;
pub mod table;
pub mod top_moves;
pub mod values;
