//! Tabular Q-learning (Watkins, 1989) for two players who share one table.
//!
//! `Q(s,a) += α (target - Q(s,a))`. The target is ±1 if the move ends the game, and otherwise
//! `-γ max Q(s',·)`: the minus sign is there because `s'` is the opponent's turn. Against another
//! agent, only the learner's own moves count, and the target is `γ² max Q(s'',·)` at its next turn.

use serde::{Deserialize, Serialize};

use super::table::{Entry, Layout, Table};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub learning_rate: f64,
    pub discount: f64,
    pub table: Layout,
}

impl Default for Settings {
    fn default() -> Self {
        Self { learning_rate: 0.1, discount: 0.95, table: Layout::Afterstate }
    }
}

/// Moves one entry toward a target.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Update {
    pub entry: Entry,
    pub target: f32,
}

/// One move of an episode, with what the table said when it was played.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub entry: Entry,
    pub value: f32,
    /// The best value among the moves that were not played.
    pub best_other: f32,
    /// The move's result, if a teaching search proved it. It replaces the usual target.
    pub proved: Option<f32>,
}

impl Settings {
    /// The update rule.
    #[inline]
    pub fn learn(&self, value: f32, target: f32) -> f32 {
        // Adding 0 turns -0 into 0, so an updated entry never looks unseen.
        value + self.learning_rate as f32 * (target - value) + 0.0
    }

    #[inline]
    pub fn apply(&self, table: &mut Table, Update { entry, target }: Update) {
        table.set(entry, self.learn(table.get(entry), target));
    }

    /// Turns a finished episode into updates, last move first, so that the result reaches the first
    /// move in one pass. `target` is the last step's, and `carry` takes a position's value back to the step
    /// before it. `start` is the entry for arriving at the first position, if there is one.
    #[inline]
    pub fn back_up(
        &self,
        steps: &[Step],
        start: Option<Entry>,
        [mut target, carry]: [f32; 2],
        updates: &mut Vec<Update>,
    ) {
        for step in steps.iter().rev() {
            target = step.proved.unwrap_or(target);
            updates.push(Update { entry: step.entry, target });
            target = carry * self.learn(step.value, target).max(step.best_other);
        }
        updates.extend(start.map(|entry| Update { entry, target }));
    }
}
