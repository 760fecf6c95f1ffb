//! Finds the move that each of the app's table entries is about.
//!
//! A key such as `[0, 0, 1, 2]|(3, 2)` gives the piles sorted, but the pile's number in the board's own
//! order, which was not saved. The board still limits which of the sorted piles that can have been.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use agents::table::{Entry, Table};
use agents::values::ValueFunction;
use games::{Move, Position, parse_numbers};

/// The app's reward for a game.
const SCALE: f64 = 50.0;

/// What became of the entries of an imported table. The other counts add up to `total`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImportedEntries {
    /// How many the app's table had.
    pub total: u64,
    /// Placed: only one move fits the key.
    pub certain: u64,
    /// Placed: several moves fit, and the one that the app would make on sorted piles was taken.
    pub assumed: u64,
    /// Left out: several moves fit, and the key is not legal on the sorted piles.
    pub ambiguous: u64,
    /// Left out: the board cannot reach the position, or no pile allows the move.
    pub impossible: u64,
    /// Left out: the key is not in the app's form, or the value is not a number from -50 to 50.
    pub unreadable: u64,
}

pub(super) fn place(entries: &BTreeMap<String, Value>, table: &mut Table) -> ImportedEntries {
    let mut counts = ImportedEntries { total: entries.len() as u64, ..ImportedEntries::default() };
    let mut values = BTreeMap::<Entry, Vec<f64>>::new();
    for (key, value) in entries {
        let Some(((piles, pile, take), value)) =
            read_key(key).zip(value.as_f64().filter(|value| value.abs() <= SCALE))
        else {
            counts.unreadable += 1;
            continue;
        };
        let sizes = possible_sizes(table.game().piles(), &piles, pile, take);
        let (count, size) = match sizes[..] {
            [] => (&mut counts.impossible, None),
            [only] => (&mut counts.certain, Some(only)),
            _ if sizes.contains(&piles[pile]) => (&mut counts.assumed, Some(piles[pile])),
            _ => (&mut counts.ambiguous, None),
        };
        *count += 1;
        if let Some(size) = size {
            let from = Position::new(&piles);
            let entry = table.entry_between(&from, &from.after(Move::leaving(size, size - take, 0)));
            values.entry(entry.expect("a move of the board")).or_default().push(value / SCALE);
        }
    }
    // The app keeps a move once for each place on the board that it was made from.
    for (entry, values) in values {
        table.set(entry, (values.iter().sum::<f64>() / values.len() as f64) as f32 + 0.0);
    }
    counts
}

/// The sorted piles, the pile's number and the take.
pub(super) type Key = (Vec<u64>, usize, u64);

pub(super) fn read_key(key: &str) -> Option<Key> {
    let (piles, action) = key.split_once('|')?;
    let (mut piles, [pile, take]) =
        (parse_numbers(piles).ok()?, <[u64; 2]>::try_from(parse_numbers(action).ok()?).ok()?);
    piles.sort_unstable();
    Some((piles, usize::try_from(pile).ok()?, take))
}

/// The sizes among `piles` that the board's pile number `pile` can have had, if `take` came from it.
pub(super) fn possible_sizes(board: &[u64], piles: &[u64], pile: usize, take: u64) -> Vec<u64> {
    if piles.len() != board.len() || pile >= board.len() || take == 0 {
        return Vec::new();
    }
    let mut other_bounds = [&board[..pile], &board[pile + 1..]].concat();
    other_bounds.sort_unstable();
    let others_fit = |place: usize| {
        piles[..place].iter().chain(&piles[place + 1..]).zip(&other_bounds).all(|(size, bound)| size <= bound)
    };
    let places =
        (0..piles.len()).filter(|&place| (take..=board[pile]).contains(&piles[place]) && others_fit(place));
    let mut sizes: Vec<u64> = places.map(|place| piles[place]).collect();
    sizes.dedup();
    sizes
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_possible_sizes_are_those_of_some_ordered_state_of_the_board() {
        let board = [4, 1, 3];
        let cube = || (0..125).map(|number| [number % 5, number / 5 % 5, number / 25]);
        let sorted = |mut piles: [u64; 3]| {
            piles.sort_unstable();
            piles
        };
        for (piles, pile, take) in
            cube().flat_map(|piles| (0..12).map(move |n| (sorted(piles), n % 3, 1 + n as u64 / 3)))
        {
            let states = cube().filter(|state| {
                sorted(*state) == piles && state.iter().zip(board).all(|(&size, bound)| size <= bound)
            });
            let expected: BTreeSet<u64> =
                states.map(|state| state[pile]).filter(|&size| size >= take).collect();
            assert_eq!(
                possible_sizes(&board, &piles, pile, take),
                Vec::from_iter(expected),
                "{piles:?} {pile} {take}"
            );
        }
    }
}
