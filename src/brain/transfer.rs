//! Starting a run, from nothing or from what another brain has learned.

use std::sync::Arc;

use super::{Brain, file_of};
use crate::error::{Result, bad_input, require};
use crate::files;
use crate::training::{Config, Costs, Learner, Source, State, Trainer};

const KEY: &str = "training.from";

pub(crate) fn start(config: &Config) -> Result<Trainer> {
    let mut state = State::untrained(config)?;
    if let Some(path) = config.0.training.from.path() {
        state.config.0.training.from = checked(&config.0.training.from)?;
        let source = Brain::load(path).map_err(|cause| cause.within(KEY))?;
        check_fit(config, source.config())?;
        match (&mut state.learner, &source.0.learner) {
            (Learner::Table(own), Learner::Table(from)) => Arc::make_mut(&mut own.table).inherit(&from.table),
            (Learner::Table(own), from) => {
                Arc::make_mut(&mut own.table).fill(|position| from.learned().value_of(position))
            }
            (Learner::Net(own), Learner::Net(from)) => Arc::make_mut(&mut own.network).inherit(&from.network),
            (Learner::Net(_), Learner::Table(_)) => unreachable!("the fit was checked"),
        }
    }
    Trainer::resume(state, Costs::from_start())
}

/// Refuses a source that a run of `config` could not start from, without loading it.
pub(crate) fn check(config: &Config) -> Result<()> {
    let Some(path) = config.0.training.from.path() else { return Ok(()) };
    checked(&config.0.training.from)?;
    check_fit(config, &Brain::peek(&file_of(path)).map_err(|cause| cause.within(KEY))?.config)
}

fn check_fit(config: &Config, source: &Config) -> Result<()> {
    if config.net().is_none() {
        return Ok(());
    }
    require!(
        source.net().is_some(),
        "{KEY} is a table, and a network can start only from a network; set training.learner = \"table\""
    );
    let is_design = |key: &str| matches!(key, "net.architecture" | "net.input" | "net.width");
    match source.differences(config).into_iter().find(|(key, ..)| is_design(key)) {
        Some((key, theirs, ours)) => Err(bad_input!(
            "{KEY} is a network with {key} = {theirs}, but this run has {ours}; set {key} = {theirs}"
        )),
        None => Ok(()),
    }
}

/// `source` with its file's checksum, which must be the one that it had, if it had one.
pub(crate) fn checked(source: &Source) -> Result<Source> {
    let Some(path) = source.path() else { return Ok(source.clone()) };
    let checksum = files::checksum_of_file(&file_of(path)).map_err(|cause| cause.within(KEY))?;
    require!(
        source.checksum.as_ref().is_none_or(|expected| *expected == checksum),
        "{KEY}: {} is no longer the brain that this config names; put that one back, or drop the # and what follows it",
        source.path
    );
    Ok(Source { path: source.path.clone(), checksum: Some(checksum) })
}
