//! What a player who moves at random scores, for the chance line of a plot.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::study::evaluation::Measure;
use crate::study::metrics::{Metric, MetricSource};
use crate::study::plan::Cell;
use arena::score::accuracy::{Coverage, EvalOptions};
use arena::score::evaluation::{DEFAULT_SAMPLE, EXACT_FOR_SEARCHES, evaluate};
use games::Game;
use games::agent::random::Random;

#[derive(Default)]
pub(super) struct Chance {
    accuracy_by_game: RefCell<HashMap<String, Option<f64>>>,
}

impl Chance {
    /// None for a measure that has no chance level.
    pub fn of(&self, metric: &Metric, cell: &Cell) -> Option<f64> {
        match metric.source {
            MetricSource::Evaluated(Measure::Accuracy, 0) => self.accuracy(cell.config.game()),
            MetricSource::Evaluated(Measure::Accuracy, board) => self.accuracy(&cell.other_games[board - 1]),
            MetricSource::Evaluated(..) => None,
            _ if metric.name.ends_with("_accuracy") => self.accuracy(cell.config.game()),
            _ => (metric.name == "win_rate_random").then_some(0.5),
        }
    }

    fn accuracy(&self, game: &Game) -> Option<f64> {
        let score = || {
            let coverage = if game.size().is_within(EXACT_FOR_SEARCHES) {
                Coverage::Exact
            } else {
                Coverage::Sample(DEFAULT_SAMPLE as u64)
            };
            let options =
                EvalOptions { coverage, mistakes: 0, small_positions: false, ..EvalOptions::default() };
            evaluate(&Random, game, &options).ok().map(|scores| scores.accuracy)
        };
        *self.accuracy_by_game.borrow_mut().entry(serde_json::json!(game).to_string()).or_insert_with(score)
    }
}
