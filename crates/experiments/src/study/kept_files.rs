//! The `brains` folder of a study.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use games::text;

pub const FOLDER: &str = "brains";
/// A file's name ends in this many digits of its run's id.
const ID_DIGITS: usize = 12;

/// The brains that a study's folder holds. A name starts with words for people, but a brain is found by its run's
/// id alone, so a renamed variant keeps its brains and a changed setting never finds an old one.
pub struct KeptFiles {
    folder: PathBuf,
    by_id: HashMap<String, String>,
}

fn ending(run_id: &str) -> &str {
    &run_id[run_id.len() - ID_DIGITS..]
}

impl KeptFiles {
    pub fn list(study_folder: &Path) -> Self {
        let folder = study_folder.join(FOLDER);
        let files = folder.read_dir().into_iter().flatten().flatten();
        let names = files.filter_map(|file| file.file_name().into_string().ok());
        let with_id = |name: String| Some((name.strip_suffix(".zip")?.rsplit('-').next()?.to_owned(), name));
        Self { by_id: names.filter_map(with_id).collect(), folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn file_name(&self, run_id: &str) -> Option<&str> {
        self.by_id.get(ending(run_id)).map(String::as_str)
    }

    /// Where a run's brain is, or is to be written.
    pub fn path(&self, run_id: &str, cell_name: &str, seed: u64) -> PathBuf {
        let fresh = || format!("{}-seed-{seed}-{}.zip", text::slug(cell_name), ending(run_id));
        self.folder.join(self.file_name(run_id).map_or_else(fresh, str::to_owned))
    }
}
