//! Lists the moves of Nim by rank, on a board of few and small piles, where each pile's moves fit in a few vectors.
//! It gives what `ranking.rs` does for any board, with no loop whose length depends on the position.

use std::array::from_fn;

use wide::u32x4;

use super::graph::Id;
use crate::simd;

const MAX_PILES: usize = 16;
/// Each pile is smaller than this.
const SIZES: usize = 32;
/// Room for every move, and for one run of ranks past the last.
const MAX_MOVES: usize = MAX_PILES * SIZES;

/// From place `SIZES - n` on, a mask of the first `n` lanes.
const MASKS: [Id; 2 * SIZES] = {
    let (mut masks, mut place) = ([0; 2 * SIZES], 0);
    while place < SIZES {
        masks[place] = Id::MAX;
        place += 1;
    }
    masks
};

/// As in the ranking, what a pile of each size adds to the rank, and then `Id::MAX`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Terms([Id; SIZES + 1]);

pub(crate) struct SmallPiles(Vec<Terms>);

#[derive(Clone)]
pub(crate) struct SmallPilesBuffer {
    /// Of the last position.
    sizes: [u8; MAX_PILES],
    children: Box<[Id; MAX_MOVES + SIZES]>,
}

impl Default for SmallPilesBuffer {
    fn default() -> Self {
        Self { sizes: [0; MAX_PILES], children: Box::new([0; _]) }
    }
}

impl SmallPiles {
    /// None if the board is too large. `slots` has the terms of each slot, by size.
    pub fn new<'a>(slots: impl ExactSizeIterator<Item = &'a [Id]>) -> Option<Self> {
        let padded = |terms: &[Id]| {
            (terms.len() <= SIZES).then(|| Terms(from_fn(|size| *terms.get(size).unwrap_or(&Id::MAX))))
        };
        (1..=MAX_PILES).contains(&slots.len()).then(|| slots.map(padded).collect::<Option<_>>().map(Self))?
    }

    #[inline(always)]
    pub fn children<'a>(&self, rank: Id, buffer: &'a mut SmallPilesBuffer) -> &'a [Id] {
        const HALF: usize = SIZES / 2;
        let count = simd::widest(
            #[inline(always)]
            || match rank < self.0[0].0[HALF] {
                true => self.list::<{ HALF / 4 }>(rank, buffer),
                false => self.list::<{ SIZES / 4 }>(rank, buffer),
            },
        );
        &buffer.children[..count]
    }

    /// Returns how many there are. Each pile is smaller than four times `VECTORS`.
    #[inline(always)]
    fn list<const VECTORS: usize>(
        &self,
        rank: Id,
        SmallPilesBuffer { sizes, children }: &mut SmallPilesBuffer,
    ) -> usize {
        // `leading[left]` is the rank after the largest pile is cut to `left`, which puts it after the piles above that.
        let (mut leading, mut shifts) = ([u32x4::ZERO; VECTORS], [0; MAX_PILES]);
        let (mut rest, mut without, mut above) = (rank, rank, &[0; SIZES + 1]);
        for ((Terms(terms), last_size), shift) in self.0.iter().zip(sizes.iter_mut()).zip(&mut shifts) {
            // The last position is mostly a neighbour of this one, in a game as in a sweep.
            let mut size = usize::from(*last_size) % SIZES;
            if rest.wrapping_sub(terms[size]) >= terms[size + 1].wrapping_sub(terms[size]) {
                size = (terms[..4 * VECTORS].iter().map(|&term| u32::from(term <= rest)).sum::<u32>() - 1)
                    as usize
                    % SIZES;
                *last_size = size as u8;
            }
            without = without.wrapping_sub(terms[size]).wrapping_add(above[size]);
            let (masks, terms_by_four) = (MASKS[SIZES - size..][..SIZES].as_chunks().0, terms.as_chunks().0);
            for (four, ranks) in leading.iter_mut().enumerate() {
                let here = u32x4::from_array(terms_by_four[four]) + u32x4::splat(without);
                *ranks ^= (*ranks ^ here) & u32x4::from_array(masks[four]);
            }
            *shift = rank.wrapping_sub(terms[size]).wrapping_sub(without);
            (rest, above) = (rest - terms[size], terms);
        }
        // Moves in any other pile give the same ranks, shifted by a constant. Equal piles share theirs.
        let (mut count, mut previous) = (0, 0);
        for (&size, shift) in sizes.iter().zip(shifts).take(self.0.len()) {
            let run = children[count % MAX_MOVES..][..SIZES].as_chunks_mut().0;
            for (four, &ranks) in leading.iter().enumerate() {
                run[four] = (ranks + u32x4::splat(shift)).to_array();
            }
            count += usize::from(size) * usize::from(size != previous);
            previous = size;
        }
        count
    }
}
