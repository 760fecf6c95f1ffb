//! A picture of the vector that a network has learned for each pile size.

use plotters::prelude::{Color, DrawingBackend, RGBColor};
use plotters::style::text_anchor::HPos;

use super::canvas::{COLOURS, Drawn, FAINT_INK, INK, Pen, Picture};
use agents::net::{Network, Tensor};

const WIDTH: f64 = 720.0;
const LEFT: f64 = 60.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 90.0;
const ROW: f64 = 17.0;
const BARS: f64 = 44.0;
const MAX_UNITS: usize = 64;
const MAX_SIZES: usize = 32;

pub(crate) struct PileVectors {
    subtitle: String,
    /// Each unit's entry for every size from 1, and its weight in the value head as a share of the largest.
    units: Vec<(Vec<f32>, f32)>,
    sizes: usize,
    /// The magnitude that gets the full colour.
    scale: f32,
}

impl PileVectors {
    /// Shows the units that weigh most in the value, heaviest first. Those with half the weight of
    /// the heaviest or more are ordered by their signs, so that a pattern among them shows.
    pub fn of(network: &Network, subtitle: String) -> Self {
        let (shape, sizes) = (network.shape(), network.shape().largest_pile.min(MAX_SIZES));
        let head = &network.weights()[shape.range(Tensor::Value)];
        let heaviest = head.iter().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
        let entries =
            |unit: usize| Vec::from_iter((1..=sizes).map(|size| network.vector_of_size(size)[unit]));
        let mut units: Vec<_> =
            head.iter().enumerate().map(|(unit, weight)| (entries(unit), weight.abs() / heaviest)).collect();
        units.sort_by(|a, b| b.1.total_cmp(&a.1));
        units.truncate(MAX_UNITS);
        let heavy = units.partition_point(|(_, weight)| *weight >= 0.5);
        units[..heavy].sort_by_key(|(entries, _)| Vec::from_iter(entries.iter().map(|&entry| entry < 0.0)));
        let scale =
            units.iter().flat_map(|(entries, _)| entries).fold(1.0f32, |most, entry| most.max(entry.abs()));
        Self { subtitle, units, sizes, scale }
    }
}

/// Dark blue for -1 and a light orange for 1, which differ in greyscale too.
fn shade(share: f32) -> RGBColor {
    let RGBColor(red, green, blue) = if share < 0.0 { RGBColor(0, 70, 125) } else { COLOURS[4] };
    let mix = |full: u8| (255.0 - share.abs() * f32::from(255 - full)) as u8;
    RGBColor(mix(red), mix(green), mix(blue))
}

impl Picture for PileVectors {
    fn size(&self) -> (f64, f64) {
        (WIDTH, TOP + ROW * self.sizes as f64 + BARS + 44.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        pen.heading("The vector learned for each pile size", &self.subtitle, LEFT)?;
        for (place, share) in [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().enumerate() {
            let x = LEFT + 6.0 + 70.0 * place as f64;
            pen.square((x, 70.0), 13.0, FAINT_INK.mix(0.4))?;
            pen.square((x, 70.0), 12.0, shade(share).into())?;
            pen.text(&format!("{:.1}", share * self.scale), (x + 11.0, 70.0), 14.0, INK, HPos::Left)?;
        }
        let (column, bottom) = ((RIGHT - LEFT) / self.units.len() as f64, TOP + ROW * self.sizes as f64);
        for (unit, (entries, weight)) in self.units.iter().enumerate() {
            let [left, right] = [0.04, 0.96].map(|edge| LEFT + column * (unit as f64 + edge));
            for (row, entry) in entries.iter().enumerate() {
                let top = TOP + ROW * row as f64;
                pen.rectangle((left, top), (right, top + ROW - 1.0), shade(entry / self.scale).into())?;
            }
            let height = (BARS - 8.0) * f64::from(*weight);
            pen.rectangle((left, bottom + BARS - height), (right, bottom + BARS), FAINT_INK.into())?;
        }
        for size in 1..=self.sizes {
            pen.text(
                &size.to_string(),
                (LEFT - 8.0, TOP + ROW * (size as f64 - 0.5)),
                14.0,
                INK,
                HPos::Right,
            )?;
        }
        pen.upright_text("pile size", (16.0, (TOP + bottom) / 2.0), 15.0)?;
        let caption = "hidden units; each bar shows the magnitude of the unit's weight in the value head";
        pen.text(caption, ((LEFT + RIGHT) / 2.0, bottom + BARS + 20.0), 15.0, INK, HPos::Center)
    }
}
