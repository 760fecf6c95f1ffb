//! A training run in its folder: starting, resuming, checkpoints, and the files that it leaves.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::run_folder::{CONFIG, METRICS, RunFolder, SECOND_LEARNER, SUMMARY, TIMINGS, install};
use crate::report::training as plots;
use agents::config::{Config, OPPONENT_KEY};
use arena::brain::{self, Brain};
use arena::build_info;
use arena::training::costs::{Build, Costs};
use arena::training::snapshots::{SnapshotEstimate, SnapshotRequest, Spacing};
use arena::training::summary::Summary;
use arena::training::trainer::Trainer;
use arena::training::warnings::{warnings_at_end, warnings_at_start};
use arena::training::{launch, sources};
use games::error::{Error, Result, bad_input, require};
use games::outputs::Outputs;
use games::parallel::Stop;

const METRICS_REFRESH: Duration = Duration::from_secs(1);

/// What to do if the folder already holds a run.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Existing {
    /// Return an error, and change nothing.
    Refuse,
    /// Go on from its last checkpoint. The config may raise `training.episodes`.
    Resume,
    /// Start again. The old run stays until the new one's first checkpoint is on disk.
    Replace,
}

/// Trains as `nim-arena train` does, and leaves the brain, its metrics, its summary and its plots in `folder`.
pub fn train_in_folder(config: &Config, folder: impl AsRef<Path>, existing: Existing) -> Result<Brain> {
    let mut run = Run::open(folder.as_ref(), existing, Some(config.clone()), |_| Ok(()))?;
    run.finish(&Stop::default(), |_, _| ())?;
    Ok(run.trainer.brain)
}

/// If `path` is a brain and `folder` has none, copies it there, for a resume to go on from.
pub fn continue_brain_in(folder: &Path, path: &Path) -> Result<()> {
    let place = RunFolder(folder.to_owned());
    if place.has_brain() || !brain::is_brain(path) {
        return Ok(());
    }
    let brain = Brain::load(path)?;
    place.refuse_any_output(&brain.config)?;
    install(&brain, folder)
}

pub struct Run {
    folder: RunFolder,
    trainer: Trainer,
    /// The episodes in the folder's brain, once that brain is this run's.
    saved_episodes: Option<u64>,
    snapshots: Spacing,
    /// Those that it has still to take, if it takes any.
    pub snapshot_estimate: Option<SnapshotEstimate>,
    /// The episode of the next snapshot.
    next_snapshot: Option<u64>,
    _lock: File,
}

/// The contents of `summary.json`.
#[derive(Serialize)]
pub struct RunReport {
    pub version: &'static str,
    pub commit: Option<&'static str>,
    /// The programs that trained it, which may differ from the one that wrote this.
    pub builds: Vec<Build>,
    pub brain: String,
    /// The brain of a second learner.
    pub opponent_brain: Option<String>,
    /// The folder of its snapshots, if it has any.
    pub snapshots: Option<String>,
    #[serde(flatten)]
    pub summary: Summary,
    pub training_wall_seconds: f64,
    pub measuring_wall_seconds: f64,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct ExtraMetrics {
    untrained_accuracy: f64,
    search_nodes: Option<u64>,
    cpu_seconds: Option<f64>,
}

impl Run {
    /// Checks everything and gets ready to train. The config is `given`, or else the run's own, or else
    /// the default, and then changed by `edit`. It replaces and removes nothing.
    pub fn open(
        folder: &Path,
        existing: Existing,
        given: Option<Config>,
        edit: impl Fn(&mut Config) -> Result<()>,
    ) -> Result<Self> {
        Self::open_with_snapshots(folder, existing, given, None, edit)
    }

    /// With no request, a new run keeps no snapshots and a resumed one goes on as before.
    pub fn open_with_snapshots(
        folder: &Path,
        existing: Existing,
        given: Option<Config>,
        request: Option<SnapshotRequest>,
        edit: impl Fn(&mut Config) -> Result<()>,
    ) -> Result<Self> {
        let folder = RunFolder(folder.to_owned());
        require!(
            !(folder.0.is_file() && brain::is_brain(&folder.0)),
            "{0} is a brain, and not a run's folder; to train it on in a new one, use --config {0} --resume",
            folder.0.display()
        );
        folder.refuse_other_work()?;
        let edited = |mut config: Config| edit(&mut config).map(|()| config);
        if existing == Existing::Resume && folder.has_brain() {
            return Self::resume(folder, given, request, edited);
        }
        if existing != Existing::Replace {
            folder.refuse_users_config()?;
        }
        let config = edited(match (given, existing) {
            (Some(config), _) => config,
            // The run was killed before its first checkpoint.
            (None, Existing::Resume) => folder.stored_config()?.ok_or_else(|| {
                bad_input!("{} holds no run to resume; give the folder of one", folder.0.display())
            })?,
            (None, _) => Config::default(),
        })?;
        let config = sources::with_game_of_source(config)?;
        launch::check(&config)?;
        folder.refuse_own_opponent(&config)?;
        let snapshots = folder.snapshot_spacing(request, existing == Existing::Resume, 0, &config)?;
        let refuse_loss = || match existing {
            Existing::Replace => Ok(()),
            Existing::Resume if !folder.has_brain() => folder.refuse_users_files(&config),
            Existing::Resume | Existing::Refuse => folder.refuse_any_output(&config),
        };
        refuse_loss()?;
        let _lock = folder.lock()?;
        // Another process may have finished a run here before the lock was ours.
        refuse_loss()?;
        Ok(Self::new(folder, launch::start(&config)?, None, true, snapshots, _lock))
    }

    fn new(
        folder: RunFolder,
        mut trainer: Trainer,
        saved_episodes: Option<u64>,
        trains_on: bool,
        (snapshots, snapshot_estimate): (Spacing, Option<SnapshotEstimate>),
        _lock: File,
    ) -> Self {
        let (done, config) = (trainer.brain.totals.episodes, &trainer.brain.config);
        if trains_on {
            trainer.costs.record_build(done);
        }
        let next_snapshot = snapshots.next_from(done, config);
        Self { folder, trainer, saved_episodes, snapshots, snapshot_estimate, next_snapshot, _lock }
    }

    /// The run's own config is its `config.toml`, which has any extension or edit made since the last checkpoint.
    fn resume(
        folder: RunFolder,
        given: Option<Config>,
        request: Option<SnapshotRequest>,
        edited: impl Fn(Config) -> Result<Config>,
    ) -> Result<Self> {
        let _lock = folder.lock()?;
        let (brain, path) = (Brain::load(&folder.0)?, folder.file(CONFIG));
        let edited = |config| sources::with_settled_game(edited(config)?, brain.config.game());
        let stored = folder.stored_config()?;
        let own = stored.clone().unwrap_or_else(|| brain.config.clone()).resolved();
        let config = edited(given.unwrap_or_else(|| own.clone()))?.resolved();
        let ignored = edited(own.clone())?.differences(&config);
        for (key, in_file, in_brain) in own.differences(&brain.config) {
            let (path, is_ignored) = (path.display(), ignored.iter().any(|(other, ..)| *other == key));
            require!(
                !is_ignored,
                "{path} has {key} = {in_file}, which --config would undo; leave out --config to use it, or put \
                 back {in_brain}"
            );
            require!(
                launch::may_change_on_resume(&key)
                    || key == OPPONENT_KEY
                    || config.get_value(&key) == in_brain,
                "{path} has {key} = {in_file}, but the run was trained with {in_brain}. To resume, put that \
                 back or delete the file; to train with the edit, give the file to --config with another --out"
            );
        }
        let saved_episodes = Some(brain.totals.episodes);
        // At episode 0 any timings are those of a run that this one replaced.
        let costs = if brain.totals.episodes == 0 { Costs::from_start() } else { folder.stored_costs() };
        let had_ended = brain.converged().is_some() && brain.config.training.episodes.is_none();
        let trainer = launch::resume(brain, config, costs)?;
        let trains_on =
            trainer.brain.config.training.episodes.map_or(!had_ended, |goal| saved_episodes < Some(goal));
        folder.refuse_users_files(&trainer.brain.config)?;
        if stored.as_ref() != Some(&trainer.brain.config) {
            folder.refuse_users_config()?;
        }
        let Brain { totals, config, .. } = &trainer.brain;
        let snapshots = folder.snapshot_spacing(request, true, totals.episodes, config)?;
        folder.outputs().adopt(brain::FILE_NAME)?;
        Ok(Self::new(folder, trainer, saved_episodes, trains_on, snapshots, _lock))
    }

    pub fn brain(&self) -> &Brain {
        &self.trainer.brain
    }

    /// The warnings to show before the run starts.
    pub fn warnings(&self) -> Vec<String> {
        warnings_at_start(self.brain())
    }

    /// Trains to the end, calling `watch` often. A stop saves a checkpoint and returns [`Error::Stopped`].
    pub fn finish(&mut self, stop: &Stop, mut watch: impl FnMut(&Brain, &Costs)) -> Result<RunReport> {
        let (config, mut warnings) = (&self.trainer.brain.config, self.warnings());
        // The config of a run that is being replaced stays for as long as its brain does.
        let is_replacing = self.saved_episodes.is_none() && self.folder.has_brain();
        if !is_replacing && self.folder.stored_config().ok().flatten().as_ref() != Some(config) {
            self.folder.stage_config(config)?.update()?;
        }
        match self.saved_episodes {
            Some(done) => self.folder.snapshots().rewind(done, self.snapshots)?,
            None if !is_replacing => self.folder.snapshots().store_spacing(self.snapshots)?,
            None => {}
        }
        let interval = Duration::from_secs_f64(config.training.checkpoint_seconds);
        let (mut saved, mut refreshed, mut rows_written) = (None::<Instant>, Instant::now(), 0);
        loop {
            let more = match self.step(stop) {
                Err(Error::Stopped) if self.saved_episodes == Some(self.brain().totals.episodes) => {
                    return Err(Error::Stopped);
                }
                Err(Error::Stopped) => return self.checkpoint().and(Err(Error::Stopped)),
                other => other?,
            };
            watch(&self.trainer.brain, &self.trainer.costs);
            if !more {
                warnings.extend(warnings_at_end(self.brain()));
                return self.write_results(warnings);
            }
            if saved.is_none_or(|saved| saved.elapsed() >= interval) {
                self.checkpoint()?;
                saved = Some(Instant::now());
            } else if self.brain().history.len() > rows_written && refreshed.elapsed() >= METRICS_REFRESH {
                let outputs = self.outputs();
                self.add_metrics(&outputs).and_then(|()| outputs.update())?;
                (refreshed, rows_written) = (Instant::now(), self.brain().history.len());
            }
        }
    }

    fn step(&mut self, stop: &Stop) -> Result<bool> {
        self.take_due_snapshot(stop)?;
        self.trainer.step_within(self.next_snapshot.unwrap_or(u64::MAX), stop)
    }

    /// The first snapshot comes after the first checkpoint, which clears away those of a run that this one replaces.
    fn take_due_snapshot(&mut self, stop: &Stop) -> Result<()> {
        let episodes = self.brain().totals.episodes;
        let has_ended = self.brain().converged().is_some();
        if self.next_snapshot.is_some_and(|next| next == episodes || has_ended) && self.trainer.is_observed()
        {
            self.folder.snapshots().save(&self.trainer.snapshot(stop)?, episodes)?;
            self.next_snapshot =
                self.snapshots.next_from(episodes + 1, &self.brain().config).filter(|_| !has_ended);
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<()> {
        self.save()?;
        // The summary and plots of a run that is being extended no longer describe its brain.
        self.outputs().discard(&RunFolder::results(&self.brain().config))
    }

    /// Once a run has begun, a file that the user has edited makes way, since a refusal would lose the training.
    fn outputs(&self) -> Outputs {
        self.folder.outputs().backing_up(true)
    }

    fn save(&mut self) -> Result<()> {
        let (Trainer { brain, costs, .. }, folder, outputs) = (&self.trainer, &self.folder, self.outputs());
        let is_first = self.saved_episodes.is_none();
        // If the process is killed after the timings, repeated work is counted twice, but none is left out.
        outputs.add_json(TIMINGS, costs)?;
        brain.add_to(&outputs, brain::FILE_NAME)?;
        brain.second_learner.iter().try_for_each(|second| second.add_to(&outputs, SECOND_LEARNER))?;
        self.add_metrics(&outputs)?;
        if is_first {
            // Nothing of an earlier run goes until the new brain has taken its place.
            let (mut outdated, config) = (folder.stored_names(), folder.stage_config(&brain.config)?);
            let written = outputs.commit()?;
            config.update()?;
            outdated.retain(|name| !written.contains(&folder.file(name)));
            self.outputs().discard(&outdated)?;
            folder.snapshots().rewind(0, self.snapshots)?;
        } else {
            outputs.update()?;
        }
        self.saved_episodes = Some(brain.totals.episodes);
        Ok(())
    }

    fn add_metrics(&self, outputs: &Outputs) -> Result<()> {
        let history = &self.brain().history;
        outputs.stream(METRICS, |file| {
            let mut writer = csv::Writer::from_writer(file);
            for row in history {
                let (search_nodes, cpu_seconds) = self.trainer.costs.up_to(row);
                let untrained_accuracy = history[0].acting_accuracy;
                writer.serialize((row, ExtraMetrics { untrained_accuracy, search_nodes, cpu_seconds }))?;
            }
            writer.flush()
        })
    }

    fn write_results(&mut self, warnings: Vec<String>) -> Result<RunReport> {
        self.save()?;
        self.take_due_snapshot(&Stop::default())?;
        let (snapshots, outputs) = (self.folder.snapshots(), self.outputs());
        let Trainer { brain, costs, .. } = &self.trainer;
        plots::save(brain, &outputs)?;
        let shown = |name| self.folder.file(name).display().to_string();
        let report = RunReport {
            version: build_info::VERSION,
            commit: build_info::COMMIT,
            builds: costs.builds.clone(),
            brain: shown(brain::FILE_NAME),
            opponent_brain: brain.second_learner.as_ref().map(|_| shown(SECOND_LEARNER)),
            snapshots: (!snapshots.episodes().is_empty()).then(|| snapshots.0.display().to_string()),
            summary: Summary::of(brain, costs).expect("a finished run has been measured"),
            training_wall_seconds: costs.training_wall_seconds,
            measuring_wall_seconds: costs.measuring_wall_seconds,
            warnings,
        };
        outputs.add_json(SUMMARY, &report)?;
        outputs.update().map(|()| report)
    }
}
