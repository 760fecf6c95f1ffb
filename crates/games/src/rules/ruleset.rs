//! The interface that every game implements, either itself or through `text_rules.rs`.
//!
//! Agents see a [`Position`], which has no order. People see a board, whose `piles` keep their places.

use std::any::Any;
use std::panic::RefUnwindSafe;

use foldhash::HashSet;

use crate::action::Move;
use crate::error::{Result, bad_input};
use crate::piles::parse_at_most;
use crate::position::Position;
use crate::text;

/// Larger piles are cut short in a drawing, and their count says the rest.
pub(super) const MAX_DRAWN: u64 = 50;
/// Where a move's logit is a sum over piles, this many equal piles have slots of their own. If they shared one, the
/// move from `[2,2]` to `[0,1]` would always score the mean of those to `[0,0]` and `[1,1]`, and could never be the best.
pub(super) const EQUAL_PILE_RANKS: usize = 4;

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

/// One way to make a move on a board.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placement {
    pub pile: usize,
    pub take: u64,
    pub result: Vec<u64>,
    pub action: Move,
    /// A verb and the rest of the words. A move in one heap has none, since the fields above say all.
    pub words: Option<(&'static str, String)>,
    /// The cells or spots of the pile that are chosen to make it.
    pub picks: Vec<u32>,
}

impl Placement {
    pub fn verb_and_rest(&self) -> (&'static str, String) {
        self.words.clone().unwrap_or_else(|| heap_words(self.pile, self.action, &self.result, ""))
    }
}

/// A move in one heap as a verb and the rest of the words, in which any second verb has `ending`.
pub(crate) fn heap_words(pile: usize, action: Move, result: &[u64], ending: &str) -> (&'static str, String) {
    let parts = || format!("{} and {}", result[pile], result[pile + 1]);
    match (action.take(), action.parts().count() > 1) {
        (take, false) => ("take", format!("{take} from pile {pile}")),
        (0, true) => ("split", format!("pile {pile} into {}", parts())),
        (take, true) => ("take", format!("{take} from pile {pile} and split{ending} it into {}", parts())),
    }
}

pub(super) type Placements<'a> = Box<dyn Iterator<Item = Placement> + 'a>;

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

pub trait Ruleset: Any + Send + Sync + RefUnwindSafe {
    fn traits(&self) -> Traits;

    fn move_count(&self, position: &Position) -> u128;

    /// The order of the moves must never change, because stored brains depend on it.
    fn nth_move(&self, position: &Position, number: u128) -> Option<Move>;

    /// No position that `start` reaches has more moves than this.
    fn most_moves(&self, start: &Position) -> u128;

    /// Each way to make a legal move on a board. There are several where piles are equal, or symmetric.
    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a>;

    fn moves(&self, position: &Position) -> Vec<Move> {
        (0..).map_while(|number| self.nth_move(position, number)).collect()
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        self.moves(position).contains(&action)
    }

    /// How large a position is, in the first of the game's units.
    fn size(&self, position: &Position) -> u128 {
        position.sticks()
    }

    /// A measure of the position that every move lowers.
    fn level(&self, position: &Position) -> u128 {
        self.size(position)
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

    /// The default board, if these rules have one of their own.
    fn board(&self) -> Option<String> {
        None
    }

    /// The board that a text means, of up to `most` piles.
    fn read(&self, typed: &str, most: usize) -> Result<Vec<u64>> {
        parse_at_most(typed, most)
    }

    /// The text that [`Ruleset::read`] reads back.
    fn text(&self, piles: &[u64]) -> String {
        text::join(piles, ",")
    }

    fn position_of(&self, piles: &[u64]) -> Position {
        Position::new(piles)
    }

    /// A board that has this position, as people would write it.
    fn written(&self, position: &Position) -> Vec<u64> {
        position.ascending()
    }

    /// A position's piles in the places of `board`: the smallest in that of the smallest, and so on, with 0 for an
    /// emptied one. A model then sees inputs of one length and range.
    fn arrange(&self, board: &[u64], position: &Position) -> Vec<u64> {
        arranged(board, position, (0..board.len()).collect())
    }

    /// Whether play keeps the piles in the order of [`Ruleset::arrange`], so that an agent never meets another.
    fn keeps_order(&self) -> bool {
        false
    }

    /// The move that leaves `result`, if the game can find it without trying every move.
    fn placement_to(&self, _piles: &[u64], _result: &[u64]) -> Option<Placement> {
        None
    }

    /// The move that takes from one pile and splits off a part.
    fn taking(&self, _piles: &[u64], [_pile, _take, _part]: [u64; 3]) -> Result<Placement> {
        Err(bad_input!("in this game, give a move by the piles or the position that it leaves"))
    }

    /// The move that a person typed. With None, the text is read as the position that the move leaves.
    fn typed_move(&self, _piles: &[u64], _typed: &str) -> Result<Option<Placement>> {
        Ok(None)
    }

    /// Lines for a terminal.
    fn draw(&self, piles: &[u64]) -> String {
        let number_width = piles.len().saturating_sub(1).to_string().len();
        let size_width = piles.iter().max().map_or(1, |largest| largest.to_string().len());
        let line = |(pile, &size): (usize, &u64)| {
            let drawn = size.min(MAX_DRAWN);
            let fives = (0..drawn).step_by(5).map(|first| "|".repeat((drawn - first).min(5) as usize));
            let more = if size > drawn { " ..." } else { "" };
            let line = format!(
                "  pile {pile:>number_width$}: {size:>size_width$}  {}{more}",
                text::join(fives, " ")
            );
            format!("{}\n", line.trim_end())
        };
        piles.iter().enumerate().map(line).collect()
    }

    /// How many policy slots a pile has, for a network that is made for `board`.
    fn slot_count(&self, pile: u64, _board: &[u64]) -> usize {
        self.move_count(&Position::new(&[pile])) as usize
    }

    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        for pile in position.sizes() {
            listed.slots.extend((0..self.slot_count(pile, &[])).map(|slot| (pile, slot)));
        }
    }

    /// Where boards reach all below them, appends the rank of each move's result. `terms[slot][size]` is what a pile
    /// adds to a rank.
    fn push_child_ranks(&self, position: &Position, terms: &[Vec<u32>], ranks: &mut Vec<u32>) {
        ranks.extend(
            self.moves(position).into_iter().map(|action| rank(position.after(action).piles(), terms)),
        );
    }

    /// The first `most` of the components that `start` reaches or, if the game is no sum, of the positions. They come
    /// in dictionary order.
    fn reached(&self, start: &Position, most: usize) -> Vec<Position> {
        let (mut found, mut seen, mut next) = (Vec::new(), HashSet::default(), 0);
        let mut add = |position: Position, found: &mut Vec<Position>| {
            let parts = position.split(self.traits().is_sum);
            found.extend(parts.filter(|part| seen.insert(part.clone())));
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

pub(super) fn rank<'a>(largest_first: impl IntoIterator<Item = &'a u64>, terms: &[Vec<u32>]) -> u32 {
    largest_first.into_iter().zip(terms).map(|(&size, terms)| terms[size as usize]).sum()
}

/// As [`Ruleset::arrange`]. Of equal places, the last in `places` is filled first. Once splits make more piles than
/// the board has, they come smallest first.
pub(super) fn arranged(board: &[u64], position: &Position, mut places: Vec<usize>) -> Vec<u64> {
    if position.piles().len() > board.len() {
        return position.ascending();
    }
    let mut piles = vec![0; board.len()];
    places.sort_by_key(|&place| board[place]);
    places.iter().rev().zip(position.piles()).for_each(|(&place, &pile)| piles[place] = pile);
    piles
}

/// `piles`, with `parts` in the place of one. An emptied place stays, as 0.
pub(super) fn spliced(piles: &[u64], pile: usize, parts: &[u64]) -> Vec<u64> {
    [&piles[..pile], if parts.is_empty() { &[0] } else { parts }, &piles[pile + 1..]].concat()
}

/// The pile that a person named by its number.
pub(super) fn numbered(piles: &[u64], pile: u64) -> Result<u64> {
    let found = usize::try_from(pile).ok().and_then(|pile| piles.get(pile));
    found.copied().ok_or_else(|| bad_input!("the piles are numbered 0 to {}", piles.len().saturating_sub(1)))
}

pub(super) fn not_a_move() -> crate::error::Error {
    bad_input!("those are not the numbers of a move; `help` says more")
}
