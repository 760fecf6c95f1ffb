//! The benchmark suite, with any agents and learners that are written in Python.

use std::path::PathBuf;
use std::sync::Arc;

use nim_arena::Suite;
use pyo3::prelude::*;

use crate::agents::Maker;
use crate::brains::Brain;
use crate::learners::Learner;
use crate::{job, json, networks};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Entry {
    row: String,
    /// `named`, `fixed`, `network`, `rewards` or `supervised`.
    kind: String,
    /// A named agent's name, or the version that a function states, which may be empty.
    version: String,
    make: Option<Py<PyAny>>,
    /// With whether it searches.
    brain: Option<(Py<Brain>, bool)>,
    tasks: Vec<String>,
    batch: usize,
    /// What is declared of it.
    uses: Vec<(String, String)>,
    /// Those of a network.
    settings: Vec<(String, String)>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    quick: bool,
    development: bool,
    seeds: Option<u64>,
    tasks: Vec<String>,
    baselines: bool,
    shard: Option<(usize, usize)>,
    threads: usize,
}

/// Returns the jobs that failed and, unless it did a shard, the results.
#[pyfunction]
pub fn suite(
    py: Python<'_>,
    entries: Vec<Entry>,
    folder: PathBuf,
    settings: Settings,
) -> PyResult<(Vec<String>, Option<String>)> {
    job::run(py, settings.threads, move |caller| {
        let mut suite = if settings.quick { Suite::quick() } else { Suite::full() };
        suite.set_tasks(&settings.tasks);
        suite.set_baselines(settings.baselines);
        suite.set_development(settings.development);
        settings.seeds.into_iter().for_each(|count| suite.set_seeds(count));
        caller.on_leaving(suite.stopper());
        for Entry { row, kind, version, make, brain, tasks, batch, uses, settings } in entries {
            let caller = caller.catching();
            match make {
                None if let Some((brain, searches)) = brain => {
                    suite.enter_brain(&row, &brain.get().0, searches)
                }
                None => suite.enter(&row, &version)?,
                Some(make) if kind == "fixed" => {
                    let maker = Maker::new(make);
                    suite
                        .enter_agent((&row, &version), &tasks, batch, move |game| maker.agent(game, &caller));
                }
                Some(make) if kind == "network" => {
                    let mut config = nim_arena::Config::default();
                    networks::configure(&mut config, &settings, true)?;
                    config.set_network(networks::maker(make))?;
                    suite.enter_config((&row, &version), &tasks, config)?;
                }
                Some(make) => {
                    let make = Arc::new(make);
                    let start = move |game: &_, seed| Learner::start(&make, game, seed, &caller);
                    suite.enter_learner((&row, &version), &tasks, kind == "supervised", start);
                }
            }
            uses.iter().try_for_each(|(key, words)| suite.declare(&row, key, words))?;
        }
        match settings.shard {
            Some((number, count)) => Ok((suite.run_shard(folder, number, count)?, None)),
            None => suite.run(folder).map(|results| (results.missing.clone(), Some(json(&results)))),
        }
    })
}
