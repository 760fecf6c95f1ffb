//! Training, storing and reading brains.

use std::path::PathBuf;
use std::sync::Arc;

use nim_arena::{Config, Result, Rng, Training};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::agents::{Kind, Maker, Recipe};
use crate::games::Game;
use crate::job::{self, Caller};
use crate::json;
use crate::{networks, refusal};

/// Rows times columns, at eight bytes each.
const MAX_CELLS: usize = 250_000_000;

#[pyclass(frozen, module = "nim_arena._core")]
pub struct Brain(pub nim_arena::Brain);

/// Columns of 64-bit integers, and then one of doubles, all in native byte order.
type Columns<'py> = (Vec<Bound<'py, PyBytes>>, Bound<'py, PyBytes>);

/// Rows of some leading integers, a position's piles padded with 0, and one number.
struct Sheet {
    integers: Vec<Vec<u8>>,
    numbers: Vec<u8>,
}

impl Sheet {
    /// Sized for `rows` rows, or refused.
    fn new(rows: usize, columns: usize) -> Result<Self> {
        if rows.saturating_mul(columns + 1) > MAX_CELLS {
            return Err(refusal(format!(
                "that table would have {rows} rows of {} numbers, and the limit is {MAX_CELLS} in all; \
                 use analyze() on the positions that you need",
                columns + 1
            )));
        }
        Ok(Self {
            integers: (0..columns).map(|_| Vec::with_capacity(8 * rows)).collect(),
            numbers: Vec::with_capacity(8 * rows),
        })
    }

    fn push(&mut self, leading: &[u64], piles: &[u64], number: f32) {
        let cells = leading.iter().chain(piles).chain(std::iter::repeat(&0));
        self.integers.iter_mut().zip(cells).for_each(|(column, cell)| column.extend(cell.to_ne_bytes()));
        self.numbers.extend(f64::from(number).to_ne_bytes());
    }

    fn columns(self, py: Python<'_>) -> Columns<'_> {
        (
            self.integers.into_iter().map(|column| PyBytes::new(py, &column)).collect(),
            PyBytes::new(py, &self.numbers),
        )
    }
}

fn most_piles(brain: &nim_arena::Brain) -> usize {
    brain.values().map(|(position, _)| position.piles().len()).max().unwrap_or(0)
}

#[pymethods]
impl Brain {
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let brain = self.0.clone();
        job::run(py, 1, move |_| Ok(brain.save(path)))?.map_err(|cause| match cause {
            nim_arena::Error::Input(_) => crate::raised(cause),
            _ => PyOSError::new_err(cause.to_string()),
        })
    }

    fn recipe(&self, searches: bool) -> Recipe {
        let recipe = if searches { nim_arena::Recipe::whole } else { nim_arena::Recipe::learned };
        Recipe(Kind::Ours(std::sync::Arc::new(recipe(self.0.clone()))))
    }

    fn checksum(&self) -> String {
        self.0.checksum()
    }

    fn converged(&self) -> Option<bool> {
        self.0.converged()
    }

    fn learner(&self) -> String {
        self.0.learner()
    }

    fn opponent(&self) -> Option<Self> {
        self.0.opponent().map(Self)
    }

    fn game(&self) -> Game {
        Game::of_stored(self.0.config().game())
    }

    fn config(&self) -> String {
        json(self.0.config())
    }

    fn episodes(&self) -> u64 {
        self.0.episodes()
    }

    fn history(&self) -> String {
        json(&self.0.history())
    }

    /// Each tensor's name, its rows and columns, and its 32-bit floats in native byte order.
    fn tensors<'py>(&self, py: Python<'py>) -> Vec<(&'static str, [usize; 2], Bound<'py, PyByteArray>)> {
        let bytes = |values: &[f32]| PyByteArray::new(py, bytemuck::cast_slice(values));
        self.0.tensors().map(|(name, shape, values)| (name, shape, bytes(values))).collect()
    }

    fn train_to(
        &self,
        py: Python<'_>,
        episodes: u64,
        opponent: Option<(String, Py<PyAny>)>,
        progress: Option<Py<PyAny>>,
        threads: usize,
    ) -> PyResult<Self> {
        let brain = self.0.clone();
        job::run(py, threads, move |caller| {
            let training = match opponent {
                None => Training::resume(brain, episodes)?,
                Some((name, maker)) => {
                    let agent = Maker::new(maker).agent(brain.config().game(), caller)?;
                    Training::resume_against(brain, episodes, &name, agent)?
                }
            };
            finish(training, progress, caller)
        })
    }

    /// Each non-terminal position's piles, and its value.
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Columns<'py>> {
        let brain = self.0.clone();
        let sheet = job::run(py, 1, move |caller| {
            let mut sheet = Sheet::new(brain.values().count(), most_piles(&brain))?;
            for (position, value) in brain.values() {
                caller.check()?;
                sheet.push(&[], position.piles(), value.unwrap_or(f32::NAN));
            }
            Ok(sheet)
        });
        Ok(sheet?.columns(py))
    }

    /// Each move's size, take and part, its position's piles, and its score.
    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Columns<'py>> {
        let brain = self.0.clone();
        let sheet = job::run(py, 1, move |caller| {
            let (game, mut agent, mut rng) = (brain.config().game(), brain.learned_agent(), Rng::new(1));
            let rows = brain
                .values()
                .map(|(position, _)| Ok(game.moves(&position)?.len()))
                .sum::<Result<usize>>()?;
            let mut sheet = Sheet::new(rows, 3 + most_piles(&brain))?;
            for (position, _) in brain.values() {
                caller.check()?;
                for (action, &score) in
                    game.moves(&position)?.iter().zip(agent.decide(game, &position, &mut rng)?.scores())
                {
                    let part = if action.parts().count() > 1 { action.parts().min().unwrap_or(0) } else { 0 };
                    sheet.push(&[action.size(), action.take(), part], position.piles(), score);
                }
            }
            Ok(sheet)
        });
        Ok(sheet?.columns(py))
    }
}

/// Trains to the end. `progress` gets the episodes so far, the goal and the latest measurement whenever one changes.
fn finish(mut training: Training, progress: Option<Py<PyAny>>, caller: &Caller) -> Result<Brain> {
    let (progress, mut told, mut more) = (progress.map(Arc::new), None, true);
    caller.on_leaving(training.stopper());
    // With no episodes left to play, the warnings wait for the final measurement, on which some depend.
    let warned = if training.episodes() < training.goal() { training.warnings() } else { Vec::new() };
    warned.iter().cloned().try_for_each(|warning| caller.warn(warning))?;
    while more {
        caller.check()?;
        more = training.step()?;
        let standing = (training.episodes(), training.history().len());
        if let Some((progress, latest)) = progress.clone().zip(training.history().last())
            && told.replace(standing) != Some(standing)
        {
            let news = (training.episodes(), training.goal(), json(latest));
            caller.ask(move |py| progress.call1(py, news).map(drop))?;
        }
    }
    for warning in training.warnings().into_iter().filter(|warning| !warned.contains(warning)) {
        caller.warn(warning)?;
    }
    Ok(Brain(training.into_brain()))
}

#[pyfunction]
pub fn train(
    py: Python<'_>,
    file: Option<PathBuf>,
    settings: Vec<(String, String)>,
    network: Option<Py<PyAny>>,
    opponent: Option<(String, Py<PyAny>)>,
    progress: Option<Py<PyAny>>,
    threads: usize,
) -> PyResult<Brain> {
    job::run(py, threads, move |caller| {
        let mut config = file.as_ref().map_or_else(|| Ok(Config::default()), nim_arena::load_config)?;
        networks::configure(&mut config, &settings, network.is_some() && file.is_none())?;
        network.into_iter().try_for_each(|make| config.set_network(networks::maker(make)))?;
        if let Some((name, maker)) = opponent {
            config.set_opponent(&name, Maker::new(maker).agent(config.game(), caller)?)?;
        }
        finish(Training::start(&config)?, progress, caller)
    })
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf) -> PyResult<Brain> {
    job::run(py, 1, move |_| nim_arena::Brain::load(path).map(Brain))
}

#[pyfunction]
pub fn import_streamlit(py: Python<'_>, path: PathBuf, agent: u64) -> PyResult<(Brain, String)> {
    job::run(py, 0, move |_| {
        let (brain, entries) = nim_arena::import_streamlit(path, agent)?;
        Ok((Brain(brain), json(&entries)))
    })
}

/// The explanation, and the accuracy of its rule.
#[pyfunction]
pub fn explain(
    py: Python<'_>,
    brain: &Brain,
    out: Option<PathBuf>,
    seed: u64,
    threads: usize,
) -> PyResult<(String, Option<f64>)> {
    let brain = brain.0.clone();
    job::run(py, threads, move |_| {
        let explanation = nim_arena::explain_laws(&brain, seed)?;
        out.map_or(Ok(()), |path| explanation.save_rule(path))?;
        Ok((json(&explanation), explanation.formula.as_ref().and_then(|formula| formula.accuracy())))
    })
}

#[pyfunction]
pub fn explain_monoid(py: Python<'_>, brain: &Brain, out: Option<PathBuf>) -> PyResult<String> {
    let brain = brain.0.clone();
    job::run(py, 1, move |_| {
        let explanation = nim_arena::explain_monoid(&brain)?;
        out.map_or(Ok(()), |path| explanation.save_rule(path))?;
        Ok(json(&explanation))
    })
}

#[pyfunction]
pub fn explain_automaton(py: Python<'_>, brain: &Brain, out: Option<PathBuf>) -> PyResult<String> {
    let brain = brain.0.clone();
    job::run(py, 1, move |_| {
        let explanation = nim_arena::explain_automaton(&brain)?;
        out.map_or(Ok(()), |path| explanation.save_rule(path))?;
        Ok(json(&explanation))
    })
}

#[pyfunction]
pub fn quotient(py: Python<'_>, rules: String, upto: Option<u64>, budget: u64) -> PyResult<String> {
    job::run(py, 1, move |_| Ok(json(&nim_arena::misere_quotient(&rules.parse()?, upto, budget)?)))
}

#[pyfunction]
pub fn compare(py: Python<'_>, runs: Vec<PathBuf>, out: Option<PathBuf>) -> PyResult<String> {
    job::run(py, 0, move |_| {
        let comparison = nim_arena::compare(&runs)?;
        out.map(|folder| comparison.save(folder)).transpose()?;
        Ok(json(&comparison))
    })
}
