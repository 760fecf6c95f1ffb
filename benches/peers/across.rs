//! Wythoff's game and Moore's Nim for the peers.

use crate::board::{Board, Solvable, below, listed};

/// The larger pile first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wythoff(pub [u16; 2]);

impl Wythoff {
    #[inline(always)]
    fn sorted(one: u16, other: u16) -> Self {
        Self([one.max(other), one.min(other)])
    }
}

impl Board for Wythoff {
    /// What it leaves.
    type Move = Self;

    fn text(self) -> String {
        listed(self.0)
    }

    fn is_over(self) -> bool {
        self.0[0] == 0
    }

    fn most_moves(self) -> usize {
        usize::from(self.0[0] + 2 * self.0[1])
    }

    fn push_moves(self, moves: &mut Vec<Self>) {
        let [larger, smaller] = self.0;
        moves.extend((0..smaller).map(|left| Self([larger - smaller + left, left])));
        moves.extend((0..smaller).map(|left| Self([larger, left])));
        moves.extend((0..if larger == smaller { 0 } else { larger }).map(|left| Self::sorted(left, smaller)));
    }

    fn make(&mut self, result: Self) {
        *self = result;
    }

    #[inline(always)]
    fn make_random_move(&mut self, bits: u32) {
        let ([larger, smaller], number) = (self.0, below(bits, self.most_moves() as u32) as u16);
        *self = match number.checked_sub(larger) {
            None => Self::sorted(number, smaller),
            Some(left) if left < smaller => Self([larger, left]),
            Some(left) => Self([larger + left - 2 * smaller, left - smaller]),
        };
    }
}

impl Solvable for Wythoff {
    fn key(self) -> u64 {
        u64::from(self.0[0]) << 16 | u64::from(self.0[1])
    }
}

/// `moore:2`, with a byte a pile. A move is what it subtracts from them.
#[derive(Clone, Copy)]
pub struct Moore(pub u64);

impl Moore {
    /// Takes a random stick, and those above it in its pile. It gives that pile's bits.
    #[inline(always)]
    fn take(&mut self, piles: u64, bits: u32) -> u64 {
        const ONES: u64 = u64::MAX / 255;
        let running = piles.wrapping_mul(ONES);
        let stick = u64::from(below(bits, (running >> 56) as u32));
        let shift = ((running + (127 - stick) * ONES) & (ONES << 7)).trailing_zeros() & 56;
        self.0 -= ((running >> shift & 0xFF) - stick) << shift;
        0xFF << shift
    }
}

impl Board for Moore {
    type Move = u64;

    fn text(self) -> String {
        listed(self.0.to_le_bytes())
    }

    fn is_over(self) -> bool {
        self.0 == 0
    }

    fn most_moves(self) -> usize {
        self.0.to_le_bytes().into_iter().fold([0, 0], |[ones, all], pile| {
            [ones + usize::from(pile), all + usize::from(pile) * (1 + ones)]
        })[1]
    }

    fn push_moves(self, moves: &mut Vec<u64>) {
        let takes = |pile: usize| (1..=self.0 >> (8 * pile) & 0xFF).map(move |take| take << (8 * pile));
        for pile in 0..8 {
            for first in takes(pile) {
                moves.push(first);
                (0..pile).for_each(|other| moves.extend(takes(other).map(|second| first | second)));
            }
        }
    }

    fn make(&mut self, takes: u64) {
        self.0 -= takes;
    }

    /// It is not uniform over the moves, which spares the peer the counting that we do.
    #[inline(always)]
    fn make_random_move(&mut self, bits: u32) {
        let others = self.0 & !self.take(self.0, bits);
        if others != 0 && bits & 7 != 0 {
            self.take(others, bits << 12);
        }
    }
}
