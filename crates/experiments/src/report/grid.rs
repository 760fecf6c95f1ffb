//! A picture of shares in rows and columns, each written in a cell that is darker the larger it is.

use plotters::prelude::{DrawingBackend, RGBColor, WHITE};
use plotters::style::text_anchor::HPos;

use super::canvas::{COLOURS, Drawn, FAINT_INK, HEADING, INK, Pen, Picture, shortened};

const NAMES: f64 = 330.0;
const CELL: (f64, f64) = (58.0, 24.0);
const TOP: f64 = HEADING + 58.0;

/// A share and how it is written, unless there is none.
type Cell = Option<(f64, String)>;

pub(super) struct ShareGrid {
    pub title: String,
    pub subtitle: String,
    /// A name breaks into lines after each hyphen.
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Cell>)>,
}

impl Picture for ShareGrid {
    fn size(&self) -> (f64, f64) {
        (
            (NAMES + CELL.0 * self.columns.len() as f64 + 10.0).max(720.0),
            TOP + CELL.1 * self.rows.len() as f64 + 10.0,
        )
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        pen.heading(&self.title, &self.subtitle, 12.0)?;
        let middle = |column: usize| NAMES + CELL.0 * (column as f64 + 0.5);
        for (column, name) in self.columns.iter().enumerate() {
            for (line, words) in name.split_inclusive('-').rev().enumerate() {
                pen.text(words, (middle(column), TOP - 12.0 - 15.0 * line as f64), 14.0, INK, HPos::Center)?;
            }
        }
        for (row, (name, cells)) in self.rows.iter().enumerate() {
            let y = TOP + CELL.1 * (row as f64 + 0.5);
            pen.text(&shortened(name, 52), (NAMES - 8.0, y), 14.0, INK, HPos::Right)?;
            for (column, cell) in cells.iter().enumerate() {
                let (x, Some((share, words))) = (middle(column), cell) else {
                    pen.text("n/a", (middle(column), y), 14.0, FAINT_INK, HPos::Center)?;
                    continue;
                };
                let mix = |full: u8| (250.0 - share * (250.0 - f64::from(full))) as u8;
                let (RGBColor(red, green, blue), (across, down)) =
                    (COLOURS[0], (CELL.0 / 2.0 - 1.0, CELL.1 / 2.0 - 1.0));
                pen.rectangle(
                    (x - across, y - down),
                    (x + across, y + down),
                    RGBColor(mix(red), mix(green), mix(blue)).into(),
                )?;
                pen.text(words, (x, y), 14.0, if *share > 0.8 { WHITE } else { INK }, HPos::Center)?;
            }
        }
        Ok(())
    }
}
