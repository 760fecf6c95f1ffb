//! What `study` and `tournament` share: running the unfinished jobs, and reporting those that are left.

use std::fmt::Display;
use std::io::IsTerminal;
use std::sync::OnceLock;

use serde::Serialize;

use super::output::{Output, note, progress_bar};
use super::signals::catch_signals;
use experiments::jobs::execute::{JobBatch, JobProgress, Shard};
use experiments::jobs::store::Store;
use games::error::{Error, Result};
use games::parallel::Stop;
use games::text::{self, count};

/// More than this many jobs are named only in the files and the JSON.
pub(super) const MAX_NAMED: usize = 20;

/// Not a `json!` value, which would take a gigabyte for the largest study.
#[derive(Serialize)]
pub(super) struct JobCounts<'a, N> {
    pub runs: usize,
    pub missing: &'a [N],
}

/// Calls `execute` with a batch that shows its progress and stops on a signal.
pub(super) fn run(
    unit: &str,
    shard: Option<Shard>,
    stop: &Stop,
    execute: impl FnOnce(&JobBatch) -> Result<()>,
) -> Result<()> {
    catch_signals(stop)?;
    let (bar, logs) = (OnceLock::new(), !std::io::stderr().is_terminal());
    let show = |JobProgress { in_shard, pending, done }| {
        let [all, total, finished] = [in_shard, pending, done].map(|jobs| count(jobs as u64));
        if done == 0 {
            let threads = rayon::current_num_threads();
            let plural = if threads == 1 { "" } else { "s" };
            note(format!("{all} {unit}, of which {total} are still to do, on {threads} thread{plural}"));
        } else if logs && pending >= 100 && done.is_multiple_of(pending / 10) {
            note(format!("{finished} of {total} {unit}"));
        }
        bar.get_or_init(|| progress_bar(0, pending as u64, unit)).set_position(done as u64);
    };
    let result = execute(&JobBatch { shard: shard.unwrap_or(Shard::WHOLE), stop, on_progress: &show });
    bar.get().into_iter().for_each(|bar| bar.finish_and_clear());
    if result == Err(Error::Stopped) {
        note(format!("stopped; the finished {unit} are kept, and the same command continues from them"));
    }
    result
}

/// Returns how many of the shard's `jobs` are missing.
pub(super) fn finish_shard(
    jobs: usize,
    missing: &[impl Display + Serialize],
    store: &Store,
    output: &Output,
) -> Result<usize> {
    let (finished, folder) = (jobs - missing.len(), store.folder.display());
    output.finish(&JobCounts { runs: finished, missing }, || {
        format!(
            "{}This shard has {finished} results. Merge the shards with: nim-arena report {}",
            describe_missing(missing),
            text::shell_word(&folder.to_string())
        )
    })?;
    Ok(missing.len())
}

pub(super) fn verdict(failed: usize, stop: &Stop) -> Result<()> {
    stop.check()?;
    match failed {
        0 => Ok(()),
        _ => Err(Error::Failed(format!("{} of the runs failed; the others are kept", count(failed as u64)))),
    }
}

pub(super) fn describe_missing(missing: &[impl Display]) -> String {
    let named: String = missing.iter().take(MAX_NAMED).map(|job| format!("  {job}\n")).collect();
    match missing.len() {
        0 => String::new(),
        total @ ..=MAX_NAMED => format!("Missing runs ({total}):\n{named}"),
        total => format!("Missing runs ({}; --json lists them all):\n{named}  ...\n", count(total as u64)),
    }
}
