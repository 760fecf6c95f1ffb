//! `rule:PATH.json`.

use std::sync::Arc;

use super::blueprint::{Blueprint, FileKind, Loader};
use agents::laws::agent::RuleAgent;
use agents::laws::automaton::agent::AutomatonAgent;
use agents::laws::monoid::rule::MonoidAgent;
use agents::laws::rule_file::RuleFile;
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};

pub(super) fn load(path: &str, loader: &Loader) -> Result<Arc<dyn Blueprint>> {
    Ok(Arc::new(RuleFile::load(&(loader.locate)(FileKind::Rule, path)?)?))
}

impl Blueprint for RuleFile {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        if let Some(automaton) = &self.automaton {
            let agent = AutomatonAgent(Arc::new(automaton.clone()));
            return agent.check(game, &game.start()).map(|()| Box::new(agent) as _);
        }
        if let Some(monoid) = &self.monoid {
            require!(
                game.rules() == self.game.rules()
                    || game.rules().is_heap_game() && self.game.rules().is_heap_game(),
                "the rule is a monoid of the piles of {}, which mean something else in {}",
                self.game.rules(),
                game.rules()
            );
            monoid.is_lost(&game.start())?;
            return Ok(Box::new(MonoidAgent(Arc::new(monoid.clone()))));
        }
        game.rules().require_heaps("a rule that `explain` saved")?;
        let agent = RuleAgent(Arc::new(self.formula.clone().expect("a rule file has one kind of rule")));
        agent.check(&game.start())?;
        Ok(Box::new(agent))
    }

    fn home(&self) -> Option<&Game> {
        Some(&self.game)
    }
}
