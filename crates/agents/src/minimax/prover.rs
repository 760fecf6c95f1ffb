//! Null-window alpha-beta that proves wins and losses.
//!
//! A win in `n` moves is worth `END - n` and a loss `n - END`. "Does the mover win within `d`
//! moves?" is then "is the value at least `END - d`?", and the search for it stops by itself at depth
//! `d`. The cache therefore holds bounds on the true value, with no depth attached, and what a deep
//! search left there cannot change the answer of a shallow one.

use super::cache::Cache;
use super::cache::{Bounds, END};
use games::{Play, Space};

/// A position's value, as the value of the move that leads to it: the other side's, one move later.
#[inline]
fn as_move(value: i32) -> i32 {
    value.signum() - value
}

/// A move reaches `goal` exactly if its result falls short of this.
#[inline]
fn reply_goal(goal: i32) -> i32 {
    if goal > 0 { -goal } else { 2 - goal }
}

pub(super) struct Prover<'a, S, C> {
    space: &'a S,
    play: Play,
    cache: &'a mut C,
    nodes: u64,
}

impl<'a, S: Space, C: Cache<S>> Prover<'a, S, C> {
    pub fn new(space: &'a S, play: Play, cache: &'a mut C) -> Self {
        Self { space, play, cache, nodes: 0 }
    }

    /// The positions looked at, cache hits included.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// 1 if the mover can force a win within `depth` moves, -1 if the opponent can, and otherwise 0.
    pub fn result_within(&mut self, state: &S::State, depth: i32) -> i8 {
        let (win, survival) = (END - depth, depth - END + 1);
        if self.test(state, win) >= win { 1 } else { -i8::from(self.test(state, survival) < survival) }
    }

    /// Keeps those of `moves` that win soonest or lose latest, and returns the nodes that it took.
    /// They must be all the proved wins, or all the moves of a position that is proved lost.
    pub fn keep_best(mut self, state: &S::State, moves: &mut Vec<usize>) -> u64 {
        if moves.len() > 1 {
            let children: Vec<_> = moves.iter().map(|&number| self.space.after(state, number)).collect();
            let mut best = i32::MAX;
            for child in &children {
                if best == i32::MAX || self.test(child, best) < best {
                    best = self.exact(child);
                }
            }
            let mut children = children.iter();
            moves.retain(|_| children.next().is_some_and(|child| self.test(child, best + 1) <= best));
        }
        self.nodes
    }

    /// The value of a proved position, by MTD(f): ask for a quicker end until there is none.
    fn exact(&mut self, state: &S::State) -> i32 {
        loop {
            let Bounds { lower, upper } = self.cache.get(self.space, self.play, state);
            if lower == upper {
                return lower;
            }
            self.test(state, if lower > 0 { lower + 1 } else { upper });
        }
    }

    /// Fail-soft: a result of at least `goal` is a lower bound on the value, any other an upper bound.
    #[inline]
    fn test(&mut self, state: &S::State, goal: i32) -> i32 {
        self.nodes += 1;
        let bounds = self.cache.get(self.space, self.play, state);
        if bounds.lower >= goal {
            bounds.lower
        } else if bounds.upper < goal {
            bounds.upper
        } else {
            self.expand(state, goal, bounds)
        }
    }

    fn expand(&mut self, state: &S::State, goal: i32, mut bounds: Bounds) -> i32 {
        let (space, reply_goal) = (self.space, reply_goal(goal));
        let mut worst_reply = i32::MAX;
        let mut cuts_off = |child: S::State| {
            worst_reply = worst_reply.min(self.test(&child, reply_goal));
            worst_reply < reply_goal
        };
        // Whoever needs a quick win tries large takes first; whoever needs to last, small ones.
        let reached = match goal > 0 {
            true => space.children(state).any(&mut cuts_off),
            false => space.children(state).rev().any(&mut cuts_off),
        };
        let value = as_move(worst_reply);
        *(if reached { &mut bounds.lower } else { &mut bounds.upper }) = value;
        self.cache.put(state, bounds);
        value
    }
}
