//! Handing out the files of a report, at addresses under which its relative links work.

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::experiment::Experiment;
use super::limits;
use super::reply::{Refusal, Reply};
use super::server::SharedArena;
use games::error::{Error, require};

/// Anyone may have written a stored page or picture, so it gets no script, no form and nothing to fetch. It keeps
/// the arena's origin only so that the guard lets its links to the other files through.
const POLICY: &str = "sandbox allow-same-origin allow-downloads; default-src 'none'; style-src 'unsafe-inline'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

pub(super) async fn get(
    arena: SharedArena,
    path: Result<Path<String>, PathRejection>,
) -> Reply<impl IntoResponse> {
    let name = path.map(|Path(name)| name).unwrap_or_default();
    let work = move || {
        let splits = name.rmatch_indices('/').take(2).map(|(slash, _)| (&name[..slash], &name[slash + 1..]));
        let found = splits.chain([(".", name.as_str())]).find_map(|(folder, file)| {
            let experiment = Experiment::locate(folder).ok()?;
            Some((experiment.media_type(file)?, experiment.folder.join(file)))
        });
        let Some((media_type, path)) = found else { return Ok(None) };
        let unreadable = |cause| Error::Failed(format!("cannot read {name}: {cause}"));
        require!(
            path.metadata().map_err(unreadable)?.len() <= limits::UPLOAD_BYTES as u64,
            "{name} is too large to download here; copy it from the arena's folder"
        );
        Ok(Some((media_type, std::fs::read(&path).map_err(unreadable)?)))
    };
    let (media_type, contents) = arena.listings.queue(work).await?.ok_or_else(|| {
        Refusal::new(StatusCode::NOT_FOUND, "this is not a file of a study's or a tournament's report")
    })?;
    let is_shown = media_type.starts_with("text/html") || media_type.starts_with("image/");
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, if is_shown { "inline" } else { "attachment" }),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ];
    Ok((headers, contents))
}
