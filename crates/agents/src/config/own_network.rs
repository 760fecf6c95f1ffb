//! A network of the user's own, in the place of the learner.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::settings::{Config, LearnerKind};
use crate::net::Head;
use crate::net::own_model::{ModelMaker, ValueModel};
use games::Game;
use games::error::{Result, require};

/// What [`Config::set_network`] was given, if it was called. It is neither stored nor compared.
#[derive(Clone, Default)]
pub struct OwnNetwork(pub Option<Arc<AssertUnwindSafe<ModelMaker>>>);

impl PartialEq for OwnNetwork {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for OwnNetwork {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if self.0.is_some() { "given" } else { "none" })
    }
}

impl Config {
    /// What a network of your own starts from: it plays alone, and hunts its contradictions.
    pub const NETWORK_SETTINGS: [(&str, &str); 9] = [
        ("training.learner", "net"),
        ("training.starts", "hunt"),
        ("training.epsilon_start", "0"),
        ("net.head", "value"),
        ("net.hunt_steps", "4"),
        ("net.patience", "100"),
        ("net.repeat_errors_after", "1"),
        ("ensemble.mcts", "0"),
        ("ensemble.minimax", "0"),
    ];

    /// Trains a network of your own, which `make` gives for the game and the seed. Call it last: set
    /// [`Config::NETWORK_SETTINGS`] first, and then any of your own.
    pub fn set_network(
        &mut self,
        make: impl Fn(&Game, u64) -> Result<Box<dyn ValueModel>> + Send + Sync + 'static,
    ) -> Result<()> {
        require!(
            self.training.learner == LearnerKind::Net && self.net.head == Head::Value,
            "a network of your own predicts values; set training.learner = \"net\" and net.head = \"value\""
        );
        require!(
            self.training.from.path().is_none(),
            "a network of your own cannot start from a brain; leave out training.from, and load its weights as it is made"
        );
        self.own_network = OwnNetwork(Some(Arc::new(AssertUnwindSafe(Arc::new(make)))));
        Ok(())
    }
}
