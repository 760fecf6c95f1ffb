//! Where the name of a user's game finds its rules, and the copies of them that go with stored work.
//!
//! Stored work calls a game file `file:PATH#CHECKSUM`, and a function's rules `custom:NAME`. Whoever opens that work
//! reads the copies beside it into a [`Catalog`], and reads the names through that.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::custom::{self, Custom};
use super::file;
use super::file::reading::{self, MAX_BYTES};
use super::handle::Rules;
use super::states::States;
use crate::error::{Error, Result, bad_input, require};
use crate::game::Game;
use crate::parallel::locked;
use crate::{files, text};

const FOLDER: &str = "games";
const CHECKSUM_DIGITS: usize = 16;

/// The rules that the program has given a name. Such a name is to work in any config, so no caller could pass them on.
static DEFINED: Mutex<BTreeMap<String, Rules>> = Mutex::new(BTreeMap::new());

pub(super) fn define(name: &str, rules: &Rules) {
    let _replaced = locked(&DEFINED).insert(name.to_owned(), rules.clone());
}

fn is_function(rules: &Rules) -> bool {
    rules.downcast::<Custom>().is_some_and(|custom| !custom.is_copy)
}

impl Rules {
    /// Makes the name of rules that came with stored work mean them in this program, unless it has a function of that name.
    #[doc(hidden)]
    pub fn define_stored_name(&self) {
        for rules in self.summands().iter().filter(|rules| is_stored_name(&rules.stored_name())) {
            if !locked(&DEFINED).get(&rules.stored_name()).is_some_and(is_function) {
                define(&rules.stored_name(), rules);
            }
        }
    }

    /// Whether `name` means these rules.
    #[doc(hidden)]
    pub fn is_named(&self, name: &str) -> bool {
        Catalog::default().with(self).rules(name).is_ok_and(|named| named == *self)
    }
}

/// The users' games that are known without opening a file, and where any other may be looked for. It is never compared.
#[derive(Clone)]
pub struct Catalog {
    known: Vec<Rules>,
    /// Gives the path of a game file, or refuses it.
    locate: fn(&str) -> Result<PathBuf>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self::within(|path| Ok(path.into()))
    }
}

impl Catalog {
    /// One that opens only the files that `locate` gives.
    pub fn within(locate: fn(&str) -> Result<PathBuf>) -> Self {
        Self { known: Vec::new(), locate }
    }

    /// For stored work, which has its own copies and so may not ask for any other file.
    pub fn closed() -> Self {
        Self::within(|_| Err(bad_input!("its copy in `{FOLDER}` is missing; put that back")))
    }

    #[must_use]
    pub fn with(mut self, rules: &Rules) -> Self {
        let own =
            rules.summands().into_iter().filter(|one| one.is_textual() || one.downcast::<Custom>().is_some());
        self.known.extend(Vec::from_iter(own.filter(|one| !self.known.contains(one))));
        self
    }

    pub(super) fn file(&self, checksum: &str) -> Option<Arc<States>> {
        let defined = Vec::from_iter(locked(&DEFINED).values().cloned());
        self.known
            .iter()
            .chain(&defined)
            .filter_map(file::states_of)
            .find(|states| states.checksum == checksum)
    }

    pub(super) fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        read_bytes(&(self.locate)(path)?)
    }

    /// The program's own function comes before any copy, so that a change to it is noticed.
    pub(super) fn custom(&self, name: &str) -> Result<Rules> {
        let name = format!("custom:{name}");
        let defined = locked(&DEFINED).get(&name).cloned();
        let known = || self.known.iter().find(|rules| rules.to_string() == name).cloned();
        defined.clone().filter(is_function).or_else(known).or(defined).ok_or_else(|| {
            bad_input!("these are a program's own rules, which no file holds; use them from Rust or Python, after defining them there")
        })
    }

    /// Adds the copies that go with a stored text. `open` gives None for one that is not there.
    pub fn load(
        mut self,
        stored: &str,
        mut open: impl FnMut(&str, u64) -> Option<Result<Vec<u8>>>,
    ) -> Result<Self> {
        for reference in GameReference::all(stored) {
            let is_known = match reference {
                GameReference::File(checksum) => self.file(checksum).is_some(),
                GameReference::Custom(name) => self.custom(name).is_ok_and(|rules| is_function(&rules)),
            };
            let Some(bytes) = (!is_known).then(|| open(&reference.file_name(), MAX_BYTES)).flatten() else {
                continue;
            };
            let copy = bytes.and_then(|bytes| match reference {
                GameReference::File(_) => Ok(file::rules("", Arc::new(reading::read(&bytes)?))),
                GameReference::Custom(name) => custom::from_copy(name, &bytes),
            });
            self.known.insert(0, copy.map_err(|cause| cause.within(reference.file_name()))?);
        }
        Ok(self)
    }

    /// The same for a text that is stored at `path`, with its copies beside it.
    pub fn load_beside(self, path: &Path, stored: &str) -> Result<Self> {
        self.load(stored, |name, _| {
            let copy = files::folder_of(path).join(name);
            let is_plain = |path: &Path| path.symlink_metadata().is_ok_and(|found| !found.is_symlink());
            (is_plain(&copy) && is_plain(files::folder_of(&copy))).then(|| read_bytes(&copy))
        })
    }
}

impl PartialEq for Catalog {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Catalog {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.known.fmt(out)
    }
}

fn is_checksum(text: &str) -> bool {
    text.len() == CHECKSUM_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub(super) fn split_checksum(path: &str) -> (&str, Option<&str>) {
    path.rsplit_once('#')
        .filter(|(_, end)| is_checksum(end))
        .map_or((path, None), |(path, end)| (path, Some(end)))
}

/// Whether a name is that of a user's game as stored work has it, which only a catalog can read.
pub fn is_stored_name(name: &str) -> bool {
    !GameReference::all(name).is_empty()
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

/// A game that a stored text names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum GameReference<'a> {
    File(&'a str),
    Custom(&'a str),
}

impl<'a> GameReference<'a> {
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

/// The name and the contents of each file that goes with stored work on these games. Of a function's rules, it has what
/// their boards reach.
pub fn copies<'a>(games: impl IntoIterator<Item = &'a Game>) -> Vec<(String, Vec<u8>)> {
    let mut used = BTreeMap::<String, (Rules, BTreeSet<Vec<u64>>)>::new();
    for (rules, piles) in games.into_iter().flat_map(super::sum::boards_in) {
        for reference in GameReference::all(&rules.stored_name()) {
            used.entry(reference.file_name())
                .or_insert((rules.clone(), BTreeSet::new()))
                .1
                .insert(piles.clone());
        }
    }
    let copy = |(name, (rules, boards)): (String, (Rules, BTreeSet<Vec<u64>>))| {
        let mut bytes = Vec::new();
        match rules.downcast::<Custom>() {
            Some(custom) => bytes = custom.copy(&Vec::from_iter(boards.iter().map(Vec::as_slice)))?,
            None => file::states_of(&rules)?.write(&mut bytes).ok()?,
        }
        Some((name, bytes))
    };
    used.into_iter().filter_map(copy).collect()
}

pub fn write_copies<'a>(folder: &Path, games: impl IntoIterator<Item = &'a Game>) -> Result<()> {
    for (name, bytes) in copies(games) {
        let copy = folder.join(name);
        std::fs::create_dir_all(files::folder_of(&copy)).map_err(|cause| Error::writing(&copy, cause))?;
        files::write(&copy, bytes)?;
    }
    Ok(())
}
