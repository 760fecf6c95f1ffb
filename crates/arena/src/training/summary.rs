//! A run in a few figures.

use serde::Serialize;

use super::convergence;
use super::costs::Costs;
use crate::brain::{Brain, Measurement};
use crate::interval::wilson;
use agents::learners::Label;
use games::Game;

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub game: Game,
    pub seed: u64,
    pub learner: Label,
    /// Whether its own test said that it was done. None if the run has not ended, or had no test.
    pub converged: Option<bool>,
    /// The same as a sentence, with the reason.
    pub verdict: Option<String>,
    /// Whether it learned what its searches proved.
    pub taught: bool,
    /// Whether the whole agent is more than its learner alone.
    #[serde(skip)]
    pub searches: bool,
    #[serde(skip)]
    pub learner_votes: bool,
    /// The last measurement.
    #[serde(flatten)]
    pub last: Measurement,
    pub untrained_accuracy: f64,
    /// The learned accuracy before episode 1, if the run started from another brain.
    pub zero_shot_accuracy: Option<f64>,
    /// The 95% interval of the acting accuracy, if that is from a sample.
    pub acting_interval: Option<[f64; 2]>,
    pub table_capacity: u64,
    pub network_weights: u64,
    pub search_nodes: Option<u64>,
    pub cpu_seconds: Option<f64>,
    pub thresholds: Vec<Crossing>,
    /// The last measurement of a second learner.
    pub opponent: Option<Measurement>,
}

/// When learned accuracy first reached a threshold, and at what cost. All none if it never did.
#[derive(Debug, Clone, Serialize)]
pub struct Crossing {
    pub learned_accuracy: f64,
    pub episodes: Option<u64>,
    pub search_nodes: Option<u64>,
    pub cpu_seconds: Option<f64>,
}

impl Summary {
    /// None before the first measurement.
    pub fn of(brain: &Brain, costs: &Costs) -> Option<Self> {
        let (first, last) = (brain.history.first()?, brain.history.last()?);
        let crossing = |&threshold: &f64| {
            let row = brain.history.iter().find(|row| row.learned_accuracy >= threshold);
            let (search_nodes, cpu_seconds) = row.map_or((None, None), |row| costs.up_to(row));
            Crossing {
                learned_accuracy: threshold,
                episodes: row.map(|row| row.episodes),
                search_nodes,
                cpu_seconds,
            }
        };
        let (search_nodes, cpu_seconds) = costs.up_to(last);
        Some(Self {
            game: brain.config.game().clone(),
            seed: brain.config.seed,
            learner: brain.label(),
            converged: brain.converged(),
            verdict: convergence::verdict(brain),
            taught: brain.totals.episodes > 0
                && brain.config.ensemble.teach
                && brain.config.vote().teachable_proofs().is_some(),
            searches: brain.config.vote().searches() || brain.config.learner().searches(),
            learner_votes: brain.config.plays_by_learner(),
            last: last.clone(),
            zero_shot_accuracy: brain.config.training.from.path().map(|_| first.learned_accuracy),
            untrained_accuracy: first.acting_accuracy,
            acting_interval: (!last.acting_exact)
                .then(|| wilson(last.acting_accuracy, last.acting_positions)),
            table_capacity: brain.learner.counts().table_capacity,
            network_weights: brain.learner.counts().network_weights,
            search_nodes,
            cpu_seconds,
            opponent: brain.second_learner.as_ref().and_then(|second| second.history.last().cloned()),
            thresholds: brain.config.measure.thresholds.iter().map(crossing).collect(),
        })
    }
}
