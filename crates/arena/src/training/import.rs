//! Importing a brain, and measuring it as if it had been trained here.

use std::path::Path;

use super::costs::Costs;
use super::trainer::Trainer;
use crate::brain::Brain;
use crate::brain::streamlit::{self, ImportedEntries};
use games::error::{Error, Result, require};
use games::parallel::Stop;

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
