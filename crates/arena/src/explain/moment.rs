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

/// The monoid at one point of training. Its order is 0 if none was found.
#[derive(Serialize)]
pub struct MonoidMoment {
    pub episodes: u64,
    pub learned_accuracy: f64,
    pub order: usize,
    pub proved: bool,
}

impl MonoidMoment {
    pub fn new(values: &dyn ValueFunction, episodes: u64, learned_accuracy: f64) -> Result<Self> {
        let found = explain_as_monoid(values)?.monoid;
        let (order, proved) = found.map_or((0, false), |monoid| (monoid.order, monoid.proved));
        Ok(Self { episodes, learned_accuracy, order, proved })
    }
}
