//! The folder of a study, a tournament or a suite, and which of its files may be handed out.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::folder;
use experiments::folders::{FolderFormat, STUDY_FOLDER, SUITE_FOLDER, TOURNAMENT_FOLDER};
use experiments::jobs::store::Store;
use experiments::report::study::PAGE;
use games::error::{Result, bad_input};
use games::text;

pub(super) const SUMMARY: &str = "summary.json";
/// The folders that a report writes into, beside the experiment's own.
pub(super) const SUBFOLDERS: [&str; 3] = ["figures", "plots", "tables"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Study,
    Tournament,
    Suite,
}

impl Kind {
    /// Going by how its plan starts, since a file of the user's own may have the plan's name.
    pub fn of(folder: &Path) -> Option<Self> {
        [Self::Tournament, Self::Study, Self::Suite].into_iter().find(|kind| {
            let FolderFormat { plan, header, .. } = kind.format();
            let (path, mut start) = (folder.join(plan), Vec::new());
            let first_line = |text: &str| text.split_whitespace().take(5).collect::<String>();
            is_plain_file(&path)
                && File::open(&path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
                && first_line(String::from_utf8_lossy(&start).trim_start_matches('\u{FEFF}'))
                    .starts_with(&first_line(header))
        })
    }

    fn format(self) -> &'static FolderFormat {
        match self {
            Self::Study => &STUDY_FOLDER,
            Self::Tournament => &TOURNAMENT_FOLDER,
            Self::Suite => &SUITE_FOLDER,
        }
    }
}

/// Whether it is a file, and not a link to one.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

pub(super) struct Experiment {
    pub kind: Kind,
    pub folder: PathBuf,
}

impl Experiment {
    /// By a name from the page. The working folder itself is `.`.
    pub fn locate(name: &str) -> Result<Self> {
        let folder = if name == "." { Some(PathBuf::from(name)) } else { folder::locate(name).ok() };
        folder.and_then(|folder| Some(Self { kind: Kind::of(&folder)?, folder })).ok_or_else(|| {
            let name = text::quote(name);
            bad_input!("{name} is not a study or a tournament in the arena's folder; pick one from the list")
        })
    }

    pub fn store(&self) -> Store {
        Store::at(&self.folder, self.kind.format())
    }

    /// The media type of a file of the report, by its path in the folder. None for any other file, and for a link.
    pub fn media_type(&self, file: &str) -> Option<&'static str> {
        let (subfolder, name) = file.split_once('/').unwrap_or((".", file));
        let is_real_folder =
            || self.folder.join(subfolder).symlink_metadata().is_ok_and(|found| found.is_dir());
        let is_placed = file == name || SUBFOLDERS.contains(&subfolder) && is_real_folder();
        let is_plain_name = !name.starts_with('.') && !name.contains(['/', '\\']);
        if !(is_placed && is_plain_name && is_plain_file(&self.folder.join(file))) {
            return None;
        }
        Some(match name.rsplit_once('.')?.1 {
            _ if file == PAGE => "text/html; charset=utf-8",
            _ if file == SUMMARY || file == self.kind.format().plan => "text/plain; charset=utf-8",
            "svg" => "image/svg+xml",
            "png" => "image/png",
            "pdf" => "application/pdf",
            "csv" => "text/csv; charset=utf-8",
            "md" | "tex" => "text/plain; charset=utf-8",
            _ => return None,
        })
    }

    /// Every file that has a [`media_type`](Self::media_type).
    pub fn files(&self) -> Vec<String> {
        let prefixes = [String::new()].into_iter().chain(SUBFOLDERS.map(|name| format!("{name}/")));
        let files_under = |prefix: String| {
            let entries = fs::read_dir(self.folder.join(&prefix)).into_iter().flatten().flatten();
            let mut names =
                Vec::from_iter(entries.map(|entry| format!("{prefix}{}", entry.file_name().display())));
            names.sort();
            names
        };
        prefixes.flat_map(files_under).filter(|file| self.media_type(file).is_some()).collect()
    }
}
