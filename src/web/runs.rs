//! The charts of earlier runs, alone or overlaid.

use std::collections::BTreeMap;
use std::path::Path;

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Posted, Reply};
use super::server::SharedArena;
use super::training_slot::thinned;
use super::{folder, limits};
use arena::brain;
use experiments::workflows::compare::compare;
use games::error::{Result, require};
use games::files;

#[derive(Deserialize)]
pub(super) struct Chosen {
    runs: Vec<String>,
}

/// What a brain learned is not read, so a brain past the browser's limits has its charts too.
pub(super) async fn overlay(arena: SharedArena, Posted(Chosen { runs }): Posted<Chosen>) -> Reply {
    let work = move || {
        limits::overlay(runs.len())?;
        let paths = runs.iter().map(|name| folder::locate_file(name)).collect::<Result<Vec<_>>>()?;
        for timings in paths.iter().map(|path| path.with_file_name("timings.json")) {
            require!(
                !timings.exists() || folder::locate(&timings.to_string_lossy()).is_ok(),
                "{} leads outside the arena's folder; copy the file here",
                timings.display()
            );
        }
        let mut comparison = compare(&paths)?;
        comparison.runs.iter_mut().for_each(|run| run.history = thinned(&run.history));
        let mut answer = json!(comparison);
        answer["remarks"] = json!(comparison.remarks());
        for (number, run) in comparison.runs.iter().enumerate() {
            answer["runs"][number]["toml"] = json!(run.config.to_toml());
            answer["runs"][number]["warnings"] =
                stored_warnings(&paths[number], run.episodes).unwrap_or_else(|| json!(run.config.warnings()));
        }
        // A seed may be too large for a number of JavaScript's.
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let texts = comparison
            .differences
            .iter()
            .map(|(key, values)| (key, Vec::from_iter(values.iter().map(as_text))));
        answer["differences_as_text"] = json!(BTreeMap::from_iter(texts));
        Ok(Json(answer))
    };
    arena.listings.queue(work).await
}

/// Those in the summary of a run that ended at this episode.
fn stored_warnings(brain: &Path, episodes: u64) -> Option<Value> {
    let path = folder::locate(
        brain.ends_with(brain::FILE_NAME).then(|| brain.with_file_name("summary.json"))?.to_str()?,
    )
    .ok()?;
    let summary: Value = serde_json::from_str(&files::read_text(&path, limits::SUMMARY_BYTES).ok()?).ok()?;
    Some(json!(Vec::<String>::deserialize(&summary["warnings"]).ok()?))
        .filter(|_| summary["episodes"] == episodes)
}
