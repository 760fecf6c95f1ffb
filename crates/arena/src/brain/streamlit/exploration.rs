//! Finds the ε schedule that continues from where the app's schedule stopped.
//!
//! The app counts games afresh at each training while ε keeps decaying, and saves the sidebar's decay
//! whether or not the agent used it. So the saved ε and the history count for more than the settings.

use serde_json::Value;

pub(super) const FLOOR: f64 = 0.01;
const USUAL_DECAY: f64 = 0.995;
/// The relative difference within which two values of ε agree.
const TOLERANCE: f64 = 0.01;

pub(super) struct EpsilonSchedule {
    pub start: f64,
    pub decay: f64,
}

/// A schedule that is at `epsilon` after `games`.
pub(super) fn schedule(
    epsilon: f64,
    games: f64,
    stated_decay: Option<f64>,
    history: &[Value],
) -> EpsilonSchedule {
    let is_above_floor = epsilon > FLOOR;
    let is_possible =
        |&decay: &f64| !is_above_floor || epsilon <= libm::pow(decay, games) * (1.0 + TOLERANCE);
    let from_a_first_training = (is_above_floor && epsilon < 1.0).then(|| libm::pow(epsilon, 1.0 / games));
    let decay = decay_in(history, epsilon, games)
        .map(rounded)
        .or(stated_decay.filter(is_possible))
        .or(from_a_first_training.map(rounded).filter(|&decay| decay > 0.0))
        .unwrap_or(USUAL_DECAY);
    let start = epsilon.max(FLOOR) / libm::pow(decay, games);
    // Rounding the decay must not keep a first training from starting at exactly 1.
    EpsilonSchedule { start: if start > 1.0 - 1e-6 { 1.0 } else { rounded(start) }, decay }
}

/// The decay between the history's first two rows, if it leads to the saved `epsilon`.
fn decay_in(history: &[Value], epsilon: f64, games: f64) -> Option<f64> {
    let row = |place: usize| {
        history.get(place).and_then(|row| row["episodes"].as_f64().zip(row["epsilon"].as_f64()))
    };
    let ((earlier, higher), (later, lower)) = (row(0)?, row(1)?);
    let decay = libm::pow(lower / higher, 1.0 / (later - earlier));
    let reached = (lower * libm::pow(decay, games - later)).max(FLOOR);
    let is_decaying = lower > FLOOR && rounded(decay) > 0.0 && decay < 1.0;
    (is_decaying && (reached / epsilon - 1.0).abs() <= TOLERANCE).then_some(decay)
}

fn rounded(value: f64) -> f64 {
    (value * 1e12).round() / 1e12
}
