//! `adaptive:` before a brain.

use std::sync::Arc;

use super::blueprint::Blueprint;
use crate::brain::Brain;
use agents::adaptive::Adaptive;
use agents::mcts::MctsSettings;
use agents::minimax::MinimaxSettings;
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};

struct AdaptiveBrain(Arc<dyn Blueprint>);

pub(super) fn wrap(inner: Arc<dyn Blueprint>) -> Result<Arc<dyn Blueprint>> {
    require!(
        inner.brain().is_some(),
        "only a brain can be adaptive, as it needs learned values to see errors by; write adaptive:PATH.zip"
    );
    Ok(Arc::new(AdaptiveBrain(inner)))
}

impl Blueprint for AdaptiveBrain {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        let brain = self.brain().expect("only a brain is wrapped");
        Ok(Box::new(Adaptive::new(self.0.agent(game)?, brain.learner.shared_values())))
    }

    fn brain(&self) -> Option<&Brain> {
        self.0.brain()
    }

    fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        self.0.searches()
    }

    fn warning(&self, game: &Game) -> Option<String> {
        self.0.warning(game)
    }
}
