//! Training a network: self-play fills a replay buffer, and gradient descent draws from it.

mod by_search;
mod by_values;
mod bytes;
mod contradictions;
mod curriculum;
mod episode;
mod hunt;
mod learner;
pub(crate) mod optimizer;
mod self_play;
mod spread;
mod state;

pub(crate) use state::NetLearner;
