//! Tree search guided by the network: PUCT, as in AlphaZero.
//!
//! A simulation descends by `mean + c P sqrt(N) / (1 + n)`, where `P` is the move's prior, `n` its
//! visits and `N` its position's, and an unvisited move has a mean of 0. It stops at the first new
//! position, and backs the network's value of that up along its path. There is no playout.

use std::sync::Arc;

use super::evaluations::Evaluations;
use super::network::Network;
use super::settings::NetSettings;
use crate::ensemble::{Ballot, LearnedVoter};
use crate::top_moves::{BLOCK, TopMoves, in_fours};
use crate::values::ValueFunction;
use games::agent::decision::maximum;
use games::error::{Result, require};
use games::rng::Rng;
use games::{Game, Position};
use games::{simd, text};

/// Simulations times moves bounds the edges of a tree, at 24 bytes each.
const MAX_EDGES: u64 = 100_000_000;

#[derive(Clone, Copy)]
struct PuctNode {
    /// Its number among the evaluations.
    position: u32,
    /// Its edges are laid out when a simulation first passes through it, which for most is never.
    first_block: Option<u32>,
    /// 0 if the game is over, and otherwise 1 until then.
    moves: u32,
    /// Its own evaluation counts as one, so the first choice among its moves follows the prior.
    visits: u32,
}

/// The edges of a block of moves.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct PuctEdges {
    priors: [f32; BLOCK],
    visits: [i32; BLOCK],
    /// The sums of the results, for the player who makes the move.
    totals: [f32; BLOCK],
    /// Meaningful once the move has been visited.
    children: [u32; BLOCK],
}

#[derive(Clone, Default)]
pub(crate) struct Puct {
    simulations: u64,
    exploration: f32,
    known: Evaluations,
    nodes: Vec<PuctNode>,
    blocks: Vec<PuctEdges>,
    /// The node and the edge of each move of the current simulation.
    path: Vec<(usize, usize)>,
    top: TopMoves,
    noise: Vec<f32>,
    root_value: f32,
    policy_move: usize,
    values: Vec<f32>,
    visits: Vec<f32>,
    evaluations: u64,
}

impl Puct {
    pub fn new(settings: &NetSettings) -> Self {
        Self {
            simulations: settings.simulations,
            exploration: settings.exploration as f32,
            ..Self::default()
        }
    }

    pub fn check(&self, game: &Game) -> Result<()> {
        require!(
            self.simulations.saturating_mul(game.most_moves()) <= MAX_EDGES,
            "{game} is too large for net.simulations = {}: simulations times moves may be at most {}. \
             Use fewer simulations, or smaller piles",
            self.simulations,
            text::count(MAX_EDGES)
        );
        Ok(())
    }

    /// Searches an unfinished position. `noise` is the share of the root's prior that is drawn at random. `network`
    /// must be the same in every call, though it may have learned more.
    pub fn search(&mut self, network: &Network, game: &Game, position: &Position, noise: f32, rng: &mut Rng) {
        self.nodes.clear();
        self.blocks.clear();
        let root = self.known.root(network, game, position);
        self.root_value = self.expand(network, game, root);
        self.lay_out_edges(network, game, 0);
        let priors = self.known.with_policy(network, game, root).map_or(&[][..], |(_, priors)| priors);
        let likeliest = maximum(priors);
        self.policy_move = priors.iter().position(|&prior| prior == likeliest).unwrap_or(0);
        if noise > 0.0 {
            self.add_dirichlet_noise(noise, rng);
        }
        simd::widest(
            #[inline(always)]
            || {
                for _ in 0..self.simulations {
                    let value = self.descend(network, game, rng);
                    self.back_up(value);
                }
            },
        );
        self.value_root_moves(network, game);
    }

    /// Adds a node, and returns its value for its mover.
    #[inline]
    fn expand(&mut self, network: &Network, game: &Game, position: u32) -> f32 {
        let evaluated = self.known.value(network, position);
        self.evaluations += u64::from(evaluated.is_some());
        self.nodes.push(PuctNode {
            position,
            first_block: None,
            moves: evaluated.is_some().into(),
            visits: 1,
        });
        evaluated.unwrap_or(game.play().end_value() as f32)
    }

    /// Returns the first of their blocks.
    fn lay_out_edges(&mut self, network: &Network, game: &Game, node: usize) -> u32 {
        let (node, first) = (&mut self.nodes[node], self.blocks.len() as u32);
        let priors =
            self.known.with_policy(network, game, node.position).map_or(&[][..], |(_, priors)| priors);
        (node.first_block, node.moves) = (Some(first), priors.len() as u32);
        self.blocks.resize(first as usize + priors.len().div_ceil(BLOCK), PuctEdges::default());
        for (edges, priors) in self.blocks[first as usize..].iter_mut().zip(priors.chunks(BLOCK)) {
            edges.priors[..priors.len()].copy_from_slice(priors);
        }
        first
    }

    /// Mixes in a draw from the flat Dirichlet distribution.
    fn add_dirichlet_noise(&mut self, noise: f32, rng: &mut Rng) {
        self.noise.resize(self.nodes[0].moves as usize, 0.0);
        self.noise.fill_with(|| f32::MIN_POSITIVE - libm::logf(1.0 - rng.unit() as f32 * 0.999_999));
        let total: f32 = self.noise.iter().sum();
        for (prior, draw) in self.blocks.iter_mut().flat_map(|edges| &mut edges.priors).zip(&self.noise) {
            *prior += noise * (draw / total - *prior);
        }
    }

    /// Follows moves to a new or finished position, and returns its value for its mover.
    #[inline(always)]
    fn descend(&mut self, network: &Network, game: &Game, rng: &mut Rng) -> f32 {
        self.path.clear();
        let mut node = 0;
        while self.nodes[node].moves > 0 {
            let first = self.nodes[node]
                .first_block
                .unwrap_or_else(|| self.lay_out_edges(network, game, node)) as usize;
            let number = self.select(node, first, rng);
            self.path.push((node, first * BLOCK + number));
            let (edges, lane) = (&mut self.blocks[first + number / BLOCK], number % BLOCK);
            if edges.visits[lane] == 0 {
                edges.children[lane] = self.nodes.len() as u32;
                let position = self.known.child(game, self.nodes[node].position, number);
                return self.expand(network, game, position);
            }
            node = edges.children[lane] as usize;
        }
        game.play().end_value() as f32
    }

    #[inline(always)]
    fn select(&mut self, node: usize, first_block: usize, rng: &mut Rng) -> usize {
        let (PuctNode { moves, visits, .. }, blocks) = (self.nodes[node], &self.blocks[first_block..]);
        if moves == 1 {
            return 0;
        }
        let exploration = self.exploration * (visits as f32).sqrt();
        self.top.find(
            moves as usize,
            #[inline(always)]
            |first| {
                let (PuctEdges { priors, visits, totals, .. }, mut scores) =
                    (&blocks[first / BLOCK], [0.0; BLOCK]);
                for lane in 0..BLOCK {
                    scores[lane] = totals[lane] / visits[lane].max(1) as f32
                        + exploration * priors[lane] / (1 + visits[lane]) as f32;
                }
                in_fours(&scores)
            },
        );
        self.top.pick(rng)
    }

    #[inline(always)]
    fn back_up(&mut self, mut value: f32) {
        for &(node, edge) in self.path.iter().rev() {
            value = -value;
            self.nodes[node].visits += 1;
            let edges = &mut self.blocks[edge / BLOCK];
            edges.visits[edge % BLOCK] += 1;
            edges.totals[edge % BLOCK] += value;
        }
    }

    fn value_root_moves(&mut self, network: &Network, game: &Game) {
        self.values.clear();
        self.visits.clear();
        let PuctNode { position: root, moves, .. } = self.nodes[0];
        for number in 0..moves as usize {
            let (edges, lane) = (&self.blocks[number / BLOCK], number % BLOCK);
            self.visits.push(edges.visits[lane] as f32);
            self.values.push(match edges.visits[lane] {
                0 => {
                    let evaluated = self.known.value_after(network, game, root, number);
                    self.evaluations += u64::from(evaluated.is_some());
                    0.0 - evaluated.unwrap_or(game.play().end_value() as f32)
                }
                visits => (edges.totals[lane] / visits as f32).clamp(-1.0, 1.0),
            });
        }
    }

    /// What the network made of the root before the search.
    pub fn root_value(&self) -> f32 {
        self.root_value
    }

    /// The move that the policy would play at the root, with no noise and no search.
    pub fn policy_move(&self) -> usize {
        self.policy_move
    }

    /// Each move's mean result or, if it was not visited, the network's value of what it leaves.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn visits(&self) -> &[f32] {
        &self.visits
    }

    /// The positions that it asked the network about since the last call, repeats included.
    pub fn take_evaluations(&mut self) -> u64 {
        std::mem::take(&mut self.evaluations)
    }
}

/// A network that searches before it votes.
#[derive(Clone)]
pub(crate) struct PuctVoter {
    pub network: Arc<Network>,
    pub search: Puct,
}

impl LearnedVoter for PuctVoter {
    fn values(&self) -> &dyn ValueFunction {
        &*self.network
    }

    fn searches(&self) -> bool {
        true
    }

    fn check(&self, game: &Game) -> Result<()> {
        self.search.check(game)
    }

    fn ballot(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Ballot {
        self.search.search(&self.network, game, position, 0.0, rng);
        let (scores, visits) = (self.search.values().to_vec(), self.search.visits().to_vec());
        Ballot { scores, preferences: Some(visits), nodes: self.search.take_evaluations() }
    }
}
