//! The search of the working folder for brains, studies and tournaments.

use std::path::Path;

use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use super::experiment::Kind;
use arena::brain;
use games::text::{self, count};

const MAX_DEPTH: usize = 3;
/// A huge working folder is listed only this far.
const MAX_ENTRIES_SEEN: usize = 50_000;
const BUILD_FOLDERS: [&str; 2] = ["target", "node_modules"];

/// Each list is in the order of the names.
#[derive(Default)]
pub(super) struct Found {
    pub archives: Vec<String>,
    pub experiments: Vec<(String, Kind)>,
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Skipped {
    name: String,
    reason: String,
}

impl Found {
    pub fn skip(&mut self, name: String, reason: impl ToString) {
        self.skipped.push(Skipped { name, reason: reason.to_string() });
    }

    /// Only hidden files and folders, and an experiment's records, are passed over without a note.
    pub fn search() -> Self {
        let (mut found, mut too_deep) = (Self::default(), Vec::new());
        let is_searched = |entry: &DirEntry| {
            // The working folder's own `runs` is where the page trains.
            let holds_records = || entry.depth() > 1 && is_in_experiment(entry, "runs");
            !entry.file_name().to_string_lossy().starts_with('.') && !holds_records()
        };
        let name_of = |path: &Path| text::join(path.iter().skip(1).map(|part| part.display()), "/");
        found.experiments.extend(Kind::of(Path::new(".")).map(|kind| (".".to_owned(), kind)));
        let mut walk =
            WalkDir::new(".").min_depth(1).max_depth(MAX_DEPTH + 1).into_iter().filter_entry(is_searched);
        for seen in 0.. {
            let entry = match walk.next() {
                None => break,
                Some(Ok(entry)) => entry,
                Some(Err(cause)) => {
                    found.skip(
                        cause.path().map(name_of).unwrap_or_default(),
                        format!("cannot read this: {cause}"),
                    );
                    continue;
                }
            };
            let (name, kind) = (name_of(entry.path()), entry.file_type());
            let is_zip = name.to_lowercase().ends_with(".zip");
            if seen == MAX_ENTRIES_SEEN {
                let limit = count(MAX_ENTRIES_SEEN as u64);
                found.skip(
                    name,
                    format!("the search ended here, at its limit of {limit} files; serve a smaller folder"),
                );
                break;
            } else if kind.is_symlink() && (is_zip || entry.path().is_dir()) {
                found.skip(name, "links are not followed; copy the brain here");
            } else if kind.is_file() && is_zip {
                found.archives.push(name);
            } else if !kind.is_dir() {
                continue;
            } else if let Some(reason) = why_not_searched(&entry) {
                found.skip(name, reason);
                walk.skip_current_dir();
            } else if entry.depth() > MAX_DEPTH {
                too_deep.push(name);
            } else {
                found.experiments.extend(Kind::of(entry.path()).map(|kind| (name, kind)));
            }
        }
        if let Some(first) = too_deep.iter().min() {
            let all = count(too_deep.len() as u64);
            found.skip(first.clone(), format!("folders more than {MAX_DEPTH} deep are not searched ({all} in all); serve one nearer to them"));
        }
        found.archives.sort();
        found.experiments.sort();
        found.skipped.sort();
        found
    }
}

fn is_in_experiment(entry: &DirEntry, name: &str) -> bool {
    entry.file_name() == name && entry.path().parent().and_then(Kind::of).is_some()
}

fn why_not_searched(folder: &DirEntry) -> Option<&'static str> {
    let (name, path) = (folder.file_name(), folder.path());
    if path.join(brain::FILE_NAME).exists() {
        None
    } else if BUILD_FOLDERS.iter().any(|&build| name == build) {
        Some("a build folder is not searched")
    } else if is_in_experiment(folder, "brains") {
        Some("a study's brains may be thousands; open those that you want from the Studies view")
    } else if name == "snapshots" && path.with_file_name(brain::FILE_NAME).exists() {
        Some("a run's snapshots may be many; copy out those that you want, or serve this folder")
    } else {
        None
    }
}
