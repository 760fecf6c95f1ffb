//! How people read, write and see a game.
//!
//! Agents see a [`Position`], which has no order. People see a board, whose `piles` keep their places.

use crate::action::Move;
use crate::error::{Error, Result, bad_input};
use crate::piles::parse_at_most;
use crate::position::Position;
use crate::text;

/// Larger piles are cut short in a drawing, and their count says the rest.
pub(super) const MAX_DRAWN: u64 = 50;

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

pub trait Notation {
    /// Each way to make a legal move on a board. There are several where piles are equal, or symmetric.
    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a>;

    /// The default board, if these rules have one of their own.
    fn board(&self) -> Option<String> {
        None
    }

    /// The board that a text means, of up to `most` piles.
    fn read(&self, typed: &str, most: usize) -> Result<Vec<u64>> {
        parse_at_most(typed, most)
    }

    /// The text that [`Notation::read`] reads back.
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

    /// Whether play keeps the piles in the order of [`Notation::arrange`], so that an agent never meets another.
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
}

/// As [`Notation::arrange`]. Of equal places, the last in `places` is filled first. Once splits make more piles than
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

pub(super) fn not_a_move() -> Error {
    bad_input!("those are not the numbers of a move; `help` says more")
}

/// A move in one part of a position, in the orientation in which the part was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PartMove {
    /// Such as `cover`.
    pub verb: &'static str,
    /// What follows the verb, such as `row 0, columns 1 and 2`. No two moves of a part have the same.
    pub words: String,
    /// The parts that replace this one.
    pub leaves: Vec<String>,
    /// The numbers that a person clicks or types to choose it.
    pub picks: Vec<u32>,
}
