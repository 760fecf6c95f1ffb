//! Studies, with any learners that are written in Python.

use std::path::PathBuf;
use std::sync::Arc;

use nim_arena::Result;
use pyo3::prelude::*;

use crate::job::{self, Caller};
use crate::learners::Learner;
use crate::raised;
use crate::refusal;

#[pyclass(module = "nim_arena._core")]
pub struct Study {
    study: nim_arena::Study,
    /// Each has a name, a version, and a function from a game and a seed to a new learner.
    learners: Vec<(String, String, Arc<Py<PyAny>>)>,
}

impl Study {
    fn of(study: Result<nim_arena::Study>) -> PyResult<Self> {
        Ok(Self { study: study.map_err(raised)?, learners: Vec::new() })
    }

    fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        threads: usize,
        work: impl FnOnce(&nim_arena::Study, &Caller) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (mut study, learners) = (self.study.clone(), self.learners.clone());
        job::run(py, threads, move |caller| {
            caller.on_leaving(study.stopper());
            for (name, version, start) in learners {
                let caller = caller.catching();
                study.add_learner(&name, &version, move |game, seed| {
                    Learner::start(&start, game, seed, &caller)
                })?;
            }
            work(&study, caller)
        })
    }
}

#[pymethods]
impl Study {
    /// With `may_be_training`, a training config is taken as the base of a sweep.
    #[staticmethod]
    fn from_file(path: PathBuf, may_be_training: bool) -> PyResult<Self> {
        match nim_arena::load_config(&path) {
            Ok(base) if may_be_training => Self::of(Ok(nim_arena::Study::new(base))),
            _ => Self::of(nim_arena::Study::from_file(path)),
        }
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        let bad = |cause: String| refusal(format!("the study has a value that no setting can take: {cause}"));
        let tree = serde_json::from_str::<toml::Table>(json).map_err(|cause| bad(cause.to_string()));
        Self::of(tree.and_then(|tree| nim_arena::Study::from_toml(&tree.to_string())))
    }

    fn set(&mut self, key: &str, value: &str) -> PyResult<()> {
        self.study.set(key, value).map_err(raised)
    }

    fn sweep(&mut self, key: &str, values: &str) -> PyResult<()> {
        self.study.sweep(key, values).map_err(raised)
    }

    fn set_seeds(&mut self, seeds: Vec<u64>) -> PyResult<()> {
        self.study.set_seeds(&seeds).map_err(raised)
    }

    fn keep_brains(&mut self) {
        self.study.keep_brains();
    }

    fn add_learner(&mut self, name: String, version: String, start: Py<PyAny>) {
        self.learners.push((name, version, Arc::new(start)));
    }

    fn add_network(&mut self, name: &str, version: &str, make: Py<PyAny>) -> PyResult<()> {
        self.study.add_network(name, version, crate::networks::maker(make)).map_err(raised)
    }

    fn cautions(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.work(py, 1, |study, _| study.cautions())
    }

    /// Returns the runs that failed.
    fn run_shard(
        &self,
        py: Python<'_>,
        folder: PathBuf,
        shard: (usize, usize),
        progress: Option<Py<PyAny>>,
        threads: usize,
    ) -> PyResult<Vec<String>> {
        let progress = progress.map(Arc::new);
        self.work(py, threads, move |study, caller| {
            study.run_shard(folder, shard.0, shard.1, |done, pending| {
                if let Some(progress) = progress.clone() {
                    // If it raises, the caller leaves and stops the study.
                    let _ = caller.ask(move |py| progress.call1(py, (done, pending)).map(drop));
                }
            })
        })
    }

    /// Returns the runs that are missing.
    fn report(&self, py: Python<'_>, folder: PathBuf, threads: usize) -> PyResult<Vec<String>> {
        self.work(py, threads, move |study, _| Ok(study.report(folder)?.missing))
    }
}
