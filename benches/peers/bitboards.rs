//! Cram, Chomp and Notakto for the peers. They find a random cell by the same function as our own playouts.

use games::simd::nth_bit;

use crate::board::{Board, Solvable, below, listed};

fn ones(cells: u128) -> impl Iterator<Item = u8> {
    let rests = std::iter::successors(Some(cells), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8)
}

/// The free cells, with a spare column.
#[derive(Clone, Copy)]
pub struct Cram {
    free: u128,
    rows: u8,
    stride: u8,
}

impl Cram {
    pub fn new(rows: u8, columns: u8) -> Self {
        let free = (0..rows).fold(0, |free, _| free << (columns + 1) | ((1 << columns) - 1));
        Self { free, rows, stride: columns + 1 }
    }

    /// The first cells of the dominoes that lie across, and of those that stand upright.
    #[inline(always)]
    fn starts(self) -> [u128; 2] {
        [self.free & self.free >> 1, self.free & self.free >> (self.stride % 64)]
    }
}

impl Board for Cram {
    /// Its two cells.
    type Move = [u8; 2];

    fn text(self) -> String {
        let cell =
            |row: u8, column: u8| if self.free >> (row * self.stride + column) & 1 == 1 { '.' } else { '#' };
        let row = |row| String::from_iter((0..self.stride - 1).map(|column| cell(row, column)));
        Vec::from_iter((0..self.rows).map(row)).join("/")
    }

    #[inline(always)]
    fn is_over(self) -> bool {
        self.starts() == [0, 0]
    }

    #[inline(always)]
    fn most_moves(self) -> usize {
        self.starts().map(u128::count_ones).iter().sum::<u32>() as usize
    }

    fn push_moves(self, moves: &mut Vec<[u8; 2]>) {
        for (starts, step) in self.starts().into_iter().zip([1, self.stride]) {
            moves.extend(ones(starts).map(|cell| [cell, cell + step]));
        }
    }

    #[inline(always)]
    fn make(&mut self, [one, other]: [u8; 2]) {
        self.free ^= 1 << (one % 128) | 1 << (other % 128);
    }

    #[inline(always)]
    fn make_random_move(&mut self, bits: u32) {
        use std::hint::select_unpredictable as choose;
        let ([across, upright], number) = (self.starts(), below(bits, self.most_moves() as u32));
        let beyond = number.wrapping_sub(across.count_ones());
        let (starts, number, step) =
            choose(number < across.count_ones(), (across, number, 1), (upright, beyond, self.stride));
        let low = (starts as u64).count_ones();
        let (word, number, first) = choose(
            number < low,
            (starts as u64, number, 0),
            ((starts >> 64) as u64, number.wrapping_sub(low), 64),
        );
        let cell = first + nth_bit(word, number as usize) as u8;
        self.make([cell, cell + step]);
    }
}

impl Solvable for Cram {
    /// Cells that no domino can cover make no difference. The board must fit in 64 bits.
    fn key(self) -> u64 {
        let [across, upright] = self.starts();
        (across | across << 1 | upright | upright << self.stride) as u64
    }
}

/// A byte a row.
#[derive(Clone, Copy)]
pub struct Chomp(u64);

impl Chomp {
    pub fn new(rows: u8, columns: u8) -> Self {
        Self((0..rows).fold(0, |squares, _| squares << 8 | ((1 << columns) - 1)))
    }
}

impl Board for Chomp {
    type Move = u8;

    fn text(self) -> String {
        listed(self.0.to_le_bytes().map(u8::count_ones))
    }

    fn is_over(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn most_moves(self) -> usize {
        self.0.count_ones() as usize
    }

    fn push_moves(self, moves: &mut Vec<u8>) {
        moves.extend(ones(self.0.into()));
    }

    #[inline(always)]
    fn make(&mut self, square: u8) {
        self.0 &= !((u64::from(0xFFu8 << (square % 8)) * (u64::MAX / 255)) << (square & 56));
    }

    #[inline(always)]
    fn make_random_move(&mut self, bits: u32) {
        self.make(nth_bit(self.0, below(bits, self.0.count_ones()) as usize) as u8);
    }
}

impl Solvable for Chomp {
    fn key(self) -> u64 {
        self.0
    }
}

/// The empty cells of up to four live boards, 16 bits apart.
#[derive(Clone, Copy)]
pub struct Notakto(u64);

/// What is left of each board: itself, or nothing if it has three in a row.
static LIVE: [u16; 512] = {
    let (mut live, mut board) = ([0; 512], 0);
    while board < 512 {
        let (lines, mut line, mut left) =
            ([0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124], 0, board as u16);
        while line < lines.len() {
            left *= (board & lines[line] != 0) as u16;
            line += 1;
        }
        live[board] = left;
        board += 1;
    }
    live
};

impl Notakto {
    pub fn new(boards: &[u64]) -> Self {
        Self(boards.iter().fold(0, |cells, board| cells << 16 | board))
    }
}

impl Board for Notakto {
    type Move = u8;

    fn text(self) -> String {
        listed([0, 16, 32, 48].map(|shift| self.0 >> shift & 511))
    }

    fn is_over(self) -> bool {
        self.0 == 0
    }

    fn most_moves(self) -> usize {
        self.0.count_ones() as usize
    }

    fn push_moves(self, moves: &mut Vec<u8>) {
        moves.extend(ones(self.0.into()));
    }

    #[inline(always)]
    fn make(&mut self, cell: u8) {
        let board = (self.0 ^ 1 << cell) >> (cell & 48) & 511;
        self.0 = self.0 & !(511 << (cell & 48)) | u64::from(LIVE[board as usize]) << (cell & 48);
    }

    #[inline(always)]
    fn make_random_move(&mut self, bits: u32) {
        self.make(nth_bit(self.0, below(bits, self.0.count_ones()) as usize) as u8);
    }
}
