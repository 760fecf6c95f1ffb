//! One search with maximum backups, over positions in place of paths.
//!
//! A position starts at its leaf value. A simulation descends by `value + c sqrt(ln(1 + N) / (1 + n))` to a
//! position that has not been expanded, and values all of its children. Each position on the path then becomes
//! worth `γ max(-child)` to its mover. Unlike a mean, that is not misled when one reply wins and thirty lose.
//! It is close to unbounded minimax (Cohen-Solal, 2020), with the exploration of UCT.

use std::ops::Range;

use foldhash::HashMap;

use super::leaf::{Leaf, LeafEvaluator};
use super::search::MctsStats;
use super::settings::MctsSettings;
use crate::choosing::discounted;
use crate::memory::Recall;
use crate::proofs::Proof;
use games::Space;
use games::rng::Rng;

const ROOT: usize = 0;

struct MaxNode {
    /// For its mover.
    value: f32,
    /// Whether its result is proved, so that more search there is wasted.
    solved: bool,
    /// Its moves, in order. Empty until it is expanded.
    edges: Range<usize>,
    visits: u32,
}

struct MaxEdge {
    child: u32,
    visits: u32,
}

pub(super) struct MaxSearch<S: Space> {
    settings: MctsSettings,
    nodes: Vec<MaxNode>,
    edges: Vec<MaxEdge>,
    /// Each node's position, and each position's node.
    states: Vec<S::State>,
    by_position: HashMap<S::Key, u32>,
    /// The nodes of the current simulation.
    path: Vec<usize>,
}

impl<S: Space> Clone for MaxSearch<S> {
    /// Nothing but the settings outlives a search.
    fn clone(&self) -> Self {
        Self::new(self.settings)
    }
}

impl<S: Space> MaxSearch<S> {
    pub fn new(settings: MctsSettings) -> Self {
        let (nodes, edges, states, path) = Default::default();
        Self { settings, nodes, edges, states, by_position: HashMap::default(), path }
    }

    pub fn run(
        &mut self,
        space: &S,
        leaves: &LeafEvaluator<impl Fn(&S::State) -> f32>,
        root: S::State,
        memory: &mut impl Recall<S::State>,
        rng: &mut Rng,
        stats: &mut MctsStats,
    ) {
        self.nodes.clear();
        self.edges.clear();
        self.states.clear();
        self.by_position.clear();
        self.add_node(root, Leaf { value: 0.0, proved: false });
        let last_node = stats.nodes.saturating_add(self.settings.budget());
        for _ in 0..self.settings.simulations {
            let leaf = self.select();
            stats.nodes += self.path.len() as u64;
            if self.nodes[leaf].edges.is_empty() {
                self.expand(leaf, space, leaves, memory, rng, &mut stats.nodes);
            }
            self.back_up();
            if self.nodes[ROOT].solved || stats.nodes >= last_node {
                break;
            }
        }
        for (node, state) in self.nodes.iter().zip(&self.states).filter(|(node, _)| node.solved) {
            memory.record(state, node.value.signum() as Proof);
        }
        self.score_moves(&self.nodes[ROOT], &mut stats.scores);
        // A leaf's guess may be higher than the discounted value of a proved win, and must not be preferred to it.
        let preference =
            |child: &MaxNode| if child.solved { -child.value.signum() * f32::INFINITY } else { -child.value };
        stats.preferences.clear();
        stats.preferences.extend(self.children(&self.nodes[ROOT]).map(preference));
    }

    /// Descends to a node that is not expanded, or whose children other paths have solved, and returns it.
    fn select(&mut self) -> usize {
        self.path.clear();
        let mut at = ROOT;
        loop {
            self.path.push(at);
            self.nodes[at].visits += 1;
            let MaxNode { edges, visits, .. } = &self.nodes[at];
            let exploration = (self.settings.exploration * libm::log(f64::from(*visits)).sqrt()) as f32;
            let mut best = None;
            for (edge, place) in self.edges[edges.clone()].iter().zip(edges.clone()) {
                let child = &self.nodes[edge.child as usize];
                let score = exploration / ((1 + edge.visits) as f32).sqrt() - child.value;
                if !child.solved && best.is_none_or(|(_, highest)| score > highest) {
                    best = Some((place, score));
                }
            }
            let Some((place, _)) = best else { return at };
            self.edges[place].visits += 1;
            at = self.edges[place].child as usize;
        }
    }

    fn expand(
        &mut self,
        at: usize,
        space: &S,
        leaves: &LeafEvaluator<impl Fn(&S::State) -> f32>,
        memory: &mut impl Recall<S::State>,
        rng: &mut Rng,
        nodes: &mut u64,
    ) {
        let (first, state) = (self.edges.len(), self.states[at].clone());
        for position in space.children(&state) {
            let unused = self.nodes.len() as u32;
            let child = *self.by_position.entry(S::key(&position)).or_insert(unused);
            if child == unused {
                let leaf = leaves.evaluate(space, position.clone(), memory, rng, nodes);
                self.add_node(position, leaf);
            }
            self.edges.push(MaxEdge { child, visits: 0 });
        }
        self.nodes[at].edges = first..self.edges.len();
        *nodes += (self.edges.len() - first) as u64;
    }

    fn add_node(&mut self, state: S::State, Leaf { value, proved }: Leaf) {
        self.states.push(state);
        self.nodes.push(MaxNode { value, solved: proved, edges: 0..0, visits: 0 });
    }

    fn back_up(&mut self) {
        for &at in self.path.iter().rev() {
            let (mut best, mut all_solved, mut has_proved_win) = (f32::NEG_INFINITY, true, false);
            for child in self.children(&self.nodes[at]) {
                best = best.max(-child.value);
                all_solved &= child.solved;
                has_proved_win |= child.solved && child.value < 0.0;
            }
            let node = &mut self.nodes[at];
            (node.value, node.solved) =
                (discounted(self.settings.discount as f32, best), all_solved || has_proved_win);
        }
    }

    fn children(&self, node: &MaxNode) -> impl Iterator<Item = &MaxNode> {
        self.edges[node.edges.clone()].iter().map(|edge| &self.nodes[edge.child as usize])
    }

    fn score_moves(&self, node: &MaxNode, scores: &mut Vec<f32>) {
        scores.clear();
        scores.extend(self.children(node).map(|child| (0.0 - child.value).clamp(-1.0, 1.0)));
    }

    /// Shows `visit` each expanded position below the root, with its moves' scores.
    pub fn for_each_backup(&self, mut visit: impl FnMut(&S::State, &[f32])) {
        let (nodes, mut scores) = (self.nodes.iter().zip(&self.states).skip(1), Vec::new());
        for (node, state) in nodes.filter(|(node, _)| !node.edges.is_empty()) {
            self.score_moves(node, &mut scores);
            visit(state, &scores);
        }
    }
}
