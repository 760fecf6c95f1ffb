//! What help, errors, Python and the page say about a game.

use std::sync::Arc;

use serde::Serialize;

use super::catalog::Catalog;
use super::ruleset::Definition;
use crate::error::Result;

/// Rules under the name that a config writes for them.
pub(crate) type Named = (String, Arc<dyn Definition>);

#[derive(Clone, Copy, Serialize)]
pub struct Description {
    /// What `--rules` calls it, with the usual name first.
    pub names: &'static [&'static str],
    /// An example of what follows a colon, for rules that need more than a name.
    pub detail: Option<&'static str>,
    /// Makes the rules from what follows the colon. Only a user's game has any use for the catalog.
    #[serde(skip)]
    pub make: fn(&str, &Catalog) -> Result<Named>,
    /// The default board.
    pub board: &'static str,
    /// Sentences on what a move is, how a board is written, and how a move is typed in the terminal. In the first,
    /// `{}` stands for the detail.
    pub rule: &'static str,
    pub notation: &'static str,
    #[serde(skip)]
    pub typing: &'static str,
    /// What its two measures of a position count: the size, and the piles.
    pub units: [&'static str; 2],
    /// Which of the page's drawings suits it. Any game can be drawn as `text`.
    pub drawing: &'static str,
    /// The most of each unit that the browser takes.
    #[serde(skip)]
    pub most_in_browser: [u64; 2],
}

impl Description {
    /// What a game starts from, with `..Description::BASE`.
    pub(super) const BASE: Self = Self {
        names: &[],
        detail: None,
        make: |_, _| unreachable!("each game makes its own rules"),
        board: "1,3,5,7",
        rule: "",
        notation: "",
        typing: "Type a move as `moves` lists it, or the position that it leaves.",
        units: ["size", "components"],
        drawing: "text",
        most_in_browser: [200, 100],
    };

    /// How it is written after `--rules`.
    pub fn usage(&self) -> String {
        self.detail.map_or_else(|| self.names[0].to_owned(), |detail| format!("{}:{detail}", self.names[0]))
    }
}
