//! Self-play in rounds. The episodes of a round play in parallel against the same table or network, each
//! on its own random stream, and are then learned from in order. So the thread count changes nothing.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::net::NetPlay;
use super::table_play::TablePlay;
use super::{Config, Cost, Learner, State};
use crate::error::Result;
use crate::parallel::Stop;

/// How long to play before the caller gets a turn to show progress or save.
const TURN: Duration = Duration::from_millis(50);

pub(crate) enum SelfPlay {
    Table(TablePlay),
    Net(NetPlay),
}

impl SelfPlay {
    pub fn new(config: &Config) -> Result<Self> {
        match config.net() {
            None => TablePlay::new(config).map(Self::Table),
            Some(_) => Ok(Self::Net(NetPlay::new(config))),
        }
    }

    /// Plays toward `until` episodes for about a [`TURN`], and adds to `cost`. If it is stopped, `state`
    /// is as the last whole step left it.
    pub fn advance(&mut self, state: &mut State, until: u64, cost: &mut Cost, stop: &Stop) -> Result<()> {
        let (began, cpu) = (Instant::now(), ThreadTime::now());
        let State { learner, totals, .. } = state;
        let mut result = Ok(());
        while result.is_ok() && totals.episodes < until && began.elapsed() < TURN {
            result = match (&mut *self, &mut *learner) {
                (Self::Table(play), Learner::Table(learner)) => {
                    play.advance(learner, totals, until, cost, stop)
                }
                (Self::Net(play), Learner::Net(learner)) => play.advance(learner, totals, until, cost, stop),
                _ => unreachable!("one config made both"),
            };
        }
        cost.episodes = totals.episodes;
        cost.cpu_seconds += cpu.elapsed().as_secs_f64();
        result
    }
}
