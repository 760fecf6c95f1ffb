//! Compact states for sums of small piles. They only count the piles of each size, since equal piles share their moves.
//! Moves have the numbers that they have on the piles and in a move graph, so a search gives the same result on each.

use std::hint::select_unpredictable;

use crate::playout::{self, Playout};
use crate::rng::{Rng, scramble};
use crate::space::Space;

/// Every pile is smaller than this, so that the sizes that occur are the bits of one word.
pub(crate) const SIZES: usize = u64::BITS as usize;

/// What each move of each small pile leaves.
pub(crate) struct SmallMoves {
    /// Where the moves of each size start in `lefts`, and how many they are.
    spans: [[u32; 2]; SIZES],
    lefts: Vec<[u8; 2]>,
}

/// The moves of small piles, by their numbers.
pub(crate) trait PileMoves {
    fn count(&self, size: usize) -> usize;
    /// Any of the parts may be 0.
    fn left_by(&self, size: usize, number: usize) -> impl IntoIterator<Item = usize>;
}

pub(crate) struct NimMoves;

impl PileMoves for NimMoves {
    #[inline(always)]
    fn count(&self, size: usize) -> usize {
        size
    }

    #[inline(always)]
    fn left_by(&self, _: usize, number: usize) -> impl IntoIterator<Item = usize> {
        [number]
    }
}

impl SmallMoves {
    pub fn new<Moves: Iterator<Item = [u64; 2]>>(moves_of: impl Fn(u64) -> Moves) -> Self {
        let mut lefts = Vec::new();
        let spans = std::array::from_fn(|size| {
            let first = lefts.len() as u32;
            lefts.extend(moves_of(size as u64).map(|parts| parts.map(|part| part as u8)));
            [first, lefts.len() as u32 - first]
        });
        Self { spans, lefts }
    }
}

impl PileMoves for SmallMoves {
    #[inline(always)]
    fn count(&self, size: usize) -> usize {
        self.spans[size % SIZES][1] as usize
    }

    #[inline(always)]
    fn left_by(&self, size: usize, number: usize) -> impl IntoIterator<Item = usize> {
        self.lefts[self.spans[size % SIZES][0] as usize + number].map(usize::from)
    }
}

pub(crate) struct SmallSum<'a, M>(pub &'a M);

#[derive(Clone)]
pub(crate) struct PileCounts {
    /// The largest size has the lowest bit, which is the quickest to find and to clear.
    sizes: u64,
    moves: usize,
    copies: [u16; SIZES],
}

#[inline(always)]
fn bit_of(size: usize) -> u64 {
    1 << (SIZES - 1 - size % SIZES)
}

impl<M: PileMoves> SmallSum<'_, M> {
    pub fn state(&self, piles: impl Iterator<Item = usize>) -> PileCounts {
        let mut state = PileCounts { sizes: 0, moves: 0, copies: [0; SIZES] };
        piles.for_each(|pile| self.add(&mut state, pile));
        state
    }

    #[inline(always)]
    fn add(&self, state: &mut PileCounts, size: usize) {
        let copies = &mut state.copies[size % SIZES];
        state.moves += self.0.count(size) * usize::from(*copies == 0);
        // Only the empty piles can be this many, and they count for nothing.
        *copies = copies.wrapping_add(1);
        state.sizes |= bit_of(size);
    }

    #[inline(always)]
    fn make(&self, state: &mut PileCounts, mut number: usize) -> usize {
        let mut later = state.sizes;
        let size = loop {
            let size = SIZES - 1 - later.trailing_zeros() as usize % SIZES;
            if number < self.0.count(size) {
                break size;
            }
            (number, later) = (number - self.0.count(size), later & (later - 1));
        };
        state.copies[size] -= 1;
        let was_last = state.copies[size] == 0;
        state.sizes ^= bit_of(size) * u64::from(was_last);
        state.moves -= self.0.count(size) * usize::from(was_last);
        self.0.left_by(size, number).into_iter().for_each(|left| self.add(state, left));
        state.moves
    }
}

impl<M: PileMoves> Space for SmallSum<'_, M> {
    type State = PileCounts;
    type Key = [u64; 2];

    fn key(state: &PileCounts) -> [u64; 2] {
        let counts = || state.copies.iter().zip(0..).skip(1).filter(|(copies, _)| **copies > 0);
        [1, 2].map(|salt| {
            counts().fold(salt, |hash, (&copies, size)| {
                scramble(scramble(hash) ^ (size << 16 | u64::from(copies)))
            })
        })
    }

    #[inline]
    fn move_count(&self, state: &PileCounts) -> usize {
        state.moves
    }

    #[inline]
    fn after(&self, state: &PileCounts, number: usize) -> PileCounts {
        let mut next = state.clone();
        self.make(&mut next, number);
        next
    }

    #[inline]
    fn play_out(&self, mut state: PileCounts, horizon: u64, rng: &mut Rng) -> Playout {
        playout::run(state.moves, horizon, rng, |number| self.make(&mut state, number))
    }
}

/// Nim on up to 15 piles of up to 15, where a move is a lookup with no branch.
pub(crate) struct TinyNim;

#[derive(Clone, Copy)]
pub(crate) struct Nibbles {
    /// Four bits for each size.
    copies: u64,
    /// A bit for each size that occurs.
    sizes: usize,
}

/// For the sizes from 0 to 7 and then for those from 8 to 15, by which of them occur: each move's size and remainder, a
/// nibble each, and last of all their count.
static TINY_MOVES: [[u8; 128]; 512] = {
    let (mut table, mut row) = ([[0; 128]; 512], 0);
    while row < 512 {
        let (mut entry, mut count) = (8 * 16, 0);
        while entry > 0 {
            entry -= 1;
            let (size, left) = (row / 256 * 8 + entry / 16, 15 - entry % 16);
            if row >> (size % 8) & 1 == 1 && left < size {
                table[row][count] = (size << 4 | left) as u8;
                count += 1;
            }
        }
        table[row][127] = count as u8;
        row += 1;
    }
    table
};

/// The same counts, close together.
static TINY_COUNTS: [u8; 512] = {
    let (mut counts, mut row) = ([0; 512], 0);
    while row < 512 {
        counts[row] = TINY_MOVES[row][127];
        row += 1;
    }
    counts
};

impl Nibbles {
    pub fn of(piles: &[u64]) -> Option<Self> {
        let add = |state: Self, &pile: &u64| Self {
            copies: state.copies + (1 << (4 * pile)),
            sizes: state.sizes | 1 << pile,
        };
        (piles.len() < 16 && piles.iter().all(|&pile| pile < 16))
            .then(|| piles.iter().fold(Self { copies: 0, sizes: 0 }, add))
    }

    /// Its rows of the tables, for the larger sizes and for the smaller.
    #[inline(always)]
    fn rows(self) -> [usize; 2] {
        [256 + (self.sizes >> 8) % 256, self.sizes % 256]
    }

    /// Makes a move, and returns the `count` of moves after it. Each step waits for the last, so they are few.
    #[inline(always)]
    fn make<const MAY_HAVE_LARGER: bool>(&mut self, number: usize, count: &mut usize) -> usize {
        let [larger, smaller] = self.rows();
        let in_larger = if MAY_HAVE_LARGER { usize::from(TINY_COUNTS[larger]) } else { 0 };
        let (row, number) = select_unpredictable(
            number < in_larger,
            (larger, number),
            (smaller, number.wrapping_sub(in_larger)),
        );
        let entry = usize::from(TINY_MOVES[row][number % 128]);
        let (size, left) = (entry >> 4, entry % 16);
        let is_last = self.copies & 14 << (4 * size) == 0;
        *count += select_unpredictable(self.sizes >> left & 1 == 0, left, 0);
        *count -= select_unpredictable(is_last, size, 0);
        self.copies = self.copies - (1 << (4 * size)) + (1 << (4 * left));
        self.sizes = (self.sizes | 1 << left) ^ select_unpredictable(is_last, 1 << size, 0);
        *count
    }
}

impl Space for TinyNim {
    type State = Nibbles;
    type Key = [u64; 2];

    #[inline]
    fn key(state: &Nibbles) -> [u64; 2] {
        [state.copies >> 4, 0]
    }

    #[inline(always)]
    fn move_count(&self, state: &Nibbles) -> usize {
        state.rows().map(|row| usize::from(TINY_COUNTS[row])).iter().sum()
    }

    #[inline(always)]
    fn after(&self, state: &Nibbles, number: usize) -> Nibbles {
        let mut next = *state;
        next.make::<true>(number, &mut self.move_count(state));
        next
    }

    #[inline(always)]
    fn play_out(&self, mut state: Nibbles, horizon: u64, rng: &mut Rng) -> Playout {
        let mut count = self.move_count(&state);
        match state.sizes >> 8 {
            0 => playout::run(count, horizon, rng, |number| state.make::<false>(number, &mut count)),
            _ => playout::run(count, horizon, rng, |number| state.make::<true>(number, &mut count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Play};

    #[test]
    fn every_quick_playout_is_the_game_that_drawing_each_move_by_its_number_plays() {
        for (rules, board) in [
            ("nim", "1,3,5,7,7"),
            ("nim", "2,9,15,15"),
            ("nim", "16x1,20,63"),
            ("nim", "5,200"),
            ("kayles", "9,11,70"),
            ("grundy", "15,20"),
            ("subtract:2,5", "10,10,21"),
            ("wythoff", "13,20"),
            ("moore:3", "2,2,5,5,5,9"),
            ("chomp", "5x7"),
            ("notakto", "3xempty"),
        ] {
            let game = Game::from_position(board, Play::Normal, rules.parse().unwrap()).unwrap();
            for (seed, horizon) in (0..60).zip([2, 5, u64::MAX].into_iter().cycle()) {
                let mut streams = [Rng::new(seed), Rng::new(seed)];
                let plain =
                    playout::by_numbers(game.rules().ruleset(), game.start(), horizon, &mut streams[0]);
                assert_eq!(game.rules().play_out(game.start(), horizon, &mut streams[1]), plain, "{game}");
                assert_eq!(streams[0].bits(), streams[1].bits());
            }
        }
    }
}
