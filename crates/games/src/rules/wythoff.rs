//! Wythoff's game: take from one of two piles, or equally many from both.

use std::sync::Arc;

use super::description::Description;
use super::encoding::{Encoding, PolicySlots};
use super::lowering::{self, after_takes, largest_lowered, locate};
use super::notation::{Notation, Placement, Placements};
use super::ruleset::{Ruleset, Traits};
use crate::action::{Change, Move, Piles};
use crate::error::{Result, bad_input, require};
use crate::piles::parse_numbers;
use crate::playout::{self, Playout};
use crate::position::Position;
use crate::rng::Rng;

pub(super) static GAME: Description = Description {
    names: &["wythoff", "wythoffs-game"],
    make: |_, _| Ok(("wythoff".into(), Arc::new(Wythoff))),
    board: "9,14",
    rule: "A move takes from one pile, or equally many from both.",
    notation: "Wythoff's game has two piles.",
    typing: "Type a pile and how many to take, such as `1 3`, or `both 3` to take that many from each.",
    units: ["sticks", "piles"],
    drawing: "linked-heaps",
    ..Description::BASE
};

pub struct Wythoff;

/// What a move leaves of the larger pile and of the smaller.
fn lefts(action: Move) -> Option<[u64; 2]> {
    if let Change::Pair(lefts) = action.change { Some(lefts) } else { None }
}

fn both(piles: &[u64]) -> [u64; 2] {
    [0, 1].map(|pile| piles.get(pile).copied().unwrap_or(0))
}

/// How many moves there are in the larger pile, in the smaller, and in both.
fn ranges([larger, smaller]: [u64; 2]) -> [u64; 3] {
    [if smaller == larger { 0 } else { larger }, smaller, smaller]
}

fn legal(piles: &[u64], lefts: &[u64]) -> Option<Move> {
    let (piles, lefts) = (both(piles), both(lefts));
    let takes = [piles[0].checked_sub(lefts[0])?, piles[1].checked_sub(lefts[1])?];
    (takes != [0, 0] && (takes.contains(&0) || takes[0] == takes[1]))
        .then(|| Move::new(largest_lowered(&piles, &lefts), Change::Pair(lefts)))
}

impl Ruleset for Wythoff {
    fn traits(&self) -> Traits {
        lowering::TRAITS
    }

    fn move_count(&self, position: &Position) -> u128 {
        ranges(both(position.piles())).map(u128::from).iter().sum()
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        let [larger, smaller] = both(position.piles());
        let (range, left) = locate(&ranges([larger, smaller]), number)?;
        let lefts = [[left, smaller], [larger, left], [larger - smaller + left, left]][range];
        legal(position.piles(), &lefts)
    }

    fn most_moves(&self, start: &Position) -> u128 {
        start.sticks() + u128::from(both(start.piles())[1])
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        lefts(action).and_then(|lefts| legal(position.piles(), &lefts)) == Some(action)
    }

    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        let mut piles = both(position.piles());
        let count = |piles| ranges(piles).iter().sum::<u64>() as usize;
        playout::run(count(piles), horizon, rng, |number| {
            let ([larger, smaller], [first, ..], number) = (piles, ranges(piles), number as u64);
            let left = number.wrapping_sub(first).wrapping_sub(smaller);
            let one = if number < first { [number, smaller] } else { [larger, number.wrapping_sub(first)] };
            let [a, b] =
                if number < first + smaller { one } else { [(larger - smaller).wrapping_add(left), left] };
            piles = [a.max(b), a.min(b)];
            count(piles)
        })
    }

    fn push_child_ranks(&self, position: &Position, terms: &[Vec<u32>], ranks: &mut Vec<u32>) {
        let [larger, smaller] = both(position.piles()).map(|pile| pile as usize);
        let (Some(first), second) = (terms.first(), terms.get(1).map_or(&[0][..], Vec::as_slice)) else {
            return;
        };
        if larger > smaller {
            ranks.extend(second[..smaller].iter().map(|term| first[smaller] + term));
            ranks.extend(first[smaller..larger].iter().map(|term| term + second[smaller]));
        }
        ranks.extend(second[..smaller].iter().map(|term| first[larger] + term));
        ranks
            .extend(first[larger - smaller..].iter().zip(&second[..smaller]).map(|(one, other)| one + other));
    }

    fn admit(&self, piles: &[u64]) -> Result<()> {
        require!(piles.len() <= 2, "Wythoff's game has two piles, such as 7,10");
        Ok(())
    }
}

impl Notation for Wythoff {
    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a> {
        let lefts = lefts(action).unwrap_or_default();
        lowering::placements(piles, Piles::from_slice(&lefts), action)
    }

    fn written(&self, position: &Position) -> Vec<u64> {
        if let &[pile] = position.piles() { vec![0, pile] } else { position.ascending() }
    }

    fn placement_to(&self, piles: &[u64], result: &[u64]) -> Option<Placement> {
        lowering::placement_to(piles, result, legal)
    }

    fn taking(&self, piles: &[u64], [pile, take, _]: [u64; 3]) -> Result<Placement> {
        Ok(self
            .placement_to(piles, &after_takes(piles, &[pile, take])?)
            .expect("any take from one pile is legal"))
    }

    fn typed_move(&self, piles: &[u64], typed: &str) -> Result<Option<Placement>> {
        let of_both =
            typed.trim().to_lowercase().strip_prefix("both").map(|take| format!("0 {take} 1 {take}"));
        let result = after_takes(piles, &parse_numbers(of_both.as_deref().unwrap_or(typed))?)?;
        let placed = self.placement_to(piles, &result);
        placed.map(Some).ok_or_else(|| bad_input!("take from one pile, or equally many from both"))
    }
}

impl Encoding for Wythoff {
    /// For lowering it alone, and as the larger of both piles.
    fn slot_count(&self, pile: u64, _: &[u64]) -> usize {
        2 * pile as usize
    }

    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        let [larger, smaller] = both(position.piles());
        let firsts = [(larger, 0), (smaller, 0), (larger, 2 * larger - smaller)];
        for ((pile, first), length) in firsts.into_iter().zip(ranges([larger, smaller])) {
            listed.slots.extend((first..first + length).map(|slot| (pile, slot as usize)));
        }
    }
}
