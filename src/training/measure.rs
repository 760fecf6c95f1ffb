//! Measures an agent in training, with its own random streams and its own search caches, so that
//! measuring changes neither what is learned nor what learning costs.

use super::schedule::Epsilon;
use super::{Config, Measurement, State};
use crate::agents::Agent;
use crate::agents::ensemble::Voter;
use crate::agents::random::Random;
use crate::arena::accuracy::{self, EvalOptions};
use crate::arena::answer_key::AnswerKey;
use crate::arena::battle::{self, BattleOptions};
use crate::arena::sampling::Source;
use crate::error::Result;
use crate::game::Position;
use crate::parallel::{Stop, Workers};
use crate::rng::{Purpose, Rng, derive_seed};
use crate::theory::Optimal;

pub(super) struct Measurer {
    pub key: AnswerKey,
    workers: Workers<(Voter, Optimal)>,
    searches: bool,
}

impl Measurer {
    pub fn new(config: &Config) -> Result<Self> {
        let voter = config.voter();
        let searches = voter.searches();
        Ok(Self {
            key: AnswerKey::new(config.game())?,
            workers: Workers::new((voter, Optimal::new(config.game())?)),
            searches,
        })
    }

    /// Every measurement of a run uses the same random numbers, so a change between two is the table's.
    pub fn measure(&self, state: &State, stop: &Stop) -> Result<Measurement> {
        let (game, settings) = (state.config.game(), &state.config.0.measure);
        let seed = derive_seed(state.config.0.seed, Purpose::Measuring, 0);
        let decide = |(voter, _): &mut (Voter, Optimal), position: &Position, rng: &mut Rng| {
            stop.check()?;
            voter.decide(Some(&state.table), game, position, rng)
        };
        let learned_accuracy = self.key.accuracy(&state.table, stop)?;
        let (acting_accuracy, acting_positions, acting_exact) = if self.searches {
            let source = match settings.sample < self.key.winning {
                true => Source::sample(game, settings.sample as usize, seed)?,
                false => Source::all(game)?,
            };
            let options = EvalOptions { seed, mistakes: 0, ..EvalOptions::default() };
            let acting = accuracy::mark(game, &source, &options, &self.workers, |worker, position, rng| {
                Ok(decide(worker, position, rng)?.tied_moves(game, position))
            })?;
            (acting.accuracy, acting.positions, acting.exact)
        } else {
            (learned_accuracy, self.key.winning, true)
        };
        let games = |against_optimal: bool| {
            let options = BattleOptions { games: settings.games, seed };
            battle::play_all(game, &options, &self.workers, |worker, side, position, rng| match side {
                0 => Ok(decide(worker, position, rng)?.chosen_move(game, position)),
                _ if against_optimal => worker.1.choose(game, position, rng),
                _ => Random.choose(game, position, rng),
            })
        };
        let against_random = games(false)?;
        Ok(Measurement {
            episodes: state.totals.episodes,
            learned_accuracy,
            acting_accuracy,
            acting_positions,
            acting_exact,
            win_rate_random: against_random.win_rate,
            win_rate_optimal: games(true)?.win_rate,
            moves_per_game: against_random.moves_per_game,
            epsilon: Epsilon::new(&state.config).at(state.totals.episodes),
            table_entries: state.table.seen(),
            moves: state.totals.moves,
            mcts_nodes: state.totals.mcts_nodes,
        })
    }
}
