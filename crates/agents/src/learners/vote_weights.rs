//! Learning the weights of the vote.

use serde::{Deserialize, Serialize};

/// How far one game moves the logarithm of a weight, and the most that a round does.
const STEP_SIZE: f64 = 0.005;
const MAX_ROUND_STEP: f64 = 0.5;
/// A part that votes keeps this much, so that it can come back.
const LEAST_WEIGHT: f64 = 1e-4;

/// The vote's weights, learned from who wins by simultaneous perturbation (Spall, 1992). In each game the
/// first mover has every weight raised or lowered at random, and the second the opposite. The weights then
/// move toward the winner's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct VoteWeights {
    /// Of the learned part, MCTS and minimax. They sum to 1.
    pub shares: [f64; 3],
    /// For each, the open round's wins when it was raised, less those when it was lowered.
    pub leads: [i64; 3],
}

impl VoteWeights {
    pub fn new(weights: [f64; 3]) -> Self {
        Self { shares: weights.map(|weight| weight / weights.iter().sum::<f64>()), leads: [0; 3] }
    }

    pub fn record(&mut self, leads: [i64; 3], closes_round: bool) {
        add_leads(&mut self.leads, leads);
        if closes_round {
            *self = Self::new([0, 1, 2].map(|part| match self.shares[part] {
                0.0 => 0.0,
                share => {
                    let step = (STEP_SIZE * self.leads[part] as f64).clamp(-MAX_ROUND_STEP, MAX_ROUND_STEP);
                    (share * libm::exp(step)).max(LEAST_WEIGHT)
                }
            }));
        }
    }
}

pub(crate) fn add_leads(sum: &mut [i64; 3], leads: [i64; 3]) {
    sum.iter_mut().zip(leads).for_each(|(sum, lead)| *sum = sum.saturating_add(lead));
}
