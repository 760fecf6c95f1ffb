//! The update rules of a table that two players share: `Q(s,a) += α (target - Q(s,a))`.
//!
//! The target of the last move is ±1. That of an earlier one is `-γ` times an estimate of the next position `s'`,
//! with a minus sign because `s'` is the opponent's turn. The algorithms differ only in that estimate:
//!
//! | algorithm | estimate of `s'` |
//! |---|---|
//! | Q-learning (Watkins, 1989) | `max Q(s',·)` |
//! | SARSA (Rummery and Niranjan, 1994) | `Q(s',a')`, for the move that was played there |
//! | Expected SARSA (van Seijen and others, 2009) | the mean of `Q(s',·)` under the ε-greedy policy |
//! | Monte Carlo | the target of `a'`, which makes every target the discounted result of the game |
//!
//! Eligibility traces are in their forward view, the λ-return: the estimate is mixed with a share λ of the target
//! of `a'`. Q-learning cuts the trace at a move that was not greedy. `double_q.rs` has Double Q-learning.

use crate::choosing::discounted;
use crate::q::{Algorithm, QSettings};
use crate::table::Entry;

/// Moves one entry toward a target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Update {
    pub entry: Entry,
    pub target: f32,
    /// In Double Q-learning, the one of its two tables that is updated, unless both are.
    pub half: Option<u8>,
}

impl Update {
    #[inline]
    pub fn new(entry: Entry, target: f32) -> Self {
        Self { entry, target, half: None }
    }
}

/// One of the learner's moves, with what the table said when it was played.
#[derive(Debug, Clone, Copy)]
pub(super) struct Transition {
    pub entry: Entry,
    pub value: f32,
    /// The best value among the moves that were not played.
    pub best_other: f32,
    /// Their sum, which only Expected SARSA is given.
    pub sum_of_others: f32,
    pub moves: u32,
    /// A target from a search, which replaces the usual one.
    pub taught: Option<f32>,
}

/// What the targets of one finished episode share.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    /// The target of the learner's last move.
    pub result: f32,
    /// Takes a position's value back to the learner's move before it: `-γ` in self-play, and `γ²` against an opponent.
    pub carry: f32,
    pub epsilon: f32,
    /// The entry for arriving at the first position, if there is one.
    pub start: Option<Entry>,
}

impl QSettings {
    #[inline]
    pub(super) fn learn(&self, value: f32, target: f32) -> f32 {
        // Adding 0 turns -0 into 0, so an updated entry never looks unseen.
        value + self.learning_rate as f32 * (target - value) + 0.0
    }

    /// Turns an episode into updates.
    #[inline(always)]
    pub(super) fn back_up(&self, transitions: &[Transition], ending: Ending, updates: &mut Vec<Update>) {
        let trace =
            |estimate: f32, later_target: f32| estimate + self.lambda as f32 * (later_target - estimate);
        // Each rule is given the next transition, the new value of its move, and that move's target.
        match self.algorithm {
            Algorithm::QLearning | Algorithm::DoubleQ if self.lambda == 0.0 => {
                self.sweep(transitions, ending, updates, |next, played, _| {
                    if played > next.best_other { played } else { next.best_other }
                })
            }
            Algorithm::QLearning | Algorithm::DoubleQ => {
                self.sweep(transitions, ending, updates, |next, played, target| {
                    let (best, was_greedy) = (played.max(next.best_other), next.value >= next.best_other);
                    if was_greedy { trace(best, target) } else { best }
                })
            }
            Algorithm::Sarsa => {
                self.sweep(transitions, ending, updates, |_, played, target| trace(played, target))
            }
            Algorithm::ExpectedSarsa => self.sweep(transitions, ending, updates, |next, played, target| {
                let (best, mean) =
                    (played.max(next.best_other), (played + next.sum_of_others) / next.moves as f32);
                trace(best + ending.epsilon * (mean - best), target)
            }),
            Algorithm::MonteCarlo => self.sweep(transitions, ending, updates, |_, _, target| target),
        }
    }

    /// Goes through the moves from the last, so that the result reaches the first move in one pass.
    #[inline(always)]
    fn sweep(
        &self,
        transitions: &[Transition],
        ending: Ending,
        updates: &mut Vec<Update>,
        estimate: impl Fn(&Transition, f32, f32) -> f32,
    ) {
        let (mut target, settings) = (ending.result, *self);
        for transition in transitions.iter().rev() {
            // A branch keeps the target in a register, where a choice between two values would go through memory.
            if let Some(taught) = transition.taught {
                std::hint::cold_path();
                target = taught;
            }
            updates.push(Update::new(transition.entry, target));
            let next = estimate(transition, settings.learn(transition.value, target), target);
            target = discounted(ending.carry, next);
        }
        updates.extend(ending.start.map(|entry| Update::new(entry, target)));
    }
}
