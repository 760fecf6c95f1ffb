//! The `[mcts]` section of a config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::auto;

/// The default budget allows this many moves for each simulation, which only a very long game uses up.
const NODES_A_SIMULATION: u64 = 250;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MctsSettings {
    /// The simulations for each decision.
    #[schemars(range(min = 1, max = 10_000_000))]
    pub simulations: u64,
    /// No simulation starts after this many moves in all. `auto` is 250 for each, or no limit if a horizon is set.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(min = 1))]
    pub nodes: Option<u64>,
    /// The constant c of UCT.
    #[schemars(range(min = 0, max = 1e6))]
    pub exploration: f64,
    /// A playout that lasts longer than this many moves counts as 0. With `auto` it is played to the end.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>")]
    pub horizon: Option<u64>,
    /// All paths to a position share its node.
    pub transpositions: bool,
    /// Proved wins and losses are backed up exactly.
    pub proofs: bool,
    /// How a new position is valued.
    pub leaves: Leaves,
    /// Whether a position is worth the mean of the leaves below it, or its best move.
    pub backup: Backup,
    /// γ in a maximum backup.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub discount: f64,
}

/// How a position is valued when the search first reaches it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Leaves {
    /// By the learner if its values are estimates, and otherwise by a playout.
    Auto,
    /// By the result of a random game from there.
    Playout,
    /// By the table or the network.
    Learned,
}

/// What a move is worth, given all that the search has found below it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Backup {
    /// The mean of the leaves.
    Mean,
    /// The negative of the best reply.
    Max,
}

impl Default for MctsSettings {
    fn default() -> Self {
        Self {
            simulations: 200,
            exploration: 1.41,
            nodes: None,
            horizon: None,
            transpositions: false,
            proofs: true,
            leaves: Leaves::Auto,
            backup: Backup::Mean,
            discount: 0.95,
        }
    }
}

impl MctsSettings {
    /// The moves after which no simulation starts.
    pub(super) fn budget(&self) -> u64 {
        let is_bounded = self.horizon.is_some() || self.backup == Backup::Max;
        self.nodes.unwrap_or(if is_bounded { u64::MAX } else { NODES_A_SIMULATION * self.simulations })
    }

    pub fn proves(&self) -> bool {
        self.proofs || self.backup == Backup::Max
    }
}
