//! Starting or resuming a run, with the brain that it starts from and the agent that it plays against.

use super::costs::Costs;
use super::sources;
use super::trainer::Trainer;
use crate::brain::{Brain, Inherited};
use crate::roster::{Loader, Recipe, other_game};
use agents::config::{Config, FROM_KEY, NamedFile, OPPONENT_KEY, Opponent};
use agents::learners::kinds;
use games::agent::Agent;
use games::error::{Result, bad_input, require};
use games::parallel::Stop;
use games::problem::Fix;

pub fn start(config: &Config) -> Result<Trainer> {
    let config = &sources::with_game_of_source(config.clone())?;
    let mut brain = Brain::untrained(config)?;
    let opponent;
    (opponent, brain.config.training.opponent) = fixed_opponent(config)?;
    if let Some(path) = config.training.from.path() {
        brain.config.training.from = sources::checked(FROM_KEY, &config.training.from)?;
        let source = Brain::load(path).map_err(|cause| cause.within(FROM_KEY))?;
        kinds::check_source(config, source.config())?;
        let ((their_share, their_seed), (share, seed)) = (source.config.held_out(), config.held_out());
        let held_them_out = (source.config.learner().generalises() || their_share > 0.0)
            && their_share >= share
            && their_seed == seed
            && !source.inherited.saw_held_out;
        brain.inherited = Inherited {
            boards: source.boards_seen(),
            hint: source.label().has_hint(),
            saw_held_out: !held_them_out,
            met_optimal: source.trained_against_optimal(),
        };
        brain.learner.inherit(&*source.learner);
    }
    Trainer::resume(brain, Costs::from_start(), opponent)
}

/// Goes on from `state` under `config`, in which the opponent's file may have moved.
pub fn resume(mut brain: Brain, mut config: Config, costs: Costs) -> Result<Trainer> {
    let (own, given) = (&mut brain.config.training.opponent, &mut config.training.opponent);
    let identity = |source: &NamedFile| sources::identity(OPPONENT_KEY, source);
    let found = sources::checked(OPPONENT_KEY, given).ok();
    if let Some(found) = found.filter(|found| identity(found) == identity(own)) {
        (*own, *given) = (found.clone(), found);
    }
    let brain = continued(brain, config)?;
    if let Some(lost) = sources::opponent_file(&brain.config).filter(|file| !file.exists()) {
        return Err(bad_input!("the run's opponent, {}, is not there", lost.display())
            .of_setting(OPPONENT_KEY)
            .fixed_by([Fix::set("say where it is now", OPPONENT_KEY, "PATH")]));
    }
    let (opponent, _) = fixed_opponent(&brain.config)?;
    Trainer::resume(brain, costs, opponent)
}

/// The episodes that a run will play. If it ends by itself, the only way to know is to train it.
pub fn length(config: &Config) -> Result<u64> {
    if let Some(episodes) = config.training.episodes {
        return Ok(episodes);
    }
    let mut unmeasured = config.clone();
    let measure = &mut unmeasured.measure;
    (measure.every, measure.sample, measure.games, measure.thresholds) =
        (Some(u64::MAX), 1, Some(1), Vec::new());
    let mut trainer = start(&unmeasured)?;
    trainer.finish(&Stop::default()).map(|()| trainer.brain.totals.episodes)
}

/// Refuses a config that could not start.
pub fn check(config: &Config) -> Result<()> {
    config.check()?;
    fixed_opponent(config)?;
    let Some(path) = config.training.from.path() else { return Ok(()) };
    sources::checked(FROM_KEY, &config.training.from)?;
    kinds::check_source(config, &Brain::peek(path).map_err(|cause| cause.within(FROM_KEY))?.config)
}

/// The agent that `training.opponent` names, if it names one, and that setting with any file's checksum.
fn fixed_opponent(config: &Config) -> Result<(Option<Box<dyn Agent>>, NamedFile)> {
    let setting = &config.training.opponent;
    let name = match config.opponent() {
        Opponent::Itself | Opponent::Learner(_) => return Ok((None, setting.clone())),
        Opponent::Agent(name) => name,
        Opponent::Custom => {
            let agent = config.custom_opponent.0.as_ref().ok_or_else(|| {
                bad_input!("{OPPONENT_KEY}: {setting} is an agent from a program, which must give it to Config::set_opponent")
            })?;
            require!(
                !agent.adapts(),
                "{OPPONENT_KEY}: an agent that adapts needs its games in order, and a round's are not"
            );
            return Ok((Some(agent.0.clone()), setting.clone()));
        }
        Opponent::Partner => {
            return Err(bad_input!(
                "this is the config of a second learner, which trains only inside the first one's run"
            )
            .fixed_by([
                Fix::Do("resume that"),
                Fix::set("start a new run from this brain", FROM_KEY, "PATH"),
            ]));
        }
    };
    let load = || {
        let recipe = Recipe::load(name, &Loader::sharing(Some(config.game()))).map_err(|cause| {
            bad_input!("{cause}. The opponent may also be `self`, or `learner` for a second one")
        })?;
        let agent = recipe.agent(config.game())?;
        require!(
            !agent.adapts(),
            "an adaptive agent needs its games in order, and a round's are not; drop `adaptive:`"
        );
        match recipe.home().and_then(|home| other_game(home, config.game())) {
            Some(problem) => Err(bad_input!("{problem}")),
            None => Ok(agent),
        }
    };
    let agent = load().map_err(|cause| cause.within(OPPONENT_KEY))?;
    Ok((Some(agent), sources::checked(OPPONENT_KEY, setting)?))
}

/// Whether a resume may change this setting, because that leaves the learning as it would have been.
pub fn may_change_on_resume(key: &str) -> bool {
    key.starts_with("measure.")
        || matches!(key, "training.episodes" | "training.checkpoint_seconds" | "training.memory_limit_mib")
}

/// The run under `config`, which may differ only as [`may_change_on_resume`] allows.
pub(super) fn continued(mut brain: Brain, config: Config) -> Result<Brain> {
    let mut config = config.resolved();
    let (own, given) = (&brain.config.training, &mut config.training);
    for (own, given) in [(&own.from, &mut given.from), (&own.opponent, &mut given.opponent)] {
        if given.checksum.is_none() && given.name == own.name {
            given.clone_from(own);
        }
    }
    if let Some((key, old, new)) =
        brain.config.differences(&config).into_iter().find(|(key, ..)| !may_change_on_resume(key))
    {
        return Err(bad_input!("cannot resume with {key} = {new}: the run has {old}")
            .of_setting(&key)
            .fixed_by([Fix::Do("keep that"), Fix::AnotherOutput]));
    }
    let done = brain.totals.episodes;
    if let Some(goal) = config.training.episodes {
        require!(
            goal >= done,
            "the run has played {done} episodes, more than training.episodes = {goal}; raise that"
        );
    }
    // The same game, but this one has its index built.
    config.game = brain.config.game().clone();
    if let Some((second, config)) = brain.second_learner.as_mut().zip(config.second_learner()?) {
        second.config = config;
    }
    brain.config = config;
    Ok(brain)
}
