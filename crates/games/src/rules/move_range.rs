//! The moves of one pile of a heap game, in ranges.

use std::ops::Range;

use crate::action::Move;

/// One digit of an octal code: what may be left after taking this many sticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Take {
    pub sticks: u64,
    pub digit: u8,
}

impl Take {
    pub const LEAVES_NOTHING: u8 = 1;
    pub const LEAVES_ONE_PILE: u8 = 2;
    pub const LEAVES_TWO_PILES: u8 = 4;

    #[inline]
    pub fn range(self, size: u64) -> MoveRange {
        let Some(rest) = size.checked_sub(self.sticks) else {
            return MoveRange::NONE;
        };
        let whole = self.digit & if rest == 0 { Self::LEAVES_NOTHING } else { Self::LEAVES_ONE_PILE } != 0;
        let splits = if self.digit & Self::LEAVES_TWO_PILES != 0 { rest / 2 } else { 0 };
        MoveRange { rest: Some(rest), parts: u64::from(!whole)..splits + 1 }
    }
}

/// Moves in one pile that differ in a single number. Every rule's moves are a few of these, so they
/// can be counted and numbered without being listed.
#[derive(Debug, Clone)]
pub struct MoveRange {
    /// If set, this many sticks are left, and `parts` ranges over the smaller of the two piles (0 for no split).
    /// Otherwise `parts` ranges over the size of the one pile that is left.
    pub rest: Option<u64>,
    pub parts: Range<u64>,
}

impl MoveRange {
    const NONE: Self = Self { rest: None, parts: 0..0 };

    #[inline]
    pub fn len(&self) -> u64 {
        self.parts.end - self.parts.start
    }

    #[inline]
    pub(super) fn action(&self, size: u64, part: u64) -> Move {
        Move::leaving(size, part, self.rest.map_or(0, |rest| rest - part))
    }

    /// Which of `parts` makes `action`, if it is one of these moves.
    pub(super) fn part_of(&self, action: Move) -> Option<u64> {
        let [smaller, larger] = action.both_parts();
        let part = match self.rest {
            Some(rest) => (rest == smaller + larger).then_some(smaller),
            None => (smaller == 0).then_some(larger),
        };
        part.filter(|part| self.parts.contains(part))
    }
}
