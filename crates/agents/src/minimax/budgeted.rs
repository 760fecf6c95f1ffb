//! Alpha-beta within a budget of nodes, over the memory that it shares with the table and MCTS.
//!
//! A game has only two results, so the window is as narrow as it can be: the first winning move cuts off the rest. The
//! search goes depth first, stops at any proved position, and writes each position that it proves. Before it enters
//! any option of a position it looks them all up, which is the enhanced transposition cutoff (Plaat and others, 1996).
//! A node is one such look.

use std::marker::PhantomData;

use foldhash::HashMap;

use crate::memory::{Memory, Recall};
use crate::proofs::{self, LOST, OPEN, Proof, WON};
use games::{Id, Index, MoveBuffer, Space};

/// One form of a board, with the memory of its positions.
pub(super) trait Board {
    type State: Clone;
    type Memory: Recall<Self::State>;

    fn key(state: &Self::State) -> [u64; 2];
    fn children(&mut self, state: &Self::State, children: &mut Vec<Self::State>);
    /// The result of a position that is over.
    fn result(&self, state: &Self::State) -> Option<Proof>;
    /// As [`Memory::judge`].
    fn judge(
        &mut self,
        memory: &Self::Memory,
        state: &Self::State,
        open: &mut Vec<Self::State>,
    ) -> (Proof, usize);
}

/// The last is the result for a mover with no move.
pub(super) struct Numbered<'a, 'm>(pub &'m Index, pub &'a mut MoveBuffer, pub Proof);

impl<'m> Board for Numbered<'_, 'm> {
    type State = Id;
    type Memory = Memory<'m>;

    fn key(&id: &Id) -> [u64; 2] {
        [id.into(), 0]
    }

    #[inline]
    fn children(&mut self, &id: &Id, children: &mut Vec<Id>) {
        children.extend_from_slice(self.0.children(id, self.1));
    }

    #[inline]
    fn result(&self, &id: &Id) -> Option<Proof> {
        self.0.is_over(id).then_some(self.2)
    }

    #[inline(always)]
    fn judge(&mut self, memory: &Memory, &id: &Id, open: &mut Vec<Id>) -> (Proof, usize) {
        memory.judge(self.0.children(id, self.1), open)
    }
}

/// A board whose positions are remembered by their keys.
pub(super) struct Keyed<'a, S, M> {
    pub space: &'a S,
    /// The result for a mover with no move.
    pub end: Proof,
    pub memory: PhantomData<M>,
}

impl<S: Space<Key = [u64; 2]>, M: Recall<S::State>> Board for Keyed<'_, S, M> {
    type State = S::State;
    type Memory = M;

    fn key(state: &S::State) -> [u64; 2] {
        S::key(state)
    }

    fn children(&mut self, state: &S::State, children: &mut Vec<S::State>) {
        children.extend(self.space.children(state));
    }

    fn result(&self, state: &S::State) -> Option<Proof> {
        self.space.is_over(state).then_some(self.end)
    }

    fn judge(&mut self, memory: &M, state: &S::State, open: &mut Vec<S::State>) -> (Proof, usize) {
        let (first, mut looks) = (open.len(), 0);
        for child in self.space.children(state) {
            looks += 1;
            match memory.proof(&child) {
                LOST => {
                    open.truncate(first);
                    return (WON, looks);
                }
                OPEN => open.push(child),
                _ => {}
            }
        }
        let proof = match looks {
            0 => self.end,
            _ if open.len() == first => LOST,
            _ => OPEN,
        };
        (proof, looks)
    }
}

/// A position whose options are being searched.
struct Frame<State> {
    state: State,
    /// Where its open options begin, and the next of them. They end where the next frame's begin.
    first: usize,
    next: usize,
    /// Whether the depth limit has left one of them open.
    is_cut_short: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub nodes: u64,
    /// In moves from the root.
    pub depth: Option<u64>,
}

/// The stack is explicit, since a line of play may be as long as the budget.
pub(super) struct BudgetedSearch<State> {
    root_moves: Vec<State>,
    frames: Vec<Frame<State>>,
    open: Vec<State>,
    /// Under a depth limit, the nearest to the root that a position has been searched in vain.
    searched_at: HashMap<[u64; 2], usize>,
    nodes: u64,
}

impl<State> Default for BudgetedSearch<State> {
    fn default() -> Self {
        let (root_moves, frames, open, searched_at) = Default::default();
        Self { root_moves, frames, open, searched_at, nodes: 0 }
    }
}

impl<State> Clone for BudgetedSearch<State> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<State: Clone> BudgetedSearch<State> {
    /// Replaces `moves` by the proof of each move of `root`, and returns the nodes that it took. It goes on after a
    /// winning move, so that one search settles as many of the moves as the budget allows.
    pub fn run<B: Board<State = State>>(
        &mut self,
        mut board: B,
        memory: &mut B::Memory,
        root: &State,
        limits: Limits,
        moves: &mut Vec<Proof>,
    ) -> u64 {
        let mut options = std::mem::take(&mut self.root_moves);
        options.clear();
        board.children(root, &mut options);
        // The root's own moves are outside the budget, so that no budget misses the end of the game.
        for option in &options {
            board.result(option).into_iter().for_each(|result| memory.record(option, result));
        }
        self.nodes = 0;
        self.searched_at.clear();
        for option in &options {
            if self.nodes < limits.nodes && memory.proof(option) == OPEN {
                self.prove(&mut board, memory, option.clone(), limits);
            }
        }
        moves.clear();
        moves.extend(options.iter().map(|option| -memory.proof(option)));
        match proofs::of_position(moves) {
            OPEN => {}
            proof => memory.record(root, proof),
        }
        self.root_moves = options;
        self.nodes + moves.len() as u64
    }

    /// Searches an option of the root until it is proved, or a limit is reached.
    #[inline]
    fn prove<B: Board<State = State>>(
        &mut self,
        board: &mut B,
        memory: &mut B::Memory,
        option: State,
        limits: Limits,
    ) {
        self.frames.clear();
        self.open.clear();
        // The result of the last option of the top frame, or none if that frame is new.
        let mut reply = self.enter(board, memory, option, limits);
        while let Some(frame) = self.frames.last_mut() {
            frame.is_cut_short |= reply == Some(OPEN);
            if reply == Some(LOST) || frame.next == self.open.len() {
                let proof = match reply {
                    Some(LOST) => WON,
                    _ if frame.is_cut_short => OPEN,
                    _ => LOST,
                };
                if proof != OPEN {
                    memory.record(&frame.state, proof);
                }
                self.open.truncate(frame.first);
                self.frames.pop();
                reply = Some(proof);
                continue;
            }
            let next = self.open[frame.next].clone();
            frame.next += 1;
            reply = match memory.proof(&next) {
                OPEN if self.nodes >= limits.nodes => return,
                OPEN => self.enter(board, memory, next, limits),
                proof => Some(proof),
            };
        }
    }

    /// The result of an open position, if a look at its options or the depth limit settles it. Otherwise it gets a frame.
    #[inline(always)]
    fn enter<B: Board<State = State>>(
        &mut self,
        board: &mut B,
        memory: &mut B::Memory,
        state: State,
        limits: Limits,
    ) -> Option<Proof> {
        if let Some(depth) = limits.depth.filter(|_| board.result(&state).is_none()) {
            let ply = self.frames.len() + 1;
            if ply as u64 >= depth || self.searched_at.get(&B::key(&state)).is_some_and(|&at| at <= ply) {
                return Some(OPEN);
            }
            self.searched_at.insert(B::key(&state), ply);
        }
        let first = self.open.len();
        let (proof, looks) = board.judge(memory, &state, &mut self.open);
        self.nodes += looks as u64;
        if proof == OPEN {
            self.frames.push(Frame { state, first, next: first, is_cut_short: false });
            return None;
        }
        memory.record(&state, proof);
        Some(proof)
    }
}
