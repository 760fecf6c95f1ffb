//! What goes into a table's episodes, and what comes out of them.

use super::starts::Starts;
use super::update::{Ending, Update};
use crate::agents::q::QSettings;
use crate::agents::table::{Table, TableLayout};
use crate::agents::top_moves::BLOCK;
use crate::agents::values::ValueFunction;
use crate::config::{Config, StartOrder};
use crate::error::Result;
use crate::game::Id;
use crate::learners::epsilon::Epsilon;
use crate::learners::learner::Played;
use crate::learners::teaching::Teaching;

/// What stays the same for every episode of a round.
pub(super) struct TableEpisodePlan {
    pub seed: u64,
    pub q: QSettings,
    pub epsilon: Epsilon,
    pub starts: Starts,
    pub searches: bool,
    pub teaching: Teaching,
    /// That of `settled.rs`, where it is used.
    pub era: Option<u32>,
    /// Whether an era ends with any change at all, and whether the last round made none.
    pub is_small: bool,
    pub is_quiet: bool,
}

impl TableEpisodePlan {
    pub fn new(config: &Config) -> Result<Self> {
        let settles = (config.training.starts, config.q.learning_rate, config.q.table)
            == (StartOrder::Curriculum, 1.0, TableLayout::Afterstate)
            && config.game.index()?.graph().is_none();
        let is_small = config.q.table == TableLayout::Afterstate
            && config
                .game
                .index()?
                .graph()
                .is_some_and(|graph| graph.most_moves() <= 2 * BLOCK && graph.len() <= 1 << 14);
        // An era assumes that every update is applied.
        let (settles, is_small) =
            if config.held_out().0 > 0.0 { (false, false) } else { (settles, is_small) };
        Ok(Self {
            is_small,
            is_quiet: false,
            seed: config.seed,
            q: config.q,
            epsilon: Epsilon::new(config),
            starts: Starts::new(config)?,
            searches: config.vote().searches(),
            teaching: Teaching::new(&config.ensemble),
            era: (settles || is_small).then_some(1),
        })
    }

    #[inline]
    pub fn self_play_ending(&self, table: &Table, start: Id, epsilon: f64) -> Ending {
        let (result, carry) = (-table.game().play().end_value() as f32, -self.q.discount as f32);
        Ending { result, carry, epsilon: epsilon as f32, start: table.arrival_entry(start) }
    }
}

/// The result of consecutive episodes. Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Batch {
    pub updates: Vec<Update>,
    pub played: Played,
    /// Whether they change the value of a position that is not a start. It is known only in an era.
    pub unsettles: bool,
}
