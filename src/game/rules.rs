//! What a move may do, and who wins.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Move, Position};
use crate::error::{Error, Result};
use crate::text::{self, keywords, stored_as_text};

keywords! {
    /// Who wins when the mover has no move.
    pub enum Play {
        /// Whoever makes the last move loses.
        Misere = "misere",
        /// Whoever makes the last move wins.
        Normal = "normal",
    }
}

impl Play {
    /// The result for a mover who has no move: 1 for a win, -1 for a loss.
    #[inline]
    pub(crate) fn end_value(self) -> i32 {
        if self == Self::Misere { 1 } else { -1 }
    }

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Misere { "misère" } else { "normal" }
    }

    pub(crate) fn meaning(self) -> &'static str {
        if self == Self::Misere { "whoever moves last loses" } else { "whoever moves last wins" }
    }
}

/// What a move may do to a pile. Parse one from its name, such as `"nim"`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rules(Kind);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Nim,
}

impl Rules {
    /// Take any number of sticks from one pile.
    pub fn nim() -> Self {
        Self(Kind::Nim)
    }

    /// How many moves a pile of this size offers.
    #[inline]
    fn pile_move_count(&self, size: u64) -> u64 {
        match self.0 {
            Kind::Nim => size,
        }
    }

    #[inline]
    fn pile_move(&self, size: u64, number: u64) -> Move {
        match self.0 {
            Kind::Nim => Move::leaving(size, number, 0),
        }
    }

    pub(crate) fn allows(&self, step: Move) -> bool {
        match self.0 {
            Kind::Nim => step.take() > 0 && !step.splits(),
        }
    }

    #[inline]
    pub(crate) fn move_count(&self, position: &Position) -> u128 {
        position.sizes().map(|size| u128::from(self.pile_move_count(size))).sum()
    }

    /// How many piles offer a move.
    #[inline]
    pub(crate) fn live_piles(&self, position: &Position) -> usize {
        position.piles().iter().filter(|&&size| self.pile_move_count(size) > 0).count()
    }

    /// The moves in the order that [`super::Game::moves`] documents.
    #[inline]
    pub(crate) fn moves<'a>(&'a self, position: &'a Position) -> impl DoubleEndedIterator<Item = Move> + 'a {
        position
            .sizes()
            .flat_map(move |size| (0..self.pile_move_count(size)).map(move |n| self.pile_move(size, n)))
    }

    /// One of [`Rules::moves`] by its number, without listing the others.
    #[inline]
    pub(crate) fn nth_move(&self, position: &Position, mut number: u128) -> Option<Move> {
        for size in position.sizes() {
            match number.checked_sub(u128::from(self.pile_move_count(size))) {
                Some(rest) => number = rest,
                None => return Some(self.pile_move(size, number as u64)),
            }
        }
        None
    }
}

impl FromStr for Rules {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        text::choose(typed, &[("nim", Kind::Nim)]).map(Self)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Nim => out.write_str("nim"),
        }
    }
}

stored_as_text!(Rules);
