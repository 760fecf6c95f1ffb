//! The levels that a network's episodes start in, as it works up from small positions.

use std::collections::BTreeMap;
use std::iter::successors;

use super::spread::{Spread, unfinished};
use crate::config::{Config, StartOrder};
use games::rng::Rng;
use games::{Game, Id, Position};

pub(super) enum Curriculum {
    /// The unfinished positions by level, fewest sticks first, and in each level by the number of piles.
    BySticks(Vec<Vec<Vec<Id>>>),
    Spread(Spread),
    /// The most sticks of each level. They are cut at random among the piles.
    Cuts(Vec<u64>),
}

/// The sticks of a level of cuts grow by one, and by this fraction.
const GROWTH: u64 = 32;

impl Curriculum {
    pub fn new(config: &Config) -> Self {
        let (game, all) = (&config.game, config.game.start().sticks() as u64);
        let next = |&sticks: &u64| (sticks < all).then(|| all.min(sticks + 1 + sticks / GROWTH));
        match config.training.starts {
            _ if config.uses_index() => Self::by_sticks(game),
            StartOrder::Hunt => Self::Cuts(successors(Some(1), next).collect()),
            _ => Self::Spread(Spread::new(game)),
        }
    }

    fn by_sticks(game: &Game) -> Self {
        let (index, mut levels) = (game.built_index(), BTreeMap::<u128, BTreeMap<usize, Vec<Id>>>::new());
        for id in index.ids().filter(|&id| !index.is_over(id)) {
            let position = index.position(id);
            let level = levels.entry(game.rules().level(&position)).or_default();
            level.entry(position.piles().len()).or_default().push(id);
        }
        Self::BySticks(levels.into_values().map(|groups| groups.into_values().collect()).collect())
    }

    /// Counted from 0.
    pub fn top_level(&self) -> u64 {
        match self {
            Self::BySticks(levels) => levels.len() as u64 - 1,
            Self::Spread(spread) => spread.levels() - 1,
            Self::Cuts(levels) => levels.len() as u64 - 1,
        }
    }

    /// No position of the levels up to `newest` is larger than this, by the game's own measure.
    pub fn ceiling(&self, game: &Game, newest: u64) -> u128 {
        match self {
            _ if newest >= self.top_level() => u128::MAX,
            Self::BySticks(levels) => {
                game.rules().level(&game.built_index().position(levels[newest as usize][0][0]))
            }
            Self::Spread(_) => u128::MAX,
            Self::Cuts(levels) => game.rules().level(&Position::new(&[levels[newest as usize]])),
        }
    }

    /// Half of the starts are from the newest level while there are more to come, and the rest from any that is open.
    pub fn start(&self, game: &Game, newest: u64, rng: &mut Rng) -> Position {
        let newest = newest.min(self.top_level());
        let level = if newest < self.top_level() && rng.below(2) == 0 { newest } else { rng.up_to(newest) };
        match self {
            // Each number of piles is as likely: positions of a few large piles are rare, and without them a
            // network can settle on a wrong account of those piles that crowded positions never refute.
            Self::BySticks(levels) => {
                let groups = &levels[level as usize];
                let group = &groups[rng.below(groups.len())];
                game.built_index().position(rng.pick(group))
            }
            Self::Spread(spread) => unfinished(game, rng, |rng| spread.draw(level, rng)),
            Self::Cuts(levels) => unfinished(game, rng, |rng| cut(game, levels[level as usize], rng)),
        }
    }

    /// The share of the positions that are open or, where they are not listed, of the levels.
    pub fn share_open(&self, newest: u64) -> f64 {
        let size = |open: u64| match self {
            Self::BySticks(levels) => {
                levels.iter().take(open as usize).flatten().map(Vec::len).sum::<usize>() as f64
            }
            Self::Spread(_) | Self::Cuts(_) => open as f64,
        };
        size(newest.min(self.top_level()) + 1) / size(self.top_level() + 1)
    }
}

/// Cuts the sticks among a number of piles whose logarithm is uniform, and then fits each pile to the board.
fn cut(game: &Game, sticks: u64, rng: &mut Rng) -> Vec<u64> {
    let board = game.start();
    let count = libm::pow(board.piles().len() as f64 + 1.0, rng.unit()) as usize;
    let mut ends = Vec::from_iter((1..count).map(|_| rng.up_to(sticks)).chain([0, sticks]));
    ends.sort_unstable();
    let piles = Position::new(&Vec::from_iter(ends.windows(2).map(|pair| pair[1] - pair[0])));
    let fitted = |(&pile, &bound): (&u64, &u64)| if pile <= bound { pile } else { 1 + rng.up_to(bound - 1) };
    piles.piles().iter().zip(board.piles()).map(fitted).collect()
}
