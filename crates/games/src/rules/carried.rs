//! The copies of a user's games that go with stored work, so that it opens with nothing else.
//!
//! Stored work calls a game file `file:PATH#CHECKSUM`. The checksum finds the copy, and the path is opened only if there
//! is none.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::component::locked;
use super::custom;
use super::file::reading::{self, MAX_BYTES};
use super::file::states::States;
use super::handle::Rules;
use crate::error::{Error, Result, bad_input, require};
use crate::position::Position;
use crate::{files, text};

const FOLDER: &str = "games";
const CHECKSUM_DIGITS: usize = 16;
/// Rules go from one config to the next by name, so the latest are held in between.
const HELD: usize = 16;

struct Known {
    by_checksum: BTreeMap<String, Weak<States>>,
    latest: VecDeque<Arc<States>>,
    /// Those that a program made, which no file may hold, by name.
    defined: BTreeMap<String, Arc<States>>,
}

static KNOWN: Mutex<Known> =
    Mutex::new(Known { by_checksum: BTreeMap::new(), latest: VecDeque::new(), defined: BTreeMap::new() });
/// Set by a server, to refuse the files that it may not read.
pub static LOCATE: OnceLock<fn(&str) -> Result<PathBuf>> = OnceLock::new();

fn remember(states: States) -> Arc<States> {
    let (states, known) = (Arc::new(states), &mut *locked(&KNOWN));
    known.latest.retain(|other| other.checksum != states.checksum);
    known.latest.push_front(Arc::clone(&states));
    known.latest.truncate(HELD);
    known.by_checksum.retain(|_, other| other.strong_count() > 0);
    known.by_checksum.insert(states.checksum.clone(), Arc::downgrade(&states));
    states
}

pub(super) fn define(name: &str, states: States) -> Arc<States> {
    let states = remember(states);
    locked(&KNOWN).defined.insert(name.to_owned(), Arc::clone(&states));
    states
}

fn find(checksum: &str) -> Option<Arc<States>> {
    let known = locked(&KNOWN);
    let defined = || known.defined.values().find(|states| states.checksum == checksum).cloned();
    known.by_checksum.get(checksum).and_then(Weak::upgrade).or_else(defined)
}

fn is_checksum(text: &str) -> bool {
    text.len() == CHECKSUM_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub(super) fn split_checksum(path: &str) -> (&str, Option<&str>) {
    path.rsplit_once('#')
        .filter(|(_, end)| is_checksum(end))
        .map_or((path, None), |(path, end)| (path, Some(end)))
}

/// The name of some rules, for people.
pub(crate) fn without_checksums(name: &str) -> String {
    text::join(name.split('+').map(|one| split_checksum(one).0), "+")
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| bad_input!("cannot read {}: {cause}; check the path", path.display());
    let (file, mut bytes) = (std::fs::File::open(path).map_err(unreadable)?, Vec::new());
    let size = file.metadata().map_err(unreadable)?.len();
    require!(
        size <= MAX_BYTES,
        "a game file may have up to {}; split the game",
        text::bytes(MAX_BYTES as f64)
    );
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

pub(super) fn open(typed: &str) -> Result<Arc<States>> {
    let (path, checksum) = split_checksum(typed);
    if let Some(known) = checksum.and_then(find) {
        return Ok(known);
    }
    let states =
        reading::read(&read_bytes(&LOCATE.get().map_or_else(|| Ok(path.into()), |locate| locate(path))?)?)?;
    require!(
        checksum.is_none_or(|checksum| checksum == states.checksum),
        "the game has changed since this was stored; put the old file back, or leave out the # and what follows it"
    );
    Ok(remember(states))
}

/// A game that a stored text names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mention<'a> {
    File(&'a str),
    Custom(&'a str),
}

impl<'a> Mention<'a> {
    fn all(stored: &'a str) -> BTreeSet<Self> {
        let checksums = stored
            .split('#')
            .skip(1)
            .filter_map(|rest| rest.get(..CHECKSUM_DIGITS).filter(|end| is_checksum(end)));
        let names = stored
            .split("custom:")
            .skip(1)
            .filter_map(|rest| rest.split(|letter| !custom::is_in_names(letter)).next());
        checksums.map(Self::File).chain(names.map(Self::Custom)).collect()
    }

    fn file_name(&self) -> String {
        match self {
            Self::File(checksum) => format!("{FOLDER}/{checksum}.jsonl"),
            Self::Custom(name) => format!("{FOLDER}/custom-{name}.json"),
        }
    }
}

/// The name and contents of each file that goes with a stored text. Of a function's rules, it is what `start` reaches,
/// or else all that has been asked of them.
pub fn copies(stored: &str, start: Option<(&Rules, &Position)>) -> impl Iterator<Item = (String, Vec<u8>)> {
    Mention::all(stored).into_iter().filter_map(move |mention| {
        let mut bytes = Vec::new();
        match mention {
            Mention::File(checksum) => find(checksum)?.write(&mut bytes).ok()?,
            Mention::Custom(name) => bytes = custom::copy(name, start)?,
        }
        Some((mention.file_name(), bytes))
    })
}

/// Takes in the copies that go with a stored text, before that is read. `open` gives None for one that is not there.
pub fn receive(stored: &str, mut open: impl FnMut(&str, u64) -> Option<Result<Vec<u8>>>) -> Result<()> {
    for mention in Mention::all(stored) {
        let is_known = matches!(mention, Mention::File(checksum) if find(checksum).is_some());
        let Some(bytes) = (!is_known).then(|| open(&mention.file_name(), MAX_BYTES)).flatten() else {
            continue;
        };
        let received = bytes.and_then(|bytes| match mention {
            Mention::File(_) => reading::read(&bytes).map(|states| drop(remember(states))),
            Mention::Custom(name) => custom::receive(name, &bytes),
        });
        received.map_err(|cause| cause.within(mention.file_name()))?;
    }
    Ok(())
}

/// The same for a text that is stored at `path`, with its copies beside it.
pub fn receive_beside(path: &Path, stored: &str) -> Result<()> {
    receive(stored, |name, _| {
        let copy = files::folder_of(path).join(name);
        let is_plain = |path: &Path| path.symlink_metadata().is_ok_and(|found| !found.is_symlink());
        (is_plain(&copy) && is_plain(files::folder_of(&copy))).then(|| read_bytes(&copy))
    })
}

pub fn write_beside(path: &Path, stored: &str) -> Result<()> {
    for (name, bytes) in copies(stored, None) {
        let copy = files::folder_of(path).join(name);
        std::fs::create_dir_all(files::folder_of(&copy)).map_err(|cause| Error::writing(&copy, cause))?;
        files::write(&copy, bytes)?;
    }
    Ok(())
}
