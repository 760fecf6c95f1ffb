//! Line charts. Lines differ in colour and in marker, so they can be told apart in greyscale print.

use std::collections::BTreeSet;

use plotters::prelude::{Color, DrawingBackend};
use plotters::style::text_anchor::HPos;

pub(crate) use super::axis::Scale;
use super::axis::{Axes, Axis};
use super::canvas::{COLOURS, Drawn, FAINT_INK, HEADING, INK, PRINT_WIDTH, Pen, Picture, Point, shortened};
use games::error::Result;

const LEFT: f64 = 76.0;
const LEGEND_TOP: f64 = HEADING + 16.0;
const LEGEND_LINE: f64 = 20.0;
/// About the width of a letter of the legend.
const LETTER: f64 = 7.4;
pub(crate) const MAX_LINES: usize = COLOURS.len();
/// A line with more points than this gets a marker on only some of them.
const MAX_MARKERS: usize = 80;

pub struct Chart {
    pub title: String,
    pub subtitle: String,
    /// Each axis has a title and a scale.
    pub x: (String, Scale),
    pub y: (String, Scale),
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Line {
    pub name: String,
    pub points: Vec<Point>,
    /// The low and high end of an interval at each point. It is empty for a line with no band.
    pub band: Vec<[f64; 2]>,
    /// Points that are only lower bounds. Each is drawn as an arrow, and the line does not pass through it.
    pub at_least: Vec<Point>,
    pub style: Style,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Style {
    #[default]
    Joined,
    /// Dashed and without markers, for a baseline or threshold to compare with.
    Reference,
    Dots,
    /// Markers with error bars and no line, for values that have no order.
    Intervals,
}

impl Line {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), ..Self::default() }
    }

    pub fn reference(name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        Self { style: Style::Reference, ..Self::new(name, points) }
    }

    fn draw_uncertainty<B: DrawingBackend>(&self, pen: &Pen<B>, number: usize, axes: &Axes) -> Drawn<B> {
        let colour = COLOURS[number % COLOURS.len()];
        let edge = |side: usize| {
            self.points.iter().zip(&self.band).map(move |(point, band)| axes.place((point.0, band[side])))
        };
        if self.style == Style::Intervals || self.band.len() == 1 {
            edge(0).zip(edge(1)).try_for_each(|(low, high)| pen.stroke(&[low, high], colour, 1.75, false))?;
        } else if !self.band.is_empty() {
            pen.fill(edge(0).chain(edge(1).rev()), colour.mix(0.18))?;
        }
        self.at_least.iter().map(|&point| axes.place(point)).try_for_each(|(x, y)| {
            // Runs with the same budget have the same bound, so their arrows are set apart.
            let x = x + if self.style == Style::Intervals { 0.0 } else { 5.0 * (number % 4) as f64 - 7.5 };
            pen.stroke(&[(x - 4.0, y), (x + 4.0, y)], colour, 1.5, false)?;
            pen.stroke(&[(x, y), (x, y - 13.0)], colour, 1.5, false)?;
            pen.stroke(&[(x - 4.0, y - 8.0), (x, y - 13.0), (x + 4.0, y - 8.0)], colour, 1.5, false)
        })
    }

    /// Draws the line through `points`. Its `number` in the chart selects the colour and the marker.
    fn draw<B: DrawingBackend>(
        &self,
        pen: &Pen<B>,
        number: usize,
        points: &[Point],
        markers: &[Point],
    ) -> Drawn<B> {
        let colour = COLOURS[number % COLOURS.len()];
        match self.style {
            Style::Reference => pen.stroke(points, FAINT_INK, 1.25, true),
            Style::Dots => {
                let side = if markers.len() > 1_000 { 2.0 } else { 3.0 };
                // Dots that would cover each other are drawn once.
                let grain = if markers.len() > 1_000 { side } else { 0.25 };
                let spots: BTreeSet<_> = markers
                    .iter()
                    .map(|(x, y)| ((x / grain).round() as i32, (y * 2.0).round() as i32))
                    .collect();
                spots.into_iter().try_for_each(|(x, y)| {
                    pen.square((f64::from(x) * grain, f64::from(y) / 2.0), side, colour.into())
                })
            }
            Style::Joined | Style::Intervals => {
                if self.style == Style::Joined {
                    pen.stroke(points, colour, 1.75, false)?;
                }
                let (corners, turn, radius) =
                    [(16, 0.0, 3.2), (4, 0.5, 4.0), (3, 0.0, 4.5), (4, 0.0, 4.2), (3, 0.5, 4.5)][number % 5];
                let angles = (0..corners)
                    .map(|corner| (f64::from(corner) + turn) * std::f64::consts::TAU / f64::from(corners));
                markers.iter().step_by(markers.len().div_ceil(MAX_MARKERS).max(1)).try_for_each(|(x, y)| {
                    pen.fill(
                        angles
                            .clone()
                            .map(|angle| (x + radius * libm::sin(angle), y - radius * libm::cos(angle))),
                        colour.into(),
                    )
                })
            }
        }
    }
}

/// A chart at one size.
struct Layout<'a> {
    chart: &'a Chart,
    width: f64,
    plot_height: f64,
    max_ticks: usize,
    /// Where the legend's rows start.
    legend_left: f64,
}

/// Logarithmic if the values are all positive and span more than a factor of 20.
pub(crate) fn scale_for(values: impl Iterator<Item = f64>) -> Scale {
    let (least, most) =
        values.fold((f64::MAX, 0.0f64), |(least, most), value| (least.min(value), most.max(value)));
    if least > 0.0 && most >= 20.0 * least { Scale::Log } else { Scale::Linear }
}

/// The axis for curves over episodes. If it is logarithmic it has no place for episode 0, which then leaves the curves.
pub(crate) fn episodes_axis(lines: &mut [Line]) -> (String, Scale) {
    let episodes = || lines.iter().flat_map(|line| &line.points).map(|point| point.0).filter(|&x| x > 0.0);
    let (scale, first) = (scale_for(episodes()), episodes().fold(f64::MAX, f64::min));
    let starts_at_zero = |line: &&mut Line| line.points.first().is_some_and(|point| point.0 == 0.0);
    for line in lines.iter_mut().filter(|line| scale == Scale::Log && starts_at_zero(line)) {
        if line.style == Style::Reference {
            line.points[0].0 = first;
        } else {
            line.points.remove(0);
            line.band.drain(..line.band.len().min(1));
        }
    }
    ("episodes".to_owned(), scale)
}

impl Chart {
    fn on_screen(&self) -> Layout<'_> {
        Layout { chart: self, width: 720.0, plot_height: 310.0, max_ticks: 7, legend_left: LEFT }
    }

    /// For one column of a paper.
    fn in_print(&self) -> Layout<'_> {
        Layout { chart: self, width: PRINT_WIDTH, plot_height: 200.0, max_ticks: 4, legend_left: 8.0 }
    }
}

impl Picture for Chart {
    fn size(&self) -> (f64, f64) {
        self.on_screen().size()
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        self.on_screen().draw(pen)
    }

    fn narrow_svg(&self) -> Result<String> {
        self.in_print().narrow_svg()
    }

    fn pdf(&self) -> Result<Vec<u8>> {
        self.in_print().pdf()
    }
}

impl Layout<'_> {
    fn name(&self, line: &Line) -> String {
        shortened(&line.name, ((self.width - self.legend_left - 32.0) / LETTER) as usize)
    }

    /// Where each line's entry in the legend starts. A chart with one line has no legend.
    ///
    /// The entries fill rows above the plot. plotters' legend is one column inside it, which would hide curves.
    fn legend(&self) -> Vec<Point> {
        let (mut x, mut y) = (self.legend_left, LEGEND_TOP);
        let place = |line: &Line| {
            let width = 44.0 + LETTER * self.name(line).chars().count() as f64;
            if x > self.legend_left && x + width > self.width {
                (x, y) = (self.legend_left, y + LEGEND_LINE);
            }
            x += width;
            (x - width, y)
        };
        if self.chart.lines.len() > 1 { self.chart.lines.iter().map(place).collect() } else { Vec::new() }
    }

    fn plot_bottom(&self) -> f64 {
        self.legend().last().map_or(LEGEND_TOP - 6.0, |&(_, y)| y + LEGEND_LINE) + self.plot_height
    }

    fn axes<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B, Axes> {
        let Chart { x, y, lines, .. } = self.chart;
        let points = || lines.iter().flat_map(|line| line.points.iter().chain(&line.at_least));
        let bands = lines.iter().flat_map(|line| line.band.as_flattened()).copied();
        // An arrow needs room above its bound.
        let rise = if y.1 == Scale::Log { 1.6 } else { 1.1 };
        let arrows = lines.iter().flat_map(|line| &line.at_least).map(|point| point.1 * rise);
        let mut x = Axis::fit(&x.0, x.1.clone(), points().map(|point| point.0)).padded();
        let y =
            Axis::fit(&y.0, y.1.clone(), points().map(|point| point.1).chain(bands).chain(arrows)).padded();
        x.max_ticks = self.max_ticks;
        let bottom = self.plot_bottom();
        Axes::draw(pen, [(LEFT, bottom - self.plot_height), (self.width - 24.0, bottom)], &x, Some(&y))
    }
}

impl Picture for Layout<'_> {
    fn size(&self) -> (f64, f64) {
        (self.width, self.plot_bottom() + 56.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        let Chart { title, subtitle, lines, .. } = self.chart;
        pen.heading(title, subtitle, LEFT)?;
        for (number, (line, (x, y))) in lines.iter().zip(self.legend()).enumerate() {
            line.draw(pen, number, &[(x, y), (x + 26.0, y)], &[(x + 13.0, y)])?;
            pen.text(&self.name(line), (x + 32.0, y), 15.0, INK, HPos::Left)?;
        }
        let axes = self.axes(pen)?;
        lines.iter().enumerate().try_for_each(|(number, line)| line.draw_uncertainty(pen, number, &axes))?;
        lines.iter().enumerate().rev().try_for_each(|(number, line)| {
            let placed: Vec<_> = line.points.iter().map(|&point| axes.place(point)).collect();
            // What a logarithmic axis has no place for is marked at its start, and joined to nothing.
            let is_off_axis = |point: &&Point| self.chart.x.1 == Scale::Log && point.0 <= 0.0;
            let off_axis = line.points.iter().take_while(is_off_axis).count();
            line.draw(pen, number, &placed[if line.style == Style::Joined { off_axis } else { 0 }..], &placed)
        })
    }
}
