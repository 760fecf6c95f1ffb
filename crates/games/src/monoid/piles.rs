//! The piles of a game whose positions are sums, numbered so that each move leaves only earlier ones.

use foldhash::HashMap;

use super::algebra::Word;
use crate::{Game, Position, Rules};

#[derive(Default)]
pub struct NumberedPiles {
    pub sizes: Vec<u64>,
    /// What each move leaves of each pile.
    pub options: Vec<Vec<Word>>,
    numbers: HashMap<u64, usize>,
}

impl NumberedPiles {
    /// The piles that a board can hold, in the order in which to add them. The first is the empty one.
    pub fn in_order(game: &Game) -> Box<dyn Iterator<Item = u64>> {
        let (rules, start) = (game.rules(), game.start());
        let Some(mut components) = rules.piles_reached(&start, usize::MAX) else {
            return Box::new(0..=start.piles().first().copied().unwrap_or(0));
        };
        components.sort_by_cached_key(|&component| rules.level(&Position::new(&[component])));
        Box::new([0].into_iter().chain(components))
    }

    pub fn push(&mut self, rules: &Rules, size: u64) {
        let pile = Position::new(&[size]);
        let left = |action| self.word(&pile.after(action)).expect("a move leaves earlier piles");
        let options = rules.moves(&pile).map(left).collect();
        self.options.push(options);
        self.numbers.insert(size, self.sizes.len());
        self.sizes.push(size);
    }

    /// Piles that have no move are left out. None if a pile has no number.
    pub fn word(&self, position: &Position) -> Option<Word> {
        let mut word: Word =
            position.piles().iter().map(|size| self.numbers.get(size).copied()).collect::<Option<_>>()?;
        word.retain(|&pile| !self.options[pile].is_empty());
        word.sort_unstable_by(|a, b| b.cmp(a));
        Some(word)
    }

    /// Smallest first, as people write a position.
    pub fn written(&self, word: &[usize]) -> Vec<u64> {
        word.iter().rev().map(|&pile| self.sizes[pile]).collect()
    }
}
