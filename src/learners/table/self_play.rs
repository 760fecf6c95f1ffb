//! A table's self-play: each episode becomes a list of updates, which apply in episode order.

use std::ops::Range;
use std::time::Duration;

use super::episode::Player;
use super::plan::{Batch, TableEpisodePlan};
use super::state::TableLearner;
use crate::agents::table::Table;
use crate::agents::values::ValueFunction;
use crate::config::Config;
use crate::error::Result;
use crate::learners::conditions::Conditions;
use crate::learners::held_out::HeldOut;
use crate::learners::learner::{Learner, Played, SelfPlay};
use crate::parallel::{self, Stop, Workers};

/// Episodes without search take a microsecond or two, so they go to a thread this many at a time.
const TABLE_ONLY_BATCH: u64 = 64;

pub(crate) struct TablePlay {
    plan: TableEpisodePlan,
    players: Workers<Player>,
    batches: Vec<Batch>,
    /// Whether this round ends the era of the settled positions. A resumed round may have begun to.
    unsettles: bool,
    /// By entry, whether it belongs to a held-out position. Empty if none does.
    is_held_out: Vec<bool>,
}

impl TablePlay {
    pub fn new(config: &Config, table: &Table) -> Result<Self> {
        let mut is_held_out = Vec::new();
        if let Some(held_out) = HeldOut::new(config) {
            let index = table.index();
            is_held_out.resize(table.values().len(), false);
            // The value of a finished position is a reward, and no part of what is tested.
            for id in index.ids().filter(|&id| !index.is_over(id) && held_out.contains(&index.position(id))) {
                let entries =
                    table.arrival_entry(id).map_or_else(|| table.move_entries(id), |entry| entry..entry + 1);
                entries.for_each(|entry| is_held_out[entry as usize] = true);
            }
        }
        Ok(Self {
            plan: TableEpisodePlan::new(config)?,
            players: Workers::new(Player::new(config)),
            batches: Vec::new(),
            unsettles: true,
            is_held_out,
        })
    }

    /// Fills the first batches with `episodes`, and returns how many it used and other threads' time.
    fn play(
        &mut self,
        learner: &TableLearner,
        conditions: &Conditions,
        episodes: Range<u64>,
        stop: &Stop,
    ) -> Result<(usize, Duration)> {
        let length = episodes.end - episodes.start;
        let size = match self.plan.searches || conditions.opponent.is_some() {
            _ if rayon::current_num_threads() == 1 => length,
            true => 1,
            false if length < 4 * TABLE_ONLY_BATCH => length,
            false => TABLE_ONLY_BATCH,
        };
        let used = length.div_ceil(size) as usize;
        self.batches.resize_with(used.max(self.batches.len()), Batch::default);
        let fill = |number: usize, batch: &mut Batch| {
            let first = episodes.start + number as u64 * size;
            self.players.with(|player| {
                player.fill(
                    batch,
                    &self.plan,
                    learner,
                    conditions,
                    first..episodes.end.min(first + size),
                    stop,
                )
            })
        };
        Ok((used, parallel::for_each_timed(&mut self.batches[..used], fill)?))
    }
}

impl SelfPlay for TablePlay {
    fn advance(
        &mut self,
        learner: &mut dyn Learner,
        wanted: Range<u64>,
        conditions: &Conditions,
        stop: &Stop,
    ) -> Result<Played> {
        let learner: &mut TableLearner = learner.downcast_mut().expect("the learner that made this");
        let round = self.plan.starts.round(wanted.start);
        let episodes = wanted.start..wanted.end.min(round.end);
        let (used, helper_time) =
            learner.at_round_start(|learner| self.play(learner, conditions, episodes, stop))?;
        let mut played = Played { helper_time, closes_round: wanted.end >= round.end, ..Played::default() };
        if !self.is_held_out.is_empty() {
            for batch in &mut self.batches[..used] {
                batch.updates.retain(|update| !self.is_held_out[update.entry as usize]);
            }
        }
        let batches = &self.batches[..used];
        batches.iter().for_each(|batch| played.add(&batch.played));
        learner.apply(
            &self.plan.q,
            batches.iter().map(|batch| batch.updates.as_slice()),
            played.closes_round,
        );
        self.unsettles |= batches.iter().any(|batch| batch.unsettles);
        if played.closes_round {
            self.plan.is_quiet = !std::mem::take(&mut self.unsettles);
            if !self.plan.is_quiet || self.plan.starts.begins_a_pass(round.end) {
                self.plan.era = self.plan.era.and_then(|era| era.checked_add(1));
            }
        }
        Ok(played)
    }
}
