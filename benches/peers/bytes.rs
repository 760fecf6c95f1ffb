//! Misère Nim for the peers on boards too large for one integer: a byte a pile.

use crate::board::{Board, below, listed};

#[derive(Clone, Copy)]
pub struct Bytes {
    /// Largest first at the start, so that the search for a stick ends soon.
    piles: [u8; 15],
    sticks: u8,
}

impl Bytes {
    pub fn new(sizes: &[u64]) -> Self {
        let mut piles = [0; 15];
        piles.iter_mut().zip(sizes).for_each(|(pile, &size)| *pile = size as u8);
        piles.sort_unstable_by(|a, b| b.cmp(a));
        Self { piles, sticks: piles.iter().sum() }
    }
}

impl Board for Bytes {
    /// The pile and the take.
    type Move = (u8, u8);

    fn text(self) -> String {
        listed(self.piles)
    }

    fn is_over(self) -> bool {
        self.sticks == 0
    }

    fn most_moves(self) -> usize {
        self.sticks.into()
    }

    fn push_moves(self, moves: &mut Vec<(u8, u8)>) {
        let mut seen = 1u64;
        for (pile, size) in (0..).zip(self.piles) {
            if seen >> size & 1 == 0 {
                seen |= 1 << size;
                moves.extend((0..size).map(|left| (pile, size - left)));
            }
        }
    }

    fn make(&mut self, (pile, take): (u8, u8)) {
        self.piles[usize::from(pile)] -= take;
        self.sticks -= take;
    }

    fn make_random_move(&mut self, bits: u32) {
        let (mut stick, mut pile) = (below(bits, self.sticks.into()) as u8, 0);
        while stick >= self.piles[pile] {
            (stick, pile) = (stick - self.piles[pile], pile + 1);
        }
        self.make((pile as u8, stick + 1));
    }
}
