//! Finds each pile's Sprague-Grundy value in turn, by the sparse-space method (Berlekamp, Conway and Guy).
//!
//! Call a value rare if it has an even number of the bits in some mask, and otherwise common. Two piles
//! add up to a common value only if one of them is rare. So the few rare piles settle which common
//! values a move can reach, and the other splits are searched only for the rare values, which soon turn
//! up. The answer is exact for any mask; a good one only makes it quick.

use std::ops::Range;

use crate::lookahead::{self, Lookahead, Value};
use games::Heaps;
use games::simd;

const MAX_MASK: usize = 1 << 10;
/// A search compares this many splits at a time, and that counts as [`STEPS_A_BLOCK`].
const BLOCK: usize = 128;
const STEPS_A_BLOCK: usize = 8;

/// The sticks that a move leaves, and the sizes that the smaller of their two piles may have.
type Splits = (usize, Range<usize>);

pub(super) struct ValueFinder<'a> {
    values: &'a mut Vec<Value>,
    /// `backward[last - pile]` is the value of `pile`, so that both parts of a run of splits are read forward.
    backward: Vec<Value>,
    last: usize,
    /// No value, and no sum of two, reaches this power of two.
    bound: usize,
    mask: usize,
    /// The rare piles from 1 up, with their values.
    rare: Vec<(u32, Value)>,
    reached: Box<[bool; 1 << Value::BITS]>,
    lookahead: Lookahead,
    /// The lookahead has every smaller part from its least up to the first of these, and the rare ones up to the second.
    looked_at: (usize, usize),
    steps: usize,
}

fn is_rare(value: usize, mask: usize) -> bool {
    (value & mask).count_ones().is_multiple_of(2)
}

/// Extends `values` to the pile `last`, and returns the steps that it took, each of about a nanosecond. It stops short
/// at a value too large to store.
pub(super) fn extend(values: &mut Vec<Value>, rules: &Heaps, last: usize) -> u64 {
    let (mut finder, mut moves) = (ValueFinder::new(values, last), Vec::new());
    simd::widest(
        #[inline(always)]
        || {
            while finder.values.len() <= last {
                let Ok(value) = finder.least_unreached(rules, &mut moves).try_into() else { break };
                finder.push(value);
            }
        },
    );
    finder.steps as u64
}

impl<'a> ValueFinder<'a> {
    /// Takes the mask under which the fewest of `values` are rare.
    fn new(values: &'a mut Vec<Value>, last: usize) -> Self {
        let bound = values.iter().max().map_or(1, |&most| usize::from(most) + 1).next_power_of_two();
        let mut counts = vec![0; bound];
        values.iter().for_each(|&value| counts[usize::from(value)] += 1);
        let rare_count = |&mask: &usize| {
            (0..bound).filter(|&value| is_rare(value, mask)).map(|value| counts[value]).sum::<usize>()
        };
        let mask = (1..bound.min(MAX_MASK)).min_by_key(rare_count).unwrap_or(1);
        let rare = (0..)
            .zip(values.iter().copied())
            .skip(1)
            .filter(|&(_, value)| is_rare(value.into(), mask))
            .collect();
        let mut backward = vec![0; last + 1 - values.len()];
        backward.extend(values.iter().rev());
        let (reached, lookahead) = (Box::new([false; _]), Lookahead::default());
        Self { values, backward, last, bound, mask, rare, reached, lookahead, looked_at: (0, 0), steps: 0 }
    }

    #[inline(always)]
    fn push(&mut self, value: Value) {
        let pile = self.values.len();
        self.values.push(value);
        self.backward[self.last - pile] = value;
        self.bound = self.bound.max((usize::from(value) + 1).next_power_of_two());
        if pile > 0 && is_rare(value.into(), self.mask) {
            self.rare.push((pile as u32, value));
        }
    }

    /// The mex.
    #[inline(always)]
    fn least_unreached(&mut self, rules: &Heaps, moves: &mut Vec<Splits>) -> usize {
        self.reached[..self.bound].fill(false);
        moves.clear();
        for range in rules.ranges(self.values.len() as u64) {
            let (rest, first) = (range.rest.unwrap_or(0) as usize, range.parts.start as usize);
            self.steps += 2;
            match range.len() {
                0 => (),
                1 => self.reached[usize::from(self.values[first] ^ self.values[rest - first])] = true,
                _ => moves.push((rest, first..range.parts.end as usize)),
            }
        }
        // With more rare piles than this, it is quicker to search for the common values too.
        let is_sparse = self.rare.len() * BLOCK < self.values.len() * STEPS_A_BLOCK;
        let first_splits = self.bound * if is_sparse { 1 } else { 4 } / moves.len().max(1) + 1;
        let pile = self.values.len();
        if is_sparse && !self.lookahead.serves(pile) {
            self.look_ahead(rules, moves, first_splits);
        }
        for splits in moves.iter_mut() {
            if self.lookahead.serves(pile) {
                self.mark_rare_splits(splits, self.looked_at.1);
                self.mark_first_splits(splits, lookahead::PILES - splits.1.start);
                splits.1.start = self.looked_at.0;
                continue;
            }
            if is_sparse {
                self.mark_rare_splits(splits, 0);
            }
            self.mark_first_splits(splits, first_splits);
        }
        let mut value = self.lookahead.next_unreached(pile, 0);
        while value < self.bound
            && (self.reached[value]
                || (!is_sparse || is_rare(value, self.mask)) && self.search(moves, value as Value))
        {
            value = self.lookahead.next_unreached(pile, value + 1);
        }
        self.steps += 2 * value + self.bound / 64;
        value
    }

    /// Gives the first splits and the rare ones to the lookahead, once the next piles have the same kinds of move.
    #[inline(always)]
    fn look_ahead(&mut self, rules: &Heaps, moves: &[Splits], first_splits: usize) {
        let (values, first_end) = (self.values.as_slice(), first_splits.max(lookahead::PILES));
        let end = moves.iter().map(|(_, parts)| parts.end).min().unwrap_or(0);
        let has_every_move = values.len() as u64 > rules.largest_take().unwrap_or(0) + 4;
        if self.bound > lookahead::MAX_BOUND || end < first_end || !has_every_move {
            return;
        }
        let first = (lookahead::PILES..first_end).map(|pile| (pile as u32, values[pile]));
        let parts = first.chain(self.rare[self.rare_below(first_end)..self.rare_below(end)].iter().copied());
        let splits = moves
            .iter()
            .flat_map(|&(rest, _)| parts.clone().map(move |(part, value)| (rest as u32 - part, value)));
        self.steps += self.lookahead.start(values, self.bound, splits);
        self.looked_at = (first_end, end);
    }

    /// How many rare piles are smaller than `limit`.
    #[inline(always)]
    fn rare_below(&self, limit: usize) -> usize {
        match self.rare.last() {
            Some(&(largest, _)) if largest as usize >= limit => {
                self.rare.partition_point(|&(pile, _)| (pile as usize) < limit)
            }
            _ => self.rare.len(),
        }
    }

    /// Marks what the splits with a rare part of at least `least` reach.
    #[inline(always)]
    fn mark_rare_splits(&mut self, (rest, parts): &Splits, least: usize) {
        let (others, below) = (&self.backward[self.last - rest..], |limit| self.rare_below(limit));
        // Grundy's game has no split between these, into equal piles.
        let as_smaller = if least > 0 { below(least) } else { 0 }..below(parts.end);
        let as_larger = below(rest + 1 - parts.end)..below(*rest);
        for rare in [&self.rare[as_smaller], &self.rare[as_larger]] {
            self.steps += rare.len();
            rare.iter()
                .for_each(|&(pile, value)| self.reached[usize::from(value ^ others[pile as usize])] = true);
        }
    }

    /// Marks what the first `count` splits reach, which is most values, and drops them from the run.
    #[inline(always)]
    fn mark_first_splits(&mut self, (rest, parts): &mut Splits, count: usize) {
        let first = parts.start..parts.end.min(parts.start + count);
        let (smaller, larger) =
            (&self.values[first.clone()], &self.backward[self.last - *rest..][first.clone()]);
        smaller.iter().zip(larger).for_each(|(one, other)| self.reached[usize::from(one ^ other)] = true);
        self.steps += first.len();
        parts.start = first.end;
    }

    /// Whether some split reaches `value`.
    #[inline(always)]
    fn search(&mut self, moves: &[Splits], value: Value) -> bool {
        for (rest, parts) in moves {
            let (smaller, last_smaller) = self.values[parts.clone()].as_chunks::<BLOCK>();
            let (larger, last_larger) = self.backward[self.last - rest..][parts.clone()].as_chunks::<BLOCK>();
            for (smaller, larger) in smaller.iter().zip(larger) {
                self.steps += STEPS_A_BLOCK;
                if any_sum_is(value, smaller, larger) {
                    return true;
                }
            }
            self.steps += STEPS_A_BLOCK;
            if any_sum_is(value, last_smaller, last_larger) {
                return true;
            }
        }
        false
    }
}

/// It has no branch, so that it is vectorised.
#[inline(always)]
fn any_sum_is(value: Value, smaller: &[Value], larger: &[Value]) -> bool {
    smaller.iter().zip(larger).fold(Value::MAX, |least, (one, other)| least.min(one ^ other ^ value)) == 0
}
