//! A Cram component as one number, for a fast search. `ROW` is the bits of a row: 16, 32 or 64, for up to 8, 4 or 2 rows.
//! The last bit of each stays clear, so that a shift does not carry a cell to another row.
//!
//! The functions are inlined so that [`widest`] can give them the CPU's bit instructions.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::grid::Grid;
use crate::error::Result;
use crate::simd::widest;

const DOMINO: u128 = 0b11;

/// The free cells of a board, if they fit.
pub fn pack<const ROW: u32>(board: &str) -> Result<Option<u128>> {
    let grid: Grid = board.parse()?;
    let fits = grid.width < ROW as usize && grid.rows.len() <= (u128::BITS / ROW) as usize;
    Ok(fits.then(|| grid.rows.iter().rfold(0, |cells, &row| cells << ROW | row)))
}

/// Canonical components whose sum has the same game tree as the board.
pub fn components<const ROW: u32>(cells: u128) -> Vec<u128> {
    let mut parts = SmallVec::new();
    split::<ROW>(trimmed::<ROW>(cells), i32::MAX, &mut parts);
    parts.into_vec()
}

/// Visits the components that each move leaves. An option may come more than once.
pub fn for_each_option<const ROW: u32>(
    cells: u128,
    mut visit: impl FnMut(&[u128]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    widest(
        #[inline(always)]
        || {
            // A move away from the fringe tends to leave small pieces, whose known values end the visit.
            let [left, right, up, down] = shifts::<ROW>(cells);
            let corners = in_squares::<ROW>(cells) & (left ^ right) & (up ^ down);
            let inner = cells & !corners & !leaves::<ROW>(cells);
            let [across, upright] = [inner & inner >> 1, inner & inner >> ROW];
            let passes =
                [(ROW, upright), (1, across), (ROW, cells & down ^ upright), (1, cells & right ^ across)];
            let before = euler_characteristic::<ROW>(cells);
            let mut parts = SmallVec::new();
            for (step, mut starts) in passes {
                while starts != 0 {
                    let start = starts & starts.wrapping_neg();
                    starts ^= start;
                    let after = trimmed::<ROW>(cells ^ start ^ start << (step % u128::BITS));
                    // A move that makes a hole may leave more pieces. The last part is then a sum, and valid.
                    split::<ROW>(after, 1 + euler_characteristic::<ROW>(after) - before, &mut parts);
                    visit(&parts)?;
                }
            }
            ControlFlow::Continue(())
        },
    )
}

/// The cells that have one of these to their left, to their right, above and below.
#[inline(always)]
fn shifts<const ROW: u32>(cells: u128) -> [u128; 4] {
    [cells << 1, cells >> 1, cells << ROW, cells >> ROW]
}

#[inline(always)]
fn neighbours<const ROW: u32>(cells: u128) -> u128 {
    let [left, right, up, down] = shifts::<ROW>(cells);
    left | right | up | down
}

/// The cells that have one neighbour.
#[inline(always)]
fn leaves<const ROW: u32>(cells: u128) -> u128 {
    let [left, right, up, down] = shifts::<ROW>(cells);
    cells & (left ^ right ^ up ^ down) & !(left & right | up & down)
}

/// The top left cell of each free square of two cells by two.
#[inline(always)]
pub fn squares<const ROW: u32>(cells: u128) -> u128 {
    let across = cells & cells >> 1;
    across & across >> ROW
}

#[inline(always)]
pub fn in_squares<const ROW: u32>(cells: u128) -> u128 {
    let tops = squares::<ROW>(cells) | squares::<ROW>(cells) << 1;
    tops | tops << ROW
}

/// A bit for each column that has a cell.
#[inline(always)]
pub fn columns<const ROW: u32>(cells: u128) -> u64 {
    let halves = [64, 32, 16].into_iter().filter(|&half| half >= ROW);
    halves.fold(cells, |rows, half| rows | rows >> half) as u64 & u64::MAX >> (u64::BITS - ROW)
}

/// The number of components less the number of holes: the runs in rows, less the contacts between them.
#[inline(always)]
fn euler_characteristic<const ROW: u32>(cells: u128) -> i32 {
    let contacts = cells & cells >> ROW;
    (cells & !(cells << 1)).count_ones() as i32 - (contacts & !(contacts << 1)).count_ones() as i32
}

/// Drops the cells that make no difference. A cell with a leaf can always be covered with that leaf, so
/// it needs no other leaf, nor any neighbour that touches only such cells.
#[inline(always)]
fn trimmed<const ROW: u32>(cells: u128) -> u128 {
    let [a, b, c, d] = shifts::<ROW>(leaves::<ROW>(cells)).map(|stems| stems & cells);
    let kept_leaves = a >> 1 | (b & !a) << 1 | (c & !(a | b)) >> ROW | (d & !(a | b | c)) << ROW;
    kept_leaves | cells & neighbours::<ROW>(cells & !(a | b | c | d))
}

/// Replaces `parts` with the canonical components. The last of `most` needs no flood fill.
#[inline(always)]
fn split<const ROW: u32>(mut cells: u128, mut most: i32, parts: &mut SmallVec<[u128; 8]>) {
    parts.clear();
    while cells != 0 {
        let part = if most > 1 { first_component::<ROW>(cells) } else { cells };
        most -= 1;
        cells ^= part;
        parts.push(if part.count_ones() == 2 { DOMINO } else { canonical::<ROW>(part) });
    }
}

#[inline(always)]
fn first_component<const ROW: u32>(cells: u128) -> u128 {
    // The carry of the sum runs along a row. Two steps between tests halve the mispredicted branches.
    let grow = |part| (part | neighbours::<ROW>(part) | (cells.wrapping_add(part) ^ cells)) & cells;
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
fn canonical<const ROW: u32>(cells: u128) -> u128 {
    let columns = columns::<ROW>(cells);
    let cells = cells >> (cells.trailing_zeros() / ROW * ROW + columns.trailing_zeros());
    let width = u64::BITS - columns.leading_zeros() - columns.trailing_zeros();
    let height = cells.ilog2() / ROW + 1;
    let wide = if width >= height { least_reflection::<ROW>(cells, height, width) } else { u128::MAX };
    let tall = if height >= width {
        least_reflection::<ROW>(transposed::<ROW>(cells), width, height)
    } else {
        u128::MAX
    };
    wide.min(tall)
}

#[inline(always)]
fn least_reflection<const ROW: u32>(cells: u128, height: u32, width: u32) -> u128 {
    let rows_reversed = |cells: u128| match ROW {
        16 => swap(cells.swap_bytes(), u128::MAX / 0xffff * 0xff, 8),
        32 => swap(cells.rotate_left(64), 0xffff_ffff << 64 | 0xffff_ffff, 32),
        _ => cells.rotate_left(64),
    };
    let upside_down = |cells: u128| rows_reversed(cells) >> (128 - height * ROW);
    let turned = cells.reverse_bits() >> (128 - height * ROW + ROW - width);
    cells.min(upside_down(cells)).min(turned).min(upside_down(turned))
}

/// Transposes a board that is no wider than there are rows, by swapping blocks of 1, 2 and 4 cells a side.
#[inline(always)]
fn transposed<const ROW: u32>(cells: u128) -> u128 {
    let blocks =
        [1, 2, 4].into_iter().zip(const { [upper_right(ROW, 1), upper_right(ROW, 2), upper_right(ROW, 4)] });
    blocks
        .filter(|(side, _)| side * ROW < u128::BITS)
        .fold(cells, |cells, (side, mask)| swap(cells, mask, side * (ROW - 1)))
}

/// The upper right block of each square of four blocks, in the first 8 columns.
const fn upper_right(row_bits: u32, side: u32) -> u128 {
    let (mut mask, mut cell) = (0, 0);
    while cell < u128::BITS {
        let (row, column) = (cell / row_bits, cell % row_bits);
        mask |= ((column < 8 && row & side == 0 && column & side != 0) as u128) << cell;
        cell += 1;
    }
    mask
}

/// Exchanges the bits of `mask` with those that are `distance` above them.
#[inline(always)]
fn swap(bits: u128, mask: u128, distance: u32) -> u128 {
    let different = (bits ^ bits >> distance) & mask;
    bits ^ different ^ different << distance
}
