//! The accuracy of the learner alone during training: on every position, or on a fixed sample of a large board.

use rayon::prelude::*;

use crate::positions::source::PositionSource;
use crate::score::Score;
use crate::score::answer_key::AnswerKey;
use crate::score::scorer::Missed;
use agents::config::Config;
use agents::learners::held_out::HeldOut;
use agents::values::ValueFunction;
use games::agent::decision::best_moves;
use games::error::{Result, require};
use games::parallel::Stop;
use games::rng::{Purpose, derive_seed};
use games::{Id, Position};
use solver::Oracle;

/// The size of the sample of a board that is not listed, and the most draws that are made to find held-out positions.
const SAMPLE: usize = 2_000;
const MAX_DRAWS: usize = 100_000;
/// A listed board of more positions than this is scored on a sample of this size along the way.
const MAX_ALWAYS_EXACT: usize = 250_000;
const SAMPLE_OF_LISTED: usize = 10_000;

pub(super) struct LearnedAccuracy {
    /// With the held-out positions. Present if the board is listed.
    exact: Option<(AnswerKey, Vec<Id>)>,
    /// Empty if the board is always scored in full.
    sample: Vec<Question>,
    held_out_sample: Vec<Question>,
}

/// A winning position, with the numbers of its winning moves.
struct Question(Position, Vec<usize>);

impl LearnedAccuracy {
    pub fn new(config: &Config, oracle: &Oracle) -> Result<Self> {
        let (game, held_out) = (&config.game, HeldOut::new(config));
        let mut scorer = Self { exact: None, sample: Vec::new(), held_out_sample: Vec::new() };
        if config.is_measured_exactly() {
            let index = game.index()?;
            let held_out = held_out
                .map(|held_out| index.ids().filter(|&id| held_out.contains(&index.position(id))).collect());
            scorer.exact = Some((AnswerKey::new(game, oracle)?, held_out.unwrap_or_default()));
            if index.len() <= MAX_ALWAYS_EXACT {
                return Ok(scorer);
            }
        }
        let seed = derive_seed(config.seed, Purpose::Measuring, 1);
        let source = PositionSource::draws(game, oracle, MAX_DRAWS, seed);
        let question = |position: Position| {
            let winning = source.oracle.winning_numbers(&position);
            Question(position, winning)
        };
        let size = if scorer.exact.is_some() { SAMPLE_OF_LISTED } else { SAMPLE };
        let sample = PositionSource::sample(game, oracle, size, seed, &Stop::default())?;
        let positions = (0..sample.count).into_par_iter().filter_map(|number| sample.position(number));
        scorer.sample = positions.map(question).collect();
        require!(
            !scorer.sample.is_empty(),
            "no winning position of {game} was found, so accuracy means nothing; use other piles"
        );
        if let Some(held_out) = held_out.filter(|_| scorer.exact.is_none()) {
            let mut seen = foldhash::HashSet::default();
            let draws = (0..MAX_DRAWS).filter_map(|number| source.position(number));
            scorer.held_out_sample = draws
                .filter(|at| held_out.contains(at) && seen.insert(at.clone()))
                .take(SAMPLE)
                .map(question)
                .collect();
        }
        Ok(scorer)
    }

    /// How many winning positions there are, if the board is listed.
    pub fn winning_positions(&self) -> Option<u64> {
        self.exact.as_ref().map(|(key, _)| key.winning)
    }

    /// It is exact wherever it can be if it `must_be_exact`, or if the sample would claim to have reached `threshold`.
    pub fn of(
        &self,
        values: &dyn ValueFunction,
        must_be_exact: bool,
        threshold: Option<f64>,
        stop: &Stop,
    ) -> Result<Score> {
        let exact = |key: &AnswerKey| Ok(Score { share: key.accuracy(values, stop)?, sample: None });
        if let Some((key, _)) = self.exact.as_ref().filter(|_| must_be_exact || self.sample.is_empty()) {
            return exact(key);
        }
        let share = accuracy_on(&self.sample, values, stop)?;
        match &self.exact {
            Some((key, _)) if threshold.is_some_and(|threshold| share >= threshold) => exact(key),
            _ => Ok(Score { share, sample: Some(self.sample.len() as u64) }),
        }
    }

    /// None if no winning position is held out.
    pub fn in_held_out(&self, values: &dyn ValueFunction, stop: &Stop) -> Result<Option<f64>> {
        match &self.exact {
            Some((key, held_out)) => key.accuracy_among(values, held_out, stop),
            None if self.held_out_sample.is_empty() => Ok(None),
            None => accuracy_on(&self.held_out_sample, values, stop).map(Some),
        }
    }

    /// A large board is scored in full only once its sample has reached the threshold.
    pub fn reaches(&self, values: &dyn ValueFunction, threshold: f64, stop: &Stop) -> Result<bool> {
        let mut missed = Missed::default();
        for some in self.sample.chunks(SAMPLE / 4) {
            missed = missed.plus(missed_in(some, values, stop)?);
            if missed.accuracy(self.sample.len() as u64) < threshold {
                return Ok(false);
            }
        }
        self.exact.as_ref().map_or(Ok(true), |(key, _)| key.reaches(values, threshold, stop))
    }
}

fn accuracy_on(questions: &[Question], values: &dyn ValueFunction, stop: &Stop) -> Result<f64> {
    Ok(missed_in(questions, values, stop)?.accuracy(questions.len() as u64))
}

fn missed_in(questions: &[Question], values: &dyn ValueFunction, stop: &Stop) -> Result<Missed> {
    let missed = |Question(position, winning): &Question| {
        stop.check()?;
        let mut tied = Vec::new();
        best_moves(&values.scores(values.game(), position), &mut tied);
        Ok(Missed::of(tied.iter().filter(|number| !winning.contains(number)).count(), tied.len()))
    };
    questions.par_iter().map(missed).try_reduce(Missed::default, |a, b| Ok(a.plus(b)))
}
