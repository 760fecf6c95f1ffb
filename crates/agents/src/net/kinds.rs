//! From `net.architecture` to its trunk, and what the settings of a network imply.

use super::architecture::Trunk;
use super::settings::{Architecture, Head, Input, NetSettings, Targets};
use super::{complex, digits, mlp, product};
use crate::learner_settings::LearnerSettings;

impl Architecture {
    pub(super) fn trunk(self) -> &'static dyn Trunk {
        match self {
            Self::Product => &product::Product,
            Self::Mlp => &mlp::Mlp,
            Self::Complex => &complex::Complex,
            Self::Digits => &digits::Digits,
        }
    }
}

impl NetSettings {
    /// Why one of its keys has no effect, given the others.
    pub fn why_inert(&self, key: &str) -> Option<&'static str> {
        Some(match key {
            "net.depth" if self.has_no_layers() => "net.architecture has no layers",
            "net.half_life" if self.settle_after == 0 => "net.settle_after is 0",
            "net.input" if self.architecture == Architecture::Digits => "net.architecture is \"digits\"",
            "net.simulations" | "net.exploration" | "net.noise" | "net.sharpen"
                if self.head == Head::Value =>
            {
                "net.head is \"value\""
            }
            _ => return None,
        })
    }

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

    fn generalises(&self) -> bool {
        true
    }

    fn searches(&self) -> bool {
        self.head == Head::Policy
    }

    fn learns_results(&self) -> bool {
        self.targets == Targets::Results
    }

    fn evolved_ranges(&self) -> &'static str {
        match self.head {
            Head::Policy => {
                "net = { learning_rate = [0.001, 0.1], exploration = [0.5, 4], noise = [0, 0.5], reuse = [1, 16] }"
            }
            Head::Value => "net = { learning_rate = [0.001, 0.1], reuse = [1, 16] }",
        }
    }

    fn plots(&self) -> &'static [&'static str] {
        if self.has_no_layers() && self.input != Input::Ranks {
            &["consistency", "pile-vectors"]
        } else {
            &["consistency"]
        }
    }

    fn past_browser_limit(&self) -> Option<&'static str> {
        (self.width > 256 || self.simulations > 200)
            .then_some("networks up to 256 wide, with up to 200 simulations")
    }
}
