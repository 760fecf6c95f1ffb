//! Which positions a brain believes lost, in a form that is quick to look up beside other piles.

use foldhash::HashMap;

use crate::laws::predictions::Predictions;
use crate::values::ValueFunction;
use games::monoid::algebra::Monoid;
use games::monoid::piles::NumberedPiles;
use games::rng::scramble;
use games::{Game, Id, MoveBuffer, Play, Position};

/// Positions with a later pile than this are no evidence.
const MAX_PILES: usize = 256;

/// A hash of a position that adds when positions do.
pub(super) fn key(word: &[usize]) -> u64 {
    word.iter().fold(0, |sum, &pile| sum.wrapping_add(scramble(pile as u64 + 1)))
}

/// What makes a position light. A board has the most room beside light ones.
#[derive(Clone, Copy)]
pub enum Weighing {
    SticksFirst,
    PilesFirst,
}

pub struct Belief {
    id: Id,
    pub key: u64,
    pub largest_pile: usize,
}

pub struct Evidence<'a> {
    pub game: &'a Game,
    pub piles: NumberedPiles,
    extents: Vec<u64>,
    lost: HashMap<u64, bool>,
    /// Lightest first, by each [`Weighing`].
    beliefs: [Vec<Belief>; 2],
    /// The share of the unfinished positions whose belief follows from the beliefs about their moves.
    pub settled: f64,
}

impl<'a> Evidence<'a> {
    /// Only the beliefs that agree with those about the position's moves are evidence.
    pub fn new(learned: &'a dyn ValueFunction) -> Self {
        let (game, predictions, mut piles) =
            (learned.game(), Predictions::new(learned), NumberedPiles::default());
        let (index, rules, finished_is_lost) = (predictions.index, game.rules(), game.play() == Play::Normal);
        NumberedPiles::in_order(game).take(MAX_PILES).for_each(|size| piles.push(rules, size));
        let extents = piles.sizes.iter().map(|&size| rules.size(&Position::new(&[size])) as u64).collect();
        let lost = HashMap::from_iter([(key(&[]), finished_is_lost)]);
        let mut evidence = Self { game, piles, extents, lost, beliefs: Default::default(), settled: 0.0 };

        let (mut buffer, mut settled, mut weighed) = (MoveBuffer::default(), 0, Vec::new());
        for id in predictions.known.iter().copied() {
            let Some(is_lost) = predictions.settled(game, id, &mut buffer) else { continue };
            settled += 1;
            let Some(word) = evidence.piles.word(&index.position(id)) else { continue };
            if evidence.lost.insert(key(&word), is_lost).is_none() {
                weighed.push((evidence.weight(&word, Weighing::SticksFirst), id, key(&word), word[0]));
            }
        }
        for beliefs in &mut evidence.beliefs {
            weighed.sort_unstable();
            beliefs.extend(weighed.iter().map(|&(_, id, key, largest_pile)| Belief {
                id,
                key,
                largest_pile,
            }));
            weighed.iter_mut().for_each(|(weight, ..)| weight.reverse());
        }
        Self { settled: settled as f64 / predictions.unfinished.max(1) as f64, ..evidence }
    }

    pub fn weight(&self, word: &[usize], weighing: Weighing) -> [u64; 2] {
        let (sticks, piles) = (word.iter().map(|&pile| self.extents[pile]).sum(), word.len() as u64);
        match weighing {
            Weighing::SticksFirst => [sticks, piles],
            Weighing::PilesFirst => [piles, sticks],
        }
    }

    pub fn is_lost(&self, key: u64) -> Option<bool> {
        self.lost.get(&key).copied()
    }

    /// Those about positions of the first `piles` piles, lightest first.
    pub fn beliefs(&self, piles: usize, weighing: Weighing) -> impl Iterator<Item = &Belief> {
        self.beliefs[weighing as usize].iter().filter(move |belief| belief.largest_pile < piles)
    }

    /// How many beliefs are about positions of the monoid's piles, and the share of them that it agrees with.
    pub fn fit(&self, monoid: &Monoid) -> (usize, f64) {
        let (mut all, mut agreed) = (0, 0);
        for belief in self.beliefs(monoid.piles(), Weighing::SticksFirst) {
            let word = self.piles.word(&self.game.built_index().position(belief.id)).unwrap_or_default();
            all += 1;
            agreed +=
                usize::from(self.is_lost(belief.key) == Some(monoid.is_losing(monoid.add_piles(0, &word))));
        }
        (all, agreed as f64 / all.max(1) as f64)
    }
}
