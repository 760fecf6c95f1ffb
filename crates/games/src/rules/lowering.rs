//! What the games share in which one move may lower several piles. `lefts` are what a move leaves of each of a
//! position's piles, largest pile first.

use std::cmp::Reverse;

use super::notation::{Placement, Placements, not_a_move, numbered};
use super::ruleset::{PileKind, Traits};
use crate::action::{Move, Piles};
use crate::error::{Result, require};
use crate::position::Position;
use crate::text;

pub(super) const TRAITS: Traits =
    Traits { piles: PileKind::Size, is_sum: false, can_split: false, reaches_all_below: true };

/// The places of the piles that are not empty, in the order of the position's piles.
pub(super) fn places(piles: &[u64]) -> Vec<usize> {
    let mut places = Vec::from_iter((0..piles.len()).filter(|&place| piles[place] > 0));
    places.sort_by_key(|&place| Reverse(piles[place]));
    places
}

/// The largest pile that a move lowers.
pub(super) fn largest_lowered(piles: &[u64], lefts: &[u64]) -> u64 {
    piles.iter().zip(lefts).find(|(pile, left)| pile != left).map_or(0, |(&pile, _)| pile)
}

/// Each way to leave `lefts` on a board whose equal piles may change places.
pub(super) fn placements(piles: &[u64], lefts: Piles, action: Move) -> Placements<'_> {
    let (position, places) = (Position::new(piles), places(piles));
    let orders = std::iter::successors(Some(lefts), move |lefts| next_arrangement(position.piles(), lefts));
    Box::new(orders.map(move |lefts| {
        let mut result = piles.to_vec();
        places.iter().zip(lefts).for_each(|(&place, left)| result[place] = left);
        placed(piles, result, action)
    }))
}

fn placed(piles: &[u64], result: Vec<u64>, action: Move) -> Placement {
    let changed = Vec::from_iter((0..piles.len()).filter(|&place| result[place] != piles[place]));
    let takes = changed.iter().map(|&pile| format!("{} from pile {pile}", piles[pile] - result[pile]));
    let (pile, words) = (changed[0], Some(("take", text::join(takes, " and "))));
    Placement { pile, take: piles[pile] - result[pile], result, action, words, picks: Vec::new() }
}

/// The move that leaves `result`, pile for pile. `legal` gets a position's piles and lefts, of which some are lower.
pub(super) fn placement_to(
    piles: &[u64],
    result: &[u64],
    legal: impl Fn(&[u64], &[u64]) -> Option<Move>,
) -> Option<Placement> {
    let is_lower =
        piles.len() == result.len() && piles != result && piles.iter().zip(result).all(|(a, b)| b <= a);
    // Agents see one move for all the ways to make it on equal piles.
    let mut pairs = Vec::from_iter(piles.iter().zip(result).filter(|(pile, _)| **pile > 0));
    pairs.sort_by_key(|&pair| Reverse(pair));
    let (sorted, lefts): (Vec<u64>, Vec<u64>) = pairs.into_iter().unzip();
    Some(placed(piles, result.to_vec(), is_lower.then(|| legal(&sorted, &lefts))??))
}

/// What is left of `piles` after takes that are given as a pile and a number of sticks, again and again.
pub(super) fn after_takes(piles: &[u64], numbers: &[u64]) -> Result<Vec<u64>> {
    let (takes @ [_, ..], []) = numbers.as_chunks() else { return Err(not_a_move()) };
    let mut result = piles.to_vec();
    for &[pile, take] in takes {
        let size = numbered(piles, pile)?;
        require!((1..=size).contains(&take), "take 1 to {size} from pile {pile}");
        require!(result[pile as usize] == size, "pile {pile} is named twice");
        result[pile as usize] -= take;
    }
    Ok(result)
}

/// Which of these consecutive ranges `number` is in, and its place there.
pub(super) fn locate(lengths: &[u64], mut number: u128) -> Option<(usize, u64)> {
    for (place, &length) in lengths.iter().enumerate() {
        match number.checked_sub(length.into()) {
            Some(beyond) => number = beyond,
            None => return Some((place, number as u64)),
        }
    }
    None
}

/// Steps through the orders of what is left within each run of equal piles, starting from the falling one.
fn next_arrangement(piles: &[u64], lefts: &Piles) -> Option<Piles> {
    let (mut next, mut first) = (lefts.clone(), 0);
    for run in piles.chunk_by(|a, b| a == b) {
        let lefts = &mut next[first..first + run.len()];
        first += run.len();
        // The previous permutation in dictionary order, from falling to rising.
        if let Some(pivot) = lefts.windows(2).rposition(|pair| pair[0] > pair[1]) {
            let swap = lefts.iter().rposition(|&left| left < lefts[pivot])?;
            lefts.swap(pivot, swap);
            lefts[pivot + 1..].reverse();
            return Some(next);
        }
        lefts.reverse();
    }
    None
}
