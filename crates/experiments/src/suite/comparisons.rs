//! Intervals and paired tests that take in both the positions and the seeds, by the studies' statistics.

use super::entrants::{Entrant, EntrantKind};
use super::results::{BASELINE, RowComparison, SuiteResults, TaskResults, TaskScore};
use crate::statistics::{self, Contrast, Estimate, Observation};

fn observed(values: &[f64]) -> Vec<Observation> {
    values.iter().copied().map(Observation::exact).collect()
}

/// How far an interval reaches below and above its estimate.
fn reach(Estimate { value, low, high, .. }: Estimate) -> [f64; 2] {
    [value.zip(low), high.zip(value)].map(|ends| ends.map_or(0.0, |(above, below)| above - below))
}

/// The two sources of error are taken as independent, so their reaches add in squares (Zou and Donner, 2008).
fn widened(value: f64, [one, other]: [[f64; 2]; 2]) -> [f64; 2] {
    [value - libm::hypot(one[0], other[0]), value + libm::hypot(one[1], other[1])]
}

/// The interval over the positions, widened by that over the seeds.
pub(super) fn over_seeds(accuracy: f64, [low, high]: [f64; 2], seeds: &[f64]) -> [f64; 2] {
    let reaches = [[accuracy - low, high - accuracy], reach(statistics::mean(&observed(seeds)))];
    widened(accuracy, reaches).map(|end| end.clamp(0.0, 1.0))
}

/// A difference must show over the blocks of positions and, if either row learns, over the seeds that both have.
fn compare(task: &TaskResults, rows: [&Entrant; 2]) -> Option<RowComparison> {
    let [own, other] = [task.scores.get(&rows[0].name)?, task.scores.get(&rows[1].name)?];
    if own.blocks.is_empty() || own.blocks.len() != other.blocks.len() {
        return None;
    }
    let paired = |[own, other]: [Vec<f64>; 2]| {
        statistics::compare(&observed(&own), &observed(&other), Contrast::DifferenceOfMeans)
    };
    let by_block = paired([own.blocks.clone(), other.blocks.clone()]);
    let learners = rows.iter().zip([own, other]).filter(|(row, _)| row.kind.learns());
    let seeds = learners.map(|(_, score)| score.seeds.len()).min();
    let first = |score: &TaskScore, count| Vec::from_iter(score.seeds.iter().copied().cycle().take(count));
    let by_seed = seeds.map(|count| paired([first(own, count), first(other, count)]));
    let difference = own.accuracy - other.accuracy;
    Some(RowComparison {
        entrant: rows[0].name.clone(),
        against: rows[1].name.clone(),
        task: task.name.clone(),
        difference,
        interval: widened(
            difference,
            [reach(by_block.effect), by_seed.map_or([0.0; 2], |seeds| reach(seeds.effect))],
        ),
        seeds: seeds.map(|count| count as u64),
        p_value: by_seed.map_or(0.0, |seeds| seeds.p_value).max(by_block.p_value),
    })
}

impl SuiteResults {
    /// Sets each of the user's rows against the best control, the best baseline and the user's earlier rows. Holm's
    /// correction is over the tasks of each such comparison.
    pub(super) fn compare_rows(&self) -> Vec<RowComparison> {
        let best = |task: &TaskResults, is_control: bool| {
            let kind = |row: &&Entrant| match is_control {
                true => row.kind == EntrantKind::Control,
                false => row.name.starts_with(BASELINE),
            };
            let scored =
                self.entrants.iter().filter(kind).filter_map(|row| Some((row, task.scores.get(&row.name)?)));
            scored.max_by(|one, other| one.1.accuracy.total_cmp(&other.1.accuracy)).map(|(row, _)| row)
        };
        let (own, mut all) =
            (Vec::from_iter(self.entrants.iter().filter(|row| !row.is_shipped())), Vec::new());
        for (place, &row) in own.iter().enumerate() {
            let against_best = [true, false].map(|is_control| {
                Vec::from_iter(
                    self.tasks.iter().filter_map(|task| compare(task, [row, best(task, is_control)?])),
                )
            });
            let against_own = own[..place].iter().take(MAX_ROWS_AGAINST).map(|&other| {
                Vec::from_iter(self.tasks.iter().filter_map(|task| compare(task, [row, other])))
            });
            for family in against_best.into_iter().chain(against_own) {
                let adjusted = statistics::holm(&Vec::from_iter(family.iter().map(|one| one.p_value)));
                all.extend(
                    family.into_iter().zip(adjusted).map(|(one, p_value)| RowComparison { p_value, ..one }),
                );
            }
        }
        all
    }
}

/// A row is set against no more of the user's first rows.
const MAX_ROWS_AGAINST: usize = 4;
