//! The formulas that are tried, each with the bits that it takes to write down. This is the search's
//! prior knowledge, and `docs/explain.md` states it. Binary columns are not favoured over their neighbours.

use super::formula::{Addition, Formula, Reversal, Values};
use super::pile_values;
use super::predictions::Predictions;

pub(super) const MAX_BASE: u64 = 5;
pub(super) const MAX_MODULUS: u64 = 12;
/// Sizes, residues, a count of piles, or learned values.
pub(super) const KIND_OF_VALUES_BITS: f64 = 2.0;

pub(super) struct Candidate {
    pub formula: Formula,
    pub bits: f64,
}

pub(super) fn bits(choices: u64) -> f64 {
    libm::log2(choices.max(1) as f64)
}

fn addition_bits(addition: Addition) -> f64 {
    1.0 + match addition {
        Addition::Columns { .. } => 2.0 * bits(MAX_BASE - 1),
        Addition::Sum { modulus, .. } => bits(MAX_MODULUS - 1) + bits(modulus),
    }
}

/// `value_bits` is what it takes to give the values, once their kind is known.
pub(super) fn candidate(formula: Formula, value_bits: f64) -> Candidate {
    let reversal_bits = if formula.reversed.is_some() { 3.0 } else { 1.0 };
    Candidate {
        bits: KIND_OF_VALUES_BITS + value_bits + addition_bits(formula.addition) + reversal_bits,
        formula,
    }
}

pub(super) fn candidates(predictions: &Predictions) -> Vec<Candidate> {
    let table = |values, period| Values::Table { values, period: Some(period) };
    // A residue is offered only where the board is large enough to tell it from the size.
    let residues = (2..=MAX_MODULUS.min(predictions.largest_pile))
        .map(|period| (table((0..period).collect(), period), bits(MAX_MODULUS - 1)));
    let values = [(Values::Size, 0.0), (table(vec![0, 1], 1), 0.0)].into_iter().chain(residues);
    let columns = (2..=MAX_BASE)
        .flat_map(|base| (2..=MAX_BASE).map(move |modulus| Addition::Columns { base, modulus }));
    let sums = (2..=MAX_MODULUS)
        .flat_map(|modulus| (0..modulus).map(move |remainder| Addition::Sum { modulus, remainder }));
    let additions: Vec<Addition> = columns.chain(sums).collect();
    let reversals = [
        None,
        Some(Reversal::PilesAtMost(1)),
        Some(Reversal::PilesAtMost(2)),
        Some(Reversal::PilesAtMost(3)),
        Some(Reversal::ValuesAtMost(1)),
    ];
    let mut all = Vec::new();
    for (values, value_bits) in values {
        for &addition in &additions {
            let (values, addition) = simplified(&values, addition);
            all.extend(
                reversals
                    .map(|reversed| candidate(Formula::new(values.clone(), addition, reversed), value_bits)),
            );
        }
    }
    all.extend(pile_values::candidates(predictions));
    all
}

/// The same sum in its plainest form. Digits matter only modulo the modulus, so listed values can be
/// rewritten in that base: residues of 7 with even columns in base 4 are 0, 1, 0, 1, 2, 3, 2 in binary.
fn simplified(values: &Values, addition: Addition) -> (Values, Addition) {
    match (values, addition) {
        (Values::Table { values, period }, Addition::Columns { base, modulus }) if modulus < base => {
            let rewritten = |&value: &u64| {
                (0..MAX_MODULUS.ilog2() + 1)
                    .map(|place| value / base.pow(place) % base % modulus * modulus.pow(place))
                    .sum()
            };
            (
                Values::Table { values: values.iter().map(rewritten).collect(), period: *period },
                Addition::Columns { base: modulus, modulus },
            )
        }
        _ => (values.clone(), addition),
    }
}
