//! The `[net]` section of a config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the piles' vectors become features.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    /// Each goes through a cosine, and they are multiplied. That is a bias suited to parity.
    Product,
    /// They are summed, and go through `net.depth` layers of rectified units.
    Mlp,
    /// Each is complex numbers, and they are multiplied. That holds cycles of any length.
    Complex,
    /// The piles' binary digits are pooled at each place, with shared weights. That is a strong hint.
    Digits,
}

/// How a move is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Head {
    /// By a policy, in one pass over the position.
    Policy,
    /// By the value of the position that each move leaves.
    Value,
}

/// What the network is told of a pile.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// Its size, as a name that says nothing of other sizes.
    Sizes,
    /// Its binary digits, which is a hint: in Nim they are half of the answer.
    BinaryHint,
    /// Its size with its rank among the piles, and for each size how many piles reach it.
    Ranks,
}

/// What the heads are trained toward.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Targets {
    /// Each move's value as the search backs it up, and the best of those.
    BackedUp,
    /// The search's visit counts, and the result of the game.
    Results,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NetSettings {
    pub architecture: Architecture,
    pub input: Input,
    pub targets: Targets,
    /// The length of a pile's vector.
    #[schemars(range(min = 1, max = 1_024))]
    pub width: u64,
    /// The simulations of its own search, PUCT, for each move.
    #[schemars(range(min = 1, max = 100_000))]
    pub simulations: u64,
    /// The constant c of PUCT.
    #[schemars(range(min = 0, max = 1e6))]
    pub exploration: f64,
    /// The share of the root's prior that is Dirichlet noise in self-play.
    #[schemars(range(min = 0, max = 1))]
    pub noise: f64,
    /// Multiplies a backed-up value, which is then clamped to ±1.
    #[schemars(range(min = 1, max = 1e6))]
    pub sharpen: f64,
    /// Adam's step size.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub learning_rate: f64,
    /// The positions in each gradient step.
    #[schemars(range(min = 1, max = 65_536))]
    pub batch: u64,
    /// The capacity of the replay buffer.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub replay: u64,
    /// How often each sample is drawn, on average.
    #[schemars(range(min = 0, max = 1_000))]
    pub reuse: f64,
    /// Idle units are given new random weights.
    pub revive: bool,
    /// The curriculum advances when the network has predicted this share of its targets.
    #[schemars(range(min = 0, max = 1))]
    pub consistency: f64,
    /// No setting: see `config/migrations/held_out.rs`.
    #[serde(rename = "held_out", default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub former_held_out: Option<f64>,
    /// The rounds that a curriculum waits on one level before it opens them all. With 0 it waits for ever.
    pub patience: u64,
    /// After this many episodes the learning rate falls to a tenth, and no unit is revived. With 0 it never does.
    pub settle_after: u64,
    /// After this many episodes, a position where search corrects the policy is trained on 16 times as often. With 0
    /// it never is.
    pub repeat_errors_after: u64,
    /// The layers of the MLP.
    #[schemars(range(min = 2, max = 32))]
    pub depth: u64,
    pub head: Head,
    /// The most positions that a hunt looks at for one start.
    #[schemars(range(min = 1, max = 100_000))]
    pub hunt_steps: u64,
    /// Pulls each weight of the value head toward 0, by this share of the learning rate in each step.
    #[schemars(range(min = 0, max = 1))]
    pub l1: f64,
    /// After `settle_after`, the learning rate halves in this many episodes. With 0 it falls to a tenth at once.
    pub half_life: u64,
}

impl Default for NetSettings {
    fn default() -> Self {
        Self {
            architecture: Architecture::Product,
            input: Input::Sizes,
            targets: Targets::BackedUp,
            width: 64,
            simulations: 32,
            exploration: 1.5,
            noise: 0.25,
            sharpen: 2.0,
            learning_rate: 0.02,
            batch: 256,
            replay: 8_192,
            reuse: 4.0,
            revive: true,
            consistency: 0.9,
            former_held_out: None,
            patience: 0,
            settle_after: 0,
            repeat_errors_after: 0,
            depth: 2,
            head: Head::Policy,
            hunt_steps: 16,
            l1: 0.0,
            half_life: 0,
        }
    }
}
