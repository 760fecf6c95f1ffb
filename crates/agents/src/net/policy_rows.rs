//! Which rows of the policy head belong to which moves.

use super::settings::Head;
use super::shape::Shape;
use games::{Move, PolicySlots, Position, Rules};

/// The rows of the policy that a position's moves use. None stands for one that the network's own game lacks.
#[derive(Clone, Default)]
pub(super) struct PolicyRows {
    pub rows: Vec<Option<usize>>,
    slots: PolicySlots,
    /// What each member of a sum is multiplied by, unless that is 1 for all.
    levels: Vec<f32>,
}

impl PolicyRows {
    /// For each move, the places in `rows` that its logit is a sum of, each with its factor.
    fn of_moves(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, f32)>> {
        let PolicySlots { members, ends, .. } = &self.slots;
        let term = move |at: usize| (members[at], self.levels.get(at).copied().unwrap_or(1.0));
        [0].iter().chain(ends).zip(ends).map(move |(&first, &end)| (first..end).map(term))
    }

    /// Turns a number for each row into one for each move.
    #[inline]
    pub fn sum_by_move(&self, numbers: &mut Vec<f32>) {
        if !self.slots.ends.is_empty() {
            *numbers = self
                .of_moves()
                .map(|members| members.map(|(member, level)| level * numbers[member]).sum())
                .collect();
        }
    }

    /// Turns a number for each move into one for each row.
    #[inline]
    pub fn sum_by_row(&self, numbers: &mut Vec<f32>) {
        if !self.slots.ends.is_empty() {
            let mut sums = vec![0.0; self.rows.len()];
            for (members, number) in self.of_moves().zip(&*numbers) {
                members.for_each(|(member, level)| sums[member] += level * number);
            }
            *numbers = sums;
        }
    }
}

impl Shape {
    /// The moves that the policy has rows for, in their order.
    pub(super) fn moves(&self) -> impl Iterator<Item = Move> {
        (1..=self.largest_pile as u64)
            .filter(|_| self.head == Head::Policy)
            .filter_map(|size| Some(self.rules.heaps()?.pile_moves(size, size)))
            .flatten()
    }

    pub(super) fn row_of(&self, action: Move) -> Option<usize> {
        let size = Some(action.size()).filter(|&size| size <= self.largest_pile as u64)?;
        Some(
            self.first_rows[size as usize]
                + self.rules.heaps()?.pile_moves(size, size).position(|own| own == action)?,
        )
    }

    /// The policy's rows for the moves of `position` under `rules`.
    pub(super) fn list_rows(&self, rules: &Rules, position: &Position, listed: &mut PolicyRows) {
        let PolicyRows { rows, slots, levels } = listed;
        levels.clear();
        rows.clear();
        slots.slots.clear();
        slots.members.clear();
        slots.ends.clear();
        let is_own_game = *rules == self.rules;
        let rows_of = |size: usize| self.first_rows[size]..self.first_rows[size + 1];
        match rules.heaps() {
            Some(heaps) => {
                for size in position.sizes() {
                    if is_own_game && size <= self.largest_pile as u64 {
                        rows.extend(rows_of(size as usize).map(Some));
                    } else {
                        rows.extend(heaps.pile_moves(size, size).map(|action| self.row_of(action)));
                    }
                }
            }
            // A move's logit is a sum over the features of the component that it is in, and of those that it leaves.
            None if let Some(texts) = rules.texts().filter(|_| is_own_game && self.features > 0) => {
                let (mut places, bias) = (vec![u32::MAX; 2 * (self.features + 1)], self.features);
                let mut add = |members: &mut Vec<usize>, row: usize, level: f32| {
                    if places[row] == u32::MAX {
                        places[row] = rows.len() as u32;
                        rows.push(Some(row));
                    }
                    members.push(places[row] as usize);
                    levels.push(level);
                };
                for component in position.distinct_components() {
                    for option in texts.components.options(component).iter() {
                        for left in option {
                            self.for_each_feature(left, |row, level| {
                                add(&mut slots.members, bias + 1 + row, level)
                            });
                        }
                        self.for_each_feature(component, |row, level| add(&mut slots.members, row, level));
                        slots.ends.push(slots.members.len());
                    }
                }
            }
            None if is_own_game => {
                rules.encoding().list_slots(position, slots);
                let size = |pile: u64| if pile == 0 { Some(0) } else { self.size_of(pile) };
                rows.extend(slots.slots.iter().map(|&(pile, slot)| rows_of(size(pile)?).nth(slot)));
            }
            None => rows.resize(rules.move_count(position) as usize, None),
        }
    }
}
