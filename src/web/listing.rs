//! The brains near the top of the working folder, and what was passed over in looking for them.

use std::path::Path;

use axum::Json;
use serde_json::{Value, json};

use super::arena::SharedArena;
use super::reply::Reply;
use super::search::Found;
use super::uploads;
use crate::brain;
use crate::error::Result;

pub(super) async fn list(arena: SharedArena) -> Reply {
    let work = || {
        let (mut found, mut brains) = (Found::search(), Vec::new());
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
        "goal": header.config.training.episodes,
        "learned_accuracy": last.map(|row| row.learned_accuracy),
    "learned_sample": last.and_then(|row| row.learned_sample),
        "measured_at": last.map(|row| row.episodes),
        "run": run.filter(|run| !uploads::is_their_folder(Path::new(run))),
    }))
}
