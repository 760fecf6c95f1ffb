//! A Cram board, its moves, its components and its symmetries.

use smallvec::{SmallVec, smallvec};

/// The most rows or columns of a board.
pub(super) const MAX_SIDE: usize = Row::BITS as usize;
pub(super) const MAX_CELLS: usize = 1_024;

pub(super) type Row = u128;

/// The row and column of two cells that share an edge, in reading order.
pub(super) type Domino = [(usize, usize); 2];

/// A rectangle of free and covered cells.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Grid {
    pub width: usize,
    /// Bit `c` of a row is set if its cell in column `c` is free.
    pub rows: SmallVec<[Row; 12]>,
}

impl Grid {
    pub(super) fn is_free(&self, row: usize, column: usize) -> bool {
        column < self.width && self.rows.get(row).is_some_and(|cells| cells >> column & 1 == 1)
    }

    pub(super) fn free_cells(&self) -> u64 {
        self.rows.iter().map(|cells| u64::from(cells.count_ones())).sum()
    }

    pub(super) fn dominoes(&self) -> impl Iterator<Item = Domino> {
        (0..self.rows.len())
            .flat_map(|row| (0..self.width).map(move |column| (row, column)))
            .flat_map(|cell @ (row, column)| [[cell, (row, column + 1)], [cell, (row + 1, column)]])
            .filter(|domino| domino.iter().all(|&(row, column)| self.is_free(row, column)))
    }

    /// The first of each set of dominoes that a reflection or a half turn of the board maps to each other.
    pub(super) fn distinct_dominoes(&self) -> Vec<Domino> {
        let flipped = |(row, column): (usize, usize), [rows, columns]: [bool; 2]| {
            (
                if rows { self.rows.len() - 1 - row } else { row },
                if columns { self.width - 1 - column } else { column },
            )
        };
        let keeps_board = |&flip: &[bool; 2]| {
            let row_at = |row: usize| self.rows[flipped((row, 0), flip).0];
            let mirrored =
                |cells: Row| if flip[1] { cells.reverse_bits() >> (MAX_SIDE - self.width) } else { cells };
            (0..self.rows.len()).all(|row| self.rows[row] == mirrored(row_at(row)))
        };
        let symmetries =
            Vec::from_iter([[true, false], [false, true], [true, true]].into_iter().filter(keeps_board));
        let is_first = |&[one, other]: &Domino| {
            symmetries.iter().all(|&flip| one <= flipped(one, flip).min(flipped(other, flip)))
        };
        self.dominoes().filter(is_first).collect()
    }

    pub(super) fn covering(&self, domino: Domino) -> Self {
        let mut left = self.clone();
        for (row, column) in domino {
            left.rows[row] &= !(1 << column);
        }
        left
    }

    /// The connected groups of two or more free cells, each cropped to its bounding box.
    pub(super) fn components(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || self.take_group()).filter(|group| group.free_cells() > 1)
    }

    /// Removes the group of the first free cell, found by flood fill.
    fn take_group(&mut self) -> Option<Self> {
        let top = self.rows.iter().position(|&cells| cells != 0)?;
        let free = &mut self.rows[top..];
        let mut rows: SmallVec<[Row; 12]> = smallvec![0; free.len()];
        rows[0] = 1 << free[0].trailing_zeros();
        let mut growing = true;
        while std::mem::take(&mut growing) {
            for row in 0..rows.len() {
                let vertical = rows[row.saturating_sub(1)] | rows.get(row + 1).unwrap_or(&0);
                let grown = (rows[row] | rows[row] << 1 | rows[row] >> 1 | vertical) & free[row];
                growing |= std::mem::replace(&mut rows[row], grown) != grown;
            }
        }
        free.iter_mut().zip(&rows).for_each(|(free, taken)| *free &= !taken);
        rows.retain(|cells| *cells != 0);
        let columns = rows.iter().fold(0, |columns, cells| columns | cells);
        rows.iter_mut().for_each(|cells| *cells >>= columns.trailing_zeros());
        Some(Self { width: columns.count_ones() as usize, rows })
    }

    /// The greatest of the rotations and reflections, which is at least as wide as it is tall.
    pub(super) fn canonical(self) -> Self {
        let turned = (self.rows.len() >= self.width).then(|| self.transposed().greatest_reflection());
        self.greatest_reflection().max(turned.unwrap_or_default())
    }

    fn greatest_reflection(self) -> Self {
        let width = self.width;
        let mirrored = self.rows.iter().map(|cells| cells.reverse_bits() >> (MAX_SIDE - width)).collect();
        let upright = |mut rows: SmallVec<[Row; 12]>| {
            if rows.iter().lt(rows.iter().rev()) {
                rows.reverse();
            }
            rows
        };
        Self { width, rows: upright(self.rows).max(upright(mirrored)) }
    }

    fn transposed(&self) -> Self {
        let column = |column| self.rows.iter().rfold(0, |cells, row| cells << 1 | row >> column & 1);
        Self { width: self.rows.len(), rows: (0..self.width).map(column).collect() }
    }
}
