//! Training from a program, with no folder.

use super::convergence;
use super::costs::Costs;
use super::launch;
use super::trainer::Trainer;
use super::warnings::{warnings_at_end, warnings_at_start};
use crate::brain::streamlit::{self, ImportedEntries};
use crate::brain::{Brain, Measurement};
use agents::config::Config;
use games::agent::Agent;
use games::error::{Error, Result, require};
use games::parallel::Stop;
use std::path::Path;

/// Makes a brain of agent 1 or 2 of a ZIP from the Streamlit app, and says what became of its table's entries.
pub fn import_streamlit(path: impl AsRef<Path>, agent: u64) -> Result<(Brain, ImportedEntries)> {
    require!(matches!(agent, 1 | 2), "the app saves agents 1 and 2, not {agent}");
    let import = || {
        let (mut brain, entries) = streamlit::convert(path.as_ref(), agent)?;
        // The app's agent began with an empty table too, so that is what its first measurement is of.
        let mut untrained = Trainer::resume(Brain::untrained(&brain.config)?, Costs::default(), None)?;
        untrained.step(&Stop::default())?;
        brain.history = untrained.brain.history;
        let mut imported = Trainer::resume(brain, Costs::default(), None)?;
        imported.finish(&Stop::default())?;
        Ok((imported.brain, entries))
    };
    import().map_err(|cause: Error| cause.within(path.as_ref().display()))
}

/// Trains an agent by self-play, on the current rayon pool. The config alone decides the result.
pub fn train(config: &Config) -> Result<Brain> {
    let mut training = Training::start(config)?;
    while training.step()? {}
    Ok(training.into_brain())
}

/// A run in progress, for a caller that shows progress or may stop early.
pub struct Training {
    trainer: Trainer,
    stop: Stop,
}

impl Training {
    /// Checks the config, and gets ready for episode 1.
    pub fn start(config: &Config) -> Result<Self> {
        launch::start(config).map(|trainer| Self { trainer, stop: Stop::default() })
    }

    /// Goes on from a brain to `episodes` in all. The result is that of a run that never paused.
    pub fn resume(brain: Brain, episodes: u64) -> Result<Self> {
        require!(
            brain.own_model().is_none(),
            "training on would change the network that this brain holds; start a new run from a copy of that network"
        );
        let mut config = brain.config.clone();
        config.set("training.episodes", &episodes.to_string())?;
        launch::resume(brain, config, Costs::default()).map(|trainer| Self { trainer, stop: Stop::default() })
    }

    /// As [`Training::resume`], for a brain that trained against an agent of your own. Give that agent again, under the
    /// name that [`Config::set_opponent`] had.
    pub fn resume_against(
        mut brain: Brain,
        episodes: u64,
        name: &str,
        opponent: Box<dyn Agent>,
    ) -> Result<Self> {
        let trained_against = brain.config.training.opponent.clone();
        brain.config.set_opponent(name, opponent)?;
        require!(
            brain.config.training.opponent == trained_against,
            "the brain trained against `{trained_against}`, and must go on against the same; to change the \
             opponent, start a new run with training.from"
        );
        Self::resume(brain, episodes)
    }

    /// Plays for a moment or takes one measurement, and says whether there is more to do.
    pub fn step(&mut self) -> Result<bool> {
        self.trainer.step(&self.stop)
    }

    /// A function for any thread that makes this and every later step end soon, with `Error::Stopped`.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        let stop = self.stop.clone();
        move || stop.raise()
    }

    /// How many episodes have been played.
    pub fn episodes(&self) -> u64 {
        self.trainer.brain.totals.episodes
    }

    /// How many will have been at the end. Until a run that ends by itself has ended, this is an estimate.
    pub fn goal(&self) -> u64 {
        convergence::goal(&self.trainer.brain)
    }

    /// The measurements so far, oldest first.
    pub fn history(&self) -> &[Measurement] {
        &self.trainer.brain.history
    }

    /// What the researcher should know: settings that have no effect, a source brain from another game and,
    /// once the last episode has been played, a curriculum that was not finished or a run that stalled.
    pub fn warnings(&self) -> Vec<String> {
        let brain = &self.trainer.brain;
        // A number of episodes is the caller's own choice of where to stop.
        let has_stalled = brain.converged() == Some(false) && brain.config.training.episodes.is_none();
        let stalled = convergence::verdict(brain).filter(|_| has_stalled);
        warnings_at_start(brain).into_iter().chain(warnings_at_end(brain)).chain(stalled).collect()
    }

    /// The agent as it now stands.
    pub fn into_brain(self) -> Brain {
        self.trainer.brain
    }
}
