//! Which positions of a board are proved won or lost, at two bits each.
//!
//! A position is proved won if one of its options is proved lost, and lost if all of them are proved won. Every proof
//! rests on those two steps and on the result of a finished game, and on nothing else.

use games::Id;

/// A result for the player to move, or for the player who makes a move.
pub(crate) type Proof = i8;
pub(crate) const WON: Proof = 1;
pub(crate) const LOST: Proof = -1;
/// Nothing is proved yet.
pub(crate) const OPEN: Proof = 0;

/// Open positions are counted in blocks of this many words, so that finding the nth skips most of them.
const BLOCK_WORDS: usize = 64;

/// What the proofs of its moves say of a position that has a move.
#[inline]
pub(crate) fn of_position(moves: &[Proof]) -> Proof {
    moves.iter().copied().max().unwrap_or(OPEN)
}

/// A proof for each id. Any id past its end is open.
#[derive(Clone, Default, PartialEq)]
pub struct ProofBits {
    pub proved: Vec<u64>,
    pub lost: Vec<u64>,
}

#[inline(always)]
fn word(words: &[u64], id: Id) -> u64 {
    words.get(id as usize / 64).copied().unwrap_or(0)
}

impl ProofBits {
    pub const NONE: &Self = &Self { proved: Vec::new(), lost: Vec::new() };

    pub fn open(positions: usize) -> Self {
        Self { proved: vec![0; positions.div_ceil(64)], lost: vec![0; positions.div_ceil(64)] }
    }

    /// Whether either of the two has `id` as lost.
    #[inline(always)]
    pub fn is_lost_in_either(&self, other: &Self, id: Id) -> bool {
        (word(&self.lost, id) | word(&other.lost, id)) >> (id % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_proved_in_either(&self, other: &Self, id: Id) -> bool {
        (word(&self.proved, id) | word(&other.proved, id)) >> (id % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> Proof {
        let bit = |words| (word(words, id) >> (id % 64) & 1) as Proof;
        bit(&self.proved) - 2 * bit(&self.lost)
    }

    #[inline(always)]
    pub fn set(&mut self, id: Id, proof: Proof) {
        let (place, bit) = (id as usize / 64, id % 64);
        self.proved[place] = self.proved[place] & !(1 << bit) | u64::from(proof != OPEN) << bit;
        self.lost[place] = self.lost[place] & !(1 << bit) | u64::from(proof == LOST) << bit;
    }
}

/// The proofs that a table keeps, with a count of what is still open.
#[derive(Clone)]
pub struct Proofs {
    bits: ProofBits,
    positions: usize,
    open: usize,
    open_in_block: Vec<u32>,
}

impl Proofs {
    pub fn open(positions: usize) -> Self {
        Self::from_bits(ProofBits::open(positions), positions)
    }

    /// `bits` must have just the words for `positions`, and no bit past them.
    pub fn from_bits(bits: ProofBits, positions: usize) -> Self {
        let count = |(block, words): (usize, &[u64])| {
            let size = (positions - block * BLOCK_WORDS * 64).min(BLOCK_WORDS * 64) as u32;
            size - words.iter().map(|word| word.count_ones()).sum::<u32>()
        };
        let open_in_block = Vec::from_iter(bits.proved.chunks(BLOCK_WORDS).enumerate().map(count));
        let open = open_in_block.iter().map(|&count| count as usize).sum();
        Self { bits, positions, open, open_in_block }
    }

    #[inline]
    pub fn bits(&self) -> &ProofBits {
        &self.bits
    }

    #[inline]
    pub fn get(&self, id: Id) -> Proof {
        self.bits.get(id)
    }

    #[inline]
    pub fn set(&mut self, id: Id, proof: Proof) {
        let change = i32::from(proof == OPEN) - i32::from(self.get(id) == OPEN);
        let in_block = &mut self.open_in_block[id as usize / 64 / BLOCK_WORDS];
        *in_block = in_block.wrapping_add_signed(change);
        self.open = self.open.wrapping_add_signed(change as isize);
        self.bits.set(id, proof);
    }

    pub fn open_count(&self) -> usize {
        self.open
    }

    pub fn proved_share(&self) -> f64 {
        1.0 - self.open as f64 / self.positions as f64
    }

    pub fn open_positions(&self) -> OpenPositions<'_> {
        OpenPositions { proofs: self, word: 0, passed: 0 }
    }
}

/// Finds open positions by their rank among the open ones. It is quickest if the ranks rise.
pub struct OpenPositions<'a> {
    proofs: &'a Proofs,
    word: usize,
    /// The open positions before that word.
    passed: usize,
}

impl OpenPositions<'_> {
    /// `rank` must be below [`Proofs::open_count`].
    pub fn at(&mut self, rank: usize) -> Id {
        if rank < self.passed {
            (self.word, self.passed) = (0, 0);
        }
        loop {
            let in_block = self.proofs.open_in_block[self.word / BLOCK_WORDS] as usize;
            if self.word.is_multiple_of(BLOCK_WORDS) && self.passed + in_block <= rank {
                self.word += BLOCK_WORDS;
                self.passed += in_block;
                continue;
            }
            let open = !self.proofs.bits.proved[self.word];
            if self.passed + open.count_ones() as usize > rank {
                let from_rank = (self.passed..rank).fold(open, |open, _| open & (open - 1));
                return self.word as Id * 64 + from_rank.trailing_zeros();
            }
            self.word += 1;
            self.passed += open.count_ones() as usize;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use games::rng::Rng;

    #[test]
    fn the_open_positions_are_those_of_a_plain_list_in_any_order() {
        let mut rng = Rng::new(1);
        for positions in [1, 63, 64, 4_096, 4_097, 13_000] {
            let (mut proofs, mut plain) = (Proofs::open(positions), vec![OPEN; positions]);
            for _ in 0..2 * positions {
                let (id, proof) = (rng.below(positions), rng.pick(&[WON, LOST, OPEN]));
                proofs.set(id as Id, proof);
                plain[id] = proof;
            }
            let open = Vec::from_iter((0..positions as Id).filter(|&id| plain[id as usize] == OPEN));
            for proofs in [&proofs, &Proofs::from_bits(proofs.bits.clone(), positions)] {
                assert!((0..positions).all(|id| proofs.get(id as Id) == plain[id]));
                assert_eq!(proofs.open_count(), open.len());
                let mut cursor = proofs.open_positions();
                for rank in (0..open.len()).chain((0..open.len()).rev().step_by(50)) {
                    assert_eq!(cursor.at(rank), open[rank]);
                }
            }
        }
    }
}
