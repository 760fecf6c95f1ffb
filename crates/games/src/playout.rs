//! Random play on the piles themselves, for boards with no move graph. It lists and allocates nothing.

use crate::position::Position;
use crate::rng::Rng;
use crate::rules::handle::Rules;

/// How a random game went.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playout {
    pub moves: u64,
    /// False if it was cut off at the horizon.
    pub is_finished: bool,
}

const SIZES: usize = u64::BITS as usize;

impl Rules {
    /// Each move is drawn by its number, as on a move graph, so the two play the same game.
    pub(super) fn play_out(&self, mut position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        let mut moves = 0;
        loop {
            if self.is_nim() && position.piles().first().is_none_or(|&largest| largest < SIZES as u64) {
                return play_out_nim(position.piles(), moves, horizon, rng);
            }
            let count = self.move_count(&position) as usize;
            if count == 0 || moves == horizon {
                return Playout { moves, is_finished: count == 0 };
            }
            position
                .make(self.nth_move(&position, rng.below(count) as u128).expect("a number below the count"));
            moves += 1;
        }
    }
}

/// The sizes that occur are the bits of one word, and equal piles are only counted, since they share their moves.
fn play_out_nim(piles: &[u64], mut moves: u64, horizon: u64, rng: &mut Rng) -> Playout {
    let (mut copies, mut sizes, mut count) = ([0u32; SIZES], 0u64, 0);
    for &pile in piles {
        let pile = pile as usize % SIZES;
        count += pile * usize::from(copies[pile] == 0);
        copies[pile] += 1;
        sizes |= place_of(pile);
    }
    let mut local_rng = rng.clone();
    while count > 0 && moves < horizon {
        let (mut left, mut later) = (local_rng.below(count), sizes);
        let size = loop {
            let size = SIZES - 1 - later.trailing_zeros() as usize % SIZES;
            if left < size {
                break size;
            }
            (left, later) = (left - size, later & (later - 1));
        };
        let (was_last, is_first) = (copies[size] == 1, copies[left] == 0);
        copies[size] -= 1;
        copies[left] += 1;
        sizes = (sizes ^ (place_of(size) * u64::from(was_last))) | place_of(left);
        count = count + left * usize::from(is_first) - size * usize::from(was_last);
        moves += 1;
    }
    *rng = local_rng;
    Playout { moves, is_finished: count == 0 }
}

/// The largest size has the lowest bit, which is the quickest to find and to clear.
#[inline]
fn place_of(size: usize) -> u64 {
    1 << (SIZES - 1 - size)
}
