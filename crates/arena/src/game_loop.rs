//! Plays one game between two sides.

use games::agent::{Agent, checked_move};
use games::error::Result;
use games::rng::{Purpose, Rng};
use games::{Game, Move, Position};

/// One finished game. Sides are 0 for the first agent and 1 for the second.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Finished {
    pub starter: usize,
    pub winner: usize,
    pub moves: u64,
}

/// Asks one side for its move, and shows it to the other.
pub(crate) fn take_turn(
    agents: &mut [Box<dyn Agent + '_>; 2],
    side: usize,
    game: &Game,
    position: &Position,
    rng: &mut Rng,
) -> Result<Move> {
    let action = checked_move(game, position, agents[side].choose(game, position, rng)?)?;
    agents[1 - side].observe(game, position, action);
    Ok(action)
}

/// Plays game `number` of a battle from `position`. `choose` must give legal moves.
pub(crate) fn play_one(
    game: &Game,
    position: Position,
    seed: u64,
    number: u64,
    choose: impl FnMut(usize, &Position, &mut Rng) -> Result<Move>,
) -> Result<Finished> {
    play_until_forced(game, position, seed, number, |_| None, choose)
}

pub(super) fn play_until_forced(
    game: &Game,
    mut position: Position,
    seed: u64,
    number: u64,
    forced: impl Fn(&Position) -> Option<u64>,
    mut choose: impl FnMut(usize, &Position, &mut Rng) -> Result<Move>,
) -> Result<Finished> {
    let mut rng = Rng::stream(seed, Purpose::Battle, number);
    let starter = (number % 2) as usize;
    let (mut side, mut moves) = (starter, 0);
    while !game.is_over(&position) {
        if let Some(left) = forced(&position) {
            (side, moves) = (side ^ (left % 2) as usize, moves + left);
            break;
        }
        let action = choose(side, &position, &mut rng)?;
        (position, side, moves) = (position.after(action), 1 - side, moves + 1);
    }
    Ok(Finished { starter, winner: if game.play().end_value() > 0 { side } else { 1 - side }, moves })
}
