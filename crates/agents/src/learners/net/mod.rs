//! Training a network: self-play fills a replay buffer, and gradient descent draws from it.

mod by_search;
mod by_values;
mod bytes;
mod contradictions;
mod curriculum;
mod episode;
mod hunt;
mod learner;
pub mod optimizer;
mod self_play;
mod spread;
mod state;

pub use state::NetLearner;
