//! Who wins misère Cram, by a second search that shares no code and no method with `nim-arena solve`.
//!
//! It is plain depth-first search with a table. Run it as `cargo run --release --example misere_cram -- 5 8`.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The free cells, a byte for each row.
type Board = u64;

const FIRST_COLUMN: Board = 0x0101_0101_0101_0101;

fn neighbours(cells: Board) -> Board {
    (cells << 1) & !FIRST_COLUMN | (cells & !FIRST_COLUMN) >> 1 | cells << 8 | cells >> 8
}

/// The first cell of each domino that lies across, and of each that stands upright.
fn domino_starts(cells: Board) -> [Board; 2] {
    [cells & (cells & !FIRST_COLUMN) >> 1, cells & cells >> 8]
}

fn options(cells: Board) -> Vec<Board> {
    let mut options = Vec::new();
    for (mut starts, step) in domino_starts(cells).into_iter().zip([1, 8]) {
        while starts != 0 {
            let start = starts & starts.wrapping_neg();
            starts ^= start;
            let left = cells ^ start ^ start << step;
            options.push(left & neighbours(left));
        }
    }
    options
}

fn in_corner(cells: Board) -> Board {
    let columns = cells.to_le_bytes().into_iter().fold(0, |columns, row| columns | row);
    cells >> (cells.trailing_zeros() / 8 * 8 + columns.trailing_zeros())
}

fn transposed(mut cells: Board) -> Board {
    for (mask, distance) in [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0xF0F0_F0F0, 28)] {
        let different = (cells ^ cells >> distance) & mask;
        cells ^= different ^ different << distance;
    }
    cells
}

/// The least of a group's turns and reflections.
fn shape(group: Board) -> Board {
    let reflections = |cells: Board| {
        [cells, cells.swap_bytes(), cells.reverse_bits(), cells.reverse_bits().swap_bytes()].map(in_corner)
    };
    reflections(group).into_iter().chain(reflections(transposed(group))).fold(Board::MAX, Board::min)
}

fn mixed(value: u128) -> u128 {
    let value = (value ^ value >> 61).wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645);
    (value ^ value >> 64).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835)
}

/// A 128-bit hash of the shapes of the groups. A group of two or three cells is one move, and two of those cancel.
fn key(mut cells: Board) -> u128 {
    let (mut sum, mut single_moves) = (0u128, 0);
    while cells != 0 {
        let mut group = cells & cells.wrapping_neg();
        while neighbours(group) & cells & !group != 0 {
            group |= neighbours(group) & cells;
        }
        cells ^= group;
        match group.count_ones() {
            ..=3 => single_moves ^= 1,
            _ => sum = sum.wrapping_add(mixed(mixed(shape(group).into()))),
        }
    }
    sum.wrapping_add(single_moves)
}

/// The keys are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().take(8).fold(0, |word, &byte| word << 8 | u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Table = HashMap<[u8; 16], bool, BuildHasherDefault<Unhashed>>;

fn mover_wins(cells: Board, table: &mut Table) -> bool {
    let mut open = Vec::new();
    for option in options(cells) {
        let key = key(option).to_le_bytes();
        match table.get(&key) {
            Some(false) => return true,
            Some(true) => {}
            None => {
                open.push((domino_starts(option).map(Board::count_ones).iter().sum::<u32>(), key, option))
            }
        }
    }
    // The options with the fewest replies are the quickest to decide.
    open.sort_unstable();
    open.dedup_by_key(|(_, key, _)| *key);
    let is_lost = |(_, key, option): (u32, [u8; 16], Board)| {
        let is_won = table.get(&key).copied().unwrap_or_else(|| mover_wins(option, table));
        table.insert(key, is_won);
        !is_won
    };
    cells == 0 || open.into_iter().any(is_lost)
}

fn main() {
    let sides = Vec::from_iter(std::env::args().skip(1).filter_map(|side| side.parse::<u32>().ok()));
    let [rows @ 1..=8, columns @ 2..=8] = sides[..] else {
        eprintln!("give the rows and the columns, such as 4 5, with up to 8 of each");
        std::process::exit(2);
    };
    let board = (0..rows).fold(0, |cells, _| cells << 8 | ((1 << columns) - 1));
    let mut table = Table::default();
    let outcome = if mover_wins(board, &mut table) { "won" } else { "lost" };
    println!("misère Cram {rows}x{columns} is {outcome} for the first player ({} positions)", table.len());
}
