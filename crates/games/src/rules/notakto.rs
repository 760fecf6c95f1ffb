//! Notakto: both players mark X on 3×3 boards, and a board with three in a row is dead.

use std::sync::{Arc, LazyLock};

use super::description::Description;
use super::encoding::Encoding;
use super::notation::{Notation, Placement, Placements, not_a_move, numbered, spliced};
use super::ruleset::{PileKind, Ruleset, Traits};
use crate::action::{Change, Move, Piles};
use crate::error::{Result, bad_input, require};
use crate::piles::{EMPTY_GRID as EMPTY, parse_numbers, parse_or_advise, words};
use crate::playout::Playout;
use crate::position::Position;
use crate::rng::Rng;
use crate::small_sums::{SmallMoves, SmallSum};
use crate::space::Space;
use crate::text;

pub(super) static GAME: Description = Description {
    names: &["notakto"],
    make: |_, _| Ok(("notakto".into(), Arc::new(Notakto))),
    board: "2xempty",
    rule: "Both players mark X, and three in a row kills a board.",
    notation: "Give the boards, such as 3xempty or x../.x./... for one with marks.",
    typing: "Type a board, a row and a column, such as `0 1 1`. Three in a row kills a board.",
    units: ["most moves left", "live boards"],
    drawing: "grids",
    // A search lists the positions first, and five boards have over two million.
    most_in_browser: [200, 4],
    ..Description::BASE
};

pub struct Notakto;

const BOARDS_A_LINE: usize = 4;
const FORMS: &str = "a Notakto board is `empty`, nine cells such as x--/-x-/---, or a number up to 511";
const LINES: [u64; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

fn is_dead(board: u64) -> bool {
    LINES.iter().any(|line| board & line == 0)
}

/// The board as agents see it: the smallest number among its turns and reflections, or 0 if it is dead.
fn canonical(board: u64) -> u64 {
    static CANONICAL: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let moved = |board: u64, to: fn(u64, u64) -> u64| {
            (0..9).map(|cell| (board >> cell & 1) << to(cell / 3, cell % 3)).sum()
        };
        let turns = |board: u64| {
            std::iter::successors(Some(board), move |&board| {
                Some(moved(board, |row, column| 3 * column + 2 - row))
            })
        };
        let forms =
            |board| turns(board).take(4).chain(turns(moved(board, |row, column| 3 * column + row)).take(4));
        (0..=EMPTY).map(|board| if is_dead(board) { 0 } else { forms(board).min().unwrap_or(0) }).collect()
    });
    CANONICAL.get(board as usize).copied().unwrap_or(0)
}

/// Each cell that may be marked, with the board that it leaves.
fn marks(board: u64) -> impl Iterator<Item = (u64, u64)> {
    (0..9)
        .filter(move |cell| board >> cell & 1 == 1 && !is_dead(board))
        .map(move |cell| (cell, board & !(1 << cell)))
}

/// The different boards that a mark leaves, rising, and the most moves that the board can last.
fn options(board: u64) -> (&'static [u64], u64) {
    static TABLE: LazyLock<Vec<(Vec<u64>, u64)>> = LazyLock::new(|| {
        let mut table = Vec::<(Vec<u64>, u64)>::new();
        for board in 0..=EMPTY {
            let mut options = Vec::from_iter(marks(board).map(|(_, next)| canonical(next)));
            options.sort_unstable();
            options.dedup();
            let height = options.iter().map(|&next| table[next as usize].1 + 1).max().unwrap_or(0);
            table.push((options, height));
        }
        table
    });
    TABLE.get(board as usize).map_or((&[], 0), |(options, height)| (options, *height))
}

fn marking(board: u64, next: u64) -> Move {
    Move::new(board, Change::Relabel(next))
}

fn all_moves(position: &Position) -> impl Iterator<Item = Move> {
    position.sizes().flat_map(|board| options(board).0.iter().map(move |&next| marking(board, next)))
}

fn placed(boards: &[u64], pile: usize, (cell, next): (u64, u64)) -> Placement {
    let words = Some(("mark", format!("board {pile} at row {}, column {}", cell / 3, cell % 3)));
    let action = marking(canonical(boards[pile]), canonical(next));
    Placement { pile, take: 1, result: spliced(boards, pile, &[next]), action, words, picks: Vec::new() }
}

fn row_of(board: u64, row: u64) -> impl Iterator<Item = char> {
    (0..3).map(move |column| if board >> (3 * row + column) & 1 == 1 { '.' } else { 'X' })
}

/// Boards side by side, of which the first has the number `first`.
fn grids((boards, first): (&[u64], usize)) -> String {
    let line = |margin: &str, part: &dyn Fn(usize, u64) -> String| {
        let parts = boards.iter().zip(first..).map(|(&board, number)| format!("{:<16}", part(number, board)));
        format!("{margin:>9}{}", String::from_iter(parts)).trim_end().to_owned() + "\n"
    };
    let name = |number, board| format!("board {number}{}", if is_dead(board) { ", dead" } else { "" });
    let row = |row: u64| line(&format!("row {row}: "), &|_, board| text::join(row_of(board, row), " "));
    line("", &name) + &line("column ", &|_, _| "0 1 2".to_owned()) + &String::from_iter((0..3).map(row))
}

impl Ruleset for Notakto {
    fn traits(&self) -> Traits {
        Traits { piles: PileKind::Label, is_sum: true, can_split: false, reaches_all_below: false }
    }

    fn move_count(&self, position: &Position) -> u128 {
        position.sizes().map(|board| options(board).0.len() as u128).sum()
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        all_moves(position).nth(number.try_into().ok()?)
    }

    fn moves(&self, position: &Position) -> Vec<Move> {
        all_moves(position).collect()
    }

    fn most_moves(&self, start: &Position) -> u128 {
        // A board has nine cells.
        9 * start.piles().len() as u128
    }

    /// Up to its symmetries a live board has 46 forms, so their ranks serve as small piles.
    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        static RANKED: LazyLock<(Vec<usize>, SmallMoves)> = LazyLock::new(|| {
            let forms = Vec::from_iter((0..=EMPTY).filter(|&board| canonical(board) == board));
            let ranks = Vec::from_iter((0..=EMPTY).map(|board| forms.partition_point(|&form| form < board)));
            let left_by = |rank: u64| forms.get(rank as usize).map_or(&[][..], |&board| options(board).0);
            let moves =
                SmallMoves::new(|rank| left_by(rank).iter().map(|&next| [ranks[next as usize] as u64, 0]));
            (ranks, moves)
        });
        let space = SmallSum(&RANKED.1);
        space.play_out(
            space.state(position.piles().iter().map(|&board| RANKED.0[board as usize])),
            horizon,
            rng,
        )
    }

    fn size(&self, position: &Position) -> u128 {
        position.piles().iter().map(|&board| u128::from(options(board).1)).sum()
    }

    fn admit(&self, boards: &[u64]) -> Result<()> {
        require!(boards.iter().all(|&board| board <= EMPTY), "{FORMS}");
        Ok(())
    }
}

impl Notation for Notakto {
    fn placements<'a>(&'a self, boards: &'a [u64], action: Move) -> Placements<'a> {
        let piles = (0..boards.len()).filter(move |&pile| canonical(boards[pile]) == action.size());
        let all = piles.flat_map(move |pile| marks(boards[pile]).map(move |mark| placed(boards, pile, mark)));
        Box::new(all.filter(move |placed| placed.action == action))
    }

    /// Numbers that more likely mean a count, a shape or nine cells than a dead board are not read as one.
    fn read(&self, typed: &str, most: usize) -> Result<Vec<u64>> {
        let typed = typed.to_lowercase().replace('×', "x").replace("dead", "0");
        let mut boards = Vec::new();
        for word in words(&typed) {
            let word = word
                .strip_suffix("3x3")
                .filter(|count| count.is_empty() || count.ends_with('x'))
                .map_or_else(|| word.to_owned(), |count| format!("{count}empty"));
            let last = word.rsplit('x').next().unwrap_or_default();
            let is_shape = last.len() < word.len() && matches!(last.as_bytes(), [b'1'..=b'9']);
            let is_cells = last.len() > 3 && last.bytes().all(|byte| byte.is_ascii_digit());
            require!(!is_shape && !is_cells, "{} is no board: {FORMS}", text::quote(&word));
            boards.push(word);
        }
        let boards = parse_or_advise(&boards.join(" "), most, FORMS)?;
        require!(
            !matches!(boards[..], [1..=9]),
            "in Notakto each pile is a board; for that many empty ones, write {}xempty",
            boards[0]
        );
        Ok(boards)
    }

    fn text(&self, boards: &[u64]) -> String {
        let one = |&board: &u64| match board {
            0 => "dead".to_owned(),
            EMPTY => "empty".to_owned(),
            _ => text::join((0..3).map(|row| String::from_iter(row_of(board, row))), "/").to_lowercase(),
        };
        text::join(boards.iter().map(one), "+")
    }

    fn position_of(&self, boards: &[u64]) -> Position {
        Position::new(&Piles::from_iter(boards.iter().map(|&board| canonical(board))))
    }

    fn typed_move(&self, boards: &[u64], typed: &str) -> Result<Option<Placement>> {
        let [board, row @ ..3, column @ ..3] = parse_numbers(typed)?[..] else { return Err(not_a_move()) };
        let mark = marks(numbered(boards, board)?).find(|&(cell, _)| cell == 3 * row + column);
        let mark = mark.ok_or_else(|| bad_input!("that cell is taken, or its board is dead"))?;
        Ok(Some(placed(boards, board as usize, mark)))
    }

    fn draw(&self, boards: &[u64]) -> String {
        boards.chunks(BOARDS_A_LINE).zip((0..).step_by(BOARDS_A_LINE)).map(grids).collect()
    }
}

impl Encoding for Notakto {}
