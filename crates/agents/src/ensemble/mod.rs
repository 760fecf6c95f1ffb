//! The ensemble: a weighted vote of the learner, MCTS and minimax.
//!
//! The three share one memory of proofs, and the vote decides among the moves that no proof rules out.
//! A part with weight 0 is not run, and a part that votes alone chooses as it does by itself.

mod agent;
mod settings;
mod vote;

pub use agent::Ensemble;
pub(crate) use settings::EnsembleSettings;
pub use vote::Vote;
pub use vote::{Ballot, LearnedVoter};
