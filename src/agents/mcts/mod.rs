//! Monte Carlo tree search with UCT (Kocsis and Szepesvári, 2006).
//!
//! A simulation descends by `mean + c sqrt(ln N_parent / N_child)`, tries one new move, plays on at
//! random, and credits the result to the moves on its path. Every decision grows a fresh tree.
//! Two options strengthen it: sharing a node between all paths to a position (Childs, Brodeur and
//! Kocsis, 2008), and backing up proved results (Winands, Björnsson and Saito, 2008).

mod search;
mod tree;

use serde::{Deserialize, Serialize};

use crate::error::{Result, require};
use crate::game::{Game, Graph, Links, Root, Rules, Unindexed};
use crate::rng::Rng;
use crate::text;
use search::Search;

/// Simulations times moves bounds the edges of a tree, at 24 bytes each.
const MAX_EDGES: u64 = 100_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub simulations: u64,
    pub exploration: f64,
    /// A playout that lasts longer than this many moves counts as 0.
    pub horizon: u64,
    pub transpositions: bool,
    pub proofs: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { simulations: 200, exploration: 1.41, horizon: 30, transpositions: false, proofs: false }
    }
}

#[derive(Clone)]
pub(crate) struct Mcts {
    settings: Settings,
    on_links: Search<Links>,
    on_graph: Search<Graph>,
    on_piles: Search<Rules>,
    report: Report,
}

/// What searches found, by move number.
#[derive(Clone, Default)]
struct Report {
    scores: Vec<f32>,
    preferences: Vec<f32>,
    nodes: u64,
}

impl Mcts {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            on_links: Search::new(settings),
            on_graph: Search::new(settings),
            on_piles: Search::new(settings),
            report: Report::default(),
        }
    }

    pub fn check(&self, game: &Game) -> Result<()> {
        let moves = game.most_moves();
        require!(
            self.settings.simulations.saturating_mul(moves) <= MAX_EDGES,
            "{game} is too large for MCTS with {} simulations: simulations times moves may be at most {}. \
             Use at most {} simulations, or smaller piles",
            text::count(self.settings.simulations),
            text::count(MAX_EDGES),
            text::count(MAX_EDGES / moves)
        );
        Ok(())
    }

    pub fn search(&mut self, game: &Game, root: Root, rng: &mut Rng) {
        let (play, report) = (game.play(), &mut self.report);
        match root {
            Root::Node(graph, id) => match graph.links(id) {
                Some((links, link)) => self.on_links.run(links, play, link, rng, report),
                None => self.on_graph.run(graph, play, id, rng, report),
            },
            Root::Piles(position) => {
                self.on_piles.run(game.rules(), play, Unindexed::new(position), rng, report)
            }
        }
    }

    /// Each move's mean result, 0 if it was never tried, and ±1 if it was proved.
    pub fn scores(&self) -> &[f32] {
        &self.report.scores
    }

    /// What MCTS alone chooses by: visits, with proved wins above all and proved losses below.
    pub fn preferences(&self) -> &[f32] {
        &self.report.preferences
    }

    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.report.nodes)
    }
}

#[cfg(test)]
mod tests;
