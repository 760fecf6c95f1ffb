//! The [`Agent`] trait, and the checks that hold any agent to the rules.

pub mod decision;
pub mod random;
pub mod reply_text;
pub mod respondent;

pub use self::decision::Decision;
use crate::agent::respondent::Respondent;
use crate::error::{Error, Result, require};
use crate::rng::Rng;
use crate::{Game, Move, Position};

/// Anything that picks moves. Implement [`Agent::decide`] and derive `Clone`.
///
/// Each thread works on its own clone. For results that do not depend on the thread count, take all
/// randomness from `rng`, and let any state be a cache that never changes an answer.
pub trait Agent: dyn_clone::DynClone + Send + Sync {
    /// Scores each of [`Game::moves`] from the mover's side, and chooses one. The game is not over.
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision>;

    /// The move alone. Override it to play on piles too large to list the moves of.
    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        Ok(checked_decision(self, game, position, rng)?.chosen_move(game, position))
    }

    /// Whether a decision costs about as little as listing the moves. Such an agent is scored on
    /// every position of boards where a slower one gets a sample.
    fn is_instant(&self) -> bool {
        false
    }

    /// The same on one board, for an agent that is instant only on some.
    fn is_instant_on(&self, _game: &Game) -> bool {
        self.is_instant()
    }

    /// Whether its play depends on what it has been shown by [`Agent::observe`]. A battle then plays its
    /// games in order, with one clone of it.
    fn adapts(&self) -> bool {
        false
    }

    /// Shows it the move that its opponent made in `position`.
    fn observe(&mut self, _game: &Game, _position: &Position, _action: Move) {}

    /// What answers for it, if it came from `outside_agent`. Only a wrapper overrides this.
    fn respondent(&self) -> Option<&dyn Respondent> {
        None
    }
}

dyn_clone::clone_trait_object!(Agent);

/// Asks any agent for a decision, and makes sure that it fits the position.
pub fn checked_decision<A: Agent + ?Sized>(
    agent: &mut A,
    game: &Game,
    position: &Position,
    rng: &mut Rng,
) -> Result<Decision> {
    let moves = moves_to_score(game, position)?;
    let decision = agent.decide(game, position, rng).map_err(|cause| match cause {
        Error::Illegal { .. } | Error::Stopped => cause,
        _ => cause.within(format!("at {}", game.rules().shown_position(position))),
    })?;
    match decision.scores().len() {
        scored if scored == moves => Ok(decision),
        scored => Err(Error::Failed(format!(
            "at {}: the agent scored {scored} moves, but {moves} are legal",
            game.rules().shown_position(position)
        ))),
    }
}

/// Passes on the move that an agent chose, if it is legal.
pub fn checked_move(game: &Game, position: &Position, action: Move) -> Result<Move> {
    if game.rules().is_legal(position, action) {
        return Ok(action);
    }
    let problem = match game.rules().heaps() {
        Some(_) => format!("taking {} from a pile of {} is not legal", action.take(), action.size()),
        None => "the agent chose a move of another position or game".to_owned(),
    };
    Err(Error::Failed(format!("at {}: {problem}", game.rules().shown_position(position))))
}

/// How many moves an agent has to score, which is at least one.
pub fn moves_to_score(game: &Game, position: &Position) -> Result<usize> {
    let moves = game.listed_move_count(position)?;
    require!(
        moves > 0,
        "the game is over at {}, so there is no move to choose",
        game.rules().shown_position(position)
    );
    Ok(moves)
}
