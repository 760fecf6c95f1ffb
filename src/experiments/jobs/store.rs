//! A folder of jobs: its plan, and a small file for each finished job.
//! Any number of processes may write to it at once.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Result, require};
use crate::experiments::folders::{EXPERIMENT_FOLDERS, FolderFormat};
use crate::game::rules::carried;
use crate::outputs::Outputs;
use crate::{brain, files};

const SUMMARY: &str = "summary.json";

/// Every kind of plan starts with its format version.
fn format_version(plan: &str) -> Option<u64> {
    let line = plan.split_once("format_version")?.1.lines().next()?;
    line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()
}

/// Work that is done and stored one job at a time.
pub(crate) trait Jobs: Sync {
    type Job: Copy + Send + Sync;
    type Record: Serialize + DeserializeOwned;

    /// A hash of everything that determines the job's result.
    fn id(&self, job: Self::Job) -> String;

    /// A hash of the jobs' ids, by which a report says what it is of.
    fn checksum(&self, jobs: impl Iterator<Item = Self::Job>) -> String {
        files::checksum(&jobs.map(|job| self.id(job)).collect::<String>())
    }

    /// Whether a stored result may be reused. It may not if the result depends on something that the id leaves out.
    fn is_reusable(&self, _job: Self::Job) -> bool {
        true
    }

    /// Whether no other job may run beside this one.
    fn runs_alone(&self, _job: Self::Job) -> bool {
        false
    }

    /// Whether `record` is all of the job's result, and not a part of it or another job's.
    fn is_whole(&self, job: Self::Job, record: &Self::Record) -> bool;
}

pub(crate) struct Store {
    pub folder: PathBuf,
    format: &'static FolderFormat,
}

impl Store {
    /// Names a folder without touching it.
    pub fn at(folder: &Path, format: &'static FolderFormat) -> Self {
        Self { folder: folder.to_owned(), format }
    }

    pub fn plan_path(&self) -> PathBuf {
        self.folder.join(self.format.plan)
    }

    /// Where its report goes.
    pub fn report(&self) -> Outputs {
        let was_reported = self.plan_path().exists() && self.folder.join(SUMMARY).exists();
        Outputs::new(&self.folder, "report").inheriting(was_reported)
    }

    /// How many finished jobs the report that is there now rests on.
    pub fn reported_jobs(&self) -> usize {
        #[derive(serde::Deserialize)]
        struct Summary {
            runs: usize,
        }
        let stored = fs::read(self.folder.join(SUMMARY)).unwrap_or_default();
        serde_json::from_slice(&stored).map_or(0, |summary: Summary| summary.runs)
    }

    /// Before a plan takes the place of one with other jobs, copies that one and its report, and says where to.
    pub fn keep_earlier<J: Jobs>(
        &self,
        (plan, jobs): (&J, impl Iterator<Item = J::Job>),
        (earlier, mut earlier_jobs): (&J, impl Iterator<Item = J::Job>),
    ) -> Result<Option<String>> {
        let ids = HashSet::<String>::from_iter(jobs.map(|job| plan.id(job)));
        if self.reported_jobs() == 0 || earlier_jobs.all(|job| ids.contains(&earlier.id(job))) {
            return Ok(None);
        }
        let (report, plan_file) = (self.report(), self.format.plan.to_owned());
        let copy = report.keep_copies(&[report.written(), vec![plan_file]].concat())?;
        Ok(Some(format!(
            "{} held other work, whose report this replaces; a copy is in {}. To keep the two apart, choose another --out",
            self.folder.display(),
            copy.display()
        )))
    }

    /// Writes the plan, unless the folder holds other work. The results of earlier plans stay, for whichever
    /// plan can use them.
    pub fn adopt(&self, contents: &str) -> Result<()> {
        let stored = self.check_adoptable(contents)?;
        files::prepare_folder(&self.folder.join("runs"))?;
        carried::write_beside(&self.plan_path(), contents)?;
        [&self.folder, &self.folder.join("runs")]
            .into_iter()
            .for_each(|folder| files::remove_partial_files(folder));
        if stored.as_deref() == Some(contents) { Ok(()) } else { files::write(&self.plan_path(), contents) }
    }

    /// The checks of [`Store::adopt`] alone. Returns the plan that the folder has now.
    pub fn check_adoptable(&self, contents: &str) -> Result<Option<String>> {
        let (path, folder) = (self.plan_path(), self.folder.display());
        let stored = files::read_text(&path, u32::MAX.into()).ok();
        let in_the_way = match &stored {
            Some(stored) => !files::starts_like(stored, self.format.header),
            None => {
                let mut marks = EXPERIMENT_FOLDERS.iter().map(|format| format.plan).chain([brain::FILE_NAME]);
                marks.any(|name| self.folder.join(name).exists())
            }
        };
        require!(!in_the_way, "{folder} holds files of other work; choose another --out");
        require!(
            stored.as_deref().and_then(format_version) <= format_version(contents),
            "{} has a newer format; upgrade nim-arena, or choose another --out",
            path.display()
        );
        Ok(stored)
    }

    fn path(&self, id: &str, kind: &str) -> PathBuf {
        self.folder.join("runs").join(format!("{id}.{kind}"))
    }

    /// None if the job has no whole record, in which case it is simply done again.
    pub fn load<J: Jobs>(&self, jobs: &J, job: J::Job) -> Option<J::Record> {
        let id = jobs.id(job);
        // The record of a job that is always done again is out of date once that job has failed.
        if !jobs.is_reusable(job) && self.failure(&id).is_some() {
            return None;
        }
        let bytes = fs::read(self.path(&id, "json")).ok()?;
        serde_json::from_slice(&bytes).ok().filter(|record| jobs.is_whole(job, record))
    }

    pub fn failure(&self, id: &str) -> Option<String> {
        // Its text goes into the report, which the server hands out.
        fs::read_to_string(Some(self.path(id, "error")).filter(|path| !path.is_symlink())?).ok()
    }

    pub fn save(&self, id: &str, result: &Result<impl Serialize>) -> Result<()> {
        match result {
            Ok(record) => {
                files::write_replaceable(
                    &self.path(id, "json"),
                    &serde_json::to_vec(record).expect("a record is plain data"),
                )?;
                // A failure record exists only if an earlier attempt failed.
                let _ = fs::remove_file(self.path(id, "error"));
                Ok(())
            }
            Err(error) => files::write_replaceable(&self.path(id, "error"), error.to_string().as_bytes()),
        }
    }
}
