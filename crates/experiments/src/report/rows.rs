//! A chart with a named row for each item, and side by side a panel for each measure.

use plotters::prelude::DrawingBackend;
use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::axis::{Axes, Axis, Scale};
use super::canvas::{COLOURS, Drawn, FAINT_INK, INK, Pen, Picture, shortened};

const TOP: f64 = 66.0;
const ROW: f64 = 22.0;
const PANEL_GAP: f64 = 38.0;
/// Enough for a rank, a study's variant, two grid settings and a seed.
const MAX_NAME: usize = 68;
/// About the width of a letter of a name, and of the heading's smaller line.
const LETTER: f64 = 7.0;

pub(super) struct RowChart {
    pub title: String,
    pub subtitle: String,
    pub names: Vec<String>,
    pub panels: Vec<RowPanel>,
}

pub(super) struct RowPanel {
    pub title: String,
    pub scale: Scale,
    pub width: f64,
    /// One for each name.
    pub marks: Vec<Mark>,
    /// The figure of each mark in words, to its right, or none.
    pub figures: Vec<String>,
    /// A level to compare with, such as chance, and its name.
    pub reference: Option<(f64, &'static str)>,
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    None,
    /// Why there is no figure.
    Words(&'static str),
    /// A bar from the start of the axis, with any interval.
    Bar(f64, Option<[f64; 2]>),
    /// A tick in its interval.
    Interval(f64, [f64; 2]),
    /// An arrow from a lower bound.
    AtLeast(f64),
}

impl Mark {
    fn values(self) -> Vec<f64> {
        match self {
            Self::None | Self::Words(_) => Vec::new(),
            Self::Bar(value, _) | Self::AtLeast(value) => vec![value],
            Self::Interval(value, [low, high]) => vec![value, low, high],
        }
    }
}

impl RowPanel {
    /// It leaves a margin, which keeps the outermost marks clear of its ends.
    fn axis(&self) -> Axis {
        let margins: &[f64] = if self.scale == Scale::Log { &[0.6, 1.8] } else { &[1.15] };
        let values = self.marks.iter().flat_map(|mark| mark.values());
        let ends = values.flat_map(|value| margins.iter().map(move |margin| value * margin));
        let mut axis = Axis::fit(&self.title, self.scale.clone(), ends);
        axis.max_ticks =
            (self.width / if self.scale == Scale::Log { 90.0 } else { 42.0 }).max(2.0) as usize + 1;
        axis
    }

    fn figures_width(&self) -> f64 {
        LETTER * self.figures.iter().map(|figure| figure.chars().count()).max().unwrap_or(0) as f64
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>, left: f64) -> Drawn<B> {
        let bottom = TOP + ROW * self.marks.len() as f64;
        let axes = Axes::draw(pen, [(left, TOP), (left + self.width, bottom)], &self.axis(), None)?;
        let at = |value: f64| axes.place((value, 0.0)).0;
        for (row, &mark) in self.marks.iter().enumerate() {
            let y = TOP + ROW * (row as f64 + 0.5);
            match mark {
                Mark::None => {}
                Mark::Words(words) => pen.text(words, (left + 6.0, y), 14.0, FAINT_INK, HPos::Left)?,
                Mark::Bar(value, interval) => {
                    pen.rectangle((left, y - 6.0), (at(value), y + 6.0), COLOURS[2].into())?;
                    interval
                        .iter()
                        .try_for_each(|ends| pen.stroke(&ends.map(|end| (at(end), y)), INK, 2.0, false))?;
                }
                Mark::Interval(value, [low, high]) => {
                    pen.rectangle((at(low), y - 4.0), (at(high), y + 4.0), COLOURS[0].mix(0.45))?;
                    pen.stroke(&[(at(value), y - 7.0), (at(value), y + 7.0)], INK, 1.5, false)?;
                }
                Mark::AtLeast(value) => {
                    let x = at(value);
                    pen.stroke(&[(x, y - 7.0), (x, y + 7.0)], COLOURS[1], 1.5, false)?;
                    pen.stroke(&[(x, y), (x + 16.0, y)], COLOURS[1], 1.5, false)?;
                    pen.stroke(
                        &[(x + 11.0, y - 4.0), (x + 16.0, y), (x + 11.0, y + 4.0)],
                        COLOURS[1],
                        1.5,
                        false,
                    )?;
                }
            }
        }
        for (row, figure) in self.figures.iter().enumerate() {
            pen.text(
                figure,
                (left + self.width + 10.0, TOP + ROW * (row as f64 + 0.5)),
                14.0,
                INK,
                HPos::Left,
            )?;
        }
        let Some((level, name)) = self.reference else { return Ok(()) };
        pen.stroke(&[(at(level), TOP - 8.0), (at(level), bottom)], INK, 1.25, true)?;
        pen.text(name, (at(level) + 4.0, TOP - 3.0), 14.0, FAINT_INK, HPos::Left)
    }
}

impl RowChart {
    fn names_end(&self) -> f64 {
        let letters = self.names.iter().map(|name| shortened(name, MAX_NAME).chars().count()).max();
        (18.0 + LETTER * letters.unwrap_or(0) as f64).max(84.0)
    }

    /// Where each panel starts, and then where the picture may end.
    fn lefts(&self) -> Vec<f64> {
        let widths = self.panels.iter().map(|panel| panel.width + panel.figures_width() + PANEL_GAP);
        let steps = [self.names_end() + 16.0].into_iter().chain(widths);
        steps.scan(0.0, |left, step| Some(*left + step).inspect(|&next| *left = next)).collect()
    }
}

impl Picture for RowChart {
    fn size(&self) -> (f64, f64) {
        let heading = (1.4 * self.title.chars().count().min(64) as f64)
            .max(self.subtitle.chars().count().min(96) as f64);
        let width = self.lefts().into_iter().fold(40.0 + 0.9 * LETTER * heading, f64::max);
        (width, TOP + ROW * self.names.len() as f64 + 56.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        pen.heading(&self.title, &self.subtitle, 20.0)?;
        for (row, name) in self.names.iter().enumerate() {
            let place = (self.names_end(), TOP + ROW * (row as f64 + 0.5));
            pen.text(&shortened(name, MAX_NAME), place, 14.0, INK, HPos::Right)?;
        }
        self.panels.iter().zip(self.lefts()).try_for_each(|(panel, left)| panel.draw(pen, left))
    }
}
