//! The `[ensemble]` section of a config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use games::error::{Result, require};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EnsembleSettings {
    /// The learner's weight in the vote, whether it is a table or a network.
    #[schemars(range(min = 0, max = 1e6))]
    pub q: f64,
    /// The weight of MCTS.
    #[schemars(range(min = 0, max = 1e6))]
    pub mcts: f64,
    /// The weight of minimax.
    #[schemars(range(min = 0, max = 1e6))]
    pub minimax: f64,
    /// The table and the searches keep their proofs in one memory, and each stops at what any of them has proved.
    pub share_proofs: bool,
    /// In training, the learner is given the results that the searches prove.
    pub teach: bool,
    /// A proved win is always played, and a proved loss only when every move is one.
    pub trust_proofs: bool,
    /// Training moves the weights toward those that win games.
    pub learn_weights: bool,
    /// In training, every value that a search backed up becomes a target, at the root and all through the tree.
    pub teach_backups: bool,
}

impl EnsembleSettings {
    pub fn check(&self) -> Result<()> {
        require!(
            self.weights().iter().sum::<f64>() > 0.0,
            "the weights ensemble.q, ensemble.mcts and ensemble.minimax sum to 0; make at least one positive"
        );
        Ok(())
    }

    pub fn weights(&self) -> [f64; 3] {
        [self.q, self.mcts, self.minimax]
    }
}

impl Default for EnsembleSettings {
    fn default() -> Self {
        Self {
            q: 0.3,
            mcts: 0.4,
            minimax: 0.3,
            share_proofs: true,
            teach: true,
            trust_proofs: true,
            learn_weights: false,
            teach_backups: false,
        }
    }
}
