//! A move as agents see it, with no pile order.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use smallvec::SmallVec;

/// Room for this many piles without allocating.
pub(super) type Piles = SmallVec<[u64; 12]>;

/// A move. In Nim and the other heap games, one pile of a given size is replaced by zero, one or two smaller piles.
/// In any game, `Position::after` gives what it leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    size: u64,
    pub(super) change: Change,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// What is left of the one pile. Either may be 0.
    Parts { smaller: u64, larger: u64 },
    /// Any other move, as two numbers that mean something to its game.
    Coded(&'static Coding, [u64; 2]),
}

/// Keeps alive what a position's piles stand for, in a game whose components are texts.
pub(super) type Keepalive = Option<Arc<Vec<Arc<dyn Send + Sync + RefUnwindSafe>>>>;

/// How a game makes its moves. It takes a position's piles, the pile moved in and the move's code, and gives the
/// piles that are left, in any order.
#[derive(Debug)]
pub(super) struct Coding(pub Decode);

type Decode = fn(&[u64], u64, [u64; 2]) -> (Piles, Keepalive);

impl PartialEq for Coding {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Coding {}

impl std::hash::Hash for Coding {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

/// The code is the up to two components that one component becomes.
pub(super) static TWO_COMPONENTS: Coding =
    Coding(|piles, moved, parts| (replaced(piles, moved, &parts), None));

/// `piles`, with `parts` in place of one that is `moved`.
pub(super) fn replaced(piles: &[u64], moved: u64, parts: &[u64]) -> Piles {
    let place = piles.iter().position(|&pile| pile == moved).expect("a move of this position");
    piles[..place].iter().chain(parts).chain(&piles[place + 1..]).copied().collect()
}

impl Move {
    /// The move that leaves these two parts, either of which may be empty, of a pile of `size`.
    #[inline]
    #[doc(hidden)]
    pub fn leaving(size: u64, one: u64, other: u64) -> Self {
        Self { size, change: Change::Parts { larger: one.max(other), smaller: one.min(other) } }
    }

    pub(super) fn coded(size: u64, coding: &'static Coding, code: [u64; 2]) -> Self {
        Self { size, change: Change::Coded(coding, code) }
    }

    /// None for a move of any other coding.
    pub(super) fn code(self, coding: &Coding) -> Option<[u64; 2]> {
        if let Change::Coded(own, code) = self.change { (own == coding).then_some(code) } else { None }
    }

    /// The size of the pile that is moved in, or of the largest such pile.
    #[inline]
    pub fn size(self) -> u64 {
        self.size
    }

    /// How many sticks are removed, in a heap game. In any other game it is 0.
    #[inline]
    pub fn take(self) -> u64 {
        if let Change::Parts { smaller, larger } = self.change { self.size - larger - smaller } else { 0 }
    }

    /// The piles that are left in its place, smaller first, in a heap game. In any other game there are none.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = u64> {
        self.both_parts().into_iter().filter(|&part| part > 0)
    }

    /// The smaller part and the larger, either of which may be 0.
    #[inline]
    #[doc(hidden)]
    pub fn both_parts(self) -> [u64; 2] {
        if let Change::Parts { smaller, larger } = self.change { [smaller, larger] } else { [0, 0] }
    }

    #[inline]
    pub(super) fn is_in_one_heap(self) -> bool {
        matches!(self.change, Change::Parts { .. })
    }
}
