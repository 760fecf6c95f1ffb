//! A run in a few figures.

use serde::Serialize;

use super::{Costs, Measurement, State};
use crate::agents::learned::Label;
use crate::arena::interval::wilson;
use crate::game::Game;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Summary {
    pub game: Game,
    pub seed: u64,
    pub learner: Label,
    /// Whether what minimax proved was among its targets.
    pub taught: bool,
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
pub(crate) struct Crossing {
    pub learned_accuracy: f64,
    pub episodes: Option<u64>,
    pub search_nodes: Option<u64>,
    pub cpu_seconds: Option<f64>,
}

impl Costs {
    /// The search nodes and CPU seconds up to a measurement.
    pub fn up_to(&self, row: &Measurement) -> (Option<u64>, Option<f64>) {
        self.at(row.episodes).map(|cost| (row.mcts_nodes + cost.minimax_nodes, cost.cpu_seconds)).unzip()
    }
}

impl Summary {
    /// None before the first measurement.
    pub fn of(state: &State, costs: &Costs) -> Option<Self> {
        let (first, last) = (state.history.first()?, state.history.last()?);
        let crossing = |&threshold: &f64| {
            let row = state.history.iter().find(|row| row.learned_accuracy >= threshold);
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
            game: state.config.game().clone(),
            seed: state.config.0.seed,
            learner: state.label(),
            taught: state.config.0.ensemble.teach && state.config.0.ensemble.minimax > 0.0,
            last: last.clone(),
            zero_shot_accuracy: state.config.0.training.from.path().map(|_| first.learned_accuracy),
            untrained_accuracy: first.acting_accuracy,
            acting_interval: (!last.acting_exact)
                .then(|| wilson(last.acting_accuracy, last.acting_positions)),
            table_capacity: state.learner.table_capacity(),
            network_weights: state.learner.network_weights(),
            search_nodes,
            cpu_seconds,
            opponent: state.rival.as_ref().and_then(|rival| rival.history.last().cloned()),
            thresholds: state.config.0.measure.thresholds.iter().map(crossing).collect(),
        })
    }
}
