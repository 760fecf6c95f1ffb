//! A game that is played one move at a time between an agent and an outside player, such as a person.

use games::agent::{Agent, checked_move};
use games::error::Result;
use games::rng::Rng;
use games::{Game, PlacedMove};

pub struct LiveGame<'a> {
    game: &'a Game,
    agent: Box<dyn Agent>,
    piles: Vec<u64>,
    is_agents_turn: bool,
    /// The piles and the agent's state before each outside move, so that the agent also forgets an undone move.
    earlier: Vec<(Vec<u64>, Box<dyn Agent>)>,
}

impl<'a> LiveGame<'a> {
    pub fn new(game: &'a Game, agent: Box<dyn Agent>, agent_starts: bool) -> Self {
        Self { game, agent, piles: game.piles().to_vec(), is_agents_turn: agent_starts, earlier: Vec::new() }
    }

    /// The next game, with an agent that remembers this one.
    pub fn rematch(self, agent_starts: bool) -> Self {
        Self::new(self.game, self.agent, agent_starts)
    }

    pub fn game(&self) -> &Game {
        self.game
    }

    pub fn piles(&self) -> &[u64] {
        &self.piles
    }

    pub fn is_agents_turn(&self) -> bool {
        self.is_agents_turn
    }

    /// None until the game is over.
    pub fn agent_won(&self) -> Option<bool> {
        let mover_wins = self.game.play().end_value() > 0;
        self.game
            .is_over(&self.game.rules().position_of(&self.piles))
            .then_some(mover_wins == self.is_agents_turn)
    }

    pub fn play_agents_move(&mut self, rng: &mut Rng) -> Result<PlacedMove> {
        let position = self.game.rules().position_of(&self.piles);
        let action = checked_move(self.game, &position, self.agent.choose(self.game, &position, rng)?)?;
        let placed =
            PlacedMove::first(&self.piles, self.game.rules(), action).expect("a move that was checked");
        (self.piles, self.is_agents_turn) = (placed.result.clone(), false);
        Ok(placed)
    }

    /// `placed` must be a legal move of the current piles.
    pub fn play_outside_move(&mut self, placed: &PlacedMove) {
        self.earlier.push((self.piles.clone(), self.agent.clone()));
        self.agent.observe(self.game, &self.game.rules().position_of(&self.piles), placed.step());
        (self.piles, self.is_agents_turn) = (placed.result.clone(), true);
    }

    /// Takes back the last outside move and the reply to it, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(earlier) = self.earlier.pop() else { return false };
        ((self.piles, self.agent), self.is_agents_turn) = (earlier, false);
        true
    }
}
