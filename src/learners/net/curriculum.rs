//! The levels that a network's episodes start in, as it works up from small positions.

use std::collections::BTreeMap;

use super::spread::{Spread, unfinished};
use crate::game::{Game, Id, Position};
use crate::rng::Rng;

pub(super) enum Curriculum {
    /// The unfinished positions by level, fewest sticks first, and in each level by the number of piles.
    BySticks(Vec<Vec<Vec<Id>>>),
    Spread(Spread),
}

impl Curriculum {
    pub fn by_sticks(game: &Game) -> Self {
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
        }
    }

    /// The share of the positions that are open or, where they are not listed, of the levels.
    pub fn share_open(&self, newest: u64) -> f64 {
        let size = |open: u64| match self {
            Self::BySticks(levels) => {
                levels.iter().take(open as usize).flatten().map(Vec::len).sum::<usize>() as f64
            }
            Self::Spread(_) => open as f64,
        };
        size(newest.min(self.top_level()) + 1) / size(self.top_level() + 1)
    }
}
