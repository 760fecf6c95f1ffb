//! A study's `[evaluate]` section: further scores of each run's final agent, on its own board and on others.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::agents::Agent;
use crate::arena::battle::{BattleOptions, battle};
use crate::arena::score::Score;
use crate::arena::score::accuracy::EvalOptions;
use crate::arena::score::evaluation::{evaluate_until, score_small_positions};
use crate::arena::verify::report::Verdict;
use crate::arena::verify::{MAX_BUDGET, VerifyOptions, verify_until};
use crate::brain::Brain;
use crate::config::{Config, ValueKind, plain, recognise};
use crate::error::{Result, bad_input, require};
use crate::experiments::statistics::Contrast;
use crate::game::Game;
use crate::parallel::Stop;
use crate::roster::{Recipe, load_agent};
use crate::text;
use crate::theory::Oracle;

const MAX_BOARDS: usize = 20;
/// How many games the blunder rate is taken from.
const GAMES: u64 = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct EvaluateSpec {
    /// The boards besides each run's own.
    pub boards: Vec<Value>,
    pub agent: ScoredAgent,
    pub verify: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ScoredAgent {
    /// The table or network with no search.
    #[default]
    Learner,
    Whole,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Accuracy,
    SmallAccuracy,
    BlunderRate,
    Unrefuted,
}

impl Measure {
    /// Its column. Board 0 is the run's own.
    pub fn name(self, board: usize) -> String {
        let name = match self {
            Self::Accuracy => "accuracy",
            Self::SmallAccuracy => "small_accuracy",
            Self::BlunderRate => "blunder_rate",
            Self::Unrefuted => "unrefuted",
        };
        if board == 0 { name.to_owned() } else { format!("board_{board}_{name}") }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::SmallAccuracy => "small-position accuracy",
            Self::BlunderRate => "blunder rate",
            Self::Unrefuted => "runs unrefuted",
        }
    }

    pub fn contrast(self) -> Contrast {
        match self {
            Self::Accuracy | Self::SmallAccuracy => Contrast::Difference,
            Self::BlunderRate => Contrast::DifferenceInErrors,
            Self::Unrefuted => Contrast::DifferenceOfMeans,
        }
    }
}

impl EvaluateSpec {
    pub fn read(section: &Value) -> Result<Self> {
        let form = || bad_input!("write it as a table, such as [evaluate] and then verify = true");
        let mut spec = Self::default();
        for (typed, value) in section.as_object().ok_or_else(form)? {
            match recognise(typed, &["boards", "agent", "verify", "budget"])? {
                "boards" => spec.boards = read_boards(value)?,
                "agent" => {
                    let choices = [("learner", ScoredAgent::Learner), ("whole", ScoredAgent::Whole)];
                    spec.agent =
                        text::choose(&plain(value), &choices).map_err(|cause| cause.within("agent"))?;
                }
                "verify" => spec.verify = ValueKind::Switch.read("verify", value)? == true,
                _ => spec.budget = ValueKind::Count(1, MAX_BUDGET).read("budget", value)?.as_u64(),
            }
        }
        require!(spec.verify || spec.budget.is_none(), "the budget is that of verify; add verify = true");
        Ok(spec)
    }

    /// What is measured on a board. Training has already measured the accuracy on board 0.
    pub fn measures(&self, board: usize) -> impl Iterator<Item = Measure> + use<> {
        let (accuracy, unrefuted) =
            ((board > 0).then_some(Measure::Accuracy), self.verify.then_some(Measure::Unrefuted));
        accuracy.into_iter().chain([Measure::SmallAccuracy, Measure::BlunderRate]).chain(unrefuted)
    }

    /// The other boards, with the rules and the convention of `home`.
    pub fn games(&self, home: &Game) -> Result<Vec<Game>> {
        let mut games = Vec::<Game>::new();
        for board in &self.boards {
            let game = home
                .with_piles(&home.rules().read_setting(board)?)
                .map_err(|cause| cause.within("boards"))?;
            let is_new = games.iter().all(|other| other.start() != game.start());
            require!(is_new, "the board {} is listed twice; keep one", game.shown_board());
            games.push(game);
        }
        Ok(games)
    }

    pub fn recipe(&self, brain: &Brain) -> Recipe {
        match self.agent {
            ScoredAgent::Learner => Recipe::learned(brain.clone()),
            ScoredAgent::Whole => Recipe::whole(brain.clone()),
        }
    }

    /// Each measure by its name. One that does not exist for this agent and board is left out.
    pub fn score(
        &self,
        agent_for: &dyn Fn(&Game) -> Result<Box<dyn Agent>>,
        config: &Config,
        others: &[Game],
        stop: &Stop,
    ) -> Result<BTreeMap<String, Score>> {
        let mut scores = BTreeMap::new();
        for (board, game) in [config.game()].into_iter().chain(others).enumerate() {
            for measure in self.measures(board) {
                let score =
                    agent_for(game).and_then(|agent| self.take(measure, &*agent, game, config.seed, stop));
                let score = score.map_err(|cause| cause.within(format!("evaluating on {game}")))?;
                scores.extend(score.map(|score| (measure.name(board), score)));
            }
        }
        Ok(scores)
    }

    fn take(
        &self,
        measure: Measure,
        agent: &dyn Agent,
        game: &Game,
        seed: u64,
        stop: &Stop,
    ) -> Result<Option<Score>> {
        stop.check()?;
        let options = EvalOptions { seed, mistakes: 0, small_positions: false, ..EvalOptions::default() };
        let share = match measure {
            Measure::Accuracy => return Ok(Some(evaluate_until(agent, game, &options, stop)?.score())),
            Measure::SmallAccuracy => {
                score_small_positions(agent, game, &Oracle::new(game)?, u64::MAX, &options, stop)?
                    .map(|small| small.accuracy)
            }
            Measure::BlunderRate => {
                let result = battle(
                    agent,
                    &*load_agent("optimal", game)?,
                    game,
                    &BattleOptions { games: GAMES, seed },
                )?;
                // Against perfect play, the agent has a won position in just the games that it plays on the winning side.
                result.blunders.map(|[thrown_away, _]| thrown_away as f64 / (GAMES / 2) as f64)
            }
            Measure::Unrefuted => {
                let found =
                    verify_until(agent, game, &VerifyOptions { seed, budget: self.budget }, stop, &|_| ())?;
                Some(f64::from(found.verdict != Verdict::Refuted))
            }
        };
        Ok(share.map(|share| Score { share, sample: None }))
    }
}

/// Refuses a board that no trained agent could be scored on, before any training.
pub(super) fn check_board(game: &Game) -> Result<()> {
    let checked = game
        .check_playable()
        .and_then(|()| game.listed_move_count(&game.start()))
        .and_then(|_| Oracle::new(game));
    checked.map(drop).map_err(|cause| cause.within(format!("evaluating on {game}")))
}

fn read_boards(boards: &Value) -> Result<Vec<Value>> {
    let listed = match boards {
        Value::Array(listed) if listed.len() < 2 || !listed.iter().all(Value::is_number) => listed.as_slice(),
        Value::String(_) => std::slice::from_ref(boards),
        _ => {
            return Err(bad_input!(
                "boards must be a list of boards, such as [[1, 3, 5, 7], \"1,3,...,31\"]"
            ));
        }
    };
    require!(listed.len() <= MAX_BOARDS, "{} boards are too many; the limit is {MAX_BOARDS}", listed.len());
    Ok(listed.to_vec())
}
