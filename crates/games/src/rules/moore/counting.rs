//! Counts, lists and numbers the moves of Moore's Nim, in which a move lowers up to `k` piles.
//!
//! Equal piles give one set of moves: the lowered ones are the last of their run, largest remainder first.

use crate::action::Piles;

/// The multisets of `count` numbers below `bound`. It saturates.
fn multisets(bound: u64, count: usize) -> u128 {
    let step = |ways: u128, chosen: u128| Some(ways.checked_mul(u128::from(bound) + chosen - 1)? / chosen);
    (1..=count as u128).try_fold(1, step).unwrap_or(u128::MAX)
}

fn runs(piles: &[u64]) -> impl DoubleEndedIterator<Item = &[u64]> {
    piles.chunk_by(|a, b| a == b)
}

/// For the runs from each on, last run first: the ways to lower up to 0, 1, ... `k` of their piles, none included.
fn ways(piles: &[u64], k: usize) -> Vec<u128> {
    let mut table = vec![1u128; k + 1];
    for run in runs(piles).rev() {
        let later = table.len() - (k + 1);
        let of_run = Vec::from_iter((0..=k.min(run.len())).map(|lowered| multisets(run[0], lowered)));
        for most in 0..=k {
            let terms = of_run.iter().take(most + 1).enumerate();
            let terms = terms.map(|(lowered, ways)| ways.saturating_mul(table[later + most - lowered]));
            table.push(terms.fold(0, u128::saturating_add));
        }
    }
    table
}

pub(super) fn count(piles: &[u64], k: usize) -> u128 {
    ways(piles, k.min(piles.len())).last().map_or(0, |with_none| with_none - 1)
}

/// Move `number` in the order of [`for_each`]. It must be below the count.
pub(super) fn nth(piles: &[u64], k: usize, mut number: u128) -> Piles {
    let k = k.min(piles.len());
    let (table, mut lefts, mut end, mut most) = (ways(piles, k), Piles::from_slice(piles), 0, k);
    for (run, later) in runs(piles).zip(table.chunks(k + 1).rev().skip(1)) {
        end += run.len();
        for lowered in (0..=most.min(run.len())).rev() {
            let rest = later[most - lowered];
            if let Some(beyond) = number.checked_sub(multisets(run[0], lowered).saturating_mul(rest)) {
                number = beyond;
                continue;
            }
            let mut rank = number / rest;
            for (left, count) in lefts[end - lowered..end].iter_mut().zip((1..=lowered).rev()) {
                let bits = (0..=run[0].ilog2()).rev();
                let fits = |left: u64| left < run[0] && multisets(left, count) <= rank;
                *left = bits.fold(0, |left, bit| if fits(left | 1 << bit) { left | 1 << bit } else { left });
                rank -= multisets(*left, count);
            }
            (number, most) = (number % rest, most - lowered);
            break;
        }
    }
    lefts
}

/// The number that [`nth`] gives these `lefts`.
pub(super) fn number(piles: &[u64], k: usize, lefts: &[u64]) -> u128 {
    let k = k.min(piles.len());
    let (table, mut lefts, mut most, mut number) = (ways(piles, k), lefts.iter(), k, 0);
    for (run, later) in runs(piles).zip(table.chunks(k + 1).rev().skip(1)) {
        let lowered = Vec::from_iter(lefts.by_ref().take(run.len()).filter(|&&left| left < run[0]));
        let earlier = lowered.len() + 1..=most.min(run.len());
        number += earlier.map(|count| multisets(run[0], count) * later[most - count]).sum::<u128>();
        most -= lowered.len();
        let rank: u128 = lowered.iter().rev().zip(1..).map(|(&&left, count)| multisets(left, count)).sum();
        number += rank * later[most];
    }
    number
}

/// Calls `visit` with what each move leaves of each pile.
pub(super) fn for_each(piles: &[u64], k: usize, visit: &mut dyn FnMut(&[u64])) {
    Walk { piles, lefts: Piles::from_slice(piles), k, visit }.visit_runs(0, k);
}

struct Walk<'a> {
    piles: &'a [u64],
    lefts: Piles,
    k: usize,
    visit: &'a mut dyn FnMut(&[u64]),
}

impl Walk<'_> {
    fn visit_runs(&mut self, first: usize, most: usize) {
        let Some(run) = runs(&self.piles[first..]).next().filter(|_| most > 0) else {
            return if most < self.k {
                (self.visit)(&self.lefts)
            };
        };
        let end = first + run.len();
        for lowered in (0..=most.min(run.len())).rev() {
            self.lower(end - lowered, end, run[0], most - lowered);
        }
    }

    fn lower(&mut self, slot: usize, end: usize, bound: u64, most_later: usize) {
        if slot == end {
            return self.visit_runs(end, most_later);
        }
        for left in 0..bound {
            self.lefts[slot] = left;
            self.lower(slot + 1, end, left + 1, most_later);
        }
        self.lefts[slot] = self.piles[slot];
    }
}
