//! What a run has made so far.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Config;
use crate::agents::table::{Entry, Table};
use crate::error::Result;

/// All that a resume needs. It is the same on any machine and any number of threads.
#[derive(Clone)]
pub(crate) struct State {
    pub config: Config,
    pub table: Arc<Table>,
    pub totals: Totals,
    pub history: Vec<Measurement>,
    /// In the middle of a round: each update so far, with the value that it replaced. The rest of the
    /// round has to play against the table as it was.
    pub undo: Vec<(Entry, f32)>,
}

impl State {
    pub fn untrained(config: &Config) -> Result<Self> {
        config.check()?;
        let table = Arc::new(Table::untrained(config.game(), config.0.q.table)?);
        let config = config.clone().resolved();
        Ok(Self { config, table, totals: Totals::default(), history: Vec::new(), undo: Vec::new() })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub episodes: u64,
    pub moves: u64,
    pub mcts_nodes: u64,
}

/// The agent's standing after some number of episodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The episodes played so far.
    pub episodes: u64,
    /// The accuracy of the table alone, over every winning position.
    pub learned_accuracy: f64,
    /// The accuracy of the whole agent. At episode 0 it is the untrained accuracy.
    pub acting_accuracy: f64,
    /// How many winning positions the whole agent was marked on.
    pub acting_positions: u64,
    /// Whether those were all of them, and not a sample.
    pub acting_exact: bool,
    /// The whole agent's share of wins against `random`, seats swapped.
    pub win_rate_random: f64,
    /// The same against `optimal`, where 0.5 is the most that is possible.
    pub win_rate_optimal: f64,
    /// The mean length of the games against `random`, counting both players' moves.
    pub moves_per_game: f64,
    /// The chance of a random move in the next episode.
    pub epsilon: f64,
    /// How many entries of the table have been updated.
    pub table_entries: u64,
    /// The moves played in training so far.
    pub moves: u64,
    /// The positions that MCTS has stepped through in training so far.
    pub mcts_nodes: u64,
}

/// What training has cost, measuring excluded. It varies with the machine and with what each
/// thread's cache held, so it stays outside the brain.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub episodes: u64,
    pub minimax_nodes: u64,
    pub cpu_seconds: f64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Costs {
    /// None if the record of an earlier part of the run is lost.
    pub total: Option<Cost>,
    /// The total at each measurement.
    pub measured: Vec<Cost>,
    pub training_wall_seconds: f64,
    pub measuring_wall_seconds: f64,
}

impl Costs {
    pub fn from_start() -> Self {
        Self { total: Some(Cost::default()), ..Self::default() }
    }

    pub fn at(&self, episodes: u64) -> Option<Cost> {
        self.measured
            .binary_search_by_key(&episodes, |cost| cost.episodes)
            .ok()
            .map(|place| self.measured[place])
    }
}
