//! Starting or resuming a run, with the brain that it starts from and the agent that it plays against.

use std::sync::Arc;

use super::sources::{self, FROM};
use super::{Brain, Recipe};
use crate::agents::Agent;
use crate::error::{Result, bad_input, require};
use crate::training::opponent::{self, Opponent};
use crate::training::{Config, Costs, Inherited, Learner, Source, State, Trainer};

pub(crate) fn start(config: &Config) -> Result<Trainer> {
    let mut state = State::untrained(config)?;
    let opponent;
    (opponent, state.config.0.training.opponent) = fixed_opponent(config)?;
    if let Some(path) = config.0.training.from.path() {
        state.config.0.training.from = sources::checked(FROM, &config.0.training.from)?;
        let source = Brain::load(path).map_err(|cause| cause.within(FROM))?;
        check_fit(config, source.config())?;
        let (own, theirs) = (&config.0, &source.config().0);
        let held_them_out = source.config().net().is_some_and(|net| net.held_out >= own.net.held_out)
            && theirs.seed == own.seed
            && !source.0.inherited.saw_held_out;
        state.inherited = Inherited { hint: source.0.label().has_hint(), saw_held_out: !held_them_out };
        match (&mut state.learner, &source.0.learner) {
            (Learner::Table(own), Learner::Table(from)) => Arc::make_mut(&mut own.table).inherit(&from.table),
            (Learner::Table(own), from) => {
                Arc::make_mut(&mut own.table).fill(|position| from.learned().value_of(position))
            }
            (Learner::Net(own), Learner::Net(from)) => Arc::make_mut(&mut own.network).inherit(&from.network),
            (Learner::Net(_), Learner::Table(_)) => unreachable!("the fit was checked"),
        }
    }
    Trainer::resume(state, Costs::from_start(), opponent)
}

/// Goes on from `state` under `config`, in which the opponent's file may have moved.
pub(crate) fn resume(mut state: State, mut config: Config, costs: Costs) -> Result<Trainer> {
    let (own, given) = (&mut state.config.0.training.opponent, &mut config.0.training.opponent);
    let identity = |source: &Source| sources::identity(opponent::KEY, source);
    let found = sources::checked(opponent::KEY, given).ok();
    if let Some(found) = found.filter(|found| identity(found) == identity(own)) {
        (*own, *given) = (found.clone(), found);
    }
    let state = state.continued(config)?;
    if let Some(lost) = sources::opponent_file(&state.config).filter(|file| !file.exists()) {
        return Err(bad_input!(
            "the run's opponent, {}, is not there; say where it is now with --set {}=PATH",
            lost.display(),
            opponent::KEY
        ));
    }
    let (opponent, _) = fixed_opponent(&state.config)?;
    Trainer::resume(state, costs, opponent)
}

/// Refuses a config that could not start.
pub(crate) fn check(config: &Config) -> Result<()> {
    config.check()?;
    fixed_opponent(config)?;
    let Some(path) = config.0.training.from.path() else { return Ok(()) };
    sources::checked(FROM, &config.0.training.from)?;
    check_fit(config, &Brain::peek(path).map_err(|cause| cause.within(FROM))?.config)
}

/// The agent that `training.opponent` names, if it names one, and that setting with any file's checksum.
fn fixed_opponent(config: &Config) -> Result<(Option<Box<dyn Agent>>, Source)> {
    let setting = &config.0.training.opponent;
    let name = match config.opponent() {
        Opponent::Itself | Opponent::Learner(_) => return Ok((None, setting.clone())),
        Opponent::Agent(name) => name,
        Opponent::Partner => {
            return Err(bad_input!(
                "this is the config of a second learner, which trains only inside the first one's run; resume \
                 that, or start a new run with --set {FROM}= and this brain"
            ));
        }
    };
    let load = || {
        let recipe =
            Recipe::parse_with(name, |_, path| Ok(path.into()), Some(config.game())).map_err(|cause| {
                bad_input!("{cause}. The opponent may also be `self`, or `learner` for a second one")
            })?;
        let agent = recipe.agent(config.game())?;
        require!(
            !agent.adapts(),
            "an adaptive agent needs its games in order, and a round's are not; drop `adaptive:`"
        );
        match recipe.other_game_warning(config.game()) {
            Some(problem) => Err(bad_input!("{problem}")),
            None => Ok(agent),
        }
    };
    let agent = load().map_err(|cause| cause.within(opponent::KEY))?;
    Ok((Some(agent), sources::checked(opponent::KEY, setting)?))
}

fn check_fit(config: &Config, source: &Config) -> Result<()> {
    if config.net().is_none() {
        return Ok(());
    }
    require!(
        source.net().is_some(),
        "{FROM} is a table, and a network can start only from a network; set training.learner = \"table\""
    );
    let is_design = |key: &str| matches!(key, "net.architecture" | "net.input" | "net.width");
    match source.differences(config).into_iter().find(|(key, ..)| is_design(key)) {
        Some((key, theirs, ours)) => Err(bad_input!(
            "{FROM} is a network with {key} = {theirs}, but this run has {ours}; set {key} = {theirs}"
        )),
        None => Ok(()),
    }
}
