//! What one run of a study measured.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use arena::brain::Measurement;
use arena::training::costs::Costs;

#[derive(Serialize, Deserialize)]
pub struct RunRecord {
    pub format_version: u64,
    /// The version of the program that made the run.
    pub version: String,
    /// The commit that it was built from, where that was recorded.
    pub commit: Option<String>,
    pub id: String,
    /// Whether the learner is a program's own, whose searches are not counted.
    pub custom: bool,
    /// Whether the agent's own test said that it was done. None if it had no test.
    pub converged: Option<bool>,
    pub history: Vec<Measurement>,
    pub costs: Costs,
    /// The measures of the study's `[evaluate]` section, by name.
    pub evaluation: BTreeMap<String, f64>,
    /// For each of those, the size of its sample of positions, if it is of one.
    pub samples: BTreeMap<String, Option<u64>>,
}

impl RunRecord {
    pub fn crossing(&self, threshold: f64) -> Option<&Measurement> {
        self.history.iter().find(|row| row.learned_accuracy >= threshold)
    }
}
