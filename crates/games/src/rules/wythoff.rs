//! Wythoff's game: take from one of two piles, or equally many from both. In Fraenkel's `wythoff:A`, the takes
//! from both differ by less than A.

use std::sync::Arc;

use super::description::Description;
use super::encoding::{Encoding, PolicySlots};
use super::lowering::{self, after_takes, largest_lowered, locate};
use super::notation::{Notation, Placement, Placements};
use super::ruleset::{Ruleset, Traits, push_ranks_move_by_move};
use crate::action::{Change, Move, Piles};
use crate::automaton::moves::{Condition, LinearMoves, Pile};
use crate::error::{Result, bad_input, require};
use crate::piles::parse_numbers;
use crate::playout::{self, Playout};
use crate::position::Position;
use crate::rng::Rng;

pub(super) static GAME: Description = Description {
    names: &["wythoff", "wythoffs-game"],
    make: |_, _| Ok(("wythoff".into(), Arc::new(Wythoff { slack: 0 }))),
    board: "9,14",
    rule: "A move takes from one pile, or equally many from both.",
    notation: "Wythoff's game has two piles.",
    typing: "Type a pile and how many to take, such as `1 3`, or `both 3` to take that many from each.",
    units: ["sticks", "piles"],
    drawing: "linked-heaps",
    ..Description::BASE
};

pub(super) static WITH_SLACK: Description = Description {
    detail: Some("2"),
    make: |most, _| match most.parse() {
        Ok(1) => (GAME.make)("", &Default::default()),
        Ok(bound @ 2..=MAX_BOUND) => Ok((format!("wythoff:{bound}"), Arc::new(Wythoff { slack: bound - 1 }))),
        _ => Err(bad_input!("it needs the number that two takes differ by less than, 1 to {MAX_BOUND}")),
    },
    rule: "A move takes from one pile, or from both by numbers that differ by less than {}.",
    notation: "",
    typing: "Type a pile and how many to take, such as `1 3`, or that for both piles, such as `0 2 1 3`.",
    drawing: "several-heaps",
    ..GAME
};

const MAX_BOUND: u64 = 100;

pub struct Wythoff {
    /// The most that the takes from both piles may differ by.
    pub slack: u64,
}

/// Moves in both piles that take `extra` more from the larger. They leave `first` and on of the smaller.
struct Diagonal {
    extra: i64,
    first: u64,
    count: u64,
}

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

impl Wythoff {
    /// Those whose takes differ. Equal piles give one set of moves.
    fn uneven(&self, [larger, smaller]: [u64; 2]) -> impl Iterator<Item = Diagonal> {
        let extras = (1..=self.slack as i64).flat_map(|extra| [extra, -extra]);
        extras.map(move |extra| {
            let first = extra.unsigned_abs().saturating_sub(larger - smaller) * u64::from(extra > 0);
            let end = if extra > 0 {
                smaller
            } else {
                smaller.saturating_sub(extra.unsigned_abs()) * u64::from(larger > smaller)
            };
            Diagonal { extra, first, count: end.saturating_sub(first) }
        })
    }

    fn legal(&self, piles: &[u64], lefts: &[u64]) -> Option<Move> {
        let (piles, mut lefts) = (both(piles), both(lefts));
        let takes = [piles[0].checked_sub(lefts[0])?, piles[1].checked_sub(lefts[1])?];
        if piles[0] == piles[1] && !takes.contains(&0) {
            lefts.sort_unstable();
        }
        (takes != [0, 0] && (takes.contains(&0) || takes[0].abs_diff(takes[1]) <= self.slack))
            .then(|| Move::new(largest_lowered(&piles, &lefts), Change::Pair(lefts)))
    }
}

impl Ruleset for Wythoff {
    fn traits(&self) -> Traits {
        lowering::TRAITS
    }

    fn move_count(&self, position: &Position) -> u128 {
        let piles = both(position.piles());
        ranges(piles)
            .into_iter()
            .chain(self.uneven(piles).map(|diagonal| diagonal.count))
            .map(u128::from)
            .sum()
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        let piles @ [larger, smaller] = both(position.piles());
        if let Some((range, left)) = locate(&ranges(piles), number) {
            return self
                .legal(&piles, &[[left, smaller], [larger, left], [larger - smaller + left, left]][range]);
        }
        let diagonals = Vec::from_iter(self.uneven(piles));
        let counts =
            Vec::from_iter(ranges(piles).into_iter().chain(diagonals.iter().map(|diagonal| diagonal.count)));
        let (range, place) = locate(&counts, number)?;
        let Diagonal { extra, first, .. } = diagonals[range - 3];
        self.legal(&piles, &[(larger - smaller + first + place).checked_add_signed(-extra)?, first + place])
    }

    fn most_moves(&self, start: &Position) -> u128 {
        start.sticks() + u128::from(both(start.piles())[1]) * u128::from(1 + 2 * self.slack)
    }

    fn linear_moves(&self, piles: usize) -> Option<LinearMoves> {
        let takes =
            vec![(1, Pile::Before(0)), (-1, Pile::After(0)), (-1, Pile::Before(1)), (1, Pile::After(1))];
        let in_both = LinearMoves::lowering(
            2,
            &[0, 1],
            [Condition::Sum(takes, [-(self.slack as i64), self.slack as i64])],
        );
        let in_one = (0..piles).map(|pile| LinearMoves::lowering(piles, &[pile], []));
        Some(LinearMoves { kinds: in_one.chain((piles == 2).then_some(in_both)).collect(), is_sorted: false })
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        lefts(action).and_then(|lefts| self.legal(position.piles(), &lefts)) == Some(action)
    }

    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        if self.slack > 0 {
            return playout::by_numbers(self, position, horizon, rng);
        }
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
        if self.slack > 0 {
            return push_ranks_move_by_move(self, position, terms, ranks);
        }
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
        let mut lefts = lefts(action).unwrap_or_default();
        if piles.iter().all(|&pile| pile == piles[0]) {
            lefts.sort_unstable_by(|a, b| b.cmp(a));
        }
        lowering::placements(piles, Piles::from_slice(&lefts), action)
    }

    fn written(&self, position: &Position) -> Vec<u64> {
        if let &[pile] = position.piles() { vec![0, pile] } else { position.ascending() }
    }

    fn placement_to(&self, piles: &[u64], result: &[u64]) -> Option<Placement> {
        lowering::placement_to(piles, result, |piles, lefts| self.legal(piles, lefts))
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
        placed.map(Some).ok_or_else(|| match self.slack {
            0 => bad_input!("take from one pile, or equally many from both"),
            slack => bad_input!("the takes from both piles may differ by {slack} at most"),
        })
    }
}

impl Encoding for Wythoff {
    /// For lowering it alone, and as the larger of both piles with each difference of the takes.
    fn slot_count(&self, pile: u64, _: &[u64]) -> usize {
        (2 + 2 * self.slack as usize) * pile as usize
    }

    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        let [larger, smaller] = both(position.piles());
        let firsts = [(larger, 0), (smaller, 0), (larger, 2 * larger - smaller)];
        for ((pile, first), length) in firsts.into_iter().zip(ranges([larger, smaller])) {
            listed.slots.extend((first..first + length).map(|slot| (pile, slot as usize)));
        }
        for (Diagonal { extra, first, count }, row) in self.uneven([larger, smaller]).zip(2..) {
            let first = (row * larger + larger - smaller + first).wrapping_add_signed(-extra);
            listed.slots.extend((first..first + count).map(|slot| (larger, slot as usize)));
        }
    }
}
