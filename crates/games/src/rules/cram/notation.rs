//! Reads and writes one Cram board.

use std::fmt::{self, Display};
use std::str::FromStr;

use smallvec::smallvec;

use super::grid::{Grid, MAX_CELLS, MAX_SIDE, Row};
use crate::error::{Error, Result, bad_input, require};
use crate::text::quote;

const FORMS: &str = "write a size such as 5x7, or rows such as ..#/.../#..";

impl FromStr for Grid {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        require!(!typed.is_empty(), "it is empty; {FORMS}");
        if !typed.starts_with(|first: char| first.is_ascii_digit()) {
            return read_drawing(typed);
        }
        let sides = typed.split_once(['x', 'X', '×']);
        let (height, width) = sides.ok_or_else(|| bad_input!("{} is not a size; {FORMS}", quote(typed)))?;
        let height = read_side(height, "rows")?;
        let width = read_side(width, "columns")?;
        require!(height * width <= MAX_CELLS, "a board has at most {MAX_CELLS} cells");
        Ok(Self { width, rows: smallvec![Row::MAX >> (MAX_SIDE - width); height] })
    }
}

fn read_side(typed: &str, noun: &str) -> Result<usize> {
    let side = typed.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    side.ok_or_else(|| bad_input!("a board has 1 to {MAX_SIDE} {noun}, not {}", quote(typed.trim())))
}

fn read_drawing(typed: &str) -> Result<Grid> {
    let mut grid = Grid::default();
    for (row, line) in typed
        .trim_start_matches('|')
        .split_terminator(if typed.contains('\n') { &['\n', '/'][..] } else { &['/', '|'] })
        .enumerate()
    {
        require!(row < MAX_SIDE, "a board has at most {MAX_SIDE} rows");
        let mut cells = 0;
        let mut width = 0;
        for cell in line.chars().filter(|&cell| !cell.is_whitespace() && cell != '|') {
            require!(
                matches!(cell, '.' | '#'),
                "row {row}, column {width}: {} is not a cell; {FORMS}",
                quote(&cell.to_string())
            );
            require!(width < MAX_SIDE, "row {row}: a board has at most {MAX_SIDE} columns");
            cells |= Row::from(cell == '.') << width;
            width += 1;
        }
        require!(width > 0, "row {row} is empty");
        require!(row == 0 || width == grid.width, "row {row} is {width} wide, but row 0 is {}", grid.width);
        require!((row + 1) * width <= MAX_CELLS, "a board has at most {MAX_CELLS} cells");
        grid.width = width;
        grid.rows.push(cells);
    }
    Ok(grid)
}

impl Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.free_cells() == (self.rows.len() * self.width) as u64 {
            return write!(out, "{}x{}", self.rows.len(), self.width);
        }
        let mut drawing = String::with_capacity(self.rows.len() * (self.width + 1));
        for cells in &self.rows {
            drawing.extend((0..self.width).map(|column| if cells >> column & 1 == 1 { '.' } else { '#' }));
            drawing.push('/');
        }
        out.write_str(drawing.trim_end_matches('/'))
    }
}
