//! The accuracy of the learner alone during training: on every position, or on a fixed sample of a large board.

use rayon::prelude::*;

use crate::agents::best_moves;
use crate::agents::values::ValueFunction;
use crate::arena::positions::source::PositionSource;
use crate::arena::score::answer_key::AnswerKey;
use crate::config::Config;
use crate::error::{Result, require};
use crate::game::{Id, Position};
use crate::learners::held_out::HeldOut;
use crate::parallel::Stop;
use crate::rng::{Purpose, derive_seed};
use crate::theory::Oracle;

/// The size of the sample, and the most draws that are made to find held-out positions for theirs.
const SAMPLE: usize = 2_000;
const MAX_DRAWS: usize = 100_000;

pub(super) enum LearnedAccuracy {
    Exact { key: AnswerKey, held_out: Vec<Id> },
    Sampled { any: Vec<Question>, held_out: Vec<Question> },
}

/// A winning position, with the numbers of its winning moves.
pub(super) struct Question(Position, Vec<usize>);

impl LearnedAccuracy {
    pub fn new(config: &Config, oracle: &Oracle) -> Result<Self> {
        let (game, held_out) = (&config.game, HeldOut::new(config));
        if config.is_measured_exactly() {
            let index = game.index()?;
            let held_out = held_out
                .map(|held_out| index.ids().filter(|&id| held_out.contains(&index.position(id))).collect());
            return Ok(Self::Exact {
                key: AnswerKey::new(game, oracle)?,
                held_out: held_out.unwrap_or_default(),
            });
        }
        let source = PositionSource::sample_with_replacement(
            game,
            oracle,
            MAX_DRAWS,
            derive_seed(config.seed, Purpose::Measuring, 1),
        );
        let draws = |count: usize| (0..count).filter_map(|number| source.position(number));
        let question = |position: Position| {
            let winning = source.oracle.winning_numbers(&position);
            Question(position, winning)
        };
        let any = Vec::from_iter(draws(SAMPLE).map(question));
        require!(
            !any.is_empty(),
            "no winning position of {game} was found, so accuracy means nothing; use other piles"
        );
        let held_out = held_out.map(|held_out| {
            draws(MAX_DRAWS)
                .filter(|position| held_out.contains(position))
                .take(SAMPLE)
                .map(question)
                .collect()
        });
        Ok(Self::Sampled { any, held_out: held_out.unwrap_or_default() })
    }

    /// How many winning positions there are, if the accuracy is over all of them.
    pub fn winning_positions(&self) -> Option<u64> {
        if let Self::Exact { key, .. } = self { Some(key.winning) } else { None }
    }

    pub fn sample_size(&self) -> Option<u64> {
        if let Self::Sampled { any, .. } = self { Some(any.len() as u64) } else { None }
    }

    pub fn of(&self, values: &dyn ValueFunction, stop: &Stop) -> Result<f64> {
        match self {
            Self::Exact { key, .. } => key.accuracy(values, stop),
            Self::Sampled { any, .. } => accuracy_on(any, values, stop),
        }
    }

    /// None if no winning position is held out.
    pub fn in_held_out(&self, values: &dyn ValueFunction, stop: &Stop) -> Result<Option<f64>> {
        match self {
            Self::Exact { key, held_out } => key.accuracy_among(values, held_out, stop),
            Self::Sampled { held_out, .. } => {
                (!held_out.is_empty()).then(|| accuracy_on(held_out, values, stop)).transpose()
            }
        }
    }

    pub fn reaches(&self, values: &dyn ValueFunction, threshold: f64, stop: &Stop) -> Result<bool> {
        match self {
            Self::Exact { key, .. } => key.reaches(values, threshold, stop),
            Self::Sampled { .. } => Ok(self.of(values, stop)? >= threshold),
        }
    }
}

fn accuracy_on(questions: &[Question], values: &dyn ValueFunction, stop: &Stop) -> Result<f64> {
    let share = |Question(position, winning): &Question| {
        stop.check()?;
        let mut tied = Vec::new();
        best_moves(&values.scores(values.game(), position), &mut tied);
        Ok(tied.iter().filter(|number| winning.contains(number)).count() as f64 / tied.len() as f64)
    };
    // Summed in order, so that the thread count changes nothing, and as floats, which stored histories have.
    let shares: Vec<f64> = questions.par_iter().map(share).collect::<Result<_>>()?;
    Ok(shares.iter().sum::<f64>() / shares.len() as f64)
}
