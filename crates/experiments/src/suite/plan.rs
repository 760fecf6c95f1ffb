//! The suite's jobs: one for each entrant, task and seed.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::entrants::{EntrantKind, Entry};
use super::protocol::{self, FULL, QUICK, Size, TASKS, Task};
use super::results::{FORMAT_VERSION, MAX_FILE_BYTES, SuiteResults};
use crate::jobs::execute::Shard;
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use games::error::{Result, bad_input, require};
use games::{files, text};

const MAX_ENTRANTS: usize = 200;

/// What `suite.json` holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct SuiteSpec {
    pub format_version: u64,
    pub quick: bool,
    /// Those to run, or all if there are none.
    pub tasks: Vec<String>,
    pub baselines: bool,
    pub entries: Vec<Entry>,
    /// The results of others, to set beside them.
    pub merged: Vec<SuiteResults>,
}

pub struct SuitePlan {
    pub spec: SuiteSpec,
    pub size: Size,
    pub tasks: Vec<Task>,
    pub hash: String,
    /// For each job that this call has asked anything in, how many of its answers it did not ask for.
    pub(super) reused: Mutex<HashMap<String, u64>>,
}

#[derive(Clone, Copy)]
pub struct SuiteJob {
    pub entry: usize,
    pub task: usize,
    pub seed: u64,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct SuiteRecord {
    pub id: String,
    /// Why the entrant cannot take the task. The rest then means nothing.
    pub skipped: Option<String>,
    pub accuracy: f64,
    /// Set if the order of the piles matters to it, so that the accuracy is over random orders.
    pub sorted_accuracy: Option<f64>,
    pub illegal: u64,
    /// With its size.
    pub smallest_mistake: Option<(u64, String)>,
    pub games_won: u64,
    pub overlaps: bool,
    /// What some of a fixed program's moves left.
    pub spot_checks: Vec<Option<Vec<u64>>>,
}

impl SuitePlan {
    pub fn new(mut spec: SuiteSpec) -> Result<Self> {
        require!(
            spec.entries.len() + spec.merged.len() > 0,
            "there is no entrant; name an agent or a config"
        );
        require!(spec.entries.len() <= MAX_ENTRANTS, "the suite takes up to {MAX_ENTRANTS} entrants at once");
        for (place, entry) in spec.entries.iter().enumerate() {
            let name = &entry.entrant.name;
            require!(
                spec.entries[..place].iter().all(|other| other.entrant.name != *name),
                "{} is entered twice; keep one",
                text::quote(name)
            );
        }
        for name in spec.entries.iter_mut().flat_map(|entry| &mut entry.tasks).chain(&mut spec.tasks) {
            *name = protocol::TaskSpec::find(name).map_err(|cause| cause.within("task"))?.to_owned();
        }
        let size = if spec.quick { QUICK } else { FULL };
        let mut tasks: Vec<Task> =
            TASKS.par_iter().map(|task| Task::new(task, size)).collect::<Result<_>>()?;
        let hash = protocol::hash(&tasks, size);
        if let Some(other) =
            spec.merged.iter().find(|other| (&*other.suite, &other.hash) != (protocol::ID, &hash))
        {
            return Err(bad_input!(
                "results of {} ({}, hash {}) cannot be set beside those of {} ({}, hash {hash}), whose positions differ; run both at one size and with one version",
                text::quote(&other.suite),
                text::quote(&other.size),
                text::quote(&other.hash),
                protocol::ID,
                size.name
            ));
        }
        tasks.retain(|task| takes(&spec.tasks, task));
        Ok(Self { spec, size, tasks, hash, reused: Mutex::default() })
    }

    /// The jobs of `shard` that have no result, each with any error.
    pub fn missing(&self, store: &Store, shard: Shard) -> Vec<String> {
        let name = |job: SuiteJob| {
            let failure = store.failure(&self.id(job)).map(|error| format!(" failed: {error}"));
            let (entrant, task) =
                (&self.spec.entries[job.entry].entrant.name, self.tasks[job.task].spec.name);
            format!("{entrant} on {task}, seed {}{}", job.seed, failure.unwrap_or_default())
        };
        shard.pick(self.jobs()).into_iter().filter(|&job| store.load(self, job).is_none()).map(name).collect()
    }
}

fn takes(chosen: &[String], task: &Task) -> bool {
    chosen.is_empty() || chosen.iter().any(|name| name == task.spec.name)
}

impl Jobs for SuitePlan {
    type Job = SuiteJob;
    type Record = SuiteRecord;

    fn read_record(stored: &[u8]) -> serde_json::Result<SuiteRecord> {
        agents::config::migrations::added_keys::SUITE_JOB.parse(stored)
    }

    fn id(&self, job: SuiteJob) -> String {
        let (entry, task) = (&self.spec.entries[job.entry], self.tasks[job.task].spec.name);
        format!(
            "run-{}",
            files::checksum(&format!(
                "{} {task} {} {:?} {}",
                self.hash, job.seed, entry.entrant.kind, entry.identity
            ))
        )
    }

    fn runs_alone(&self, job: SuiteJob) -> bool {
        self.spec.entries[job.entry].is_outside
    }

    fn is_whole(&self, job: SuiteJob, record: &SuiteRecord) -> bool {
        record.id == self.id(job)
    }
}

impl Plan for SuitePlan {
    fn jobs(&self) -> impl Iterator<Item = SuiteJob> {
        self.spec.entries.iter().enumerate().flat_map(move |(entry, own)| {
            let seeds =
                if own.entrant.kind == EntrantKind::Fixed { &self.size.seeds[..1] } else { self.size.seeds };
            let tasks = (0..self.tasks.len()).filter(move |&task| takes(&own.tasks, &self.tasks[task]));
            tasks.flat_map(move |task| seeds.iter().map(move |&seed| SuiteJob { entry, task, seed }))
        })
    }

    fn to_stored(&self) -> String {
        serde_json::to_string_pretty(&self.spec).expect("a plan is plain data")
    }

    fn read(store: &Store) -> Result<Self> {
        let path = store.plan_path();
        let spec: SuiteSpec =
            serde_json::from_str(&files::read_text(&path, MAX_FILE_BYTES)?).map_err(|cause| {
                bad_input!("{}: {cause}; repeat the command that made this folder", path.display())
            })?;
        require!(
            spec.format_version <= FORMAT_VERSION,
            "{} has a newer format; upgrade nim-arena",
            path.display()
        );
        Self::new(spec)
    }

    fn check_report(&self, store: &Store) -> Result<()> {
        store.report().check(crate::report::suite::FILES)
    }
}
