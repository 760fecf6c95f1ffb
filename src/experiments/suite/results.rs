//! The suite's result file, which merges with any other of the same positions.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::entrants::Entrant;
use super::plan::{FORMAT_VERSION, MAX_FILE_BYTES, SuitePlan, SuiteRecord};
use super::protocol::{self, Task};
use crate::arena::interval::wilson;
use crate::error::{Result, bad_input, require};
use crate::experiments::jobs::execute::Shard;
use crate::experiments::jobs::store::{Jobs, Store};
use crate::{build_info, files};

const BASELINES: [&str; 2] =
    [include_str!("../../../results/suite/full.json"), include_str!("../../../results/suite/quick.json")];
pub(crate) const BASELINE: &str = "baseline: ";

/// The result of [`Suite::run`](crate::Suite::run), as its `summary.json` has it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SuiteResults {
    /// The version of this file's format.
    pub format_version: u64,
    /// The protocol's id.
    pub suite: String,
    /// Of all the protocol's positions at this size.
    pub hash: String,
    /// `full` or `quick`.
    pub size: String,
    /// That of the program that reported it.
    pub version: String,
    /// The finished jobs.
    pub runs: usize,
    /// A hash of all the jobs that it is about.
    pub jobs_checksum: String,
    /// The others, each with any error.
    pub missing: Vec<String>,
    /// The rows.
    pub entrants: Vec<Entrant>,
    /// The columns.
    pub tasks: Vec<TaskResults>,
}

/// Every entrant's result on one task.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskResults {
    /// Such as `more-piles`.
    pub name: String,
    /// What it asks, in a sentence.
    pub question: String,
    /// The game that a learner trains on, for people.
    pub trained_on: String,
    /// The board that the positions are from.
    pub tested_on: String,
    /// How many positions are scored.
    pub positions: u64,
    /// From how many of them a whole game is played.
    pub games: u64,
    /// The accuracy of a player who moves at random.
    pub chance: f64,
    /// By entrant.
    pub scores: BTreeMap<String, TaskScore>,
    /// Why an entrant could not take it.
    pub skipped: BTreeMap<String, String>,
}

/// One entrant's result on one task. A learner's is a mean over its seeds.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskScore {
    /// The share of the positions in which its move wins.
    pub accuracy: f64,
    /// Whether those are all that the task could ask, and not a sample.
    pub exact: bool,
    /// The 95% interval of a sample. It takes no account of the seeds.
    pub interval: Option<[f64; 2]>,
    /// The accuracy on each seed.
    pub seeds: Vec<f64>,
    /// The share of the games, each from a won position, that it wins against perfect play.
    pub carried_through: f64,
    /// The smallest position in which it may play a legal move that loses, on any seed.
    pub smallest_mistake: Option<String>,
    /// Its answers that were not legal moves, which count as wrong.
    pub illegal: u64,
    /// Whether it is a brain whose own board reaches some of the positions.
    pub overlaps: bool,
}

impl TaskScore {
    fn of(task: &Task, records: &[SuiteRecord]) -> Self {
        let mean =
            |figure: fn(&SuiteRecord) -> f64| records.iter().map(figure).sum::<f64>() / records.len() as f64;
        let accuracy = mean(|record| record.accuracy);
        Self {
            accuracy,
            exact: task.is_exact,
            interval: (!task.is_exact).then(|| wilson(accuracy, task.positions.len() as u64)),
            seeds: records.iter().map(|record| record.accuracy).collect(),
            carried_through: mean(|record| record.games_won as f64) / task.starts.len() as f64,
            smallest_mistake: records
                .iter()
                .filter_map(|record| record.smallest_mistake.clone())
                .min()
                .map(|(_, position)| position),
            illegal: records.iter().map(|record| record.illegal).sum(),
            overlaps: records[0].overlaps,
        }
    }
}

impl SuiteResults {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let results: Self =
            serde_json::from_str(&files::read_text(path, MAX_FILE_BYTES)?).map_err(|cause| {
                bad_input!("{}: {cause}; give the summary.json that `suite` wrote", path.display())
            })?;
        require!(
            results.format_version <= FORMAT_VERSION,
            "{} has a newer format; upgrade nim-arena",
            path.display()
        );
        Ok(results)
    }

    /// An entrant has a score on a task only once all its seeds have finished.
    pub(crate) fn gather(plan: &SuitePlan, store: &Store) -> Result<Self> {
        let of_task = |(number, task): (usize, &Task)| {
            let (mut scores, mut skipped) = (BTreeMap::new(), BTreeMap::new());
            for (entry, own) in plan.spec.entries.iter().enumerate() {
                let jobs = plan.jobs().filter(|job| (job.entry, job.task) == (entry, number));
                let records: Vec<_> =
                    jobs.map(|job| store.load(plan, job)).collect::<Option<_>>().unwrap_or_default();
                if let Some(reason) = records.iter().find_map(|record| record.skipped.clone()) {
                    skipped.insert(own.entrant.name.clone(), reason);
                } else if !records.is_empty() {
                    scores.insert(own.entrant.name.clone(), TaskScore::of(task, &records));
                }
            }
            Ok(TaskResults {
                name: task.spec.name.to_owned(),
                question: task.spec.question.to_owned(),
                trained_on: task.train.to_string(),
                tested_on: task.test.shown_board(),
                positions: task.positions.len() as u64,
                games: task.starts.len() as u64,
                chance: task.chance()?,
                scores,
                skipped,
            })
        };
        let missing = plan.missing(store, Shard::WHOLE);
        let mut results = Self {
            format_version: FORMAT_VERSION,
            suite: protocol::ID.to_owned(),
            hash: plan.hash.clone(),
            size: plan.size.name.to_owned(),
            version: build_info::VERSION.to_owned(),
            runs: plan.jobs().count() - missing.len(),
            jobs_checksum: plan.checksum(plan.jobs()),
            missing,
            entrants: plan.spec.entries.iter().map(|entry| entry.entrant.clone()).collect(),
            tasks: plan.tasks.iter().enumerate().map(of_task).collect::<Result<_>>()?,
        };
        plan.spec.merged.iter().for_each(|other| results.merge(other, ""));
        let baselines = BASELINES
            .iter()
            .filter(|_| plan.spec.baselines)
            .filter_map(|file| serde_json::from_str::<Self>(file).ok());
        baselines
            .filter(|shipped| shipped.hash == plan.hash)
            .for_each(|shipped| results.merge(&shipped, BASELINE));
        Ok(results)
    }

    /// Adds the rows of `other` but its baselines, each under a name that no row has yet.
    fn merge(&mut self, other: &Self, prefix: &str) {
        for entrant in other.entrants.iter().filter(|entrant| !entrant.name.starts_with(BASELINE)) {
            let plain = format!("{prefix}{}", entrant.name);
            let mut names =
                [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain} ({number})")));
            let name =
                names.find(|name| self.entrants.iter().all(|own| own.name != *name)).unwrap_or_default();
            for task in &mut self.tasks {
                let Some(theirs) = other.tasks.iter().find(|theirs| theirs.name == task.name) else {
                    continue;
                };
                task.scores
                    .extend(theirs.scores.get(&entrant.name).map(|score| (name.clone(), score.clone())));
                task.skipped
                    .extend(theirs.skipped.get(&entrant.name).map(|reason| (name.clone(), reason.clone())));
            }
            self.entrants.push(Entrant { name, ..entrant.clone() });
        }
    }
}
