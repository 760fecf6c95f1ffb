//! Shows that a position can arise from a board, without listing the board.

use crate::game::Game;
use crate::position::Position;

pub struct Reach<'a> {
    game: &'a Game,
    start: Position,
    /// For each pile of a board that is neither Nim nor indexed, the sizes that it can shrink to without a split.
    shrinks_to: Option<Vec<Vec<bool>>>,
}

impl<'a> Reach<'a> {
    /// The game must be short enough to play out.
    pub fn new(game: &'a Game) -> Self {
        let is_known = game.rules().heaps().is_none() || game.rules().is_nim() || game.index().is_ok();
        Self { game, start: game.start(), shrinks_to: (!is_known).then(|| Self::shrinks(game)) }
    }

    fn shrinks(game: &Game) -> Vec<Vec<bool>> {
        let of_pile = |&pile: &u64| {
            let mut reached = vec![false; pile as usize + 1];
            reached[pile as usize] = true;
            for size in (1..=pile).rev() {
                if reached[size as usize] {
                    let moves = game.rules().heaps().into_iter().flat_map(|heaps| heaps.pile_moves(size, 0));
                    moves.for_each(|action| reached[(size - action.take()) as usize] = true);
                }
            }
            reached
        };
        game.start().piles().iter().map(of_pile).collect()
    }

    /// Whether some line of play from the start leads to `position`. It says no if it cannot tell.
    pub fn surely_includes(&self, position: &Position) -> bool {
        let (board, piles) = (self.start.piles(), position.piles());
        match &self.shrinks_to {
            Some(shrinks_to) => {
                let sizes = piles.iter().chain(std::iter::repeat(&0));
                piles.len() <= board.len()
                    && shrinks_to.iter().zip(sizes).all(|(can, &size)| can.get(size as usize) == Some(&true))
            }
            None if self.game.rules().reaches_all_below() => {
                piles.len() <= board.len() && piles.iter().zip(board).all(|(pile, bound)| pile <= bound)
            }
            None => self.game.index().is_ok_and(|index| index.id(position).is_some()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Play, small_positions};

    #[test]
    fn what_is_shown_without_an_index_is_in_the_index() {
        for rules in ["kayles", "dawson", "grundy", "subtract:2,5", "octal:0.06"] {
            let game = Game::new(&[7, 10, 12], Play::Normal, rules.parse().unwrap()).unwrap();
            let reach = Reach { game: &game, start: game.start(), shrinks_to: Some(Reach::shrinks(&game)) };
            let shown = Vec::from_iter(
                small_positions::by_sticks(&reach.start).filter(|at| reach.surely_includes(at)),
            );
            assert!(shown.len() > 10 || rules == "grundy", "{rules}");
            assert!(shown.iter().all(|at| game.built_index().id(at).is_some()), "{rules}");
        }
    }
}
