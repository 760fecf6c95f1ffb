//! Scores an agent's choices against the exact solution, and adds them up.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Score;
use super::accuracy::{Breakdown, EvalOptions, Evaluation, Mistake, Sampling, Stratum};
use crate::interval::wilson;
use crate::positions::candidates::fingerprint;
use crate::positions::source::PositionSource;
use crate::positions::stratified;
use games::agent::{Agent, Decision, checked_decision, checked_move};
use games::error::{Result, require};
use games::parallel::{Stop, Workers};
use games::rng::{Purpose, Rng};
use games::{Game, MAX_LISTED_MOVES, Move, PlacedMove, Position};
use solver::Oracle;

/// The total error over positions, where a position's error is the share of its tied moves that lose. It is in
/// fixed point, so the order of adding does not matter, and an accuracy is exactly 1 only if there was no error.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Missed(u128);

impl Missed {
    const ONE: f64 = (1u64 << 60) as f64;

    #[inline]
    pub fn of(losing: usize, tied: usize) -> Self {
        Self(u128::from((losing as f64 / tied as f64 * Self::ONE) as u64))
    }

    #[inline]
    pub fn add_position(&mut self, losing: usize, tied: usize) {
        *self = self.plus(Self::of(losing, tied));
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    pub fn accuracy(self, positions: u64) -> f64 {
        (positions as f64 - self.0 as f64 / Self::ONE) / positions as f64
    }
}

#[derive(Default)]
struct Counts {
    positions: u64,
    missed: Missed,
    wrong: u64,
}

#[derive(Default)]
pub(crate) struct Tally {
    all: Counts,
    strata: BTreeMap<[u128; 2], Counts>,
    pub mistakes: Vec<Mistake>,
    pub illegal: u64,
    pub is_random: bool,
}

/// What an agent would do in a position.
pub(crate) enum Choice {
    /// Any one of the decision's tied moves.
    Tied(Decision),
    Played(Move),
}

/// How an agent may go wrong in a winning position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LosingChoice {
    /// The first of its moves that loses.
    pub action: Move,
    /// How many of its moves lose, and how many it may play.
    pub losing: usize,
    pub tied: usize,
}

impl LosingChoice {
    /// The share of the agent's moves that win.
    pub fn share(self) -> f64 {
        1.0 - self.losing as f64 / self.tied as f64
    }

    pub fn mistake(self, oracle: &Oracle, position: &Position) -> Mistake {
        self.mistake_in(oracle, oracle.rules().written(position))
    }

    pub fn mistake_in(self, oracle: &Oracle, piles: Vec<u64>) -> Mistake {
        let position = &oracle.rules().position_of(&piles);
        let place =
            |action| PlacedMove::first(&piles, oracle.rules(), action).expect("a move of this position");
        Mistake {
            position: oracle.rules().text(&piles),
            share: self.share(),
            losing_move: place(self.action),
            winning_move: place(oracle.winning_moves(position)[0]),
            piles: oracle.rules().numbers(&piles),
        }
    }
}

impl Choice {
    /// Asks `agent`. Where there are too many moves to list, only the move that it plays is known.
    pub(crate) fn of(agent: &mut dyn Agent, game: &Game, position: &Position, rng: &mut Rng) -> Result<Self> {
        if game.rules().move_count(position) > MAX_LISTED_MOVES.into() {
            return checked_move(game, position, agent.choose(game, position, rng)?).map(Self::Played);
        }
        checked_decision(agent, game, position, rng).map(Self::Tied)
    }

    pub(crate) fn used_chance(&self, before: Rng, after: Rng) -> bool {
        matches!(self, Self::Tied(decision) if decision.used_chance(before, after))
    }

    /// None if every move that the agent may play wins.
    pub(crate) fn error(&self, game: &Game, oracle: &Oracle, position: &Position) -> Option<LosingChoice> {
        match self {
            &Self::Played(action) => {
                (!oracle.move_wins(position, action)).then_some(LosingChoice { action, losing: 1, tied: 1 })
            }
            Self::Tied(decision) => {
                // Few moves win, so it is quicker to list the winning moves than to test each tied one.
                let (tied, winning) = (decision.tied(), oracle.winning_numbers(position));
                let wrong = tied.iter().find(|number| winning.binary_search(number).is_err())?;
                let right = winning.iter().filter(|number| tied.binary_search(number).is_ok()).count();
                let action = game.rules().nth_move(position, *wrong as u128)?;
                Some(LosingChoice { action, losing: tied.len() - right, tied: tied.len() })
            }
        }
    }
}

impl Counts {
    fn record(&mut self, [losing, tied]: [usize; 2]) {
        self.positions += 1;
        if losing > 0 {
            self.missed.add_position(losing, tied);
            self.wrong += 1;
        }
    }

    fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.missed = self.missed.plus(other.missed);
        self.wrong += other.wrong;
    }

    fn accuracy(&self) -> f64 {
        self.missed.accuracy(self.positions)
    }
}

impl Tally {
    /// `moves` are how many of the agent's moves lose, and how many it may play.
    pub fn record(
        &mut self,
        game: &Game,
        source: &PositionSource,
        options: &EvalOptions,
        position: &Position,
        moves: [usize; 2],
    ) {
        self.all.record(moves);
        let stratum = match (options.by, source.sampling) {
            _ if options.blocks > 0 => Some([(fingerprint(position) % options.blocks).into(); 2]),
            (Some(Breakdown::Sticks) | None, Some(Sampling::Stratified)) => {
                Some(stratified::range_of(game, position))
            }
            (by, _) => by.map(|by| by.stratum(game, position)),
        };
        stratum.into_iter().for_each(|stratum| self.strata.entry(stratum).or_default().record(moves));
    }

    pub fn finish(self, game: &Game, source: &PositionSource, options: &EvalOptions) -> Result<Evaluation> {
        require_winning_positions(game, self.all.positions)?;
        let accuracy = self.all.accuracy();
        let strata = self.strata.into_iter().map(|([least, most], counts)| Stratum {
            least,
            most,
            accuracy: counts.accuracy(),
            positions: counts.positions,
            wrong_positions: counts.wrong,
        });
        Ok(Evaluation {
            accuracy,
            positions: self.all.positions,
            exact: source.sampling.is_none(),
            sampling: source.sampling,
            interval: source.sampling.map(|_| wilson(accuracy, self.all.positions)),
            wrong_positions: self.all.wrong,
            mistakes: self.mistakes,
            strata: (options.by.is_some()
                || options.blocks > 0
                || source.sampling == Some(Sampling::Stratified))
            .then(|| strata.collect()),
            small_positions: None,
            illegal: self.illegal,
            random: self.is_random,
            orders: options.orders.first(),
            order_check: None,
            sorted_accuracy: None,
            reused: 0,
            splits: None,
        })
    }

    fn add(&mut self, other: Self, listed: usize) {
        self.all.add(other.all);
        self.is_random |= other.is_random;
        other
            .strata
            .into_iter()
            .for_each(|(range, counts)| self.strata.entry(range).or_default().add(counts));
        self.mistakes.extend(other.mistakes);
        self.mistakes.truncate(listed);
    }
}

/// Scores the choice that `choose` makes in each position of `source` against the exact solution.
pub(crate) fn score_positions<W: Clone + Send + Sync>(
    game: &Game,
    source: &PositionSource,
    options: &EvalOptions,
    workers: &Workers<W>,
    progress: impl Fn(usize, usize) + Sync,
    choose: impl Fn(&mut W, &Position, &mut Rng) -> Result<Choice> + Sync,
) -> Result<Evaluation> {
    let (mut total, done) = (Tally::default(), AtomicUsize::new(0));
    // Positions are scored in batches, so that the mistakes of a whole board are never in memory at once.
    const WAVE: usize = 1 << 16;
    for first in (0..source.count).step_by(WAVE) {
        let listed = options.mistakes - total.mistakes.len();
        let score_block = |worker: &mut W, block: std::ops::Range<usize>| {
            let (mut tally, length) = (Tally::default(), block.len());
            for (number, position) in block.filter_map(|number| Some((number, source.position(number)?))) {
                let mut rng = Rng::stream(options.seed, Purpose::Scoring, number as u64);
                let before = rng.clone();
                let choice = choose(worker, &position, &mut rng)?;
                tally.is_random |= choice.used_chance(before, rng);
                let error = choice.error(game, &source.oracle, &position);
                tally.record(
                    game,
                    source,
                    options,
                    &position,
                    error.map_or([0, 1], |error| [error.losing, error.tied]),
                );
                if let Some(error) = error.filter(|_| tally.mistakes.len() < listed) {
                    tally.mistakes.push(error.mistake(&source.oracle, &position));
                }
            }
            progress(done.fetch_add(length, Ordering::Relaxed) + length, source.count);
            Ok(tally)
        };
        let (wave, block) = (first..source.count.min(first + WAVE), (source.count / 64).clamp(1, 256));
        workers
            .map_blocks(wave, block, score_block)?
            .into_iter()
            .for_each(|tally| total.add(tally, options.mistakes));
    }
    total.finish(game, source, options)
}

/// The same for an agent that must be asked from one thread. It starts from the largest positions, where a learner's
/// errors are, and gives None as soon as the accuracy is known to be below `least`. `source` has `count` positions.
pub(crate) fn score_unless_below(
    agent: &mut dyn Agent,
    game: &Game,
    (source, count): (&PositionSource, u64),
    least: f64,
    seed: u64,
    stop: &Stop,
) -> Result<Option<Score>> {
    let mut missed = Missed::default();
    for (position, number) in (0..source.count).rev().filter_map(|number| source.position(number)).zip(0..) {
        stop.check()?;
        let choice = Choice::of(agent, game, &position, &mut Rng::stream(seed, Purpose::Scoring, number))?;
        if let Some(error) = choice.error(game, &source.oracle, &position) {
            missed.add_position(error.losing, error.tied);
            if missed.accuracy(count) < least {
                return Ok(None);
            }
        }
    }
    Ok(Some(Score { share: missed.accuracy(count), sample: source.sampling.map(|_| count) }))
}

pub(crate) fn require_winning_positions(game: &Game, count: u64) -> Result<()> {
    require!(
        count > 0,
        "{game} has no position with a winning move, so accuracy means nothing; use larger piles"
    );
    Ok(())
}
