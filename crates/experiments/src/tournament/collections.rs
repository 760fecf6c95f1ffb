//! The folders that stand for many agents: a study, a run's snapshots, or any folder of brains.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::study::brains::{is_study, kept};
use arena::brain;
use arena::roster::{NameWithFile, file_in};
use arena::training::snapshots::SnapshotFolder;
use games::error::{Result, require};

const MAX_DEPTH: usize = 4;

/// One agent of those that a typed name stands for.
pub(super) struct Member {
    /// What the standings call it.
    pub name: String,
    /// The name that loads it.
    pub source: String,
}

/// Where a snapshot lies in its run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SnapshotOf {
    /// The run, with the prefix and settings that its snapshots play under.
    pub run: String,
    pub episodes: u64,
}

impl SnapshotOf {
    pub(super) fn source(source: &str) -> Option<Self> {
        let parts = file_in(source)?;
        let (folder, episodes) = SnapshotFolder::holding(parts.path)?;
        Some(Self { run: parts.with(folder.run_name()), episodes })
    }
}

/// Whether the path in an agent's name is a study's folder.
pub fn names_a_study(typed: &str) -> bool {
    file_in(typed).is_some_and(|parts| is_study(parts.path))
}

/// The agents that `typed` stands for. `is_taken` says whether an earlier agent has a name.
pub(super) fn expand(typed: &str, best_only: bool, is_taken: impl Fn(&str) -> bool) -> Result<Vec<Member>> {
    let is_collection = |path: &Path| path.is_dir() && !path.join(brain::FILE_NAME).exists();
    let Some(parts) = file_in(typed).filter(|parts| is_collection(parts.path)) else {
        return Ok(vec![Member { name: typed.to_owned(), source: typed.to_owned() }]);
    };
    let named_files = match SnapshotFolder::at(parts.path) {
        Some(folder) => snapshots(&folder),
        None if is_study(parts.path) => study_brains(&parts, best_only, is_taken)?,
        None => zip_files(parts.path),
    };
    require!(
        !named_files.is_empty(),
        "{} holds no brain; give a folder of runs or of .zip files",
        parts.path.display()
    );
    let member = |(name, path): (String, PathBuf)| Member {
        name: parts.with(name),
        source: parts.with(path.display()),
    };
    Ok(named_files.into_iter().map(member).collect())
}

fn snapshots(folder: &SnapshotFolder) -> Vec<(String, PathBuf)> {
    let run = folder.run_name();
    folder
        .episodes()
        .into_iter()
        .map(|episodes| (format!("{run}@{episodes}"), folder.file(episodes)))
        .collect()
}

fn study_brains(
    parts: &NameWithFile,
    best_only: bool,
    is_taken: impl Fn(&str) -> bool,
) -> Result<Vec<(String, PathBuf)>> {
    let brains = kept(parts.path, best_only)?;
    // A second study may have the same variants as the first.
    let study = match brains.iter().any(|brain| is_taken(&parts.with(&brain.name))) {
        true => format!("{}/", PathBuf::from_iter(parts.path.components()).display()),
        false => String::new(),
    };
    Ok(brains.into_iter().map(|brain| (format!("{study}{}", brain.name), brain.path)).collect())
}

fn zip_files(folder: &Path) -> Vec<(String, PathBuf)> {
    // Snapshots would crowd out the runs themselves, so they play only when their folder is named.
    let is_wanted = |entry: &DirEntry| {
        !entry.file_name().to_string_lossy().starts_with('.') && SnapshotFolder::at(entry.path()).is_none()
    };
    let is_zip = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("zip"))
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true).sort_by_file_name();
    let found = walk.into_iter().filter_entry(is_wanted).flatten().map(DirEntry::into_path).filter(is_zip);
    found.map(|path| (path.display().to_string(), path)).collect()
}
