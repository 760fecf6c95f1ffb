//! A chart's axes. This file chooses their ranges and number formats, and plotters draws them.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::canvas::{Drawn, GRID, INK, Pen, Point, font, pixel, pixels, shortened, unzoomed};

/// Axes reach this share past their data, which keeps a curve at its maximum clear of the edge.
const HEADROOM: f64 = 0.02;
/// The room for tick labels and the title, below a plot and to its left.
const X_LABEL_AREA: f64 = 48.0;
const Y_LABEL_AREA: f64 = 68.0;

/// How an axis spaces and labels its values.
#[derive(Debug, Clone, PartialEq)]
pub enum Scale {
    /// Evenly spaced, and always including 0.
    Linear,
    /// From 0 to 1, labelled in percent.
    Share,
    /// Logarithmic, over the positive values. Any other value is drawn at the start of the axis.
    Log,
    /// The values 0, 1 and so on stand for these names.
    Named(Vec<String>),
}

/// One type for every scale, since plotters has a type for each and our charts choose at run time.
#[derive(Clone)]
pub(super) struct Axis {
    title: String,
    scale: Scale,
    low: f64,
    high: f64,
    pub max_ticks: usize,
}

impl Axis {
    /// An axis that covers `values`.
    pub fn fit(title: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = values
            .into_iter()
            .filter(|&value| value.is_finite() && (scale != Scale::Log || value > 0.0))
            .fold((f64::MAX, 0.0f64), |(least, most), value| (least.min(value), most.max(value)));
        let (low, high) = match &scale {
            Scale::Named(names) => (-0.5, names.len() as f64 - 0.5),
            Scale::Log if least < most => (least, most),
            Scale::Log if most > 0.0 => (most / 10.0, most),
            Scale::Log => (1.0, 10.0),
            Scale::Linear if least.min(0.0) < most => (least.min(0.0), most),
            Scale::Linear | Scale::Share => (0.0, 1.0),
        };
        let high = match scale {
            Scale::Named(_) => high,
            Scale::Log => high * libm::pow(high / low, HEADROOM),
            Scale::Linear | Scale::Share => high + (high - low) * HEADROOM,
        };
        Self { title: shortened(title, 64), scale, low, high: high.min(f64::MAX), max_ticks: 7 }
    }

    /// Moves the start back a little, so that a marker there is clear of the other axis.
    pub fn padded(mut self) -> Self {
        if self.scale == Scale::Log {
            self.low /= libm::pow(self.high / self.low, HEADROOM);
        }
        self
    }

    /// Ticks at 1, 2 and 5 times the powers of ten, or at the powers alone on a long axis. plotters starts
    /// at the first power of ten in the range, so it would give an axis from 20 to 900 a single tick.
    fn log_ticks(&self) -> Vec<f64> {
        let powers = libm::log10(self.low).floor() as i32..=libm::log10(self.high).ceil() as i32;
        let in_range = |multiples: &[f64]| {
            let ticks = powers.clone().flat_map(|power| {
                multiples.iter().map(move |multiple| multiple * libm::pow(10.0, power.into()))
            });
            Vec::from_iter(ticks.filter(|tick| (self.low * 0.9999..=self.high).contains(tick)))
        };
        match in_range(&[1.0, 2.0, 5.0]) {
            ticks if ticks.len() < 2 => RangedCoordf64::from(self.range()).key_points(self.max_ticks),
            ticks if ticks.len() <= self.max_ticks + 2 => ticks,
            _ => {
                let powers = in_range(&[1.0]);
                powers.iter().copied().step_by(powers.len().div_ceil(self.max_ticks + 1).max(1)).collect()
            }
        }
    }

    fn label(&self, tick: f64) -> String {
        let plain =
            |number: f64| format!("{number:.6}").trim_end_matches('0').trim_end_matches('.').to_owned();
        if let Scale::Named(names) = &self.scale {
            return shortened(&names[tick as usize], (7 * self.max_ticks / names.len()).max(4));
        }
        match tick {
            _ if self.scale == Scale::Share => format!("{:.0}%", tick * 100.0),
            ..-1e-6 => format!("-{}", self.label(-tick)),
            1e12.. => format!("{tick:.0e}"),
            1e9.. => format!("{} G", plain(tick / 1e9)),
            1e6.. => format!("{} M", plain(tick / 1e6)),
            1e3.. if self.high >= 1e5 => format!("{} k", plain(tick / 1e3)),
            1e3.. => games::text::count(tick.round() as u64),
            _ => plain(tick.abs()),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }

    fn map(&self, value: &f64, ends: (i32, i32)) -> i32 {
        let value = value.clamp(self.low, self.high);
        match self.scale {
            Scale::Log => LogCoord::from(self.range().log_scale()).map(&value, ends),
            Scale::Linear | Scale::Share | Scale::Named(_) => {
                RangedCoordf64::from(self.range()).map(&value, ends)
            }
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match &self.scale {
            _ if hint.weight().allow_light_points() => Vec::new(),
            Scale::Named(names) => (0..names.len()).map(|place| place as f64).collect(),
            Scale::Log => self.log_ticks(),
            Scale::Linear | Scale::Share => RangedCoordf64::from(self.range()).key_points(self.max_ticks),
        }
    }
}

/// The rectangle of a picture that holds the data, with its axes.
pub(super) struct Axes(Cartesian2d<Axis, Axis>);

impl Axes {
    /// Draws the axes and the grid of the rectangle between two corners. With no `y` axis the grid lines are
    /// vertical, for a plot that has a row for each item.
    pub fn draw<B: DrawingBackend>(
        pen: &Pen<B>,
        [(left, top), (right, bottom)]: [Point; 2],
        x: &Axis,
        y: Option<&Axis>,
    ) -> Drawn<B, Self> {
        let y_label_area = y.map_or(0.0, |_| Y_LABEL_AREA);
        let area = pen.area.clone().shrink(
            pixel((left - y_label_area, top)),
            pixel((right - left + y_label_area, bottom - top + X_LABEL_AREA)),
        );
        let rows = Axis::fit("", Scale::Linear, []);
        let mut chart = ChartBuilder::on(&area)
            .x_label_area_size(pixels(X_LABEL_AREA))
            .y_label_area_size(pixels(y_label_area))
            .build_cartesian_2d(x.clone(), y.unwrap_or(&rows).clone())?;
        let (x_label, y_label) = (|&tick: &f64| x.label(tick), |&tick: &f64| y.unwrap_or(&rows).label(tick));
        let mut mesh = chart.configure_mesh();
        match y {
            Some(y) => mesh.disable_x_mesh().y_desc(&y.title),
            None => mesh.disable_y_mesh(),
        };
        mesh.x_desc(&x.title)
            .x_label_formatter(&x_label)
            .y_label_formatter(&y_label)
            .y_label_offset(pixels(14.0 * pen.text_drop))
            .label_style(font(14.0).color(&INK))
            .axis_desc_style(font(15.0).color(&INK))
            .axis_style(INK.stroke_width(pixels(1.0) as u32))
            .bold_line_style(GRID.stroke_width(pixels(1.0) as u32))
            .set_all_tick_mark_size(pixels(4.5))
            .draw()?;
        Ok(Self(chart.as_coord_spec().clone()))
    }

    /// Where a data point lies in the picture.
    pub fn place(&self, point: Point) -> Point {
        unzoomed(self.0.translate(&point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, values: &[f64]) -> String {
        let axis = Axis::fit("", scale, values.iter().copied());
        let ticks = axis.key_points(plotters::coord::ranged1d::BoldPoints(axis.max_ticks));
        games::text::join(ticks.into_iter().map(|tick| axis.label(tick)), " | ")
    }

    #[test]
    fn every_scale_has_round_ticks_across_its_data() {
        assert_eq!(labels(Scale::Share, &[0.3]), "0% | 20% | 40% | 60% | 80% | 100%");
        assert_eq!(labels(Scale::Linear, &[-1200.0, 1000.0]), "-1,000 | -500 | 0 | 500 | 1,000");
        assert_eq!(labels(Scale::Log, &[0.0, 20.0, 900.0]), "20 | 50 | 100 | 200 | 500");
        assert_eq!(labels(Scale::Log, &[1e3, 1e7]), "1 k | 10 k | 100 k | 1 M | 10 M");
    }

    #[test]
    fn an_axis_with_one_value_or_none_still_has_ticks() {
        assert_eq!(labels(Scale::Log, &[0.01]), "0.001 | 0.002 | 0.005 | 0.01");
        assert_eq!(labels(Scale::Log, &[]), "1 | 2 | 5 | 10");
        assert_eq!(labels(Scale::Linear, &[0.0, f64::NAN]), "0 | 0.2 | 0.4 | 0.6 | 0.8 | 1");
    }
}
