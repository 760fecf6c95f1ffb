//! `summary.json`.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::findings::Finding;
use crate::jobs::store::Jobs;
use crate::report::canvas::font_warning;
use crate::study::analysis::StudyResults;
use crate::study::plan::RunName;
use crate::study::spec::FORMAT_VERSION;
use arena::build_info;
use games::error::Result;
use games::outputs::Outputs;

const FILE: &str = "summary.json";

/// What a report drew, so that the next one can draw the same.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Drawn {
    /// The measures that were asked for with `--plot`.
    pub plotted: Vec<String>,
    pub figures: Vec<String>,
    pub tables: Vec<String>,
}

impl Drawn {
    pub fn last_time(folder: &Path) -> Self {
        let summary = std::fs::read(folder.join(FILE)).unwrap_or_default();
        serde_json::from_slice(&summary).unwrap_or_default()
    }
}

/// The missing runs are kept out of the `json!` value, where the largest study's would take a gigabyte.
#[derive(Serialize)]
struct StudySummary<'a> {
    #[serde(flatten)]
    figures: Value,
    #[serde(flatten)]
    drawn: &'a Drawn,
    missing: &'a [RunName<'a>],
}

pub(super) fn write(
    results: &StudyResults,
    findings: &[Finding],
    drawn: &Drawn,
    outputs: &Outputs,
) -> Result<()> {
    let (plan, spec) = (results.plan, &results.plan.spec);
    let cells = plan.cells.iter().zip(&results.outcomes).map(|(cell, outcome)| {
        let metrics = outcome.named_estimates().map(|(name, estimate)| (name.to_owned(), json!(estimate)));
        let mut config = json!(cell.config.clone().resolved());
        config.as_object_mut().and_then(|sections| sections.shift_remove("seed"));
        json!({
            "variant": cell.variant,
            "custom_learner": spec.custom_learners.get(&cell.variant),
            "grid": cell.point,
            "runs": outcome.finished().count(),
            "censored": outcome.censored,
            "converged": outcome.converged(),
            "metrics": metrics.collect::<Map<_, _>>(),
            "config": config,
        })
    });
    let (versions, commits): (BTreeSet<_>, BTreeSet<_>) = results.builds().into_iter().unzip();
    let mut figures = json!({
        "format_version": FORMAT_VERSION,
        "version": build_info::VERSION,
        "commit": build_info::COMMIT,
        "run_versions": versions,
        "run_commits": commits,
        "runs": results.finished_runs(),
        "reused": results.reused_runs(),
        "jobs_checksum": plan.checksum(plan.runs()),
        "findings": findings,
        "warnings": warnings(results),
        "left_out": Vec::from_iter(plan.left_out.iter().map(|(cell, cause)| json!({ "cell": cell, "reason": cause.to_string() }))),
        "seeds": spec.seeds,
        "power": results.power(),
        "primary": spec.primary,
        "baseline": spec.variants[spec.baseline].0,
        "threshold": spec.threshold,
        "cells": cells.collect::<Vec<_>>(),
        "comparisons": results.comparisons,
    });
    if let Some(evaluate) = &spec.evaluate {
        figures["evaluate"] = json!(evaluate);
    }
    outputs.add_json(FILE, &StudySummary { figures, drawn, missing: &results.missing })
}

/// Those of the results, and any about the plots.
pub fn warnings(results: &StudyResults) -> Vec<String> {
    let names = Vec::from_iter(results.plan.cells.iter().map(ToString::to_string));
    results.warnings().into_iter().chain(font_warning(names.iter().map(String::as_str))).collect()
}
