//! The baseline that always plays a winning move when there is one, and otherwise any move.

use super::Oracle;
use crate::agents::random::Random;
use crate::agents::{Agent, Decision};
use crate::error::Result;
use crate::game::{Game, Move, Position};
use crate::rng::Rng;

#[derive(Clone)]
pub(crate) struct Optimal {
    game: Game,
    oracle: Oracle,
}

impl Optimal {
    pub fn new(game: &Game) -> Result<Self> {
        Ok(Self { game: game.clone(), oracle: Oracle::new(game)? })
    }

    fn oracle_for(&mut self, game: &Game) -> Result<&Oracle> {
        if self.game != *game {
            *self = Self::new(game)?;
        }
        Ok(&self.oracle)
    }
}

impl Agent for Optimal {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let winning = self.oracle_for(game)?.winning_moves(position);
        let scores =
            game.moves(position)?.into_iter().map(|step| if winning.contains(&step) { 1.0 } else { -1.0 });
        Decision::from_scores(scores.collect(), rng)
    }

    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        match self.oracle_for(game)?.winning_moves(position).as_slice() {
            [] => Random.choose(game, position, rng),
            winning => Ok(rng.pick(winning)),
        }
    }

    fn is_instant(&self) -> bool {
        true
    }
}
