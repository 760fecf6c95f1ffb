//! Ranks formulas by minimum description length: the bits to write one down, plus the bits to say
//! where the predictions depart from it. That favours the simplest one that fits, and a table of noise
//! cannot be shortened by `k` bits more often than once in `2^k`.

use rayon::prelude::*;
use serde::Serialize;

use super::family;
use super::family::{Candidate, bits};
use super::formula::Formula;
use super::predictions::{Prediction, Predictions};
use games::Id;

/// Every formula is tried on this many predictions, and the best on all of them.
const SCREENED_ON: usize = 4_000;
const FINALISTS: usize = 12;
const SHOWN: usize = 5;
const MAX_EXCEPTIONS: u64 = 4;
/// A formula counts as found if it saves this many bits, and if its balanced agreement is this much.
const MIN_BITS_SAVED: f64 = 10.0;
const MIN_AGREEMENT: f64 = 0.6;

#[derive(Serialize)]
pub struct Scored {
    /// In words.
    pub rule: String,
    #[serde(skip)]
    pub formula: Formula,
    /// The mean of its agreement with the predicted losses and with the predicted wins, where a position without a
    /// prediction counts as chance. 0.5 is chance, and 1 is a complete table that the formula matches everywhere.
    pub fit: f64,
    /// The predictions that contradict it.
    pub misfits: u64,
    /// How much shorter the predictions are to write down with it than without.
    pub bits_saved: f64,
    #[serde(skip)]
    tally: ConfusionMatrix,
}

#[derive(Serialize)]
pub struct RuleRanking {
    pub unfinished_positions: usize,
    /// Those with a learned value, and those of them that are predicted lost.
    pub known_positions: usize,
    #[serde(rename = "believed_lost")]
    pub predicted_lost: usize,
    /// Best first, whether or not that one counts as found.
    #[serde(rename = "candidates")]
    pub formulas: Vec<Scored>,
}

impl RuleRanking {
    pub fn found(&self) -> Option<&Scored> {
        self.formulas
            .first()
            .filter(|best| best.bits_saved >= MIN_BITS_SAVED && best.tally.agreement() >= MIN_AGREEMENT)
    }

    /// The best formula's fit, whether or not it counts as found.
    pub fn fit(&self) -> f64 {
        self.formulas.first().map_or(0.5, |best| best.fit)
    }
}

/// Counts of positions, indexed by whether the formula says lost and then by whether the table does.
#[derive(Clone, Copy, Default, PartialEq)]
struct ConfusionMatrix([[u64; 2]; 2]);

impl ConfusionMatrix {
    fn count(mut self, formula: &Formula, (position, is_lost): &Prediction) -> Self {
        self.0[usize::from(formula.is_lost(position))][usize::from(*is_lost)] += 1;
        self
    }

    fn merged(self, other: Self) -> Self {
        Self([0, 1].map(|said| [0, 1].map(|predicted| self.0[said][predicted] + other.0[said][predicted])))
    }

    fn misfits(self) -> u64 {
        self.0[0][1] + self.0[1][0]
    }

    fn predicted(self) -> [u64; 2] {
        [0, 1].map(|predicted| self.0[0][predicted] + self.0[1][predicted])
    }

    fn agreement(self) -> f64 {
        let predicted = self.predicted();
        [0, 1]
            .map(
                |side| {
                    if predicted[side] == 0 {
                        0.5
                    } else {
                        self.0[side][side] as f64 / predicted[side] as f64
                    }
                },
            )
            .iter()
            .sum::<f64>()
            / 2.0
    }

    /// For each of the formula's verdicts: how many predictions differ, and which.
    fn misfit_bits(self) -> f64 {
        let of_verdict = |said: usize| {
            let (fits, misfits) = (self.0[said][said], self.0[said][1 - said]);
            // A code that is shortest for few misfits, so a formula gains nothing by being mostly wrong.
            bits((misfits + 1) * (misfits + 2)) + subset_bits(fits, misfits)
        };
        of_verdict(0) + of_verdict(1)
    }

    /// The bits to encode the predictions with no formula, if the number of predicted losses is already known.
    fn plain_bits(self) -> f64 {
        let [won, lost] = self.predicted();
        subset_bits(won, lost)
    }
}

/// The bits to say which of `a + b` things are the `b`.
fn subset_bits(a: u64, b: u64) -> f64 {
    let log_factorial = |n: u64| libm::lgamma(n as f64 + 1.0);
    (log_factorial(a + b) - log_factorial(a) - log_factorial(b)) / std::f64::consts::LN_2
}

pub fn rank(predictions: &Predictions) -> RuleRanking {
    let predicted_lost = predictions.known.iter().filter(|&&id| predictions.is_lost(id)).count();
    let (known_positions, unfinished_positions) = (predictions.known.len(), predictions.unfinished);
    let mut formulas = Vec::new();
    // With predictions of one kind only there is nothing to separate.
    if predicted_lost > 0 && predicted_lost < known_positions {
        formulas =
            finalists(predictions).into_par_iter().map(|candidate| score(candidate, predictions)).collect();
        formulas.sort_by(|a, b| b.bits_saved.total_cmp(&a.bits_saved));
        formulas.truncate(SHOWN);
        let best = &mut formulas[0];
        if (1..=MAX_EXCEPTIONS).contains(&best.misfits) && known_positions == unfinished_positions {
            best.formula.exceptions = small_misfits(&best.formula, predictions);
            best.rule = best.formula.describe();
        }
    }
    RuleRanking { unfinished_positions, known_positions, predicted_lost, formulas }
}

/// The formulas that do best on a sample. Of those that fit it equally, only the simplest is kept.
fn finalists(predictions: &Predictions) -> Vec<Candidate> {
    let sample = predictions.sample(&predictions.known, SCREENED_ON);
    let screen = |candidate: Candidate| {
        let tally = sample.iter().fold(ConfusionMatrix::default(), |tally, prediction| {
            tally.count(&candidate.formula, prediction)
        });
        (candidate.bits + tally.misfit_bits(), tally, candidate)
    };
    let mut screened: Vec<_> = family::candidates(predictions).into_par_iter().map(screen).collect();
    screened.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut tallies = Vec::new();
    let distinct = screened.into_iter().filter(|(_, tally, _)| {
        let is_new = !tallies.contains(tally);
        tallies.push(*tally);
        is_new
    });
    distinct.take(FINALISTS).map(|(.., candidate)| candidate).collect()
}

fn score(Candidate { formula, bits }: Candidate, predictions: &Predictions) -> Scored {
    let ids = predictions.known.par_iter().with_min_len(4_096);
    let tally = ids
        .fold(ConfusionMatrix::default, |tally, &id| tally.count(&formula, &predictions.at(id)))
        .reduce(ConfusionMatrix::default, ConfusionMatrix::merged);
    let bits_saved = tally.plain_bits() - bits - tally.misfit_bits();
    let coverage = predictions.known.len() as f64 / predictions.unfinished as f64;
    let fit = coverage * tally.agreement() + (1.0 - coverage) * 0.5;
    Scored { rule: formula.describe(), formula, fit, misfits: tally.misfits(), bits_saved, tally }
}

/// The misfits, if all lie in the quarter of the positions with the fewest sticks. A table learns
/// those first, so there a misfit is more likely a fact of the game than an error.
fn small_misfits(formula: &Formula, predictions: &Predictions) -> Vec<Vec<u64>> {
    let all = || predictions.known.iter().map(|&id: &Id| predictions.at(id));
    let misfits: Vec<_> = all()
        .filter(|(position, is_lost)| formula.is_lost(position) != *is_lost)
        .map(|prediction| prediction.0)
        .collect();
    let most_sticks = misfits.iter().map(|position| position.sticks()).max().unwrap_or(0);
    let are_small =
        4 * all().filter(|(position, _)| position.sticks() <= most_sticks).count() <= predictions.known.len();
    if are_small { misfits.iter().map(|position| position.piles().to_vec()).collect() } else { Vec::new() }
}
