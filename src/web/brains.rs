//! Listing, describing, downloading and uploading brains.

use std::io::Write;
use std::path::Path;

use axum::Json;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use serde_json::json;

use super::reply::{Named, Reply, read_body};
use super::{Shared, folder, limits};
use crate::arena::accuracy::{EvalOptions, evaluate};
use crate::arena::value_map::value_map;
use crate::brain::{self, Brain};
use crate::error::{Error, require};
use crate::explain::explain;
use crate::files;

const UPLOADS: &str = "uploads";
const MAP_POSITIONS: usize = 500;
const MISTAKES: usize = 100;

pub(super) async fn list(arena: Shared) -> Reply {
    let entry = |name: String| {
        let cover = Brain::peek(Path::new(&name)).ok()?;
        Some(json!({
            "name": name,
            "game": cover.config.game(),
            "learner": cover.label,
            "episodes": cover.episodes,
            "goal": cover.config.0.training.episodes,
            "learned_accuracy": cover.last_measurement.map(|row| row.learned_accuracy),
            "run": name.strip_suffix(&format!("/{}", brain::FILE_NAME)),
        }))
    };
    arena
        .jobs
        .run(move || {
            Ok(Json(json!({ "brains": Vec::from_iter(folder::archives().into_iter().filter_map(entry)) })))
        })
        .await
}

pub(super) async fn describe(arena: Shared, Named { name }: Named) -> Reply {
    let work = move || {
        let brain = Brain::load(folder::locate_brain(&name)?)?;
        let (game, learned) = (brain.config().game(), brain.0.learner.learned());
        let marks = evaluate(
            &*brain.learned_agent(),
            game,
            &EvalOptions { mistakes: MISTAKES, ..Default::default() },
        )?;
        Ok(Json(
            json!({ "name": name, "game": game, "marks": marks, "map": value_map(learned,  MAP_POSITIONS)?, "explanation": explain(learned,  1)? }),
        ))
    };
    arena.jobs.run(work).await
}

pub(super) async fn download(arena: Shared, Named { name }: Named) -> Reply<impl IntoResponse> {
    let work = move || {
        let path = folder::locate_brain(&name)?;
        let unreadable = |cause| Error::Failed(format!("cannot read {name}: {cause}"));
        let size = path.metadata().map_err(unreadable)?.len();
        require!(
            size <= limits::UPLOAD_BYTES as u64,
            "{name} is too large to download here; copy it from the arena's folder"
        );
        std::fs::read(&path).map_err(unreadable)
    };
    let headers = [(header::CONTENT_TYPE, "application/zip"), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, arena.jobs.run(work).await?))
}

/// Keeps the file under the first free name like the one given, and only if it opens whole.
pub(super) async fn upload(arena: Shared, Named { name }: Named, body: Body) -> Reply {
    let bytes =
        read_body(body, limits::UPLOAD_BYTES, "copy the file into the arena's folder instead").await?;
    let work = move || {
        let stem = name
            .rsplit_once('.')
            .filter(|(_, kind)| kind.eq_ignore_ascii_case("zip"))
            .map_or(name.as_str(), |(stem, _)| stem);
        let place = folder::new_place(UPLOADS, stem)?;
        let unwritable = |cause| Error::writing(&place, cause);
        let mut partial = files::partial_file(files::folder_of(&place)).map_err(unwritable)?;
        partial.write_all(&bytes).and_then(|()| partial.as_file().sync_all()).map_err(unwritable)?;
        let opens = brain::peek_file(partial.path())
            .and_then(|cover| limits::brain(&cover.config))
            .and_then(|()| brain::read_file(partial.path(), None));
        opens.map_err(|cause| cause.within(&name))?;
        for copy in 1.. {
            let kept = if copy == 1 {
                format!("{UPLOADS}/{stem}.zip")
            } else {
                format!("{UPLOADS}/{stem}-{copy}.zip")
            };
            match partial.persist_noclobber(&kept) {
                Ok(_) => return Ok(Json(json!({ "name": kept }))),
                Err(taken) if taken.error.kind() == std::io::ErrorKind::AlreadyExists => partial = taken.file,
                Err(other) => return Err(unwritable(other.error)),
            }
        }
        unreachable!("the names never run out")
    };
    arena.jobs.run(work).await
}
