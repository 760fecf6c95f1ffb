//! The brains that a run keeps as it trains: when they are taken, and the folder that holds them.
//!
//! The schedule is no part of the config, so a run's brain is the same file with snapshots or without.

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use crate::brain::Brain;
use agents::config::{Config, Opponent};
use games::error::{Error, Result, bad_input, require};
use games::outputs::Outputs;
use games::problem::Fix;
use games::{files, text};

const FOLDER: &str = "snapshots";
/// It also marks the folder's snapshots as the run's own.
const SCHEDULE: &str = "schedule.json";
/// They fit in one tournament, with room for other agents.
const MAX_SNAPSHOTS: usize = 400;
const MAX_BYTES: f64 = (32u64 << 30) as f64;
/// About what a brain's manifest, history and ZIP headers take.
const OVERHEAD_BYTES: f64 = 4_096.0;

/// The value of `--snapshots`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SnapshotRequest {
    /// This many after episode 0, evenly spaced.
    Count(u64),
    Spaced(Spacing),
}

/// When snapshots are taken, besides at the end. It depends on the episode number alone, so an extended run keeps it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spacing {
    Every(std::num::NonZeroU64),
    /// At each scheduled measurement.
    Measured,
    /// Not even at the end.
    Never,
}

impl FromStr for SnapshotRequest {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        let word = text::fold(typed);
        let number = |digits: &str| {
            let number: f64 =
                digits.trim_start_matches([':', '=', '-']).replace([',', '-'], "").parse().ok()?;
            (number.fract() == 0.0 && (0.0..1e18).contains(&number)).then_some(number as u64)
        };
        let request = match word.strip_prefix("every") {
            _ if typed.contains('-') => None,
            _ if word == "measured" => Some(Self::Spaced(Spacing::Measured)),
            _ if word == "none" => Some(Self::Spaced(Spacing::Never)),
            Some(episodes) => {
                number(episodes).and_then(|every| every.try_into().ok()).map(Spacing::Every).map(Self::Spaced)
            }
            None => number(&word).map(Self::Count),
        };
        request.ok_or_else(|| {
            bad_input!(
                "give a count such as 10, an interval in episodes such as every:500, `measured` or `none`"
            )
        })
    }
}

impl SnapshotRequest {
    /// `length` gives the episodes of the whole run.
    pub fn spacing(self, length: impl FnOnce() -> Result<u64>) -> Result<Spacing> {
        Ok(match self {
            Self::Count(0) => Spacing::Never,
            Self::Count(count) => {
                Spacing::Every(length()?.div_ceil(count).try_into().unwrap_or(std::num::NonZeroU64::MIN))
            }
            Self::Spaced(spacing) => spacing,
        })
    }
}

/// What a run's snapshots will come to.
#[derive(Debug, Clone, Copy)]
pub struct SnapshotEstimate {
    pub count: usize,
    /// Before compression.
    pub bytes: f64,
}

impl Spacing {
    /// The episode of the first snapshot at or after `episodes`, if there is one.
    pub fn next_from(self, episodes: u64, config: &Config) -> Option<u64> {
        let next = match self {
            Self::Every(every) => episodes.checked_next_multiple_of(every.get()).unwrap_or(u64::MAX),
            Self::Measured => Schedule::new(config).measurement_from(episodes),
            Self::Never => return None,
        };
        let last = config.training.episodes.unwrap_or(u64::MAX);
        (episodes <= last).then(|| next.min(last))
    }

    /// The snapshots that a run of `length` episodes has still to take after `done` of them, or an error past the limits.
    pub fn estimate(self, done: u64, length: u64, config: &Config) -> Result<SnapshotEstimate> {
        let next = |&last: &u64| self.next_from(last + 1, config).filter(|_| last < length);
        let count = std::iter::successors(self.next_from(done, config), next).take(MAX_SNAPSHOTS + 1).count();
        require!(
            count <= MAX_SNAPSHOTS,
            "the run would take more than the limit of {MAX_SNAPSHOTS} snapshots; ask for fewer, as with --snapshots 20"
        );
        let learners = if matches!(config.opponent(), Opponent::Learner(_)) { 2.0 } else { 1.0 };
        let bytes = count as f64 * learners * (config.learner_bytes()? + OVERHEAD_BYTES);
        require!(
            bytes <= MAX_BYTES,
            "{count} snapshots may take {}, past the limit of {}; ask for fewer with --snapshots",
            text::bytes(bytes),
            text::bytes(MAX_BYTES)
        );
        Ok(SnapshotEstimate { count, bytes })
    }
}

/// The folder of a run's snapshots.
pub struct SnapshotFolder(pub PathBuf);

impl SnapshotFolder {
    pub fn of_run(run: &Path) -> Self {
        Self(run.join(FOLDER))
    }

    /// None unless a run has kept its snapshots in `folder`.
    pub fn at(folder: &Path) -> Option<Self> {
        Some(Self(folder.to_owned())).filter(Self::is_a_runs)
    }

    /// The folder and the episode of `file`, if it is a snapshot.
    pub fn holding(file: &Path) -> Option<(Self, u64)> {
        Self::at(files::folder_of(file)).zip(episodes_of(file))
    }

    fn is_a_runs(&self) -> bool {
        self.0.join(SCHEDULE).is_file()
    }

    /// What to call the run: its folder as it was typed, or this folder if it has been moved out and renamed.
    pub fn run_name(&self) -> String {
        let tidy = PathBuf::from_iter(self.0.components());
        let run = if tidy.ends_with(FOLDER) { files::folder_of(&tidy) } else { &tidy };
        match run.strip_prefix(".").unwrap_or(run).display().to_string() {
            name if name.is_empty() => "run".to_owned(),
            name => name,
        }
    }

    pub fn file(&self, episodes: u64) -> PathBuf {
        self.0.join(format!("episode-{episodes}.zip"))
    }

    fn named_as_snapshots(&self) -> Vec<u64> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut episodes = Vec::from_iter(entries.filter_map(|entry| episodes_of(&entry.path())));
        episodes.sort_unstable();
        episodes
    }

    /// The episodes of the run's snapshots, in order.
    pub fn episodes(&self) -> Vec<u64> {
        if self.is_a_runs() { self.named_as_snapshots() } else { Vec::new() }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.episodes().into_iter().map(|episodes| self.file(episodes)).collect()
    }

    pub fn stored_spacing(&self) -> Result<Spacing> {
        if !self.is_a_runs() {
            return Ok(Spacing::Never);
        }
        let path = self.0.join(SCHEDULE);
        serde_json::from_str(&files::read_text(&path, 1 << 10)?).map_err(|cause| {
            bad_input!("{}: {cause}; say again when to take snapshots, with --snapshots", path.display())
        })
    }

    /// Refuses to take over files that no run wrote.
    pub fn refuse_users_files(&self) -> Result<()> {
        let first = self.named_as_snapshots().first().map(|&episodes| self.file(episodes));
        match first.or_else(|| self.0.is_file().then(|| self.0.clone())).filter(|_| !self.is_a_runs()) {
            Some(path) => Err(bad_input!(
                "{} is not from a run in this folder, and is in the way of its snapshots",
                path.display()
            )
            .fixed_by(Fix::MAKE_ROOM)),
            None => Ok(()),
        }
    }

    pub fn store_spacing(&self, spacing: Spacing) -> Result<()> {
        if spacing == Spacing::Never && !self.is_a_runs() {
            return Ok(());
        }
        files::prepare_folder(&self.0)?;
        files::remove_partial_files(&self.0);
        let schedule = self.0.join(SCHEDULE);
        if spacing != Spacing::Never || !self.episodes().is_empty() {
            return files::write(&schedule, serde_json::json!(spacing).to_string());
        }
        files::remove_if_there(&schedule)?;
        // It stays if the user has put anything else there.
        let _ = fs::remove_dir(&self.0);
        Ok(())
    }

    /// Makes the folder that of a run whose checkpoint is at `done` episodes. Later snapshots are ahead of that
    /// checkpoint, and at episode 0 any snapshot may be of a run that this one replaced.
    pub fn rewind(&self, done: u64, spacing: Spacing) -> Result<()> {
        let outdated = self.episodes().into_iter().filter(|&episodes| done == 0 || episodes > done);
        self.outputs().discard(&Vec::from_iter(outdated.map(Self::name)))?;
        self.store_spacing(spacing)
    }

    pub fn save(&self, brain: &Brain, episodes: u64) -> Result<()> {
        let outputs = self.outputs();
        brain.add_to(&outputs, &Self::name(episodes)).and_then(|()| outputs.update())
    }

    /// They are on the record of the run's folder, so that an emptied folder of snapshots can go.
    fn outputs(&self) -> Outputs {
        Outputs::new(files::folder_of(&self.0), FOLDER).backing_up(true)
    }

    fn name(episodes: u64) -> String {
        format!("{FOLDER}/episode-{episodes}.zip")
    }
}

fn episodes_of(file: &Path) -> Option<u64> {
    let digits = file.file_name()?.to_str()?.strip_prefix("episode-")?.strip_suffix(".zip")?;
    digits.parse().ok().filter(|episodes: &u64| episodes.to_string() == digits)
}
