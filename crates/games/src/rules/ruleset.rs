//! The moves of a game. With its [`Notation`] and its [`Encoding`] they are its whole definition.

use std::any::Any;
use std::panic::RefUnwindSafe;

use foldhash::HashSet;

use super::encoding::Encoding;
use super::notation::Notation;
use crate::action::Move;
use crate::automaton::moves::LinearMoves;
use crate::error::Result;
use crate::playout::{self, Playout};
use crate::position::Position;
use crate::rng::Rng;

/// What every game implements, either itself or through `text_rules.rs`.
pub trait Definition: Ruleset + Notation + Encoding {}

impl<T: Ruleset + Notation + Encoding> Definition for T {}

/// What a pile's number is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PileKind {
    Size,
    /// A number that stands for a state.
    Label,
    /// The hash of a text, which no one could type.
    Text,
}

#[derive(Debug, Clone, Copy)]
pub struct Traits {
    pub piles: PileKind,
    /// Each move is made in one pile, and leaves the others as they are.
    pub is_sum: bool,
    /// A move may leave more piles than it found.
    pub can_split: bool,
    /// A board reaches exactly the positions that fit under it: `[2,3]` reaches `[1,3]` and `[2]`, but not `[3,3]`.
    pub reaches_all_below: bool,
}

pub trait Ruleset: Any + Send + Sync + RefUnwindSafe {
    fn traits(&self) -> Traits;

    fn move_count(&self, position: &Position) -> u128;

    /// The order of the moves must never change, because stored brains depend on it.
    fn nth_move(&self, position: &Position, number: u128) -> Option<Move>;

    /// No position that `start` reaches has more moves than this.
    fn most_moves(&self, start: &Position) -> u128;

    fn moves(&self, position: &Position) -> Vec<Move> {
        (0..).map_while(|number| self.nth_move(position, number)).collect()
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        self.moves(position).contains(&action)
    }

    /// Plays random moves until the game ends, or `horizon` of them have been made. Unless the game has a compact
    /// state, a faster way must draw the same moves as this, so that a move graph changes no result.
    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        playout::by_numbers(self, position, horizon, rng)
    }

    /// How large a position is, in the first of the game's units.
    fn size(&self, position: &Position) -> u128 {
        position.sticks()
    }

    /// A measure of the position that every move lowers.
    fn level(&self, position: &Position) -> u128 {
        self.size(position)
    }

    /// Its moves on this many piles, if they are linear conditions on the piles.
    fn linear_moves(&self, _piles: usize) -> Option<LinearMoves> {
        None
    }

    /// Refuses a board that the game does not have.
    fn admit(&self, _piles: &[u64]) -> Result<()> {
        Ok(())
    }

    /// What tells these rules from others, if their name does not.
    fn identity(&self) -> Option<String> {
        None
    }

    /// For rules whose name is stored without them, a hash of every move that `start` reaches.
    fn checksum(&self, _start: &Position) -> Option<String> {
        None
    }

    /// Where boards reach all below them, appends the rank of each move's result. `terms[slot][size]` is what a pile
    /// adds to a rank.
    fn push_child_ranks(&self, position: &Position, terms: &[Vec<u32>], ranks: &mut Vec<u32>) {
        push_ranks_move_by_move(self, position, terms, ranks);
    }

    /// The first `most` of the components that `start` reaches or, if the game is no sum, of the positions. They come
    /// in dictionary order.
    fn reached(&self, start: &Position, most: usize) -> Vec<Position> {
        let (mut found, mut seen, mut next) = (Vec::new(), HashSet::default(), 0);
        let mut add = |position: Position, found: &mut Vec<Position>| {
            let parts = if self.traits().is_sum { position.summands().collect() } else { vec![position] };
            found.extend(
                parts.into_iter().filter(|part| !part.piles().is_empty() && seen.insert(part.clone())),
            );
        };
        add(start.clone(), &mut found);
        while let Some(part) = found.get(next).filter(|_| found.len() < most).cloned() {
            self.moves(&part).into_iter().for_each(|action| add(part.after(action), &mut found));
            next += 1;
        }
        found.sort_unstable();
        found
    }
}

pub(super) fn push_ranks_move_by_move(
    rules: &(impl Ruleset + ?Sized),
    position: &Position,
    terms: &[Vec<u32>],
    ranks: &mut Vec<u32>,
) {
    ranks.extend(rules.moves(position).into_iter().map(|action| rank(position.after(action).piles(), terms)));
}

pub(super) fn rank<'a>(largest_first: impl IntoIterator<Item = &'a u64>, terms: &[Vec<u32>]) -> u32 {
    largest_first.into_iter().zip(terms).map(|(&size, terms)| terms[size as usize]).sum()
}
