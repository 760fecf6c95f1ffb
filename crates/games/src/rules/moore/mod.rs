//! Moore's Nim: take from at least one pile, and from at most `k`.

mod counting;
mod encoded;

use std::sync::Arc;

pub(crate) use self::encoded::{Lowering, PlayedMoves};
use super::description::{Description, Named};
use super::encoding::{EQUAL_PILE_RANKS, Encoding, PolicySlots};
use super::lowering::{self, after_takes, largest_lowered};
use super::notation::{Notation, Placement, Placements};
use super::ruleset::{Ruleset, Traits, rank};
use crate::action::{Change, Move, Piles};
use crate::automaton::moves::LinearMoves;
use crate::error::{Result, bad_input};
use crate::limits::MAX_PILES;
use crate::piles::parse_numbers;
use crate::playout::{self, Playout};
use crate::position::{Context, Position};
use crate::rng::Rng;

pub(super) static GAME: Description = Description {
    names: &["moore", "moores-nim"],
    detail: Some("2"),
    make: |most, _| make(most),
    rule: "A move takes any numbers from up to {} of the piles.",
    notation: "The number after moore: is the most piles that a move may take from.",
    typing: "Type a pile and how many to take, for each pile that you take from: `0 1 2 3` takes 1 from pile 0\n\
             and 3 from pile 2.",
    units: ["sticks", "piles"],
    drawing: "several-heaps",
    ..Description::BASE
};

pub struct Moore {
    pub k: usize,
    played: Arc<PlayedMoves>,
}

fn make(most: &str) -> Result<Named> {
    match most.parse() {
        Ok(k @ 1..=MAX_PILES) => Ok((format!("moore:{k}"), Arc::new(Moore { k, played: Arc::default() }))),
        _ => Err(bad_input!("it needs the most piles that a move may take from, 1 to {MAX_PILES}")),
    }
}

/// What a move leaves of each pile, if it is one of this game's.
fn lefts(position: &Position, action: Move) -> Option<Piles> {
    if let Change::Lower(lowering) = action.change { lowering.lefts(position) } else { None }
}

impl Moore {
    fn lowering(&self, piles: &[u64], lefts: &[u64]) -> Move {
        Move::new(
            largest_lowered(piles, lefts),
            Change::Lower(Lowering::new(piles, lefts, self.k, &self.played)),
        )
    }

    fn legal(&self, piles: &[u64], lefts: &[u64]) -> Option<Move> {
        let pairs = || piles.iter().zip(lefts);
        let is_lower = piles.len() == lefts.len() && pairs().all(|(pile, left)| left <= pile);
        let lowered = pairs().filter(|(pile, left)| left < pile).count();
        (is_lower && (1..=self.k).contains(&lowered)).then(|| self.lowering(piles, lefts))
    }
}

impl Ruleset for Moore {
    fn traits(&self) -> Traits {
        lowering::TRAITS
    }

    fn move_count(&self, position: &Position) -> u128 {
        counting::count(position.piles(), self.k)
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        let piles = position.piles();
        counting::nth(piles, self.k, number).map(|lefts| self.lowering(piles, &lefts))
    }

    fn moves(&self, position: &Position) -> Vec<Move> {
        let (piles, mut moves) = (position.piles(), Vec::new());
        counting::for_each(piles, self.k, &mut |lefts| moves.push(self.lowering(piles, lefts)));
        moves
    }

    fn most_moves(&self, start: &Position) -> u128 {
        // The ways to lower 0, 1, ... of the piles, as if no two were equal.
        let mut ways = vec![0u128; self.k.min(start.piles().len()) + 1];
        ways[0] = 1;
        for &pile in start.piles() {
            for lowered in (1..ways.len()).rev() {
                ways[lowered] = ways[lowered].saturating_add(ways[lowered - 1].saturating_mul(pile.into()));
            }
        }
        ways[1..].iter().copied().fold(0, u128::saturating_add)
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        lefts(position, action).and_then(|lefts| self.legal(position.piles(), &lefts)) == Some(action)
    }

    fn linear_moves(&self, piles: usize) -> Option<LinearMoves> {
        let sets =
            (1..1usize << piles).map(|set| Vec::from_iter((0..piles).filter(|pile| set >> pile & 1 == 1)));
        let kinds = sets.filter(|set| set.len() <= self.k).map(|set| LinearMoves::lowering(piles, &set, []));
        Some(LinearMoves { kinds: kinds.collect(), is_sorted: false })
    }

    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        let (mut piles, mut ways) = (position.piles, counting::Ways::default());
        playout::run(ways.count(&piles, self.k) as usize, horizon, rng, |number| {
            ways.lower(&mut piles, number as u128);
            piles.sort_unstable_by(|a, b| b.cmp(a));
            piles.truncate(piles.partition_point(|&pile| pile > 0));
            ways.count(&piles, self.k) as usize
        })
    }

    fn push_child_ranks(&self, position: &Position, terms: &[Vec<u32>], ranks: &mut Vec<u32>) {
        let mut sorted = Piles::from_slice(position.piles());
        let sorted = sorted.as_mut_slice();
        counting::for_each(position.piles(), self.k, &mut |lefts| {
            // Only the lowered piles are out of order, so an insertion sort has little to do.
            for (mut slot, &left) in lefts.iter().enumerate() {
                while slot > 0 && sorted[slot - 1] < left {
                    sorted[slot] = sorted[slot - 1];
                    slot -= 1;
                }
                sorted[slot] = left;
            }
            ranks.push(rank(sorted.iter().take_while(|&&size| size > 0), terms));
        });
    }
}

impl Notation for Moore {
    fn position_of(&self, piles: &[u64]) -> Position {
        let context = (!encoded::can_pack(piles)).then(|| Context::PlayedMoves(Arc::clone(&self.played)));
        Position::sorted(piles.into(), context.unwrap_or_default())
    }

    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a> {
        lowering::placements(piles, lefts(&self.position_of(piles), action).unwrap_or_default(), action)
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
        let placed = self.placement_to(piles, &after_takes(piles, &parse_numbers(typed)?)?);
        placed.map(Some).ok_or_else(|| bad_input!("take from at most {} of the piles", self.k))
    }
}

impl Encoding for Moore {
    fn slot_count(&self, pile: u64, _: &[u64]) -> usize {
        pile as usize * self.k.min(EQUAL_PILE_RANKS)
    }

    /// A move's logit is the sum of those for lowering each of its piles.
    fn list_slots(&self, position: &Position, PolicySlots { slots, members, ends }: &mut PolicySlots) {
        let mut runs = Vec::new();
        for run in position.piles().chunk_by(|a, b| a == b) {
            runs.push((run[0], run.len(), slots.len()));
            let count = run[0] as usize * run.len().min(self.k).min(EQUAL_PILE_RANKS);
            slots.extend((0..count).map(|slot| (run[0], slot)));
        }
        counting::for_each(position.piles(), self.k, &mut |lefts| {
            let mut lefts = lefts.iter();
            for &(size, length, first) in &runs {
                let lowered = lefts.by_ref().take(length).filter(|&&left| left < size).enumerate();
                members.extend(lowered.map(|(rank, &left)| {
                    first + rank.min(EQUAL_PILE_RANKS - 1) * size as usize + left as usize
                }));
            }
            ends.push(members.len());
        });
    }
}
