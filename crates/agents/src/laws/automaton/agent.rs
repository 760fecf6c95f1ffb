//! The agent that plays by an automaton: it moves to a position that the automaton calls lost.

use std::sync::Arc;

use games::agent::random::Random;
use games::agent::{Agent, Decision};
use games::automaton::Automaton;
use games::automaton::moves::Options;
use games::error::{Result, require};
use games::rng::Rng;
use games::{Game, Move, Position};

#[derive(Clone)]
pub struct AutomatonAgent(pub Arc<Automaton>);

impl AutomatonAgent {
    pub fn check(&self, game: &Game, position: &Position) -> Result<()> {
        let most = self.0.columns.piles;
        require!(
            game.rules().piles_are_sizes() && !game.rules().can_split(),
            "the rule reads the sizes of {most} piles, which does not suit {}",
            game.rules()
        );
        require!(
            position.piles().len() <= most,
            "the rule is for up to {most} piles of any size; use no more, or explain a brain that was trained on more"
        );
        Ok(())
    }
}

impl Agent for AutomatonAgent {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.check(game, position)?;
        let score = |action| if self.0.is_lost(position.after(action).piles()) { 1.0 } else { -1.0 };
        Decision::from_scores(game.moves(position)?.into_iter().map(score).collect(), rng)
    }

    /// It finds the move digit by digit, and lists none.
    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        self.check(game, position)?;
        let Some(moves) = game.rules().ruleset().linear_moves(self.0.columns.piles) else {
            return Ok(self.decide(game, position, rng)?.chosen_move(game, position));
        };
        let piles = position.piles();
        let left = Options::new(&self.0, &moves, false).lost_option(piles);
        match left.and_then(|left| game.rules().notation().placement_to(piles, &left[..piles.len()])) {
            Some(placed) => Ok(placed.action),
            None => Random.choose(game, position, rng),
        }
    }

    fn is_instant(&self) -> bool {
        true
    }
}
