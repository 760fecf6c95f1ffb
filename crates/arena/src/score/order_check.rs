//! Finds out whether the order of the piles matters to an outside agent.

use super::accuracy::OrderCheck;
use games::Game;
use games::error::Result;
use games::rng::Rng;

/// The most changed results that are asked about again.
const REPEATS: usize = 20;

/// A random sample of the positions that have several orders.
pub(super) struct Probes {
    most: usize,
    /// Those of the lowest ranks are kept.
    kept: Vec<Probe>,
}

/// A position in its sorted order and in another, with its score in the sorted one.
struct Probe {
    rank: u64,
    orders: [Vec<u64>; 2],
    sorted_score: f64,
}

impl Probes {
    pub fn new(most: usize) -> Self {
        Self { most, kept: Vec::new() }
    }

    /// `rng` is the position's own.
    pub fn offer(&mut self, game: &Game, sorted: &[u64], sorted_score: f64, mut rng: Rng) {
        let (position, rank) = (game.rules().position_of(sorted), rng.up_to(u64::MAX - 1));
        if self.kept.len() == self.most && self.kept.last().is_some_and(|last| last.rank < rank) {
            return;
        }
        if let Some(other) =
            (0..8).map(|_| game.random_order(&position, &mut rng)).find(|order| order != sorted)
        {
            let place = self.kept.partition_point(|probe| probe.rank < rank);
            self.kept.insert(place, Probe { rank, orders: [sorted.to_vec(), other], sorted_score });
            self.kept.truncate(self.most);
        }
    }

    /// The other order of each.
    pub fn others(&self) -> impl Iterator<Item = &[u64]> {
        self.kept.iter().map(|probe| probe.orders[1].as_slice())
    }

    /// Takes the `scores` in those. An agent that plays at random also changes its results, but does not repeat them
    /// when it is asked again.
    pub fn judge(
        &self,
        scores: Vec<f64>,
        mut ask_again: impl FnMut(&[u64]) -> Result<f64>,
    ) -> Result<Option<OrderCheck>> {
        let (mut pairs, probes) = (Pairs::default(), self.kept.iter().zip(scores));
        probes.clone().for_each(|(probe, score)| pairs.add(probe.sorted_score, score));
        if pairs.is_one_sided() {
            return Ok(pairs.result(true));
        }
        let mut is_repeated = pairs.changed() > 0;
        for (probe, other_score) in probes.filter(|(probe, score)| probe.sorted_score != *score).take(REPEATS)
        {
            for (order, score) in probe.orders.iter().zip([probe.sorted_score, other_score]) {
                is_repeated = is_repeated && ask_again(order)? == score;
            }
        }
        Ok(pairs.result(is_repeated))
    }
}

/// Scores in the sorted order of a position and in another.
#[derive(Default)]
pub(super) struct Pairs {
    count: u64,
    sums: [f64; 2],
    /// How often the sorted order did better, and how often the other did.
    better: [u64; 2],
}

impl Pairs {
    pub fn add(&mut self, sorted: f64, other: f64) {
        self.count += 1;
        self.sums = [self.sums[0] + sorted, self.sums[1] + other];
        self.better =
            [self.better[0] + u64::from(sorted > other), self.better[1] + u64::from(other > sorted)];
    }

    pub fn changed(&self) -> u64 {
        self.better[0] + self.better[1]
    }

    /// McNemar's test at 1%.
    fn is_one_sided(&self) -> bool {
        self.better[0].abs_diff(self.better[1]) as f64 > 2.58 * (self.changed() as f64).sqrt()
    }

    pub fn result(&self, matters: bool) -> Option<OrderCheck> {
        let [sorted_accuracy, other_accuracy] = self.sums.map(|sum| sum / self.count as f64);
        let (orders, changed) = (self.count, self.changed());
        (orders > 0).then_some(OrderCheck { orders, sorted_accuracy, other_accuracy, changed, matters })
    }
}
