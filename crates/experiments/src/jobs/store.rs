//! A folder of jobs: its plan, and a small file for each finished job.
//! Any number of processes may write to it at once.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::folders::{EXPERIMENT_FOLDERS, FolderFormat};
use arena::brain;
use games::Game;
use games::error::{Error, Result, require};
use games::files;
use games::outputs::Outputs;
use games::problem::Fix;
use games::rules::catalog;

const SUMMARY: &str = "summary.json";

/// Everything that runs a plan shares a lock on this file, and a plan is replaced only with that lock alone.
const LOCK: &str = ".plan.lock";

/// Every kind of plan starts with its format version.
fn format_version(plan: &str) -> Option<u64> {
    let line = plan.split_once("format_version")?.1.lines().next()?;
    line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()
}

/// Work that is done and stored one job at a time.
pub trait Jobs: Sync {
    type Job: Copy + Send + Sync;
    type Record: Serialize + DeserializeOwned;

    /// A hash of everything that determines the job's result.
    fn id(&self, job: Self::Job) -> String;

    fn read_record(stored: &[u8]) -> serde_json::Result<Self::Record> {
        serde_json::from_slice(stored)
    }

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

/// Jobs that a folder's plan lists. Studies, tournaments and the suite are prepared, run and reported through this.
pub trait Plan: Jobs + Sized {
    fn jobs(&self) -> impl Iterator<Item = Self::Job>;

    /// The contents of the plan's file.
    fn to_stored(&self) -> String;

    fn read(store: &Store) -> Result<Self>;

    /// Those whose rules may need a copy beside the plan.
    fn games(&self) -> Vec<Game> {
        Vec::new()
    }

    /// Fails if its report would replace a file that is not ours.
    fn check_report(&self, store: &Store) -> Result<()>;

    /// Makes sure, before any job, that nothing in the folder will be lost. Returns what to tell the user.
    fn prepare(&self, store: &Store) -> Result<Option<String>> {
        let contents = self.to_stored();
        if store.check_adoptable(&contents)? == Some(contents) || !store.folder.exists() {
            return Ok(None);
        }
        self.check_report(store)?;
        Self::read(store).map_or(Ok(None), |earlier| store.keep_earlier(self, &earlier))
    }

    /// Makes the folder this plan's.
    fn claim(&self, store: &Store) -> Result<()> {
        store.adopt(&self.to_stored(), &self.games())
    }
}

pub struct Store {
    pub folder: PathBuf,
    format: &'static FolderFormat,
    /// Once it is held, no other plan can take the folder.
    lock: OnceLock<File>,
}

impl Store {
    /// Names a folder without touching it.
    pub fn at(folder: &Path, format: &'static FolderFormat) -> Self {
        Self { folder: folder.to_owned(), format, lock: OnceLock::new() }
    }

    pub fn plan_path(&self) -> PathBuf {
        self.folder.join(self.format.plan)
    }

    /// Where its report goes.
    pub fn report(&self) -> Outputs {
        let was_reported = self.plan_path().exists() && self.folder.join(SUMMARY).exists();
        Outputs::new(&self.folder, "report").trusting_unrecorded(was_reported)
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
    fn keep_earlier<P: Plan>(&self, plan: &P, earlier: &P) -> Result<Option<String>> {
        let ids = HashSet::<String>::from_iter(plan.jobs().map(|job| plan.id(job)));
        if self.reported_jobs() == 0 || earlier.jobs().all(|job| ids.contains(&earlier.id(job))) {
            return Ok(None);
        }
        let (report, plan_file) = (self.report(), self.format.plan.to_owned());
        let copy = report.keep_copies(&[report.written(), vec![plan_file]].concat())?;
        Ok(Some(format!(
            "{} held other work, whose report this replaces; a copy is in {}. To keep the two apart, give each its own folder",
            self.folder.display(),
            copy.display()
        )))
    }

    /// Writes the plan, unless the folder holds other work or another plan is running there. Shards of one plan share
    /// it. The results of earlier plans stay, for whichever plan can use them, and an edited plan is kept as a copy.
    pub fn adopt(&self, contents: &str, games: &[Game]) -> Result<()> {
        let is_in_place = || self.check_adoptable(contents).map(|stored| stored.as_deref() == Some(contents));
        let was_in_place = is_in_place()?;
        files::prepare_folder(&self.folder.join("runs"))?;
        if !was_in_place && let Some(_alone) = self.lock_alone()? {
            let outputs = Outputs::new(&self.folder, "plan").backing_up(true);
            outputs.add(self.format.plan, || Ok(contents))?;
            outputs.update()?;
        }
        self.share()?;
        require!(
            is_in_place()?,
            fixes: [Fix::Do("wait for it"), Fix::AnotherOutput],
        "other work is running in {}",
            self.folder.display()
        );
        [&self.folder, &self.folder.join("runs")]
            .into_iter()
            .for_each(|folder| files::remove_partial_files(folder));
        catalog::write_copies(&self.folder, games)
    }

    fn open_lock(&self) -> Result<File> {
        let path = self.folder.join(LOCK);
        require!(!path.is_symlink(), "{} is a link; remove it", path.display());
        let file = File::options().read(true).append(true).create(true).open(&path);
        file.map_err(|cause| Error::writing(&path, cause))
    }

    /// None if a plan is running here. Some network file systems have no locks, and there it is always given.
    fn lock_alone(&self) -> Result<Option<File>> {
        let lock = self.open_lock()?;
        Ok((!matches!(lock.try_lock(), Err(TryLockError::WouldBlock))).then_some(lock))
    }

    /// Keeps the folder's plan as it is, for as long as this store lives.
    pub fn share(&self) -> Result<()> {
        if self.lock.get().is_none() && self.folder.exists() {
            let lock = self.open_lock()?;
            // It waits only while a plan is being written.
            drop(lock.lock_shared().map(|()| self.lock.set(lock)));
        }
        Ok(())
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
        require!(!in_the_way, fixes: [Fix::AnotherOutput], "{folder} holds files of other work");
        require!(
            stored.as_deref().and_then(format_version) <= format_version(contents),
            fixes: [Fix::Do("upgrade nim-arena"), Fix::AnotherOutput],
        "{} has a newer format",
            path.display()
        );
        Ok(stored)
    }

    pub(super) fn path(&self, id: &str, kind: &str) -> PathBuf {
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
        J::read_record(&bytes).ok().filter(|record| jobs.is_whole(job, record))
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
