//! A study's results as CSV files.

use serde_json::{Value, json};

use crate::report::sheet::save;
use crate::study::analysis::StudyResults;
use crate::study::kept_files::{self, KeptFiles};
use crate::study::metrics::{Expense, Metric};
use crate::study::record::RunRecord;
use agents::config::flatten;
use agents::config::sweep::Overrides;
use agents::learners::kinds;
use games::error::Result;
use games::outputs::Outputs;
use games::text::as_text;

pub(super) fn write(results: &StudyResults, outputs: &Outputs) -> Result<()> {
    let plan = results.plan;
    // Every row starts by saying which cell it is about.
    let row = |cell: usize, rest: &[Value]| {
        let (cell, game) = (&plan.cells[cell], plan.cells[cell].config.game());
        let mut row = Overrides::from_iter([
            ("variant".to_owned(), json!(as_text(&cell.variant))),
            (
                "learner".to_owned(),
                if cell.is_custom { json!("custom") } else { json!(kinds::label(&cell.config)) },
            ),
        ]);
        row.extend(
            flatten(&json!({ "game": game.settings() }))
                .into_iter()
                .chain(cell.point.iter().map(|(key, value)| {
                    (key.clone(), value.as_str().map_or_else(|| value.clone(), |word| json!(as_text(word))))
                }))
                .chain(rest.iter().flat_map(flatten_columns)),
        );
        row
    };
    let runs = || {
        let records = results.outcomes.iter().flat_map(|outcome| &outcome.records);
        plan.runs().zip(records).filter_map(|(run, record)| Some((run, record.as_ref()?)))
    };
    let (metrics, brains) = (plan.spec.metrics(), KeptFiles::list(outputs.folder()));
    let figures = |cell: usize, record: &RunRecord| {
        let figure = |metric: &Metric| match metric
            .observe(&plan.cells[cell], record, plan.spec.threshold)
            .map(|seen| seen.value)
        {
            Some(whole) if whole.fract() == 0.0 => json!(whole as u64),
            other => json!(other),
        };
        metrics.iter().map(|metric| (&*metric.name, figure(metric))).collect::<Value>()
    };
    save(
        outputs,
        "runs.csv",
        runs().map(|(run, record)| {
            let end = json!({
                "converged": record.converged,
                "threshold": plan.spec.threshold,
                "censored": plan.cells[run.cell].learner_votes().then(|| record.crossing(plan.spec.threshold).is_none()),
                "version": record.version,
                "commit": record.commit,
                "brain": brains.file_name(&record.id).map(|name| format!("{}/{name}", kept_files::FOLDER)),
            });
            let exactness = metrics.iter().filter(|metric| metric.is_accuracy()).flat_map(|metric| {
                let sample = metric.sample(record, &plan.cells[run.cell].other_games);
                let exact = metric.observe(&plan.cells[run.cell], record, plan.spec.threshold).map(|_| sample.is_none());
                [
                    (format!("{}_exact", metric.name), json!(exact)),
                    (format!("{}_sample", metric.name), json!(sample)),
                ]
            });
            row(
                run.cell,
                &[json!({ "seed": run.seed, "id": record.id }), figures(run.cell, record), end, exactness.collect()],
            )
        }),
    )?;
    save(
        outputs,
        "curves.csv",
        runs().flat_map(|(run, record)| {
            results.scheduled_rows(run.cell, record).into_iter().map(move |measured| {
                let [nodes, seconds] =
                    [Expense::Nodes, Expense::Seconds].map(|expense| expense.up_to(measured, record));
                row(
                    run.cell,
                    &[
                        json!({ "seed": run.seed }),
                        json!(measured),
                        json!({ "search_nodes": nodes as u64, "cpu_seconds": seconds }),
                        if record.custom { uncounted() } else { json!({}) },
                        match plan.cells[run.cell].learner_votes() {
                            true => json!({}),
                            false => json!({ "learned_accuracy": null, "held_out_accuracy": null }),
                        },
                    ],
                )
            })
        }),
    )?;
    save(
        outputs,
        "summary.csv",
        results.outcomes.iter().enumerate().flat_map(|(cell, outcome)| {
            let counts = json!({ "runs": outcome.finished().count(), "censored": outcome.censored });
            outcome.named_estimates().map(move |(metric, estimate)| {
                row(cell, &[counts.clone(), json!({ "metric": metric }), json!(estimate)])
            })
        }),
    )?;
    save(
        outputs,
        "comparisons.csv",
        results.comparisons.iter().map(|comparison| {
            let baseline = as_text(&plan.cells[comparison.baseline_cell].variant);
            row(comparison.cell, &[json!({ "baseline": baseline }), json!(comparison)])
        }),
    )
}

/// What is not known of a program's own learner.
fn uncounted() -> Value {
    json!({ "epsilon": null, "table_entries": null, "moves": null, "mcts_nodes": null, "search_nodes": null })
}

/// Nested fields as columns: `effect.low` becomes `effect_low`.
fn flatten_columns(fields: &Value) -> impl Iterator<Item = (String, Value)> + use<> {
    flatten(fields).into_iter().map(|(name, value)| (name.replace('.', "_"), value))
}
