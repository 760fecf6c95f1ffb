//! Random play on the piles themselves, for boards with no move graph. Each move is drawn by its number, as on a move
//! graph, so the two play the same game.

use crate::position::Position;
use crate::rng::Rng;
use crate::rules::ruleset::Ruleset;

/// How a random game went.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playout {
    pub moves: u64,
    /// False if it was cut off at the horizon.
    pub is_finished: bool,
}

/// Plays from a state that has `count` moves. `make` makes the move of a number, and returns the next count.
#[inline(always)]
pub(crate) fn run(
    mut count: usize,
    horizon: u64,
    rng: &mut Rng,
    mut make: impl FnMut(usize) -> usize,
) -> Playout {
    // A local copy lets the generator's state stay in registers.
    let (mut moves, mut local_rng) = (0, rng.clone());
    while count > 0 && moves < horizon {
        count = make(local_rng.below(count));
        moves += 1;
    }
    *rng = local_rng;
    Playout { moves, is_finished: count == 0 }
}

/// The way that suits any game.
pub(crate) fn by_numbers(
    rules: &(impl Ruleset + ?Sized),
    mut position: Position,
    horizon: u64,
    rng: &mut Rng,
) -> Playout {
    run(rules.move_count(&position) as usize, horizon, rng, |number| {
        position.make(rules.nth_move(&position, number as u128).expect("a number below the count"));
        rules.move_count(&position) as usize
    })
}
