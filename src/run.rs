//! A training run in its folder: starting, resuming, checkpoints, and the files that it leaves.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::brain::{self, Brain, launch, sources};
use crate::error::{Error, Result, bad_input, require};
use crate::files;
use crate::parallel::Stop;

use crate::report::training::{self as plots, NAMES};
use crate::study::store::PLANS;
use crate::training::{Config, Costs, State, Summary, Trainer};

const CONFIG: &str = "config.toml";
const CONFIG_HEADER: &str = "# Every setting of the run in this folder, as nim-arena wrote it out.\n";
const RIVAL: &str = "opponent.zip";
const METRICS: &str = "metrics.csv";
const SUMMARY: &str = "summary.json";
const TIMINGS: &str = "timings.json";
const METRICS_REFRESH: Duration = Duration::from_secs(1);

/// What to do if the folder already holds a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    Refuse,
    Resume,
    Replace,
}

pub(crate) struct Run {
    folder: PathBuf,
    trainer: Trainer,
    _lock: File,
}

/// The contents of `summary.json`.
#[derive(Serialize)]
pub(crate) struct Report {
    pub version: &'static str,
    pub brain: String,
    /// The brain of a second learner.
    pub opponent_brain: Option<String>,
    #[serde(flatten)]
    pub summary: Summary,
    pub training_wall_seconds: f64,
    pub measuring_wall_seconds: f64,
}

#[derive(Serialize)]
struct ExtraMetrics {
    untrained_accuracy: f64,
    search_nodes: Option<u64>,
    cpu_seconds: Option<f64>,
}

impl Run {
    /// Checks everything and gets ready to train. The config is `given`, or else the run's own, or else
    /// the default, and then changed by `edit`. An error leaves the folder's files as they were.
    pub fn open(
        folder: &Path,
        existing: Existing,
        given: Option<Config>,
        edit: impl Fn(&mut Config) -> Result<()>,
    ) -> Result<Self> {
        refuse_other_work(folder)?;
        let stored_config = folder.join(CONFIG);
        let edited = |mut config: Config| edit(&mut config).map(|()| config);
        let claim = || files::prepare_folder(folder).and_then(|()| files::lock_folder(folder));
        if existing == Existing::Resume && folder.join(brain::FILE_NAME).exists() {
            let _lock = claim()?;
            let Brain(state) = Brain::load(folder)?;
            let config = edited(given.unwrap_or_else(|| state.config.clone()))?;
            let costs = files::read_text(&folder.join(TIMINGS), 1 << 26)
                .ok()
                .and_then(|json| serde_json::from_str(&json).ok());
            let trainer = launch::resume(state, config, costs.unwrap_or_default())?;
            return Ok(Self { folder: folder.to_owned(), trainer, _lock });
        }
        let stored = files::read_text(&stored_config, 1 << 20).ok();
        require!(
            existing == Existing::Replace
                || stored.as_ref().is_none_or(|stored| stored.starts_with(CONFIG_HEADER)),
            "{} is not one that a run wrote, and would be replaced; choose another --out",
            stored_config.display()
        );
        let config = edited(match (given, existing) {
            (Some(config), _) => config,
            // The run was killed before its first checkpoint.
            (None, Existing::Resume) if stored.is_some() => Config::from_file(&stored_config)?,
            (None, Existing::Resume) => {
                return Err(bad_input!("{} holds no run to resume; check --out", folder.display()));
            }
            (None, _) => Config::default(),
        })?;
        launch::check(&config)?;
        refuse_own_opponent(&config, folder)?;
        let refuse_existing = || match outputs(folder)
            .find(|path| existing == Existing::Refuse && path.exists())
        {
            Some(path) => Err(bad_input!(
                "{} already exists; add --resume to continue that run, --force to replace it, or choose another --out",
                path.display()
            )),
            None => Ok(()),
        };
        refuse_existing()?;
        let _lock = claim()?;
        // Another process may have finished a run here before the lock was ours.
        refuse_existing()?;
        let trainer = launch::start(&config)?;
        remove(outputs(folder))?;
        Ok(Self { folder: folder.to_owned(), trainer, _lock })
    }

    pub fn state(&self) -> &State {
        &self.trainer.state
    }

    /// Trains to the end, calling `watch` often. A stop saves a checkpoint and returns [`Error::Stopped`].
    pub fn finish(&mut self, stop: &Stop, mut watch: impl FnMut(&State, &Costs)) -> Result<Report> {
        write_config(&self.state().config, &self.folder)?;
        let interval = Duration::from_secs_f64(self.state().config.0.training.checkpoint_seconds);
        let (mut saved, mut refreshed, mut rows_written) = (Instant::now(), Instant::now(), 0);
        let mut is_unsaved = !self.folder.join(brain::FILE_NAME).exists();
        loop {
            let more = match self.trainer.step(stop) {
                Err(Error::Stopped) => return self.checkpoint().and(Err(Error::Stopped)),
                other => other?,
            };
            watch(&self.trainer.state, &self.trainer.costs);
            if !more {
                return self.write_results();
            }
            if saved.elapsed() >= interval || std::mem::take(&mut is_unsaved) {
                self.checkpoint()?;
                saved = Instant::now();
            } else if self.state().history.len() > rows_written && refreshed.elapsed() >= METRICS_REFRESH {
                self.write_metrics()?;
                (refreshed, rows_written) = (Instant::now(), self.state().history.len());
            }
        }
    }

    fn checkpoint(&self) -> Result<()> {
        // Timings first: a kill in between then counts work that is done twice, and never loses any.
        files::write_json(&self.folder.join(TIMINGS), &self.trainer.costs)?;
        brain::save(self.state(), &self.folder.join(brain::FILE_NAME))?;
        self.state().rival.iter().try_for_each(|rival| brain::save(rival, &self.folder.join(RIVAL)))?;
        // The summary and plots of a run that is being extended no longer describe its brain.
        remove(results(&self.folder))?;
        self.write_metrics()
    }

    fn write_metrics(&self) -> Result<()> {
        let history = &self.state().history;
        let rows = history.iter().map(|row| {
            let (search_nodes, cpu_seconds) = self.trainer.costs.up_to(row);
            (row, ExtraMetrics { untrained_accuracy: history[0].acting_accuracy, search_nodes, cpu_seconds })
        });
        files::write_csv(&self.folder.join(METRICS), rows)
    }

    fn write_results(&self) -> Result<Report> {
        self.checkpoint()?;
        let Trainer { state, costs, .. } = &self.trainer;
        plots::save(state, &self.folder)?;
        let report = Report {
            version: env!("CARGO_PKG_VERSION"),
            brain: self.folder.join(brain::FILE_NAME).display().to_string(),
            opponent_brain: state.rival.as_ref().map(|_| self.folder.join(RIVAL).display().to_string()),
            summary: Summary::of(state, costs).expect("a finished run has been measured"),
            training_wall_seconds: costs.training_wall_seconds,
            measuring_wall_seconds: costs.measuring_wall_seconds,
        };
        files::write_json(&self.folder.join(SUMMARY), &report)?;
        Ok(report)
    }
}

/// Saves a brain that was not trained here as the folder's run, in place of any that it held.
pub(crate) fn install(brain: &Brain, folder: &Path) -> Result<()> {
    refuse_other_work(folder)?;
    let _lock = files::lock_folder(folder)?;
    let (path, config) = (folder.join(brain::FILE_NAME), folder.join(CONFIG));
    let was_a_run =
        path.exists() && files::read_text(&config, 1 << 20).is_ok_and(|text| text.starts_with(CONFIG_HEADER));
    brain.save(&path)?;
    remove(outputs(folder).filter(|output| was_a_run && *output != path))
}

fn refuse_other_work(folder: &Path) -> Result<()> {
    require!(
        PLANS.iter().all(|plan| !folder.join(plan).exists()),
        "{} holds a study, a tournament or an evolution; choose another --out. To train a champion on, \
         add --set training.from= and its brain",
        folder.display()
    );
    Ok(())
}

fn refuse_own_opponent(config: &Config, folder: &Path) -> Result<()> {
    let Some(opponent) = sources::opponent_file(config).and_then(|file| file.canonicalize().ok()) else {
        return Ok(());
    };
    require!(
        outputs(folder).all(|output| output.canonicalize().ok().as_ref() != Some(&opponent)),
        "this run would replace its own opponent, {}; choose another --out",
        opponent.display()
    );
    Ok(())
}

pub(crate) fn write_config(config: &Config, folder: &Path) -> Result<()> {
    files::write(&folder.join(CONFIG), format!("{CONFIG_HEADER}{}", config.to_toml()))
}

/// The files that only a finished run has.
fn results(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let plots = NAMES.into_iter().flat_map(|name| ["svg", "png"].map(|kind| format!("{name}.{kind}")));
    plots.chain([SUMMARY.to_owned()]).map(|name| folder.join(name))
}

fn outputs(folder: &Path) -> impl Iterator<Item = PathBuf> {
    [brain::FILE_NAME, RIVAL, CONFIG, METRICS, TIMINGS]
        .into_iter()
        .map(|name| folder.join(name))
        .chain(results(folder))
}

fn remove(paths: impl Iterator<Item = PathBuf>) -> Result<()> {
    paths
        .filter(|path| path.exists())
        .try_for_each(|path| fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause)))
}
