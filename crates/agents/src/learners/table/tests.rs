//! Each update rule against an episode that was worked by hand, with α = 0.5, γ = 0.5 and ε = 0.5.
//!
//! The episode has three moves, with entries 0, 1 and 2, and the last one wins. Entry 9 is its first position.
//!
//! | move | its value | the other moves' values |
//! |---|---|---|
//! | 0 | 0.25 | 0.25, -0.5 |
//! | 1 | 0 | 0.5 (so move 1 explores) |
//! | 2 | 0.5 | -0.25 |
//!
//! Move 2 always has the target 1, which takes its value to 0.75.

use super::double_q::DoubleEpisode;
use super::update::{Ending, Transition};
use crate::q::{Algorithm, QSettings};
use games::agent::decision::maximum;

const EPISODE: [(f32, &[f32]); 3] = [(0.25, &[0.25, -0.5]), (0.0, &[0.5]), (0.5, &[-0.25])];
const ENDING: Ending = Ending { result: 1.0, carry: -0.5, epsilon: 0.5, start: Some(9) };

fn settings(algorithm: Algorithm, lambda: f64) -> QSettings {
    QSettings { learning_rate: 0.5, discount: 0.5, algorithm, lambda, ..QSettings::default() }
}

/// Those of moves 2, 1 and 0, and of the first position.
fn targets(algorithm: Algorithm, lambda: f64) -> Vec<f32> {
    let transition = |(entry, (value, others)): (u32, (f32, &[f32]))| Transition {
        entry,
        value,
        best_other: maximum(others),
        sum_of_others: others.iter().sum(),
        moves: 1 + others.len() as u32,
        taught: None,
    };
    let mut updates = Vec::new();
    settings(algorithm, lambda).back_up(
        &Vec::from_iter((0..).zip(EPISODE).map(transition)),
        ENDING,
        &mut updates,
    );
    assert_eq!(Vec::from_iter(updates.iter().map(|update| update.entry)), [2, 1, 0, 9]);
    updates.iter().map(|update| update.target).collect()
}

#[test]
fn q_learning_backs_up_the_best_move() {
    // -0.5 max(0.75, -0.25); then -0.5 max(-0.1875, 0.5); then -0.5 max(0, 0.25).
    assert_eq!(targets(Algorithm::QLearning, 0.0), [1.0, -0.375, -0.25, -0.125]);
}

#[test]
fn sarsa_backs_up_the_move_that_was_played() {
    // Move 1 goes to -0.1875, and move 0 to (0.25 + 0.09375) / 2.
    assert_eq!(targets(Algorithm::Sarsa, 0.0), [1.0, -0.375, 0.09375, -0.171_875 / 2.0]);
}

#[test]
fn expected_sarsa_backs_up_the_mean_under_the_exploring_policy() {
    // -0.5 (0.75 + 0.25) / 2. Move 1 goes to -0.125: -0.5 (0.5 + 0.1875) / 2. Move 0 goes to 0.0390625.
    let first = -0.5 * (0.25 + (0.039_062_5 + 0.25 - 0.5) / 3.0) / 2.0;
    assert_eq!(targets(Algorithm::ExpectedSarsa, 0.0), [1.0, -0.25, -0.171_875, first]);
}

#[test]
fn monte_carlo_backs_up_the_discounted_result_as_sarsa_does_with_full_traces() {
    assert_eq!(targets(Algorithm::MonteCarlo, 0.0), [1.0, -0.5, 0.25, -0.125]);
    assert_eq!(targets(Algorithm::Sarsa, 1.0), targets(Algorithm::MonteCarlo, 0.0));
}

#[test]
fn a_trace_mixes_in_the_later_target_and_q_learning_cuts_it_at_an_exploring_move() {
    // -0.5 (0.75 + 1) / 2. Move 1 goes to -0.21875: -0.5 (-0.21875 - 0.4375) / 2.
    assert_eq!(targets(Algorithm::Sarsa, 0.5)[..3], [1.0, -0.4375, 0.164_062_5]);
    // Move 1 explored, so move 0 gets -0.5 × 0.5 alone. Move 0 was greedy: -0.5 (0.25 - 0.25) / 2.
    assert_eq!(targets(Algorithm::QLearning, 0.5), [1.0, -0.4375, -0.25, 0.0]);
}

#[test]
fn double_q_learning_lets_one_table_choose_and_the_other_value() {
    let (mut episode, mut updates, mut coins) = (DoubleEpisode::default(), Vec::new(), [0, 1, 0].into_iter());
    episode.record(0, [[0.0, 0.5], [0.25, -0.5], [0.25, 0.0]].into_iter(), 0, None);
    episode.record(1, [[0.5, 0.0], [-1.0, 0.25]].into_iter(), 0, None);
    episode.back_up(&settings(Algorithm::DoubleQ, 0.0), ENDING, || coins.next().unwrap(), &mut updates);
    // Table 1 likes the second move of the last position, which table 0 values at -1. In the first position
    // table 0 ties the last two moves, which table 1 values at -0.25 on average.
    let found = Vec::from_iter(updates.iter().map(|update| (update.entry, update.half, update.target)));
    assert_eq!(found, [(1, Some(0), 1.0), (0, Some(1), 0.5), (9, Some(0), 0.125)]);
}
