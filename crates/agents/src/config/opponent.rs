//! What `training.opponent` names, and the config of a second learner.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::named_file::NamedFile;
use super::settings::{Config, CustomOpponent};
use games::agent::Agent;
use games::error::{Result, require};
use games::rng::{Purpose, derive_seed};
use games::text;

pub const OPPONENT_KEY: &str = "training.opponent";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Opponent<'a> {
    Itself,
    /// A second learner, with these changes to the settings.
    Learner(&'a str),
    /// What a second learner's own config says: it was trained inside another's run.
    Partner,
    /// An agent of the user's own, which [`Config::set_opponent`] gave.
    Custom,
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
            ("custom", name) if !name.is_empty() && !name.ends_with(".zip") => Self::Custom,
            _ => Self::Agent(name),
        }
    }
}

impl Config {
    /// Trains against an agent of your own, in place of self-play. `training.opponent` becomes `custom:NAME`.
    /// A saved brain keeps that name but not the agent, so give the agent again in order to resume.
    pub fn set_opponent(&mut self, name: &str, agent: Box<dyn Agent>) -> Result<()> {
        let name = format!("custom:{name}");
        require!(
            Opponent::named(&name) == Opponent::Custom,
            "give the opponent a name, and not one that ends in .zip"
        );
        self.training.opponent = NamedFile { name, checksum: None };
        self.custom_opponent = CustomOpponent(Some(Arc::new(AssertUnwindSafe(agent))));
        Ok(())
    }

    #[doc(hidden)]
    pub fn opponent(&self) -> Opponent<'_> {
        Opponent::named(&self.training.opponent.name)
    }

    /// The config of the second learner, if there is one.
    #[doc(hidden)]
    pub fn second_learner(&self) -> Result<Option<Self>> {
        let Opponent::Learner(changes) = self.opponent() else { return Ok(None) };
        let mut second = self.clone();
        second.set_options("", changes).map_err(|cause| cause.within(OPPONENT_KEY))?;
        let is_its_own = |key: &str| {
            ["q.", "net.", "mcts.", "minimax.", "ensemble.", "training.epsilon"]
                .iter()
                .any(|start| key.starts_with(start))
        };
        for (key, ..) in second.differences(self) {
            require!(
                is_its_own(&key),
                "{OPPONENT_KEY}: the two learners share {key}; a second learner may have its own ε, and its own \
                 settings in q, net, mcts, minimax and ensemble"
            );
        }
        second.seed = derive_seed(self.seed, Purpose::SecondLearner, 0) >> 1;
        (second.training.from, second.training.opponent) = (NamedFile::default(), "partner".parse()?);
        Ok(Some(second))
    }
}
