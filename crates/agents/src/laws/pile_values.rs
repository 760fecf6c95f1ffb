//! Formulas whose pile values are worked out from the predictions, smallest pile first.

use rayon::prelude::*;

use super::family::{Candidate, bits, candidate};
use super::formula::{Addition, Formula, Reversal, Values};
use super::predictions::{Prediction, Predictions};

const MAX_PILE: u64 = 2_000;
/// The predictions used in all, shared between the pile sizes.
const EVIDENCE: usize = 60_000;
const MAX_VALUE: u64 = 64;
/// The longest list of values that is tried as a preperiod and a period.
const MAX_PERIODIC: usize = 200;

pub(super) fn candidates(predictions: &Predictions) -> Vec<Candidate> {
    let largest = predictions.largest_pile.min(MAX_PILE);
    // Dictionary order keeps together the positions that have the same largest pile.
    let first_above = |size: u64| {
        predictions.known.partition_point(|&id| predictions.index.position(id).piles()[0] <= size)
    };
    let share = (EVIDENCE / largest.max(1) as usize).min(1_000);
    let evidence: Vec<_> = (1..=largest)
        .map(|size| predictions.sample(&predictions.known[first_above(size - 1)..first_above(size)], share))
        .collect();
    let reversals = [None, Some(Reversal::PilesAtMost(1)), Some(Reversal::ValuesAtMost(1))];
    let shapes: Vec<_> = (2..=5).flat_map(|modulus| reversals.map(|reversed| (modulus, reversed))).collect();
    let of_shape = |&(modulus, reversed): &(u64, Option<Reversal>)| {
        let addition = Addition::Columns { base: modulus, modulus };
        let (values, costs) = learn(&evidence, modulus, Formula::new(Values::Size, addition, reversed));
        let table = |length: usize, period| {
            let formula =
                Formula::new(Values::Table { values: values[..length].to_vec(), period }, addition, reversed);
            candidate(
                formula,
                1.0 + costs[..length].iter().sum::<f64>() + period.map_or(0.0, |_| bits(length as u64)),
            )
        };
        let whole = (largest == predictions.largest_pile).then(|| table(values.len(), None));
        match repeat(&values) {
            // If the values repeat exactly, the periodic formula makes the full list redundant.
            Some((length, period, 0)) => vec![table(length, Some(period))],
            Some((length, period, _)) => whole.into_iter().chain([table(length, Some(period))]).collect(),
            None => whole.into_iter().collect(),
        }
    };
    shapes.par_iter().flat_map_iter(of_shape).collect()
}

/// Gives each size the value that best fits the positions in which it is the largest pile: one that
/// the smaller piles can add up to, or else a new column. Also returns the bits of each choice.
fn learn(evidence: &[Vec<Prediction>], base: u64, shape: Formula) -> (Vec<u64>, Vec<f64>) {
    let (mut values, mut costs, mut new_column) = (vec![0], vec![0.0], 1);
    for predictions in evidence {
        let lost = predictions.iter().filter(|prediction| prediction.1).count();
        // The lost and the won positions have the same total weight, however few the lost ones are.
        let weight = |is_lost: bool| if is_lost { predictions.len() - lost } else { lost }.max(1);
        let misfit = |&value: &u64| {
            let formula = Formula {
                values: Values::Table { values: [&values[..], &[value]].concat(), period: None },
                ..shape.clone()
            };
            let misfits =
                predictions.iter().filter(|(position, is_lost)| formula.is_lost(position) != *is_lost);
            misfits.map(|prediction| weight(prediction.1)).sum::<usize>()
        };
        let choices = new_column + u64::from(new_column * base <= MAX_VALUE);
        let best = (0..choices).min_by_key(misfit).unwrap_or(0);
        values.push(best);
        costs.push(bits(choices));
        if best == new_column {
            new_column *= base;
        }
    }
    (values, costs)
}

/// The shortest list whose end, repeated, gives the rest: its length, the period, and the values that
/// break it, each of which counts as two more of length. With a preperiod, a whole repeat must be seen.
fn repeat(values: &[u64]) -> Option<(usize, u64, usize)> {
    let (mut best, mut best_cost) = (None, values.len());
    for length in 1..values.len().min(MAX_PERIODIC) {
        for period in (1..=length).filter(|&period| period == length || length + period <= values.len()) {
            let allowed = best_cost.saturating_sub(length).div_ceil(2);
            let expected = values[length - period..length].iter().cycle();
            let flaws = values[length..].iter().zip(expected).filter(|(a, b)| a != b).take(allowed).count();
            if flaws < allowed {
                (best, best_cost) = (Some((length, period as u64, flaws)), length + 2 * flaws);
            }
        }
    }
    best
}
