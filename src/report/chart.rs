//! Line charts as SVG and PNG. Lines differ in colour and in marker, so they survive greyscale print.

use std::path::Path;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
pub(crate) use super::axis::Scale;
use crate::error::{Error, Result};
use crate::files;

const ZOOM: f64 = 4.0;
const WIDTH: f64 = 720.0;
const PLOT_HEIGHT: f64 = 310.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 24.0;
const LEGEND_TOP: f64 = 72.0;
const LEGEND_LINE: f64 = 20.0;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(34, 34, 34);
const FAINT_INK: RGBColor = RGBColor(95, 95, 95);
const GRID: RGBColor = RGBColor(228, 228, 228);
/// As many as there are colours.
pub(crate) const MAX_LINES: usize = 9;
/// Okabe and Ito's palette, which readers with any common colour blindness can tell apart, and two more.
const COLOURS: [RGBColor; MAX_LINES] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
    RGBColor(136, 34, 85),
];
/// A line with more points than this gets a marker on only some of them.
const MAX_MARKERS: usize = 30;

pub(crate) struct Chart {
    pub title: String,
    pub subtitle: String,
    pub x: (String, Scale),
    pub y: (String, Scale),
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub(crate) struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// The low and high end of an interval at each point, or nothing.
    pub band: Vec<[f64; 2]>,
    /// Dashed and without markers, for a level to compare with.
    pub is_reference: bool,
}

impl Line {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), ..Self::default() }
    }

    pub fn reference(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { is_reference: true, ..Self::new(name, points) }
    }
}

type Drawn<B> = std::result::Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// Draws in the chart's own units on a backend that is [`ZOOM`] times as fine.
struct Pen<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    /// The bitmap backend sets text high by this share of its size.
    text_drop: f64,
}

impl<B: DrawingBackend> Pen<B> {
    fn pixel(&self, (x, y): (f64, f64)) -> (i32, i32) {
        ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32)
    }

    fn text(&self, words: &str, at: (f64, f64), size: f64, colour: RGBColor, anchor: HPos) -> Drawn<B> {
        let style = (FONT, size * ZOOM).into_font().color(&colour).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(words, &style, self.pixel((at.0, at.1 + size * self.text_drop)))
    }

    fn stroke(&self, points: &[(f64, f64)], colour: RGBColor, width: f64, dashed: bool) -> Drawn<B> {
        let pixels: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
        let style = colour.stroke_width((width * ZOOM) as u32);
        match dashed {
            true => self.area.draw(&plotters::element::DashedPathElement::new(
                pixels,
                (7.0 * ZOOM) as i32,
                (5.0 * ZOOM) as i32,
                style,
            )),
            false => self.area.draw(&PathElement::new(pixels, style)),
        }
    }

    fn fill(&self, points: impl Iterator<Item = (f64, f64)>, colour: RGBAColor) -> Drawn<B> {
        self.area
            .draw(&Polygon::new(points.map(|point| self.pixel(point)).collect::<Vec<_>>(), colour.filled()))
    }

    fn marker(&self, (x, y): (f64, f64), shape: usize, colour: RGBColor) -> Drawn<B> {
        let (corners, turn, radius) =
            [(16, 0.0, 3.2), (4, 0.5, 4.0), (3, 0.0, 4.5), (4, 0.0, 4.2), (3, 0.5, 4.5)][shape % 5];
        let angles = (0..corners)
            .map(|corner| (f64::from(corner) + turn) * std::f64::consts::TAU / f64::from(corners));
        self.fill(
            angles.map(|angle| (x + radius * libm::sin(angle), y - radius * libm::cos(angle))),
            colour.into(),
        )
    }

    /// A line with its markers, styled by its number in the chart.
    fn series(&self, line: &Line, number: usize, points: &[(f64, f64)], markers: &[(f64, f64)]) -> Drawn<B> {
        if line.is_reference {
            return self.stroke(points, FAINT_INK, 1.25, true);
        }
        let colour = COLOURS[number % COLOURS.len()];
        self.stroke(points, colour, 1.75, false)?;
        markers
            .iter()
            .step_by(markers.len().div_ceil(MAX_MARKERS).max(1))
            .try_for_each(|&at| self.marker(at, number, colour))
    }
}

impl Chart {
    /// Writes `name.svg` and `name.png` into `folder`.
    pub fn save(&self, folder: &Path, name: &str) -> Result<()> {
        files::write(&folder.join(format!("{name}.svg")), self.svg()?)?;
        files::write(&folder.join(format!("{name}.png")), self.png()?)
    }

    pub fn svg(&self) -> Result<String> {
        // The backend rounds to whole units, so it draws large and the `viewBox` scales it back.
        let (mut svg, (width, height)) = (String::new(), self.size());
        self.draw(SVGBackend::with_string(&mut svg, (width, height)), 0.0).map_err(failed)?;
        let sized = |width, height| format!("width=\"{width}\" height=\"{height}\"");
        Ok(svg.replacen(&sized(width, height), &sized(width / ZOOM as u32, height / ZOOM as u32), 1))
    }

    fn png(&self) -> Result<Vec<u8>> {
        // The backend does not smooth edges, so it draws at twice the size and pixels are averaged.
        let (width, height) = self.size();
        let mut fine = vec![0; width as usize * height as usize * 3];
        self.draw(BitMapBackend::with_buffer(&mut fine, (width, height)), 0.14).map_err(failed)?;
        let mut pixels = Vec::with_capacity(fine.len() / 4);
        for rows in fine.chunks_exact(width as usize * 6) {
            let (upper, lower) = rows.split_at(width as usize * 3);
            for (a, b) in upper.as_chunks::<6>().0.iter().zip(lower.as_chunks::<6>().0) {
                pixels.extend([0, 1, 2].map(|c| {
                    (([a[c], a[c + 3], b[c], b[c + 3]].map(u16::from).iter().sum::<u16>()) / 4) as u8
                }));
            }
        }
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width / 2, height / 2);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).map_err(failed)?;
        Ok(bytes)
    }

    fn size(&self) -> (u32, u32) {
        ((WIDTH * ZOOM) as u32, ((self.plot_top() + PLOT_HEIGHT + 56.0) * ZOOM) as u32)
    }

    /// Where each line's entry in the legend starts. A lone line needs none.
    fn legend(&self) -> Vec<(f64, f64)> {
        let (mut x, mut y) = (LEFT, LEGEND_TOP);
        let place = |line: &Line| {
            let width = 48.0 + 7.0 * shortened(&line.name, 60).chars().count() as f64;
            if x > LEFT && x + width > WIDTH {
                (x, y) = (LEFT, y + LEGEND_LINE);
            }
            x += width;
            (x - width, y)
        };
        if self.lines.len() > 1 { self.lines.iter().map(place).collect() } else { Vec::new() }
    }

    fn plot_top(&self) -> f64 {
        self.legend().last().map_or(LEGEND_TOP - 6.0, |&(_, y)| y + LEGEND_LINE)
    }

    fn draw<B: DrawingBackend>(&self, backend: B, text_drop: f64) -> Drawn<B> {
        static FONT_LOADED: Once = Once::new();
        // If this fails, so does the first text, with an error of its own.
        FONT_LOADED.call_once(|| {
            drop(plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular()))
        });
        let pen = Pen { area: backend.into_drawing_area(), text_drop };
        pen.area.fill(&WHITE)?;
        pen.text(&shortened(&self.title, 64), (LEFT, 22.0), 20.0, INK, HPos::Left)?;
        pen.text(&shortened(&self.subtitle, 96), (LEFT, 46.0), 14.0, FAINT_INK, HPos::Left)?;
        for (number, (line, (x, y))) in self.lines.iter().zip(self.legend()).enumerate() {
            pen.series(line, number, &[(x, y), (x + 26.0, y)], &[(x + 13.0, y)])?;
            pen.text(&shortened(&line.name, 60), (x + 32.0, y), 15.0, INK, HPos::Left)?;
        }
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let bands = self.lines.iter().flat_map(|line| line.band.as_flattened()).copied();
        let x_axis = Axis::fit(self.x.1, points().map(|point| point.0));
        let y_axis = Axis::fit(self.y.1, points().map(|point| point.1).chain(bands));
        let bottom = self.plot_top() + PLOT_HEIGHT;
        let place = |x: f64, y: f64| {
            (LEFT + x_axis.place(x) * (RIGHT - LEFT), bottom - y_axis.place(y) * PLOT_HEIGHT)
        };
        self.draw_axes(&pen, [&x_axis, &y_axis], bottom, place)?;
        for (number, line) in self.lines.iter().enumerate().filter(|(_, line)| !line.band.is_empty()) {
            let edge = |side: usize| {
                line.points.iter().zip(&line.band).map(move |(point, band)| place(point.0, band[side]))
            };
            pen.fill(edge(0).chain(edge(1).rev()), COLOURS[number % COLOURS.len()].mix(0.18))?;
        }
        for (number, line) in self.lines.iter().enumerate().rev() {
            let placed: Vec<_> = line.points.iter().map(|&(x, y)| place(x, y)).collect();
            pen.series(line, number, &placed, &placed)?;
        }
        pen.area.present()
    }

    fn draw_axes<B: DrawingBackend>(
        &self,
        pen: &Pen<B>,
        [x_axis, y_axis]: [&Axis; 2],
        bottom: f64,
        place: impl Fn(f64, f64) -> (f64, f64),
    ) -> Drawn<B> {
        for &tick in &y_axis.ticks {
            let y = place(0.0, tick).1;
            pen.stroke(&[(LEFT, y), (RIGHT, y)], GRID, 1.0, false)?;
            pen.text(&y_axis.label(tick), (LEFT - 8.0, y), 14.0, INK, HPos::Right)?;
        }
        for &tick in &x_axis.ticks {
            let x = place(tick, 0.0).0;
            pen.stroke(&[(x, bottom), (x, bottom + 5.0)], INK, 1.0, false)?;
            pen.text(&x_axis.label(tick), (x, bottom + 16.0), 14.0, INK, HPos::Center)?;
        }
        pen.stroke(&[(LEFT, bottom - PLOT_HEIGHT), (LEFT, bottom), (RIGHT, bottom)], INK, 1.0, false)?;
        pen.text(&self.x.0, ((LEFT + RIGHT) / 2.0, bottom + 39.0), 15.0, INK, HPos::Center)?;
        let upright = (FONT, 15.0 * ZOOM).into_font().transform(FontTransform::Rotate270).color(&INK);
        pen.area.draw_text(
            &self.y.0,
            &upright.pos(Pos::new(HPos::Center, VPos::Center)),
            pen.pixel((16.0, bottom - PLOT_HEIGHT / 2.0)),
        )
    }
}

/// Text that fits, with its middle left out if need be.
fn shortened(words: &str, longest: usize) -> String {
    let letters: Vec<char> = words.chars().filter(|letter| !letter.is_control()).collect();
    match letters.len().checked_sub(longest) {
        Some(excess @ 1..) => {
            letters[..longest / 3].iter().chain(&['…']).chain(&letters[longest / 3 + excess + 1..]).collect()
        }
        _ => letters.into_iter().collect(),
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("cannot draw a plot: {cause}"))
}
