//! Counts, lists and numbers the moves of Moore's Nim, in which a move lowers up to `k` piles.
//!
//! Equal piles give one set of moves: the lowered ones are the last of their run, largest remainder first.

use smallvec::SmallVec;

use crate::action::Piles;

/// The multisets of `count` numbers below `bound`. It saturates.
#[inline]
fn multisets(bound: u64, count: usize) -> u128 {
    let step = |ways: u128, chosen: u128| Some(ways.checked_mul(u128::from(bound) + chosen - 1)? / chosen);
    match count {
        0 => 1,
        1 => bound.into(),
        2 => u128::from(bound) * (u128::from(bound) + 1) / 2,
        _ => (1..=count as u128).try_fold(1, step).unwrap_or(u128::MAX),
    }
}

/// Nearly all counts fit in a word, where this is several times as quick.
#[inline]
fn product(one: u128, other: u128) -> u128 {
    if (one | other) >> 64 == 0 {
        u128::from(one as u64) * u128::from(other as u64)
    } else {
        one.saturating_mul(other)
    }
}

fn runs(piles: &[u64]) -> impl DoubleEndedIterator<Item = &[u64]> {
    piles.chunk_by(|a, b| a == b)
}

/// For the runs from each on, last run first: the ways to lower up to 0, 1, ... `k` of their piles, none included.
#[derive(Default)]
pub(super) struct Ways {
    table: SmallVec<[u128; 48]>,
    k: usize,
}

impl Ways {
    /// Fills the table for these piles, and returns how many moves they have.
    pub fn count(&mut self, piles: &[u64], k: usize) -> u128 {
        self.k = k.min(piles.len());
        let width = self.k + 1;
        self.table.resize(width * (1 + runs(piles).count()), 1);
        let (mut later, mut rest) = self.table.split_at_mut(width);
        later.fill(1);
        for run in runs(piles).rev() {
            let (own, beyond) = rest.split_at_mut(width);
            own[0] = 1;
            for most in 1..width {
                own[most] = later[most];
                for lowered in 1..=most.min(run.len()) {
                    own[most] =
                        own[most].saturating_add(product(multisets(run[0], lowered), later[most - lowered]));
                }
            }
            (later, rest) = (own, beyond);
        }
        later[self.k] - 1
    }

    /// The rows for the runs after each, first run first.
    fn after_each_run(&self) -> impl Iterator<Item = &[u128]> {
        self.table.rchunks_exact(self.k + 1).skip(1)
    }

    /// Makes move `number`, in the order of [`for_each`], on the piles that were counted. It must be below their count.
    pub fn lower(&self, piles: &mut [u64], mut number: u128) {
        let mut most = self.k;
        for (run, later) in piles.chunk_by_mut(|a, b| a == b).zip(self.after_each_run()) {
            let (size, length) = (run[0], run.len());
            for lowered in (1..=most.min(length)).rev() {
                let rest = later[most - lowered];
                if let Some(beyond) = number.checked_sub(product(multisets(size, lowered), rest)) {
                    number = beyond;
                    continue;
                }
                let mut rank = if (number | rest) >> 64 == 0 {
                    (number as u64 / rest as u64).into()
                } else {
                    number / rest
                };
                (number, most) = (number - rank * rest, most - lowered);
                for (left, count) in run[length - lowered..].iter_mut().zip((1..=lowered).rev()) {
                    let fits = |left: u64| left < size && multisets(left, count) <= rank;
                    let with_bit =
                        |left: u64, bit: u32| if fits(left | 1 << bit) { left | 1 << bit } else { left };
                    *left = if count == 1 { rank as u64 } else { (0..=size.ilog2()).rev().fold(0, with_bit) };
                    rank -= multisets(*left, count);
                }
                break;
            }
        }
    }
}

pub(super) fn count(piles: &[u64], k: usize) -> u128 {
    Ways::default().count(piles, k)
}

/// What move `number` leaves of each pile, if there are that many.
pub(super) fn nth(piles: &[u64], k: usize, number: u128) -> Option<Piles> {
    let (mut ways, mut lefts) = (Ways::default(), Piles::from_slice(piles));
    (number < ways.count(piles, k)).then(|| ways.lower(&mut lefts, number)).map(|()| lefts)
}

/// The number that [`nth`] gives these `lefts`.
pub(super) fn number(piles: &[u64], k: usize, lefts: &[u64]) -> u128 {
    let mut ways = Ways::default();
    ways.count(piles, k);
    let (mut lefts, mut most, mut number) = (lefts.iter(), ways.k, 0);
    for (run, later) in runs(piles).zip(ways.after_each_run()) {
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
