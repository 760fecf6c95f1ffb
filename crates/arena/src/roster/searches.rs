//! `mcts` and `minimax`, each with any keys of its section of a config.

use std::sync::Arc;

use super::blueprint::Blueprint;
use agents::config::Config;
use agents::mcts::{Leaves, Mcts, MctsSettings};
use agents::minimax::{Cutoff, Minimax, MinimaxSettings};
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};

pub(super) fn mcts(options: &str) -> Result<Arc<dyn Blueprint>> {
    Ok(Arc::new(with_options("mcts.", options)?.mcts))
}

pub(super) fn minimax(options: &str) -> Result<Arc<dyn Blueprint>> {
    Ok(Arc::new(with_options("minimax.", options)?.minimax))
}

fn with_options(section: &str, options: &str) -> Result<Config> {
    let mut config = Config::default();
    config.set_options(section, options).map(|()| config)
}

impl Blueprint for MctsSettings {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        require!(
            self.leaves != Leaves::Learned,
            "leaves=learned needs a brain; write guided:PATH.zip, or PATH.zip:mcts.leaves=learned"
        );
        let agent = Mcts::new(*self);
        agent.check(game)?;
        Ok(Box::new(agent))
    }

    fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        (Some(*self), None)
    }
}

impl Blueprint for MinimaxSettings {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        require!(
            self.cutoff != Cutoff::Table,
            "cutoff=table needs a table or a network; write guided:PATH.zip, or PATH.zip:minimax.cutoff=table"
        );
        let agent = Minimax::new(*self);
        agent.check(game)?;
        Ok(Box::new(agent))
    }

    fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        (None, Some(*self))
    }

    fn warning(&self, game: &Game) -> Option<String> {
        Self::warning(self, game)
    }
}
