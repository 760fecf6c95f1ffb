//! A learner that is written in Python. `_learners.py` gives it every method that is called here.

use std::path::Path;
use std::sync::Arc;

use nim_arena::{Agent, Counted, CustomLearner, Result};
use pyo3::prelude::*;

use crate::agents::Maker;
use crate::games::Game;
use crate::job::Caller;

pub struct Learner {
    object: Arc<Py<PyAny>>,
    act: Maker,
    caller: Caller,
}

impl Learner {
    pub fn start(
        start: &Arc<Py<PyAny>>,
        game: &nim_arena::Game,
        seed: u64,
        caller: &Caller,
    ) -> Result<Box<dyn CustomLearner>> {
        let (start, game) = (Arc::clone(start), Game(game.clone()));
        let (act, object) = caller.ask(move |py| {
            let object = start.call1(py, (game, seed))?;
            Ok((object.getattr(py, "recipe")?, object))
        })?;
        Ok(Box::new(Self { object: Arc::new(object), act: Maker::new(act), caller: caller.clone() }))
    }

    /// Returns whether the user's learner has that method.
    fn call(
        &self,
        method: &'static str,
        argument: impl for<'py> IntoPyObject<'py> + Send + 'static,
    ) -> Result<bool> {
        let object = Arc::clone(&self.object);
        self.caller.ask(move |py| object.call_method1(py, method, (argument,))?.extract(py))
    }
}

impl CustomLearner for Learner {
    fn train(&mut self, episodes: u64) -> Result<()> {
        self.call("train", episodes).map(drop)
    }

    fn agent(&self, game: &nim_arena::Game) -> Result<Box<dyn Agent>> {
        self.act.agent(game, &self.caller)
    }

    fn hold_out(&mut self, positions: &[Vec<u64>]) -> Result<bool> {
        self.call("hold_out", positions.to_vec())
    }

    fn fit(&mut self, dataset: &Path) -> Result<bool> {
        self.call("fit", dataset.to_owned())
    }

    fn counted(&self) -> Result<Counted> {
        let object = Arc::clone(&self.object);
        self.caller.ask(move |py| {
            let (episodes, opponents, boards): (_, _, Vec<Py<Game>>) =
                object.call_method0(py, "counted")?.extract(py)?;
            Ok(Counted {
                episodes,
                opponents,
                boards: boards.iter().map(|board| board.get().0.clone()).collect(),
            })
        })
    }

    fn save(&self, folder: &Path) -> Result<()> {
        self.call("save", folder.to_owned()).map(drop)
    }
}
