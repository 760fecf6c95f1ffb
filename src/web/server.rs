//! The server, and its routes.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::routing::{get, post};

use super::jobs::RequestPool;
use super::reply::Refusal;
use super::training_slot::TrainingSlot;
use super::{
    brains, guard, limits, listing, matches, reports, runs, scoring, settings, stored_files, training,
    uploads,
};
use games::error::{Error, Result, bad_input};
use games::parallel::Stop;

/// What the routes share.
pub(super) struct Arena {
    pub jobs: RequestPool,
    /// Describing a large brain is slow, so it has its own queue and does not hold up other requests.
    pub readings: RequestPool,
    /// Every view starts with the list of brains, so it never waits for other work.
    pub listings: RequestPool,
    pub training: TrainingSlot,
}

pub(super) type SharedArena = axum::extract::State<Arc<Arena>>;

macro_rules! page_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../web/page/", $name)))),*] };
}

const PAGE_FILES: &[(&str, &str)] = page_files![
    "index.html",
    "style.css",
    "board.css",
    "charts.css",
    "icon.svg",
    "app.js",
    "api.js",
    "dom.js",
    "problems.js",
    "storage.js",
    "format.js",
    "typed.js",
    "games.js",
    "board.js",
    "board-across.js",
    "board-bar.js",
    "board-dominoes.js",
    "board-grids.js",
    "board-heaps.js",
    "board-sprouts.js",
    "sprouts-sheet.js",
    "mesh.js",
    "relax.js",
    "turns.js",
    "move-list.js",
    "board-text.js",
    "moves.js",
    "learners.js",
    "chart.js",
    "pickers.js",
    "usual-boards.js",
    "repeat.js",
    "train.js",
    "settings-form.js",
    "progress.js",
    "toml.js",
    "battle.js",
    "scores.js",
    "series.js",
    "play.js",
    "post-mortem.js",
    "brains.js",
    "value-map.js",
    "rule-card.js",
    "verify-card.js",
    "breakdown.js",
    "upload.js",
    "runs.js",
    "run-card.js",
    "overlay.js",
    "studies.js",
    "study-runs.js",
    "brain-actions.js",
    "standings.js"
];

pub(crate) fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).map_err(|cause| {
        let fix = if cause.kind() == std::io::ErrorKind::AddrNotAvailable {
            "check --host"
        } else {
            "choose another with --port, or --port 0 for any free one"
        };
        bad_input!("cannot listen on port {} of {}: {cause}; {fix}", address.port(), address.ip())
    })
}

/// Serves the working folder until `stop` is raised, and then saves any training in progress.
pub(crate) fn serve(listener: TcpListener, stop: &Stop) -> Result<()> {
    let failed = |cause: std::io::Error| Error::Failed(format!("the server failed: {cause}"));
    let threads = rayon::current_num_threads();
    let arena = Arc::new(Arena {
        jobs: RequestPool::new(limits::JOBS, threads)?,
        readings: RequestPool::new(limits::READINGS, threads)?,
        listings: RequestPool::new(1, 1)?,
        training: TrainingSlot::new(threads),
    });
    let routes = routes(Arc::clone(&arena), listener.local_addr().map_err(failed)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let served = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        let stopped = async {
            while stop.check().is_ok() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        tokio::select! {
            served = axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).into_future() => served,
            () = stopped => Ok(()),
        }
    });
    arena.training.stop_and_wait();
    runtime.shutdown_background();
    served.map_err(failed).and(Err(Error::Stopped))
}

fn routes(arena: Arc<Arena>, address: SocketAddr) -> Router {
    let mut router = Router::new();
    for &(name, contents) in PAGE_FILES {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        let path = format!("/{}", if name == "index.html" { "" } else { name });
        router = router.route(&path, get(move || async move { ([(header::CONTENT_TYPE, kind)], contents) }));
    }
    router
        .route("/api/settings", get(settings::settings))
        .route("/api/config", post(settings::config))
        .route("/api/training", get(training::status).post(training::start))
        .route("/api/training/resume", post(training::resume))
        .route("/api/training/stop", post(training::stop))
        .route("/api/turn", post(matches::turn))
        .route("/api/battle", post(matches::battle))
        .route("/api/eval", post(scoring::eval))
        .route("/api/verify", post(scoring::verify))
        .route("/api/brains", get(listing::list))
        .route("/api/brain", get(brains::describe))
        .route("/api/download", get(brains::download))
        .route("/api/upload", post(uploads::upload))
        .route("/api/compare", post(runs::overlay))
        .route("/api/experiments", get(reports::list))
        .route("/api/experiment", get(reports::describe))
        .route("/api/report", post(reports::write))
        .route("/files/{*path}", get(stored_files::get))
        .fallback(|| async {
            Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address; the arena is at /")
        })
        // Each route that takes a body reads it under its own limit.
        .layer(DefaultBodyLimit::disable())
        .layer(axum::middleware::from_fn_with_state(address.ip(), guard::check))
        .with_state(arena)
}
