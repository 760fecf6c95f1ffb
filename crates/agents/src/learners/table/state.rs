//! A table in training.

use std::sync::Arc;

use super::plan::Batch;
use super::update::Update;
use crate::proofs::{OPEN, Proof};
use crate::q::QSettings;
use crate::table::{Entry, Table};
use crate::values::ValueFunction;
use games::{Id, MoveBuffer};

#[derive(Clone)]
pub struct TableLearner {
    pub table: Arc<Table>,
    /// In the middle of a round: each update so far, with the value that it replaced. The rest of the
    /// round has to play against the table as it was.
    pub undo: Vec<(Entry, f32)>,
    /// Likewise each proof so far.
    pub proved_in_round: Vec<(Id, Proof)>,
    /// The two tables of Double Q-learning, of which `table` is the mean. Otherwise empty.
    pub halves: Vec<TableLearner>,
}

impl TableLearner {
    /// Calls `read` with the tables as they were when the round began.
    pub(super) fn at_round_start<R>(&mut self, read: impl FnOnce(&Self) -> R) -> R {
        self.swap_undo(false);
        let result = read(self);
        self.swap_undo(true);
        result
    }

    /// Swapping backward restores the values that the round began with; swapping forward undoes that.
    fn swap_undo(&mut self, forward: bool) {
        if self.undo.is_empty() && self.proved_in_round.is_empty() {
            return;
        }
        let table = Arc::make_mut(&mut self.table);
        for &(id, proof) in &self.proved_in_round {
            table.proofs.iter_mut().for_each(|proofs| proofs.set(id, if forward { proof } else { OPEN }));
        }
        let swap = |(entry, value): &mut (Entry, f32)| {
            table.set(*entry, std::mem::replace(value, table.get(*entry)))
        };
        if forward {
            self.undo.iter_mut().for_each(swap)
        } else {
            self.undo.iter_mut().rev().for_each(swap)
        }
        self.halves.iter_mut().for_each(|half| half.swap_undo(forward));
    }

    /// Applies the updates in order, and then the proofs. Unless they close the round, they can be undone.
    pub(super) fn apply(&mut self, q: &QSettings, batches: &[Batch], closes_round: bool) {
        self.update(q, batches.iter().map(|batch| batch.updates.as_slice()), closes_round);
        batches.iter().for_each(|batch| self.prove(&batch.proofs, closes_round));
        if closes_round {
            self.undo.clear();
            self.proved_in_round.clear();
            self.halves.iter_mut().for_each(|half| half.undo.clear());
        }
    }

    /// Keeps those of `proofs` that are new, and gives their positions their final values.
    pub(super) fn prove(&mut self, proofs: &[(Id, Proof)], is_final: bool) {
        let Self { table, undo, proved_in_round, halves } = self;
        let (table, mut buffer) = (Arc::make_mut(table), MoveBuffer::default());
        let Some(mut kept) = table.proofs.take() else { return };
        let game = table.game().clone();
        let mut write = |table: &mut Table, entry: Entry, proof: Proof| {
            undo.extend((!is_final).then(|| (entry, table.get(entry))));
            table.set(entry, proof.into());
            for half in halves.iter_mut() {
                half.undo.extend((!is_final).then(|| (entry, half.table.get(entry))));
                Arc::make_mut(&mut half.table).set(entry, proof.into());
            }
        };
        for &(id, proof) in proofs {
            if kept.get(id) != OPEN {
                continue;
            }
            kept.set(id, proof);
            proved_in_round.extend((!is_final).then_some((id, proof)));
            match table.arrival_entry(id) {
                Some(entry) => write(table, entry, -proof),
                None => {
                    for (entry, &child) in
                        table.move_entries(id).zip(game.built_index().children(id, &mut buffer))
                    {
                        write(table, entry, -kept.get(child));
                    }
                }
            }
        }
        table.proofs = Some(kept);
    }

    fn update<'a>(&mut self, q: &QSettings, batches: impl Iterator<Item = &'a [Update]>, closes_round: bool) {
        let table = Arc::make_mut(&mut self.table);
        if self.halves.is_empty() && closes_round {
            let q = *q;
            batches.for_each(|updates| {
                table.update(updates, |update| update.entry, |update, old| q.learn(old, update.target))
            });
        } else {
            for &update in batches.flatten() {
                let old = table.get(update.entry);
                let value = match self.halves.as_mut_slice() {
                    [] => q.learn(old, update.target),
                    halves => 0.0 + update_halves(halves, q, update, closes_round),
                };
                self.undo.extend((!closes_round).then_some((update.entry, old)));
                table.set(update.entry, value);
            }
        }
    }
}

/// Returns the entry's new mean.
fn update_halves(halves: &mut [TableLearner], q: &QSettings, update: Update, closes_round: bool) -> f32 {
    let mut sum = 0.0;
    for (number, TableLearner { table, undo, .. }) in (0..).zip(halves) {
        let old = table.get(update.entry);
        if update.half.is_none_or(|chosen| chosen == number) {
            undo.extend((!closes_round).then_some((update.entry, old)));
            Arc::make_mut(table).set(update.entry, q.learn(old, update.target));
        }
        sum += table.get(update.entry);
    }
    sum / 2.0
}
