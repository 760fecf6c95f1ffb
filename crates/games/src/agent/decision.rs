//! An agent's choice, with the evidence for it.

use wide::f32x4;

use crate::error::{Error, Result};
use crate::rng::Rng;
use crate::{Game, Move, Position};

/// A score for each legal move, in the order of `Game::moves`, and the move chosen.
#[derive(Debug, Clone)]
pub struct Decision {
    scores: Vec<f32>,
    tied: Vec<usize>,
    choice: usize,
    components: Vec<(&'static str, Vec<f32>)>,
    /// The positions that searches looked at.
    #[doc(hidden)]
    pub nodes: u64,
    /// 1 or -1 for each move that a search proved to win or lose, and 0 for the others. Empty if none could.
    #[doc(hidden)]
    pub proofs: Vec<i8>,
}

impl Decision {
    /// Chooses the highest score, and breaks a tie at random. Each score must lie in `[-1, 1]`.
    pub fn from_scores(scores: Vec<f32>, rng: &mut Rng) -> Result<Self> {
        if let Some(score) = scores.iter().find(|score| !(-1.0..=1.0).contains(*score)) {
            return Err(Error::Failed(format!(
                "the agent gave the score {score}; scores must lie in [-1, 1]"
            )));
        }
        if scores.is_empty() {
            return Err(Error::Failed("the agent scored no move".to_owned()));
        }
        let mut tied = Vec::new();
        best_moves(&scores, &mut tied);
        Ok(Self::among(scores, tied, rng))
    }

    /// For an agent that prefers the moves in `tied` on more grounds than their scores.
    #[doc(hidden)]
    pub fn among(scores: Vec<f32>, tied: Vec<usize>, rng: &mut Rng) -> Self {
        Self { choice: rng.pick(&tied), scores, tied, components: Vec::new(), nodes: 0, proofs: Vec::new() }
    }

    /// The same evidence, with the choice drawn from other moves.
    #[doc(hidden)]
    pub fn choosing_among(self, tied: Vec<usize>, rng: &mut Rng) -> Self {
        Self { choice: rng.pick(&tied), tied, ..self }
    }

    /// The decision of a search or a table that plays alone, with `scores` as its only component.
    #[doc(hidden)]
    pub fn of_one(name: &'static str, scores: &[f32], tied: Vec<usize>, rng: &mut Rng) -> Self {
        // A table's value may have been rounded to a hair past 1.
        let clamped = scores.iter().map(|score| (score + 0.0).clamp(-1.0, 1.0)).collect();
        Self::among(clamped, tied, rng).with_component(name, scores)
    }

    #[doc(hidden)]
    pub fn with_component(mut self, name: &'static str, scores: &[f32]) -> Self {
        self.components.push((name, scores.to_vec()));
        self
    }

    /// Each move's score, from -1 (the mover loses) to 1 (the mover wins).
    pub fn scores(&self) -> &[f32] {
        &self.scores
    }

    /// The number of the chosen move.
    pub fn choice(&self) -> usize {
        self.choice
    }

    /// The decision must be one of `position`.
    #[doc(hidden)]
    pub fn chosen_move(&self, game: &Game, position: &Position) -> Move {
        game.rules().nth_move(position, self.choice as u128).expect("a score for each move")
    }

    /// The numbers of the moves that the choice was drawn from, rising.
    pub fn tied(&self) -> &[usize] {
        &self.tied
    }

    /// The scores that each part of the agent gave, by the part's name.
    pub fn components(&self) -> impl Iterator<Item = (&str, &[f32])> {
        self.components.iter().map(|(name, scores)| (*name, scores.as_slice()))
    }
}

/// The largest of `values`, none of which is NaN, or minus infinity if there are none.
#[inline]
pub fn maximum(values: &[f32]) -> f32 {
    let larger = |a: f32, b: f32| if b > a { b } else { a };
    let Some(&last) = values.last_chunk::<4>() else {
        return values.iter().copied().fold(f32::NEG_INFINITY, larger);
    };
    // The last four overlap the whole groups, which a maximum does not mind.
    let groups = values.as_chunks::<4>().0.iter();
    let [a, b, c, d] = groups
        .fold(f32x4::from_array(last), |best, &group| best.fast_max(f32x4::from_array(group)))
        .to_array();
    larger(larger(a, b), larger(c, d))
}

/// Replaces each value by its move's proved result, where `proofs` has one.
pub fn apply_proofs(values: &mut [f32], proofs: &[i8]) {
    for (value, &proof) in values.iter_mut().zip(proofs).filter(|(_, proof)| **proof != 0) {
        *value = proof.into();
    }
}

/// Replaces `tied` by the numbers of the highest scores.
#[inline]
pub fn best_moves(scores: &[f32], tied: &mut Vec<usize>) {
    let best = maximum(scores);
    tied.resize(scores.len(), 0);
    // Without a branch, since which moves are best is unpredictable.
    let mut found = 0;
    for (number, &score) in scores.iter().enumerate() {
        tied[found] = number;
        found += usize::from(score == best);
    }
    tied.truncate(found);
}

impl Decision {
    /// Whether making it took more from a generator than breaking its tie does.
    #[doc(hidden)]
    pub fn used_chance(&self, mut before: Rng, mut after: Rng) -> bool {
        before.pick(self.tied());
        before.unit() != after.unit()
    }
}
