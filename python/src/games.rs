//! A game, its moves and its solution.

use std::path::PathBuf;

use nim_arena::{Config, DatasetOptions};
use pyo3::prelude::*;

use crate::{job, json, raised};

#[pyclass(frozen, module = "nim_arena._core")]
pub struct Game(pub nim_arena::Game);

impl Game {
    /// Python gives rules by their name, so that of a game which came with stored work is defined from now on.
    pub fn of_stored(game: &nim_arena::Game) -> Self {
        game.rules().define_stored_name();
        Self(game.clone())
    }
}

#[pymethods]
impl Game {
    /// Each is read as `--set` would read it.
    #[new]
    fn new(piles: Option<&str>, play: &str, rules: &str) -> PyResult<Self> {
        let mut config = Config::default();
        let settings = piles.map(|piles| ("game.piles", piles)).into_iter();
        config
            .set_all(&Vec::from_iter(settings.chain([("game.play", play), ("game.rules", rules)])))
            .map_err(raised)?;
        Ok(Self(config.game().clone()))
    }

    fn settings(&self) -> String {
        json(&self.0)
    }

    fn with_piles(&self, piles: Vec<u64>) -> PyResult<Self> {
        nim_arena::Game::new(&piles, self.0.play(), self.0.rules().clone()).map(Self).map_err(raised)
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.0.rules() == other.0.rules()
    }

    fn is_over(&self) -> bool {
        self.0.is_over(&self.0.start())
    }

    fn moves(&self) -> PyResult<String> {
        Ok(json(&self.0.placed_moves().map_err(raised)?))
    }

    fn find_move(&self, pile: u64, take: u64, part: u64) -> PyResult<String> {
        Ok(json(&self.0.find_move(pile, take, part).map_err(raised)?))
    }

    fn find_move_to(&self, result: Vec<u64>) -> PyResult<String> {
        Ok(json(&self.0.find_move_to(&result).map_err(raised)?))
    }

    fn find_move_to_position(&self, position: &str) -> PyResult<String> {
        Ok(json(&self.0.find_move_to_position(position).map_err(raised)?))
    }

    fn find_move_in(&self, text: &str) -> PyResult<String> {
        Ok(json(&self.0.find_move_in(text).map_err(raised)?))
    }

    fn with_position(&self, position: &str) -> PyResult<Self> {
        nim_arena::Game::from_position(position, self.0.play(), self.0.rules().clone())
            .map(Self)
            .map_err(raised)
    }

    fn is_heap_game(&self) -> bool {
        self.0.rules().is_heap_game()
    }

    fn picture(&self) -> String {
        self.0.picture()
    }

    fn is_textual(&self) -> bool {
        self.0.rules().is_textual()
    }

    fn solve(&self, py: Python<'_>, nimber: bool, threads: usize) -> PyResult<String> {
        let game = self.0.clone();
        job::run(py, threads, move |caller| {
            let goes_on = |_| caller.check().is_ok();
            let solution = if nimber {
                nim_arena::solve_for_nimber(&game, goes_on)
            } else {
                nim_arena::solve_with_progress(&game, goes_on)
            };
            Ok(json(&solution?))
        })
    }

    /// The same under this game's rules, for more piles than a game takes.
    fn solve_piles(&self, py: Python<'_>, piles: Vec<u64>) -> PyResult<String> {
        let game = self.0.clone();
        job::run(py, 1, move |_| Ok(json(&nim_arena::solve_piles(&piles, game.play(), game.rules())?)))
    }

    fn write_dataset(
        &self,
        py: Python<'_>,
        path: PathBuf,
        sample: Option<u64>,
        test_share: f64,
        seed: u64,
        threads: usize,
    ) -> PyResult<String> {
        let (game, mut options) = (self.0.clone(), DatasetOptions::default());
        (options.sample, options.test_share, options.seed) = (sample, test_share, seed);
        job::run(py, threads, move |_| Ok(json(&nim_arena::write_dataset(&game, path, &options)?)))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
