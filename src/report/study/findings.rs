//! What a study found, in sentences.

use serde::Serialize;

use super::panels::{Panel, places};
use super::{numbers, tables};
use crate::experiments::statistics::{Bound, Contrast, Estimate, SIGNIFICANCE};
use crate::experiments::study::analysis::{Comparison, StudyResults};
use crate::experiments::study::metrics::Metric;
use crate::text::{self, count};

/// The most differences that are spelt out for one measure.
const MAX_DETAILS: usize = 6;

#[derive(Serialize)]
pub(super) struct Finding {
    pub statement: String,
    pub details: Vec<String>,
}

pub(super) fn all(results: &StudyResults, panels: &[Panel]) -> Vec<Finding> {
    let (plan, places) = (results.plan, places(panels));
    let incomplete = (!results.missing.is_empty()).then(|| {
        let [missing, planned] = [results.missing.len(), plan.run_count()].map(|runs| count(runs as u64));
        format!("THE STUDY IS INCOMPLETE: {missing} of its {planned} runs are missing.")
    });
    let caveats = incomplete.into_iter().chain(results.power().and_then(|power| power.shortfall()));
    let finding = |metric: Metric| of(&metric, results, &places);
    let mut of_metrics = Vec::from_iter(plan.spec.headline_metrics().into_iter().filter_map(finding));
    // A search's settings may change how the whole agent plays, and nothing that it learns.
    if plan.spec.primary.is_none() && of_metrics.first().is_some_and(|learned| learned.details.is_empty()) {
        let acting = plan.spec.metric("acting_accuracy").ok().and_then(finding);
        of_metrics.extend(acting.filter(|acting| !acting.details.is_empty()));
    }
    caveats.map(|statement| Finding { statement, details: Vec::new() }).chain(of_metrics).collect()
}

fn of(metric: &Metric, results: &StudyResults, places: &[(&Panel, &str)]) -> Option<Finding> {
    let spec = &results.plan.spec;
    let figure = |cell: usize| tables::figure(metric, &results.outcomes[cell]);
    let without_interval = |cell: usize| {
        let estimate = results.outcomes[cell].estimate(&metric.name);
        numbers::estimate(metric, estimate.map(|estimate| Estimate { low: None, high: None, ..estimate }))
    };
    let value = |cell: usize| {
        let estimate = results.outcomes[cell].estimate(&metric.name)?;
        // A cell that mostly missed the threshold costs more than any that reached it.
        Some(((estimate.bound == Bound::AtLeast, estimate.value?), cell))
    };
    let values = || (0..places.len()).filter_map(value);
    let order =
        |a: &((bool, f64), usize), b: &((bool, f64), usize)| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1));
    let (lowest, highest) = (values().min_by(order)?, values().max_by(order)?);
    let named =
        |(extreme, cell): ((bool, f64), usize)| match values().filter(|other| other.0 == extreme).count() {
            1 => format!("{} for {} ({})", figure(cell), places[cell].1, places[cell].0.title),
            cells => format!("{} in {} cells", without_interval(cell), count(cells as u64)),
        };
    let range = match lowest.0 == highest.0 {
        true if places.len() == 1 => figure(lowest.1),
        true => format!("{} in every cell", without_interval(lowest.1)),
        false => format!("from {} to {}", named(lowest), named(highest)),
    };

    let compared = results.comparisons_of(metric);
    let mut significant =
        Vec::from_iter(compared.clone().filter(|comparison| comparison.p_holm < SIGNIFICANCE));
    significant.sort_by(|a, b| a.p_holm.total_cmp(&b.p_holm).then(size(b).total_cmp(&size(a))));
    let verdict = match (significant.len(), compared.count()) {
        (_, 0) => String::new(),
        (0, 1) => format!(" The difference is not significant at {SIGNIFICANCE}."),
        (_, 1) => format!(" The difference is significant at {SIGNIFICANCE}."),
        (found, all) => format!(
            " {} of the {} comparisons {} significant at {SIGNIFICANCE} after Holm's correction.",
            if found == 0 { "None".to_owned() } else { count(found as u64) },
            count(all as u64),
            if found <= 1 { "is" } else { "are" }
        ),
    };
    let detail = |comparison: &&Comparison| {
        let ((panel, own), (_, other)) = (places[comparison.cell], places[comparison.baseline_cell]);
        let (better, worse) = (comparison.paired.better, comparison.paired.worse);
        let p = numbers::p_value(comparison.p_holm);
        format!(
            "On {}, {own} is {} than {other} on {} of {} seeds: {} against {} (p {}{p}).",
            panel.title,
            if better > worse { "better" } else { "worse" },
            better.max(worse),
            comparison.seeds,
            figure(comparison.cell),
            figure(comparison.baseline_cell),
            if p.starts_with('<') { "" } else { "= " }
        )
    };
    let more = (significant.len() > MAX_DETAILS).then(|| "The tables have the other differences.".to_owned());
    let label = metric.label(spec.threshold);
    let subject = match spec.primary {
        Some(_) => format!("The primary measure, {label}"),
        None => text::capitalised(&label),
    };
    Some(Finding {
        statement: format!("{subject}: {range}.{verdict}"),
        details: significant.iter().take(MAX_DETAILS).map(detail).chain(more).collect(),
    })
}

/// How far an effect is from none.
fn size(comparison: &Comparison) -> f64 {
    let effect = comparison.paired.effect.value.unwrap_or(f64::MAX);
    if comparison.contrast == Contrast::Ratio { libm::log(effect) } else { effect }.abs()
}
