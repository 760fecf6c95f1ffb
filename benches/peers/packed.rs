//! The peers' best representation: misère Nim in one integer, four bits a pile.

use crate::board::{Board, Solvable, listed};

/// The lowest four bits hold the first pile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packed(pub u32);

impl Board for Packed {
    /// What it leaves.
    type Move = Self;

    fn text(self) -> String {
        listed((0..8).map(|slot| self.pile(slot)))
    }

    fn is_over(self) -> bool {
        self.0 == 0
    }

    fn most_moves(self) -> usize {
        self.sticks() as usize
    }

    fn push_moves(self, moves: &mut Vec<Self>) {
        self.push_children(moves);
    }

    fn make(&mut self, result: Self) {
        *self = result;
    }

    fn make_random_move(&mut self, bits: u32) {
        *self = self.after_random_move(bits);
    }
}

impl Solvable for Packed {
    fn key(self) -> u64 {
        self.0.into()
    }

    fn push_ordered_moves(self, moves: &mut Vec<Self>) {
        self.push_sorted_children(moves);
    }
}

impl Packed {
    /// Largest pile first.
    pub fn new(piles: &[u64]) -> Self {
        let mut piles = piles.to_vec();
        piles.sort_unstable();
        Self(piles.iter().fold(0, |packed, &pile| packed << 4 | pile as u32))
    }

    fn pile(self, slot: u32) -> u32 {
        self.0 >> (4 * slot) & 15
    }

    pub fn sticks(self) -> u32 {
        ((self.0 & 0x0F0F_0F0F) + (self.0 >> 4 & 0x0F0F_0F0F)).wrapping_mul(0x0101_0101) >> 24
    }

    /// What each move leaves, largest take first. Equal piles give one set of moves.
    pub fn push_children(self, children: &mut Vec<Self>) {
        let mut seen = 1u32;
        for slot in 0..8 {
            let size = self.pile(slot);
            if seen >> size & 1 == 0 {
                seen |= 1 << size;
                children.extend((1..=size).rev().map(|take| Self(self.0 - (take << (4 * slot)))));
            }
        }
    }

    /// The same for piles that are kept sorted, so that transpositions meet in a table.
    pub fn push_sorted_children(self, children: &mut Vec<Self>) {
        let piles = u64::from(self.0);
        for slot in 0..8 {
            let size = self.pile(slot);
            if size == 0 || (piles >> (4 * slot + 4) & 15) as u32 == size {
                continue;
            }
            let rest = piles & ((1 << (4 * slot)) - 1) | piles >> (4 * slot + 4) << (4 * slot);
            let mut place = (64 - rest.leading_zeros()).div_ceil(4);
            for left in 0..u64::from(size) {
                while place > 0 && rest >> (4 * place - 4) & 15 < left {
                    place -= 1;
                }
                let lower = rest & ((1 << (4 * place)) - 1);
                children.push(Self((lower | left << (4 * place) | (rest ^ lower) << 4) as u32));
            }
        }
    }

    /// A random move from 32 random bits, without a list, a loop or a branch.
    pub fn after_random_move(self, bits: u32) -> Self {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let wide = u64::from(self.0);
        let wide = (wide | wide << 16) & 0x0000_FFFF_0000_FFFF;
        let wide = (wide | wide << 8) & 0x00FF_00FF_00FF_00FF;
        // A byte for each pile, holding the sticks up to and including it.
        let running = ((wide | wide << 4) & 0x0F0F_0F0F_0F0F_0F0F).wrapping_mul(ONES);
        let stick = (u64::from(bits) * (running >> 56)) >> 32;
        let slot = ((running + (127 - stick) * ONES) & (ONES << 7)).trailing_zeros() / 8;
        let take = (running >> (8 * slot) & 0xFF) - stick;
        Self(self.0 - ((take as u32) << (4 * slot)))
    }
}
