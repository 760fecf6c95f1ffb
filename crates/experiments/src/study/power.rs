//! Whether a study has enough seeds for any comparison to be significant.

use std::collections::HashSet;

use serde::Serialize;

use super::plan::StudyPlan;
use crate::statistics::{SIGNIFICANCE, sign_test};

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Power {
    pub seeds: usize,
    /// The distinct comparisons of each measure, which Holm's correction is over.
    pub comparisons: usize,
    /// The corrected p-value of a comparison that every seed agrees on.
    pub smallest_p: f64,
    /// The fewest seeds that make such a comparison significant.
    pub seeds_needed: usize,
    /// The fewest that still do if one seed disagrees.
    pub seeds_needed_with_one_against: usize,
}

impl Power {
    /// None for a study that compares nothing.
    pub fn of(plan: &StudyPlan, seeds: usize) -> Option<Self> {
        let experiments = |pair: [usize; 2]| pair.map(|cell| plan.cells[cell].same_as);
        let distinct: HashSet<_> =
            plan.compared_cells().into_iter().map(experiments).filter(|[own, other]| own != other).collect();
        let comparisons = distinct.len();
        let corrected = |agree, against| (comparisons as f64 * sign_test(agree, against)).min(1.0);
        let needed = |against: usize| {
            (against + 1..)
                .find(|&seeds| corrected(seeds - against, against) < SIGNIFICANCE)
                .unwrap_or(usize::MAX)
        };
        (comparisons > 0).then(|| Self {
            seeds,
            comparisons,
            smallest_p: corrected(seeds, 0),
            seeds_needed: needed(0),
            seeds_needed_with_one_against: needed(1),
        })
    }

    /// Says so if there are too few seeds, and how many would do.
    pub fn shortfall(self) -> Option<String> {
        let Self { seeds, comparisons, smallest_p, seeds_needed, seeds_needed_with_one_against } = self;
        let correction = match comparisons {
            1 => String::new(),
            _ => format!(" after Holm's correction for {comparisons} comparisons"),
        };
        (seeds < seeds_needed).then(|| {
            format!(
                "Too few seeds: with {seeds}, no result can be significant at {SIGNIFICANCE}. Even a difference that \
                 every seed agrees on has p = {smallest_p:.3}{correction}. Use at least {seeds_needed} seeds, or \
                 {seeds_needed_with_one_against} to allow for one that disagrees.{}",
                if comparisons > 1 { " Naming fewer `comparisons` also helps." } else { "" }
            )
        })
    }
}
