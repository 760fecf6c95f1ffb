//! Cram: a move covers two free cells that share an edge.
//!
//! A board is `5x7`, rows by columns, or a drawing such as `..#/.../#..`, in which `#` is covered.
//! Every function but `read` takes a text that this module wrote, and finds no cells in any other.

pub mod bitboard;
pub(crate) mod dominoes;
mod grid;
mod notation;

use grid::Grid;

use super::description::Description;
use super::notation::PartMove;
use super::text_rules::TextRules;
use super::texts::named;
use crate::error::Result;
use crate::text::quote;

pub(super) static GAME: Description = Description {
    names: &["cram"],
    make: |_, _| named("cram", Cram),
    board: "4x5",
    rule: "A move covers two free cells that share an edge.",
    notation: "Give rows and columns, such as 5x7, or a drawing such as ..#/.../#.. in which # is covered. + joins boards.",
    typing: "Type the numbers of two cells, such as `0 1`. With several boards, type the part's number first.",
    units: ["free cells", "components"],
    drawing: "dominoes",
    most_in_browser: [30, 15],
    ..Description::BASE
};

pub struct Cram;

impl TextRules for Cram {
    fn read(&self, typed: &str) -> Result<Vec<String>> {
        read(typed)
    }

    fn components(&self, part: &str) -> Vec<String> {
        components(part)
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        options(component)
    }

    fn moves(&self, part: &str) -> Vec<PartMove> {
        moves(part)
    }

    fn size(&self, component: &str) -> u64 {
        size(component)
    }

    fn draw(&self, part: &str) -> Vec<String> {
        draw(part)
    }

    /// How many free cells have each set of free neighbours, in quarters.
    fn features(&self, component: &str) -> Vec<f32> {
        let (grid, mut counts) = (grid(component), vec![0.0; 16]);
        let mut neighbours = vec![0; grid.rows.len() * grid.width];
        for [(row, column), (next_row, next_column)] in grid.dominoes() {
            let side = if row == next_row { 1 } else { 4 };
            neighbours[row * grid.width + column] |= side;
            neighbours[next_row * grid.width + next_column] |= 2 * side;
        }
        neighbours.into_iter().filter(|&sides| sides > 0).for_each(|sides| counts[sides] += 0.25);
        counts
    }
}

/// The boards of a typed position, tidied.
pub(crate) fn read(typed: &str) -> Result<Vec<String>> {
    if typed.trim().is_empty() {
        return Ok(Vec::new());
    }
    let tidy = |(index, part): (usize, &str)| {
        let grid = part.parse::<Grid>();
        let grid = grid.map_err(|error| error.within(format!("part {index} of {}", quote(typed))))?;
        Ok(grid.to_string())
    };
    typed.split('+').enumerate().map(tidy).collect()
}

fn grid(part: &str) -> Grid {
    part.parse().unwrap_or_default()
}

fn canonical_texts(grid: Grid) -> Vec<String> {
    let mut texts = Vec::from_iter(grid.components().map(|component| component.canonical().to_string()));
    texts.sort_unstable();
    texts
}

/// The connected groups of two or more free cells, sorted. Rotations and reflections have one text.
pub fn components(part: &str) -> Vec<String> {
    canonical_texts(grid(part))
}

/// The components that each move leaves, sorted and without repeats.
pub fn options(component: &str) -> Vec<Vec<String>> {
    let grid = grid(component);
    let left_by = grid.distinct_dominoes().into_iter().map(|domino| canonical_texts(grid.covering(domino)));
    let mut options = Vec::from_iter(left_by);
    options.sort_unstable();
    options.dedup();
    options
}

/// Every move on the board as it is written. The picks are the two cells, numbered in reading order.
pub(crate) fn moves(part: &str) -> Vec<PartMove> {
    let grid = grid(part);
    let describe = |domino @ [(row, column), (next_row, next_column)]: [(usize, usize); 2]| PartMove {
        verb: "cover",
        words: if row == next_row {
            format!("row {row}, columns {column} and {next_column}")
        } else {
            format!("column {column}, rows {row} and {next_row}")
        },
        leaves: vec![grid.covering(domino).to_string()],
        picks: domino.map(|(row, column)| (row * grid.width + column) as u32).to_vec(),
    };
    grid.dominoes().map(describe).collect()
}

/// The rows of a component, with a bit for each free cell, and how many columns they have.
pub fn rows(component: &str) -> (Vec<u128>, usize) {
    let grid = grid(component);
    (grid.rows.to_vec(), grid.width)
}

/// The number of free cells.
pub fn size(component: &str) -> u64 {
    grid(component).free_cells()
}

/// A line for each row, in which a free cell shows its number.
pub(crate) fn draw(part: &str) -> Vec<String> {
    let grid = grid(part);
    let digits = (grid.rows.len() * grid.width).saturating_sub(1).to_string().len();
    let cell = |row, column| {
        if grid.is_free(row, column) {
            format!("{:>digits$}", row * grid.width + column)
        } else {
            "#".repeat(digits)
        }
    };
    let line = |row| Vec::from_iter((0..grid.width).map(|column| cell(row, column))).join(" ");
    (0..grid.rows.len()).map(line).collect()
}

#[cfg(test)]
mod tests;
