//! Numbers the positions of a board of Nim, or of a game across piles, by arithmetic, in memory proportional to its
//! sticks.
//!
//! A position's rank is its place in dictionary order, piles largest first. It is a sum with one
//! term a slot, so a move changes only the terms of the slots that it shifts.

use super::graph::Id;
use super::position_count::PositionCount;
use super::small_piles::{SmallPiles, SmallPilesBuffer};
use crate::position::{Context, Position};
use crate::rules::handle::Rules;

/// Runs of ranks are written this many at a time, past their end if need be. Piles are short and
/// vary, so an exact loop would mispredict its exit on nearly every one.
const RUN: usize = 8;

pub(crate) struct Ranking {
    /// `terms[slot][size]`: what a pile of `size` in `slot` adds to the rank, then [`RUN`] times `Id::MAX`.
    terms: Vec<Vec<Id>>,
    /// None for the moves of Nim.
    rules: Option<Rules>,
    /// A quicker way to the moves of Nim, if the board allows it.
    small_piles: Option<SmallPiles>,
}

/// Scratch space for listing moves, reused so that it allocates only at first.
#[derive(Clone, Default)]
pub struct MoveBuffer {
    slots: Vec<Slot>,
    /// The moves in the largest pile.
    leading: Vec<Id>,
    children: Vec<Id>,
    small_piles: Option<SmallPilesBuffer>,
}

#[derive(Clone, Copy)]
struct Slot {
    size: usize,
    /// The rank with the largest pile gone and the piles up to this one moved up by a slot.
    without: Id,
}

impl Ranking {
    /// The counted must count no more positions than an [`Id`] holds.
    pub fn new(counted: &PositionCount, rules: &Rules) -> Self {
        let terms = |ways: &Vec<f64>| {
            ways[..ways.len() - 1].iter().map(|&count| count as Id).chain([Id::MAX; RUN]).collect()
        };
        let terms: Vec<Vec<Id>> = counted.below.iter().map(terms).collect();
        let small_piles = SmallPiles::new(terms.iter().map(|terms| &terms[..terms.len() - RUN]));
        Self { terms, rules: (!rules.is_nim()).then(|| rules.clone()), small_piles }
    }

    pub fn rank(&self, position: &Position) -> Option<Id> {
        let term = |(slot, &size): (usize, &u64)| {
            self.terms.get(slot)?.get(usize::try_from(size).ok()?).filter(|&&term| term != Id::MAX)
        };
        position.piles().iter().enumerate().map(term).sum()
    }

    /// The piles of a rank, largest first.
    #[inline]
    fn sizes(&self, mut rank: Id) -> impl Iterator<Item = usize> {
        self.terms.iter().map_while(move |terms| {
            (rank > 0).then(|| {
                let terms = &terms[..terms.len() - RUN];
                // Counting is vectorised, and beats a binary search on short rows.
                let reached = match terms.len() {
                    ..=32 => terms.iter().map(|&term| u32::from(term <= rank)).sum::<u32>() as usize,
                    _ => terms.partition_point(|&term| term <= rank),
                };
                rank -= terms[reached - 1];
                reached - 1
            })
        })
    }

    pub fn position(&self, rank: Id) -> Position {
        Position { piles: self.sizes(rank).map(|size| size as u64).collect(), context: Context::None }
    }

    /// The rank that each move leads to, in move order, at one addition a move.
    #[inline]
    pub fn children<'a>(&self, rank: Id, buffer: &'a mut MoveBuffer) -> &'a [Id] {
        match (&self.rules, &self.small_piles) {
            (Some(rules), _) => self.children_under(rules, rank, buffer),
            (None, Some(small_piles)) => {
                small_piles.children(rank, buffer.small_piles.get_or_insert_default())
            }
            (None, None) => self.children_of_any_piles(rank, buffer),
        }
    }

    fn children_of_any_piles<'a>(&self, rank: Id, buffer: &'a mut MoveBuffer) -> &'a [Id] {
        let MoveBuffer { slots, leading, children, .. } = buffer;
        slots.clear();
        let (mut without, mut sticks) = (rank, 0);
        for (slot, size) in self.sizes(rank).enumerate() {
            without =
                without - self.terms[slot][size] + if slot > 0 { self.terms[slot - 1][size] } else { 0 };
            slots.push(Slot { size, without });
            sticks += size;
        }
        if children.len() < sticks + RUN {
            leading.resize(sticks + RUN, 0);
            children.resize(sticks + RUN, 0);
        }
        // What is left of the largest pile lands after the piles that are larger than that.
        let mut left = 0;
        for (terms, slot) in self.terms.iter().zip(slots.iter()).rev() {
            add_run(&mut leading[left..], &terms[left..], slot.size - left, slot.without);
            left = slot.size;
        }
        // Moves in any other pile give the same ranks, shifted by a constant. Equal piles share theirs.
        let (mut count, mut previous) = (0, 0);
        for (terms, slot) in self.terms.iter().zip(slots.iter()) {
            let shift = rank.wrapping_sub(terms[slot.size]).wrapping_sub(slot.without);
            add_run(&mut children[count..], leading, slot.size, shift);
            count += if slot.size == previous { 0 } else { slot.size };
            previous = slot.size;
        }
        &children[..count]
    }

    #[inline(never)]
    fn children_under<'a>(&self, rules: &Rules, rank: Id, buffer: &'a mut MoveBuffer) -> &'a [Id] {
        buffer.children.clear();
        rules.ruleset().push_child_ranks(&self.position(rank), &self.terms, &mut buffer.children);
        &buffer.children
    }
}

/// `into[i] = from[i] + shift` for each `i` below `length`, and for up to [`RUN`] more.
#[inline]
fn add_run(into: &mut [Id], from: &[Id], length: usize, shift: Id) {
    for (into, from) in
        into.as_chunks_mut::<RUN>().0.iter_mut().zip(from.as_chunks::<RUN>().0).take(length / RUN + 1)
    {
        *into = from.map(|rank| rank.wrapping_add(shift));
    }
}
