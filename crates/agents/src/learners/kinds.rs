//! From `training.learner` to the type that it names.

use serde_json::{Map, Value};

use super::label::Label;
use super::learner::{Learner, MemoryNeed};
use super::net::NetLearner;
use super::storage::EntryReader;
use super::table::TableLearner;
use crate::config::{Config, LearnerKind};
use games::error::Result;

/// Evaluates `$body` with `$L` as the config's learner. A new learner is one more arm here.
macro_rules! with_learner {
    ($config:expr, $L:ident => $body:expr) => {
        match $config.training.learner {
            LearnerKind::Table => {
                type $L = TableLearner;
                $body
            }
            LearnerKind::Net => {
                type $L = NetLearner;
                $body
            }
        }
    };
}

pub fn label(config: &Config) -> Label {
    with_learner!(config, L => L::label(config))
}

pub(crate) fn memory(config: &Config) -> Result<MemoryNeed> {
    with_learner!(config, L => L::memory(config))
}

pub fn untrained(config: &Config) -> Result<Box<dyn Learner>> {
    with_learner!(config, L => Ok(Box::new(L::untrained(config)?)))
}

pub fn read(
    config: &Config,
    archive: &mut dyn EntryReader,
    manifest: &Map<String, Value>,
) -> Result<Box<dyn Learner>> {
    with_learner!(config, L => Ok(Box::new(L::read(config, archive, manifest)?)))
}

pub fn check_source(config: &Config, source: &Config) -> Result<()> {
    with_learner!(config, L => L::check_source(config, source))
}

pub fn curriculum_reached(config: &Config, episodes: u64, opened: Option<f64>) -> (f64, String) {
    with_learner!(config, L => L::curriculum_reached(config, episodes, opened))
}
