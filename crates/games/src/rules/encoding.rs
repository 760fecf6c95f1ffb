//! How a network's policy numbers the moves of a game.

use super::ruleset::Ruleset;
use crate::position::Position;

/// Where a move's logit is a sum over piles, this many equal piles have slots of their own. If they shared one, the
/// move from `[2,2]` to `[0,1]` would always score the mean of those to `[0,0]` and `[1,1]`, and could never be the best.
pub(super) const EQUAL_PILE_RANKS: usize = 4;

/// The outputs of a network's policy that a position's moves use.
#[derive(Clone, Default)]
pub struct PolicySlots {
    /// Each is a pile, or 0 for the slots that all share, and a number among that pile's slots.
    pub slots: Vec<(u64, usize)>,
    /// Where a move's logit is a sum of several slots': their places in `slots`, move by move, and where each move's
    /// end. If these are empty, each move has one slot.
    pub members: Vec<usize>,
    pub ends: Vec<usize>,
}

/// By default a pile has a slot for each of its moves, which suits a sum.
pub trait Encoding: Ruleset {
    /// How many policy slots a pile has, for a network that is made for `board`.
    fn slot_count(&self, pile: u64, _board: &[u64]) -> usize {
        self.move_count(&Position::new(&[pile])) as usize
    }

    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        for pile in position.sizes() {
            listed.slots.extend((0..self.slot_count(pile, &[])).map(|slot| (pile, slot)));
        }
    }
}
