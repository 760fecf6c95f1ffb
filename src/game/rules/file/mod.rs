//! A game that a file lists state by state, as `docs/own-games.md` describes.

mod reading;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::json;

pub(super) use self::reading::{MAX_BYTES, read};
use super::carried;
use super::description::{Description, Named};
use super::part_move::PartMove;
use super::text_rules::TextRules;
use super::texts::Texts;
use crate::error::{Result, bad_input};
use crate::text;

pub(super) static GAME: Description = Description {
    names: &["file"],
    detail: Some("PATH"),
    make: |path| Ok(named(path, carried::open(path)?)),
    board: "",
    notation: "Give the names of states, with + between them. The default is the file's start.",
    units: ["most moves left", "states"],
    most_in_browser: [1_000, 100],
    ..Description::BASE
};

/// States have numbers, which depend on the order of the lines and so are never stored.
#[derive(Default)]
pub(crate) struct States {
    title: String,
    start: Vec<u32>,
    /// Each name as a position writes it, which is in quotes if it could be misread.
    names: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, u32>,
    states: Vec<State>,
    /// Where each option starts in `members`, and then where the last one ends.
    edges: Vec<u32>,
    members: Vec<u32>,
    /// The states in an order in which every move leads back.
    pub order: Vec<u32>,
    /// Of the names, options and features, which are all that an agent sees.
    pub(super) checksum: String,
}

#[derive(Default)]
struct State {
    line: usize,
    options: Range<u32>,
    /// The most moves that a game from here can take.
    height: u64,
    shown: Option<Box<Shown>>,
}

#[derive(Default, PartialEq)]
struct Shown {
    picture: Option<String>,
    moves: Vec<String>,
    features: Vec<f32>,
}

pub(crate) struct GameFile {
    path: String,
    pub states: Arc<States>,
}

pub(super) fn named(path: &str, states: Arc<States>) -> Named {
    let (identity, bare_path) =
        (format!("file#{}", states.checksum), carried::split_checksum(path).0.to_owned());
    (format!("file:{path}"), Arc::new(Texts::new(&identity, Arc::new(GameFile { path: bare_path, states }))))
}

/// A name as a position writes it.
fn written(name: &str) -> String {
    let is_plain = !name.is_empty()
        && name != "[]"
        && name.trim() == name
        && !name.contains(|letter: char| letter.is_control() || letter == '"')
        && text::split_outside_brackets(&format!("{name}+x"), '+', &[]) == [name, "x"]
        && !name.contains('+');
    if is_plain { name.to_owned() } else { json!(name).to_string().replace("\\\"", "\\u0022") }
}

fn unquoted(written: &str) -> String {
    written
        .starts_with('"')
        .then(|| serde_json::from_str(written).ok())
        .flatten()
        .unwrap_or_else(|| written.to_owned())
}

/// An author's text with no character that a terminal would obey.
fn harmless(line: &str) -> String {
    line.replace(char::is_control, " ")
}

impl States {
    pub fn number(&self, written: &str) -> usize {
        self.numbers[written] as usize
    }

    /// The states that each move leaves.
    pub fn options(&self, state: usize) -> impl ExactSizeIterator<Item = &[u32]> {
        let edge = |option: u32| self.edges[option as usize] as usize;
        self.states[state].options.clone().map(move |option| &self.members[edge(option)..edge(option + 1)])
    }

    fn names(&self, states: &[u32]) -> Vec<String> {
        states.iter().map(|&state| self.names[state as usize].to_string()).collect()
    }

    fn shown(&self, written: &str) -> Option<&Shown> {
        self.states[self.number(written)].shown.as_deref()
    }

    /// A game file, with the states in the order of their names.
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let plain = |states: &[u32]| {
            Vec::from_iter(states.iter().map(|&state| unquoted(&self.names[state as usize])))
        };
        writeln!(out, "{}", json!({ "game": self.title, "start": plain(&self.start) }))?;
        let mut order = self.order.clone();
        order.sort_unstable_by_key(|&state| &self.names[state as usize]);
        for state in order {
            let options = Vec::from_iter(self.options(state as usize).map(plain));
            let mut line = json!({ "state": plain(&[state])[0], "options": options });
            if let Some(Shown { picture, moves, features }) = self.states[state as usize].shown.as_deref() {
                let fields =
                    [("picture", json!(picture)), ("moves", json!(moves)), ("features", json!(features))];
                for (name, value) in
                    fields.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([]))
                {
                    line[name] = value;
                }
            }
            writeln!(out, "{line}")?;
        }
        Ok(())
    }
}

impl TextRules for GameFile {
    fn read(&self, typed: &str) -> Result<Vec<String>> {
        let known = |part: &str| {
            let spellings = [written(&unquoted(part)), written(part)];
            spellings.into_iter().find(|name| self.states.numbers.contains_key(&**name)).ok_or_else(|| {
                let nearest = text::nearest(part, self.states.names.iter().take(10_000).map(|name| &**name));
                let (part, game) = (text::quote(part), text::quote(&self.states.title));
                bad_input!(
                    "{part} is not a state of {game}; {}give states' names with + between them",
                    text::did_you_mean(nearest)
                )
            })
        };
        let parts =
            text::split_outside_brackets(typed, '+', &['"']).into_iter().map(known).collect::<Result<_>>();
        parts.or_else(|cause| known(typed).map(|whole| vec![whole]).or(Err(cause)))
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        self.states.options(self.states.number(component)).map(|option| self.states.names(option)).collect()
    }

    fn size(&self, component: &str) -> u64 {
        self.states.states[self.states.number(component)].height
    }

    fn moves(&self, part: &str) -> Vec<PartMove> {
        let words = self.states.shown(part).map_or(&[][..], |shown| &shown.moves);
        let worded = |(number, leaves): (usize, Vec<String>)| {
            let left = if leaves.is_empty() { "nothing".to_owned() } else { leaves.join("+") };
            let plain = || ("move", format!("from {part} to {left}"));
            let (verb, words) = words.get(number).map_or_else(plain, |words| ("", harmless(words)));
            PartMove { verb, words, leaves, picks: Vec::new() }
        };
        self.options(part).into_iter().enumerate().map(worded).collect()
    }

    fn draw(&self, part: &str) -> Vec<String> {
        let picture = self.states.shown(part).and_then(|shown| shown.picture.as_deref());
        picture.unwrap_or(part).lines().map(harmless).collect()
    }

    fn features(&self, component: &str) -> Vec<f32> {
        self.states.shown(component).map_or_else(Vec::new, |shown| shown.features.clone())
    }

    fn board(&self) -> Option<String> {
        Some(self.states.names(&self.states.start).join("+"))
    }

    fn stored_name(&self) -> Option<String> {
        Some(format!("file:{}#{}", self.path, self.states.checksum))
    }
}
