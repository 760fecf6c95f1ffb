//! Runs the jobs that have no result in a folder yet.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::store::{Jobs, Store};
use games::error::{Error, Result, bad_input, require};
use games::parallel::{self, Stop};

/// One of several equal parts of the work: every `count`th job, from job `number`.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 0, count: 1 };

    pub fn new(number: usize, count: usize) -> Result<Self> {
        require!(
            number < count,
            "shard {number} of {count} does not exist; they are numbered from 0 to N - 1"
        );
        Ok(Self { number, count })
    }

    pub fn pick<J>(self, jobs: impl Iterator<Item = J>) -> Vec<J> {
        jobs.skip(self.number).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        let numbers = typed
            .split_once('/')
            .and_then(|(number, count)| Some((number.trim().parse().ok()?, count.trim().parse().ok()?)));
        let shard = numbers.and_then(|(number, count)| Self::new(number, count).ok());
        shard.ok_or_else(|| bad_input!("write a shard as I/N with I from 0 to N - 1, such as 0/4"))
    }
}

/// Which of the jobs to run, and where to report progress.
pub struct JobBatch<'a> {
    pub shard: Shard,
    pub stop: &'a Stop,
    /// Called before the first job, and after each.
    pub on_progress: &'a (dyn Fn(JobProgress) + Sync),
}

#[derive(Clone, Copy)]
pub struct JobProgress {
    pub in_shard: usize,
    /// Those of them that had no result at the start, and how many of those have one now.
    pub pending: usize,
    pub done: usize,
}

impl<'a> JobBatch<'a> {
    /// All the jobs, with no progress reports.
    pub fn whole(stop: &'a Stop) -> Self {
        Self { shard: Shard::WHOLE, stop, on_progress: &|_| () }
    }
}

/// The jobs that have no result yet. Jobs with the same id are run only once.
fn pending<J: Jobs>(jobs: &[J::Job], plan: &J, store: &Store) -> Vec<J::Job> {
    let mut lacking: Vec<_> = jobs
        .par_iter()
        .copied()
        .filter(|&job| !plan.is_reusable(job) || store.load(plan, job).is_none())
        .collect();
    let mut seen = HashSet::new();
    lacking.retain(|&job| seen.insert(plan.id(job)));
    lacking
}

/// Runs the jobs that have no stored result, one on each thread at a time, and stores each result as it ends. A job
/// that fails is stored as a failure, and the others continue.
pub(crate) fn execute<J: Jobs>(
    plan: &J,
    all_jobs: impl Iterator<Item = J::Job>,
    work: impl Fn(J::Job) -> Result<J::Record> + Sync,
    store: &Store,
    batch: &JobBatch,
) -> Result<()> {
    let own = batch.shard.pick(all_jobs);
    let (jobs, done) = (pending(&own, plan, store), AtomicUsize::new(0));
    let tell = |done| (batch.on_progress)(JobProgress { in_shard: own.len(), pending: jobs.len(), done });
    tell(0);
    // A job has one thread to itself, so its CPU time is its own and its node counts are reproducible.
    let take_from = |queue: &[J::Job], next: &AtomicUsize| {
        parallel::pool(1)?.install(|| {
            while let Some(&job) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
                let crashed = |_| Err(Error::Failed("the run crashed; please report its config".to_owned()));
                match catch_unwind(AssertUnwindSafe(|| work(job))).unwrap_or_else(crashed) {
                    Err(Error::Stopped) => return Err(Error::Stopped),
                    result => store.save(&plan.id(job), &result)?,
                }
                tell(1 + done.fetch_add(1, Ordering::Relaxed));
            }
            Ok(())
        })
    };
    let (alone, together): (Vec<_>, Vec<_>) = jobs.iter().partition(|&&job| plan.runs_alone(job));
    let next = AtomicUsize::new(0);
    rayon::broadcast(|_| take_from(&together, &next)).into_iter().collect::<Result<()>>()?;
    take_from(&alone, &AtomicUsize::new(0))
}
