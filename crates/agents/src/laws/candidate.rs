//! A formula with the number of bits that it takes to state.

use super::formula::{Addition, Formula};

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
