//! The agent that plays greedily by learned values, and the settings of tabular learning. The update rule is
//! in `learners/table/update.rs`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::learner_settings::LearnerSettings;

use crate::ensemble::{Ballot, LearnedVoter};
use crate::table::TableLayout;
use crate::values::ValueFunction;
use games::agent::decision::{Decision, best_moves};
use games::agent::{Agent, moves_to_score};
use games::error::Result;
use games::rng::Rng;
use games::{Game, Position};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QSettings {
    /// The step size α.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub learning_rate: f64,
    /// The discount γ.
    #[schemars(range(min = 0, max = 1))]
    pub discount: f64,
    /// Whether the table has a value for each position or for each move.
    pub table: TableLayout,
    /// The update rule.
    pub algorithm: Algorithm,
    /// λ, the decay of the eligibility traces. With 0 there are none.
    #[schemars(range(min = 0, max = 1))]
    pub lambda: f64,
}

/// The update rule.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    QLearning,
    Sarsa,
    ExpectedSarsa,
    DoubleQ,
    MonteCarlo,
}

impl Default for QSettings {
    fn default() -> Self {
        Self {
            learning_rate: 0.1,
            discount: 0.95,
            table: TableLayout::Afterstate,
            algorithm: Algorithm::QLearning,
            lambda: 0.0,
        }
    }
}

/// Plays the move with the highest learned value, with no search.
#[derive(Clone)]
pub struct QAgent(pub Arc<dyn ValueFunction>);

impl Agent for QAgent {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        moves_to_score(game, position)?;
        let (scores, mut tied) = (self.0.scores(game, position), Vec::new());
        self.0.check()?;
        let decision = Decision::of_one(self.0.name(), &scores, vec![0], rng);
        best_moves(decision.scores(), &mut tied);
        Ok(decision.choosing_among(tied, rng))
    }

    fn is_instant(&self) -> bool {
        true
    }
}

impl LearnedVoter for QAgent {
    fn values(&self) -> &dyn ValueFunction {
        &*self.0
    }

    fn searches(&self) -> bool {
        false
    }

    fn check(&self, _: &Game) -> Result<()> {
        Ok(())
    }

    fn ballot(&mut self, game: &Game, position: &Position, _: &mut Rng) -> Ballot {
        Ballot { scores: self.0.scores(game, position), preferences: None, nodes: 0 }
    }
}

impl LearnerSettings for QSettings {
    fn names(&self) -> [&'static str; 2] {
        ["q", "table"]
    }

    /// Larger boards take larger rounds: threads stay busy, and the table still changes little in one.
    fn round_size(&self, positions: &dyn Fn() -> f64) -> u64 {
        1 << ((positions() / 64.0) as u64).clamp(8, 4_096).ilog2()
    }

    fn evolved_ranges(&self) -> &'static str {
        "q.learning_rate = [0.01, 1]\nq.discount = [0.5, 1]\ntraining.epsilon_decay = [0.9, 1]\n\
         ensemble = { q = [0.01, 1], mcts = [0.01, 1], minimax = [0.01, 1] }"
    }

    fn plots(&self) -> &'static [&'static str] {
        &["table-growth"]
    }
}
