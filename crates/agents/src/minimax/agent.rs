//! Minimax as an agent, on whichever form of the board is fastest.

use std::marker::PhantomData;

use super::budgeted::{BudgetedSearch, Keyed, Limits, Numbered};
use super::cache::{Cache, Dense, Hashed};
use super::compact::{ToDepth, WithinBudget};
use super::estimate::{Estimator, Memo};
use super::prover::Prover;
use super::settings::{Cutoff, MinimaxSettings};
use crate::choosing::{best_open_moves, keep_most_resistant};
use crate::memory::{Findings, Memory};
use crate::proofs::{self, LOST, OPEN, Proof};
use crate::values::{ValueFunction, values_on_graph};
use games::agent::decision::Decision;
use games::agent::{Agent, moves_to_score};
use games::error::Result;
use games::rng::Rng;
use games::{Game, Graph, Id, MoveBuffer, Position, Root, Rules, Space, Unindexed};

/// A search of an exact depth starts over the table's proofs. Past this many nodes it is finished without them, by one
/// that prunes far better where most lines stay open.
const NODES_OVER_A_TABLE: u64 = 1_000_000;

#[derive(Clone)]
pub struct Minimax {
    pub(super) settings: MinimaxSettings,
    /// The game that the caches are true of.
    game: Option<Game>,
    /// The version of the learned values that the cached estimates rest on.
    values_version: Option<u64>,
    on_graph: Caches<Graph, Dense>,
    on_piles: Caches<Rules, Hashed>,
    by_ids: (BudgetedSearch<Id>, MoveBuffer),
    by_piles: BudgetedSearch<Unindexed>,
    /// Its memory when it plays alone.
    findings: Findings,
    stats: MinimaxStats,
}

/// What the last search found, by move number, and the nodes of all searches.
#[derive(Clone, Default)]
struct MinimaxStats {
    scores: Vec<f32>,
    proofs: Vec<Proof>,
    /// Whether the caches hold the proofs' lengths.
    is_to_exact_depth: bool,
    /// The moves that win soonest or lose latest, after a search that kept no cache.
    best: Vec<usize>,
    nodes: u64,
}

/// What searches to a fixed depth keep from move to move. It changes no answer.
struct Caches<S: Space, C> {
    bounds: C,
    estimates: Memo<S>,
}

impl Minimax {
    pub fn new(settings: MinimaxSettings) -> Self {
        let (on_graph, on_piles, by_ids, by_piles, findings, stats) = Default::default();
        Self {
            settings,
            game: None,
            values_version: None,
            on_graph,
            on_piles,
            by_ids,
            by_piles,
            findings,
            stats,
        }
    }

    pub fn check(&self, game: &Game) -> Result<()> {
        game.listed_move_count(&game.start())?;
        self.settings.check_depth(game)
    }

    /// Proves what it can of the moves of `root`.
    #[inline]
    pub fn prove(&mut self, game: &Game, root: Root, memory: &mut Memory) {
        let exact_depth = self.settings.exact_depth();
        self.stats.is_to_exact_depth = exact_depth.is_some() && !memory.has_table();
        if let Some(depth) = exact_depth.filter(|_| !memory.has_table()) {
            return self.prove_to_depth(game, root, depth as i32);
        }
        let nodes = exact_depth.map_or(self.settings.budget(), |_| NODES_OVER_A_TABLE);
        let limits = Limits { nodes, depth: self.settings.depth };
        let proofs = &mut self.stats.proofs;
        let spent = match (memory.numbered(root), root) {
            (Some((index, id)), _) => {
                let (search, buffer) = &mut self.by_ids;
                search.run(Numbered(index, buffer, memory.end), memory, &id, limits, proofs)
            }
            (None, Root::Piles(position)) => {
                let compact = game.rules().has_compact_state().then(|| {
                    *proofs = memory.known_moves(game, position);
                    let search = WithinBudget { play: game.play(), limits, proofs };
                    let spent = game.rules().search_compactly(position, search);
                    spent.inspect(|_| memory.record_moves(game, position, proofs.iter().copied()))
                });
                compact.flatten().unwrap_or_else(|| {
                    let board = Keyed { space: game.rules(), end: memory.end, memory: PhantomData };
                    self.by_piles.run(board, memory, &Unindexed::new(position), limits, proofs)
                })
            }
            (None, Root::Node(..)) => unreachable!("a move graph has an index"),
        };
        self.stats.nodes += spent;
        if let Some(depth) = exact_depth.filter(|_| spent >= nodes) {
            let known = std::mem::take(&mut self.stats.proofs);
            self.prove_to_depth(game, root, depth as i32);
            let proved = self.stats.proofs.iter_mut().zip(known).filter(|(_, known)| *known != OPEN);
            proved.for_each(|(proof, known)| *proof = known);
        }
    }

    fn prove_to_depth(&mut self, game: &Game, root: Root, depth: i32) {
        self.fit_caches(game);
        let MinimaxStats { proofs, best, .. } = &mut self.stats;
        best.clear();
        if let Root::Piles(position) = root
            && let Some(nodes) =
                game.rules().search_compactly(position, ToDepth { play: game.play(), depth, proofs, best })
        {
            return self.stats.nodes += nodes;
        }
        match root {
            Root::Node(graph, id) => {
                self.on_graph.bounds.fit(graph, game.play());
                self.on_graph.prove(graph, game, &id, depth, &mut self.stats);
            }
            Root::Piles(position) => {
                self.on_piles.prove(game.rules(), game, &Unindexed::new(position), depth, &mut self.stats)
            }
        }
    }

    fn fit_caches(&mut self, game: &Game) {
        if self.game.as_ref() != Some(game) {
            self.game = Some(game.clone());
            (self.on_graph, self.on_piles) = Default::default();
        }
    }

    /// Takes `proofs` as its own, in place of a search.
    pub fn adopt(&mut self, proofs: &[Proof]) {
        self.stats.proofs.clear();
        self.stats.proofs.extend_from_slice(proofs);
        self.stats.is_to_exact_depth = false;
    }

    /// Scores each move by its proof, or else by the cutoff value. `learned` must be the same values in every call,
    /// though they may have learned more.
    pub fn score(&mut self, game: &Game, root: Root, learned: Option<&dyn ValueFunction>) {
        self.stats.scores.clear();
        self.stats.scores.extend(self.stats.proofs.iter().map(|&proof| f32::from(proof)));
        let Some(learned) = learned.filter(|_| self.settings.cutoff == Cutoff::Table) else { return };
        self.fit_caches(game);
        if self.values_version.replace(learned.version()) != Some(learned.version()) {
            self.on_graph.estimates.clear();
            self.on_piles.estimates.clear();
        }
        let depth = self.settings.estimate_depth(self.stats.proofs.len()) as i32;
        let stats = &mut self.stats;
        match root {
            Root::Node(graph, id) => {
                self.on_graph.estimate(graph, game, &id, depth, values_on_graph(learned, game), stats)
            }
            Root::Piles(position) => {
                let leaf = |state: &Unindexed| learned.value_of(&state.position);
                self.on_piles.estimate(game.rules(), game, &Unindexed::new(position), depth, leaf, stats);
            }
        }
    }

    /// Proves and scores, with a memory of its own that starts empty.
    pub(super) fn search_alone(&mut self, game: &Game, root: Root, learned: Option<&dyn ValueFunction>) {
        let mut findings = std::mem::take(&mut self.findings);
        self.prove(game, root, &mut Memory::new(game, root, None, &mut findings));
        findings.forget();
        self.findings = findings;
        self.score(game, root, learned);
    }

    pub fn scores(&self) -> &[f32] {
        &self.stats.scores
    }

    pub fn proofs(&self) -> &[Proof] {
        &self.stats.proofs
    }

    /// What minimax alone chooses from, after a search of the same root.
    pub fn best_moves(&mut self, game: &Game, root: Root, tied: &mut Vec<usize>) {
        let MinimaxStats { scores, proofs, is_to_exact_depth, best, nodes } = &mut self.stats;
        best_open_moves(scores, proofs, tied);
        *nodes += match (proofs::of_position(proofs), root) {
            (LOST, _) if !*is_to_exact_depth => return keep_most_resistant(game, root, tied),
            (proof, _) if proof == OPEN || !*is_to_exact_depth => return,
            _ if !best.is_empty() => return tied.clone_from(best),
            (_, Root::Node(graph, id)) => {
                Prover::new(graph, game.play(), &mut self.on_graph.bounds).keep_best(&id, tied)
            }
            (_, Root::Piles(position)) => Prover::new(game.rules(), game.play(), &mut self.on_piles.bounds)
                .keep_best(&Unindexed::new(position), tied),
        };
    }

    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.stats.nodes)
    }
}

impl Agent for Minimax {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        // The caches are of a game that has passed the check.
        if self.game.as_ref() != Some(game) {
            self.check(game)?;
            self.fit_caches(game);
        }
        moves_to_score(game, position)?;
        let root = if game.rules().has_compact_state() { Root::Piles(position) } else { game.root(position) };
        let mut tied = Vec::new();
        self.search_alone(game, root, None);
        self.best_moves(game, root, &mut tied);
        let mut decision = Decision::of_one("minimax", self.scores(), tied, rng);
        (decision.nodes, decision.proofs) = (self.take_nodes(), self.proofs().to_vec());
        Ok(decision)
    }
}

impl<S: Space, C: Cache<S>> Caches<S, C> {
    fn prove(&mut self, space: &S, game: &Game, root: &S::State, depth: i32, stats: &mut MinimaxStats) {
        let mut prover = Prover::new(space, game.play(), &mut self.bounds);
        stats.proofs.clear();
        stats.proofs.extend(space.children(root).map(|child| -prover.result_within(&child, depth - 1)));
        stats.nodes += prover.nodes();
    }

    fn estimate(
        &mut self,
        space: &S,
        game: &Game,
        root: &S::State,
        depth: i32,
        leaf: impl Fn(&S::State) -> f32,
        stats: &mut MinimaxStats,
    ) {
        let mut estimator = Estimator::new(space, game.play(), leaf, &mut self.estimates);
        for (child, score) in space.children(root).zip(&mut stats.scores).filter(|(_, score)| **score == 0.0)
        {
            *score = 0.0 - estimator.value(&child, depth - 1);
        }
        stats.nodes += estimator.nodes();
    }
}

impl<S: Space, C: Default> Default for Caches<S, C> {
    fn default() -> Self {
        Self { bounds: C::default(), estimates: Default::default() }
    }
}

impl<S: Space, C: Default> Clone for Caches<S, C> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
