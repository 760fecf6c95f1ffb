//! From `net.architecture` to its trunk, and what the settings of a network imply.

use super::architecture::Trunk;
use super::settings::{Architecture, NetSettings, Targets};
use super::{mlp, product};
use crate::agents::learner_settings::LearnerSettings;

impl Architecture {
    pub(super) fn trunk(self) -> &'static dyn Trunk {
        match self {
            Self::Product => &product::Product,
            Self::Mlp => &mlp::Mlp,
        }
    }
}

impl NetSettings {
    /// Whether the piles' vectors alone make the features, so that a picture of them shows what was learned.
    pub fn has_no_layers(&self) -> bool {
        self.architecture.trunk().hidden_layers(self) == 0
    }
}

impl LearnerSettings for NetSettings {
    fn names(&self) -> [&'static str; 2] {
        ["net", "network"]
    }

    fn round_size(&self, _: &dyn Fn() -> f64) -> u64 {
        64
    }

    /// Sixteen times sooner than a table.
    fn first_measurement(&self, positions: u64, round_size: u64) -> u64 {
        round_size.max(positions / 8 / 16)
    }

    fn generalises(&self) -> bool {
        true
    }

    fn held_out_share(&self) -> f64 {
        self.held_out
    }

    fn searches(&self) -> bool {
        true
    }

    fn learns_results(&self) -> bool {
        self.targets == Targets::Results
    }

    fn evolved_ranges(&self) -> &'static str {
        "net = { learning_rate = [0.001, 0.1], exploration = [0.5, 4], noise = [0, 0.5], reuse = [1, 16] }"
    }

    fn plots(&self) -> &'static [&'static str] {
        if self.has_no_layers() { &["consistency", "pile-vectors"] } else { &["consistency"] }
    }

    fn past_browser_limit(&self) -> Option<&'static str> {
        (self.width > 256 || self.simulations > 200)
            .then_some("networks up to 256 wide, with up to 200 simulations")
    }
}
