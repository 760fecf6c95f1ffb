//! A network in training: its weights, its optimiser's state and its replay buffer.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::learners::teaching::positions_taught;
use crate::net::{Head, NetSettings, Network};
use games::{Game, Position};

/// A network with all that its training needs in order to go on.
#[derive(Clone)]
pub struct NetLearner {
    pub network: Arc<Network>,
    /// Adam's running means, by weight, of the gradient and of its square.
    pub moments: [Vec<f32>; 2],
    /// Oldest first. Until a round ends, its samples lie beyond the buffer's capacity.
    pub replay: VecDeque<Sample>,
    pub progress: NetProgress,
}

/// The most samples that the replay buffer holds, with those of an open round.
pub(super) fn most_samples(config: &Config) -> f64 {
    let longest_game = config.game.rules().level(&config.game.start()) as f64;
    let copies = if config.net.repeat_errors_after > 0 { repeats(&config.net) as f64 } else { 1.0 };
    config.net.replay as f64
        + config.round_size() as f64 * longest_game * (positions_taught(config) + copies - 1.0)
}

/// The copies that the buffer takes of a position where the network erred, after `net.repeat_errors_after`.
pub(super) fn repeats(settings: &NetSettings) -> usize {
    if settings.head == Head::Policy { 16 } else { 4 }
}

/// No position of the board has more.
pub(super) fn most_piles(game: &Game) -> f64 {
    if game.rules().can_split() { game.rules().size(&game.start()) as f64 } else { game.piles().len() as f64 }
}

/// A position from self-play, with the targets for it.
#[derive(Clone, PartialEq, Debug)]
pub struct Sample {
    pub position: Position,
    pub value: f32,
    pub policy: Vec<f32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct NetProgress {
    /// Of gradient descent.
    pub steps: u64,
    /// How many times the curriculum has advanced.
    pub level: u64,
    /// The samples of the open round, and those whose target the network had predicted.
    pub fresh: u64,
    #[serde(rename = "foreseen")]
    pub predicted: u64,
    /// The share predicted in the last whole round.
    pub consistency: Option<f64>,
    /// The share of the positions that the curriculum had opened by then.
    pub curriculum: Option<f64>,
    /// The rounds spent on the newest level, counted only if `net.patience` is set.
    pub rounds_on_level: Option<u64>,
}
