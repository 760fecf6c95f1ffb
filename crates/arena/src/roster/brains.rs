//! A brain as an agent: with its searches, or its learner alone.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::blueprint::{Blueprint, Loader};
use crate::brain::Brain;
use agents::config::{Config, clean_setting, flatten, parse_text, parse_value, split_options};
use agents::mcts::MctsSettings;
use agents::minimax::MinimaxSettings;
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};

/// The searches of `guided:`, which follow the learned values alone.
const GUIDED: &str =
    "mcts = { simulations = 50, exploration = 0, leaves = 'learned', backup = 'max', discount = 0.95 }
    minimax = { depth = 3, cutoff = 'table' }
    ensemble = { q = 0.3, mcts = 0.4, minimax = 0.3, trust_proofs = true }";

pub(super) struct WholeBrain {
    brain: Brain,
    /// The brain's config, with any other search settings.
    config: Config,
}

pub(super) struct LearnerAlone(pub Brain);

pub(super) fn learner_alone(path: &str, loader: &Loader) -> Result<Arc<dyn Blueprint>> {
    require!(
        split_settings(path).1.is_empty(),
        "a table or a network alone does not search, and so takes no settings"
    );
    Ok(Arc::new(LearnerAlone(loader.brain(path)?)))
}

/// The path in `PATH` or `PATH:key=value,...`, and what follows it.
pub(super) fn split_settings(typed: &str) -> (&str, &str) {
    let starts_setting = |&(place, _): &(usize, &str)| {
        let key = typed[place + 1..].split_once('=').map(|(key, _)| key);
        key.is_some_and(|key| !key.contains([':', '/', '\\']))
    };
    let colon = typed.match_indices(':').find(starts_setting).filter(|_| !Path::new(typed).exists());
    typed.split_at(colon.map_or(typed.len(), |(place, _)| place))
}

pub(super) fn whole(typed: &str, loader: &Loader) -> Result<Arc<dyn Blueprint>> {
    load(typed, loader, Vec::new())
}

pub(super) fn guided(typed: &str, loader: &Loader) -> Result<Arc<dyn Blueprint>> {
    load(typed, loader, flatten(&parse_text(GUIDED)?))
}

/// Whether a setting bears on how a brain plays, and not only on how it learned.
fn is_search_setting(key: &str) -> bool {
    let of_vote =
        ["ensemble.q", "ensemble.mcts", "ensemble.minimax", "ensemble.trust_proofs", "ensemble.share_proofs"];
    key.starts_with("mcts.")
        || key.starts_with("minimax.")
        || of_vote.contains(&key)
        || matches!(key, "net.simulations" | "net.exploration")
}

/// The settings in `typed` apply after those of `preset`.
fn load(typed: &str, loader: &Loader, mut preset: Vec<(String, Value)>) -> Result<Arc<dyn Blueprint>> {
    let (path, options) = split_settings(typed);
    for (key, value) in split_options(options)? {
        let (key, value) = clean_setting(key, &parse_value(value))?;
        require!(
            is_search_setting(&key),
            "{key} cannot change after training; a brain's name takes the keys of mcts and minimax, the weights of \
             the vote, ensemble.trust_proofs, ensemble.share_proofs, net.simulations and net.exploration"
        );
        preset.push((key, value));
    }
    let mut whole = WholeBrain::new(loader.brain(path)?);
    preset.iter().try_for_each(|(key, value)| whole.config.set_value(key, value))?;
    if preset.iter().any(|(key, value)| key.starts_with("ensemble.") && value.is_number()) {
        whole.brain.weights = None;
    }
    whole.config.ensemble.check()?;
    Ok(Arc::new(whole))
}

impl WholeBrain {
    pub fn new(brain: Brain) -> Self {
        Self { config: brain.config.clone(), brain }
    }

    /// The depth that its minimax can afford, on a board too large for its own.
    fn lowered_depth(&self, game: &Game) -> Option<u64> {
        self.searches().1?.affordable_depth(game)
    }
}

impl Blueprint for WholeBrain {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        let mut config = self.config.clone();
        config.minimax.depth = self.lowered_depth(game).or(config.minimax.depth);
        let mut ensemble = self.brain.ensemble(config.vote(), self.brain.learner.voter(&config));
        ensemble.check(game)?;
        Ok(Box::new(ensemble))
    }

    fn brain(&self) -> Option<&Brain> {
        Some(&self.brain)
    }

    fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        self.config.searches()
    }

    fn warning(&self, game: &Game) -> Option<String> {
        let depth = self.lowered_depth(game)?;
        Some(format!("the board is too large for its minimax, which will search to depth {depth} only"))
    }
}

impl Blueprint for LearnerAlone {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        game.listed_move_count(&game.start())?;
        Ok(self.0.learned_agent())
    }

    fn brain(&self) -> Option<&Brain> {
        Some(&self.0)
    }
}
