//! A study, from its file to its report.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::folders::STUDY_FOLDER;
use crate::jobs::execute::{JobBatch, JobProgress, Shard};
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use crate::report;
use crate::statistics::Estimate;
use crate::study::analysis::StudyResults;
use crate::study::named_agents::{NETWORK, UNVERSIONED};
use crate::study::plan::{Starter, StudyPlan};
use crate::study::power::Power;
use crate::study::spec::{StudySpec, read_seeds};
use agents::config::{Config, parse_grid_values};
use agents::net::own_model::ValueModel;
use arena::training::custom::CustomLearner;
use games::Game;
use games::error::{Error, Result, require};
use games::parallel::Stop;

/// Many training runs, over variants, a grid and seeds, as `docs/studies.md` describes.
///
/// ```no_run
/// let mut study = nim_arena::Study::from_file("configs/ablation.toml")?;
/// study.set_seeds(&[1, 2, 3])?;
/// for cell in study.run("studies/mine")?.cells {
///     println!("{}: {:?}", cell.variant, cell.estimates["acting_accuracy"].value);
/// }
/// # Ok::<(), nim_arena::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Study {
    spec: StudySpec,
    /// The file that it was read from, for errors to name.
    path: Option<PathBuf>,
    starters: HashMap<String, Starter>,
    trained: Arc<Mutex<HashSet<String>>>,
    stop: Stop,
}

/// The result of [`Study::run`]. The folder has the rest, in `summary.json` and the CSV files.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StudyReport {
    /// One for each variant at each point of the grid.
    pub cells: Vec<StudyCell>,
    /// The runs that failed, each with its error.
    pub missing: Vec<String>,
    /// Warnings about the study, such as for a setting that has no effect.
    pub warnings: Vec<String>,
}

/// One variant at one point of the grid.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StudyCell {
    /// The variant's name.
    pub variant: String,
    /// The cell's settings. Its runs differ only in their seeds.
    pub config: Config,
    /// The interquartile mean over the seeds of each measure, by its name in `summary.csv`.
    pub estimates: BTreeMap<String, Estimate>,
}

impl Study {
    /// Reads a study's TOML file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { path: Some(path.as_ref().to_owned()), ..Self::of(StudySpec::from_file(path.as_ref())?) })
    }

    /// Reads the text of such a file. Any file that it names is found from the working directory.
    pub fn from_toml(toml: &str) -> Result<Self> {
        StudySpec::from_toml(toml).map(Self::of)
    }

    fn of(spec: StudySpec) -> Self {
        Self { spec, path: None, starters: HashMap::new(), trained: Arc::default(), stop: Stop::default() }
    }

    /// A study of one config on ten seeds, to which [`Study::sweep`] adds a grid.
    pub fn new(base: Config) -> Self {
        Self::of(StudySpec::of(base))
    }

    /// Makes the variant `name`, which is added if the study has none of that name, a learner of your own. `start`
    /// gives an untrained one for a game and a seed. Stored runs are reused while `version` is the same, so change
    /// it with the learner. With an empty one, they serve only to finish an interrupted call. These runs are done one at a time, after ours.
    pub fn add_learner(
        &mut self,
        name: &str,
        version: &str,
        start: impl Fn(&Game, u64) -> Result<Box<dyn CustomLearner>> + Send + Sync + 'static,
    ) -> Result<()> {
        self.add(name, version, "", Starter::Learner(Arc::new(start)))
    }

    /// The same for a network of your own, which our trainer trains. Its variant starts from `Config::NETWORK_SETTINGS`.
    pub fn add_network(
        &mut self,
        name: &str,
        version: &str,
        make: impl Fn(&Game, u64) -> Result<Box<dyn ValueModel>> + Send + Sync + 'static,
    ) -> Result<()> {
        self.add(name, version, NETWORK, Starter::Network(Arc::new(make)))?;
        self.spec.start_variant_from(name, &Config::NETWORK_SETTINGS)
    }

    fn add(&mut self, name: &str, version: &str, kind: &str, starter: Starter) -> Result<()> {
        let identity = if version.is_empty() {
            format!("{UNVERSIONED}{name}")
        } else {
            format!("version {version} of {name}")
        };
        self.spec.add_custom_learner(name, &(identity + kind))?;
        self.starters.insert(name.to_owned(), starter);
        Ok(())
    }

    /// A function for any thread that makes this study's work end soon, with [`Error::Stopped`]. Finished runs are kept.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        let stop = self.stop.clone();
        move || stop.raise()
    }

    /// Runs each of `values` for one setting, written as for `--grid`: `0.9,0.99` or `1..5`. It replaces any values
    /// that the grid had for that key.
    pub fn sweep(&mut self, key: &str, values: &str) -> Result<()> {
        self.spec.sweep(key, &parse_grid_values(key, values)?)
    }

    /// Saves each run's brain in the folder's `brains`. Finished runs that lack one are trained again.
    pub fn keep_brains(&mut self) {
        self.spec.keep_brains = true;
    }

    /// Changes one setting of the base config, as [`Config::set`] does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.spec.set(key, value)
    }

    /// The seeds that each cell is run with.
    pub fn seeds(&self) -> &[u64] {
        &self.spec.seeds
    }

    /// Replaces the seeds.
    pub fn set_seeds(&mut self, seeds: &[u64]) -> Result<()> {
        read_seeds(&seeds.into()).map(|seeds| self.spec.seeds = seeds)
    }

    /// Does the runs that `folder` lacks and writes the report there, as `nim-arena study` does.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<StudyReport> {
        self.run_shard(&folder, 0, 1, |_, _| ())?;
        self.report(folder)
    }

    /// What the researcher should know before any run: too few seeds, and combinations that are left out.
    pub fn cautions(&self) -> Result<Vec<String>> {
        Ok(cautions(&self.plan()?.0))
    }

    /// Does every `count`th run from run `number`, and writes no report. `progress` gets how many runs it has done, and
    /// how many it has to do. Returns the runs of the shard that failed, each with its error.
    pub fn run_shard(
        &self,
        folder: impl AsRef<Path>,
        number: usize,
        count: usize,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<String>> {
        let ((plan, _), store) = (self.plan()?, Store::at(folder.as_ref(), &STUDY_FOLDER));
        let shard = Shard::new(number, count)?;
        plan.prepare(&store)?;
        self.trained.lock().unwrap_or_else(PoisonError::into_inner).clear();
        let on_progress = |JobProgress { done, pending, .. }| progress(done, pending);
        plan.execute(&store, &JobBatch { shard, stop: &self.stop, on_progress: &on_progress })?;
        Ok(plan.missing(&store, shard).iter().map(ToString::to_string).collect())
    }

    /// Writes the report on the runs of this study that `folder` holds, as `nim-arena report` does.
    pub fn report(&self, folder: impl AsRef<Path>) -> Result<StudyReport> {
        let (plan, store) = (
            self.with_learners(StudyPlan::new(self.spec.clone())?),
            Store::at(folder.as_ref(), &STUDY_FOLDER),
        );
        store.check_adoptable(&plan.to_stored())?;
        store.share()?;
        require!(
            StudyPlan::read(&store)
                .ok()
                .is_none_or(|stored| stored.checksum(stored.runs()) == plan.checksum(plan.runs())),
            "{} now holds another study; give each its own folder, and run this one again",
            store.folder.display()
        );
        let results = report_study(&plan, &store, &[])?;
        let cells = plan.cells.iter().zip(&results.outcomes).map(|(cell, outcome)| StudyCell {
            variant: cell.variant.clone(),
            config: cell.config.clone(),
            estimates: outcome
                .named_estimates()
                .map(|(name, estimate)| (name.to_owned(), estimate))
                .collect(),
        });
        let missing = results.missing.iter().map(ToString::to_string).collect();
        Ok(StudyReport { cells: cells.collect(), missing, warnings: report::study::warnings(&results) })
    }

    fn with_learners(&self, plan: StudyPlan) -> StudyPlan {
        StudyPlan { starters: self.starters.clone(), trained: Arc::clone(&self.trained), ..plan }
    }

    /// The plan, and the reason for each cell that cannot run.
    #[doc(hidden)]
    pub fn plan(&self) -> Result<(StudyPlan, Vec<String>)> {
        let in_file = |cause: Error| self.path.iter().fold(cause, |cause, path| cause.within(path.display()));
        let plan = self.with_learners(StudyPlan::new(self.spec.clone()).map_err(in_file)?);
        let problems = plan.unrunnable().map_err(in_file)?.iter().map(ToString::to_string).collect();
        Ok((plan, problems))
    }
}

pub fn cautions(plan: &StudyPlan) -> Vec<String> {
    let shortfall = Power::of(plan, plan.spec.seeds.len()).and_then(Power::shortfall);
    plan.describe_left_out().into_iter().chain(shortfall).collect()
}

/// Gathers the finished runs, and writes their tables and plots beside them. `plotted` names further measures to plot.
pub fn report_study<'a>(plan: &'a StudyPlan, store: &Store, plotted: &[String]) -> Result<StudyResults<'a>> {
    let plotted = plotted.iter().map(|name| plan.spec.metric(name)).collect::<Result<Vec<_>>>()?;
    let results = StudyResults::gather(plan, store);
    let is_redefinable = plan.cells.iter().any(|cell| cell.config.game().rules_checksum().is_some());
    require!(
        !is_redefinable
            || results.finished_runs() >= store.reported_jobs()
            || results.missing.iter().all(|run| run.error.is_some()),
        "the report in {} has runs that the rules as they are now defined do not give, and would lose them; define \
         the rules as they were, or run the study again",
        store.folder.display()
    );
    let outputs = store.report();
    report::study::write(&results, &plotted, &outputs)?;
    outputs.commit()?;
    plan.end_call(store).map(|()| results)
}
