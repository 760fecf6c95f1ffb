//! Chomp in normal play, where the whole bar can be taken.

use crate::method::{Method, move_to};
use games::{Game, Move, Position};

pub(super) struct WholeBar;

impl Method for WholeBar {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        !position.piles().is_empty()
    }

    fn explain(&self, _: &Game, _: bool) -> String {
        "In normal play the mover takes the whole bar. Ordinary Chomp is misère play.".to_owned()
    }

    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        Vec::from_iter(move_to(game, position, &[]))
    }
}
