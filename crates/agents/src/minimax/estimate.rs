//! Alpha-beta over learned values, for moves that the search could not prove.

use foldhash::HashMap;

use super::cache::MAX_HASHED_ENTRIES;
use games::{Play, Space};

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
    /// `memo` must have been filled from the same `leaf`.
    pub fn new(space: &'a S, play: Play, leaf: L, memo: &'a mut Memo<S>) -> Self {
        Self { space, play, leaf, memo, nodes: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn value(&mut self, state: &S::State, depth: i32) -> f32 {
        self.search(state, depth, -1.0, 1.0)
    }

    #[inline]
    fn leaf_value(&self, state: &S::State) -> f32 {
        if self.space.move_count(state) == 0 { self.play.end_value() as f32 } else { (self.leaf)(state) }
    }

    fn search(&mut self, state: &S::State, depth: i32, alpha: f32, beta: f32) -> f32 {
        self.nodes += 1;
        if depth == 0 || self.space.move_count(state) == 0 {
            return self.leaf_value(state);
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
        let (favourite, mut best) = self.best_by_leaf_values(state);
        let mut bounds = (best, best);
        if depth > 1 {
            // The move that looks best goes first, as it is the likeliest to cut the others off.
            let space = self.space;
            let others = space.children(state).enumerate().filter(|&(number, _)| number != favourite);
            best = -1.0;
            for child in [space.after(state, favourite)].into_iter().chain(others.map(|(_, child)| child)) {
                best = best.max(-self.search(&child, depth - 1, -beta, -alpha.max(best)));
                if best >= beta {
                    break;
                }
            }
            bounds = (if best > alpha { best } else { lower }, if best < beta { best } else { upper });
        }
        if self.memo.len() >= MAX_HASHED_ENTRIES {
            self.memo.clear();
        }
        self.memo.insert(key, bounds);
        best
    }

    /// The number and the value of the best move, looking one move ahead.
    #[inline]
    fn best_by_leaf_values(&mut self, state: &S::State) -> (usize, f32) {
        self.nodes += self.space.move_count(state) as u64;
        let values = self.space.children(state).map(|child| -self.leaf_value(&child)).enumerate();
        values.fold((0, -1.0), |best, next| if next.1 > best.1 { next } else { best })
    }
}
