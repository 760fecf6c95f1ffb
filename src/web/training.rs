//! Starting, resuming and stopping a training.

use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::reply::{Posted, Refusal, Reply};
use super::server::{Arena, SharedArena};
use super::settings::Form;
use super::training_slot::{Phase, Status, TrainingSlot, lock};
use super::{folder, limits, matches, uploads};
use agents::config::{Config, OPPONENT_KEY, Opponent};
use arena::brain::Brain;
use experiments::workflows::run::{Existing, Run};
use games::error::{Error, Result, require};
use games::parallel::{self, Stop};
use games::text;

/// Opens a run and trains it on a thread of its own.
async fn launch(
    arena: Arc<Arena>,
    name: String,
    open: impl FnOnce() -> Result<Run> + Send + 'static,
) -> Reply {
    let shared = Arc::clone(&arena);
    let work = move || {
        let slot = &shared.training;
        let Some(mut worker) = slot.worker.try_lock().ok().filter(|_| !slot.is_running()) else {
            return Ok(false);
        };
        let (pool, stop, arena) = (parallel::pool(slot.threads)?, Stop::default(), Arc::clone(&shared));
        let mut run = open()?;
        *lock(&slot.status) = Some(Status::of(name, Phase::Running, run.brain(), run.warnings()));
        let stop_button = stop.clone();
        let thread = std::thread::spawn(move || {
            let update =
                |change: &dyn Fn(&mut Status)| lock(&arena.training.status).iter_mut().for_each(change);
            let result =
                pool.install(|| run.finish(&stop, |brain, _| update(&|status| status.follow(brain))));
            update(&|status| status.follow(run.brain()));
            // The folder must be unlocked before the page can offer to resume.
            drop(run);
            update(&|status| {
                if let Ok(report) = &result {
                    status.warnings.clone_from(&report.warnings);
                }
                (status.phase, status.error) = match &result {
                    Ok(_) => (Phase::Finished, None),
                    Err(Error::Stopped) => (Phase::Stopped, None),
                    Err(error) => (Phase::Failed, Some(error.to_string())),
                }
            });
        });
        *worker = Some((stop_button, thread));
        Ok(true)
    };
    match arena.jobs.run(work).await? {
        true => Ok(arena.training.status()),
        false => Err(Refusal::new(
            StatusCode::CONFLICT,
            "a training is already running, and the limit is one; stop it or wait for it",
        )),
    }
}

pub(super) async fn status(arena: SharedArena) -> Json<Value> {
    let shared = Arc::clone(&arena);
    let _ = tokio::task::spawn_blocking(move || catch_up(&shared.training)).await;
    arena.training.status()
}

/// The command line may have extended, replaced or removed a run since it ended here.
fn catch_up(slot: &TrainingSlot) {
    let ended = |status: &&Status| matches!(status.phase, Phase::Finished | Phase::Stopped);
    let shown = |status: &Status| (status.run.clone(), status.episodes, status.toml.clone());
    let Some(was @ (run, episodes, toml)) = &lock(&slot.status).as_ref().filter(ended).map(shown) else {
        return;
    };
    let header = folder::locate_file(run).and_then(|file| Brain::peek(&file));
    if header.is_ok_and(|header| header.episodes == *episodes && header.config.to_toml() == *toml) {
        return;
    }
    let brain = folder::locate_brain(run).and_then(Brain::load);
    let mut status = lock(&slot.status);
    if status.as_ref().filter(ended).map(shown).as_ref() == Some(was) {
        *status = brain.ok().map(|brain| {
            let phase = if brain.converged().is_some() { Phase::Finished } else { Phase::Stopped };
            Status::of(run.clone(), phase, &brain, brain.config.warnings())
        });
    }
}

pub(super) async fn start(arena: SharedArena, Posted(form): Posted<Form>) -> Reply {
    let name = form.name.trim().to_owned();
    let run = format!("runs/{name}");
    launch(arena.0, run, move || {
        // A setting of a part that is switched off may be past the browser's limit, but not past its own.
        let config = form.config().map_err(|cause| form.check_typed_limits().err().unwrap_or(cause))?;
        check_training(&config)?;
        if config.training.from.path().is_some() {
            folder::locate_brain(&config.training.from.name)
                .map_err(|cause| cause.within("training.from"))?;
        }
        let place = folder::new_place("runs", &name)?;
        require!(
            folder::is_free(&place),
            "there is already a run called {}; choose another name",
            text::quote(&name)
        );
        Run::open(&place, Existing::Refuse, Some(config), |_| Ok(()))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct Resumption {
    run: String,
    /// A new goal, to extend the run.
    episodes: Option<Value>,
}

pub(super) async fn resume(
    arena: SharedArena,
    Posted(Resumption { run, episodes }): Posted<Resumption>,
) -> Reply {
    launch(arena.0, run.clone(), move || {
        let place = folder::locate(&run)?;
        require!(place.is_dir(), "{} is not a run's folder; pick a run from the list", text::quote(&run));
        require!(
            !uploads::is_their_folder(&place),
            "uploads are kept as they came; to train one further, start a run with training.from set to it"
        );
        folder::locate_brain(&run)?;
        Run::open(&place, Existing::Resume, None, |config| {
            episodes.iter().try_for_each(|episodes| config.set_value("training.episodes", episodes))?;
            check_training(config)
        })
    })
    .await
}

pub(super) async fn stop(arena: SharedArena) -> Reply {
    let shared = Arc::clone(&arena);
    // Not one of the limited jobs: stopping must work however busy the arena is.
    let _ = tokio::task::spawn_blocking(move || shared.training.stop_and_wait()).await;
    Ok(arena.training.status())
}

/// Refuses a run, or its opponent, that is past the browser's limits.
fn check_training(config: &Config) -> Result<()> {
    limits::training(config)?;
    if let Opponent::Agent(name) = config.opponent() {
        matches::agent(name, config.game(), 1).map_err(|cause| cause.within(OPPONENT_KEY))?;
    }
    Ok(())
}
