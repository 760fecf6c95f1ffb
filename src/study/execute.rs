//! Does the runs that a folder still lacks.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::plan::{Plan, Run, RunName};
use super::spec::FORMAT_VERSION;
use super::store::{Record, Store};
use crate::brain::transfer;
use crate::error::{Error, Result};
use crate::parallel::{self, Stop};
use crate::training::Config;

/// The runs that have no result yet. Of runs with equal settings, one does for all.
pub(crate) fn pending(plan: &Plan, runs: &[Run], store: &Store) -> Vec<Run> {
    let mut lacking: Vec<Run> =
        runs.par_iter().copied().filter(|&run| store.record(&plan.id(run)).is_none()).collect();
    let mut seen = HashSet::new();
    lacking.retain(|&run| seen.insert(plan.id(run)));
    lacking
}

/// Why each cell that cannot run cannot, found before any work. It is an error only if none can.
pub(crate) fn unrunnable(plan: &Plan) -> Result<Vec<RunName>> {
    let problem = |(cell, settings): (usize, &super::plan::Cell)| {
        Some((cell, settings.config.check().and_then(|()| transfer::check(&settings.config)).err()?))
    };
    let problems: Vec<_> = plan.cells.iter().enumerate().filter_map(problem).collect();
    if problems.len() == plan.cells.len() {
        return Err(problems[0].1.clone());
    }
    Ok(problems
        .into_iter()
        .map(|(cell, error)| plan.name(Run { cell, seed: plan.spec.seeds[0] }, Some(error.to_string())))
        .collect())
}

/// Does `runs`, one on each thread at a time, and stores each as it ends. A run that fails is stored as
/// a failure and the others go on.
pub(crate) fn execute(
    plan: &Plan,
    runs: &[Run],
    store: &Store,
    stop: &Stop,
    on_finished: impl Fn() + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(&run) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let id = plan.id(run);
            let result = catch_unwind(AssertUnwindSafe(|| measure(&plan.config(run), &id, stop)));
            match result.unwrap_or_else(|_| {
                Err(Error::Failed("the run crashed; please report its config".to_owned()))
            }) {
                Err(Error::Stopped) => return Err(Error::Stopped),
                result => store.save(&id, &result)?,
            }
            on_finished();
        }
        Ok(())
    };
    // A run has one thread to itself, so its CPU time is its own and its node counts are reproducible.
    rayon::broadcast(|_| parallel::pool(1)?.install(work)).into_iter().collect()
}

fn measure(config: &Config, id: &str, stop: &Stop) -> Result<Record> {
    let mut trainer = transfer::start(config)?;
    trainer.finish(stop)?;
    let version = env!("CARGO_PKG_VERSION").to_owned();
    Ok(Record {
        format_version: FORMAT_VERSION,
        version,
        id: id.to_owned(),
        history: trainer.state.history,
        costs: trainer.costs,
    })
}
