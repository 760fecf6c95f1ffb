//! How a report writes its figures. A figure and its interval always have the same digits.

use crate::statistics::{Bound, Contrast, Estimate};
use crate::study::analysis::Comparison;
use crate::study::metrics::Metric;
use arena::interval::wilson;
use games::text;

pub(super) const NO_FIGURE: &str = "n/a";

/// A count of runs, with Wilson's 95% interval for the share of seeds that it stands for.
pub(super) fn runs(some: usize, all: usize) -> String {
    if all == 0 {
        return NO_FIGURE.to_owned();
    }
    let [low, high] = wilson(some as f64 / all as f64, all as u64).map(|share| 100.0 * share);
    format!("{some} of {all} [{low:.0}%, {high:.0}%]")
}

/// One decimal. Only a score with no error reads 100.0, and only one with no success reads 0.0.
fn percentage(share: f64) -> String {
    let is_between = 0.0 < share && share < 1.0;
    format!("{:.1}", if is_between { (share * 100.0).clamp(0.1, 99.9) } else { share * 100.0 })
}

/// Writes numbers with the unit and the decimals that give `model` three significant digits.
fn like(model: f64, is_whole: bool) -> impl Fn(f64) -> String {
    let (unit, suffix) = if model >= 1e6 { (1e6, "M") } else { (1.0, "") };
    let decimals = match model / unit {
        _ if is_whole && unit == 1.0 => 0,
        scaled if scaled > 0.0 => (2.0 - libm::log10(scaled * 1.0005).floor()).max(0.0) as usize,
        _ => 0,
    };
    move |value| match decimals {
        0 => text::count((value / unit).round() as u64) + suffix,
        _ => format!("{:.decimals$}{suffix}", value / unit),
    }
}

fn with_interval(estimate: Option<Estimate>, unit: &str, write: impl Fn(f64) -> String) -> String {
    let Some(Estimate { value: Some(value), bound, low, high, sample }) = estimate else {
        return NO_FIGURE.to_owned();
    };
    let value = write(value) + unit;
    let figure = match (bound, low) {
        (Bound::AtLeast, _) => format!("≥ {value}"),
        (Bound::AtMost, _) => format!("≤ {value}"),
        (_, Some(low)) if Some(low) != high => {
            format!("{value} [{}, {}]", write(low), high.map_or("∞".to_owned(), &write))
        }
        _ => value,
    };
    figure + if sample.is_some() { " (sampled)" } else { "" }
}

pub(super) fn estimate(metric: &Metric, estimate: Option<Estimate>) -> String {
    if metric.is_share() {
        return with_interval(estimate, "%", percentage);
    }
    let model = estimate.and_then(|estimate| estimate.value).unwrap_or(0.0);
    with_interval(estimate, "", like(model, metric.is_count()))
}

/// A difference in percentage points, or a ratio.
pub(super) fn effect(comparison: &Comparison) -> String {
    let effect = comparison.paired.effect;
    match comparison.contrast {
        Contrast::Ratio => with_interval(Some(effect), "×", like(effect.value.unwrap_or(0.0), false)),
        _ => with_interval(Some(effect), "", |difference| match format!("{:+.1}", difference * 100.0) {
            zero if &zero[1..] == "0.0" => "0.0".to_owned(),
            signed => signed.replace('-', "−"),
        }),
    }
}

pub(super) fn probability(estimate: Estimate) -> String {
    with_interval(Some(estimate), "", |chance| format!("{chance:.2}"))
}

pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact([value, low, high]: [f64; 3]) -> Option<Estimate> {
        Some(Estimate {
            value: Some(value),
            bound: Bound::Exact,
            low: Some(low),
            high: Some(high),
            sample: None,
        })
    }

    #[test]
    fn a_figure_and_its_interval_have_the_same_digits() {
        assert_eq!(with_interval(exact([0.999_503, 0.82, 1.0]), "%", percentage), "99.9% [82.0, 100.0]");
        assert_eq!(with_interval(exact([1e-5, 0.0, 0.5]), "%", percentage), "0.1% [0.0, 50.0]");
        for (figures, is_whole, written) in [
            ([1.2e6, 9.8e5, 1.41e7], true, "1.20M [0.98M, 14.10M]"),
            ([97.5, 88.0, 1204.2], true, "98 [88, 1,204]"),
            ([1.0, 0.987, 12.0], false, "1.00 [0.99, 12.00]"),
            ([0.012_34, 0.009, 0.1], false, "0.0123 [0.0090, 0.1000]"),
        ] {
            assert_eq!(with_interval(exact(figures), "", like(figures[0], is_whole)), written);
        }
    }
}
