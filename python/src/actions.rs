//! A game as arrays: a position is a fixed number of places, and each move has a number.

use std::collections::HashMap;

use nim_arena::{Game, Move, Position, Result, Rng};

pub trait Actions: Send + Sync {
    fn is_over(&self, piles: &[u64]) -> bool;

    /// Makes the move with this number, and says whether it was legal.
    fn play(&self, piles: &mut [u64], action: usize) -> bool;

    fn position(&self, piles: &[u64]) -> Position;

    /// Makes an agent's move, and says whether it was legal.
    fn make(&self, piles: &mut [u64], action: Move) -> bool;

    /// A random position of the board.
    fn draw(&self, piles: &mut [u64], rng: &mut Rng);

    /// Sets a byte for each legal action of each game. `masks` is all 0 before.
    fn mark(&self, piles: &[u64], masks: &mut [u8]);
}

/// In a heap game a place holds a pile, and an action is a place with one of the kinds of move.
pub struct HeapActions {
    board: Vec<u64>,
    kinds: usize,
    /// For each pile size and each kind of action, its move if it is legal, and the same as a mask.
    moves: Vec<Option<Move>>,
    masks: Vec<u8>,
    has_move: Vec<bool>,
    can_split: bool,
}

impl HeapActions {
    /// `kinds` has each action on one pile, as a take and a part.
    pub fn new(game: &Game, kinds: &[(u64, u64)]) -> Result<Self> {
        let sizes = game.piles().iter().max().map_or(1, |&largest| largest as usize + 1);
        let numbers: HashMap<_, _> = kinds.iter().zip(0..).collect();
        let (can_split, kinds) = (kinds.iter().any(|&(_, part)| part > 0), kinds.len());
        let mut moves = vec![None; sizes * kinds];
        for size in 1..sizes {
            for action in game.moves(&Position::new(&[size as u64]))? {
                let part = action.parts().nth(1).and(action.parts().next()).unwrap_or(0);
                moves[size * kinds + numbers[&(action.take(), part)]] = Some(action);
            }
        }
        let masks = Vec::from_iter(moves.iter().map(|action| u8::from(action.is_some())));
        let has_move = masks.chunks(kinds).map(|mask| mask.contains(&1)).collect();
        Ok(Self { board: game.piles().to_vec(), kinds, moves, masks, has_move, can_split })
    }
}

impl Actions for HeapActions {
    fn is_over(&self, piles: &[u64]) -> bool {
        !piles.iter().any(|&pile| self.has_move[pile as usize])
    }

    fn play(&self, piles: &mut [u64], action: usize) -> bool {
        let (place, kind) = (action / self.kinds, action % self.kinds);
        let legal = piles.get(place).and_then(|&pile| self.moves[pile as usize * self.kinds + kind]);
        legal.map(|action| apply(piles, place, action)).is_some()
    }

    fn position(&self, piles: &[u64]) -> Position {
        Position::new(piles)
    }

    fn make(&self, piles: &mut [u64], action: Move) -> bool {
        piles
            .iter()
            .position(|&pile| pile == action.size())
            .map(|place| apply(piles, place, action))
            .is_some()
    }

    /// Each pile is drawn up to its size on the board. Where piles can split, a few random moves follow.
    fn draw(&self, piles: &mut [u64], rng: &mut Rng) {
        for (pile, &most) in piles.iter_mut().zip(&self.board) {
            *pile = rng.below(most as usize + 1) as u64;
        }
        let actions = piles.len() * self.kinds;
        for _ in 0..if self.can_split { rng.below(2 * actions) } else { 0 } {
            self.play(piles, rng.below(actions));
        }
    }

    fn mark(&self, piles: &[u64], masks: &mut [u8]) {
        for (mask, &pile) in masks.chunks_exact_mut(self.kinds).zip(piles) {
            mask.copy_from_slice(&self.masks[pile as usize * self.kinds..][..self.kinds]);
        }
    }
}

/// A split puts both parts in the pile's place, and there is always a spare place at the end for it.
fn apply(piles: &mut [u64], place: usize, action: Move) {
    let mut parts = action.parts();
    piles[place] = parts.next().unwrap_or(0);
    if let Some(larger) = parts.next() {
        piles[place + 1..].rotate_right(1);
        piles[place + 1] = larger;
    }
}
