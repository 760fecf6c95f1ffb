//! What a run has cost.

use serde::{Deserialize, Serialize};

use crate::brain::Measurement;
use crate::build_info::{COMMIT, VERSION};

/// What training has cost, measuring excluded. It varies with the machine and with what each
/// thread's cache held, so it stays outside the brain.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub episodes: u64,
    pub minimax_nodes: u64,
    pub cpu_seconds: f64,
}

/// The program that trained a run, from an episode on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    pub commit: Option<String>,
    pub from_episode: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Costs {
    /// None if the record of an earlier part of the run is lost.
    pub total: Option<Cost>,
    /// The total at each measurement.
    pub measured: Vec<Cost>,
    pub training_wall_seconds: f64,
    pub measuring_wall_seconds: f64,
    /// More than one if another build resumed the run. The first release recorded none.
    pub builds: Vec<Build>,
}

impl Costs {
    pub fn from_start() -> Self {
        Self { total: Some(Cost::default()), ..Self::default() }
    }

    /// Records that this program trains the run from episode `done` on.
    pub fn record_build(&mut self, done: u64) {
        self.builds.retain(|build| build.from_episode < done);
        if self.builds.last().is_none_or(|last| (&*last.version, last.commit.as_deref()) != (VERSION, COMMIT))
        {
            let (version, commit) = (VERSION.to_owned(), COMMIT.map(str::to_owned));
            self.builds.push(Build { version, commit, from_episode: done });
        }
    }

    pub fn at(&self, episodes: u64) -> Option<Cost> {
        self.measured
            .binary_search_by_key(&episodes, |cost| cost.episodes)
            .ok()
            .map(|place| self.measured[place])
    }

    /// The search nodes and CPU seconds up to a measurement.
    pub fn up_to(&self, row: &Measurement) -> (Option<u64>, Option<f64>) {
        self.at(row.episodes).map(|cost| (row.mcts_nodes + cost.minimax_nodes, cost.cpu_seconds)).unzip()
    }
}
