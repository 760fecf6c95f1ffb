//! Sprague-Grundy values that are worked out for each position or component in turn.

use foldhash::HashMap;

use crate::bouton::binary_columns;
use crate::method::Method;
use games::{Game, Index, MoveBuffer, Position};

/// The smallest value that is not among `values`.
pub(super) fn mex(values: impl ExactSizeIterator<Item = u64>) -> u64 {
    let mut seen = vec![false; values.len() + 1];
    values.for_each(|value| seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true));
    seen.iter().position(|seen| !seen).unwrap_or(0) as u64
}

/// The value of each component that the board reaches.
pub(super) struct ComponentValues(HashMap<u64, u64>);

impl ComponentValues {
    pub fn new(game: &Game) -> Self {
        let (rules, mut values) = (game.rules(), Self(HashMap::default()));
        let mut components = rules.ruleset().reached(&game.start(), usize::MAX);
        components.sort_by_cached_key(|component| rules.level(component));
        for component in components {
            let options = rules.ruleset().moves(&component).into_iter();
            let value = mex(options.map(|action| values.sum(&component.after(action))));
            values.0.insert(component.piles()[0], value);
        }
        values
    }

    fn sum(&self, position: &Position) -> u64 {
        position.piles().iter().fold(0, |sum, pile| sum ^ self.0[pile])
    }
}

impl Method for ComponentValues {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        self.sum(position) != 0
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        explain_sum(self, game).unwrap_or_default()
    }

    fn covers(&self, _: &Game, position: &Position) -> bool {
        position.piles().iter().all(|pile| self.0.contains_key(pile))
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        self.0.get(&pile.piles()[0]).copied()
    }
}

/// The value of each of `piles`, which may be several components or none.
pub(super) fn pile_values(method: &dyn Method, game: &Game, piles: &[u64]) -> Option<Vec<u64>> {
    piles.chunks(1).map(|pile| method.sum_value(&game.rules().position_of(pile))).collect()
}

pub(super) fn explain_sum(method: &dyn Method, game: &Game) -> Option<String> {
    let labels = game.piles().chunks(1).map(|pile| format!("{} equals", game.rules().shown(pile)));
    let rows = Vec::from_iter(labels.zip(pile_values(method, game, game.piles())?));
    Some(binary_columns(&rows) + "\n\nThe mover wins unless the nim-sum of these values is 0.")
}

/// The value of each position of a board.
pub(super) fn by_index(index: &Index) -> Vec<u32> {
    let (mut values, mut buffer) = (Vec::<u32>::with_capacity(index.len()), MoveBuffer::default());
    for id in index.ids() {
        let value = mex(index.children(id, &mut buffer).iter().map(|&child| values[child as usize].into()));
        values.push(value as u32);
    }
    values
}
