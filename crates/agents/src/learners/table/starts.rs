//! Where each episode starts, and which episodes make a round.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::config::{Config, Opponent, StartOrder};
use crate::proofs::{OpenPositions, Proofs};
use games::error::Result;
use games::rng::Rng;
use games::{Id, Index};

/// The episodes of a round cannot see each other's proofs, and so may repeat work. That costs about 3% if a round is
/// at most this share of the episodes so far, and this share of the open positions.
const EPISODES_A_ROUND: u64 = 16;
const OPEN_POSITIONS_AN_EPISODE: u64 = 64;

pub(super) struct Starts {
    order: StartOrder,
    round_size: u64,
    /// Whether rounds grow with the episodes and shrink with the open positions.
    has_varying_rounds: bool,
    /// For a curriculum: the positions in order, and where each run of equally many sticks begins and ends.
    curriculum: Vec<Id>,
    level_edges: Vec<u64>,
}

impl Starts {
    pub fn new(config: &Config) -> Result<Self> {
        let (order, round_size) = (config.training.starts, config.round_size());
        let (index, rules) = (config.game().index()?, config.game().rules());
        // Two learners must keep in step.
        let has_varying_rounds = config.starts_at_open_positions() && config.opponent() == Opponent::Itself;
        let mut starts =
            Self { order, round_size, has_varying_rounds, curriculum: Vec::new(), level_edges: vec![0] };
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
            _ => index.random_unfinished(rng),
        }
    }

    /// What draws the starts of `round`, if they are open positions.
    pub fn open<'a>(&self, proofs: Option<&'a Proofs>, round: &Range<u64>) -> Option<OpenStarts<'a>> {
        let proofs = proofs.filter(|proofs| self.order == StartOrder::Open && proofs.open_count() > 0)?;
        Some(OpenStarts {
            positions: proofs.open_positions(),
            open: proofs.open_count(),
            round: round.clone(),
        })
    }

    /// The round that `episode` belongs to. A curriculum's rounds end with each level, so that every
    /// position meets a table that has been through all the smaller ones. `proofs` are as that round began.
    pub fn round(&self, episode: u64, proofs: Option<&Proofs>) -> Range<u64> {
        if let Some(open) = proofs.map(Proofs::open_count).filter(|&open| self.has_varying_rounds && open > 0)
        {
            // Powers of two, so that each round begins at a multiple of its size.
            let most = (episode / EPISODES_A_ROUND).min(open as u64 / OPEN_POSITIONS_AN_EPISODE);
            let size = 1 << most.clamp(1, self.round_size).ilog2();
            return episode - episode % size..episode - episode % size + size;
        }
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

/// Draws a round's starts by stratified sampling: each episode takes one from its own equal share of the open positions.
pub(super) struct OpenStarts<'a> {
    positions: OpenPositions<'a>,
    open: usize,
    round: Range<u64>,
}

impl OpenStarts<'_> {
    #[inline]
    pub fn position(&mut self, episode: u64, rng: &mut Rng) -> Id {
        let (place, size) =
            ((episode - self.round.start) as usize, (self.round.end - self.round.start) as usize);
        self.positions.at((place * self.open + rng.below(self.open)) / size)
    }
}
