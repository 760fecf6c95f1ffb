//! What goes into a table's episodes, and what comes out of them.

use super::starts::Starts;
use super::update::{Ending, Update};
use crate::config::Config;
use crate::learners::epsilon::Epsilon;
use crate::learners::learner::Played;
use crate::learners::teaching::Teaching;
use crate::proofs::Proof;
use crate::q::QSettings;
use crate::table::Table;
use crate::values::ValueFunction;
use games::Id;
use games::error::Result;

/// What stays the same for every episode of a run.
pub(super) struct TableEpisodePlan {
    pub seed: u64,
    pub q: QSettings,
    pub epsilon: Epsilon,
    pub starts: Starts,
    pub searches: bool,
    /// Whether open moves may differ in score, as they do with a search or with inherited values.
    pub votes: bool,
    /// Whether the episodes are those of `proving.rs`.
    pub only_proves: bool,
    pub teaching: Teaching,
}

impl TableEpisodePlan {
    pub fn new(config: &Config) -> Result<Self> {
        Ok(Self {
            seed: config.seed,
            q: config.q,
            epsilon: Epsilon::new(config),
            starts: Starts::new(config)?,
            searches: config.vote().searches(),
            votes: config.vote().searches() || config.training.from.path().is_some(),
            only_proves: config.only_proves(),
            teaching: Teaching::new(&config.ensemble),
        })
    }

    #[inline]
    pub fn self_play_ending(&self, table: &Table, start: Id, epsilon: f64) -> Ending {
        let (result, carry) = (-table.game().play().end_value() as f32, -self.q.discount as f32);
        Ending { result, carry, epsilon: epsilon as f32, start: table.arrival_entry(start) }
    }
}

/// The result of consecutive episodes. Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Batch {
    pub updates: Vec<Update>,
    pub proofs: Vec<(Id, Proof)>,
    pub played: Played,
}
