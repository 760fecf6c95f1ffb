//! The states of a user's game with their options, in flat arrays. A game file lists them, and a function is asked for them.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::json;

use crate::error::{Result, require};
use crate::limits::{MAX_LISTED_MOVES, MAX_PILES};
use crate::text::{self, count};

pub(super) const MAX_STATES: usize = 5_000_000;
/// Of the options, and of the states in all of them.
const MAX_OPTIONS: usize = 100_000_000;

/// A move that leads back to a state that play has passed through.
pub(super) struct Cycle {
    pub from: usize,
    pub to: usize,
}

/// States have numbers, which depend on the order of the lines and so are never stored.
#[derive(Clone, Default)]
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

#[derive(Clone, Default)]
pub(super) struct State {
    /// The line of a game file that defines it, or 1 in a function's game. It is 0 while the state is only named.
    pub(super) line: usize,
    pub(super) options: Range<u32>,
    /// The most moves that a game from here can take.
    pub(super) height: u64,
    /// The most unfinished states that a game from here can have side by side.
    pub(super) width: u32,
    pub(super) shown: Option<Box<Shown>>,
}

#[derive(Clone, Default, PartialEq)]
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
    pub(super) fn new() -> Self {
        Self { edges: vec![0], ..Self::default() }
    }

    /// The number of a state, which is added if it is new.
    pub(super) fn number_or_new(&mut self, written: &str) -> Result<u32> {
        if let Some(&known) = self.numbers.get(written) {
            return Ok(known);
        }
        require!(self.names.len() < MAX_STATES, "a game may have up to {} states", count(MAX_STATES as u64));
        let (name, number) = (Arc::<str>::from(written), self.names.len() as u32);
        self.numbers.insert(Arc::clone(&name), number);
        self.names.push(name);
        self.states.push(State::default());
        Ok(number)
    }

    /// Gives a state its options. `number_of` finds each state in them.
    pub(super) fn define<Name>(
        &mut self,
        state: usize,
        line: usize,
        options: Vec<Vec<Name>>,
        number_of: impl Fn(&mut Self, Name) -> Result<u32>,
    ) -> Result<()> {
        require!(
            options.len() as u64 <= MAX_LISTED_MOVES,
            "a state may have up to {} options",
            count(MAX_LISTED_MOVES)
        );
        let first = self.edges.len() as u32 - 1;
        for option in options {
            require!(option.len() <= MAX_PILES, "an option may leave up to {MAX_PILES} states");
            require!(
                self.edges.len().max(self.members.len() + option.len()) <= MAX_OPTIONS,
                "a game may have up to {} options, and as many states in them",
                count(MAX_OPTIONS as u64)
            );
            for name in option {
                let member = number_of(self, name)?;
                self.members.push(member);
            }
            self.edges.push(self.members.len() as u32);
        }
        self.states[state] = State { line, options: first..self.edges.len() as u32 - 1, ..State::default() };
        Ok(())
    }

    /// Finds the order and the heights, depth first. A game may be too long for the call stack.
    pub(super) fn sort(&mut self) -> Result<(), Cycle> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            OnPath,
            Done,
        }
        self.order.clear();
        let mut marks = vec![Mark::New; self.states.len()];
        let mut path = vec![(None, 0..self.states.len())];
        while let Some((open, rest)) = path.last_mut() {
            let open = *open;
            match (open, rest.next().map(|next| open.map_or(next, |_: usize| self.members[next] as usize))) {
                (_, Some(next)) if marks[next] == Mark::New => {
                    marks[next] = Mark::OnPath;
                    let edge = |option: u32| self.edges[option as usize] as usize;
                    path.push((
                        Some(next),
                        edge(self.states[next].options.start)..edge(self.states[next].options.end),
                    ));
                }
                (Some(from), Some(to)) if marks[to] == Mark::OnPath => return Err(Cycle { from, to }),
                (_, Some(_)) => {}
                (open, None) => {
                    path.pop();
                    let Some(open) = open else { break };
                    let height = |option: &[u32]| {
                        option
                            .iter()
                            .map(|&left| self.states[left as usize].height)
                            .fold(1, u64::saturating_add)
                    };
                    self.states[open].height = self.options(open).map(height).max().unwrap_or(0);
                    let width = |option: &[u32]| {
                        option
                            .iter()
                            .map(|&left| self.states[left as usize].width)
                            .fold(0, u32::saturating_add)
                    };
                    self.states[open].width =
                        self.options(open).map(|option| width(option).max(1)).max().unwrap_or(0);
                    marks[open] = Mark::Done;
                    self.order.push(open as u32);
                }
            }
        }
        Ok(())
    }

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

    /// The same for a state's options.
    pub(super) fn named_options(&self, written: &str) -> Vec<Vec<String>> {
        self.options(self.number(written)).map(|option| self.names(option)).collect()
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
