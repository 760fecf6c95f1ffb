//! A study expanded in full: a cell for each variant at each point of the grid, and a run for each seed of a cell.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::json;

pub(crate) use super::cell::{Cell, describe_settings};
use super::evaluation::check_board;
use super::metrics::Metric;
use super::record::RunRecord;
use super::spec::{FORMAT_VERSION, MAX_RUNS, StudySpec};
use crate::folders::STUDY_FOLDER;
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use crate::study::named_agents;
use agents::config::Config;
use agents::config::migrations::agent_names;
use agents::config::sweep::Overrides;
use agents::net::own_model::ModelMaker;
use arena::brain::Measurement;
use arena::training::custom::{CustomLearner, relevant_settings};
use arena::training::launch;
use arena::training::sources::run_identity;
use arena::training::warnings::shared_warnings;
use games::Game;
use games::error::{Error, Result, bad_input, require};
use games::{files, text};

const MAX_CELLS: u64 = 25_000;

pub struct StudyPlan {
    pub spec: StudySpec,
    pub cells: Vec<Cell>,
    /// The combinations that no agent can have, each with the reason. They are no part of the study.
    pub left_out: Vec<(String, Error)>,
    /// For each of the spec's custom learners that the calling program has given.
    pub starters: HashMap<String, Starter>,
    /// The ids of the runs of those learners that this call has trained.
    pub trained: Arc<Mutex<HashSet<String>>>,
}

pub type Start = dyn Fn(&Game, u64) -> Result<Box<dyn CustomLearner>> + Send + Sync;

/// Makes an untrained learner, or a network for our trainer, for a game and a seed.
#[derive(Clone)]
pub enum Starter {
    Learner(Arc<Start>),
    Network(ModelMaker),
}

impl std::fmt::Debug for Starter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Starter")
    }
}

#[derive(Debug, Clone, Copy)]
pub struct StudyRun {
    pub cell: usize,
    pub seed: u64,
}

/// A run as people and scripts see it.
#[derive(Debug, Clone, Serialize)]
pub struct RunName<'a> {
    pub id: String,
    pub variant: &'a str,
    pub grid: &'a Overrides,
    pub seed: u64,
    /// Why it failed, if it did.
    pub error: Option<String>,
}

impl StudyPlan {
    pub fn new(mut spec: StudySpec) -> Result<Self> {
        spec.take_game_of_sources()?;
        spec.pin_sources()?;
        spec.clean_boards()?;
        let points: usize = spec.grid.iter().map(|(_, values)| values.len()).product();
        let cell_count = points as u64 * spec.variants.len() as u64;
        let runs = cell_count as f64 * spec.seeds.len() as f64;
        let shape = format!("{} variants × {} grid points", spec.variants.len(), text::count(points as u64));
        require!(
            runs <= MAX_RUNS as f64,
            "the study has {} runs ({shape} × {} seeds), and the limit is {} runs; use fewer, or split the study",
            text::big_count(runs),
            text::count(spec.seeds.len() as u64),
            text::count(MAX_RUNS)
        );
        require!(
            cell_count <= MAX_CELLS,
            "the study has {} cells ({shape}), and the limit is {} cells; use fewer, or split the study",
            text::count(cell_count),
            text::count(MAX_CELLS)
        );
        let (mut cells, mut first_with_game) = (Vec::<Cell>::new(), HashMap::new());
        let (mut first_runnable, mut first_alike) = (HashMap::new(), HashMap::new());
        let mut left_out = Vec::new();
        for point_number in 0..points {
            let (point, first_here) = (grid_point(&spec, point_number), cells.len());
            for (variant, settings) in &spec.variants {
                let mut config = spec.base.clone();
                config.merge(&settings.clone().into_iter().chain(point.clone()).collect())?;
                if !config.measure.thresholds.contains(&spec.threshold) {
                    config.measure.thresholds.push(spec.threshold);
                }
                let custom = spec.custom_learners.get(variant).map(|version| {
                    let fixed = version.strip_prefix(named_agents::FIXED).map(agent_names::identity);
                    format!(
                        " learner={}",
                        json!(fixed.map_or(version.clone(), |name| named_agents::FIXED.to_owned() + &name))
                    )
                });
                if spec.has_own_trainer(variant) {
                    config = relevant_settings(&config);
                }
                if let Err(cause) = config.check_possible() {
                    let name = if spec.variants.len() > 1 { variant.as_str() } else { "" };
                    left_out.push((format!("{name} {}", describe_settings(&point)).trim().to_owned(), cause));
                    continue;
                }
                let identify = |config: &Config| run_identity(config) + custom.as_deref().unwrap_or("");
                let same_game = *first_with_game.entry(config.game().to_string()).or_insert(cells.len());
                if let Some(earlier) = cells.get(same_game) {
                    // Cells with the same game share one index.
                    config.game = earlier.config.game().clone();
                }
                // With no variants to compare, the points of the grid are compared with the first that can run.
                let baseline = match first_runnable.get(&same_game) {
                    _ if spec.variants.len() > 1 => first_here,
                    Some(&first) => first,
                    None => {
                        first_runnable.extend(config.check().is_ok().then_some((same_game, cells.len())));
                        cells.len()
                    }
                };
                let same_as = *first_alike.entry(identify(&config.effective())).or_insert(cells.len());
                let mut identity = identify(&config);
                identity
                    .extend(spec.evaluate.iter().map(|evaluate| format!(" evaluate={}", json!(evaluate))));
                let other_games = match (cells.get(same_game), &spec.evaluate) {
                    (Some(earlier), _) => Arc::clone(&earlier.other_games),
                    (None, Some(evaluate)) => evaluate.games(config.game(), &spec.base)?.into(),
                    (None, None) => Arc::default(),
                };
                cells.push(Cell {
                    variant: variant.clone(),
                    point: point.clone(),
                    point_number,
                    is_custom: custom.is_some(),
                    identity,
                    other_games,
                    config,
                    baseline,
                    same_as,
                });
            }
            let is_baseline =
                |cell: &Cell| spec.variants.len() > 1 && cell.variant == spec.variants[spec.baseline].0;
            if let Some(place) = cells[first_here..].iter().position(is_baseline) {
                cells[first_here..].iter_mut().for_each(|cell| cell.baseline = first_here + place);
            }
        }
        if cells.is_empty() {
            return Err(left_out.swap_remove(0).1);
        }
        Ok(Self { spec, cells, left_out, starters: HashMap::new(), trained: Arc::default() })
    }

    /// What a report leads with: the primary measure, or else how well the whole agent plays and what it cost to get there.
    pub fn headline_metrics(&self) -> Vec<Metric> {
        let configs = || self.cells.iter().filter(|cell| cell.learner_votes()).map(|cell| &cell.config);
        let names: &[&str] = match &self.spec.primary {
            Some(primary) => &[primary],
            None if configs().any(|config| config.training.episodes.is_none()) => {
                &["acting_accuracy", "episodes_to_converge", "cpu_seconds_to_converge"]
            }
            // The threshold is of the learner alone, so it speaks for the whole agent only where no search votes.
            None if self.cells.iter().all(|cell| cell.is_custom || !cell.config.vote().searches()) => {
                &["acting_accuracy", "episodes_to_threshold"]
            }
            None => &["acting_accuracy"],
        };
        names.iter().filter_map(|name| self.spec.metric(name).ok()).collect()
    }

    /// What to say of the combinations that are left out, if any are.
    pub fn describe_left_out(&self) -> Option<String> {
        let ((name, cause), others) = self.left_out.split_first()?;
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(" and {} more", text::count(others.len() as u64))
        };
        Some(format!("Left out as impossible: `{name}`{more} ({cause})."))
    }

    /// Each cell that is compared, with the cell that it is set against.
    pub fn compared_cells(&self) -> Vec<[usize; 2]> {
        if self.spec.comparisons.is_empty() {
            let against_baseline =
                self.cells.iter().enumerate().map(|(number, cell)| [number, cell.baseline]);
            return against_baseline.filter(|[number, baseline]| number != baseline).collect();
        }
        let mut pairs = Vec::new();
        let mut first = 0;
        for here in self.cells.chunk_by(|a, b| a.point_number == b.point_number) {
            let find =
                |variant: usize| here.iter().position(|cell| cell.variant == self.spec.variants[variant].0);
            pairs.extend(
                self.spec
                    .comparisons
                    .iter()
                    .filter_map(|&[own, other]| Some([first + find(own)?, first + find(other)?])),
            );
            first += here.len();
        }
        pairs
    }

    /// A cell's variant and its point of the grid, without what all the cells share.
    pub fn short_name(&self, cell: usize) -> String {
        let cell = &self.cells[cell];
        let varies =
            |key: &String| self.spec.grid.iter().any(|(swept, values)| swept == key && values.len() > 1);
        match describe_settings(cell.point.iter().filter(|(key, _)| varies(key))) {
            point if point.is_empty() => cell.variant.clone(),
            point if self.spec.variants.len() == 1 => point,
            point => format!("{} {point}", cell.variant),
        }
    }

    /// Cell by cell, so that each shard gets its share of the slow ones.
    pub fn runs(&self) -> impl Iterator<Item = StudyRun> {
        (0..self.cells.len())
            .flat_map(|cell| self.spec.seeds.iter().map(move |&seed| StudyRun { cell, seed }))
    }

    pub fn run_count(&self) -> usize {
        self.cells.len() * self.spec.seeds.len()
    }

    pub fn config(&self, run: StudyRun) -> Config {
        let mut config = self.cells[run.cell].config.clone();
        config.seed = run.seed;
        config
    }

    /// The reason for each cell that cannot run, found before any work starts. It is an error only if no cell can
    /// run.
    pub fn unrunnable(&self) -> Result<Vec<RunName<'_>>> {
        let problems: Vec<_> = self
            .cells
            .iter()
            .enumerate()
            .filter_map(|(number, cell)| {
                let own = if cell.is_custom {
                    check_board(cell.config.game())
                } else {
                    launch::check(&cell.config)
                };
                Some((number, own.and_then(|()| cell.check_other_games()).err()?))
            })
            .collect();
        if problems.len() == self.cells.len() {
            return Err(problems[0].1.clone());
        }
        let named = |(cell, error): (usize, Error)| {
            self.name(StudyRun { cell, seed: self.spec.seeds[0] }, Some(error.to_string()))
        };
        Ok(problems.into_iter().map(named).collect())
    }

    /// Settings that have no effect, sources from another game, and cells that are one experiment.
    pub fn warnings(&self) -> Vec<String> {
        let variants = self.spec.variants.iter().flat_map(|(_, settings)| settings.keys());
        let varied = self.spec.grid.iter().map(|(key, _)| key).chain(variants).cloned();
        let takes_settings = |cell: &&Cell| !self.spec.has_own_trainer(&cell.variant);
        let mut warnings =
            shared_warnings(self.cells.iter().filter(takes_settings).map(|cell| &cell.config), varied);
        let is_own_baseline = |&(number, cell): &(usize, &Cell)| {
            number != cell.baseline && cell.same_as == self.cells[cell.baseline].same_as
        };
        let repeats = || self.cells.iter().enumerate().filter(|&(number, cell)| cell.same_as != number);
        // A duplicate cell that is compared with its own original is the most likely to mislead.
        if let Some((_, example)) = repeats().find(is_own_baseline).or_else(|| repeats().next()) {
            warnings.push(format!(
                "{} of the {} cells repeat another, as they differ from it only in settings that have no effect \
                 there: `{example}` is the same experiment as `{}`. Holm's correction counts each comparison once",
                text::count(repeats().count() as u64),
                text::count(self.cells.len() as u64),
                self.cells[example.same_as]
            ));
        }
        warnings
    }

    pub fn starter(&self, cell: &Cell) -> Result<Starter> {
        if let Some(name) = self.spec.custom_learners[&cell.variant].strip_prefix(named_agents::FIXED) {
            let recipe = named_agents::recipe(name, None)?;
            return Ok(Starter::Learner(Arc::new(move |_, _| {
                Ok(Box::new(named_agents::Fixed(recipe.clone())))
            })));
        }
        self.starters.get(&cell.variant).cloned().ok_or_else(|| {
            bad_input!(
                "{} is a learner from a program, and no file can start one; run the study from that program",
                text::quote(&cell.variant)
            )
        })
    }

    pub fn name(&self, run: StudyRun, error: Option<String>) -> RunName<'_> {
        let cell = &self.cells[run.cell];
        RunName { id: self.id(run), variant: &cell.variant, grid: &cell.point, seed: run.seed, error }
    }
}

impl Jobs for StudyPlan {
    type Job = StudyRun;
    type Record = RunRecord;

    fn read_record(stored: &[u8]) -> serde_json::Result<RunRecord> {
        agents::config::migrations::added_keys::STUDY_RUN.parse(stored)
    }

    fn id(&self, run: StudyRun) -> String {
        format!("run-{}", files::checksum(&format!("{} seed={}", self.cells[run.cell].identity, run.seed)))
    }

    fn is_whole(&self, run: StudyRun, record: &RunRecord) -> bool {
        let episodes = |row: Option<&Measurement>| row.map(|row| row.episodes);
        let goal = self.cells[run.cell].config.training.episodes;
        let end =
            goal.or(record.costs.total.map(|total| total.episodes).filter(|_| record.converged.is_some()));
        record.format_version == FORMAT_VERSION
            && record.id == self.id(run)
            && episodes(record.history.first()) == Some(0)
            && episodes(record.history.last()) == end
            && record.history.is_sorted_by(|earlier, later| earlier.episodes < later.episodes)
            && record.history.len() == record.costs.measured.len()
            && record.history.iter().all(|row| record.costs.at(row.episodes).is_some())
    }
}

/// The last key of the grid changes fastest.
fn grid_point(spec: &StudySpec, mut number: usize) -> Overrides {
    let mut point = Vec::new();
    for (key, values) in spec.grid.iter().rev() {
        point.push((key.clone(), values[number % values.len()].clone()));
        number /= values.len();
    }
    point.into_iter().rev().collect()
}

impl std::fmt::Display for RunName<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [self.variant.to_owned(), describe_settings(self.grid), format!("seed={}", self.seed)];
        out.write_str(&text::join(parts.iter().filter(|part| !part.is_empty()), " "))?;
        self.error.iter().try_for_each(|error| write!(out, " failed: {error}"))
    }
}

impl Plan for StudyPlan {
    fn jobs(&self) -> impl Iterator<Item = StudyRun> {
        self.runs()
    }

    fn to_stored(&self) -> String {
        format!("{}{}", STUDY_FOLDER.header, self.spec.to_toml())
    }

    fn read(store: &Store) -> Result<Self> {
        require!(
            store.plan_path().exists(),
            "{} has no {}; give the folder that `study` or `tournament` wrote to",
            store.folder.display(),
            STUDY_FOLDER.plan
        );
        Self::new(StudySpec::from_file(&store.plan_path())?)
    }

    fn games(&self) -> Vec<games::Game> {
        let trained = Vec::from_iter(self.cells.iter().map(|cell| cell.config.game.clone()));
        let others = self
            .spec
            .evaluate
            .iter()
            .flat_map(|evaluate| trained.iter().flat_map(|home| evaluate.games(home, &self.spec.base)));
        [vec![self.spec.base.game.clone()], others.flatten().collect(), trained].concat()
    }

    fn check_report(&self, store: &Store) -> Result<()> {
        let outputs = store.report().dry_run();
        crate::report::study::write(&super::analysis::StudyResults::gather(self, store), &[], &outputs)?;
        outputs.commit().map(drop)
    }
}
