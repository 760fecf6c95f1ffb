//! Cram for the solver, on bitboards of 8 rows and 16 columns.

use std::ops::ControlFlow;

use super::solver::{ComponentGame, Control, Notation, Solve, Solver, TextGame, Visit, text_solver};
use crate::error::{Result, require};
use crate::game::Play;
use crate::game::rules::cram::{self, Grid};
use crate::p;
use crate::simd::widest;
const MAX_PIECES: usize = 6;

/// The most cells of a component. Past it, the options along one line of play fill the memory.
const MAX_CELLS: u64 = 200;

const ROW: u32 = 16;
const FIRST_COLUMN: u128 = u128::MAX / 0xffff;
/// The last column stays empty, so that a shift does not carry a cell to another row.
const MAX_WIDTH: usize = ROW as usize - 1;
const MAX_HEIGHT: usize = 8;

/// A solver whose tables take at most `bytes`.
pub(crate) fn solver(bytes: usize) -> impl Solve {
    BySize {
        small: Solver::new(Cram, bytes / 4 * 3),
        large: text_solver(cram::options, cram::size, bytes / 4),
    }
}

/// Leaves to the slower search on texts any position with a component that no bitboard holds.
struct BySize {
    small: Solver<Cram>,
    large: Solver<TextGame>,
}

impl BySize {
    fn choose(&self, components: &[&str]) -> Result<&dyn Solve> {
        let mut all_fit = true;
        for component in components.iter().filter(|component| bitboard(component).is_err()) {
            let cells = component.parse().map(|_: Grid| cram::size(component))?;
            require!(cells <= MAX_CELLS, "the solver takes up to {MAX_CELLS} connected cells, not {cells}");
            all_fit = false;
        }
        Ok(if all_fit { &self.small } else { &self.large })
    }
}

impl Solve for BySize {
    fn is_lost(&self, components: &[&str], play: Play, control: &Control) -> Result<bool> {
        self.choose(components)?.is_lost(components, play, control)
    }

    fn nimber(&self, component: &str, control: &Control) -> Result<u64> {
        self.choose(&[component])?.nimber(component, control)
    }

    fn winning_option(
        &self,
        components: &[&str],
        play: Play,
        control: &Control,
    ) -> Result<Option<(usize, Vec<String>)>> {
        self.choose(components)?.winning_option(components, play, control)
    }
}

fn bitboard(text: &str) -> Result<u128> {
    let Grid { width, rows } = text.parse()?;
    require!(width <= MAX_WIDTH && rows.len() <= MAX_HEIGHT, "the board is too large for a bitboard");
    Ok(rows.iter().rfold(0, |cells, &row| cells << ROW | u128::from(row)))
}

#[derive(Clone)]
struct Cram;

impl ComponentGame for Cram {
    type Component = u128;

    fn for_each_option(&self, &cells: &u128, visit: Visit<u128>) -> ControlFlow<()> {
        widest(
            #[inline(always)]
            || {
                let before = euler_characteristic(cells);
                for step in [1, ROW] {
                    let mut starts = cells & cells >> step;
                    while starts != 0 {
                        let start = starts & starts.wrapping_neg();
                        starts ^= start;
                        let left = trimmed(cells ^ start ^ if step == 1 { start << 1 } else { start << ROW });
                        // A move that splits the board makes no hole, so the characteristic bounds the pieces.
                        let most = 1 + euler_characteristic(left) - before;
                        let mut parts = [0; 16];
                        let mut count = 0;
                        split(
                            left,
                            most,
                            #[inline(always)]
                            |part| {
                                parts[count] = part;
                                count += 1;
                            },
                        );
                        visit(&parts[..count])?;
                    }
                }
                ControlFlow::Continue(())
            },
        )
    }

    fn difficulty(&self, &cells: &u128) -> f32 {
        widest(
            #[inline(always)]
            || {
                let across = cells & cells >> 1;
                let moves = across.count_ones() + (cells & cells >> ROW).count_ones();
                let squares = (across & across >> ROW).count_ones();
                let columns = [64, 32, 16].into_iter().fold(cells, |rows, half| rows | rows >> half) as u16;
                let height = cells.ilog2() / ROW + 1;
                let full = cells & cells << 1 & cells >> 1 & cells << ROW & cells >> ROW;
                let ends = leaves(cells);
                let n = cells.count_ones();
                let lg = |x: u32| (x as f32).to_bits() as f32 / 8388608.0 - 127.0;
                let blocks = across & across >> ROW;
                let blocks = blocks | blocks << 1;
                let blocks = blocks | blocks << ROW;
                let black = (cells & 0xaaaa_5555_aaaa_5555_aaaa_5555_aaaa_5555).count_ones();
                let width = columns.ilog2() + 1;
                let [mut one, mut two, mut three] = [0u16; 3];
                for row in 0..8 {
                    let edges = (across >> (row * ROW)) as u16;
                    three |= two & edges;
                    two |= one & edges;
                    one |= edges;
                }
                let depth = |wider: u16| {
                    let cuts = one & !wider;
                    let mirrored = cuts.reverse_bits() >> (17 - width);
                    (((cuts | mirrored) as u32 & ((1 << (width / 2)) - 1)) * 2 + 1).ilog2() as f32
                        * height as f32
                };
                let down = cells & cells >> ROW;
                let corners =
                    (cells & (cells << 1 ^ cells >> 1) & (cells << ROW ^ cells >> ROW)).count_ones();
                let half_turn =
                    cells.reverse_bits() >> cells.leading_zeros() == cells >> cells.trailing_zeros();
                let sq = across & across >> ROW;
                let bridges = moves - (sq | sq << ROW).count_ones() - (sq | sq << 1).count_ones();
                let stems = (neighbours(ends) & blocks).count_ones();
                let big = (sq & sq >> 1).count_ones() + (sq & sq >> ROW).count_ones();
                let log = p(25) * f32::from(u8::from(half_turn))
                    + p(26) * bridges as f32
                    + p(27) * stems as f32
                    + p(28) * big as f32
                    + p(29) * (n % 2) as f32
                    + p(21) * depth(two)
                    + p(22) * depth(three)
                    + p(23) * down.count_ones() as f32
                    + p(24) * corners as f32
                    + p(10) * moves as f32
                    + p(11) * n as f32
                    + p(12) * squares as f32
                    + p(13) * ends.count_ones() as f32
                    + p(14) * lg(moves)
                    + p(15) * full.count_ones() as f32
                    + p(16) * (height * (columns.ilog2() + 1)) as f32
                    + p(18) * blocks.count_ones() as f32
                    + p(19) * (2 * black).abs_diff(n) as f32
                    + p(20) * ((n / 2) % 2) as f32;
                1.0 + p(17) * f32::from_bits(((log + 127.0) * 8388608.0) as u32)
            },
        )
    }

    /// The second player answers each move with its image under a half turn, if no domino meets its own.
    fn is_plainly_lost(&self, &cells: &u128) -> bool {
        let ends = cells.ilog2() + cells.trailing_zeros();
        let is_free = |cell: u32| cells >> cell & 1 == 1;
        !is_free(ends / 2)
            && cells.reverse_bits() >> cells.leading_zeros() == cells >> cells.trailing_zeros()
            && (ends % 2 == 1 || !is_free(ends / 2 + ROW / 2))
    }

    fn heap_bytes(_: &u128) -> usize {
        0
    }
}

impl Notation for Cram {
    fn read(&self, component: &str) -> Result<Vec<u128>> {
        let mut parts = Vec::new();
        split(trimmed(bitboard(component)?), i32::MAX, |part| parts.push(part));
        Ok(parts)
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        cram::options(component)
    }
}

#[inline(always)]
fn neighbours(cells: u128) -> u128 {
    cells << 1 | cells >> 1 | cells << ROW | cells >> ROW
}

/// The cells that have one neighbour.
#[inline(always)]
fn leaves(cells: u128) -> u128 {
    let [left, right, up, down] = [cells << 1, cells >> 1, cells << ROW, cells >> ROW];
    cells & (left ^ right ^ up ^ down) & !(left & right | up & down)
}

/// The number of components less the number of holes: cells, less edges, plus squares.
#[inline(always)]
fn euler_characteristic(cells: u128) -> i32 {
    let row_starts = cells & !(cells << 1);
    let down = cells & cells >> ROW;
    row_starts.count_ones() as i32 - (down & !(down << 1)).count_ones() as i32
}

/// Drops the cells that make no difference. A cell with a leaf can always be covered with that leaf, so
/// it needs no other leaf, nor a neighbour that touches only such cells.
#[inline(always)]
fn trimmed(cells: u128) -> u128 {
    let ends = leaves(cells);
    let [a, b, c, d] = [ends << ROW & cells, ends << 1 & cells, ends >> 1 & cells, ends >> ROW & cells];
    let kept_leaves = a >> ROW | (b & !a) >> 1 | (c & !(a | b)) << 1 | (d & !(a | b | c)) << ROW;
    kept_leaves | cells & neighbours(cells & !(a | b | c | d))
}

/// Visits the canonical components, of which there are no more than `most`.
#[inline(always)]
fn split(mut left: u128, mut most: i32, mut visit: impl FnMut(u128)) {
    while left != 0 {
        let part = if most > 1 { first_component(left) } else { left };
        most -= 1;
        left ^= part;
        visit(if part.count_ones() == 2 { 0b11 } else { canonical(part) });
    }
}

#[inline(always)]
fn first_component(cells: u128) -> u128 {
    // The carry of the sum runs along a row.
    let grow = |part| (neighbours(part) | part | (cells.wrapping_add(part) ^ cells)) & cells;
    let mut part = grow(grow(cells & cells.wrapping_neg()));
    loop {
        let grown = grow(part);
        part = grow(grown);
        if part == grown {
            return part;
        }
    }
}

/// The least of the rotations and reflections that are at least as wide as they are tall.
#[inline(always)]
fn canonical(cells: u128) -> u128 {
    let columns = [64, 32, 16].into_iter().fold(cells, |rows, half| rows | rows >> half) as u16;
    let cells = cells >> (cells.trailing_zeros() / ROW * ROW + columns.trailing_zeros());
    let width = ROW - columns.leading_zeros() - columns.trailing_zeros();
    let height = cells.ilog2() / ROW + 1;
    let wide = if width >= height { least_reflection(cells, height, width) } else { u128::MAX };
    let tall = if height >= width { least_reflection(transposed(cells), width, height) } else { u128::MAX };
    wide.min(tall)
}

#[inline(always)]
fn least_reflection(cells: u128, height: u32, width: u32) -> u128 {
    let upside_down = |cells: u128| swap(cells.swap_bytes(), FIRST_COLUMN * 0xff, 8) >> (128 - height * ROW);
    let turned = cells.reverse_bits() >> (128 - height * ROW + ROW - width);
    cells.min(upside_down(cells)).min(turned).min(upside_down(turned))
}

/// Transposes a board of at most 8 columns, by swapping blocks of 1, 2 and 4 cells a side.
#[inline(always)]
fn transposed(cells: u128) -> u128 {
    let cells = swap(cells, 0x0000_00aa_0000_00aa_0000_00aa_0000_00aa, ROW - 1);
    let cells = swap(cells, 0x0000_0000_00cc_00cc_0000_0000_00cc_00cc, 2 * (ROW - 1));
    swap(cells, 0x00f0_00f0_00f0_00f0, 4 * (ROW - 1))
}

/// Exchanges the bits of `mask` with those that are `distance` above them.
#[inline(always)]
fn swap(bits: u128, mask: u128, distance: u32) -> u128 {
    let different = (bits ^ bits >> distance) & mask;
    bits ^ different ^ different << distance
}
