//! Who wins the start position, how, and why.

use serde::Serialize;

use super::{Oracle, bouton};
use crate::error::Result;
use crate::game::{Game, PlacedMove};

/// The result for the mover, with best play on both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The mover can force a win.
    Win,
    /// The opponent can.
    Loss,
}

/// What [`solve`] found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The result for the first player.
    pub outcome: Outcome,
    /// Every winning move, on every pile that allows it.
    pub winning_moves: Vec<PlacedMove>,
    /// The reasoning, for people. Its wording may change.
    pub explanation: String,
}

/// Solves the start position of `game` exactly.
pub fn solve(game: &Game) -> Result<Solution> {
    let (oracle, start) = (Oracle::new(game)?, game.start());
    let placed = PlacedMove::all(game.piles(), &oracle.winning_moves(&start));
    Ok(Solution {
        outcome: if oracle.mover_wins(&start) { Outcome::Win } else { Outcome::Loss },
        winning_moves: placed.into_iter().map(|(_, step)| step).collect(),
        explanation: bouton::explain(game.piles(), game.play()),
    })
}
