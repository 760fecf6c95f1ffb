//! What a search needs of a game. A search is written once, and runs on the move graph of a small
//! board or on the piles of a large one. Both order moves alike, so the results are the same. A game of texts may also
//! have a compact state of its own, which is in `compact.rs`.

use std::hash::Hash;

use crate::action::Move;
use crate::index::graph::{Graph, Id, Link, Links};
use crate::playout::Playout;
use crate::position::Position;
use crate::rng::{Rng, scramble};
use crate::rules::handle::Rules;

pub trait Space {
    type State: Clone;
    /// A key that identifies a position.
    type Key: Copy + Eq + Hash;

    fn key(state: &Self::State) -> Self::Key;
    fn move_count(&self, state: &Self::State) -> usize;
    fn after(&self, state: &Self::State, number: usize) -> Self::State;

    #[inline]
    fn children<'a>(&'a self, state: &'a Self::State) -> impl DoubleEndedIterator<Item = Self::State> + 'a {
        (0..self.move_count(state)).map(move |number| self.after(state, number))
    }

    #[inline]
    fn is_over(&self, state: &Self::State) -> bool {
        self.move_count(state) == 0
    }

    /// The game lasts at least this many more moves, which is 0 only if it is over.
    #[inline]
    fn fewest_moves_left(&self, state: &Self::State) -> usize {
        self.move_count(state).min(1)
    }

    /// Plays random moves until the game ends, or `horizon` of them have been made.
    #[inline]
    fn play_out(&self, mut state: Self::State, horizon: u64, rng: &mut Rng) -> Playout {
        let mut moves = 0;
        loop {
            let count = self.move_count(&state);
            if count == 0 || moves == horizon {
                return Playout { moves, is_finished: count == 0 };
            }
            state = self.after(&state, rng.below(count));
            moves += 1;
        }
    }
}

/// The position to search, in the fastest form that its board allows.
#[derive(Clone, Copy)]
pub enum Root<'a> {
    Node(&'a Graph, Id),
    Piles(&'a Position),
}

impl Space for Graph {
    type State = Id;
    type Key = Id;

    #[inline]
    fn key(&id: &Id) -> Id {
        id
    }

    #[inline]
    fn move_count(&self, &id: &Id) -> usize {
        self.count(id)
    }

    #[inline]
    fn after(&self, &id: &Id, number: usize) -> Id {
        self.child(id, number)
    }

    #[inline]
    fn children<'a>(&'a self, &id: &'a Id) -> impl DoubleEndedIterator<Item = Id> + 'a {
        self.children_of(id).iter().copied()
    }
}

impl Space for Links {
    type State = Link;
    type Key = Link;

    #[inline]
    fn key(&link: &Link) -> Link {
        link
    }

    #[inline]
    fn move_count(&self, link: &Link) -> usize {
        link.count()
    }

    #[inline]
    fn after(&self, &link: &Link, number: usize) -> Link {
        self.child(link, number)
    }
}

/// A position on a board too large for a graph.
#[derive(Clone)]
pub struct Unindexed {
    pub position: Position,
    /// The sum of a random number for each pile's size, so a move updates it in constant time.
    fingerprint: u128,
}

impl Unindexed {
    pub fn new(position: &Position) -> Self {
        let fingerprint = position.piles().iter().map(|&size| pile_hash(size)).fold(0, u128::wrapping_add);
        Self { position: position.clone(), fingerprint }
    }

    /// The key of the position that a move leaves, without making that position.
    #[inline]
    pub(super) fn key_after(&self, action: Move) -> u128 {
        if !action.is_in_one_heap() {
            return Self::new(&self.position.after(action)).fingerprint;
        }
        action
            .parts()
            .map(pile_hash)
            .fold(self.fingerprint.wrapping_sub(pile_hash(action.size())), u128::wrapping_add)
    }

    #[inline]
    fn after(&self, action: Move) -> Self {
        if !action.is_in_one_heap() {
            return Self::new(&self.position.after(action));
        }
        Self { position: self.position.after(action), fingerprint: self.key_after(action) }
    }
}

#[inline]
fn pile_hash(size: u64) -> u128 {
    u128::from(scramble(size)) << 64 | u128::from(scramble(!size))
}

impl Space for Rules {
    type State = Unindexed;
    type Key = [u64; 2];

    #[inline]
    fn key(state: &Unindexed) -> [u64; 2] {
        [state.fingerprint as u64, (state.fingerprint >> 64) as u64]
    }

    #[inline]
    fn move_count(&self, state: &Unindexed) -> usize {
        Rules::move_count(self, &state.position) as usize
    }

    #[inline]
    fn after(&self, state: &Unindexed, number: usize) -> Unindexed {
        state.after(self.nth_move(&state.position, number as u128).expect("a number below the move count"))
    }

    #[inline]
    fn children<'a>(&'a self, state: &'a Unindexed) -> impl DoubleEndedIterator<Item = Unindexed> + 'a {
        self.moves(&state.position).map(|action| state.after(action))
    }

    #[inline]
    fn is_over(&self, state: &Unindexed) -> bool {
        Rules::is_over(self, &state.position)
    }

    #[inline]
    fn fewest_moves_left(&self, state: &Unindexed) -> usize {
        Rules::fewest_moves_left(self, &state.position)
    }

    #[inline]
    fn play_out(&self, state: Unindexed, horizon: u64, rng: &mut Rng) -> Playout {
        Rules::play_out(self, state.position, horizon, rng)
    }
}
