//! A table's self-play: each episode becomes a list of updates and proofs, which apply in episode order.

use std::ops::Range;
use std::time::Duration;

use super::episode::Player;
use super::plan::{Batch, TableEpisodePlan};
use super::state::TableLearner;
use crate::config::Config;
use crate::learners::conditions::Conditions;
use crate::learners::held_out::HeldOut;
use crate::learners::learner::{Learner, Played, SelfPlay};
use crate::proofs::OPEN;
use crate::table::Table;
use crate::values::ValueFunction;
use games::Id;
use games::error::Result;
use games::parallel::{self, Stop, Workers};

/// Episodes without search take a microsecond or two, so they go to a thread this many at a time.
const TABLE_ONLY_BATCH: u64 = 64;
/// Episodes that only prove are quick and uneven, so each thread gets this many batches of a round.
const PROVING_BATCHES: u64 = 8;
/// A board of fewer moves is proved in a few milliseconds, and waking another thread would cost more than it saves.
const MOVES_WORTH_THREADS: f64 = 1e6;

pub(crate) struct TablePlay {
    plan: TableEpisodePlan,
    players: Workers<Player>,
    batches: Vec<Batch>,
    /// By id, whether a position is held out. Empty if none is.
    is_held_out: Vec<bool>,
    /// The held-out positions that are open, and so always will be.
    never_proved: usize,
}

impl TablePlay {
    pub fn new(config: &Config, table: &Table) -> Result<Self> {
        let index = table.index();
        // The value of a finished position is a reward, and no part of what is tested.
        let is_held_out = HeldOut::new(config).map_or_else(Vec::new, |held_out| {
            index.ids().map(|id| !index.is_over(id) && held_out.contains(&index.position(id))).collect()
        });
        let is_open = |id: Id| table.proofs().is_some_and(|proofs| proofs.get(id) == OPEN);
        Ok(Self {
            plan: TableEpisodePlan::new(config)?,
            players: Workers::new(Player::new(config)),
            batches: Vec::new(),
            never_proved: (0..)
                .zip(&is_held_out)
                .filter(|&(id, &is_held_out)| is_held_out && is_open(id))
                .count(),
            is_held_out,
        })
    }

    /// Fills the first batches with `episodes` of `round`, and returns how many it used and other threads' time.
    fn play(
        &mut self,
        learner: &TableLearner,
        conditions: &Conditions,
        [episodes, round]: [Range<u64>; 2],
        stop: &Stop,
    ) -> Result<(usize, Duration)> {
        let (length, threads) = (episodes.end - episodes.start, rayon::current_num_threads() as u64);
        let size = match self.plan.searches || conditions.opponent.is_some() {
            _ if threads == 1 => length,
            _ if self.plan.only_proves && learner.table.game().size().moves < MOVES_WORTH_THREADS => length,
            true if self.plan.only_proves => length.div_ceil(PROVING_BATCHES * threads),
            true => 1,
            false if length < 4 * TABLE_ONLY_BATCH => length,
            false => TABLE_ONLY_BATCH,
        };
        let used = length.div_ceil(size) as usize;
        self.batches.resize_with(used.max(self.batches.len()), Batch::default);
        let fill = |number: usize, batch: &mut Batch| {
            let first = episodes.start + number as u64 * size;
            let own = [first..episodes.end.min(first + size), round.clone()];
            self.players.with(|player| player.fill(batch, &self.plan, learner, conditions, own, stop))
        };
        Ok((used, parallel::for_each_timed(&mut self.batches[..used], fill)?))
    }

    /// Drops what is held out, and the updates of values that a proof has made final.
    fn filter(&mut self, table: &Table, used: usize) {
        let is_held_out = |id: Id| self.is_held_out.get(id as usize) == Some(&true);
        let is_fixed =
            |id: Id| is_held_out(id) || table.proofs().is_some_and(|proofs| proofs.get(id) != OPEN);
        for batch in &mut self.batches[..used] {
            if !self.is_held_out.is_empty() {
                batch.proofs.retain(|&(id, _)| !is_held_out(id));
            }
            if !self.is_held_out.is_empty() || table.proofs.is_some() {
                batch.updates.retain(|update| !is_fixed(table.position_of(update.entry)));
            }
        }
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
        let (round_end, (used, helper_time)) = learner.at_round_start(|learner| {
            let round = self.plan.starts.round(wanted.start, learner.table.proofs());
            let episodes = wanted.start..wanted.end.min(round.end);
            self.play(learner, conditions, [episodes, round.clone()], stop).map(|played| (round.end, played))
        })?;
        let mut played = Played { helper_time, closes_round: wanted.end >= round_end, ..Played::default() };
        self.filter(&learner.table, used);
        let batches = &self.batches[..used];
        batches.iter().for_each(|batch| played.add(&batch.played));
        learner.apply(&self.plan.q, batches, played.closes_round);
        Ok(played)
    }

    fn unproved(&self, learner: &dyn Learner) -> Option<u64> {
        let learner: &TableLearner = learner.downcast()?;
        // Counted as the round began, so that a pause within it does not change where the run ends.
        Some(
            (learner.table.proofs()?.open_count() + learner.proved_in_round.len() - self.never_proved) as u64,
        )
    }
}
