//! Statistics over seeds, following Agarwal et al., "Deep reinforcement learning at the edge of the
//! statistical precipice" (2021), and extended to runs that ended before reaching their threshold.
//!
//! Such a run is known only to cost more than it had spent. Each statistic is therefore worked out
//! with it at that cost and at infinity, which bounds the true figure from both sides.

use serde::Serialize;

use games::rng::Rng;

pub(crate) const RESAMPLES: usize = 2_000;
/// A corrected p-value below this is called significant.
pub(crate) const SIGNIFICANCE: f64 = 0.05;

/// One run's figure. If `censored`, the true one is greater than `value`.
#[derive(Debug, Clone, Copy)]
pub struct Observation {
    pub value: f64,
    pub censored: bool,
}

impl Observation {
    pub fn exact(value: f64) -> Self {
        Self { value, censored: false }
    }

    fn ceiling(self) -> f64 {
        if self.censored { f64::INFINITY } else { self.value }
    }

    /// The true figure is not below this.
    fn floor(self) -> f64 {
        if self.censored { self.value.next_up() } else { self.value }
    }

    fn is_surely_below(self, other: Self) -> bool {
        self.ceiling() < other.floor()
    }
}

/// What is known of an estimate, given the censored runs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bound {
    /// Censoring does not affect it.
    Exact,
    /// The true figure is this or more.
    AtLeast,
    /// The true figure is this or less.
    AtMost,
    /// The true figure could be anything.
    Unknown,
}

/// A figure and its 95% percentile bootstrap interval. None stands for unbounded or undefined.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: Option<f64>,
    /// Whether runs that never reached the threshold make it only a bound.
    pub bound: Bound,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
    /// If the runs were scored on samples of positions, the size of the smallest.
    pub sample: Option<u64>,
}

/// How a figure is compared with the baseline's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Contrast {
    /// For scores, where more is better.
    Difference,
    /// For costs, where less is better.
    Ratio,
    /// For error rates, where less is better.
    #[serde(rename = "difference")]
    DifferenceInErrors,
    /// For a yes or no, where yes is better. Trimming would hide up to a quarter of the failures, so none is done.
    DifferenceOfMeans,
}

impl Contrast {
    pub fn less_is_better(self) -> bool {
        matches!(self, Self::Ratio | Self::DifferenceInErrors)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Paired {
    /// The difference or ratio of the two interquartile means.
    pub effect: Estimate,
    /// The chance that a run beats an independent run of the baseline, with a tie counting half.
    pub probability_of_improvement: Estimate,
    /// The seeds on which it did better and worse than the baseline did on the same seed.
    pub better: usize,
    pub worse: usize,
    /// The p-value of the two-sided exact sign test on those counts.
    pub p_value: f64,
}

/// Values in ascending order, each with its seed's index. A bootstrap resample is a count for each seed, so it
/// needs no sorting.
struct Sorted(Vec<(f64, usize)>);

impl Sorted {
    fn new(observations: &[Observation], value: impl Fn(Observation) -> f64) -> Self {
        let mut sorted: Vec<_> =
            observations.iter().map(|&observation| value(observation)).zip(0..).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(sorted)
    }

    /// The mean without the `trimmed` lowest and the `trimmed` highest.
    fn trimmed_mean(&self, counts: &[u32], trimmed: usize) -> f64 {
        let (first, end) = (trimmed as u32, (counts.len() - trimmed) as u32);
        // Summed as offsets from the first value kept, so that equal values give exactly that value.
        let (mut seen, mut origin, mut sum) = (0, None, 0.0);
        for &(value, place) in &self.0 {
            let kept = (seen + counts[place]).clamp(first, end) - seen.clamp(first, end);
            seen += counts[place];
            if kept > 0 && value.is_infinite() {
                return value;
            } else if kept > 0 {
                sum += f64::from(kept) * (value - *origin.get_or_insert(value));
            }
        }
        origin.unwrap_or(0.0) + sum / f64::from(end - first)
    }

    /// Of all pairs of one value from each, how many have this one's strictly lower.
    fn pairs_below(&self, other: &Self, counts: &[u32]) -> f64 {
        let (mut own, mut below, mut pairs) = (self.0.iter().peekable(), 0, 0);
        for &(value, place) in &other.0 {
            while let Some(&(_, passed)) = own.next_if(|(own_value, _)| *own_value < value) {
                below += u64::from(counts[passed]);
            }
            pairs += below * u64::from(counts[place]);
        }
        pairs as f64
    }
}

/// The least and the most that the trimmed mean of a resample can be.
fn range_of_mean(observations: &[Observation], trimmed: usize) -> impl Fn(&[u32]) -> [f64; 2] {
    let values = Sorted::new(observations, |observation| observation.value);
    let ceilings = observations
        .iter()
        .any(|observation| observation.censored)
        .then(|| Sorted::new(observations, Observation::ceiling));
    move |counts| {
        let least = values.trimmed_mean(counts, trimmed);
        [least, ceilings.as_ref().map_or(least, |ceilings| ceilings.trimmed_mean(counts, trimmed))]
    }
}

/// Resamples `seeds` seeds with a fixed stream. `statistic` gives the least and the most that it can be.
fn bootstrap(seeds: usize, statistic: impl Fn(&[u32]) -> [f64; 2]) -> Estimate {
    let (mut counts, mut rng) = (vec![1; seeds], Rng::new(0));
    let [least, most] = statistic(&counts);
    let finite = |value: f64| Some(value).filter(|value| value.is_finite());
    let (value, bound) = match (finite(least), finite(most)) {
        (Some(least), Some(most)) if least == most => (Some(least), Bound::Exact),
        (Some(least), _) if least > 0.0 => (Some(least), Bound::AtLeast),
        (_, Some(most)) => (Some(most), Bound::AtMost),
        _ => (None, Bound::Unknown),
    };
    // One seed says nothing about the spread.
    if seeds < 2 {
        return Estimate { value, bound, low: None, high: None, sample: None };
    }
    let resample = |_| {
        counts.fill(0);
        (0..seeds).for_each(|_| counts[rng.below(seeds)] += 1);
        let [least, most] = statistic(&counts);
        // An undefined ratio could be anything.
        (
            if least.is_nan() { f64::NEG_INFINITY } else { least },
            if most.is_nan() { f64::INFINITY } else { most },
        )
    };
    let (mut lows, mut highs): (Vec<f64>, Vec<f64>) = (0..RESAMPLES).map(resample).unzip();
    let tail = RESAMPLES / 40;
    let low = *lows.select_nth_unstable_by(tail - 1, f64::total_cmp).1;
    let high = *highs.select_nth_unstable_by(RESAMPLES - tail, f64::total_cmp).1;
    Estimate { value, bound, low: finite(low), high: finite(high), sample: None }
}

/// The mean without the lowest and the highest quarter, each rounded down. There must be an observation.
pub(crate) fn interquartile_mean(observations: &[Observation]) -> Estimate {
    bootstrap(observations.len(), range_of_mean(observations, observations.len() / 4))
}

pub(crate) fn mean(observations: &[Observation]) -> Estimate {
    bootstrap(observations.len(), range_of_mean(observations, 0))
}

/// Compares two lists of the same seeds in the same order. Seeds are resampled as pairs.
pub(crate) fn compare(own: &[Observation], baseline: &[Observation], contrast: Contrast) -> Paired {
    let trimmed = if contrast == Contrast::DifferenceOfMeans { 0 } else { own.len() / 4 };
    let (own_range, baseline_range) = (range_of_mean(own, trimmed), range_of_mean(baseline, trimmed));
    let effect = bootstrap(own.len(), |counts| {
        let ([own_least, own_most], [least, most]) = (own_range(counts), baseline_range(counts));
        match contrast {
            Contrast::Difference | Contrast::DifferenceInErrors | Contrast::DifferenceOfMeans => {
                [own_least - most, own_most - least]
            }
            Contrast::Ratio => [own_least / most, own_most / least],
        }
    });
    // From here on, it is an improvement for `lower` to be below `higher`.
    let (lower, higher) = if contrast.less_is_better() { (own, baseline) } else { (baseline, own) };
    let [[lower_floors, lower_ceilings], [higher_floors, higher_ceilings]] = [lower, higher]
        .map(|side| [Sorted::new(side, Observation::floor), Sorted::new(side, Observation::ceiling)]);
    let probability_of_improvement = bootstrap(own.len(), |counts| {
        let lead = lower_ceilings.pairs_below(&higher_floors, counts)
            - higher_ceilings.pairs_below(&lower_floors, counts);
        [0.5 + 0.5 * lead / (counts.len() as f64).powi(2); 2]
    });
    let wins = |a: &[Observation], b: &[Observation]| {
        a.iter().zip(b).filter(|(a, b)| a.is_surely_below(**b)).count()
    };
    let (better, worse) = (wins(lower, higher), wins(higher, lower));
    Paired { effect, probability_of_improvement, better, worse, p_value: sign_test(better, worse) }
}

pub(crate) fn sign_test(better: usize, worse: usize) -> f64 {
    let trials = (better + worse) as f64;
    let log_choose =
        |k: f64| libm::lgamma(trials + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(trials - k + 1.0);
    let tail: f64 = (0..=better.min(worse))
        .map(|k| libm::exp(log_choose(k as f64) - trials * std::f64::consts::LN_2))
        .sum();
    (2.0 * tail).min(1.0)
}

/// Holm's step-down adjustment, which controls the family-wise error rate.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut largest) = (vec![0.0; p_values.len()], 0.0f64);
    for (rank, place) in order.into_iter().enumerate() {
        largest = largest.max((p_values.len() - rank) as f64 * p_values[place]);
        adjusted[place] = largest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests;
