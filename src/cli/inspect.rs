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
use crate::training::{Costs, Summary};

#[derive(Args)]
pub(super) struct Inspect {
    /// A brain's ZIP file, or the folder of its run
    brain: PathBuf,
}

impl Inspect {
    pub fn run(self, output: &Output) -> Result<()> {
        let Brain(state) = Brain::load(&self.brain)?;
        let config = &state.config;
        let contents = json!({
            "format_version": FORMAT_VERSION,
            "config": config,
            "learner": state.label(),
            "episodes": state.totals.episodes,
            "table_entries": state.learner.table_entries(),
            "table_capacity": state.learner.table_capacity(),
            "network_weights": state.learner.network_weights(),
            "history": state.history,
            "imported": state.imported.as_deref(),
        });
        let imported = state.imported.as_deref().map_or_else(String::new, |app| {
            let [agent, wins, games] = ["agent", "wins", "games_played"].map(|name| &app[name]);
            format!(
                "Imported from agent {agent} of the Streamlit app, where it won {wins} of {games} games.\n"
            )
        });
        output.finish(&contents, || {
            format!(
                "{}Brain format {FORMAT_VERSION}, at episode {} of {}.\n{imported}{}\n\n{}",
                heading(config.game(), &[]),
                count(state.totals.episodes),
                count(config.0.training.episodes),
                Summary::of(&state, &Costs::default())
                    .map_or("It has not been measured.".to_owned(), |summary| describe_summary(&summary)),
                config.to_toml().trim_end()
            )
        })
    }
}
