//! The baseline that plays any legal move with equal chance.

use super::decision::Decision;
use crate::agent::{Agent, moves_to_score};
use crate::error::{Result, bad_input};
use crate::rng::Rng;
use crate::{Game, Move, Position};

#[derive(Clone)]
pub struct Random;

impl Agent for Random {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let moves = moves_to_score(game, position)?;
        Ok(Decision::among(vec![0.0; moves], (0..moves).collect(), rng))
    }

    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        let number = rng.below_huge(game.rules().move_count(position).max(1));
        game.rules().nth_move(position, number).ok_or_else(|| bad_input!("the game is over at {position}"))
    }

    fn is_instant(&self) -> bool {
        true
    }
}
