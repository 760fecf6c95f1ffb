//! The working folder, outside which the server reads and writes nothing.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::limits;
use crate::brain::{self, Brain};
use crate::error::{Result, bad_input, require};
use crate::{files, text};

const MAX_DEPTH: usize = 3;
/// A huge working folder is listed only this far.
const MAX_ENTRIES_SEEN: usize = 50_000;
const MAX_NAME_BYTES: usize = 100;

/// An existing file or folder, by a name from the page. Links may not lead outside either.
pub(super) fn locate(name: &str) -> Result<PathBuf> {
    let path = Path::new(name);
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    let is_inside = || Some(path.canonicalize().ok()?.starts_with(Path::new(".").canonicalize().ok()?));
    require!(
        is_plain && is_inside() == Some(true),
        "{} is not in the arena's folder; pick a brain from the list",
        text::quote(name)
    );
    Ok(path.to_owned())
}

/// A brain's file that is within the browser's limits to open.
pub(super) fn locate_brain(name: &str) -> Result<PathBuf> {
    let path = locate(name)?;
    let path = if path.is_dir() { locate(&format!("{name}/{}", brain::FILE_NAME))? } else { path };
    limits::brain(&Brain::peek(&path)?.config).map_err(|cause| cause.within(name))?;
    Ok(path)
}

/// A place in `parent`, which is made if need be, for something that the user named.
pub(super) fn new_place(parent: &str, name: &str) -> Result<PathBuf> {
    let is_odd = |c: char| c.is_control() || "/\\:".contains(c);
    require!(
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.starts_with('.') && !name.contains(is_odd),
        "{} cannot be a name; use 1 to {MAX_NAME_BYTES} characters, with no slash or colon and no dot first",
        text::quote(name)
    );
    if Path::new(parent).symlink_metadata().is_err() {
        files::prepare_folder(Path::new(parent))?;
    }
    Ok(locate(parent)
        .map_err(|_| bad_input!("{parent} leads outside the arena's folder; serve the folder that it is in"))?
        .join(name))
}

/// The ZIP files near the top of the folder, by name. Links and hidden or build folders are passed over.
pub(super) fn archives() -> Vec<String> {
    let (mut found, mut open, mut seen) =
        (Vec::new(), std::collections::VecDeque::from([(String::new(), 0)]), 0);
    while let Some((prefix, depth)) = open.pop_front() {
        for entry in
            fs::read_dir(format!("./{prefix}")).into_iter().flatten().flatten().take(MAX_ENTRIES_SEEN - seen)
        {
            seen += 1;
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            if name.starts_with('.') || matches!(name.as_str(), "target" | "node_modules") {
                continue;
            } else if kind.is_dir() && depth < MAX_DEPTH {
                open.push_back((format!("{prefix}{name}/"), depth + 1));
            } else if kind.is_file() && name.ends_with(".zip") {
                found.push(format!("{prefix}{name}"));
            }
        }
    }
    found.sort();
    found
}
