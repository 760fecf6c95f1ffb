//! The stored work of an outside model whose version nobody stated.
//!
//! Nothing can tell that such a model is still the same: it may read any file or import any module. So its results
//! serve only to finish the call that made them, and a mark in the folder says that this call is unfinished.

use std::fs;
use std::path::PathBuf;

use super::store::{Jobs, Store};
use games::error::{Result, require};
use games::{files, text};

/// What the mark ends with once the call has ended, but with failures that another may make good.
const FAILED: &str = " failed";

/// One model's part of a plan.
pub struct Model<Job> {
    pub name: String,
    pub jobs: Vec<Job>,
}

impl Store {
    fn mark<Job>(&self, model: &Model<Job>) -> PathBuf {
        self.path(&files::checksum(&model.name), "unfinished")
    }

    /// Clears away the results of any other call. If it resumes one, `is_the_same` must confirm the stored results.
    /// It is told whether it has the folder to itself, which it has after a call that ended with failures.
    pub fn begin_call<J: Jobs>(
        &self,
        plan: &J,
        model: &Model<J::Job>,
        is_the_same: impl FnOnce(Vec<(J::Job, J::Record)>, bool) -> Result<bool>,
    ) -> Result<()> {
        let (mark, call) = (self.mark(model), plan.checksum(model.jobs.iter().copied()));
        // Shards start at once, and none may clear away what another has just done.
        let lock = files::wait_for_folder(&self.folder.join("runs"));
        let marked = fs::read_to_string(&mark).unwrap_or_default();
        let stored =
            || Vec::from_iter(model.jobs.iter().filter_map(|&job| Some((job, self.load(plan, job)?))));
        if marked == call {
            drop(lock);
            require!(
                is_the_same(stored(), false)?,
                "{} holds the unfinished work of another model than {}, which now gives other results. Choose \
                 another folder, or remove {} to start again. A model that depends on chance can be resumed only \
                 if its version was stated",
                self.folder.display(),
                text::quote(&model.name),
                mark.display()
            );
            return Ok(());
        }
        if marked != call.clone() + FAILED || !is_the_same(stored(), true)? {
            self.clear(plan, model)?;
        }
        files::write_replaceable(&mark, call.as_bytes())
    }

    /// The results may have been paid for, so they are kept as copies, with their report.
    fn clear<J: Jobs>(&self, plan: &J, model: &Model<J::Job>) -> Result<()> {
        let ids = model.jobs.iter().map(|&job| plan.id(job));
        let names = ids.flat_map(|id| {
            ["json", "jsonl", "checks.jsonl", "error"].map(|kind| format!("runs/{id}.{kind}"))
        });
        let names = Vec::from_iter(names.filter(|name| self.folder.join(name).is_file()));
        if !names.is_empty() {
            let report = self.report();
            report.keep_copies(&[report.written(), names.clone()].concat())?;
        }
        names.iter().try_for_each(|name| files::remove_if_there(&self.folder.join(name)))
    }

    /// A report ends the call, once each of the model's jobs has been tried.
    pub fn end_call<J: Jobs>(&self, plan: &J, model: &Model<J::Job>) -> Result<()> {
        let (mark, call) = (self.mark(model), plan.checksum(model.jobs.iter().copied()));
        if fs::read_to_string(&mark).ok().as_ref() != Some(&call) {
            return Ok(());
        }
        let lacking = Vec::from_iter(model.jobs.iter().filter(|&&job| self.load(plan, job).is_none()));
        if lacking.is_empty() {
            return files::remove_if_there(&mark);
        }
        match lacking.iter().all(|&&job| self.failure(&plan.id(job)).is_some()) {
            true => files::write_replaceable(&mark, (call + FAILED).as_bytes()),
            false => Ok(()),
        }
    }
}
