//! Measures an agent in training, with its own random streams and its own search caches, so that
//! measuring changes neither what is learned nor what learning costs.

use super::learned_accuracy::LearnedAccuracy;
use super::schedule::next_threshold;
use crate::battle::{self, BattleOptions};
use crate::brain::{Brain, Measurement};
use crate::positions::source::PositionSource;
use crate::score::Score;
use crate::score::accuracy::EvalOptions;
use crate::score::scorer::{self, Choice};
use agents::ensemble::Vote;
use agents::learners::epsilon::Epsilon;
use agents::proofs::Proofs;
use games::Position;
use games::agent::Agent;
use games::agent::random::Random;
use games::error::Result;
use games::parallel::{Stop, Workers};
use games::rng::{Purpose, Rng, derive_seed};
use solver::{Optimal, Oracle};

pub(super) struct Measurer {
    pub learned: LearnedAccuracy,
    workers: Workers<(Vote, Optimal)>,
    searches: bool,
    oracle: Oracle,
}

impl Measurer {
    pub fn new(brain: &Brain) -> Result<Self> {
        let (config, vote) = (&brain.config, brain.config.vote());
        let oracle = Oracle::new(config.game())?;
        Ok(Self {
            searches: vote.searches() || brain.learner.voter(config).searches(),
            learned: LearnedAccuracy::new(config, &oracle)?,
            workers: Workers::new((vote, Optimal::of(oracle.clone()))),
            oracle,
        })
    }

    /// Every measurement of a run uses the same random numbers, so a change between two is the learner's.
    /// A large board's learned accuracy is of a sample, unless it `must_be_exact`.
    pub fn measure(&self, brain: &Brain, must_be_exact: bool, stop: &Stop) -> Result<Measurement> {
        let (game, settings) = (brain.config.game(), &brain.config.measure);
        let seed = derive_seed(brain.config.seed, Purpose::Measuring, 0);
        let (learned, counts) = (brain.learner.values(), brain.learner.counts());
        // These share the learned values, so they must not outlive the measurement: training would copy them.
        let learners = Workers::new(brain.learner.voter(&brain.config));
        let decide = |(vote, _): &mut (Vote, Optimal), position: &Position, rng: &mut Rng| {
            stop.check()?;
            brain.weigh(vote);
            learners.with(|learner| vote.decide(&mut **learner, game, position, rng))
        };
        let threshold = next_threshold(&brain.config, &brain.history);
        let Score { share: learned_accuracy, sample: learned_sample } =
            self.learned.of(learned, must_be_exact, threshold, stop)?;
        let winning = self.learned.winning_positions();
        // Once every position is proved no search runs, and the whole agent plays as its table does.
        let searches = self.searches && !brain.config.vote().is_settled(game, learned);
        let (acting_accuracy, acting_positions, acting_exact) = if searches {
            let source = match winning.is_none_or(|winning| settings.sample < winning) {
                true => PositionSource::sample(game, &self.oracle, settings.sample as usize, seed, stop)?,
                false => PositionSource::all(game, &self.oracle)?,
            };
            let options = EvalOptions { seed, mistakes: 0, ..EvalOptions::default() };
            let choose = |worker: &mut _, position: &Position, rng: &mut Rng| match game.only_move(position) {
                Some(action) => Ok(Choice::Played(action)),
                None => decide(worker, position, rng).map(Choice::Tied),
            };
            let acting = scorer::score_positions(game, &source, &options, &self.workers, |_, _| (), choose)?;
            (acting.accuracy, acting.positions, acting.exact)
        } else {
            (learned_accuracy, learned_sample.or(winning).unwrap_or(0), learned_sample.is_none())
        };
        let games =
            |against_optimal: bool| {
                let options = BattleOptions { games: brain.config.measured_games(), seed };
                let forced = |position: &Position| game.forced_moves(position);
                battle::play_all(game, &options, &self.workers, forced, |worker, side, position, rng| {
                    match side {
                        0 => Ok(decide(worker, position, rng)?.chosen_move(game, position)),
                        _ if against_optimal => worker.1.choose(game, position, rng),
                        _ => Random.choose(game, position, rng),
                    }
                })
            };
        let (against_random, weight) =
            (games(false)?, |part: usize| brain.weights.map(|weights| weights.shares[part]));
        Ok(Measurement {
            episodes: brain.totals.episodes,
            learned_accuracy,
            acting_accuracy,
            acting_positions,
            acting_exact,
            win_rate_random: against_random.win_rate,
            win_rate_optimal: games(true)?.win_rate,
            moves_per_game: against_random.moves_per_game,
            epsilon: Epsilon::new(&brain.config).at(brain.totals.episodes),
            table_entries: counts.table_entries,
            moves: brain.totals.moves,
            mcts_nodes: brain.totals.mcts_nodes,
            held_out_accuracy: self
                .learned
                .in_held_out(learned, stop)?
                .filter(|_| !brain.inherited.saw_held_out),
            consistency: counts.consistency,
            curriculum: counts.curriculum,
            weight_q: weight(0),
            weight_mcts: weight(1),
            weight_minimax: weight(2),
            learned_sample,
            proved: learned.proofs().map(Proofs::proved_share),
            contradictions: brain.learner.contradictions(&brain.config, stop)?,
        })
    }
}
