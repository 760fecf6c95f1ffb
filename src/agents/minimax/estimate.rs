//! Alpha-beta over learned values, for moves that the search could not prove.

use foldhash::HashMap;

use super::cache::MAX_HASHED_ENTRIES;
use crate::game::{Play, Space};

/// Lower and upper bounds by position and exact depth, since an estimate differs at each depth.
pub(super) type Memo<S> = HashMap<(<S as Space>::Key, i32), (f32, f32)>;

pub(super) struct Estimator<'a, S: Space, L> {
    space: &'a S,
    play: Play,
    /// What an unfinished position at the depth limit is worth to its mover.
    leaf: L,
    memo: &'a mut Memo<S>,
    nodes: u64,
}

impl<'a, S: Space, L: Fn(&S::State) -> f32> Estimator<'a, S, L> {
    /// Empties `memo`, since the table may have learned since it was filled.
    pub fn new(space: &'a S, play: Play, leaf: L, memo: &'a mut Memo<S>) -> Self {
        memo.clear();
        Self { space, play, leaf, memo, nodes: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn value(&mut self, state: &S::State, depth: i32) -> f32 {
        self.search(state, depth, -1.0, 1.0)
    }

    fn search(&mut self, state: &S::State, depth: i32, alpha: f32, beta: f32) -> f32 {
        self.nodes += 1;
        let space = self.space;
        if space.move_count(state) == 0 {
            return self.play.end_value() as f32;
        }
        if depth == 0 {
            return (self.leaf)(state);
        }
        let key = (S::key(state), depth);
        let (lower, upper) = self.memo.get(&key).copied().unwrap_or((-1.0, 1.0));
        if lower >= beta || lower == upper {
            return lower;
        }
        if upper <= alpha {
            return upper;
        }
        let (alpha, beta) = (alpha.max(lower), beta.min(upper));
        let mut best = -1.0f32;
        for child in space.children(state) {
            best = best.max(-self.search(&child, depth - 1, -beta, -alpha.max(best)));
            if best >= beta {
                break;
            }
        }
        if self.memo.len() >= MAX_HASHED_ENTRIES {
            self.memo.clear();
        }
        self.memo
            .insert(key, (if best > alpha { best } else { lower }, if best < beta { best } else { upper }));
        best
    }
}
