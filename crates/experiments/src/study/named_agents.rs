//! The agents that a study names: as rows of their own, or in `[evaluate]`, where `RUN.zip` is each run's brain.

use std::collections::BTreeMap;

use serde_json::Value;

use agents::config::Config;
use arena::brain::Brain;
use arena::roster::{Loader, Recipe, is_command};
use arena::training::custom::CustomLearner;
use arena::training::launch;
use games::Game;
use games::agent::Agent;
use games::error::{Result, bad_input, require};
use games::text;

pub(crate) const RUN_BRAIN: &str = "RUN.zip";
const MAX_AGENTS: usize = 8;
const MAX_LABEL: usize = 30;

/// Each agent's name by its label, which starts the names of its columns.
pub(super) fn read_agents(agents: &Value) -> Result<BTreeMap<String, String>> {
    let agents: BTreeMap<String, String> = serde_json::from_value(agents.clone()).map_err(|_| {
        bad_input!("write a label for each agent's name, such as agents.guided = \"guided:{RUN_BRAIN}\"")
    })?;
    require!(agents.len() <= MAX_AGENTS, "{} agents are too many; the limit is {MAX_AGENTS}", agents.len());
    // An untrained brain shows up a bad name before any training.
    let stand_in = launch::start(&Config::default())?.brain;
    for (label, name) in &agents {
        require!(
            label.len() <= MAX_LABEL
                && label.starts_with(|first: char| first.is_ascii_lowercase())
                && label.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '_')),
            "the label {} cannot start a column's name; use a lower-case letter, and then more of them, digits \
             or _, up to {MAX_LABEL} in all",
            text::quote(label)
        );
        recipe(name, Some(&stand_in)).map_err(|cause| cause.within(label))?;
    }
    Ok(agents)
}

/// Anyone may have edited a stored plan, so this opens no file and runs no command.
pub(crate) fn recipe(name: &str, brain: Option<&Brain>) -> Result<Recipe> {
    let refusal = || {
        bad_input!(
            "{} is a command or another file, which a study cannot use; write {RUN_BRAIN} for the run's own brain, \
             as in guided:{RUN_BRAIN}",
            text::quote(name)
        )
    };
    if is_command(name) {
        return Err(refusal());
    }
    let held = brain.map(|brain| (RUN_BRAIN, brain));
    Recipe::load(name, &Loader { locate: &|_, _| Err(refusal()), held, ..Loader::sharing(None) })
}

/// What the version of a custom learner starts with, if it is a named agent that learns nothing.
pub(super) const FIXED: &str = "agent:";

/// What it starts with, if nobody stated one.
pub(crate) const UNVERSIONED: &str = "no version of ";

/// What it ends with, if it is a network for our trainer, to which every setting applies. No name has a line break.
pub(crate) const NETWORK: &str = "\nnetwork";

pub(super) struct Fixed(pub Recipe);

impl CustomLearner for Fixed {
    fn train(&mut self, _: u64) -> Result<()> {
        Ok(())
    }

    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        self.0.agent(game)
    }

    fn hold_out(&mut self, _: &[Vec<u64>]) -> Result<bool> {
        Ok(true)
    }
}
