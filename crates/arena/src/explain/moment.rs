//! The rule search at one point of training.

use serde::Serialize;

use super::monoid::explain_as_monoid;
use agents::laws::predictions::Predictions;
use agents::laws::search;
use agents::values::ValueFunction;
use games::error::Result;

/// The best formula at one point of training.
#[derive(Serialize)]
pub struct Moment {
    pub episodes: u64,
    pub learned_accuracy: f64,
    pub found: bool,
    pub fit: f64,
    pub rule: Option<String>,
}

impl Moment {
    pub fn new(values: &dyn ValueFunction, episodes: u64, learned_accuracy: f64) -> Self {
        let ranking = search::rank(&Predictions::new(values));
        let rule = ranking.found().map(|best| best.rule.clone());
        Self { episodes, learned_accuracy, found: rule.is_some(), fit: ranking.fit(), rule }
    }
}

/// The monoid or the automaton at one point of training. Its order is its elements or states, and 0 if none was found.
#[derive(Serialize)]
pub struct LawMoment {
    pub episodes: u64,
    pub learned_accuracy: f64,
    pub order: usize,
    pub proved: bool,
}

impl LawMoment {
    pub fn of_automaton(values: &dyn ValueFunction, episodes: u64, learned_accuracy: f64) -> Result<Self> {
        let found = super::automaton::explain_as_automaton(values)?.automaton;
        let (order, proved) = found.map_or((0, false), |automaton| (automaton.states, automaton.proved));
        Ok(Self { episodes, learned_accuracy, order, proved })
    }

    pub fn of_monoid(values: &dyn ValueFunction, episodes: u64, learned_accuracy: f64) -> Result<Self> {
        let found = explain_as_monoid(values)?.monoid;
        let (order, proved) = found.map_or((0, false), |monoid| (monoid.order, monoid.proved));
        Ok(Self { episodes, learned_accuracy, order, proved })
    }
}
