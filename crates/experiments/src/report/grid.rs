//! A picture of shares in rows and columns, each written in a cell that is darker the larger it is.

use maud::{Markup, html};
use plotters::prelude::{DrawingBackend, RGBColor, WHITE};
use plotters::style::text_anchor::HPos;

use super::canvas::{COLOURS, Drawn, FAINT_INK, HEADING, INK, Pen, Picture, shortened};

/// About the mean width of a letter.
const LETTER: f64 = 6.7;
const LONGEST_NAME: usize = 52;
const CELL: (f64, f64) = (58.0, 24.0);
const TOP: f64 = HEADING + 58.0;

/// A share and how it is written, unless there is none.
type Cell = Option<(f64, String)>;

pub(super) struct ShareGrid {
    pub title: String,
    pub subtitle: String,
    /// A name breaks into lines after each hyphen.
    pub columns: Vec<String>,
    /// The columns of words after those, each with the letters that it has room for.
    pub notes: Vec<(&'static str, usize)>,
    pub rows: Vec<ShareRow>,
}

#[derive(Default)]
pub(super) struct ShareRow {
    pub name: String,
    pub cells: Vec<Cell>,
    pub notes: Vec<String>,
    pub is_highlighted: bool,
}

impl ShareGrid {
    /// The shares alone, for a screen too narrow for the picture.
    pub fn html(&self) -> Markup {
        html! {
            table.heat {
                thead { tr { th {} @for name in &self.columns { th { span { (name) } } } } }
                @for row in &self.rows {
                    tr.own[row.is_highlighted] {
                        td { (row.name) }
                        @for cell in &row.cells {
                            @let (share, words) = cell.as_ref().map_or((0.0, "n/a"), |(share, words)| (*share, words));
                            td style=(format!("--share: {share:.2}")) { (words) }
                        }
                    }
                }
            }
        }
    }

    fn names_width(&self) -> f64 {
        let longest = self.rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
        24.0 + LETTER * longest.min(LONGEST_NAME) as f64
    }

    /// Where a column of notes starts.
    fn note_edge(&self, column: usize) -> f64 {
        let before = self.notes[..column].iter().map(|&(_, letters)| LETTER * letters as f64).sum::<f64>();
        self.names_width() + CELL.0 * self.columns.len() as f64 + 10.0 + before
    }
}

impl Picture for ShareGrid {
    fn size(&self) -> (f64, f64) {
        (self.note_edge(self.notes.len()).max(720.0), TOP + CELL.1 * self.rows.len() as f64 + 10.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        pen.heading(&self.title, &self.subtitle, 12.0)?;
        let names = self.names_width();
        let middle = |column: usize| names + CELL.0 * (column as f64 + 0.5);
        for (column, name) in self.columns.iter().enumerate() {
            for (line, words) in name.split_inclusive('-').rev().enumerate() {
                pen.text(words, (middle(column), TOP - 12.0 - 15.0 * line as f64), 14.0, INK, HPos::Center)?;
            }
        }
        for (column, (name, _)) in self.notes.iter().enumerate() {
            pen.text(name, (self.note_edge(column), TOP - 12.0), 14.0, INK, HPos::Left)?;
        }
        for (row, ShareRow { name, cells, notes, is_highlighted }) in self.rows.iter().enumerate() {
            let y = TOP + CELL.1 * (row as f64 + 0.5);
            if *is_highlighted {
                let (from, to) = ((4.0, y - CELL.1 / 2.0), (self.size().0 - 4.0, y + CELL.1 / 2.0));
                pen.rectangle(from, to, RGBColor(255, 226, 170).into())?;
            }
            pen.text(&shortened(name, LONGEST_NAME), (names - 8.0, y), 14.0, INK, HPos::Right)?;
            for (column, (words, &(_, room))) in notes.iter().zip(&self.notes).enumerate() {
                pen.text(&shortened(words, room), (self.note_edge(column), y), 13.0, FAINT_INK, HPos::Left)?;
            }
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
