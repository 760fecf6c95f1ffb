//! What `training.opponent` names, and the config of a second learner.

use super::{Config, Source, keys};
use crate::error::{Result, require};
use crate::rng::{Purpose, derive_seed};
use crate::text;

pub(crate) const KEY: &str = "training.opponent";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Opponent<'a> {
    Itself,
    /// A second learner, with these changes to the settings.
    Learner(&'a str),
    /// What a second learner's own config says: it was trained inside another's run.
    Partner,
    /// Any agent, by name.
    Agent(&'a str),
}

impl<'a> Opponent<'a> {
    pub fn named(name: &'a str) -> Self {
        let (kind, rest) = name.split_once(':').unwrap_or((name, ""));
        match (text::fold(kind).as_str(), rest) {
            ("self" | "", "") => Self::Itself,
            ("partner", "") => Self::Partner,
            ("learner", changes) => Self::Learner(changes),
            _ => Self::Agent(name),
        }
    }
}

impl Config {
    pub(crate) fn opponent(&self) -> Opponent<'_> {
        Opponent::named(&self.0.training.opponent.name)
    }

    /// The config of the second learner, if there is one.
    pub(crate) fn rival(&self) -> Result<Option<Self>> {
        let Opponent::Learner(changes) = self.opponent() else { return Ok(None) };
        let mut rival = self.clone();
        rival.set_options("", changes).map_err(|cause| cause.within(KEY))?;
        let is_its_own = |key: &str| {
            ["q.", "net.", "mcts.", "minimax.", "ensemble.", "training.epsilon"]
                .iter()
                .any(|start| key.starts_with(start))
        };
        for (key, ..) in rival.differences(self) {
            require!(
                is_its_own(&key),
                "{KEY}: the two learners share {key}; a second learner may have its own ε, and its own \
                 settings in q, net, mcts, minimax and ensemble"
            );
        }
        rival.0.seed = derive_seed(self.0.seed, Purpose::Rival, 0) >> 1;
        (rival.0.training.from, rival.0.training.opponent) = (Source::default(), "partner".parse()?);
        Ok(Some(rival))
    }

    /// Sets each of `options`, written as in an agent's name: `key=value,key=value`, after `section`.
    pub(crate) fn set_options(&mut self, section: &str, options: &str) -> Result<()> {
        for option in options.split([',', ';', ':']).filter(|option| !option.trim().is_empty()) {
            let (key, value) = keys::split_assignment(option)?;
            self.set(&format!("{section}{}", key.trim()), value)?;
        }
        Ok(())
    }
}
