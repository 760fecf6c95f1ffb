//! Keeping uploaded brains, and converting those that the Streamlit app saved.

use std::io::{ErrorKind, Write};
use std::path::Path;

use axum::Json;
use axum::body::Body;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::folder;
use super::limits::{self};
use super::reply::{Named, Reply, read_body};
use super::server::SharedArena;
use arena::brain;
use arena::brain::streamlit;
use arena::training::import_streamlit;
use games::error::{Error, Result};
use games::files;

pub(super) const FOLDER: &str = "uploads";

/// Keeps the file under the first free name like the one given, and only if it opens whole.
pub(super) async fn upload(arena: SharedArena, Named { name }: Named, body: Body) -> Reply {
    let bytes =
        read_body(body, limits::UPLOAD_BYTES, "copy the file into the arena's folder instead").await?;
    let work = move || {
        let stem = name
            .rsplit_once('.')
            .filter(|(_, kind)| kind.eq_ignore_ascii_case("zip"))
            .map_or(name.as_str(), |(stem, _)| stem);
        folder::new_place(FOLDER, stem)?;
        let mut file = partial_file()?;
        file.write_all(&bytes).and_then(|()| file.as_file().sync_all()).map_err(unwritable)?;
        let opens = brain::peek_file(file.path())
            .and_then(|header| limits::brain(&header.config))
            .and_then(|()| brain::read_file(file.path(), None));
        match opens {
            Ok(_) => Ok(Json(json!({ "name": keep(file, stem)?, "converted": [], "warnings": [] }))),
            Err(_) if streamlit::is_saved_by_the_app(file.path()) => convert(file.path(), &name, stem),
            Err(cause) => Err(cause.within(&name)),
        }
    };
    arena.jobs.run(work).await
}

/// Keeps a brain for each of the app's two agents that can be read.
fn convert(source: &Path, name: &str, stem: &str) -> Result<Json<Value>> {
    let convert_agent = |agent: u64| {
        let (brain, entries) = import_streamlit(source, agent).map_err(|cause| {
            Error::Input(cause.to_string().replace(&source.display().to_string(), name).into())
        })?;
        limits::brain(brain.config()).map_err(|cause| cause.within(name))?;
        let file = partial_file()?;
        brain.save(file.path())?;
        let kept = keep(file, &format!("{stem}-agent{agent}"))?;
        let placed = entries.certain + entries.assumed;
        Ok(json!({
            "name": kept,
            "agent": agent,
            "placed": placed,
            "left_out": entries.total - placed,
            "entries": entries,
        }))
    };
    let (converted, warnings): (Vec<Value>, Option<String>) = match [1, 2].map(convert_agent) {
        [Ok(first), Ok(second)] => (vec![first, second], None),
        [Ok(only), Err(cause)] | [Err(cause), Ok(only)] => {
            (vec![only], Some(format!("the other agent was not converted: {cause}")))
        }
        [Err(cause), Err(_)] => return Err(cause),
    };
    Ok(Json(json!({ "name": converted[0]["name"], "converted": converted, "warnings": warnings.as_slice() })))
}

fn unwritable(cause: std::io::Error) -> Error {
    Error::writing(Path::new(FOLDER), cause)
}

fn partial_file() -> Result<NamedTempFile> {
    files::partial_file(Path::new(FOLDER)).map_err(unwritable)
}

fn keep(mut file: NamedTempFile, stem: &str) -> Result<String> {
    for copy in 1.. {
        // Under a run's own file name, the upload would make a run of this folder.
        let is_plain = copy == 1 && !format!("{stem}.zip").eq_ignore_ascii_case(brain::FILE_NAME);
        let kept =
            if is_plain { format!("{FOLDER}/{stem}.zip") } else { format!("{FOLDER}/{stem}-{copy}.zip") };
        match file.persist_noclobber(&kept) {
            Ok(_) => return Ok(kept),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
            Err(other) => return Err(unwritable(other.error)),
        }
    }
    unreachable!("the names never run out")
}

/// An upload that an earlier release kept as `brain.zip` does not make this folder a run.
pub(super) fn is_their_folder(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| Path::new(FOLDER).canonicalize().is_ok_and(|own| own == folder))
}
