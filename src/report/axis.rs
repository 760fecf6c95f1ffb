//! An axis: its range, its ticks and their labels.

/// How an axis spaces and labels its values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    /// From 0 up.
    Linear,
    /// From 0 to 1, labelled in percent.
    Share,
    /// Over the positive values, with ticks at powers of ten.
    Log,
}

pub(super) struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    pub ticks: Vec<f64>,
}

impl Axis {
    pub fn fit(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        if scale == Scale::Log {
            return Self::logarithmic(values);
        }
        let most = values.filter(|value| value.is_finite()).fold(0.0, f64::max);
        let high = if scale == Scale::Share || most == 0.0 { 1.0 } else { most };
        let magnitude = libm::pow(10.0, libm::log10(high / 6.0).floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|step| step * magnitude)
            .into_iter()
            .find(|step| high / step <= 6.0)
            .unwrap_or(high);
        let ticks =
            (0..).map(|number| f64::from(number) * step).take_while(|&tick| tick <= high * 1.0001).collect();
        Self { scale, low: 0.0, high, ticks }
    }

    fn logarithmic(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values
            .filter(|&value| value > 0.0)
            .fold((f64::MAX, f64::MIN_POSITIVE), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low < high { (low, high) } else { (high.max(1.0) / 10.0, high.max(1.0)) };
        let powers = libm::log10(low).floor() as i32..=libm::log10(high).ceil() as i32;
        let steps: &[f64] = if high / low <= 1e3 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let ticks =
            powers.flat_map(|power| steps.iter().map(move |step| step * libm::pow(10.0, power.into())));
        Self {
            scale: Scale::Log,
            low,
            high,
            ticks: ticks.filter(|tick| (low * 0.9999..=high * 1.0001).contains(tick)).collect(),
        }
    }

    /// Where `value` lies, from 0 at the start of the axis to 1 at its end.
    pub fn place(&self, value: f64) -> f64 {
        let stretch =
            |value: f64| if self.scale == Scale::Log { libm::log(value.max(self.low)) } else { value };
        // The margin keeps a curve at the top of its range clear of the frame.
        ((stretch(value) - stretch(self.low)) / (stretch(self.high) - stretch(self.low))).clamp(0.0, 1.0)
            * 0.98
    }

    pub fn label(&self, tick: f64) -> String {
        let plain =
            |number: f64| format!("{number:.6}").trim_end_matches('0').trim_end_matches('.').to_owned();
        match tick {
            _ if self.scale == Scale::Share => format!("{:.0}%", tick * 100.0),
            1e9.. => format!("{} G", plain(tick / 1e9)),
            1e6.. => format!("{} M", plain(tick / 1e6)),
            1e3.. if self.high >= 1e5 => format!("{} k", plain(tick / 1e3)),
            1e3.. => crate::text::count(tick.round() as u64),
            _ => plain(tick),
        }
    }
}
