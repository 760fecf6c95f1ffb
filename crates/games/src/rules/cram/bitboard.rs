//! A Cram component of up to 8 rows and 15 columns as one number, for a fast search.
//!
//! The functions are inlined so that [`widest`] can give them the CPU's bit instructions.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::grid::Grid;
use crate::error::Result;
use crate::simd::widest;

/// The bits of a row. The last stays clear, so that a shift does not carry a cell to another row.
pub const ROW: u32 = 16;
const ROWS: u32 = u128::BITS / ROW;
const DOMINO: u128 = 0b11;

/// The free cells of a board, if they fit.
pub fn pack(board: &str) -> Result<Option<u128>> {
    let grid: Grid = board.parse()?;
    let fits = grid.width < ROW as usize && grid.rows.len() <= ROWS as usize;
    Ok(fits.then(|| grid.rows.iter().rfold(0, |cells, &row| cells << ROW | u128::from(row))))
}

/// Canonical components whose sum has the same game tree as the board.
pub fn components(cells: u128) -> Vec<u128> {
    let mut parts = SmallVec::new();
    split(trimmed(cells), i32::MAX, &mut parts);
    parts.into_vec()
}

/// Visits the components that each move leaves. An option may come more than once.
pub fn for_each_option(cells: u128, mut visit: impl FnMut(&[u128]) -> ControlFlow<()>) -> ControlFlow<()> {
    widest(
        #[inline(always)]
        || {
            // A move away from the fringe tends to leave small pieces, whose known values end the visit.
            let [left, right, up, down] = shifts(cells);
            let corners = in_squares(cells) & (left ^ right) & (up ^ down);
            let inner = cells & !corners & !leaves(cells);
            let [across, upright] = [inner & inner >> 1, inner & inner >> ROW];
            let passes =
                [(ROW, upright), (1, across), (ROW, cells & down ^ upright), (1, cells & right ^ across)];
            let before = euler_characteristic(cells);
            let mut parts = SmallVec::new();
            for (step, mut starts) in passes {
                while starts != 0 {
                    let start = starts & starts.wrapping_neg();
                    starts ^= start;
                    let after = trimmed(cells ^ start ^ start << (step % u64::BITS));
                    // A move that makes a hole may leave more pieces. The last part is then a sum, and valid.
                    split(after, 1 + euler_characteristic(after) - before, &mut parts);
                    visit(&parts)?;
                }
            }
            ControlFlow::Continue(())
        },
    )
}

/// The cells that have one of these to their left, to their right, above and below.
#[inline(always)]
fn shifts(cells: u128) -> [u128; 4] {
    [cells << 1, cells >> 1, cells << ROW, cells >> ROW]
}

#[inline(always)]
fn neighbours(cells: u128) -> u128 {
    let [left, right, up, down] = shifts(cells);
    left | right | up | down
}

/// The cells that have one neighbour.
#[inline(always)]
fn leaves(cells: u128) -> u128 {
    let [left, right, up, down] = shifts(cells);
    cells & (left ^ right ^ up ^ down) & !(left & right | up & down)
}

/// The top left cell of each free square of two cells by two.
#[inline(always)]
pub fn squares(cells: u128) -> u128 {
    let across = cells & cells >> 1;
    across & across >> ROW
}

#[inline(always)]
pub fn in_squares(cells: u128) -> u128 {
    let tops = squares(cells) | squares(cells) << 1;
    tops | tops << ROW
}

/// A bit for each column that has a cell.
#[inline(always)]
pub fn columns(cells: u128) -> u16 {
    [64, 32, 16].into_iter().fold(cells, |rows, half| rows | rows >> half) as u16
}

/// The number of components less the number of holes: the runs in rows, less the contacts between them.
#[inline(always)]
fn euler_characteristic(cells: u128) -> i32 {
    let contacts = cells & cells >> ROW;
    (cells & !(cells << 1)).count_ones() as i32 - (contacts & !(contacts << 1)).count_ones() as i32
}

/// Drops the cells that make no difference. A cell with a leaf can always be covered with that leaf, so
/// it needs no other leaf, nor any neighbour that touches only such cells.
#[inline(always)]
fn trimmed(cells: u128) -> u128 {
    let [a, b, c, d] = shifts(leaves(cells)).map(|stems| stems & cells);
    let kept_leaves = a >> 1 | (b & !a) << 1 | (c & !(a | b)) >> ROW | (d & !(a | b | c)) << ROW;
    kept_leaves | cells & neighbours(cells & !(a | b | c | d))
}

/// Replaces `parts` with the canonical components. The last of `most` needs no flood fill.
#[inline(always)]
fn split(mut cells: u128, mut most: i32, parts: &mut SmallVec<[u128; 8]>) {
    parts.clear();
    while cells != 0 {
        let part = if most > 1 { first_component(cells) } else { cells };
        most -= 1;
        cells ^= part;
        parts.push(if part.count_ones() == 2 { DOMINO } else { canonical(part) });
    }
}

#[inline(always)]
fn first_component(cells: u128) -> u128 {
    // The carry of the sum runs along a row. Two steps between tests halve the mispredicted branches.
    let grow = |part| (part | neighbours(part) | (cells.wrapping_add(part) ^ cells)) & cells;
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
    let columns = columns(cells);
    let cells = cells >> (cells.trailing_zeros() / ROW * ROW + columns.trailing_zeros());
    let width = ROW - columns.leading_zeros() - columns.trailing_zeros();
    let height = cells.ilog2() / ROW + 1;
    let wide = if width >= height { least_reflection(cells, height, width) } else { u128::MAX };
    let tall = if height >= width { least_reflection(transposed(cells), width, height) } else { u128::MAX };
    wide.min(tall)
}

#[inline(always)]
fn least_reflection(cells: u128, height: u32, width: u32) -> u128 {
    let upside_down =
        |cells: u128| swap(cells.swap_bytes(), u128::MAX / 0xffff * 0xff, 8) >> (128 - height * ROW);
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
