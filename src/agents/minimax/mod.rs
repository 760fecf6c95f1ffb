//! Depth-limited minimax with alpha-beta pruning and a transposition table.
//!
//! A move scores 1 or -1 where a search to the depth proves its result, and otherwise the cutoff
//! value: 0, or the minimax of the learned values at that depth. The answer never depends on what
//! the cache holds. Alone, it wins soonest and loses latest.

mod cache;
mod estimate;
mod prover;

use serde::{Deserialize, Serialize};

use super::best_moves;
use super::learned::Learned;
use crate::error::{Result, require};
use crate::game::{Game, Graph, Root, Rules, Space, Unindexed};
use crate::text::{self, keywords};
use cache::{Cache, Dense, Hashed};
use estimate::Estimator;
use prover::Prover;

/// The most positions that one decision may have to look at, by the estimate in [`Settings::affordable_depth`].
const MAX_WORK: f64 = 2.5e8;

keywords! {
    /// What an unfinished position at the depth limit is worth.
    pub(crate) enum Cutoff {
        Zero = "zero",
        Table = "table",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub depth: u64,
    pub cutoff: Cutoff,
}

impl Default for Settings {
    fn default() -> Self {
        Self { depth: 10, cutoff: Cutoff::Zero }
    }
}

impl Settings {
    /// The depth, or as much of it as the limit on work allows. Alpha-beta looks at about
    /// `moves^(depth/2 + 1)` positions, and with a cache at little more than each move of the board.
    pub fn affordable_depth(&self, game: &Game) -> u64 {
        let is_cheap = |&depth: &u64| (game.most_moves() as f64).powi(depth as i32 / 2 + 1) <= MAX_WORK;
        if is_cheap(&self.depth) || (game.size().exact && game.size().moves <= MAX_WORK) {
            return self.depth;
        }
        (1..self.depth).take_while(is_cheap).last().unwrap_or(1)
    }
}

#[derive(Clone)]
pub(crate) struct Minimax {
    settings: Settings,
    /// The game that the caches are true of.
    game: Option<Game>,
    on_graph: Memory<Graph, Dense>,
    on_piles: Memory<Rules, Hashed>,
    report: Report,
}

/// What searches found, by move number.
#[derive(Clone, Default)]
struct Report {
    scores: Vec<f32>,
    proofs: Vec<i8>,
    nodes: u64,
}

struct Memory<S: Space, C> {
    proofs: C,
    estimates: estimate::Memo<S>,
}

impl Minimax {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            game: None,
            on_graph: Memory::new(),
            on_piles: Memory::new(),
            report: Report::default(),
        }
    }

    pub fn check(&self, game: &Game) -> Result<()> {
        let (depth, deepest) = (self.settings.depth, self.settings.affordable_depth(game));
        require!(
            depth == deepest,
            "{game} is too large for minimax at depth {depth}: one move could take more than {} positions. \
             Use a depth of at most {deepest}, or smaller piles",
            text::big_count(MAX_WORK)
        );
        Ok(())
    }

    pub fn search(&mut self, game: &Game, root: Root, learned: Option<&dyn Learned>) {
        if self.game.as_ref() != Some(game) {
            (self.game, self.on_graph, self.on_piles) = (Some(game.clone()), Memory::new(), Memory::new());
        }
        let learned = learned.filter(|_| self.settings.cutoff == Cutoff::Table);
        let (depth, report) = (self.settings.depth as i32, &mut self.report);
        match root {
            Root::Node(graph, id) => {
                self.on_graph.proofs.fit(graph, game.play());
                let leaf = learned.zip(game.index().ok()).map(|(learned, index)| {
                    let same_board = learned.game() == game;
                    move |&id: &_| {
                        if same_board { learned.own_value(id) } else { learned.value_of(&index.position(id)) }
                    }
                });
                self.on_graph.score(graph, game, &id, depth, leaf, report);
            }
            Root::Piles(position) => {
                let leaf = learned.map(|learned| move |state: &Unindexed| learned.value_of(&state.position));
                self.on_piles.score(game.rules(), game, &Unindexed::new(position), depth, leaf, report);
            }
        }
    }

    pub fn scores(&self) -> &[f32] {
        &self.report.scores
    }

    /// 1 or -1 for each move that the last search proved to win or lose, and 0 for the others.
    pub fn proofs(&self) -> &[i8] {
        &self.report.proofs
    }

    /// What minimax alone chooses from, after a search of the same root.
    pub fn best_moves(&mut self, game: &Game, root: Root, tied: &mut Vec<usize>) {
        let proofs = &self.report.proofs;
        let best_proof = proofs.iter().copied().max().unwrap_or(0);
        if best_proof == 0 {
            let open = self
                .report
                .scores
                .iter()
                .zip(proofs)
                .map(|(&score, &proof)| if proof == 0 { score } else { -2.0 });
            return best_moves(&open.collect::<Vec<_>>(), tied);
        }
        tied.clear();
        tied.extend((0..proofs.len()).filter(|&number| proofs[number] == best_proof));
        self.report.nodes += match root {
            Root::Node(graph, id) => {
                Prover::new(graph, game.play(), &mut self.on_graph.proofs).keep_best(&id, tied)
            }
            Root::Piles(position) => Prover::new(game.rules(), game.play(), &mut self.on_piles.proofs)
                .keep_best(&Unindexed::new(position), tied),
        };
    }

    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.report.nodes)
    }
}

impl<S: Space, C: Cache<S> + Default> Memory<S, C> {
    fn new() -> Self {
        Self { proofs: C::default(), estimates: Default::default() }
    }

    fn score(
        &mut self,
        space: &S,
        game: &Game,
        root: &S::State,
        depth: i32,
        leaf: Option<impl Fn(&S::State) -> f32>,
        report: &mut Report,
    ) {
        let mut prover = Prover::new(space, game.play(), &mut self.proofs);
        report.proofs.clear();
        report.proofs.extend(space.children(root).map(|child| -prover.result_within(&child, depth - 1)));
        report.nodes += prover.nodes();
        report.scores.clear();
        report.scores.extend(report.proofs.iter().map(|&proof| f32::from(proof)));
        if let Some(leaf) = leaf {
            let mut estimator = Estimator::new(space, game.play(), leaf, &mut self.estimates);
            for (child, score) in
                space.children(root).zip(&mut report.scores).filter(|(_, score)| **score == 0.0)
            {
                *score = 0.0 - estimator.value(&child, depth - 1);
            }
            report.nodes += estimator.nodes();
        }
    }
}

impl<S: Space, C: Cache<S> + Default> Clone for Memory<S, C> {
    /// A clone starts empty, which changes no answer.
    fn clone(&self) -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests;
