//! Cram for the agents' searches. A state has a bit for each domino of the root that still fits, in `WORDS` words, and
//! a move clears those that its domino overlaps.

use foldhash::HashMap;

use super::{canonical_texts, grid};
use crate::compact::Compact;
use crate::playout::{self, Playout};
use crate::position::Position;
use crate::rng::{Rng, scramble};
use crate::rules::texts::Texts;
use crate::simd::{nth_bit, widest};
use crate::space::Space;

/// A domino overlaps itself, and up to three others at each end.
const MOST_OVERLAPS: usize = 7;

pub(crate) struct Dominoes<const WORDS: usize> {
    /// For each domino, those that do not overlap it. The ones that overlap the most come first.
    apart: Vec<[u64; WORDS]>,
    all: [u64; WORDS],
    /// The component and the two cells of each.
    places: Vec<(usize, grid::Domino)>,
}

impl<const WORDS: usize> Dominoes<WORDS> {
    #[inline(always)]
    fn count(state: &[u64; WORDS]) -> usize {
        state.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn without(&self, state: &[u64; WORDS], domino: usize) -> [u64; WORDS] {
        let apart = &self.apart[domino];
        std::array::from_fn(|word| state[word] & apart[word])
    }

    #[inline(always)]
    fn nth(state: &[u64; WORDS], number: usize) -> usize {
        // Without a branch, since the word is unpredictable.
        let (mut place, mut word, mut skipped, mut before) = (0, state[0], 0, 0);
        for next in 1..WORDS {
            before += state[next - 1].count_ones() as usize;
            (place, word, skipped) = std::hint::select_unpredictable(
                before <= number,
                (next, state[next], before),
                (place, word, skipped),
            );
        }
        64 * place + nth_bit(word, number - skipped)
    }
}

impl<const WORDS: usize> Compact for Dominoes<WORDS> {
    fn of(root: &Position) -> Option<(Self, [u64; WORDS])> {
        let grids = Vec::from_iter(root.texts().into_iter().map(grid));
        let of_grid =
            |(part, grid): (usize, &grid::Grid)| Vec::from_iter(grid.dominoes().map(|domino| (part, domino)));
        let mut places = Vec::from_iter(grids.iter().enumerate().flat_map(of_grid));
        if places.len() > 64 * WORDS {
            return None;
        }
        let cell = |part: usize, (row, column): (usize, usize)| row * grids[part].width + column;
        let mut covering =
            Vec::from_iter(grids.iter().map(|grid| vec![[0u64; WORDS]; grid.rows.len() * grid.width]));
        let neighbours = |part: usize, (row, column): (usize, usize)| {
            let around = [
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ];
            around.into_iter().filter(|&(row, column)| grids[part].is_free(row, column)).count()
        };
        places.sort_by_cached_key(|&(part, [one, other])| {
            std::cmp::Reverse(neighbours(part, one) + neighbours(part, other))
        });
        let mut all = [0; WORDS];
        for (number, &(part, domino)) in places.iter().enumerate() {
            all[number / 64] |= 1 << (number % 64);
            domino.iter().for_each(|&end| covering[part][cell(part, end)][number / 64] |= 1 << (number % 64));
        }
        let apart_from = |&(part, domino): &(usize, grid::Domino)| {
            let [one, other] = domino.map(|end| &covering[part][cell(part, end)]);
            std::array::from_fn(|word| !(one[word] | other[word]))
        };
        Some((Self { apart: places.iter().map(apart_from).collect(), all, places }, all))
    }

    fn options(&self, root: &Position, texts: &Texts) -> Vec<[u64; WORDS]> {
        let numbers = HashMap::from_iter(self.places.iter().copied().zip(0..));
        let mut states = Vec::new();
        for component in root.distinct_components() {
            let part = root.components().partition_point(|other| other.id > component.id);
            let board = grid(&component.text);
            let left_by = |domino| (canonical_texts(board.covering(domino)), numbers[&(part, domino)]);
            let mut moves = Vec::from_iter(board.distinct_dominoes().into_iter().map(left_by));
            // This is the order of the component's own options.
            moves.sort_unstable();
            moves.dedup_by(|a, b| a.0 == b.0);
            assert_eq!(moves.len(), texts.components.options(component).len());
            states.extend(moves.into_iter().map(|(_, domino)| self.without(&self.all, domino)));
        }
        states
    }
}

impl<const WORDS: usize> Space for Dominoes<WORDS> {
    type State = [u64; WORDS];
    type Key = [u64; 2];

    #[inline]
    fn key(state: &[u64; WORDS]) -> [u64; 2] {
        match state[..] {
            [only] => [only, 0],
            [low, high] => [low, high],
            _ => [1, 2].map(|salt| state.iter().fold(salt, |hash, &word| scramble(scramble(hash) ^ word))),
        }
    }

    #[inline]
    fn move_count(&self, state: &[u64; WORDS]) -> usize {
        Self::count(state)
    }

    #[inline]
    fn after(&self, state: &[u64; WORDS], number: usize) -> [u64; WORDS] {
        self.without(state, Self::nth(state, number))
    }

    #[inline]
    fn children<'a>(&'a self, state: &'a [u64; WORDS]) -> impl DoubleEndedIterator<Item = [u64; WORDS]> + 'a {
        (0..WORDS)
            .flat_map(move |word| Bits(state[word]).map(move |bit| self.without(state, 64 * word + bit)))
    }

    #[inline]
    fn fewest_moves_left(&self, state: &[u64; WORDS]) -> usize {
        Self::count(state).div_ceil(MOST_OVERLAPS)
    }

    #[inline]
    fn play_out(&self, mut state: [u64; WORDS], horizon: u64, rng: &mut Rng) -> Playout {
        widest(
            #[inline(always)]
            || {
                playout::run(
                    Self::count(&state),
                    horizon,
                    rng,
                    #[inline(always)]
                    |number| {
                        state = self.without(&state, Self::nth(&state, number));
                        Self::count(&state)
                    },
                )
            },
        )
    }
}

/// The places of a word's ones.
struct Bits(u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

impl DoubleEndedIterator for Bits {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        self.0.checked_ilog2().inspect(|highest| self.0 ^= 1 << highest).map(|highest| highest as usize)
    }
}
