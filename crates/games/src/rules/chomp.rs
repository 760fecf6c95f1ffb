//! Chomp: the piles are a bar's rows, and a move takes a square with all to its right and below.
//!
//! A board keeps its rows in the places that they were given in. Words, texts and drawings have the longest row first.

use std::sync::Arc;

use smallvec::SmallVec;

use super::description::Description;
use super::encoding::{Encoding, PolicySlots};
use super::lowering::{self, locate, places};
use super::notation::{MAX_DRAWN, Notation, Placement, Placements, arranged, not_a_move, numbered};
use super::ruleset::{Ruleset, Traits, rank};
use crate::action::{Change, Move};
use crate::automaton::moves::{Condition, LinearMoves, Pile};
use crate::error::{Result, require};
use crate::piles::{parse_numbers, parse_or_advise};
use crate::playout::{self, Playout};
use crate::position::Position;
use crate::rng::Rng;
use crate::text;

pub(super) static GAME: Description = Description {
    names: &["chomp"],
    make: |_, _| Ok(("chomp".into(), Arc::new(Chomp))),
    board: "4x5",
    rule: "A bite takes a square, with all that are to its right and below.",
    notation: "Give the lengths of the rows, or draw them as XXX/XX/X. 4x5 is four rows of five.",
    typing: "Type a row and a column, such as `1 2`, to take that square and all to its right and below.",
    units: ["squares", "rows"],
    drawing: "bar",
    ..Description::BASE
};

pub struct Chomp;

fn bite(position: &Position, row: u64, column: u64) -> Option<Move> {
    let &length = position.piles().get(usize::try_from(row).ok()?)?;
    (column < length).then(|| Move::new(length, Change::Cap { place: row, size: column }))
}

/// The row and the column of a bite.
fn square(action: Move) -> Option<[u64; 2]> {
    if let Change::Cap { place, size } = action.change { Some([place, size]) } else { None }
}

fn placed(piles: &[u64], row: u64, column: u64) -> Option<Placement> {
    let action = bite(&Position::new(piles), row, column)?;
    let (mut result, bitten) = (piles.to_vec(), &places(piles)[row as usize..]);
    bitten.iter().for_each(|&place| result[place] = column.min(piles[place]));
    let words = Some(("bite", format!("at row {row}, column {column}")));
    Some(Placement {
        pile: bitten[0],
        take: action.size() - column,
        result,
        action,
        words,
        picks: Vec::new(),
    })
}

fn longest_first(piles: &[u64]) -> Vec<u64> {
    let mut rows = piles.to_vec();
    rows.sort_unstable_by(|a, b| b.cmp(a));
    rows
}

impl Ruleset for Chomp {
    fn traits(&self) -> Traits {
        lowering::TRAITS
    }

    fn move_count(&self, position: &Position) -> u128 {
        position.sticks()
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        let (row, column) = locate(position.piles(), number)?;
        bite(position, row as u64, column)
    }

    fn most_moves(&self, start: &Position) -> u128 {
        start.sticks()
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        square(action).and_then(|[row, column]| bite(position, row, column)) == Some(action)
    }

    /// A bite cuts the rows from `first` to `last` to one length, and those below are no longer than that.
    fn linear_moves(&self, rows: usize) -> Option<LinearMoves> {
        let bite = |first: usize, last: usize| {
            let level = (first + 1..=last).map(|row| Condition::Equal(Pile::After(row), Pile::After(first)));
            let below =
                (last + 1..rows).take(1).map(|row| Condition::AtMost(Pile::Before(row), Pile::After(first)));
            LinearMoves::lowering(rows, &Vec::from_iter(first..=last), level.chain(below))
        };
        let kinds = (0..rows).flat_map(|first| (first..rows).map(move |last| bite(first, last)));
        Some(LinearMoves { kinds: kinds.collect(), is_sorted: true })
    }

    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        let mut piles = position.piles;
        let mut rows = piles.as_mut_slice();
        playout::run(rows.iter().sum::<u64>() as usize, horizon, rng, |number| {
            let (mut row, mut column) = (0, number as u64);
            while column >= rows[row] {
                (row, column) = (row + 1, column - rows[row]);
            }
            let mut squares = number as u64 - column;
            for length in &mut rows[row..] {
                *length = column.min(*length);
                squares += *length;
            }
            let live = if column == 0 { row } else { rows.len() };
            rows = &mut std::mem::take(&mut rows)[..live];
            squares as usize
        })
    }

    /// A bite keeps the rows in order, so it swaps their terms for those of the shortened rows.
    fn push_child_ranks(&self, position: &Position, terms: &[Vec<u32>], ranks: &mut Vec<u32>) {
        // The change in rank from shortening a row and all below it to each length, working up from the last row.
        let mut below = SmallVec::<[u32; 32]>::new();
        let (own, mut end) = (rank(position.piles(), terms), ranks.len() + position.sticks() as usize);
        ranks.resize(end, 0);
        for (terms, &length) in terms.iter().zip(position.piles()).rev() {
            let length = length as usize;
            below.resize(length, 0);
            end -= length;
            for ((child, change), term) in ranks[end..].iter_mut().zip(below.iter_mut()).zip(terms) {
                *change += terms[length] - term;
                *child = own - *change;
            }
        }
    }
}

impl Notation for Chomp {
    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a> {
        Box::new(square(action).and_then(|[row, column]| placed(piles, row, column)).into_iter())
    }

    fn read(&self, typed: &str, most: usize) -> Result<Vec<u64>> {
        let rows = Vec::from_iter(
            typed.split(['/', '|', ',', ' ', '\n']).map(str::trim).filter(|row| !row.is_empty()),
        );
        let squares = |row: &str| {
            row.trim_end_matches(['.', '-', '_'])
                .chars()
                .map(|mark| "xX#oOpP".contains(mark).then_some(1))
                .sum()
        };
        let Some(drawn) = rows.into_iter().map(squares).collect::<Option<Vec<u64>>>() else {
            return parse_or_advise(
                typed,
                most,
                "write a bar like 4x5, its rows like 5,3,2, or a drawing like XXX/XX/X",
            );
        };
        Ok(longest_first(&drawn))
    }

    fn text(&self, piles: &[u64]) -> String {
        text::join(longest_first(piles), ",")
    }

    fn written(&self, position: &Position) -> Vec<u64> {
        position.piles().to_vec()
    }

    fn keeps_order(&self) -> bool {
        true
    }

    /// Equal rows are filled from the top.
    fn arrange(&self, board: &[u64], position: &Position) -> Vec<u64> {
        arranged(board, position, (0..board.len()).rev().collect())
    }

    fn placement_to(&self, piles: &[u64], result: &[u64]) -> Option<Placement> {
        let (before, after) = (Position::new(piles), Position::new(result));
        let left = |row: usize| after.piles().get(row).copied().unwrap_or(0);
        let row = (0..before.piles().len()).find(|&row| left(row) != before.piles()[row])?;
        placed(piles, row as u64, left(row)).filter(|placed| before.after(placed.action) == after)
    }

    fn taking(&self, piles: &[u64], [pile, take, _]: [u64; 3]) -> Result<Placement> {
        let length = numbered(piles, pile)?;
        require!((1..=length).contains(&take), "take 1 to {length} from pile {pile}");
        let row = places(piles).iter().take_while(|&&place| place as u64 != pile).count();
        placed(piles, row as u64, length - take).ok_or_else(not_a_move)
    }

    fn typed_move(&self, piles: &[u64], typed: &str) -> Result<Option<Placement>> {
        let [row, column] = parse_numbers(typed)?[..] else { return Err(not_a_move()) };
        let placed = placed(piles, row, column);
        require!(placed.is_some(), "row {row} has no square in column {column}");
        Ok(placed)
    }

    /// The corner square is a `P`, for the poison that it holds in ordinary Chomp.
    fn draw(&self, piles: &[u64]) -> String {
        let rows = longest_first(piles);
        let cells = |count: u64, cell: &dyn Fn(u64) -> String| {
            let more = if count > MAX_DRAWN { " ..." } else { "" };
            String::from_iter((0..count.min(MAX_DRAWN)).map(|column| format!("{:>3}", cell(column)))) + more
        };
        let line = |(row, &length): (usize, &u64)| {
            let square = |column| if row == 0 && column == 0 { "P" } else { "#" }.to_owned();
            format!("  row {row:>2}:{}\n", cells(length, &square))
        };
        format!("  column {}\n", cells(rows[0], &|column| column.to_string()))
            + &String::from_iter(rows.iter().enumerate().map(line))
    }
}

impl Encoding for Chomp {
    /// One for each square, which all rows share.
    fn slot_count(&self, pile: u64, board: &[u64]) -> usize {
        let side = board.iter().map(|&length| length as usize).fold(board.len(), usize::max);
        if pile == 0 { side.pow(2) } else { 0 }
    }

    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        // Square by square of growing size, so that a smaller board's slots come first in a larger one's.
        let slot = |y: usize, x: usize| y.max(x).pow(2) + if y >= x { x } else { x + 1 + y };
        for (y, &length) in position.piles().iter().enumerate() {
            listed.slots.extend((0..length as usize).map(|x| (0, slot(y, x))));
        }
    }
}
