//! The one memory that the searches read and write: a table's proofs, and on top of them what has been found since.
//!
//! Searches never change the table. Training moves their findings into it between rounds, and play forgets them after
//! each move, so no answer depends on which thread gave it.

use foldhash::HashMap;

use crate::proofs::{LOST, OPEN, Proof, ProofBits, Proofs, WON, of_position};
use crate::values::ValueFunction;
use games::{Game, Id, Index, MoveBuffer, Position, Root, Rules, Space, Unindexed};

/// Proofs by position, in one form of a board.
pub(crate) trait Recall<State> {
    fn proof(&self, state: &State) -> Proof;
    fn record(&mut self, state: &State, proof: Proof);
}

/// For a search that starts from nothing, and leaves nothing behind.
pub(crate) struct NoMemory;

impl<State> Recall<State> for NoMemory {
    #[inline]
    fn proof(&self, _: &State) -> Proof {
        OPEN
    }

    #[inline]
    fn record(&mut self, _: &State, _: Proof) {}
}

impl<State, R: Recall<State>> Recall<State> for Option<R> {
    #[inline]
    fn proof(&self, state: &State) -> Proof {
        self.as_ref().map_or(OPEN, |memory| memory.proof(state))
    }

    #[inline]
    fn record(&mut self, state: &State, proof: Proof) {
        self.iter_mut().for_each(|memory| memory.record(state, proof));
    }
}

/// What one thread has proved since it last forgot.
#[derive(Default)]
pub struct Findings {
    numbered: ProofBits,
    /// Those ids, in the order of their proofs.
    found: Vec<Id>,
    unnumbered: HashMap<<Rules as Space>::Key, Proof>,
}

impl Clone for Findings {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Findings {
    /// Forgets everything, and shows `keep` each proof of a numbered position.
    #[inline]
    pub fn drain(&mut self, mut keep: impl FnMut(Id, Proof)) {
        for id in self.found.drain(..) {
            keep(id, self.numbered.get(id));
            self.numbered.set(id, OPEN);
        }
        self.unnumbered.clear();
    }

    pub fn forget(&mut self) {
        self.drain(|_, _| ());
    }
}

pub struct Memory<'a> {
    /// What numbers the positions, if anything does.
    index: Option<&'a Index>,
    stored: &'a ProofBits,
    findings: &'a mut Findings,
    /// The result for a mover with no move.
    pub end: Proof,
}

impl<'a> Memory<'a> {
    /// For a search from `root`. If there is a `table`, its proofs must be true of `game`, and a root in a move graph
    /// must be on its own board.
    #[inline]
    pub fn new(
        game: &'a Game,
        root: Root,
        table: Option<&'a dyn ValueFunction>,
        findings: &'a mut Findings,
    ) -> Self {
        let of_graph = || matches!(root, Root::Node(..)).then(|| game.built_index());
        let index = table.map(|table| table.index()).or_else(of_graph);
        Self::with(game, index, table.and_then(|table| table.proofs()), findings)
    }

    #[inline]
    fn with(
        game: &Game,
        index: Option<&'a Index>,
        stored: Option<&'a Proofs>,
        findings: &'a mut Findings,
    ) -> Self {
        let stored = stored.map_or(ProofBits::NONE, Proofs::bits);
        if let Some(index) = index.filter(|index| findings.numbered.proved.len() * 64 < index.len()) {
            findings.numbered = ProofBits::open(index.len());
        }
        Self { index, stored, findings, end: game.play().end_value() as Proof }
    }

    /// For a table's own board.
    #[inline]
    pub fn of_table(table: &'a impl ValueFunction, findings: &'a mut Findings) -> Self {
        Self::with(table.game(), Some(table.index()), table.proofs(), findings)
    }

    /// Whether what is written here will outlast the move.
    pub fn has_table(&self) -> bool {
        !self.stored.proved.is_empty()
    }

    /// The index and the id of `root`, if it has one.
    #[inline]
    pub fn numbered(&self, root: Root) -> Option<(&'a Index, Id)> {
        match root {
            Root::Node(_, id) => Some((self.index?, id)),
            Root::Piles(position) => Some((self.index?, self.index?.id(position)?)),
        }
    }

    /// Replaces `proofs` by what is known of each move of `root`, for the player who makes it, and records what that
    /// proves of `root`.
    pub fn read_moves(&mut self, game: &Game, root: Root, buffer: &mut MoveBuffer, proofs: &mut Vec<Proof>) {
        proofs.clear();
        match (self.numbered(root), root) {
            (Some((index, id)), _) => {
                proofs.extend(index.children(id, buffer).iter().map(|id| -self.proof(id)));
                if of_position(proofs) != OPEN {
                    self.record(&id, of_position(proofs));
                }
            }
            (None, Root::Piles(position)) => {
                let state = Unindexed::new(position);
                proofs.extend(game.rules().children(&state).map(|child| -self.proof(&child)));
            }
            (None, Root::Node(..)) => unreachable!("a move graph has an index"),
        }
    }

    /// What is known of each move of a position that has no id, for a search that goes on in a memory of its own.
    pub fn known_moves(&mut self, game: &Game, position: &Position) -> Vec<Proof> {
        let mut proofs = Vec::new();
        if !self.findings.unnumbered.is_empty() {
            self.read_moves(game, Root::Piles(position), &mut MoveBuffer::default(), &mut proofs);
        }
        proofs
    }

    /// Takes in what such a search has proved of the moves.
    pub fn record_moves(&mut self, game: &Game, position: &Position, proofs: impl Iterator<Item = Proof>) {
        for (number, proof) in proofs.enumerate().filter(|&(_, proof)| proof != OPEN) {
            let child = game.rules().after(&Unindexed::new(position), number);
            self.record(&child, -proof);
        }
    }

    /// What its `children` prove of a position, and how many of them it took to see. If it stays open, the open ones
    /// are added to `open`.
    #[inline(always)]
    pub fn judge(&self, children: &[Id], open: &mut Vec<Id>) -> (Proof, usize) {
        let (stored, found) = (self.stored, &self.findings.numbered);
        if let Some(number) = children.iter().position(|&child| stored.is_lost_in_either(found, child)) {
            return (WON, number + 1);
        }
        let first = open.len();
        open.resize(first + children.len(), 0);
        // Without a branch, since which children are open is unpredictable.
        let mut end = first;
        for &child in children {
            open[end] = child;
            end += usize::from(!stored.is_proved_in_either(found, child));
        }
        open.truncate(end);
        let proof = match children {
            [] => self.end,
            _ if end == first => LOST,
            _ => OPEN,
        };
        (proof, children.len())
    }
}

impl Recall<Id> for Memory<'_> {
    #[inline(always)]
    fn proof(&self, &id: &Id) -> Proof {
        self.stored.get(id) | self.findings.numbered.get(id)
    }

    #[inline(always)]
    fn record(&mut self, &id: &Id, proof: Proof) {
        if !self.stored.is_proved_in_either(&self.findings.numbered, id) {
            self.findings.numbered.set(id, proof);
            self.findings.found.push(id);
        }
    }
}

impl Recall<Unindexed> for Memory<'_> {
    #[inline]
    fn proof(&self, state: &Unindexed) -> Proof {
        match self.numbered(Root::Piles(&state.position)) {
            Some((_, id)) => self.proof(&id),
            None => self.findings.unnumbered.get(&Rules::key(state)).copied().unwrap_or(OPEN),
        }
    }

    #[inline]
    fn record(&mut self, state: &Unindexed, proof: Proof) {
        match self.numbered(Root::Piles(&state.position)) {
            Some((_, id)) => self.record(&id, proof),
            None => drop(self.findings.unnumbered.insert(Rules::key(state), proof)),
        }
    }
}

/// The proofs of one search on a game's compact state.
pub(crate) struct ByKey<S> {
    proofs: HashMap<[u64; 2], Proof>,
    space: std::marker::PhantomData<S>,
}

impl<S: Space<Key = [u64; 2]>> ByKey<S> {
    /// It starts from what is `known` of the root's moves, for the player who makes them.
    pub fn new(space: &S, root: &S::State, known: &[Proof]) -> Self {
        let proved = space.children(root).zip(known).filter(|(_, proof)| **proof != OPEN);
        Self {
            proofs: proved.map(|(child, proof)| (S::key(&child), -proof)).collect(),
            space: Default::default(),
        }
    }
}

impl<S: Space<Key = [u64; 2]>> Recall<S::State> for ByKey<S> {
    #[inline]
    fn proof(&self, state: &S::State) -> Proof {
        self.proofs.get(&S::key(state)).copied().unwrap_or(OPEN)
    }

    #[inline]
    fn record(&mut self, state: &S::State, proof: Proof) {
        self.proofs.insert(S::key(state), proof);
    }
}
