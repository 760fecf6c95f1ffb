//! Which pile sizes a table treats alike, and how they add, with no way of adding assumed.
//!
//! Two groups of piles are alike if, beside the same other piles (a context), one is predicted lost exactly when
//! the other is. `a + b = c` says that piles of `a` and `b` together are most like one pile of `c`.

use serde::Serialize;

use super::predictions::Predictions;
use games::Position;

const MAX_SIZE: u64 = 23;
const MAX_PREDICTIONS: usize = 2_000;
/// The share of their losing contexts that must be in common for two sizes to be alike, and for a sum to be shown.
const ALIKE: f64 = 0.9;
const SUM: f64 = 0.5;

#[derive(Serialize)]
pub struct Likeness {
    /// Pile sizes that are alike, each class smallest first.
    pub classes: Vec<Vec<u64>>,
    /// `addition[i][j]`: the first size of the class that classes `i` and `j` add up to, if the table shows one.
    pub addition: Vec<Vec<Option<u64>>>,
}

/// For a pair of piles `a >= b` and a single pile `c`, any of which may be 0: the contexts in which both are
/// predicted lost, and those in which only one is.
struct Overlaps {
    sizes: usize,
    counts: Vec<[u32; 2]>,
}

impl Overlaps {
    fn place(&self, [a, b, c]: [u64; 3]) -> usize {
        (a.max(b) as usize * self.sizes + a.min(b) as usize) * self.sizes + c as usize
    }

    fn likeness(&self, piles: [u64; 3]) -> f64 {
        let [both, one] = self.counts[self.place(piles)];
        f64::from(both) / f64::from((both + one).max(1))
    }

    fn gather(predictions: &Predictions, largest: u64) -> Self {
        let sizes = largest as usize + 1;
        let mut overlaps = Self { sizes, counts: vec![[0; 2]; sizes.pow(3)] };
        let has_small_pile =
            |id| predictions.index.position(id).piles().last().is_some_and(|&size| size <= largest);
        let lost: Vec<_> = predictions
            .known
            .iter()
            .copied()
            .filter(|&id| predictions.is_lost(id) && has_small_pile(id))
            .collect();
        for (position, _) in predictions.sample(&lost, MAX_PREDICTIONS) {
            let present: Vec<u64> = position.sizes().filter(|&size| size <= largest).chain([0]).collect();
            let mut note = |piles: [u64; 3], removed: &[u64], added: &[u64], counts_both: bool| {
                let place = overlaps.place(piles);
                match swapped(&position, removed, added).and_then(|other| predictions.about(&other)) {
                    Some(true) => overlaps.counts[place][0] += u32::from(counts_both),
                    Some(false) => overlaps.counts[place][1] += 1,
                    None => {}
                }
            };
            for &a in &present {
                for &b in present.iter().filter(|&&b| b <= a) {
                    (0..=largest).for_each(|c| note([a, b, c], &[a, b], &[c], true));
                }
                // Seen from the single pile's side, where both being lost was already counted.
                (0..=largest).for_each(|x| (0..=x).for_each(|y| note([x, y, a], &[a], &[x, y], false)));
            }
        }
        overlaps
    }
}

/// None if `position` lacks a pile to remove.
fn swapped(position: &Position, removed: &[u64], added: &[u64]) -> Option<Position> {
    let mut piles = smallvec::SmallVec::<[u64; 16]>::from_slice(position.piles());
    for size in removed.iter().filter(|&&size| size > 0) {
        piles.swap_remove(piles.iter().position(|pile| pile == size)?);
    }
    piles.extend_from_slice(added);
    Some(Position::new(&piles))
}

impl Likeness {
    pub fn of(predictions: &Predictions) -> Self {
        let largest = predictions.largest_pile.min(MAX_SIZE);
        let overlaps = Overlaps::gather(predictions, largest);
        let mut classes: Vec<Vec<u64>> = Vec::new();
        for size in 0..=largest {
            match classes.iter_mut().find(|class| overlaps.likeness([size, 0, class[0]]) >= ALIKE) {
                Some(class) => class.push(size),
                None => classes.push(vec![size]),
            }
        }
        let sum = |a: u64, b: u64| {
            let likeness = |c: &u64| overlaps.likeness([a, b, *c]);
            // Reversed, so that the smallest of equals is the maximum.
            classes
                .iter()
                .rev()
                .map(|class| class[0])
                .max_by(|x, y| likeness(x).total_cmp(&likeness(y)))
                .filter(|c| likeness(c) >= SUM)
        };
        let addition =
            classes.iter().map(|row| classes.iter().map(|column| sum(row[0], column[0])).collect()).collect();
        Self { classes, addition }
    }
}
