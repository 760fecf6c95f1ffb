//! How much of a board a table has learned.

use serde::Serialize;

use super::state::Brain;
use games::Game;

/// How much of a board a table has learned anything about.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Knowledge {
    /// The non-terminal positions of the board in which an entry has been updated.
    pub known_positions: u64,
    /// The known positions that it predicts to be won or lost, because their value is not 0.
    pub decided_positions: u64,
    /// The known positions as a share of all the board's non-terminal positions.
    pub share: f64,
    /// If false, the board is too large to count, and all are upper bounds.
    pub exact: bool,
}

impl Brain {
    /// None for a network, which has a value for any position.
    #[doc(hidden)]
    pub fn knowledge(&self, game: &Game) -> Option<Knowledge> {
        let (table, size, reaches) = (self.learner.values(), game.size(), game.reach());
        table.has_visited(0)?;
        let (index, same_board) = (table.index(), table.game() == game);
        let counts = |id| match same_board {
            true => !index.is_over(id),
            false => Some(index.position(id))
                .is_some_and(|position| !game.is_over(&position) && reaches(&position)),
        };
        let (mut known, mut decided) = (0, 0);
        for id in index.ids().filter(|&id| table.has_visited(id) == Some(true) && counts(id)) {
            known += 1;
            decided += u64::from(table.own_value(id) != 0.0);
        }
        Some(Knowledge {
            known_positions: known,
            decided_positions: decided,
            share: known as f64 / (size.positions - size.finished).max(1.0),
            exact: size.exact,
        })
    }
}
