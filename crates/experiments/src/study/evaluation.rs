//! A study's `[evaluate]` section: further scores of each run's final agent, on its own board and on others.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::statistics::Contrast;
use crate::study::named_agents::{self, read_agents};
use agents::config::{Config, ValueKind, plain, recognise};
use arena::battle::{BattleOptions, battle};
use arena::brain::Brain;
use arena::own_games::own_games;
use arena::roster::{Recipe, load_agent};
use arena::score::Score;
use arena::score::accuracy::{Coverage, EvalOptions};
use arena::score::evaluation::{MAX_SAMPLE, evaluate_until, score_small_positions};
use arena::verify::report::Verdict;
use arena::verify::{MAX_BUDGET, VerifyOptions, verify_until};
use games::Game;
use games::agent::Agent;
use games::error::{Result, bad_input, require};
use games::parallel::Stop;
use games::text;
use solver::Oracle;

const MAX_BOARDS: usize = 20;
/// How many games the blunder rate is taken from.
const GAMES: u64 = 200;
const MAX_OWN_GAMES: u64 = 1_000_000;

/// It is part of each run's id, so a key that is not set must be left out of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct EvaluateSpec {
    /// The boards besides each run's own.
    pub boards: Vec<Value>,
    pub agent: ScoredAgent,
    pub verify: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// Further agents' names, by their labels.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub agents: BTreeMap<String, String>,
    /// How many positions each accuracy is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<u64>,
    /// How many games each agent plays against itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_games: Option<u64>,
    /// The seed of every measure, in place of each run's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ScoredAgent {
    /// The table or network with no search.
    #[default]
    Learner,
    Whole,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Accuracy,
    SmallAccuracy,
    BlunderRate,
    Unrefuted,
    OwnMoves,
    FlawlessGames,
}

/// One measure of one agent on one board.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub measure: Measure,
    /// Board 0 is the run's own.
    pub board: usize,
    /// The label of one of `agents`, or None for the section's `agent`.
    pub agent: Option<&'a str>,
}

impl Column<'_> {
    pub fn name(self) -> String {
        let board = (self.board > 0).then(|| format!("board_{}", self.board));
        text::join(board.as_deref().into_iter().chain(self.agent).chain([self.measure.words().0]), "_")
    }

    pub fn label(self) -> String {
        text::join(self.agent.into_iter().chain([self.measure.words().1]), " ")
    }
}

impl Measure {
    /// Its name in a column and in a sentence.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Accuracy => ("accuracy", "accuracy"),
            Self::SmallAccuracy => ("small_accuracy", "small-position accuracy"),
            Self::BlunderRate => ("blunder_rate", "blunder rate"),
            Self::Unrefuted => ("unrefuted", "runs unrefuted"),
            Self::OwnMoves => ("own_moves", "own moves"),
            Self::FlawlessGames => ("flawless_games", "flawless games"),
        }
    }

    pub fn contrast(self) -> Contrast {
        match self {
            Self::Accuracy | Self::SmallAccuracy | Self::OwnMoves | Self::FlawlessGames => {
                Contrast::Difference
            }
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
            let key = recognise(
                typed,
                &["boards", "agent", "agents", "verify", "budget", "sample", "own_games", "seed"],
            )?;
            let count =
                |least, most| ValueKind::Count(least, most).read(key, value).map(|count| count.as_u64());
            match key {
                "boards" => spec.boards = read_boards(value)?,
                "agent" => {
                    let choices = [("learner", ScoredAgent::Learner), ("whole", ScoredAgent::Whole)];
                    spec.agent =
                        text::choose(&plain(value), &choices).map_err(|cause| cause.within("agent"))?;
                }
                "verify" => spec.verify = ValueKind::Switch.read("verify", value)? == true,
                "agents" => spec.agents = read_agents(value).map_err(|cause| cause.within("agents"))?,
                "budget" => spec.budget = count(1, MAX_BUDGET)?,
                "sample" => spec.sample = count(1, MAX_SAMPLE)?,
                "own_games" => spec.own_games = count(1, MAX_OWN_GAMES)?,
                _ => spec.seed = count(0, i64::MAX as u64)?,
            }
        }
        require!(spec.verify || spec.budget.is_none(), "the budget is that of verify; add verify = true");
        require!(
            spec.sample.is_none() || !spec.agents.is_empty() || !spec.boards.is_empty(),
            "the sample is that of agents and boards; add one, or set measure.sample for training's own measures"
        );
        Ok(spec)
    }

    /// Board by board: the measures of `agent`, and then each measure of all the `agents`.
    pub fn columns(&self) -> Vec<Column<'_>> {
        use Measure::*;
        let of_own_games = self.own_games.iter().flat_map(|_| [OwnMoves, FlawlessGames]);
        let mut columns = Vec::new();
        for board in 0..=self.boards.len() {
            // Training has already measured the accuracy on board 0.
            let measures = (board > 0).then_some(Accuracy).into_iter().chain([SmallAccuracy, BlunderRate]);
            let measures = measures.chain(self.verify.then_some(Unrefuted)).chain(of_own_games.clone());
            columns.extend(measures.map(|measure| Column { measure, board, agent: None }));
            for measure in [Accuracy].into_iter().chain(of_own_games.clone()) {
                columns.extend(self.agents.keys().map(|label| Column { measure, board, agent: Some(label) }));
            }
        }
        columns
    }

    /// For a title. A run of equal piles is counted.
    pub fn board_name(&self, number: usize) -> String {
        match &self.boards[number - 1] {
            Value::Array(piles) if piles.len() > 4 && piles.iter().all(|pile| *pile == piles[0]) => {
                format!("{} piles of {}", piles.len(), piles[0])
            }
            Value::Array(piles) if piles.len() > 8 => {
                format!("[{},{},...,{}]", piles[0], piles[1], piles[piles.len() - 1])
            }
            Value::Object(game) => text::join(game.values().map(plain), " "),
            board => plain(board),
        }
    }

    /// The other boards, with the rules and the convention of `home` unless they name their own.
    pub fn games(&self, home: &Game, base: &Config) -> Result<Vec<Game>> {
        let mut games = Vec::<Game>::new();
        for board in &self.boards {
            let mut config =
                Config { game: home.clone(), catalog: base.catalog.clone(), ..Config::default() };
            let section = if board.is_object() { board.clone() } else { json!({ "piles": board }) };
            config.merge(&json!({ "game": section })).map_err(|cause| cause.within("boards"))?;
            let game = config.game;
            let is_new = games.iter().all(|other| {
                (other.start(), other.play(), other.rules()) != (game.start(), game.play(), game.rules())
            });
            require!(is_new, "the board {} is listed twice; keep one", game.shown_board());
            games.push(game);
        }
        Ok(games)
    }

    /// The agent that a column's label stands for.
    pub fn recipe(&self, label: Option<&str>, brain: &Brain) -> Result<Recipe> {
        match (label, self.agent) {
            (Some(label), _) => named_agents::recipe(&self.agents[label], Some(brain)),
            (None, ScoredAgent::Learner) => Ok(Recipe::learned(brain.clone())),
            (None, ScoredAgent::Whole) => Ok(Recipe::whole(brain.clone())),
        }
    }

    /// The columns of the agent that has `label`, by name. One that does not exist on its board is left out.
    pub fn score(
        &self,
        label: Option<&str>,
        agent_for: &dyn Fn(&Game) -> Result<Box<dyn Agent>>,
        config: &Config,
        others: &[Game],
        stop: &Stop,
    ) -> Result<BTreeMap<String, Score>> {
        let games = Vec::from_iter([config.game()].into_iter().chain(others));
        let seed = self.seed.unwrap_or(config.seed);
        let mut scores = BTreeMap::new();
        for column in self.columns().into_iter().filter(|column| column.agent == label) {
            let game = games[column.board];
            let score =
                agent_for(game).and_then(|agent| self.take(column.measure, &*agent, game, seed, stop));
            let score = score.map_err(|cause| cause.within(format!("evaluating on {game}")))?;
            scores.extend(score.map(|score| (column.name(), score)));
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
        let coverage = self.sample.map_or(Coverage::Auto, Coverage::Sample);
        let options =
            EvalOptions { coverage, seed, mistakes: 0, small_positions: false, ..EvalOptions::default() };
        let against_itself =
            || own_games(agent, game, &BattleOptions { games: self.own_games.unwrap_or(0), seed }, stop);
        let share = match measure {
            Measure::Accuracy => return Ok(Some(evaluate_until(agent, game, &options, stop)?.score())),
            Measure::SmallAccuracy => {
                score_small_positions(agent, game, &options, stop)?.map(|small| small.accuracy)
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
            Measure::OwnMoves => against_itself()?.winning_moves,
            Measure::FlawlessGames => Some(against_itself()?.flawless),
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
