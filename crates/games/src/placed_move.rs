//! A move in the user's own pile order.

use std::fmt;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::action::Move;
use crate::rules::handle::Rules;
use crate::rules::notation::{Placement, heap_words};

/// A move in the user's own pile order.
#[derive(Debug, Clone, Eq)]
#[non_exhaustive]
pub struct PlacedMove {
    /// The pile that is moved in, numbered from 0. Of several, it is the first, or the row of a bite in Chomp.
    pub pile: usize,
    /// How many sticks are removed from that pile. It is 1 in Notakto, and 0 in other games whose piles are not sizes.
    pub take: u64,
    /// All the piles afterwards. An emptied pile stays as 0; a split puts both parts in its place.
    pub result: Vec<u64>,
    action: Move,
    words: Option<(&'static str, String)>,
    pub(crate) picks: Vec<u32>,
    rules: Rules,
}

impl PlacedMove {
    pub(super) fn new(
        Placement { pile, take, result, action, words, picks }: Placement,
        rules: &Rules,
    ) -> Self {
        Self { pile, take, result, action, words, picks, rules: rules.clone() }
    }

    /// The same move as agents see it.
    pub fn step(&self) -> Move {
        self.action
    }

    /// The position that it leaves, as a text that `Game::from_position` reads.
    pub fn position(&self) -> String {
        self.rules.text(&self.result)
    }

    /// That position for a sentence or a table.
    #[doc(hidden)]
    pub fn shown_result(&self) -> String {
        self.rules.shown(&self.result)
    }

    /// The move as a list shows it.
    #[doc(hidden)]
    pub fn words(&self) -> String {
        match &self.words {
            Some(("", authors)) => authors.clone(),
            _ => self.as_predicate(""),
        }
    }

    /// What follows the mover's name, with `ending` on each verb: "take 2 from pile 0" or "takes 2 from pile 0".
    #[doc(hidden)]
    pub fn as_predicate(&self, ending: &str) -> String {
        match self.words.clone().unwrap_or_else(|| heap_words(self.pile, self.action, &self.result, ending)) {
            // An author's own words need not start with a verb.
            ("", rest) => format!("play{ending} “{rest}”"),
            (verb, rest) => format!("{verb}{ending} {rest}"),
        }
    }
}

impl PartialEq for PlacedMove {
    fn eq(&self, other: &Self) -> bool {
        (self.pile, self.take, &self.result, &self.words)
            == (other.pile, other.take, &other.result, &other.words)
    }
}

impl Serialize for PlacedMove {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_map(None)?;
        if self.rules.is_heap_game() {
            fields.serialize_entry("pile", &self.pile)?;
            fields.serialize_entry("take", &self.take)?;
        }
        if self.rules.is_textual() {
            fields.serialize_entry("part", &self.pile)?;
        } else {
            fields.serialize_entry("result", &self.result)?;
        }
        fields.serialize_entry("position", &self.position())?;
        fields.serialize_entry("words", &self.words())?;
        if !self.picks.is_empty() {
            fields.serialize_entry("picks", &self.picks)?;
        }
        fields.end()
    }
}

impl fmt::Display for PlacedMove {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, leaving {}", self.words(), self.shown_result())
    }
}
