//! The peers' best representation: misère Nim in one integer, four bits a pile.

/// The lowest four bits hold the first pile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packed(pub u32);

impl Packed {
    /// Largest pile first.
    pub fn new(piles: &[u64]) -> Self {
        let mut piles = piles.to_vec();
        piles.sort_unstable();
        Self(piles.iter().fold(0, |packed, &pile| packed << 4 | pile as u32))
    }

    pub fn piles(self) -> Vec<u64> {
        (0..8).map(|slot| self.pile(slot).into()).collect()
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

    /// A random move from 32 random bits, without building a list.
    pub fn after_random_move(self, bits: u32) -> Self {
        let mut stick = ((u64::from(bits) * u64::from(self.sticks())) >> 32) as u32;
        let mut slot = 0;
        while stick >= self.pile(slot) {
            stick -= self.pile(slot);
            slot += 1;
        }
        Self(self.0 - ((stick + 1) << (4 * slot)))
    }
}
