//! A move as agents see it, with no pile order.

use smallvec::SmallVec;

use crate::rules::moore::Lowering;

/// Room for this many piles without allocating.
pub(super) type Piles = SmallVec<[u64; 12]>;

/// A move. In Nim and the other heap games, one pile of a given size is replaced by zero, one or two smaller piles.
/// In any game, `Position::after` gives what it leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    size: u64,
    pub(super) change: Change,
}

/// What a move does to a position's piles, which come largest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// What is left of the one pile of sticks. Either may be 0.
    Parts { smaller: u64, larger: u64 },
    /// The one pile, whose number stands for a state, becomes this one.
    Relabel(u64),
    /// These are all the piles that are left.
    Pair([u64; 2]),
    /// From this place on, each pile is cut down to this size.
    Cap { place: u64, size: u64 },
    /// Several piles are lowered, each by its own amount.
    Lower(Lowering),
    /// The one component becomes its option of this number.
    Option(u32),
}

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

    pub(super) fn new(size: u64, change: Change) -> Self {
        Self { size, change }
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
