//! A position as agents see it: pile sizes, with no pile order.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::action::{Change, Keepalive, Move, Piles};
use crate::text;

/// A multiset of pile sizes: `[3,1]` and `[1,0,3]` are one position.
pub struct Position(pub(super) Piles, pub(super) Keepalive);

impl Position {
    /// The position that these piles make, in any order.
    pub fn new(piles: &[u64]) -> Self {
        Self::sorted((piles.into(), None))
    }

    pub(super) fn sorted((mut piles, keepalive): (Piles, Keepalive)) -> Self {
        piles.sort_unstable_by(|a, b| b.cmp(a));
        piles.truncate(piles.partition_point(|&pile| pile > 0));
        Self(piles, keepalive)
    }

    /// The piles that are not empty, largest first.
    #[inline]
    pub fn piles(&self) -> &[u64] {
        &self.0
    }

    /// The position that a move leaves.
    ///
    /// # Panics
    /// If the move belongs to another position, with a pile size that this one lacks, or to
    /// custom rules that have been replaced and that no game holds any more.
    #[inline]
    #[must_use]
    pub fn after(&self, action: Move) -> Self {
        match action.change {
            Change::Parts { .. } => self.replacing(action.size(), action.parts()),
            Change::Coded(coding, code) => Self::sorted(coding.0(&self.0, action.size(), code)),
        }
    }

    #[inline]
    fn replacing(&self, size: u64, parts: impl Iterator<Item = u64>) -> Self {
        let mut next = self.clone();
        next.replace(size, parts);
        next
    }

    /// [`Position::after`], in place.
    #[inline]
    pub(super) fn make(&mut self, action: Move) {
        match action.change {
            Change::Parts { .. } => self.replace(action.size(), action.parts()),
            _ => *self = self.after(action),
        }
    }

    #[inline]
    fn replace(&mut self, size: u64, parts: impl Iterator<Item = u64>) {
        let piles = &mut self.0;
        let slot = piles.iter().rposition(|&pile| pile == size).expect("a move of this position");
        piles.remove(slot);
        for part in parts {
            piles.insert(piles.iter().take_while(|&&pile| pile >= part).count(), part);
        }
    }

    /// Each pile size once, largest first.
    #[inline]
    #[doc(hidden)]
    pub fn sizes(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.0.chunk_by(|a, b| a == b).map(|equal| equal[0])
    }

    /// Each different pile as a position of its own if `by_pile`, and otherwise the whole, unless it is empty.
    pub(super) fn split(&self, by_pile: bool) -> impl Iterator<Item = Self> + '_ {
        let runs = self.0.chunk_by(move |a, b| a == b || !by_pile);
        runs.map(move |run| Self(if by_pile { &run[..1] } else { run }.into(), self.1.clone()))
    }

    /// The piles smallest first, as people write them.
    #[doc(hidden)]
    pub fn ascending(&self) -> Vec<u64> {
        self.0.iter().rev().copied().collect()
    }

    #[doc(hidden)]
    pub fn sticks(&self) -> u128 {
        self.0.iter().map(|&pile| u128::from(pile)).sum()
    }
}

impl Clone for Position {
    /// One `memcpy`, where the derived clone would push pile by pile.
    #[inline]
    fn clone(&self) -> Self {
        Self(Piles::from_slice(&self.0), self.1.clone())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&text::list(&self.ascending()))
    }
}

impl PartialEq for Position {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Position({:?})", self.0)
    }
}
