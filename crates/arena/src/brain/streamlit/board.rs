//! Finds the board that the app's tables were trained on. The file's `piles` is only what the sidebar showed.

use std::collections::BTreeMap;

use super::entries::{Key, possible_sizes};

/// The most that the app's sidebar allows in a pile.
const LARGEST_PILE: u64 = 20;
/// One stray key is no evidence of another board.
const ENOUGH_KEYS: usize = 2;

/// The board that `keys` imply, unless they give no reason to doubt the `stated` one.
pub(super) fn trained_on(stated: &[u64], keys: &[Key]) -> Option<Vec<u64>> {
    let mut counts = BTreeMap::<&[u64], usize>::new();
    for (piles, ..) in keys {
        *counts.entry(piles).or_default() += 1;
    }
    let could_start = |piles: &[u64]| {
        piles.len() == stated.len() && piles.iter().all(|size| (1..=LARGEST_PILE).contains(size))
    };
    let starts = counts.iter().filter(|&(piles, &count)| count >= ENOUGH_KEYS && could_start(piles));
    let start = starts.map(|(&piles, _)| piles).max_by_key(|piles| piles.iter().sum::<u64>())?;
    let misfits = |board: &[u64]| {
        keys.iter()
            .filter(|(piles, pile, take)| possible_sizes(board, piles, *pile, *take).is_empty())
            .count()
    };
    let found =
        [start.to_vec(), ordered_by_takes(start, keys)].into_iter().min_by_key(|board| misfits(board))?;
    let mut stated_start = stated.to_vec();
    stated_start.sort_unstable();
    let margin = if counts.contains_key(&stated_start[..]) { ENOUGH_KEYS } else { 0 };
    (misfits(&found) + margin <= misfits(stated)).then_some(found)
}

/// Gives the larger of the `ascending` sizes to the places that the larger takes came from.
fn ordered_by_takes(ascending: &[u64], keys: &[Key]) -> Vec<u64> {
    let largest_take = |place: usize| keys.iter().filter(|key| key.1 == place).map(|key| key.2).max();
    let mut places = Vec::from_iter(0..ascending.len());
    places.sort_by_cached_key(|&place| largest_take(place));
    let mut board = vec![0; ascending.len()];
    for (place, &size) in places.into_iter().zip(ascending) {
        board[place] = size;
    }
    board
}
