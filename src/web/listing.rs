//! The brains near the top of the working folder, and what was passed over in looking for them.

use std::path::Path;

use axum::Json;
use axum::extract::Query;
use serde_json::{Value, json};

use super::reply::Reply;
use super::search::Found;
use super::server::SharedArena;
use super::{folder, uploads};
use arena::brain;
use games::error::Result;

/// Each `also` in the query is a brain to list though the search passes it over, such as a study's.
pub(super) async fn list(arena: SharedArena, Query(query): Query<Vec<(String, String)>>) -> Reply {
    let work = move || {
        let (mut found, mut brains) = (Found::search(), Vec::new());
        for (_, name) in query.into_iter().filter(|(key, _)| key == "also") {
            if !found.archives.contains(&name) && folder::locate(&name).is_ok_and(|path| path.is_file()) {
                found.archives.push(name);
            }
        }
        for name in std::mem::take(&mut found.archives) {
            match entry(&name) {
                Ok(entry) => brains.push(entry),
                Err(cause) => found.skip(name, cause),
            }
        }
        found.skipped.sort();
        Ok(Json(json!({ "brains": brains, "skipped": found.skipped })))
    };
    arena.listings.queue(work).await
}

fn entry(name: &str) -> Result<Value> {
    let header = brain::peek_file(Path::new(name))?;
    let run = name.strip_suffix(&format!("/{}", brain::FILE_NAME));
    let last = header.last_measurement.as_ref();
    Ok(json!({
        "name": name,
        "game": header.config.game(),
        "learner": header.label,
        "episodes": header.episodes,
        "goal": header.goal(),
        "ends_by_itself": header.config.training.episodes.is_none(),
        "converged": header.self_test.converged(),
        "learned_accuracy": last.map(|row| row.learned_accuracy),
        "learned_sample": last.and_then(|row| row.learned_sample),
        "measured_at": last.map(|row| row.episodes),
        "run": run.filter(|run| !uploads::is_their_folder(Path::new(run))),
    }))
}
