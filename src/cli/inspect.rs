//! `nim-arena inspect`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::options::heading;
use super::output::Output;
use super::train::describe_summary;
use crate::brain::{Brain, FORMAT_VERSION};
use crate::error::Result;
use crate::text::count;
use crate::training::costs::Costs;
use crate::training::summary::Summary;

#[derive(Args)]
pub(super) struct InspectCommand {
    /// A brain's ZIP file, or the folder of its run
    brain: PathBuf,
}

impl InspectCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let brain = Brain::load(&self.brain)?;
        let config = &brain.config;
        let contents = json!({
            "format_version": FORMAT_VERSION,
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
        output.finish(&contents, || {
            format!(
                "{}Brain format {FORMAT_VERSION}, at episode {} of {}.\n{imported}{taught}{}\n\n{}",
                heading(config.game(), &[]),
                count(brain.totals.episodes),
                count(config.training.episodes),
                Summary::of(&brain, &Costs::default())
                    .map_or("It has not been measured.".to_owned(), |summary| describe_summary(&summary)),
                config.to_toml().trim_end()
            )
        })
    }
}
