//! Positions that are kept out of training, in order to measure generalisation.

use crate::config::Config;
use games::Position;
use games::rng::{Purpose, derive_seed, scramble};

/// The positions that are never trained on. A seed picks the same ones on every board.
#[derive(Clone, Copy)]
pub struct HeldOut {
    key: u64,
    share: f64,
}

impl HeldOut {
    /// None if no position is.
    pub fn new(config: &Config) -> Option<Self> {
        let (share, seed) = config.held_out();
        (share > 0.0).then(|| Self { key: derive_seed(seed, Purpose::HeldOut, 0), share })
    }

    pub fn contains(self, position: &Position) -> bool {
        let hash = position.piles().iter().fold(self.key, |hash, &pile| scramble(hash ^ pile));
        ((hash >> 11) as f64) < self.share * (1u64 << 53) as f64
    }
}
