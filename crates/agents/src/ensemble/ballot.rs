//! The learner's part in the vote.

use crate::values::ValueFunction;
use games::error::Result;
use games::rng::Rng;
use games::{Game, Position};

/// The learner's view of each move of a position.
pub struct Ballot {
    pub scores: Vec<f32>,
    /// What it chooses by when it votes alone, if that is not the scores.
    pub preferences: Option<Vec<f32>>,
    /// The positions that it searched.
    pub nodes: u64,
}

/// What votes for the learner: its values as they are, or a search of its own over them.
pub trait LearnedVoter: dyn_clone::DynClone + Send + Sync {
    /// The values, for the other searches to read.
    fn values(&self) -> &dyn ValueFunction;

    fn searches(&self) -> bool;

    /// Refuses a game that would take it too much time or memory.
    fn check(&self, game: &Game) -> Result<()>;

    fn ballot(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Ballot;
}

dyn_clone::clone_trait_object!(LearnedVoter);
