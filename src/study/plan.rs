//! A study spelt out: a cell for each variant at each point of the grid, and a run for each seed of a cell.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::spec::{FORMAT_VERSION, MAX_RUNS, Settings, Spec};
use super::store::Record;
use crate::brain::{launch, sources};
use crate::error::{Result, require};
use crate::parallel::Stop;
use crate::training::Config;
use crate::training::opponent;
use crate::{files, text};

const MAX_CELLS: u64 = 25_000;

pub(crate) struct Plan {
    pub spec: Spec,
    pub cells: Vec<Cell>,
}

pub(crate) struct Cell {
    pub variant: String,
    /// Its point of the grid.
    pub point: Settings,
    pub config: Config,
    /// The cell that it is compared with, which may be itself.
    pub baseline: usize,
    /// The settings that affect its results and differ from the defaults. Keys that later releases add
    /// will be at their defaults, so stored results keep their names.
    identity: String,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub cell: usize,
    pub seed: u64,
}

/// A run as people and scripts see it.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct RunName {
    pub id: String,
    pub variant: String,
    pub grid: Settings,
    pub seed: u64,
    /// Why it failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Plan {
    pub fn new(mut spec: Spec) -> Result<Self> {
        spec.pin_sources()?;
        let points: usize = spec.grid.iter().map(|(_, values)| values.len()).product();
        let cell_count = points as u64 * spec.variants.len() as u64;
        let runs = cell_count as f64 * spec.seeds.len() as f64;
        require!(
            runs <= MAX_RUNS as f64 && cell_count <= MAX_CELLS,
            "the study has {} runs ({} variants × {} grid points × {} seeds); the limits are {} runs, and {} \
             variants × grid points. Use fewer, or split the study",
            text::big_count(runs),
            spec.variants.len(),
            text::count(points as u64),
            text::count(spec.seeds.len() as u64),
            text::count(MAX_RUNS),
            text::count(MAX_CELLS)
        );
        let (mut cells, mut first_with_game) = (Vec::<Cell>::new(), HashMap::new());
        let mut first_runnable = HashMap::new();
        for point in (0..points).map(|number| grid_point(&spec, number)) {
            let first_here = cells.len();
            for (variant, settings) in &spec.variants {
                let mut config = spec.base.clone();
                settings.iter().chain(&point).try_for_each(|(key, value)| config.set_value(key, value))?;
                if !config.0.measure.thresholds.contains(&spec.threshold) {
                    config.0.measure.thresholds.push(spec.threshold);
                }
                let same_game = *first_with_game.entry(config.game().to_string()).or_insert(cells.len());
                if let Some(earlier) = cells.get(same_game) {
                    // Shares one index between them.
                    config.0.game = earlier.config.game().clone();
                }
                // With no variants to compare, the points of the grid are compared with the first that can run.
                let baseline = match first_runnable.get(&same_game) {
                    _ if spec.variants.len() > 1 => first_here + spec.baseline,
                    Some(&first) => first,
                    None => {
                        first_runnable.extend(config.check().is_ok().then_some((same_game, cells.len())));
                        cells.len()
                    }
                };
                cells.push(Cell {
                    variant: variant.clone(),
                    point: point.clone(),
                    identity: identity(&config),
                    config,
                    baseline,
                });
            }
        }
        Ok(Self { spec, cells })
    }

    /// Cell by cell, so that each shard gets its share of the slow ones.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        (0..self.cells.len()).flat_map(|cell| self.spec.seeds.iter().map(move |&seed| Run { cell, seed }))
    }

    pub fn run_count(&self) -> usize {
        self.cells.len() * self.spec.seeds.len()
    }

    pub fn config(&self, run: Run) -> Config {
        let mut config = self.cells[run.cell].config.clone();
        config.0.seed = run.seed;
        config
    }

    /// A hash of all that decides the run's result, so a changed setting never finds an old result.
    pub fn id(&self, run: Run) -> String {
        format!("run-{}", files::checksum(&format!("{} seed={}", self.cells[run.cell].identity, run.seed)))
    }

    /// Why each cell that cannot run cannot, found before any work. It is an error only if none can.
    pub fn unrunnable(&self) -> Result<Vec<RunName>> {
        let problems: Vec<_> = self
            .cells
            .iter()
            .enumerate()
            .filter_map(|(number, cell)| Some((number, launch::check(&cell.config).err()?)))
            .collect();
        if problems.len() == self.cells.len() {
            return Err(problems[0].1.clone());
        }
        let named = |(cell, error): (usize, crate::Error)| {
            self.name(Run { cell, seed: self.spec.seeds[0] }, Some(error.to_string()))
        };
        Ok(problems.into_iter().map(named).collect())
    }

    pub fn work(&self, run: Run, stop: &Stop) -> Result<Record> {
        let mut trainer = launch::start(&self.config(run))?;
        trainer.finish(stop)?;
        Ok(Record {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            id: self.id(run),
            history: trainer.state.history,
            costs: trainer.costs,
        })
    }

    pub fn name(&self, run: Run, error: Option<String>) -> RunName {
        let cell = &self.cells[run.cell];
        RunName {
            id: self.id(run),
            variant: cell.variant.clone(),
            grid: cell.point.clone(),
            seed: run.seed,
            error,
        }
    }
}

/// The last key of the grid changes fastest.
fn grid_point(spec: &Spec, mut number: usize) -> Settings {
    let mut point = Vec::new();
    for (key, values) in spec.grid.iter().rev() {
        point.push((key.clone(), values[number % values.len()].clone()));
        number /= values.len();
    }
    point.into_iter().rev().collect()
}

/// The settings that affect a run's results and differ from the defaults.
pub(crate) fn identity(config: &Config) -> String {
    let matters =
        |key: &str| !matches!(key, "seed" | "training.checkpoint_seconds" | "training.memory_limit_mib");
    let mut config = config.clone();
    let training = &mut config.0.training;
    training.from = sources::identity(sources::FROM, &training.from);
    training.opponent = sources::identity(opponent::KEY, &training.opponent);
    let changed = config.differences(&Config::default()).into_iter().filter(|(key, ..)| matters(key));
    let mut settings: Vec<(String, Value)> = changed.map(|(key, value, _)| (key, value)).collect();
    settings.sort_by(|a, b| a.0.cmp(&b.0));
    json!(settings).to_string()
}

/// A value without the quotes that JSON gives a word.
pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(crate) fn describe_settings<'a>(settings: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    text::join(settings.into_iter().map(|(key, value)| format!("{key}={}", plain(value))), " ")
}

impl std::fmt::Display for RunName {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [self.variant.clone(), describe_settings(&self.grid), format!("seed={}", self.seed)];
        out.write_str(&text::join(parts.iter().filter(|part| !part.is_empty()), " "))?;
        self.error.iter().try_for_each(|error| write!(out, " failed: {error}"))
    }
}
