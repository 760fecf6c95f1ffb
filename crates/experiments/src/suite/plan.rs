//! The suite's jobs: one for each entrant, task and seed.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::entrants::{Entry, Used};
use super::protocol::{self, FULL, QUICK, TASKS, Task};
use super::results::{FORMAT_VERSION, MAX_FILE_BYTES, SuiteResults, TaskResults};
use super::shipped;
use crate::jobs::execute::Shard;
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use agents::config::migrations::added_keys;
use games::error::{Result, bad_input, require};
use games::{files, text};

const MAX_ENTRANTS: usize = 200;
const MAX_SEEDS: u64 = 1_000;

/// What `suite.json` holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct SuiteSpec {
    pub format_version: u64,
    pub quick: bool,
    pub development: bool,
    /// How many a learner gets, unless the size says.
    pub seeds: Option<u64>,
    /// Those to run, or all if there are none.
    pub tasks: Vec<String>,
    pub baselines: bool,
    pub entries: Vec<Entry>,
    /// The results of others, to set beside them.
    pub merged: Vec<SuiteResults>,
}

pub struct SuitePlan {
    pub spec: SuiteSpec,
    pub(super) protocol: String,
    pub(super) size: &'static str,
    seeds: u64,
    /// The tasks as the results show them, with no scores.
    pub(super) columns: Vec<TaskResults>,
    /// The same with their positions. A plan of the first protocol has none, and can only be reported on.
    pub(super) tasks: Vec<Task>,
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

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SuiteRecord {
    pub id: String,
    /// Why the entrant cannot take the task. The rest then means nothing.
    pub skipped: Option<String>,
    pub accuracy: f64,
    /// Set if the order of the piles matters to it, so that the accuracy is over random orders.
    pub sorted_accuracy: Option<f64>,
    pub blocks: Vec<f64>,
    pub used: Used,
    pub seconds_per_answer: Option<f64>,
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
        let (size, reused) = (if spec.quick { QUICK } else { FULL }, Mutex::default());
        if spec.format_version == 1 {
            let SuiteResults { suite: protocol, hash, tasks: mut columns, .. } =
                shipped::of_first_protocol(spec.quick);
            columns.retain(|column| takes(&spec.tasks, &column.name));
            let seeds = if spec.quick { 1 } else { 3 };
            return Ok(Self {
                spec,
                protocol,
                size: size.name,
                seeds,
                columns,
                tasks: Vec::new(),
                hash,
                reused,
            });
        }
        for name in spec.entries.iter_mut().flat_map(|entry| &mut entry.tasks).chain(&mut spec.tasks) {
            *name = protocol::TaskSpec::find(name).map_err(|cause| cause.within("task"))?.to_owned();
        }
        let (seeds, hash) = (spec.seeds.unwrap_or(size.seeds), protocol::hash(size, spec.development));
        require!((1..=MAX_SEEDS).contains(&seeds), "a learner gets 1 to {} seeds", text::count(MAX_SEEDS));
        if let Some(other) =
            spec.merged.iter().find(|other| (&*other.suite, &other.hash) != (protocol::ID, &hash))
        {
            return Err(bad_input!(
                "results of {} ({}, hash {}) cannot be set beside those of {} ({}, hash {hash}), whose positions differ; run both at one size, on one split and with one version",
                text::quote(&other.suite),
                text::quote(&other.size),
                text::quote(&other.hash),
                protocol::ID,
                size.name
            ));
        }
        let chosen = TASKS.par_iter().filter(|task| takes(&spec.tasks, task.name));
        let tasks: Vec<_> =
            chosen.map(|task| Task::new(task, size, spec.development)).collect::<Result<_>>()?;
        let (protocol, columns) = (protocol::ID.to_owned(), tasks.par_iter().map(Task::column).collect());
        Ok(Self { spec, protocol, size: size.name, seeds, columns, tasks, hash, reused })
    }

    /// The jobs of `shard` that have no result, each with any error.
    pub fn missing(&self, store: &Store, shard: Shard) -> Vec<String> {
        let name = |job: SuiteJob| {
            let failure = store.failure(&self.id(job)).map(|error| format!(" failed: {error}"));
            let (entrant, task) = (&self.spec.entries[job.entry].entrant.name, &self.columns[job.task].name);
            format!("{entrant} on {task}, seed {}{}", job.seed, failure.unwrap_or_default())
        };
        shard.pick(self.jobs()).into_iter().filter(|&job| store.load(self, job).is_none()).map(name).collect()
    }
}

fn takes(chosen: &[String], task: &str) -> bool {
    chosen.is_empty() || chosen.iter().any(|name| name == task)
}

impl Jobs for SuitePlan {
    type Job = SuiteJob;
    type Record = SuiteRecord;

    fn read_record(stored: &[u8]) -> serde_json::Result<SuiteRecord> {
        added_keys::SUITE_JOB.parse(stored)
    }

    fn id(&self, job: SuiteJob) -> String {
        let (entry, task) = (&self.spec.entries[job.entry], &self.columns[job.task].name);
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
            let seeds = if own.entrant.kind.learns() { self.seeds } else { 1 };
            let tasks =
                (0..self.columns.len()).filter(move |&task| takes(&own.tasks, &self.columns[task].name));
            tasks.flat_map(move |task| (1..=seeds).map(move |seed| SuiteJob { entry, task, seed }))
        })
    }

    fn to_stored(&self) -> String {
        serde_json::to_string_pretty(&self.spec).expect("a plan is plain data")
    }

    fn read(store: &Store) -> Result<Self> {
        let path = store.plan_path();
        let read = |stored: &str| {
            let mut plan: serde_json::Value = serde_json::from_str(stored)?;
            let merged = plan.get_mut("merged").and_then(|merged| merged.as_array_mut());
            merged.into_iter().flatten().try_for_each(|other| added_keys::SUITE_RESULTS.add_to(other))?;
            added_keys::SUITE_PLAN.read(plan)
        };
        let spec: SuiteSpec = read(&files::read_text(&path, MAX_FILE_BYTES)?).map_err(|cause| {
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
