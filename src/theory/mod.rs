//! Exact answers. They mark the agents' work and drive the `optimal` baseline, and nothing that
//! learns or searches may use them.

mod bouton;
mod optimal;
mod solution;

pub(crate) use optimal::Optimal;
pub use solution::{Outcome, Solution, solve};

use crate::error::Result;
use crate::game::{Game, Move, Play, Position};

/// Knows who wins each position of one game.
#[derive(Clone)]
pub(crate) struct Oracle {
    play: Play,
}

impl Oracle {
    pub fn new(game: &Game) -> Result<Self> {
        Ok(Self { play: game.play() })
    }

    /// Whether the mover wins with best play.
    pub fn mover_wins(&self, position: &Position) -> bool {
        bouton::mover_wins(position.piles(), self.play)
    }

    pub fn move_wins(&self, position: &Position, step: Move) -> bool {
        !self.mover_wins(&position.after(step))
    }

    /// Every winning move, found without listing the others.
    pub fn winning_moves(&self, position: &Position) -> Vec<Move> {
        bouton::candidates(position).filter(|&step| self.move_wins(position, step)).collect()
    }
}

#[cfg(test)]
mod tests;
