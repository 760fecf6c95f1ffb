//! The files that a config or a list of agents names, known by their contents.

use std::path::{Path, PathBuf};

use super::file_of;
use super::recipe::file_in;
use crate::error::{Result, bad_input, require};
use crate::files;
use crate::training::opponent::{self, Opponent};
use crate::training::{Config, Source};

pub(crate) const FROM: &str = "training.from";
/// The settings that may name a file.
pub(crate) const KEYS: [&str; 2] = [FROM, opponent::KEY];

/// What comes before the path in the value of `key`, and the path, if there is one.
fn split<'a>(key: &str, source: &'a Source) -> Option<(&'a str, &'a Path)> {
    match Opponent::named(&source.name) {
        _ if key == FROM => source.path().map(|path| ("", path)),
        Opponent::Agent(name) => file_in(name),
        _ => None,
    }
}

/// The file that the config's opponent plays by, if it has one.
pub(crate) fn opponent_file(config: &Config) -> Option<PathBuf> {
    split(opponent::KEY, &config.0.training.opponent).map(|(_, path)| file_of(path))
}

/// `source` with its file's checksum, which must be the one that it had, if it had one.
pub(crate) fn checked(key: &str, source: &Source) -> Result<Source> {
    let Some((_, path)) = split(key, source) else { return Ok(source.clone()) };
    let checksum = files::checksum_of_file(&file_of(path)).map_err(|cause| cause.within(key))?;
    require!(
        source.checksum.as_ref().is_none_or(|expected| *expected == checksum),
        "{key}: {} is no longer the file that this config names; put that one back, or drop the # and what follows it",
        path.display()
    );
    Ok(Source { name: source.name.clone(), checksum: Some(checksum) })
}

/// `source` with its full path and its checksum. If it has a checksum already, its file is not needed.
pub(crate) fn pinned(key: &str, source: &Source) -> Result<Source> {
    let Some((prefix, path)) = split(key, source).filter(|_| source.checksum.is_none()) else {
        return Ok(source.clone());
    };
    let full = std::path::absolute(path).map_err(|cause| bad_input!("{key}: {cause}"))?;
    checked(key, &Source { name: format!("{prefix}{}", full.display()), checksum: None })
}

/// `source` without its path, since a file counts by its contents wherever it lies.
pub(crate) fn identity(key: &str, source: &Source) -> Source {
    Source {
        name: split(key, source).map_or(&*source.name, |(prefix, _)| prefix).to_owned(),
        ..source.clone()
    }
}

/// Gives each file that `config` names its full path and its checksum.
pub(crate) fn pin(config: &mut Config) -> Result<()> {
    let training = &mut config.0.training;
    (training.from, training.opponent) =
        (pinned(FROM, &training.from)?, pinned(opponent::KEY, &training.opponent)?);
    Ok(())
}
