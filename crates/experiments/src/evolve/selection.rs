//! Chooses the members of the next generation, by their wins alone.

use serde::{Deserialize, Serialize};

use super::spec::{EvolutionSpec, SettingRange, Strategy};
use games::rng::{Purpose, Rng};

/// A mutation moves each setting by up to this share of its range, and most often by little.
const MUTATION: f64 = 0.4;
/// The chance that a mutation draws a choice afresh.
const NEW_CHOICE: f64 = 0.25;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Counts the members in the order that they were born.
    pub number: usize,
    pub parent: Option<usize>,
    /// Its place in each range, from 0 to 1.
    pub places: Vec<f64>,
    /// The seed of its training.
    pub seed: u64,
}

/// The next generation: the first half of `members`, which are sorted with the most wins first, and new members.
pub(super) fn next_generation(spec: &EvolutionSpec, mut members: Vec<Member>) -> Vec<Member> {
    let first_free = members.iter().map(|member| member.number + 1).max().unwrap_or(0);
    members.truncate(spec.population / 2);
    let survivors = members.len();
    for number in (first_free..).take(spec.population - survivors) {
        let mut rng = Rng::stream(spec.seed, Purpose::Birth, number as u64);
        let seed = rng.up_to(i64::MAX as u64);
        // The better of two survivors drawn at random.
        let parent = (spec.strategy == Strategy::Evolution && survivors > 0)
            .then(|| &members[rng.below(survivors).min(rng.below(survivors))]);
        let place = |(gene, range): (usize, &SettingRange)| match parent.map(|parent| parent.places[gene]) {
            Some(own) if range.interval().is_some() => {
                (own + MUTATION * (rng.unit() - rng.unit())).clamp(0.0, 1.0)
            }
            Some(own) if rng.unit() >= NEW_CHOICE => own,
            _ => rng.unit(),
        };
        let places = spec.ranges.iter().enumerate().map(place).collect();
        members.push(Member { number, parent: parent.map(|parent| parent.number), places, seed });
    }
    members
}
