//! The [`Agent`] trait and the agents that learn or search. None of them may know the solution of
//! the game: they see the rules, and who won.

pub(crate) mod adaptive;
mod agent;
pub(crate) mod auto;
pub(crate) mod command;
mod decision;
pub(crate) mod ensemble;
pub(crate) mod learner_settings;
pub(crate) mod mcts;
pub(crate) mod memory;
pub(crate) mod minimax;
pub(crate) mod net;
pub(crate) mod outside;
pub(crate) mod proofs;
pub(crate) mod q;
pub(crate) mod random;
pub(crate) mod reply_text;
pub(crate) mod respondent;
pub(crate) mod table;
pub(crate) mod top_moves;
pub(crate) mod values;

pub use agent::Agent;
pub(crate) use agent::{checked_decision, checked_move};
pub use decision::Decision;
pub(crate) use decision::{best_moves, discounted, maximum};
