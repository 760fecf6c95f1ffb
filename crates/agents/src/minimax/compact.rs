//! The two searches on a game's compact state. Its keys hold for one root only, so each starts with empty tables.

use std::marker::PhantomData;

use super::budgeted::{BudgetedSearch, Keyed, Limits};
use super::cache::Hashed;
use super::prover::Prover;
use crate::memory::ByKey;
use crate::proofs::{self, OPEN, Proof};
use games::{CompactSearch, Play, Space};

/// Replaces `proofs`, which has what is known of the root's moves, and gives the nodes that it took.
pub(super) struct WithinBudget<'a> {
    pub play: Play,
    pub limits: Limits,
    pub proofs: &'a mut Vec<Proof>,
}

impl CompactSearch for WithinBudget<'_> {
    type Output = u64;

    fn run<S: Space<Key = [u64; 2]>>(self, space: &S, root: S::State) -> u64 {
        let board = Keyed { space, end: self.play.end_value() as Proof, memory: PhantomData };
        let mut memory = ByKey::new(space, &root, self.proofs);
        BudgetedSearch::default().run(board, &mut memory, &root, self.limits, self.proofs)
    }
}

/// The same to an exact depth. Where the root is proved, `best` gets the moves that win soonest or lose latest.
pub(super) struct ToDepth<'a> {
    pub play: Play,
    pub depth: i32,
    pub proofs: &'a mut Vec<Proof>,
    pub best: &'a mut Vec<usize>,
}

impl CompactSearch for ToDepth<'_> {
    type Output = u64;

    fn run<S: Space<Key = [u64; 2]>>(self, space: &S, root: S::State) -> u64 {
        let mut cache = Hashed::with_room();
        let mut prover = Prover::new(space, self.play, &mut cache);
        *self.proofs =
            space.children(&root).map(|child| -prover.result_within(&child, self.depth - 1)).collect();
        let proof = proofs::of_position(self.proofs);
        *self.best =
            (0..self.proofs.len()).filter(|&number| proof != OPEN && self.proofs[number] == proof).collect();
        prover.keep_best(&root, self.best)
    }
}
