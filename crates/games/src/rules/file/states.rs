//! The states of a game file, in flat arrays.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::json;

use crate::text;

/// States have numbers, which depend on the order of the lines and so are never stored.
#[derive(Default)]
pub struct States {
    pub(super) title: String,
    pub(super) start: Vec<u32>,
    /// Each name as a position writes it, which is in quotes if it could be misread.
    pub(super) names: Vec<Arc<str>>,
    pub(super) numbers: HashMap<Arc<str>, u32>,
    pub(super) states: Vec<State>,
    /// Where each option starts in `members`, and then where the last one ends.
    pub(super) edges: Vec<u32>,
    pub(super) members: Vec<u32>,
    /// The states in an order in which every move leads back.
    pub order: Vec<u32>,
    /// Of the names, options and features, which are all that an agent sees.
    pub checksum: String,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) line: usize,
    pub(super) options: Range<u32>,
    /// The most moves that a game from here can take.
    pub(super) height: u64,
    /// The most unfinished states that a game from here can have side by side.
    pub(super) width: u32,
    pub(super) shown: Option<Box<Shown>>,
}

#[derive(Default, PartialEq)]
pub(super) struct Shown {
    pub(super) picture: Option<String>,
    pub(super) moves: Vec<String>,
    pub(super) features: Vec<f32>,
}

/// A name as a position writes it.
pub(super) fn written(name: &str) -> String {
    let is_plain = !name.is_empty()
        && name != "[]"
        && name.trim() == name
        && !name.contains(|letter: char| letter.is_control() || letter == '"')
        && text::split_outside_brackets(&format!("{name}+x"), '+', &[]) == [name, "x"]
        && !name.contains('+');
    if is_plain { name.to_owned() } else { json!(name).to_string().replace("\\\"", "\\u0022") }
}

pub(super) fn unquoted(written: &str) -> String {
    written
        .starts_with('"')
        .then(|| serde_json::from_str(written).ok())
        .flatten()
        .unwrap_or_else(|| written.to_owned())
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

    pub(super) fn names(&self, states: &[u32]) -> Vec<String> {
        states.iter().map(|&state| self.names[state as usize].to_string()).collect()
    }

    pub(super) fn shown(&self, written: &str) -> Option<&Shown> {
        self.states[self.number(written)].shown.as_deref()
    }

    /// A game file, with the states in the order of their names.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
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
