//! Agents, ours or a Python function's, and the calls that measure them.

use std::path::PathBuf;
use std::sync::Arc;

use nim_arena::{
    Agent, BattleOptions, Decision, EvalOptions, EvalSettings, Move, Position, Reply, Respondent, Result,
    Rng, VerifyOptions, outside_agent,
};
use pyo3::prelude::*;

use crate::games::Game;
use crate::job::{self, Caller};
use crate::json;
use crate::refusal;

#[derive(Clone)]
pub enum Kind {
    Ours(Arc<nim_arena::Recipe>),
    /// From a list of positions to each one's answer, as text and as an [`Answer`]. It has any stated version.
    Function(Arc<Py<PyAny>>, Option<String>),
}

/// An agent that has not yet been given a game.
#[pyclass(frozen, module = "nim_arena._core")]
pub struct Recipe(pub Kind);

#[pymethods]
impl Recipe {
    #[staticmethod]
    fn named(py: Python<'_>, name: String) -> PyResult<Self> {
        job::run(py, 1, move |_| Ok(Self(Kind::Ours(Arc::new(name.parse()?)))))
    }

    #[staticmethod]
    fn of_function(function: Py<PyAny>, version: String) -> Self {
        Self(Kind::Function(Arc::new(function), Some(version).filter(|version| !version.is_empty())))
    }

    #[staticmethod]
    fn identity(name: &str) -> PyResult<String> {
        nim_arena::Recipe::identity(name).map_err(crate::raised)
    }

    #[staticmethod]
    fn name_of_file(path: PathBuf) -> PyResult<String> {
        nim_arena::Recipe::name_of_file(path).map_err(crate::raised)
    }

    fn learner(&self) -> Option<String> {
        if let Kind::Ours(recipe) = &self.0 { recipe.brain().map(nim_arena::Brain::learner) } else { None }
    }

    fn home(&self) -> Option<Game> {
        if let Kind::Ours(recipe) = &self.0 { recipe.home().map(Game::of_stored) } else { None }
    }
}

impl Kind {
    pub fn agent(&self, game: &nim_arena::Game, caller: &Caller) -> Result<Box<dyn Agent>> {
        let caller = caller.clone();
        match self {
            Self::Function(function, version) => Ok(outside_agent(Arc::new(Function {
                function: Arc::clone(function),
                version: version.clone(),
                caller,
            }))),
            Self::Ours(recipe) => {
                let agent = recipe.agent(game)?;
                if let Some(warning) = recipe.warning(game) {
                    caller.warn(warning)?;
                }
                Ok(Box::new(Stoppable { agent, caller }))
            }
        }
    }

    /// One thread calls a function in a fixed order, so that one with state or chance is reproducible too.
    pub fn threads(&self, wanted: usize) -> usize {
        if matches!(self, Self::Function(..)) { 1 } else { wanted }
    }
}

/// A Python function from a game to a [`Recipe`], for an agent that is given before its game is known.
#[derive(Clone)]
pub struct Maker(Arc<Py<PyAny>>);

impl Maker {
    pub fn new(function: Py<PyAny>) -> Self {
        Self(Arc::new(function))
    }

    pub fn agent(&self, game: &nim_arena::Game, caller: &Caller) -> Result<Box<dyn Agent>> {
        let (function, given) = (Arc::clone(&self.0), Game(game.clone()));
        let kind = caller
            .ask(move |py| Ok(function.call1(py, (given,))?.cast_bound::<Recipe>(py)?.get().0.clone()))?;
        kind.agent(game, caller)
    }
}

#[derive(Clone)]
struct Stoppable {
    agent: Box<dyn Agent>,
    caller: Caller,
}

impl Agent for Stoppable {
    fn decide(&mut self, game: &nim_arena::Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.caller.check().and_then(|()| self.agent.decide(game, position, rng))
    }

    fn choose(&mut self, game: &nim_arena::Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        self.caller.check().and_then(|()| self.agent.choose(game, position, rng))
    }

    fn is_instant(&self) -> bool {
        self.agent.is_instant()
    }

    fn is_instant_on(&self, game: &nim_arena::Game) -> bool {
        self.agent.is_instant_on(game)
    }

    fn adapts(&self) -> bool {
        self.agent.adapts()
    }

    fn observe(&mut self, game: &nim_arena::Game, position: &Position, action: Move) {
        self.agent.observe(game, position, action);
    }

    fn respondent(&self) -> Option<&dyn Respondent> {
        self.agent.respondent().map(|_| self as &dyn Respondent)
    }
}

impl Respondent for Stoppable {
    fn answer(&self, game: &nim_arena::Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>> {
        self.caller.check()?;
        self.agent.respondent().map_or(Ok(Vec::new()), |respondent| respondent.answer(game, questions))
    }

    fn version(&self) -> Option<&str> {
        self.agent.respondent()?.version()
    }
}

struct Function {
    function: Arc<Py<PyAny>>,
    version: Option<String>,
    caller: Caller,
}

impl Respondent for Function {
    fn answer(&self, game: &nim_arena::Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>> {
        let (function, rules) = (Arc::clone(&self.function), game.rules());
        let boards = questions.iter().map(|piles| nim_arena::Game::new(piles, game.play(), rules.clone()));
        let boards = boards.collect::<Result<Vec<_>>>()?;
        let shown = Vec::from_iter(boards.iter().cloned().map(Game));
        let answers: Vec<(String, Answer)> =
            self.caller.ask(move |py| function.call1(py, (shown,))?.extract(py))?;
        let reply = |((text, answer), board): (_, &nim_arena::Game)| {
            let action = match answer {
                Answer::Result(result) => Ok(board.find_move_to(&result)?.step()),
                Answer::Position((position,)) => Ok(board.find_move_to_position(&position)?.step()),
                Answer::Illegal(problem) => Err(problem),
            };
            Ok(Reply::new(text, action))
        };
        answers.into_iter().zip(&boards).map(reply).collect()
    }

    fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }
}

#[derive(FromPyObject)]
enum Answer {
    /// The piles that it leaves or, in a game of texts, the position.
    Result(Vec<u64>),
    Position((String,)),
    Illegal(String),
}

#[pyfunction]
pub fn choose(py: Python<'_>, recipe: &Recipe, game: &Game, seed: u64) -> PyResult<String> {
    let (kind, game) = (recipe.0.clone(), game.0.clone());
    job::run(py, 1, move |caller| {
        if game.is_over(&game.start()) {
            return Err(refusal(format!("{game} is over, so there is no move to choose")));
        }
        let action = kind.agent(&game, caller)?.choose(&game, &game.start(), &mut Rng::new(seed))?;
        Ok(json(&game.place(action)))
    })
}

#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    recipe: &Recipe,
    game: &Game,
    seed: u64,
    playouts: Option<u64>,
) -> PyResult<String> {
    let (kind, game) = (recipe.0.clone(), game.0.clone());
    job::run(py, 1, move |caller| {
        let mut analysis = nim_arena::analyze(&mut *kind.agent(&game, caller)?, &game, &mut Rng::new(seed))?;
        playouts.iter().try_for_each(|&playouts| analysis.add_playouts(&game, playouts, seed))?;
        Ok(json(&analysis))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct EvalRequest {
    /// The library's own, as JSON.
    settings: String,
    check_order: bool,
    log: Option<(PathBuf, String)>,
    /// Each as a text in the game's notation.
    positions: Option<Vec<String>>,
    listed: Option<Py<PositionList>>,
}

/// The positions of a file, or the rows of a dataset.
#[pyclass(frozen, module = "nim_arena._core")]
pub struct PositionList(nim_arena::PositionList);

#[pymethods]
impl PositionList {
    #[staticmethod]
    fn from_file(path: PathBuf) -> PyResult<Self> {
        nim_arena::PositionList::from_file(path).map(Self).map_err(crate::raised)
    }

    #[staticmethod]
    fn from_lines(lines: String) -> Self {
        Self(nim_arena::PositionList::new("positions", lines))
    }

    fn game(&self) -> PyResult<Option<Game>> {
        Ok(self.0.game().map_err(crate::raised)?.map(Game))
    }
}

#[pyfunction]
pub fn move_numbers(text: &str) -> PyResult<Vec<u64>> {
    nim_arena::move_numbers(text).map_err(crate::raised)
}

impl EvalRequest {
    fn options(self, game: &nim_arena::Game) -> Result<EvalOptions> {
        let settings = serde_json::from_str(&self.settings).and_then(serde_json::from_value::<EvalSettings>);
        let settings = settings.map_err(|cause| refusal(cause.to_string()))?;
        let read = |text: &String| {
            Ok(nim_arena::Game::from_position(text, game.play(), game.rules().clone())?.start())
        };
        let positions =
            self.positions.map(|texts| texts.iter().map(read).collect::<Result<_>>()).transpose()?;
        let mut options = EvalOptions {
            positions,
            log: self.log,
            check_order: self.check_order,
            ..settings.options(game)?
        };
        self.listed.iter().try_for_each(|list| options.read_positions(&list.get().0, game))?;
        Ok(options)
    }
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    recipe: &Recipe,
    game: &Game,
    settings: EvalRequest,
    threads: usize,
) -> PyResult<String> {
    let (kind, game) = (recipe.0.clone(), game.0.clone());
    job::run(py, kind.threads(threads), move |caller| {
        let evaluation = nim_arena::evaluate(&*kind.agent(&game, caller)?, &game, &settings.options(&game)?)?;
        evaluation
            .order_check
            .iter()
            .filter_map(|check| check.warning())
            .try_for_each(|text| caller.warn(text))?;
        Ok(json(&evaluation))
    })
}

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    recipe: &Recipe,
    game: &Game,
    budget: Option<u64>,
    seed: u64,
    threads: usize,
) -> PyResult<String> {
    let (kind, game, mut options) = (recipe.0.clone(), game.0.clone(), VerifyOptions::default());
    (options.budget, options.seed) = (budget, seed);
    job::run(py, kind.threads(threads), move |caller| {
        Ok(json(&nim_arena::verify(&*kind.agent(&game, caller)?, &game, &options)?))
    })
}

#[pyfunction]
pub fn battle(
    py: Python<'_>,
    first: &Recipe,
    second: &Recipe,
    game: &Game,
    games: u64,
    seed: u64,
    threads: usize,
) -> PyResult<String> {
    let (first, second, game, mut options) =
        (first.0.clone(), second.0.clone(), game.0.clone(), BattleOptions::default());
    (options.games, options.seed) = (games, seed);
    job::run(py, first.threads(second.threads(threads)), move |caller| {
        Ok(json(&nim_arena::battle(
            &*first.agent(&game, caller)?,
            &*second.agent(&game, caller)?,
            &game,
            &options,
        )?))
    })
}
