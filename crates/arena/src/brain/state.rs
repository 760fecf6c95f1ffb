//! A trained agent with its config and history.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::measurement::Measurement;
use agents::config::Config;
use agents::ensemble::{Ensemble, LearnedVoter, Vote};
use agents::learners::net::NetLearner;
use agents::learners::vote_weights::VoteWeights;
use agents::learners::{Label, Learner, kinds};
use agents::net::own_model::ValueModel;
use agents::q::QAgent;
use agents::values::ValueFunction;
use games::agent::Agent;
use games::error::{Result, require};
use games::problem::Fix;
use games::text;
use games::{Game, Position, Rules};

/// A trained agent, with the config that made it and the measurements along the way.
// It holds all that a resume needs, and is the same on any machine and any number of threads.
#[derive(Clone)]
pub struct Brain {
    #[doc(hidden)]
    pub config: Config,
    #[doc(hidden)]
    pub learner: Box<dyn Learner>,
    pub(crate) inherited: Inherited,
    /// Present if `ensemble.learn_weights` is set.
    pub(crate) weights: Option<VoteWeights>,
    /// The second learner, if `training.opponent` asks for one.
    #[doc(hidden)]
    pub second_learner: Option<Box<Brain>>,
    #[doc(hidden)]
    pub totals: Totals,
    pub(crate) self_test: SelfTest,
    #[doc(hidden)]
    pub history: Vec<Measurement>,
    /// The Streamlit app's own records, if the brain was imported from it.
    #[doc(hidden)]
    pub imported: Option<Arc<serde_json::Value>>,
}

/// What a run inherits from the brain that it started from, and from that brain's own sources.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inherited {
    /// The rules and the board that each of them trained on. None if some are not known, as in the first format.
    pub boards: Option<Vec<(String, String)>>,
    pub hint: bool,
    /// The source may have trained on this run's held-out positions, so they no longer test generalisation.
    pub saw_held_out: bool,
    /// It is stored as [`Brain::trained_against_optimal`].
    #[serde(skip)]
    pub met_optimal: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub episodes: u64,
    pub moves: u64,
    pub mcts_nodes: u64,
}

/// What the agent's own test of convergence has found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SelfTest {
    /// The positions that failed it when the run ended. None while it goes on, and in a brain of version 0.1.
    pub failing_at_end: Option<u64>,
    /// How many failed when that number last fell by a quarter, and the episode at which it did.
    pub last_gain: Option<(u64, u64)>,
}

impl SelfTest {
    pub fn converged(self) -> Option<bool> {
        self.failing_at_end.map(|failing| failing == 0)
    }
}

impl Brain {
    /// The rules and the boards of its own training and of its sources', if all are known.
    pub(crate) fn boards_seen(&self) -> Option<Vec<(String, String)>> {
        let has_source = self.config.training.from.path().is_some();
        let mut boards = if has_source { self.inherited.boards.clone()? } else { Vec::new() };
        boards.push((self.config.game.rules().to_string(), self.config.game.position()));
        Some(boards)
    }

    /// Whether it, or a brain that it started from, may have trained on any of these positions.
    #[doc(hidden)]
    pub fn may_have_seen(&self, rules: &Rules, positions: &[Position]) -> bool {
        let reaches_one = |(name, board): (String, String)| {
            let game = Game::from_position(&board, self.config.game.play(), rules.clone());
            name.parse().is_ok_and(|own: Rules| own == *rules)
                && game.is_ok_and(|game| positions.iter().any(game.reach()))
        };
        self.boards_seen()
            .map_or(self.config.game.rules() == rules, |boards| boards.into_iter().any(reaches_one))
    }

    #[doc(hidden)]
    pub fn untrained(config: &Config) -> Result<Self> {
        config.check()?;
        if config.is_measured_exactly() {
            config.game.index()?;
        }
        let config = config.clone().resolved();
        Ok(Self {
            learner: kinds::untrained(&config)?,
            inherited: Inherited::default(),
            weights: config.ensemble.learn_weights.then(|| VoteWeights::new(config.ensemble.weights())),
            second_learner: config
                .second_learner()?
                .map(|second| Self::untrained(&second).map(Box::new))
                .transpose()?,
            totals: Totals::default(),
            self_test: SelfTest::default(),
            history: Vec::new(),
            imported: None,
            config,
        })
    }

    /// The settings that it was trained with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// How many episodes it has played.
    pub fn episodes(&self) -> u64 {
        self.totals.episodes
    }

    /// Whether its own test said that it was done when its run ended. None if the run has not ended, or had no test.
    pub fn converged(&self) -> Option<bool> {
        self.self_test.converged()
    }

    /// Its measurements, oldest first.
    pub fn history(&self) -> &[Measurement] {
        &self.history
    }

    /// The whole agent: the learner and the searches, as it was trained. It plays any board that its searches can.
    pub fn agent(&self) -> Box<dyn Agent> {
        Box::new(self.ensemble(self.config.vote(), self.learner.voter(&self.config)))
    }

    /// What it learned alone, with no search.
    pub fn learned_agent(&self) -> Box<dyn Agent> {
        Box::new(QAgent(self.learner.shared_values()))
    }

    /// The kind of learner: `table`, `net`, `value-net` or `value-net-digits`, followed by `-with-hint` if it, or a brain that it started from, had
    /// binary digits as input.
    pub fn learner(&self) -> String {
        self.label().to_string()
    }

    /// The second learner that it was trained against, if it was.
    pub fn opponent(&self) -> Option<Self> {
        self.second_learner.as_deref().cloned()
    }

    /// A network's tensors, each with its stored name, its rows and columns, and its values row
    /// by row. A table has none.
    pub fn tensors(&self) -> impl Iterator<Item = (&'static str, [usize; 2], &[f32])> {
        self.learner.downcast::<NetLearner>().into_iter().flat_map(|learner| learner.network.tensors())
    }

    /// The network that was given to `Config::set_network`, if one was.
    #[doc(hidden)]
    pub fn own_model(&self) -> Option<&dyn ValueModel> {
        Some(&**self.learner.downcast::<NetLearner>()?.network.own.as_ref()?.model)
    }

    /// Each non-terminal position of its board, with its learned value for the player to move. The value is none
    /// where a table has not learned one.
    /// There are none if it is a network whose board is too large to list.
    pub fn values(&self) -> impl Iterator<Item = (Position, Option<f32>)> {
        self.listed_values().into_iter().flat_map(|values| {
            let index = values.index();
            index.ids().filter(|&id| !index.is_over(id)).map(move |id| {
                (
                    index.position(id),
                    (values.has_visited(id) != Some(false)).then(|| values.own_value(id) + 0.0),
                )
            })
        })
    }

    /// Its values, for work that goes through every position of its board.
    #[doc(hidden)]
    pub fn listed_values(&self) -> Result<&dyn ValueFunction> {
        require!(
            self.config.is_measured_exactly(),
            fixes: [Fix::Set {
                purpose: "copy the network to a smaller board, by training its config on fewer piles",
                settings: vec![("training.from", "PATH".to_owned()), ("training.episodes", "0".to_owned())],
            }],
            "this reads every position, and {} has too many",
            self.config.game
        );
        self.config.game.index().map(|_| self.learner.values())
    }

    #[doc(hidden)]
    pub fn label(&self) -> Label {
        kinds::label(&self.config).with_hint(self.inherited.hint)
    }

    /// Whether perfect play has shaped what it learned, in its own run or in one that it started from.
    #[doc(hidden)]
    pub fn trained_against_optimal(&self) -> bool {
        self.inherited.met_optimal
            || text::fold(self.config.training.opponent.name.trim_end_matches(':')) == "optimal"
    }

    /// Gives `vote` the weights that have been learned, if any have.
    pub(crate) fn weigh(&self, vote: &mut Vote) {
        self.weights.iter().for_each(|weights| vote.set_weights(weights.shares));
    }

    pub(crate) fn ensemble(&self, mut vote: Vote, learner: Box<dyn LearnedVoter>) -> Ensemble {
        self.weigh(&mut vote);
        Ensemble::new(vote, learner)
    }
}

impl std::fmt::Debug for Brain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Brain({}, {} episodes)", self.config.game, self.episodes())
    }
}
