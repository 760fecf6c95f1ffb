//! The ensemble as an agent.

use super::vote::LearnedVoter;
use super::vote::Vote;
use games::agent::Agent;
use games::agent::decision::Decision;
use games::error::Result;
use games::rng::Rng;
use games::{Game, Position};

#[derive(Clone)]
pub struct Ensemble {
    vote: Vote,
    learner: Box<dyn LearnedVoter>,
    /// The last game that passed the limits.
    checked: Option<Game>,
}

impl Ensemble {
    pub fn new(vote: Vote, learner: Box<dyn LearnedVoter>) -> Self {
        Self { vote, learner, checked: None }
    }

    /// Refuses a game that would take one of the parts too much time or memory.
    pub fn check(&mut self, game: &Game) -> Result<()> {
        if self.checked.as_ref() != Some(game) {
            self.vote.check(game)?;
            self.learner.check(game)?;
            self.checked = Some(game.clone());
        }
        Ok(())
    }
}

impl Agent for Ensemble {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.check(game)?;
        let decision = self.vote.decide(&mut *self.learner, game, position, rng)?;
        self.learner.values().check().map(|()| decision)
    }

    fn is_instant(&self) -> bool {
        !self.vote.searches() && !self.learner.searches()
    }

    fn is_instant_on(&self, game: &Game) -> bool {
        self.is_instant() || self.vote.is_settled(game, self.learner.values())
    }
}
