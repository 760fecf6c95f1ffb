//! Start positions for a network that are drawn without listing the board.
//!
//! A uniform draw has many large, unequal piles. Few piles teach a size most directly, and equal or tiny piles are
//! where a network that is right elsewhere goes wrong, so those are drawn on purpose.

use games::rng::Rng;
use games::{Game, Position};

/// Level `k` shares `k + 1` sticks among up to this many piles, so the largest size opens over this many levels.
const FEW_PILES: u64 = 4;
/// The share of the starts with any number of piles. Their games are long, so they are the rarest.
const MANY_PILES: f64 = 0.1;
/// Of the other starts, the share with only one or two sizes.
const FEW_SIZES: f64 = 0.4;
/// Among many piles, the chance that a pile is as large as the one drawn before it.
const EQUAL: f64 = 0.2;
/// The chance that a run of equal piles is of ones, in any number.
const ONES: f64 = 0.4;
/// The chance that a run of another size may fill the board, and does not have just one to three piles.
const LONG_RUN: f64 = 0.3;

pub(super) struct Spread {
    /// The board's piles, largest first.
    bounds: Vec<u64>,
}

impl Spread {
    pub fn new(game: &Game) -> Self {
        Self { bounds: game.start().piles().to_vec() }
    }

    pub fn levels(&self) -> u64 {
        self.bounds[0] * FEW_PILES
    }

    pub fn draw(&self, level: u64, rng: &mut Rng) -> Vec<u64> {
        let largest = 1 + level / FEW_PILES;
        let mut piles = if rng.unit() < MANY_PILES {
            self.many_piles(largest, rng)
        } else if rng.unit() < FEW_SIZES {
            self.few_sizes(largest, rng)
        } else {
            self.few_piles(level + 1, rng)
        };
        piles.sort_unstable_by(|a, b| b.cmp(a));
        piles.iter().zip(&self.bounds).map(|(&pile, &bound)| pile.min(bound)).collect()
    }

    fn few_piles(&self, sticks: u64, rng: &mut Rng) -> Vec<u64> {
        let cuts = rng.below(self.bounds.len().min(FEW_PILES as usize));
        let mut ends = Vec::from_iter((0..cuts).map(|_| rng.up_to(sticks)).chain([0, sticks]));
        ends.sort_unstable();
        ends.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    /// A run of equal piles: alone, with one more pile, or with another run.
    fn few_sizes(&self, largest: u64, rng: &mut Rng) -> Vec<u64> {
        let mut piles = self.equal_piles(largest, rng);
        match rng.below(4) {
            0 => {}
            1 => piles.extend(self.equal_piles(largest, rng)),
            _ => piles.push(size_up_to(largest, rng)),
        }
        piles
    }

    fn equal_piles(&self, largest: u64, rng: &mut Rng) -> Vec<u64> {
        let (size, long_run) = match rng.unit() < ONES {
            true => (1, true),
            false => (size_up_to(largest, rng), rng.unit() < LONG_RUN),
        };
        vec![size; 1 + rng.below(if long_run { self.bounds.len() } else { 3 })]
    }

    fn many_piles(&self, largest: u64, rng: &mut Rng) -> Vec<u64> {
        let scale = size_up_to(largest, rng);
        let mut piles = vec![scale];
        for before in 0..rng.below(self.bounds.len()) {
            piles.push(if rng.unit() < EQUAL { piles[before] } else { size_up_to(scale, rng) });
        }
        piles
    }
}

fn size_up_to(largest: u64, rng: &mut Rng) -> u64 {
    1 + rng.up_to(largest - 1)
}

/// The first of a few draws that has a move, or else the board itself.
pub(super) fn unfinished(game: &Game, rng: &mut Rng, mut draw: impl FnMut(&mut Rng) -> Vec<u64>) -> Position {
    const TRIES: usize = 100;
    let mut draws = (0..TRIES).map(|_| Position::new(&draw(rng)));
    draws.find(|position| !game.is_over(position)).unwrap_or_else(|| game.start())
}
