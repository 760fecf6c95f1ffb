//! What a round's episodes share besides the learner: an opponent, and weights of the vote on trial.

use crate::ensemble::Vote;
use games::agent::{Agent, checked_move};
use games::error::Result;
use games::parallel::Workers;
use games::rng::{Purpose, Rng};
use games::{Game, Position};

/// In a trial each weight is multiplied or divided by this.
const TRIAL_FACTOR: f64 = 2.0;

pub struct Conditions<'a> {
    pub seed: u64,
    /// None in self-play.
    pub opponent: Option<&'a Workers<Box<dyn Agent>>>,
    pub weights: Option<[f64; 3]>,
}

/// The conditions of one episode. Moves are numbered from 0.
pub struct Pairing<'a> {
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
            // Four episodes share a draw, each way with each side moving first, so that the first mover's edge cancels.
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
        let action =
            self.opponent.expect("the opponent's turn").with(|agent| agent.choose(game, position, rng))?;
        Ok(position.after(checked_move(game, position, action)?))
    }

    /// Gives `vote` the weights that move number `ply` is to be chosen with.
    #[inline]
    pub fn weigh(&self, vote: &mut Vote, ply: u64) {
        if let Some((weights, ways)) = self.trial {
            let is_raised = |part: usize| (ways[part] > 0) == ply.is_multiple_of(2);
            vote.set_weights(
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
