//! What a study found, in sentences.

use serde::Serialize;

use super::panels::{Panel, places};
use super::{numbers, tables};
use crate::statistics::{Bound, Contrast, Estimate, SIGNIFICANCE};
use crate::study::analysis::{Comparison, StudyResults};
use crate::study::metrics::Metric;
use games::text::{self, count};

/// The most differences that are spelt out for one measure.
const MAX_DETAILS: usize = 6;
/// The most cells that one sentence names.
const MAX_NAMED: usize = 10;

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
    let plain = |statement| Finding { statement, details: Vec::new() };
    let mut findings = Vec::from_iter(incomplete.map(plain));
    findings.extend(plan.headline_metrics().iter().filter_map(|metric| of(metric, results, &places)));
    findings.extend(unconverged(results, &places));
    findings.extend(
        results
            .power()
            .and_then(|power| power.shortfall())
            .into_iter()
            .chain(plan.describe_left_out())
            .map(plain),
    );
    findings
}

/// Names the runs that ended before their own test said that they were done.
fn unconverged(results: &StudyResults, places: &[(&Panel, &str)]) -> Option<Finding> {
    let (plan, has_one_panel) =
        (results.plan, places.iter().all(|(panel, _)| panel.title == places[0].0.title));
    let of_cell = |cell: usize| {
        let outcome = &results.outcomes[cell];
        let records = plan.spec.seeds.iter().zip(&outcome.records);
        let seeds = records
            .filter(|(_, record)| record.as_ref().is_some_and(|record| record.converged == Some(false)));
        let seeds = Vec::from_iter(seeds.map(|(seed, _)| seed));
        let which = match seeds.len() {
            0 => return None,
            _ if !plan.cells[cell].learner_votes() => return None,
            some if some == outcome.finished().count() => "every seed".to_owned(),
            1 => format!("seed {}", seeds[0]),
            2..=MAX_DETAILS => format!("seeds {}", text::join(seeds, ", ")),
            some => format!("{some} of {} seeds", outcome.finished().count()),
        };
        let place = if has_one_panel { String::new() } else { format!("{}; ", places[cell].0.title) };
        let limit = plan.cells[cell]
            .config
            .training
            .episodes
            .map(|goal| format!(", stopped at {} episodes", count(goal)));
        Some(format!("{} ({place}{which}{})", places[cell].1, limit.unwrap_or_default()))
    };
    let named = Vec::from_iter((0..places.len()).filter_map(of_cell));
    let more = match named.len().saturating_sub(MAX_NAMED) {
        0 => String::new(),
        more => format!(", and {} more cells", count(more as u64)),
    };
    let statement = format!(
        "Not converged: {}{more}. These ended before their own test said that they were done; `converged` in runs.csv gives each run.",
        text::join(named.iter().take(MAX_NAMED), ", ")
    );
    (!named.is_empty()).then(|| Finding { statement, details: Vec::new() })
}

/// How the one cell that all are compared with stands beside each of the others, if there are few enough to name.
fn standing(metric: &Metric, results: &StudyResults, places: &[(&Panel, &str)]) -> Option<String> {
    let comparisons = Vec::from_iter(results.comparisons_of(metric));
    let own = comparisons.first()?.baseline_cell;
    if comparisons.len() > MAX_NAMED || comparisons.iter().any(|comparison| comparison.baseline_cell != own) {
        return None;
    }
    let named = |cell: usize| format!("{} ({})", places[cell].1, brief(metric, results, cell));
    const KINDS: [&str; 4] =
        ["better than", "worse than", "level on every seed with", "not significantly different from"];
    // The counts are of the other cell against this one.
    let outcome = |comparison: &Comparison| match (comparison.paired.better, comparison.paired.worse) {
        (0, 0) if metric.is_share() => KINDS[2],
        (better, worse) if comparison.p_holm < SIGNIFICANCE => KINDS[usize::from(better > worse)],
        _ => KINDS[3],
    };
    let clause = |kind| {
        let cells = comparisons.iter().filter(|comparison| outcome(comparison) == kind);
        let names = Vec::from_iter(cells.map(|comparison| named(comparison.cell)));
        (!names.is_empty()).then(|| format!("{kind} {}", text::join(names, ", ")))
    };
    let clauses = text::join(KINDS.into_iter().filter_map(clause), "; ");
    Some(format!("on {}, {} is {clauses}.", places[own].0.title, named(own)))
}

/// A cell's figure without its interval.
pub(super) fn brief(metric: &Metric, results: &StudyResults, cell: usize) -> String {
    let estimate = results.outcomes[cell].estimate(&metric.name);
    let figure =
        numbers::estimate(metric, estimate.map(|estimate| Estimate { low: None, high: None, ..estimate }));
    figure.replace(" (sampled)", ", sampled")
}

fn of(metric: &Metric, results: &StudyResults, places: &[(&Panel, &str)]) -> Option<Finding> {
    let spec = &results.plan.spec;
    let figure = |cell: usize| tables::figure(metric, &results.outcomes[cell]);
    let without_interval = |cell: usize| brief(metric, results, cell);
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
        None if metric.name == "acting_accuracy" => "Accuracy of the whole agent".to_owned(),
        None => text::capitalised(&label),
    };
    Some(Finding {
        statement: match standing(metric, results, places)
            .filter(|_| places.iter().all(|(panel, _)| panel.baseline == places[0].0.baseline))
        {
            Some(standing) => format!("{subject}: {standing}"),
            None => format!("{subject}: {range}.{verdict}"),
        },
        details: significant.iter().take(MAX_DETAILS).map(detail).chain(more).collect(),
    })
}

/// How far an effect is from none.
fn size(comparison: &Comparison) -> f64 {
    let effect = comparison.paired.effect.value.unwrap_or(f64::MAX);
    if comparison.contrast == Contrast::Ratio { libm::log(effect) } else { effect }.abs()
}
