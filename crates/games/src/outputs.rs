//! Writes results, and replaces or removes only the files that are still as we wrote them.
//!
//! Each folder has a hidden record of those files with their checksums. A name alone proves nothing, since the user
//! may have a file of that name, or may have edited ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::error::{Error, Result, bad_input};
use crate::files::{self, Staged};
use crate::problem::Fix;

const RECORD: &str = ".nim-arena-outputs.json";
/// What had to make way is kept here, in a numbered folder for each occasion.
const EARLIER: &str = ".earlier";

/// By job and then by file, the checksum of what was last written, and of what that replaced. A crash leaves either.
type Record = BTreeMap<String, BTreeMap<String, Vec<String>>>;

/// The files that one job, such as a report or a run, is about to write into a folder.
pub struct Outputs {
    folder: PathBuf,
    job: String,
    /// Whether a file that is not ours is copied into [`EARLIER`] and then replaced. Otherwise it is an error.
    makes_way: bool,
    is_dry_run: bool,
    pending: Mutex<Vec<(String, Contents)>>,
}

enum Contents {
    Bytes(Vec<u8>),
    Staged(Staged),
    Unmade,
}

impl Outputs {
    pub fn new(folder: &Path, job: &str) -> Self {
        let (folder, job) = (folder.to_owned(), job.to_owned());
        Self { folder, job, makes_way: false, is_dry_run: false, pending: Mutex::default() }
    }

    /// For one file that the user named, and the name to add it under.
    pub fn of_file(path: &Path) -> Result<(Self, &str)> {
        let name = path.file_name().and_then(|name| name.to_str()).filter(|_| !path.is_dir());
        let name = name.ok_or_else(|| bad_input!("{} cannot name a file; choose another", path.display()))?;
        Ok((Self::new(files::folder_of(path), name), name))
    }

    pub fn backing_up(self, makes_way: bool) -> Self {
        Self { makes_way: self.makes_way || makes_way, ..self }
    }

    /// Earlier releases kept no record, so where there is a `sign` that one did this job, its files make way.
    pub fn trusting_unrecorded(self, sign: bool) -> Self {
        let is_unrecorded = sign && !self.record().contains_key(&self.job);
        self.backing_up(is_unrecorded)
    }

    /// It only notes the names that are added, so that they can be checked before any long work.
    pub fn dry_run(self) -> Self {
        Self { is_dry_run: true, ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn push(&self, name: &str, make: impl FnOnce() -> Result<Contents>) -> Result<()> {
        let contents = if self.is_dry_run { Contents::Unmade } else { make()? };
        self.pending.lock().unwrap_or_else(PoisonError::into_inner).push((name.to_owned(), contents));
        Ok(())
    }

    /// `name` is a path in the folder, with forward slashes.
    pub fn add<T: Into<Vec<u8>>>(&self, name: &str, make: impl FnOnce() -> Result<T>) -> Result<()> {
        self.push(name, || Ok(Contents::Bytes(make()?.into())))
    }

    /// For a file that may be too large to hold in memory.
    pub fn stream(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.folder.join(name);
        self.push(name, || {
            files::prepare_folder(files::folder_of(&path))?;
            Staged::new(&path, fill)?.synced().map(Contents::Staged)
        })
    }

    pub fn add_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.stream(name, |file| {
            serde_json::to_writer_pretty(&mut *file, value)?;
            file.write_all(b"\n")
        })
    }

    /// Refuses to go on if writing any of `names` would replace a file that is not ours.
    pub fn check(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let record = self.record();
        match names.into_iter().find(|name| !self.makes_way && self.is_foreign(&record, name.as_ref(), "")) {
            Some(name) => Err(self.in_the_way(name.as_ref())),
            None => Ok(()),
        }
    }

    /// Takes the file of this name as the job's own, for a caller that has read it and builds on it.
    pub fn adopt(&self, name: &str) -> Result<()> {
        let (_lock, mut record) = (files::wait_for_folder(&self.folder), self.record());
        let checksum = files::checksum_of_file(&self.folder.join(name))?;
        record.entry(self.job.clone()).or_default().insert(name.to_owned(), vec![checksum]);
        self.store(&record)
    }

    /// The files that the job has written here and that are still there.
    pub fn written(&self) -> Vec<String> {
        let names = self.record().remove(&self.job).unwrap_or_default().into_keys();
        names.filter(|name| self.folder.join(name).is_file()).collect()
    }

    /// Puts the added files in place, and removes those that the job wrote last time and not now. If one is refused,
    /// none is written. Returns their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        self.finish(true)
    }

    /// As [`Outputs::commit`], but the job's other files stay.
    pub fn update(self) -> Result<()> {
        self.finish(false).map(drop)
    }

    fn finish(mut self, removes_others: bool) -> Result<Vec<PathBuf>> {
        let pending = std::mem::take(self.pending.get_mut().unwrap_or_else(PoisonError::into_inner));
        if self.is_dry_run {
            return self.check(pending.iter().map(|(name, _)| name)).map(|()| Vec::new());
        }
        files::prepare_folder(&self.folder)?;
        let (_lock, mut record) = (files::wait_for_folder(&self.folder), self.record());
        let (mut entries, mut foreign) = (BTreeMap::new(), Vec::new());
        for (name, contents) in &pending {
            let checksum = match contents {
                Contents::Bytes(bytes) => files::checksum(bytes),
                Contents::Staged(staged) => files::checksum_of_file(staged.partial())?,
                Contents::Unmade => unreachable!("only a dry_run makes nothing"),
            };
            foreign.extend(self.is_foreign(&record, name, &checksum).then(|| name.clone()));
            let last = record.get(&self.job).and_then(|files| files.get(name)?.first()).cloned();
            entries.insert(name.clone(), [checksum].into_iter().chain(last).collect());
        }
        match foreign.first() {
            Some(name) if !self.makes_way => return Err(self.in_the_way(name)),
            Some(_) => drop(self.keep_copies(&foreign)?),
            None => {}
        }
        let is_outdated = |name: &String| !entries.contains_key(name) && !self.is_foreign(&record, name, "");
        let outdated =
            Vec::from_iter(self.written().into_iter().filter(|name| removes_others && is_outdated(name)));
        let own = record.entry(self.job.clone()).or_default();
        own.retain(|name, _| self.folder.join(name).exists());
        own.extend(entries);
        self.store(&record)?;
        let paths = Vec::from_iter(pending.iter().map(|(name, _)| self.folder.join(name)));
        for folder in BTreeSet::from_iter(paths.iter().map(|path| files::folder_of(path))) {
            files::prepare_folder(folder)?;
            files::remove_partial_files(folder);
        }
        for ((_, contents), path) in pending.into_iter().zip(&paths) {
            match contents {
                Contents::Bytes(bytes) => files::write(path, bytes)?,
                Contents::Staged(staged) => staged.commit()?,
                Contents::Unmade => {}
            }
        }
        outdated.iter().try_for_each(|name| files::remove_if_there(&self.folder.join(name))).map(|()| paths)
    }

    /// Takes away files that would now mislead. Any that is not ours moves into [`EARLIER`].
    pub fn discard(&self, names: &[String]) -> Result<()> {
        let record = self.record();
        let foreign = Vec::from_iter(names.iter().filter(|name| self.is_foreign(&record, name, "")).cloned());
        if !foreign.is_empty() {
            self.keep_copies(&foreign)?;
        }
        names.iter().try_for_each(|name| files::remove_if_there(&self.folder.join(name)))
    }

    /// Copies files into a new folder under [`EARLIER`], and returns that.
    pub fn keep_copies(&self, names: &[String]) -> Result<PathBuf> {
        let mut folders = (1..).map(|number: u64| self.folder.join(EARLIER).join(number.to_string()));
        let folder = folders.find(|folder| !folder.exists()).expect("the numbers never run out");
        for name in names {
            let copy = folder.join(name);
            files::prepare_folder(files::folder_of(&copy))?;
            fs::copy(self.folder.join(name), &copy).map_err(|cause| Error::writing(&copy, cause))?;
        }
        Ok(folder)
    }

    /// Whether replacing it would lose anything. It would not if it is empty, or already has the checksum `next`.
    fn is_foreign(&self, record: &Record, name: &str, next: &str) -> bool {
        let path = self.folder.join(name);
        let is_ours = |found: String| {
            found == next
                || record.values().filter_map(|files| files.get(name)).any(|ours| ours.contains(&found))
        };
        path.symlink_metadata().is_ok_and(|found| {
            !found.is_file() || found.len() > 0 && !files::checksum_of_file(&path).is_ok_and(is_ours)
        })
    }

    fn in_the_way(&self, name: &str) -> Error {
        bad_input!(
            "{} would be replaced, and nim-arena did not write it or it has been edited since",
            self.folder.join(name).display()
        )
        .fixed_by(Fix::MAKE_ROOM)
    }

    /// The names come from a file, and must not lead out of the folder.
    fn record(&self) -> Record {
        let stored = fs::read(self.folder.join(RECORD)).unwrap_or_default();
        let mut record: Record = serde_json::from_slice(&stored).unwrap_or_default();
        let is_inside =
            |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        record.values_mut().for_each(|files| files.retain(|name, _| is_inside(name)));
        record
    }

    fn store(&self, record: &Record) -> Result<()> {
        files::write(&self.folder.join(RECORD), serde_json::to_vec(record).expect("a record is plain data"))
    }
}

/// Checks that one file can be written at `path`, before any long work.
pub fn prepare_file(path: &Path) -> Result<()> {
    let (outputs, name) = Outputs::of_file(path)?;
    outputs.check([name]).and_then(|()| files::prepare_folder(outputs.folder()))
}
