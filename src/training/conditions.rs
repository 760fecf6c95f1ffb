//! What a round's episodes share besides the learner: an opponent, and weights of the vote on trial.

use serde::{Deserialize, Serialize};

use crate::agents::ensemble::Voter;
use crate::agents::{Agent, checked_move};
use crate::error::Result;
use crate::game::{Game, Position};
use crate::parallel::Workers;
use crate::rng::{Purpose, Rng};

/// In a trial each weight is multiplied or divided by this.
const TRIAL_FACTOR: f64 = 2.0;
/// How far one game moves the logarithm of a weight, and the most that a round does.
const STEP: f64 = 0.005;
const MAX_ROUND_STEP: f64 = 0.5;
/// A part that votes keeps this much, so that it can come back.
const LEAST_WEIGHT: f64 = 1e-4;

/// The vote's weights, learned from who wins by simultaneous perturbation (Spall, 1992). In each game the
/// first mover has every weight raised or lowered at random, and the second the opposite. The weights then
/// move toward the winner's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct LearnedWeights {
    /// Of the learned part, MCTS and minimax. They sum to 1.
    pub shares: [f64; 3],
    /// For each, the open round's wins when it was raised, less those when it was lowered.
    pub leads: [i64; 3],
}

impl LearnedWeights {
    pub fn new(weights: [f64; 3]) -> Self {
        Self { shares: weights.map(|weight| weight / weights.iter().sum::<f64>()), leads: [0; 3] }
    }

    pub(super) fn record(&mut self, leads: [i64; 3], closes_round: bool) {
        add_leads(&mut self.leads, leads);
        if closes_round {
            *self = Self::new([0, 1, 2].map(|part| match self.shares[part] {
                0.0 => 0.0,
                share => {
                    let step = (STEP * self.leads[part] as f64).clamp(-MAX_ROUND_STEP, MAX_ROUND_STEP);
                    (share * libm::exp(step)).max(LEAST_WEIGHT)
                }
            }));
        }
    }
}

pub(super) fn add_leads(sum: &mut [i64; 3], leads: [i64; 3]) {
    sum.iter_mut().zip(leads).for_each(|(sum, lead)| *sum = sum.saturating_add(lead));
}

pub(super) struct Conditions<'a> {
    pub seed: u64,
    /// None in self-play.
    pub opponent: Option<&'a Workers<Box<dyn Agent>>>,
    pub weights: Option<[f64; 3]>,
}

/// The conditions of one episode. Moves are numbered from 0.
pub(super) struct Pairing<'a> {
    opponent: Option<&'a Workers<Box<dyn Agent>>>,
    /// The parity of the opponent's moves.
    opponent_side: u64,
    /// The weights, and for each whether the first mover has it raised (1) or lowered (-1).
    trial: Option<([f64; 3], [i64; 3])>,
}

impl Conditions<'_> {
    #[inline]
    pub fn pairing(&self, episode: u64) -> Pairing<'_> {
        let trial = self.weights.map(|weights| {
            // Four episodes share a draw, each way from each seat, so that the first mover's edge cancels.
            let (mut rng, way) =
                (Rng::stream(self.seed, Purpose::Trial, episode / 4), if episode % 4 < 2 { 1 } else { -1 });
            (weights, [0; 3].map(|_| way * rng.pick(&[1, -1])))
        });
        Pairing { opponent: self.opponent, opponent_side: 1 - episode % 2, trial }
    }
}

impl Pairing<'_> {
    #[inline]
    pub fn is_self_play(&self) -> bool {
        self.opponent.is_none()
    }

    #[inline]
    pub fn is_opponents_turn(&self, ply: u64) -> bool {
        !self.is_self_play() && ply % 2 == self.opponent_side
    }

    /// What the opponent's move leaves.
    pub fn reply(&self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Position> {
        let step =
            self.opponent.expect("the opponent's turn").with(|agent| agent.choose(game, position, rng))?;
        Ok(position.after(checked_move(game, position, step)?))
    }

    /// Gives `voter` the weights that move number `ply` is to be chosen with.
    #[inline]
    pub fn weigh(&self, voter: &mut Voter, ply: u64) {
        if let Some((weights, ways)) = self.trial {
            let is_raised = |part: usize| (ways[part] > 0) == ply.is_multiple_of(2);
            voter.set_weights(
                [0, 1, 2].map(|part| {
                    weights[part] * if is_raised(part) { TRIAL_FACTOR } else { 1.0 / TRIAL_FACTOR }
                }),
            );
        }
    }

    /// What a game that ended after `plies` moves says for each weight.
    #[inline]
    pub fn leads(&self, game: &Game, plies: u64) -> [i64; 3] {
        self.trial
            .map_or([0; 3], |(_, ways)| ways.map(|way| way * i64::from(game.play().result_for(0, plies))))
    }
}
