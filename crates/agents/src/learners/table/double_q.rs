//! Double Q-learning (van Hasselt, 2010). There are two tables, and the agent plays by their mean.
//!
//! A coin picks the table that each move updates. That table chooses the best move of the next position, and the
//! other table values it, so that the noise in one cannot inflate its own maximum. Tied moves count equally.

use std::ops::Range;

use super::update::{Ending, Update};
use crate::choosing::discounted;
use crate::q::QSettings;
use crate::table::Entry;

/// One of the learner's moves.
#[derive(Clone)]
struct DoubleTransition {
    entry: Entry,
    /// Where the values of its position's moves lie, and which of those moves it was.
    moves: Range<usize>,
    played: usize,
    taught: Option<f32>,
}

#[derive(Clone, Default)]
pub(super) struct DoubleEpisode {
    transitions: Vec<DoubleTransition>,
    /// Of each move of each position, in both tables.
    values: Vec<[f32; 2]>,
}

impl DoubleEpisode {
    pub fn record(
        &mut self,
        entry: Entry,
        values: impl Iterator<Item = [f32; 2]>,
        played: usize,
        taught: Option<f32>,
    ) {
        let first = self.values.len();
        self.values.extend(values);
        self.transitions.push(DoubleTransition { entry, moves: first..self.values.len(), played, taught });
    }

    pub fn clear(&mut self) {
        self.transitions.clear();
        self.values.clear();
    }

    /// As [`QSettings::back_up`]. `coin` gives 0 or 1.
    pub fn back_up(
        &mut self,
        q: &QSettings,
        ending: Ending,
        mut coin: impl FnMut() -> usize,
        updates: &mut Vec<Update>,
    ) {
        // The target of the move before, for each table that the coin may pick.
        let mut targets = [ending.result; 2];
        for DoubleTransition { entry, moves, played, taught } in self.transitions.iter().rev().cloned() {
            let (half, values) = (coin(), &mut self.values[moves]);
            let target = taught.unwrap_or(targets[half]);
            updates.push(Update { entry, target, half: Some(half as u8) });
            let was_greedy = values.iter().all(|[a, b]| a + b <= values[played][0] + values[played][1]);
            values[played][half] = q.learn(values[played][half], target);
            let lambda = if was_greedy { q.lambda as f32 } else { 0.0 };
            targets = [0, 1].map(|chooser| {
                let estimate = cross_estimate(values, chooser);
                discounted(ending.carry, estimate + lambda * (target - estimate))
            });
        }
        let half = coin();
        updates.extend(ending.start.map(|entry| Update {
            entry,
            target: targets[half],
            half: Some(half as u8),
        }));
    }
}

/// The other table's value of the moves that are best in table `chooser`.
fn cross_estimate(values: &[[f32; 2]], chooser: usize) -> f32 {
    let best = values.iter().map(|pair| pair[chooser]).fold(f32::NEG_INFINITY, f32::max);
    let chosen = || values.iter().filter(|pair| pair[chooser] == best);
    chosen().map(|pair| pair[1 - chooser]).sum::<f32>() / chosen().count() as f32
}
