//! What a table or a network has learned, as the searches and the rest of the program read it.

use crate::proofs::Proofs;
use crate::top_moves::TopMoves;
use games::error::Result;
use games::{Game, Id, Index, Position};

/// Finds the moves of a position that score best, given its id and those of its children.
pub type OwnScorer<'a> = Box<dyn FnMut(Id, &[Id], &mut TopMoves) + 'a>;

/// Learned values of positions and moves, each from the mover's side and from -1 to 1.
pub trait ValueFunction: Send + Sync {
    /// The name of its component in a decision.
    fn name(&self) -> &'static str;

    /// The game that it was trained on.
    fn game(&self) -> &Game;

    /// The score of each move of an unfinished position of any game.
    fn scores(&self, game: &Game, position: &Position) -> Vec<f32>;

    /// The best of them, for many positions of its own board, with no allocation for each.
    fn own_scorer(&self) -> OwnScorer<'_>;

    /// What an unfinished position of any board is worth to its mover.
    fn value_of(&self, position: &Position) -> f32;

    /// The same for a position of its own board.
    fn own_value(&self, id: Id) -> f32 {
        self.value_of(&self.index().position(id))
    }

    /// The negative of [`ValueFunction::own_value`] by id, if it is stored that way. A search then needs no call for each.
    fn afterstate_values(&self) -> Option<&[f32]> {
        None
    }

    /// The positions of its own board that are proved, if it keeps proofs.
    fn proofs(&self) -> Option<&Proofs> {
        None
    }

    /// Fails if any value so far was a stand-in, because the user's own model gave an error.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// A number that changes whenever the values do, so that a search knows how long its cache holds.
    fn version(&self) -> u64;

    /// Whether training has updated a position of its own board. None if it generalises, and so has a value for all.
    fn has_visited(&self, _id: Id) -> Option<bool> {
        None
    }

    fn index(&self) -> &Index {
        self.game().built_index()
    }
}

/// What each unfinished position of the move graph of `game` is worth to its mover.
pub(crate) fn values_on_graph<'a>(values: &'a dyn ValueFunction, game: &'a Game) -> impl Fn(&Id) -> f32 + 'a {
    let (is_own_board, index) = (values.game() == game, game.built_index());
    let stored = values.afterstate_values().filter(|_| is_own_board);
    move |&id| match stored {
        Some(stored) => -stored[id as usize],
        None if is_own_board => values.own_value(id),
        None => values.value_of(&index.position(id)),
    }
}
