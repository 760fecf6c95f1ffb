//! The figures that a study takes from each run.

use std::borrow::Cow;
use std::collections::HashSet;

use super::cell::Cell;
use super::evaluation::{EvaluateSpec, Measure};
use super::record::RunRecord;
use crate::statistics::{Contrast, Observation};
use arena::brain::Measurement;
use arena::score::Score;
use arena::score::evaluation::{DEFAULT_SAMPLE, EXACT_FOR_SEARCHES};
use games::Game;
use games::error::{Result, bad_input, require};
use games::text;

#[derive(Clone)]
pub struct Metric {
    pub name: Cow<'static, str>,
    /// Its name in a sentence or on an axis, without the threshold.
    label: Cow<'static, str>,
    pub source: MetricSource,
    pub contrast: Contrast,
    /// Whether cells are compared on it even when it is not the primary measure.
    pub always_compared: bool,
}

#[derive(Clone, Copy)]
pub enum MetricSource {
    /// An accuracy before training, and one after it that only some runs may have.
    First(fn(&Measurement) -> Score),
    Accuracy(fn(&Measurement) -> Option<Score>),
    Last(fn(&Measurement) -> f64),
    /// What had been spent at the end.
    Total(Expense),
    /// What had been spent on reaching the threshold. Censored at the total if it was not reached.
    ToThreshold(Expense),
    /// What a run that ends by itself had spent by then. Censored if it had not converged.
    ToConverge(Expense),
    /// A measure of the study's `[evaluate]` section, on one of its boards. Board 0 is the run's own.
    Evaluated(Measure, usize),
}

#[derive(Clone, Copy)]
pub enum Expense {
    Episodes,
    Nodes,
    Seconds,
}

const OF_TRAINING: [Metric; 17] = {
    use {Contrast::*, Expense::*, MetricSource::*};
    const fn metric(
        name: &'static str,
        label: &'static str,
        source: MetricSource,
        contrast: Contrast,
    ) -> Metric {
        Metric {
            name: Cow::Borrowed(name),
            label: Cow::Borrowed(label),
            source,
            contrast,
            always_compared: false,
        }
    }
    const fn compared(mut metric: Metric) -> Metric {
        metric.always_compared = true;
        metric
    }
    [
        compared(metric(
            "learned_accuracy",
            "learned accuracy",
            Accuracy(|row| Some(row.learned())),
            Difference,
        )),
        compared(metric(
            "acting_accuracy",
            "acting accuracy",
            Accuracy(|row| Some(row.acting())),
            Difference,
        )),
        metric("untrained_accuracy", "untrained accuracy", First(Measurement::acting), Difference),
        metric("zero_shot_accuracy", "zero-shot accuracy", First(Measurement::learned), Difference),
        metric("held_out_accuracy", "held-out accuracy", Accuracy(Measurement::held_out), Difference),
        metric("win_rate_random", "wins against random", Last(|row| row.win_rate_random), Difference),
        metric("win_rate_optimal", "wins against optimal", Last(|row| row.win_rate_optimal), Difference),
        metric("moves_per_game", "moves per game", Last(|row| row.moves_per_game), Ratio),
        metric("episodes", "episodes", Total(Episodes), Ratio),
        metric("search_nodes", "search nodes", Total(Nodes), Ratio),
        metric("cpu_seconds", "CPU seconds", Total(Seconds), Ratio),
        compared(metric("episodes_to_threshold", "episodes", ToThreshold(Episodes), Ratio)),
        compared(metric("search_nodes_to_threshold", "search nodes", ToThreshold(Nodes), Ratio)),
        compared(metric("cpu_seconds_to_threshold", "CPU seconds", ToThreshold(Seconds), Ratio)),
        compared(metric("episodes_to_converge", "episodes to converge", ToConverge(Episodes), Ratio)),
        compared(metric("search_nodes_to_converge", "search nodes to converge", ToConverge(Nodes), Ratio)),
        compared(metric("cpu_seconds_to_converge", "CPU seconds to converge", ToConverge(Seconds), Ratio)),
    ]
};

pub(super) fn all_metrics(evaluate: Option<&EvaluateSpec>) -> Vec<Metric> {
    let evaluated = evaluate.into_iter().flat_map(EvaluateSpec::columns).map(|column| Metric {
        name: column.name().into(),
        label: match evaluate.filter(|_| column.board > 0) {
            Some(evaluate) => format!("{} on {}", column.label(), evaluate.board_name(column.board)).into(),
            None => column.label().into(),
        },
        source: MetricSource::Evaluated(column.measure, column.board),
        contrast: column.measure.contrast(),
        always_compared: true,
    });
    OF_TRAINING.into_iter().chain(evaluated).collect()
}

/// Refuses an agent's label, such as `learned`, that gives its column the name of another.
pub(super) fn check_names(evaluate: &EvaluateSpec) -> Result<()> {
    let mut seen = HashSet::new();
    for Metric { name, .. } in all_metrics(Some(evaluate)) {
        require!(
            seen.insert(name.clone()),
            "two measures would be called {name}; give the agent another label"
        );
    }
    Ok(())
}

pub(super) fn find_metric(typed: &str, evaluate: Option<&EvaluateSpec>) -> Result<Metric> {
    let (metrics, name) = (all_metrics(evaluate), text::fold(typed).replace('-', "_"));
    metrics.iter().find(|metric| metric.name == name).cloned().ok_or_else(|| {
        let names = || metrics.iter().map(|metric| &*metric.name);
        let guess = text::did_you_mean(text::nearest(&name, names()));
        bad_input!(
            "{} is not a measure of this study; {guess}use {}",
            text::quote(typed),
            text::join(names(), ", ")
        )
    })
}

impl Metric {
    /// For a table whose title names the board.
    pub fn label_without_board(&self, threshold: f64) -> String {
        match self.source {
            MetricSource::Evaluated(_, 1..) => self.label.split(" on ").next().unwrap_or_default().to_owned(),
            _ => self.label(threshold),
        }
    }

    pub fn label(&self, threshold: f64) -> String {
        match self.source {
            MetricSource::ToThreshold(_) => format!("{} to {}", self.label, text::level(threshold)),

            _ => self.label.to_string(),
        }
    }

    /// Whether it lies from 0 to 1. Any other is a cost.
    pub fn is_share(&self) -> bool {
        self.contrast != Contrast::Ratio
    }

    pub fn is_count(&self) -> bool {
        use {Expense::*, MetricSource::*};
        matches!(
            self.source,
            Total(Episodes | Nodes) | ToThreshold(Episodes | Nodes) | ToConverge(Episodes | Nodes)
        )
    }

    pub fn is_count_of_nodes(&self) -> bool {
        use {Expense::*, MetricSource::*};
        matches!(self.source, Total(Nodes) | ToThreshold(Nodes) | ToConverge(Nodes))
    }

    /// Whether it says how well, or how soon, the table or network learned.
    fn is_of_learner(&self) -> bool {
        matches!(self.source, MetricSource::ToThreshold(_) | MetricSource::ToConverge(_))
            || matches!(&*self.name, "learned_accuracy" | "zero_shot_accuracy" | "held_out_accuracy")
    }

    /// Whether it is an accuracy that was of a sample at this measurement.
    pub fn is_sampled_in(&self, row: &Measurement) -> bool {
        matches!(self.source, MetricSource::Accuracy(read) if read(row).is_some_and(|score| score.sample.is_some()))
    }

    /// Whether it is a share of the winning positions of a board, which may be all of them or a sample.
    pub fn is_accuracy(&self) -> bool {
        use MetricSource::*;
        matches!(self.source, First(_) | Accuracy(_) | Evaluated(Measure::Accuracy, _))
    }

    /// The size of the sample that a run's figure rests on. None if it rests on none.
    pub fn sample(&self, record: &RunRecord, other_games: &[Game]) -> Option<u64> {
        match self.source {
            MetricSource::First(read) => read(record.history.first()?).sample,
            MetricSource::Accuracy(read) => read(record.history.last()?)?.sample,
            MetricSource::ToThreshold(_) => record.history.last()?.learned_sample,
            MetricSource::Evaluated(Measure::Accuracy, board) => match record.samples.get(&*self.name) {
                Some(&sample) => sample,
                // An older record does not say, so only a board that is always scored in full counts as exact.
                None if board > 0 && record.evaluation.contains_key(&*self.name) => {
                    (!other_games[board - 1].size().is_within(EXACT_FOR_SEARCHES))
                        .then_some(DEFAULT_SAMPLE as u64)
                }
                None => None,
            },
            _ => None,
        }
    }

    /// None if the run has no such figure. A learner with no vote has no score.
    pub fn observe(&self, cell: &Cell, record: &RunRecord, threshold: f64) -> Option<Observation> {
        let (first, last) = (&record.history[0], &record.history[record.history.len() - 1]);
        Some(match self.source {
            _ if self.is_of_learner() && !cell.learner_votes() => return None,
            MetricSource::ToConverge(_) if cell.config.training.episodes.is_some() => return None,
            MetricSource::ToConverge(expense) => {
                Observation { value: expense.up_to(last, record), censored: !record.converged? }
            }
            _ if record.custom && self.is_count_of_nodes() => return None,
            MetricSource::Evaluated(..) => Observation::exact(*record.evaluation.get(&*self.name)?),
            MetricSource::Accuracy(read) => Observation::exact(read(last)?.share),
            MetricSource::First(read) => Observation::exact(read(first).share),
            MetricSource::Last(read) => Observation::exact(read(last)),
            MetricSource::Total(expense) => Observation::exact(expense.up_to(last, record)),
            MetricSource::ToThreshold(expense) => {
                let crossing = record.crossing(threshold);
                Observation {
                    value: expense.up_to(crossing.unwrap_or(last), record),
                    censored: crossing.is_none(),
                }
            }
        })
    }
}

impl Expense {
    pub fn up_to(self, row: &Measurement, record: &RunRecord) -> f64 {
        let (nodes, seconds) = record.costs.up_to(row);
        match self {
            Self::Episodes => row.episodes as f64,
            Self::Nodes => nodes.unwrap_or(0) as f64,
            Self::Seconds => seconds.unwrap_or(0.0),
        }
    }
}
