//! The interface of an exact solution.

use games::{Game, Move, Position};

/// A way to tell who wins the positions of `game`, which is always the one that it was made for.
pub(super) trait Method: Send + Sync {
    /// Whether the player to move wins with best play.
    fn mover_wins(&self, game: &Game, position: &Position) -> bool;

    /// Why the start is won or lost, for people. `complete` says whether all its winning moves are listed.
    fn explain(&self, game: &Game, complete: bool) -> String;

    /// Whether it can answer for `position`. It can for all that the board reaches.
    fn covers(&self, _game: &Game, _position: &Position) -> bool {
        true
    }

    /// Whether it knows only the positions in the board's index.
    fn needs_index(&self) -> bool {
        false
    }

    /// In normal play, the Nim pile that a pile of a sum equals.
    fn pile_value(&self, _pile: &Position) -> Option<u64> {
        None
    }

    /// The same for all of a sum.
    fn sum_value(&self, position: &Position) -> Option<u64> {
        position.summands().try_fold(0, |sum, pile| Some(sum ^ self.pile_value(&pile)?))
    }

    /// The indices of all the winning moves, rising. The position's moves must be few enough to list.
    fn winning_numbers(&self, game: &Game, position: &Position) -> Vec<usize> {
        numbers(game.rules().moves(position).map(|action| !self.mover_wins(game, &position.after(action))))
    }

    /// The winning moves: all of them if [`Method::lists_all`] says so, and otherwise at least one.
    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        winning_among(self, game, position, game.rules().moves(position))
    }

    fn lists_all(&self, _game: &Game, _position: &Position) -> bool {
        true
    }

    /// One winning move of a won position, quickly on any number of piles of a heap game.
    fn a_winning_move(&self, game: &Game, position: &Position) -> Option<Move> {
        self.winning_moves(game, position).first().copied()
    }
}

pub(super) fn numbers(wins: impl Iterator<Item = bool>) -> Vec<usize> {
    wins.enumerate().filter_map(|(number, wins)| wins.then_some(number)).collect()
}

pub(super) fn winning_among(
    method: &(impl Method + ?Sized),
    game: &Game,
    position: &Position,
    moves: impl Iterator<Item = Move>,
) -> Vec<Move> {
    let mut moves = Vec::from_iter(moves.filter(|&action| !method.mover_wins(game, &position.after(action))));
    moves.dedup();
    moves
}

/// The move that leaves `lefts` of the position's piles, pile for pile.
pub(super) fn move_to(game: &Game, position: &Position, lefts: &[u64]) -> Option<Move> {
    Some(game.rules().notation().placement_to(position.piles(), lefts)?.action)
}
