//! The files of a run's folder.

use std::cell::OnceCell;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::folders::EXPERIMENT_FOLDERS;
use crate::report::training as plots;
use agents::config::migrations::added_keys;
use agents::config::{Config, Opponent, STORED_HEADER};
use arena::brain::{self, Brain};
use arena::training::costs::Costs;
use arena::training::snapshots::{SnapshotEstimate, SnapshotFolder, SnapshotRequest, Spacing};
use arena::training::{launch, sources};
use games::error::{Result, bad_input, require};
use games::files;
use games::outputs::Outputs;
use games::problem::Fix;
use games::rules::catalog;

pub(super) const CONFIG: &str = "config.toml";
pub(super) const SECOND_LEARNER: &str = "opponent.zip";
pub(super) const METRICS: &str = "metrics.csv";
pub(super) const SUMMARY: &str = "summary.json";
pub(super) const TIMINGS: &str = "timings.json";

pub(super) struct RunFolder(pub PathBuf);

impl RunFolder {
    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn snapshots(&self) -> SnapshotFolder {
        SnapshotFolder::of_run(&self.0)
    }

    /// When a run of `config` that has played `done` episodes takes snapshots: as requested, or else as it did
    /// before, if it `resumes`.
    pub fn snapshot_spacing(
        &self,
        request: Option<SnapshotRequest>,
        resumes: bool,
        done: u64,
        config: &Config,
    ) -> Result<(Spacing, Option<SnapshotEstimate>)> {
        let known = OnceCell::new();
        let length = || known.get_or_init(|| launch::length(config)).clone();
        let spacing = match request {
            Some(request) => request.spacing(length)?,
            None if resumes => self.snapshots().stored_spacing()?,
            None => Spacing::Never,
        };
        if spacing == Spacing::Never {
            return Ok((spacing, None));
        }
        self.snapshots().refuse_users_files()?;
        Ok((spacing, Some(spacing.estimate(done, length()?, config)?)))
    }

    pub fn has_brain(&self) -> bool {
        self.file(brain::FILE_NAME).exists()
    }

    /// Makes the folder, and keeps other processes out of it for as long as the returned file lives.
    pub fn lock(&self) -> Result<File> {
        files::prepare_folder(&self.0).and_then(|()| files::lock_folder(&self.0))
    }

    /// The text of `config.toml`, unless it is missing or a crash has left it empty.
    fn config_text(&self) -> Option<String> {
        files::read_text(&self.file(CONFIG), 1 << 20).ok().filter(|text| !text.trim().is_empty())
    }

    pub fn stored_config(&self) -> Result<Option<Config>> {
        self.config_text().map(|_| Config::from_file(self.file(CONFIG))).transpose()
    }

    pub fn has_config_of_a_run(&self) -> bool {
        self.config_text().is_some_and(|text| text.starts_with(STORED_HEADER))
    }

    pub fn stored_costs(&self) -> Costs {
        let json = files::read_text(&self.file(TIMINGS), 1 << 26).unwrap_or_default();
        added_keys::RUN_TIMINGS.parse(json).unwrap_or_default()
    }

    /// Whether `train` has written here. A brain alone may have been copied in among the user's own files.
    pub fn was_trained_in(&self) -> bool {
        self.has_config_of_a_run() || self.has_brain() && self.file(TIMINGS).exists()
    }

    /// Where the run's files go. Its config is not among them, since the user may edit that.
    pub fn outputs(&self) -> Outputs {
        Outputs::new(&self.0, "run").trusting_unrecorded(self.was_trained_in())
    }

    /// Every file but the config that a run of `config` writes.
    fn names(config: &Config) -> Vec<String> {
        let second_learner = matches!(config.opponent(), Opponent::Learner(_)).then_some(SECOND_LEARNER);
        let names = [brain::FILE_NAME, METRICS, TIMINGS].into_iter().chain(second_learner);
        names.map(str::to_owned).chain(Self::results(config)).collect()
    }

    /// The files that only a finished run of `config` has.
    pub fn results(config: &Config) -> Vec<String> {
        let plots = plots::names(config).flat_map(|name| plots::FORMATS.map(|kind| format!("{name}.{kind}")));
        plots.chain([SUMMARY.to_owned()]).collect()
    }

    /// Those of the run that is there now.
    pub fn stored_names(&self) -> Vec<String> {
        let config =
            || Brain::peek(&self.0).map(|header| header.config).ok().or(self.stored_config().ok()?);
        self.was_trained_in().then(config).flatten().map_or_else(Vec::new, |config| Self::names(&config))
    }

    /// The new `config.toml`, safely on disk but not yet in place of the old. One that was edited is then kept as a copy.
    pub fn stage_config(&self, config: &Config) -> Result<Outputs> {
        // The rules of a function are left out, because a config cannot say which of their states it needs.
        if config.game.rules().is_textual() {
            catalog::write_copies(&self.0, [&config.game])?;
        }
        let outputs = Outputs::new(&self.0, "config").backing_up(true);
        outputs.stream(CONFIG, |file| file.write_all(config_text(config).as_bytes())).map(|()| outputs)
    }

    pub fn refuse_other_work(&self) -> Result<()> {
        require!(
            EXPERIMENT_FOLDERS.iter().all(|format| !self.file(format.plan).exists()),
            fixes: [Fix::AnotherOutput, Fix::set("train a champion on in a new run", "training.from", "PATH")],
            "{} holds a study, a tournament or an evolution",
            self.0.display()
        );
        Ok(())
    }

    pub fn refuse_users_config(&self) -> Result<()> {
        require!(
            self.config_text().is_none() || self.has_config_of_a_run(),
            fixes: Fix::MAKE_ROOM,
        "{} is not one that a run wrote, and would be replaced",
            self.file(CONFIG).display()
        );
        Ok(())
    }

    /// For a run that goes on from the folder's brain, whoever put that there. The stored run's own files make way
    /// even if they have changed, since a release that keeps no record may have resumed it.
    pub fn refuse_users_files(&self, config: &Config) -> Result<()> {
        let own = self.stored_names();
        self.outputs()
            .check(Self::names(config).iter().filter(|name| *name != brain::FILE_NAME && !own.contains(name)))
    }

    fn paths(&self, config: &Config) -> impl Iterator<Item = PathBuf> {
        let names = Self::names(config).into_iter().chain([CONFIG.to_owned()]);
        names.map(|name| self.file(&name)).chain(self.snapshots().files())
    }

    pub fn refuse_any_output(&self, config: &Config) -> Result<()> {
        match self.paths(config).find(|path| path.exists()) {
            Some(path) => Err(bad_input!("{} already exists", path.display()).fixed_by([
                Fix::Resume,
                Fix::Replace,
                Fix::AnotherOutput,
            ])),
            None => Ok(()),
        }
    }

    pub fn refuse_own_opponent(&self, config: &Config) -> Result<()> {
        let Some(opponent) = sources::opponent_file(config).and_then(|file| file.canonicalize().ok()) else {
            return Ok(());
        };
        let mut replaced =
            self.paths(config).chain(self.stored_names().into_iter().map(|name| self.file(&name)));
        require!(
            replaced.all(|output| output.canonicalize().ok().as_ref() != Some(&opponent)),
            fixes: [Fix::AnotherOutput],
        "this run would replace its own opponent, {}",
            opponent.display()
        );
        Ok(())
    }
}

/// Saves a brain that was not trained here as the folder's run, in place of any that it held.
pub fn install(brain: &Brain, folder: &Path) -> Result<()> {
    let folder = RunFolder(folder.to_owned());
    folder.refuse_other_work()?;
    let _lock = folder.lock()?;
    let (outputs, mut outdated) = (folder.outputs().backing_up(true), folder.stored_names());
    outdated.retain(|name| name != brain::FILE_NAME);
    outdated.extend(folder.has_config_of_a_run().then(|| CONFIG.to_owned()));
    brain.add_to(&outputs, brain::FILE_NAME)?;
    outputs.update()?;
    folder.outputs().discard(&outdated)?;
    folder.snapshots().rewind(0, Spacing::Never)
}

/// The text of a `config.toml` that makes a brain again.
pub(super) fn config_text(config: &Config) -> String {
    format!("{STORED_HEADER}{}", config.to_toml())
}
