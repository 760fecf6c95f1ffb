//! `nim-arena inspect`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::options::heading;
use super::output::Output;
use super::train::describe_summary;
use agents::config::Config;
use agents::config::presets::{PRESETS, Preset};
use arena::brain::Brain;
use arena::training::convergence;
use arena::training::costs::Costs;
use arena::training::summary::Summary;
use games::error::Result;
use games::text;
use games::text::count;

#[derive(Args)]
pub(super) struct InspectCommand {
    /// A brain's ZIP file or the folder of its run; or a preset's name, to print that config
    #[arg(required_unless_present = "presets")]
    brain: Option<PathBuf>,
    /// Show every setting, and not just those that differ from the defaults
    #[arg(long)]
    all: bool,
    /// List the presets, whose names `--config` takes
    #[arg(long, conflicts_with = "brain")]
    presets: bool,
}

impl InspectCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let Some(path) = &self.brain else {
            let listed = PRESETS
                .iter()
                .map(|preset| json!({ "name": preset.name, "about": preset.about(), "group": preset.group }));
            return output.finish(&json!({ "presets": Vec::from_iter(listed) }), || {
                let of_group = |presets: &[Preset]| {
                    let lines =
                        presets.iter().map(|preset| format!("  {:16} {}.\n", preset.name, preset.about()));
                    format!("{}\n{}", presets[0].group, String::from_iter(lines))
                };
                let lines =
                    text::join(PRESETS.chunk_by(|one, next| one.group == next.group).map(of_group), "\n");
                lines + "\nTo edit one: nim-arena inspect net > mine.toml"
            });
        };
        if let Some(Preset { name, toml, .. }) = Preset::at(path).filter(|_| !path.exists()) {
            return output.finish(&json!({ "name": name, "toml": toml }), || toml.trim_end().to_owned());
        }
        let brain = Brain::load(path)?;
        let config = &brain.config;
        let contents = json!({
            "format_version": Brain::peek(path)?.format_version,
            "converged": brain.converged(),
            "config": config,
            "learner": brain.label(),
            "trained_against_optimal": brain.trained_against_optimal(),
            "episodes": brain.totals.episodes,
            "table_entries": brain.learner.counts().table_entries,
            "table_capacity": brain.learner.counts().table_capacity,
            "network_weights": brain.learner.counts().network_weights,
            "history": brain.history,
            "imported": brain.imported.as_deref(),
        });
        let imported = brain.imported.as_deref().map_or_else(String::new, |app| {
            let [agent, wins, games] = ["agent", "wins", "games_played"].map(|name| &app[name]);
            format!(
                "Imported from agent {agent} of the Streamlit app, where it won {wins} of {games} games.\n"
            )
        });
        let taught = match brain.trained_against_optimal() {
            true => "It, or a brain that it started from, trained against `optimal`.\n",
            false => "",
        };
        let standing = convergence::verdict(&brain).unwrap_or_else(|| {
            let of_goal = config.training.episodes.map(|goal| format!(" of {}", count(goal)));
            format!("At episode {}{}.", count(brain.totals.episodes), of_goal.unwrap_or_default())
        });
        output.finish(&contents, || {
            format!(
                "{}{standing}\n{imported}{taught}{}\n\n{}",
                heading(config.game(), &[]),
                Summary::of(&brain, &Costs::default())
                    .map_or("It has not been measured.".to_owned(), |summary| describe_summary(&summary)),
                if self.all { config.to_toml().trim_end().to_owned() } else { changed_settings(config) }
            )
        })
    }
}

/// As TOML. The game is in the heading already.
fn changed_settings(config: &Config) -> String {
    let mut usual = Config { game: config.game.clone(), ..Config::default() };
    usual.training.learner = config.training.learner;
    usual = usual.resolved();
    usual.training.learner = Config::default().training.learner;
    match String::from_iter(
        config.differences(&usual).iter().map(|(key, value, _)| format!("\n{key} = {value}")),
    ) {
        lines if lines.is_empty() => "Its settings are the defaults; --all lists them.".to_owned(),
        lines => format!("These settings differ from the defaults; --all lists the others too.{lines}"),
    }
}
