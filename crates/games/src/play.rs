//! The two conventions for who wins.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::text;

/// Who wins when the player to move has no legal move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Play {
    /// Whoever makes the last move loses.
    Misere,
    /// Whoever makes the last move wins.
    Normal,
}

impl Play {
    /// The result for a player who has no move: 1 for a win, -1 for a loss.
    #[inline]
    #[doc(hidden)]
    pub fn end_value(self) -> i32 {
        if self == Self::Misere { 1 } else { -1 }
    }

    /// The result of a game that ended after `plies` moves, for whoever was to make move number `ply`.
    #[inline]
    #[doc(hidden)]
    pub fn result_for(self, ply: u64, plies: u64) -> i32 {
        if ply % 2 == plies % 2 { self.end_value() } else { -self.end_value() }
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        if self == Self::Misere { "misère" } else { "normal" }
    }

    #[doc(hidden)]
    pub fn meaning(self) -> &'static str {
        if self == Self::Misere { "whoever moves last loses" } else { "whoever moves last wins" }
    }
}

impl FromStr for Play {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        text::choose(typed, &[("misere", Self::Misere), ("normal", Self::Normal)])
    }
}

impl fmt::Display for Play {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Misere { "misere" } else { "normal" })
    }
}

impl From<Play> for String {
    fn from(value: Play) -> Self {
        value.to_string()
    }
}

impl TryFrom<String> for Play {
    type Error = Error;
    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}
