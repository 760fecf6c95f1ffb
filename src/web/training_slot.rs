//! The one training that may run at a time. It lives here and not in the page, so a reload loses nothing.

use agents::learners::Label;
use arena::brain::{Brain, Measurement};
use arena::training::convergence;
use axum::Json;
use games::Game;
use games::parallel::Stop;
use serde::Serialize;
use serde_json::{Value, json};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

/// A longer history is thinned to about this many rows for the charts.
const MAX_ROWS: usize = 300;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    Running,
    Stopped,
    Finished,
    Failed,
}

#[derive(Serialize)]
pub(super) struct Status {
    pub run: String,
    pub phase: Phase,
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub game: Game,
    pub learner: Label,
    pub episodes: u64,
    /// An estimate, until a run that ends by itself has ended.
    pub goal: u64,
    pub ends_by_itself: bool,
    /// From 0 to 1.
    pub progress: f64,
    pub converged: Option<bool>,
    pub verdict: Option<String>,
    pub table_entries: u64,
    pub table_capacity: u64,
    pub history: Vec<Measurement>,
    /// The config that repeats the run.
    pub toml: String,
}

impl Status {
    pub fn of(run: String, phase: Phase, brain: &Brain, warnings: Vec<String>) -> Self {
        let (config, (error, converged, verdict, history)) = (&brain.config, Default::default());
        let mut status = Self {
            run,
            phase,
            error,
            warnings,
            game: config.game().clone(),
            learner: brain.label(),
            episodes: 0,
            goal: 0,
            ends_by_itself: config.training.episodes.is_none(),
            progress: 0.0,
            converged,
            verdict,
            table_entries: 0,
            table_capacity: brain.learner.counts().table_capacity,
            history,
            toml: config.to_toml(),
        };
        status.follow(brain);
        status
    }

    pub fn follow(&mut self, brain: &Brain) {
        (self.episodes, self.table_entries) = (brain.totals.episodes, brain.learner.counts().table_entries);
        (self.goal, self.progress) = (convergence::goal(brain), convergence::progress(brain));
        (self.converged, self.verdict) = (brain.converged(), convergence::verdict(brain));
        if self.history.last() != brain.history.last() {
            self.history = thinned(&brain.history);
        }
    }
}

/// Enough of a history for a chart, with its first and last rows.
pub(super) fn thinned(history: &[Measurement]) -> Vec<Measurement> {
    let step = history.len().div_ceil(MAX_ROWS).max(1);
    let mut rows = Vec::from_iter(history.iter().step_by(step).chain(history.last()).cloned());
    rows.dedup();
    rows
}

pub(super) struct TrainingSlot {
    pub threads: usize,
    pub status: Mutex<Option<Status>>,
    /// Locked while a training starts, so that two cannot.
    pub worker: Mutex<Option<(Stop, JoinHandle<()>)>>,
}

pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TrainingSlot {
    /// Training leaves one of the threads for the page's other requests.
    pub fn new(threads: usize) -> Self {
        Self { threads: (threads - 1).max(1), status: Mutex::new(None), worker: Mutex::new(None) }
    }

    pub fn status(&self) -> Json<Value> {
        Json(json!({ "training": *lock(&self.status) }))
    }

    pub fn is_running(&self) -> bool {
        lock(&self.status).as_ref().is_some_and(|status| status.phase == Phase::Running)
    }

    pub fn stop_and_wait(&self) {
        if let Some((stop, thread)) = lock(&self.worker).take() {
            stop.raise();
            let _ = thread.join();
        }
    }
}
