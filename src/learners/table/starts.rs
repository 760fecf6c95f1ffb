//! Where each episode starts, and which episodes make a round.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::config::{Config, StartOrder};
use crate::error::Result;
use crate::game::{Id, Index};
use crate::rng::Rng;

pub(super) struct Starts {
    order: StartOrder,
    round_size: u64,
    /// For a curriculum: the positions in order, and where each run of equally many sticks begins and ends.
    curriculum: Vec<Id>,
    level_edges: Vec<u64>,
}

impl Starts {
    pub fn new(config: &Config) -> Result<Self> {
        let (order, round_size) = (config.training.starts, config.round_size());
        let (index, rules) = (config.game().index()?, config.game().rules());
        let mut starts = Self { order, round_size, curriculum: Vec::new(), level_edges: vec![0] };
        if order == StartOrder::Curriculum {
            let mut levels: BTreeMap<u128, Vec<Id>> = BTreeMap::new();
            for id in index.ids().filter(|&id| !index.is_over(id)) {
                levels.entry(rules.level(&index.position(id))).or_default().push(id);
            }
            starts.curriculum.reserve_exact(index.len());
            for level in levels.into_values() {
                starts.curriculum.extend(level);
                starts.level_edges.push(starts.curriculum.len() as u64);
            }
        }
        Ok(starts)
    }

    #[inline]
    pub fn position(&self, episode: u64, index: &Index, rng: &mut Rng) -> Id {
        match self.order {
            StartOrder::Initial => index.start(),
            StartOrder::Curriculum => self.curriculum[(episode % self.curriculum.len() as u64) as usize],
            StartOrder::Random | StartOrder::Spread | StartOrder::Hunt => index.random_unfinished(rng),
        }
    }

    /// Whether a curriculum starts again from its smallest position.
    pub fn begins_a_pass(&self, episode: u64) -> bool {
        episode.is_multiple_of(self.curriculum.len() as u64)
    }

    /// The round that `episode` belongs to. A curriculum's rounds end with each level, so that every
    /// position meets a table that has been through all the smaller ones.
    pub fn round(&self, episode: u64) -> Range<u64> {
        let level = if self.order == StartOrder::Curriculum {
            let place = episode % self.curriculum.len() as u64;
            let (pass, next) = (episode - place, self.level_edges.partition_point(|&edge| edge <= place));
            pass + self.level_edges[next - 1]..pass + self.level_edges[next]
        } else {
            0..u64::MAX
        };
        let first = episode - (episode - level.start) % self.round_size;
        first..level.end.min(first + self.round_size)
    }
}
