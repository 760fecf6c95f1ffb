//! The working folder, outside which the server reads and writes nothing.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::limits;
use arena::brain::{self, Brain};
use games::error::{Result, bad_input, require};
use games::{files, text};

const MAX_NAME: usize = 100;
/// Most file systems take 255, and an upload's name grows.
const MAX_NAME_BYTES: usize = 230;

/// Whether a path leads down from the working folder, links aside.
pub(super) fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// An existing file or folder, by a name from the page. Links may not lead outside either.
pub(super) fn locate(name: &str) -> Result<PathBuf> {
    let path = Path::new(name);
    let is_inside = || Some(path.canonicalize().ok()?.starts_with(Path::new(".").canonicalize().ok()?));
    require!(
        is_plain(path) && is_inside() == Some(true),
        "{} is not in the arena's folder; pick a brain from the list",
        text::quote(name)
    );
    Ok(path.to_owned())
}

/// An existing file, for which a run's folder stands for its brain.
pub(super) fn locate_file(name: &str) -> Result<PathBuf> {
    let path = locate(name)?;
    if path.is_dir() { locate(&format!("{name}/{}", brain::FILE_NAME)) } else { Ok(path) }
}

/// A brain's file that is within the browser's limits to open.
pub(super) fn locate_brain(name: &str) -> Result<PathBuf> {
    let path = locate_file(name)?;
    limits::brain(&Brain::peek(&path)?.config).map_err(|cause| cause.within(name))?;
    Ok(path)
}

/// A game file that is small enough to read for every turn.
pub(super) fn locate_game(name: &str) -> Result<PathBuf> {
    let path = locate(name.strip_prefix("./").unwrap_or(name))
        .map_err(|_| bad_input!("there is no such file in the arena's folder; give a path from there, or open a brain that has the game"))?;
    require!(
        path.metadata().is_ok_and(|found| found.is_file() && found.len() <= limits::GAME_FILE_BYTES),
        "the browser takes game files of up to {}; the command line takes more",
        text::bytes(limits::GAME_FILE_BYTES as f64)
    );
    Ok(path)
}

/// A path in `parent` for a name that the user chose. `parent` is created if necessary.
pub(super) fn new_place(parent: &str, name: &str) -> Result<PathBuf> {
    let is_odd = |c: char| c.is_control() || "/\\:".contains(c);
    require!(
        (1..=MAX_NAME).contains(&name.chars().count()) && !name.starts_with('.') && !name.contains(is_odd),
        "{} cannot be a name; use 1 to {MAX_NAME} characters, with no slash or colon and no dot first",
        text::quote(name)
    );
    require!(name.len() <= MAX_NAME_BYTES, "{} is too long for a file's name; shorten it", text::quote(name));
    if Path::new(parent).symlink_metadata().is_err() {
        files::prepare_folder(Path::new(parent))?;
    }
    Ok(locate(parent)
        .map_err(|_| bad_input!("{parent} leads outside the arena's folder; serve the folder that it is in"))?
        .join(name))
}

/// Whether a new run may go here. A start that was refused leaves at most a folder with its lock.
pub(super) fn is_free(place: &Path) -> bool {
    let holds_nothing = |entries: fs::ReadDir| entries.flatten().all(|entry| entry.file_name() == ".lock");
    place
        .symlink_metadata()
        .ok()
        .is_none_or(|found| found.is_dir() && fs::read_dir(place).is_ok_and(holds_nothing))
}
