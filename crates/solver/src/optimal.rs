//! The baseline that always plays a winning move when there is one, and otherwise any move.

use crate::oracle::Oracle;
use games::agent::random::Random;
use games::agent::{Agent, Decision};
use games::error::Result;
use games::rng::Rng;
use games::{Game, Move, Position};

#[derive(Clone)]
pub struct Optimal(Oracle);

impl Optimal {
    pub fn new(game: &Game) -> Result<Self> {
        Oracle::new(game).map(Self)
    }

    pub fn of(oracle: Oracle) -> Self {
        Self(oracle)
    }

    /// A library caller may bring another game, or a position that the board cannot reach.
    fn oracle_for(&mut self, game: &Game, position: &Position) -> Result<&Oracle> {
        let known = &self.0.game;
        if (known.play(), known.rules()) != (game.play(), game.rules()) {
            self.0 = Oracle::new(game)?;
        }
        if !self.0.covers(position) {
            self.0 = Oracle::new(&game.with_piles(&game.rules().written(position))?)?;
        }
        Ok(&self.0)
    }
}

impl Agent for Optimal {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let mut scores = vec![-1.0; game.listed_move_count(position)?];
        for number in self.oracle_for(game, position)?.winning_numbers(position) {
            scores[number] = 1.0;
        }
        Decision::from_scores(scores, rng)
    }

    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        match self.oracle_for(game, position)?.winning_moves(position).as_slice() {
            [] => Random.choose(game, position, rng),
            winning => Ok(rng.pick(winning)),
        }
    }

    fn is_instant(&self) -> bool {
        true
    }
}
