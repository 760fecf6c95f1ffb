//! Numbers the positions of a Nim board by arithmetic, in memory proportional to its sticks.
//!
//! A position's rank is its place in dictionary order, piles largest first. It is a sum with one
//! term a slot, so a move changes only the terms of the slots that it shifts.

use smallvec::SmallVec;

use super::position::Piles;
use super::{Census, Id, Position};

pub(super) struct Ranking {
    /// `terms[slot][size]`: what a pile of `size` in `slot` adds to the rank.
    terms: Vec<Vec<Id>>,
}

impl Ranking {
    /// The census must count no more positions than an [`Id`] holds.
    pub fn new(census: &Census) -> Self {
        let terms = |ways: &Vec<f64>| ways[..ways.len() - 1].iter().map(|&count| count as Id).collect();
        Self { terms: census.below.iter().map(terms).collect() }
    }

    pub fn rank(&self, position: &Position) -> Option<Id> {
        let term = |(slot, &size): (usize, &u64)| self.terms.get(slot)?.get(usize::try_from(size).ok()?);
        position.piles().iter().enumerate().map(term).sum()
    }

    #[inline]
    pub fn position(&self, mut rank: Id) -> Position {
        let mut piles = Piles::new();
        for terms in &self.terms {
            if rank == 0 {
                break;
            }
            let size = terms.partition_point(|&term| term <= rank) - 1;
            rank -= terms[size];
            piles.push(size as u64);
        }
        Position(piles)
    }

    /// Appends the rank that each move leads to, in move order, at one addition a move.
    #[inline]
    pub fn push_children(&self, rank: Id, children: &mut Vec<Id>) {
        let position = self.position(rank);
        let piles = position.piles();
        // `without[slot]`: the rank with the largest pile gone and the piles up to `slot` moved up by one.
        let mut without: SmallVec<[Id; 16]> = SmallVec::new();
        let mut running = rank;
        for (slot, &size) in piles.iter().enumerate() {
            running -= self.terms[slot][size as usize];
            if slot > 0 {
                running += self.terms[slot - 1][size as usize];
            }
            without.push(running);
        }
        // Moves in the largest pile: what is left of it lands after the piles that are larger.
        let first = children.len();
        let mut smallest = 0;
        for (slot, &size) in piles.iter().enumerate().rev() {
            let base = without[slot];
            children.extend(self.terms[slot][smallest..size as usize].iter().map(|term| base + term));
            smallest = size as usize;
        }
        // Moves in any other pile give the same ranks, shifted by a constant.
        for slot in (1..piles.len()).filter(|&slot| piles[slot] < piles[slot - 1]) {
            let size = piles[slot] as usize;
            let shift = rank - self.terms[slot][size] - without[slot];
            let end = children.len();
            children.extend_from_within(first..first + size);
            children[end..].iter_mut().for_each(|child| *child += shift);
        }
    }
}
