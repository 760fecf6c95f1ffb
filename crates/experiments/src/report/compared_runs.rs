//! Runs side by side: the settings in which they differ, and what each reached.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use agents::config::Config;
use arena::brain::{BrainHeader, Measurement};
use arena::training::costs::Costs;
use arena::training::sources;
use games::Game;
use games::text::{self, count};

/// The result of `compare`. It serialises to the JSON of `nim-arena compare`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RunComparison {
    /// In the order given.
    pub runs: Vec<ComparedRun>,
    /// Each setting that is not the same in all the runs, by its dotted key, with a value for each run.
    pub differences: BTreeMap<String, Vec<Value>>,
    /// Those of the differences that have no effect on some run. Each has, for each run, the reason or none.
    pub no_effect: BTreeMap<String, Vec<Option<String>>>,
    /// Why the figures may not be comparable, such as that the games differ.
    pub warnings: Vec<String>,
}

/// One run of a [`RunComparison`]. Its figures are those of its last measurement, and none if it has had none.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ComparedRun {
    /// The shortest end of its path that tells it from the other runs.
    pub name: String,
    /// Its path, as it was given.
    pub path: String,
    /// The game that it was trained on.
    pub game: Game,
    /// The kind of learner, as `Brain::learner` names it.
    pub learner: String,
    /// The episodes that it has played.
    pub episodes: u64,
    /// The episodes that it was to play, which are more if it is unfinished.
    pub goal: u64,
    /// Whether it ends by its own test. Until it has, its goal is only known to be more than its episodes.
    pub ends_by_itself: bool,
    /// Whether that test said that it was done. None if it has not ended, or had no test.
    pub converged: Option<bool>,
    /// The episode of its last measurement.
    pub measured_at: Option<u64>,
    /// The accuracy of the table or network alone.
    pub learned_accuracy: Option<f64>,
    /// The accuracy of the whole agent.
    pub acting_accuracy: Option<f64>,
    /// The size of the sample that the learned accuracy is of. None if it is exact.
    pub learned_sample: Option<u64>,
    /// The same for the acting accuracy.
    pub acting_sample: Option<u64>,
    /// The whole agent's share of wins against `random`.
    pub win_rate_random: Option<f64>,
    /// The same against `optimal`.
    pub win_rate_optimal: Option<f64>,
    /// The CPU time of training, if the run's folder records it.
    pub cpu_seconds: Option<f64>,
    /// All of its settings.
    pub config: Config,
    /// All of its measurements, oldest first.
    pub history: Vec<Measurement>,
}

impl ComparedRun {
    pub(crate) fn new(
        name: String,
        path: &Path,
        header: BrainHeader,
        history: Vec<Measurement>,
        costs: &Costs,
    ) -> Self {
        let last = history.last();
        Self {
            name,
            path: path.display().to_string(),
            game: header.config.game().clone(),
            learner: header.label.to_string(),
            episodes: header.episodes,
            goal: header.goal(),
            ends_by_itself: header.config.training.episodes.is_none(),
            converged: header.self_test.converged(),
            measured_at: last.map(|row| row.episodes),
            learned_accuracy: last.map(|row| row.learned_accuracy),
            acting_accuracy: last.map(|row| row.acting_accuracy),
            learned_sample: last.and_then(|row| row.learned().sample),
            acting_sample: last.and_then(|row| row.acting().sample),
            win_rate_random: last.map(|row| row.win_rate_random),
            win_rate_optimal: last.map(|row| row.win_rate_optimal),
            cpu_seconds: last.and_then(|row| costs.up_to(row).1),
            config: header.config,
            history,
        }
    }

    fn warning(&self) -> Option<String> {
        let (name, episodes) = (&self.name, count(self.episodes));
        let of_goal = if self.ends_by_itself { String::new() } else { format!(" of {}", count(self.goal)) };
        match self.measured_at.map(count) {
            None => Some(format!("{name} has not been measured, so it has no figures or curves")),
            Some(at) => (self.episodes < self.goal).then(|| {
                format!(
                    "{name} is unfinished, at episode {episodes}{of_goal}; its figures are from episode {at}"
                )
            }),
        }
    }
}

impl RunComparison {
    pub(crate) fn of(runs: Vec<ComparedRun>) -> Self {
        let differences = differing(runs.iter().map(|run| run.config.clone()));
        let still_differing = differing(runs.iter().map(|run| essence(&run.config)));
        let reasons = |key: &String| {
            let reason =
                |run: &ComparedRun| why_no_effect(&run.config, key, still_differing.contains_key(key));
            let reasons = Vec::from_iter(runs.iter().map(|run| reason(run).map(str::to_owned)));
            reasons.iter().any(Option::is_some).then(|| (key.clone(), reasons))
        };
        let no_effect = differences.keys().filter_map(reasons).collect();
        let other_game = runs.iter().find(|run| run.game != runs[0].game).map(|other| {
            format!(
                "the runs are not all of one game, so their figures are over different positions: {} is {}, and {} is {}",
                runs[0].name, runs[0].game, other.name, other.game
            )
        });
        let warnings = other_game
            .into_iter()
            .chain(runs.iter().filter_map(ComparedRun::warning))
            .chain(super::canvas::font_warning(runs.iter().map(|run| run.name.as_str())))
            .collect();
        Self { runs, differences, no_effect, warnings }
    }

    /// What the table of differences does not show, in sentences.
    #[doc(hidden)]
    pub fn remarks(&self) -> Vec<String> {
        if self.differences.is_empty() && self.runs.len() > 1 {
            return vec!["No setting differs, not even the seed.".to_owned()];
        }
        let mut keys_by_cause = BTreeMap::<_, Vec<&str>>::new();
        for (key, reasons) in &self.no_effect {
            let mut runs_by_reason = BTreeMap::<_, Vec<&str>>::new();
            for (run, reason) in self.runs.iter().zip(reasons) {
                reason.iter().for_each(|reason| runs_by_reason.entry(reason).or_default().push(&run.name));
            }
            runs_by_reason.into_iter().for_each(|cause| keys_by_cause.entry(cause).or_default().push(key));
        }
        let sentence = |((reason, runs), keys): ((&String, Vec<&str>), Vec<&str>)| {
            let verb = if keys.len() == 1 { "has" } else { "have" };
            let on = if runs.len() == self.runs.len() { "any run".to_owned() } else { runs.join(", ") };
            format!("{} {verb} no effect on {on}, because {reason}.", text::join(keys, ", "))
        };
        keys_by_cause.into_iter().map(sentence).collect()
    }
}

fn differing(configs: impl Iterator<Item = Config>) -> BTreeMap<String, Vec<Value>> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    configs
        .flat_map(|config| config.settings())
        .for_each(|(key, value)| values.entry(key).or_default().push(value));
    values.retain(|_, values| values.iter().any(|value| *value != values[0]));
    values
}

/// The config with its weights as shares, and each file known by its contents.
fn essence(config: &Config) -> Config {
    let mut essence = config.effective();
    let ([from, opponent], training) = (sources::FILE_KEYS, &mut essence.training);
    training.from = sources::identity(from, &training.from);
    training.opponent = sources::identity(opponent, &training.opponent);
    essence
}

fn why_no_effect(config: &Config, key: &str, differs_in_essence: bool) -> Option<&'static str> {
    match key {
        "training.checkpoint_seconds" | "training.memory_limit_mib" => Some("no result depends on it"),
        "ensemble.q" | "ensemble.mcts" | "ensemble.minimax" if !differs_in_essence => {
            Some("each part has the same share of the vote in every run")
        }
        _ if sources::FILE_KEYS.contains(&key) && !differs_in_essence => {
            Some("the files have the same contents")
        }
        _ => {
            // A second learner takes its settings from this config.
            let second_learner = config.second_learner().ok().flatten();
            config
                .why_inert(key)
                .filter(|_| second_learner.is_none_or(|second| second.why_inert(key).is_some()))
        }
    }
}

/// A different name for each path: its last part, with as many of the folders before it as that takes.
pub(crate) fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let parts_of = |path: &PathBuf| {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let whole = if whole.ends_with("..") { whole.canonicalize().unwrap_or(whole) } else { whole };
        let run = whole.parent().filter(|_| whole.ends_with(arena::brain::FILE_NAME)).unwrap_or(&whole);
        Vec::from_iter(run.iter().skip(1).map(|part| part.to_string_lossy().replace(char::is_control, " ")))
    };
    let all = Vec::from_iter(paths.iter().map(parts_of));
    let mut names = Vec::<String>::new();
    for parts in &all {
        let tells_apart = |end: &&[String]| all.iter().all(|other| other == parts || !other.ends_with(end));
        let end = (0..parts.len()).rev().map(|start| &parts[start..]).find(tells_apart);
        let name = end.unwrap_or(parts).join("/");
        let mut numbered = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name} ({copy})")));
        names.extend(numbered.find(|name| !names.contains(name)));
    }
    names
}
