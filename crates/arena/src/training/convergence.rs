//! When a run is done, by the agent's own test. Nothing here asks the solver.
//!
//! A table that keeps proofs has converged when it has proved every position. Any other learner has when no position
//! fails the test in `learners/self_test.rs`. With `training.episodes = "auto"` a run ends there, or else when it
//! stalls: once it has had a fair number of episodes, and doubling them has not cut the failing positions by a quarter.

use super::rounds::Rounds;
use crate::brain::{Brain, SelfTest};
use agents::config::Config;
use agents::learners::held_out::HeldOut;
use agents::learners::self_test::failing_positions;
use games::error::Result;
use games::parallel::Stop;
use games::text;

/// The fair number of episodes: for a network, and for each entry of a table.
const NETWORK_PATIENCE: u64 = 50_000;
const PATIENCE_AN_ENTRY: u64 = 20;
const LEAST_PATIENCE: u64 = 2_000;
/// On a board that is not listed, the network's failures to predict its targets stand in for failing positions, in
/// parts per this many.
const PARTS: f64 = 1e6;

fn patience(brain: &Brain) -> u64 {
    match brain.learner.counts().table_capacity {
        0 => NETWORK_PATIENCE,
        entries => LEAST_PATIENCE.max(PATIENCE_AN_ENTRY * entries),
    }
}

/// The episode at which a run stalls, unless it gains before then.
fn stalls_at(brain: &Brain) -> u64 {
    patience(brain).max(brain.self_test.last_gain.map_or(0, |(_, episodes)| episodes.saturating_mul(2)))
}

/// The first test at or after `episodes` of a run that ends by itself. Tests are whole rounds apart, and at most an
/// eighth of the episodes so far, or on a large board a 64th of its positions.
pub(super) fn test_from(config: &Config, episodes: u64) -> u64 {
    let positions = if config.is_measured_exactly() { config.game().size().positions as u64 } else { 0 };
    let rounds = episodes.max(positions / 8) / 8 / config.round_size();
    episodes.next_multiple_of(config.round_size() << rounds.max(1).ilog2())
}

/// How many positions fail the test now. It is never 0 where the test cannot be made.
pub(super) fn failing(brain: &Brain, rounds: &Rounds, stop: &Stop) -> Result<u64> {
    let (config, counts) = (&brain.config, brain.learner.counts());
    match rounds.unproved(brain) {
        Some(_) if brain.learner.values().proofs().is_some_and(|proofs| proofs.open_count() == 0) => Ok(0),
        Some(unproved) => Ok(unproved),
        None if !config.plays_by_learner() => Ok(1),
        None if config.is_measured_exactly() => {
            failing_positions(brain.learner.values(), HeldOut::new(config), stop)
        }
        None => {
            let share = counts.consistency.unwrap_or(0.0) * counts.curriculum.unwrap_or(1.0);
            Ok(1 + ((1.0 - share) * PARTS) as u64)
        }
    }
}

/// Takes any test that is due at this episode. Its result says whether the run ends here.
pub(super) fn test(brain: &Brain, rounds: &Rounds, stop: &Stop) -> Result<SelfTest> {
    let (episodes, config) = (brain.totals.episodes, &brain.config);
    let going_on = SelfTest { failing_at_end: None, ..brain.self_test };
    let ending = |failing| SelfTest { failing_at_end: Some(failing), ..going_on };
    match config.training.episodes {
        Some(goal) if episodes < goal => return Ok(going_on),
        None if config.plays_by_learner() && rounds.unproved(brain) != Some(0) => {}
        _ => return failing(brain, rounds, stop).map(ending),
    }
    if test_from(config, episodes) != episodes {
        return Ok(going_on);
    }
    Ok(match failing(brain, rounds, stop)? {
        0 => ending(0),
        failing if going_on.last_gain.is_none_or(|(best, _)| failing <= best - best.div_ceil(4)) => {
            SelfTest { last_gain: Some((failing, episodes)), ..going_on }
        }
        failing if episodes >= stalls_at(brain) => ending(failing),
        _ => going_on,
    })
}

/// How far along a run is, from 0 to 1. Where it ends by itself, this is an estimate.
pub fn progress(brain: &Brain) -> f64 {
    let episodes = brain.totals.episodes as f64;
    match (brain.config.training.episodes, brain.learner.values().proofs()) {
        _ if brain.converged().is_some() => 1.0,
        (Some(goal), _) => episodes / goal.max(1) as f64,
        (None, Some(proofs)) => proofs.proved_share(),
        (None, None) => episodes / (stalls_at(brain) as f64).max(episodes + 1.0),
    }
}

/// The episodes that a run will have played at its end. Where it ends by itself, this is an estimate.
pub fn goal(brain: &Brain) -> u64 {
    let episodes = brain.totals.episodes;
    match brain.config.training.episodes {
        Some(goal) => goal,
        None if brain.converged().is_some() => episodes,
        None if episodes == 0 => stalls_at(brain),
        None => (episodes + 1).max((episodes as f64 / progress(brain).max(1e-6)) as u64),
    }
}

/// One sentence on how a run ended. None if it has not, or had no test.
pub fn verdict(brain: &Brain) -> Option<String> {
    let (failing, config) = (brain.self_test.failing_at_end?, &brain.config);
    let (noun, positions) = (brain.label().noun(), text::big_count(config.game().size().positions));
    let keeps_proofs = brain.learner.values().proofs().is_some();
    let but_held_out = if config.held_out().0 > 0.0 { " that is not held out" } else { "" };
    let finding = match failing {
        0 if keeps_proofs => format!("it has proved every position{but_held_out}"),
        0 => format!("in its {noun}'s own play, no move does better in any position{but_held_out}"),
        _ if !config.plays_by_learner() => {
            format!("its {noun} has no vote, so training cannot change its play")
        }
        _ if !config.is_measured_exactly() => {
            "the board is too large for its own test; `verify` looks for errors".to_owned()
        }
        _ if keeps_proofs => format!("{} of {positions} positions are not proved", text::count(failing)),
        _ => format!("{} of {positions} positions fail its {noun}'s own test", text::count(failing)),
    };
    let advice = match config.training.episodes {
        _ if failing == 0 || !config.plays_by_learner() || !config.is_measured_exactly() => "",
        Some(_) => ". To go on until it is done, resume with training.episodes=auto",
        None => ", and it has stopped gaining. To go on anyway, resume with a number as training.episodes",
    };
    let outcome = if failing == 0 { "Converged" } else { "Not converged" };
    Some(format!("{outcome} after {} episodes: {finding}{advice}.", text::count(brain.totals.episodes)))
}
