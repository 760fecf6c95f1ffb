//! Trains a learner of the user's own, and measures it when and as ours are measured.

use std::path::Path;
use std::time::Instant;

use super::costs::{Cost, Costs};
use super::schedule::{Schedule, next_threshold};
use crate::battle::{BattleOptions, battle};
use crate::brain::Measurement;
use crate::positions::source::PositionSource;
use crate::score::Score;
use crate::score::accuracy::EvalOptions;
use crate::score::evaluation::{DEFAULT_SAMPLE, EXACT_FOR_SEARCHES};
use crate::score::examiner::Examiner;
use crate::score::scorer::{require_winning_positions, score_unless_below};
use agents::config::Config;
use agents::learners::held_out::HeldOut;
use games::agent::Agent;
use games::agent::random::Random;
use games::clock::Stopwatch;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Purpose, derive_seed};
use games::{Game, Position};
use solver::{Optimal, Oracle};

/// What `training.episodes = "auto"` means for a learner of the user's own, which has no test of convergence.
const DEFAULT_EPISODES: u64 = 2_000;

/// A learner of your own, which `Study::add_learner` sets beside ours.
pub trait CustomLearner {
    /// Plays this many more episodes, and learns from them.
    fn train(&mut self, episodes: u64) -> Result<()>;

    /// The agent that plays `game` by what has been learned so far, without exploring. The game is the one that it
    /// trains on, unless the study also evaluates on other boards.
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>>;

    /// Before any training, gives it the piles of the positions that it must never learn from. It says whether it will
    /// keep to that. One that does not is not scored on them.
    fn hold_out(&mut self, _positions: &[Vec<u64>]) -> Result<bool> {
        Ok(false)
    }

    /// Learns from solved positions, which `dataset` has as JSON Lines, and says whether it did. A
    /// `Suite` calls this in place of [`CustomLearner::train`] for a supervised learner.
    fn fit(&mut self, _dataset: &Path) -> Result<bool> {
        Ok(false)
    }

    /// What its training has used so far, as far as that was counted, for its row in a `Suite`.
    fn counted(&self) -> Result<Counted> {
        Ok(Counted::default())
    }

    /// Keeps its model in `folder`, which may not exist yet.
    fn save(&self, _folder: &Path) -> Result<()> {
        Ok(())
    }
}

/// What a [`CustomLearner`] was seen to use.
#[derive(Debug, Clone, Default)]
pub struct Counted {
    /// The games that it began, if they were counted.
    pub episodes: Option<u64>,
    /// The agents that it played against, by name.
    pub opponents: Vec<String>,
    /// The boards that it played on.
    pub boards: Vec<Game>,
}

/// Offers `learner` the config's held-out positions. Returns them if it keeps to that.
pub fn hold_out(learner: &mut dyn CustomLearner, config: &Config) -> Result<Option<Vec<Position>>> {
    let (game, Some(held_out)) = (config.game(), HeldOut::new(config)) else { return Ok(None) };
    let index = game.index()?;
    let unfinished = index.ids().filter(|&id| !index.is_over(id)).map(|id| index.position(id));
    let positions = Vec::from_iter(unfinished.filter(|position| held_out.contains(position)));
    let accepts =
        learner.hold_out(&Vec::from_iter(positions.iter().map(|position| game.arrange(position))))?;
    Ok(accepts.then_some(positions))
}

/// The settings of `config` that bear on such a learner, which are those of the game and of the measuring schedule.
pub fn relevant_settings(config: &Config) -> Config {
    // The other settings are those that never change, so that they rename no stored result.
    let mut relevant = Config::implied();
    (relevant.game, relevant.measure) = (config.game.clone(), config.measure.clone());
    relevant.measure.games = Some(config.measured_games());
    let (own, given) = (&mut relevant.training, &config.training);
    (own.episodes, own.round_size, own.learner) =
        (given.episodes.or(Some(DEFAULT_EPISODES)), given.round_size, given.learner);
    (own.held_out, own.held_out_seed) = (given.held_out, given.held_out_seed);
    if !config.is_measured_exactly() {
        own.starts = given.starts;
    }
    relevant
}

/// As [`score_unless_below`], but over all orders of the piles if they matter to the agent.
fn measure(
    agent: &mut dyn Agent,
    game: &Game,
    positions @ (source, _): (&PositionSource, u64),
    least: f64,
    seed: u64,
    stop: &Stop,
) -> Result<Option<Score>> {
    if agent.respondent().is_none() {
        return score_unless_below(agent, game, positions, least, seed, stop);
    }
    if least > 0.0 && score_unless_below(agent, game, positions, least, seed, stop)?.is_none() {
        return Ok(None);
    }
    let options = EvalOptions { seed, mistakes: 0, ..EvalOptions::default() };
    let scored = Examiner::new(agent, game, &options, stop)?.score(source, &options, &|_, _| ())?;
    Ok(Some(scored.score()).filter(|score| score.share >= least))
}

/// The learner's history, and what it cost. The CPU time is the whole process's, which takes in the threads of the
/// learner's own libraries, so nothing else may run meanwhile. Beside a learner that is scored on every position, it is too.
pub fn train(
    learner: &mut dyn CustomLearner,
    config: &Config,
    is_beside_exact: bool,
    stop: &Stop,
) -> Result<(Vec<Measurement>, Costs)> {
    let (game, goal, schedule) =
        (config.game(), config.training.episodes.unwrap_or(DEFAULT_EPISODES), Schedule::new(config));
    let seed = derive_seed(config.seed, Purpose::Measuring, 0);
    let oracle = Oracle::new(game)?;
    let source = match is_beside_exact || game.size().is_within(EXACT_FOR_SEARCHES) {
        true => PositionSource::all(game, &oracle)?,
        false => PositionSource::sample(game, &oracle, DEFAULT_SAMPLE, seed, stop)?,
    };
    let unseen = hold_out(learner, config)?.map(|positions| PositionSource::listed(game, &oracle, positions));
    let (count, optimal) =
        ((0..source.count).filter_map(|number| source.position(number)).count() as u64, Optimal::of(oracle));
    require_winning_positions(game, count)?;
    let (mut history, mut costs, mut spent) = (Vec::new(), Costs::default(), Cost::default());
    loop {
        let (episodes, began) = (spent.episodes, Instant::now());
        let is_due = episodes == goal || schedule.measurement_from(episodes) == episodes;
        // Between measurements it is only checked, and gets a row if it has reached a threshold.
        let least = if is_due { 0.0 } else { next_threshold(config, &history).unwrap_or(0.0) };
        let mut agent = learner.agent(game)?;
        if let Some(score) = measure(&mut *agent, game, (&source, count), least, seed, stop)? {
            let options = BattleOptions { games: config.measured_games(), seed };
            let against_random = battle(&*agent, &Random, game, &options)?;
            let in_held_out = |unseen: &PositionSource| {
                let count = (0..unseen.count).filter_map(|number| unseen.position(number)).count() as u64;
                let score = (count > 0).then(|| measure(&mut *agent, game, (unseen, count), 0.0, seed, stop));
                Result::<_>::Ok(score.transpose()?.flatten().map(|score| score.share))
            };
            let held_out_accuracy = unseen.as_ref().map(in_held_out).transpose()?.flatten();
            history.push(Measurement {
                held_out_accuracy,
                episodes,
                learned_accuracy: score.share,
                acting_accuracy: score.share,
                acting_positions: count,
                acting_exact: score.sample.is_none(),
                win_rate_random: against_random.win_rate,
                win_rate_optimal: battle(&*agent, &optimal, game, &options)?.win_rate,
                moves_per_game: against_random.moves_per_game,
                learned_sample: score.sample,
                ..Measurement::BLANK
            });
            costs.measured.push(spent);
        }
        costs.measuring_wall_seconds += began.elapsed().as_secs_f64();
        if episodes == goal {
            return Ok((history, Costs { total: Some(spent), ..costs }));
        }
        spent.episodes = schedule.next_pause(episodes, next_threshold(config, &history).is_some()).min(goal);
        let (began, clock) = (Instant::now(), Stopwatch::of_process());
        learner.train(spent.episodes - episodes)?;
        spent.cpu_seconds += clock.elapsed().as_secs_f64();
        costs.training_wall_seconds += began.elapsed().as_secs_f64();
    }
}
