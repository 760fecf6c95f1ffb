//! One search with mean backups, a function for each phase.

use foldhash::HashMap;

use super::leaf::{Leaf, LeafEvaluator};
use super::settings::MctsSettings;
use super::tree::{LANES, NO_NODE, Node, Tree, select};
use crate::memory::Recall;
use crate::proofs::Proof;
use games::Space;
use games::rng::Rng;

const ROOT: u32 = 0;
const MOST_NODES_RESERVED: usize = 1 << 16;

/// What the last search found at its root, by move number, and the nodes that all searches have visited.
#[derive(Clone, Default)]
pub(super) struct MctsStats {
    pub scores: Vec<f32>,
    pub preferences: Vec<f32>,
    pub nodes: u64,
}

pub(super) struct Search<S: Space> {
    settings: MctsSettings,
    /// The result for a mover with no move.
    end_value: i32,
    tree: Tree,
    /// Each node's position.
    states: Vec<S::State>,
    /// With transpositions, each position's node.
    shared: HashMap<S::Key, u32>,
    /// The nodes at which the current simulation took an edge.
    path: Vec<u32>,
    /// By visit count: `c sqrt(ln N)`.
    bonuses: Vec<f32>,
    /// By visit count: `1 / N` and `1 / sqrt(N)`.
    inverses: Vec<(f32, f32)>,
    nodes: u64,
}

impl<S: Space> Clone for Search<S> {
    /// Nothing but the settings outlives a search.
    fn clone(&self) -> Self {
        Self::new(self.settings)
    }
}

impl<S: Space> Search<S> {
    pub fn new(settings: MctsSettings) -> Self {
        Self {
            settings,
            end_value: 0,
            tree: Tree::default(),
            states: Vec::new(),
            shared: HashMap::default(),
            path: Vec::new(),
            bonuses: Vec::new(),
            inverses: Vec::new(),
            nodes: 0,
        }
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
        self.reset(leaves.end_value as i32);
        self.node_for(space, root);
        if self.settings.proofs {
            self.settle_known_moves(space, leaves, memory);
        }
        // A local copy lets the generator's state stay in registers.
        let (mut local_rng, budget) = (rng.clone(), self.settings.budget());
        for done in 1..=self.settings.simulations as u32 {
            if self.tree.nodes[ROOT as usize].outcome != 0 || self.nodes >= budget {
                break;
            }
            let outcome = self.descend(space, leaves, memory, &mut local_rng);
            self.back_up(outcome);
            if self.tree.nodes[ROOT as usize].moves == 1
                && outcome.proved
                && !self.settings.proofs
                && leaves.learned.is_none()
                && self.path.iter().all(|&at| self.tree.nodes[at as usize].moves == 1)
            {
                self.repeat_forced_line(outcome.value, self.settings.simulations as u32 - done);
                break;
            }
        }
        *rng = local_rng;
        for (node, state) in self.tree.nodes.iter().zip(&self.states).filter(|(node, _)| node.outcome != 0) {
            memory.record(state, node.outcome as Proof);
        }
        self.fill(stats);
    }

    /// Marks each move of the root that ends the game or leads to a proved position. That takes no simulation, so a
    /// win in one is found among more moves than there are simulations.
    fn settle_known_moves(
        &mut self,
        space: &S,
        leaves: &LeafEvaluator<impl Fn(&S::State) -> f32>,
        memory: &mut impl Recall<S::State>,
    ) {
        let root = self.states[ROOT as usize].clone();
        self.path.clear();
        self.path.push(ROOT);
        for (number, child) in space.children(&root).enumerate() {
            if let Some(known) = leaves.known(space, &child, memory) {
                // Each move past the last one that was tried still lies in its own place.
                self.tree.try_move(ROOT, number - self.tree.nodes[ROOT as usize].tried as usize);
                self.back_up_proof(known);
            }
        }
    }

    fn reset(&mut self, end_value: i32) {
        self.end_value = end_value;
        self.tree.clear();
        self.states.clear();
        self.shared.clear();
        if self.bonuses.is_empty() {
            // Growing would copy the tree several times over.
            let nodes = (self.settings.simulations as usize / 2).min(MOST_NODES_RESERVED);
            self.states.reserve(nodes);
            self.tree.nodes.reserve(nodes);
            self.tree.groups.reserve(2 * nodes);
            let counts = (0..self.settings.simulations as i32 + 1).map(|count| f64::from(count.max(1)));
            // `libm` gives the same logarithm on every platform, which `f64::ln` does not promise.
            self.bonuses
                .extend(counts.clone().map(|n| (self.settings.exploration * libm::log(n).sqrt()) as f32));
            self.inverses.extend(counts.map(|n| ((1.0 / n) as f32, (1.0 / n.sqrt()) as f32)));
        }
    }

    /// Selects moves by UCT down to a node with an untried one, tries it, and values what it leaves.
    #[inline]
    fn descend(
        &mut self,
        space: &S,
        leaves: &LeafEvaluator<impl Fn(&S::State) -> f32>,
        memory: &mut impl Recall<S::State>,
        rng: &mut Rng,
    ) -> Leaf {
        self.path.clear();
        let mut at = ROOT;
        loop {
            let nodes = self.tree.nodes.as_slice();
            let mut node = &nodes[at as usize];
            while node.next != NO_NODE {
                self.path.push(std::mem::replace(&mut at, node.next));
                node = &nodes[at as usize];
            }
            if node.outcome != 0 {
                return Leaf { value: node.outcome as f32, proved: true };
            }
            self.path.push(at);
            let is_new = node.tried < node.moves;
            if is_new {
                self.tree.try_move(at, rng.below((node.moves - node.tried) as usize));
            }
            // A position gets its node on the second visit, as most never have one.
            let edge = self.tree.nodes[at as usize].edge as usize;
            let state = space.after(&self.states[at as usize], *self.tree.number(edge) as usize);
            if is_new && !(self.settings.transpositions && self.shared.contains_key(&S::key(&state))) {
                return leaves.evaluate(space, state, memory, rng, &mut self.nodes);
            }
            at = self.node_for(space, state);
            self.tree.groups[edge / LANES].child[edge % LANES] = at;
        }
    }

    fn node_for(&mut self, space: &S, state: S::State) -> u32 {
        if self.settings.transpositions {
            let unused = self.tree.nodes.len() as u32;
            let node = *self.shared.entry(S::key(&state)).or_insert(unused);
            if node != unused {
                return node;
            }
        }
        let moves = space.move_count(&state);
        self.states.push(state);
        self.tree.add_node(moves as u32, if moves == 0 { self.end_value } else { 0 })
    }

    /// Only a simulation through a node changes its choice, so each node on the path chooses its next edge now. The CPU
    /// then overlaps the choices, where a descent would wait for each in turn.
    #[inline]
    fn back_up(&mut self, outcome: Leaf) {
        let (nodes, groups) = (self.tree.nodes.as_mut_slice(), self.tree.groups.as_mut_slice());
        let (bonuses, inverses, mut value) =
            (self.bonuses.as_slice(), self.inverses.as_slice(), outcome.value);
        for &at in self.path.iter().rev() {
            value = -value;
            let node = &mut nodes[at as usize];
            let (edges, lane) = (&mut groups[node.edge as usize / LANES], node.edge as usize % LANES);
            node.visits += 1;
            edges.visits[lane] += 1;
            edges.total[lane] += value;
            let (inverse, inverse_root) = inverses[edges.visits[lane] as usize];
            edges.set_terms(lane, edges.total[lane] * inverse, inverse_root);
            if node.moves == 1 {
                node.next = edges.child[0];
            } else if node.tried == node.moves && !self.settings.proofs {
                select(node, groups, bonuses[node.visits as usize]);
            }
        }
        self.nodes += self.path.len() as u64;
        if self.settings.proofs {
            self.back_up_proof(outcome);
        }
    }

    /// Where no move of the game is a choice, each later simulation is the same as this one.
    fn repeat_forced_line(&mut self, mut value: f32, times: u32) {
        for &at in self.path.iter().rev() {
            value = -value;
            let edges = &mut self.tree.groups[self.tree.nodes[at as usize].first_group as usize];
            edges.visits[0] += times;
            edges.total[0] += value * times as f32;
        }
        self.nodes += self.path.len() as u64 * u64::from(times);
    }

    /// One winning move proves a win, and a loss is proved when every move is refuted. A proved
    /// edge's mean becomes infinite, so a refuted one is never selected again.
    fn back_up_proof(&mut self, Leaf { mut value, mut proved }: Leaf) {
        for &at in self.path.iter().rev() {
            value = -value;
            let node = &mut self.tree.nodes[at as usize];
            if proved {
                let (edges, lane) =
                    (&mut self.tree.groups[node.edge as usize / LANES], node.edge as usize % LANES);
                (edges.mean[lane], edges.uncertainty[lane]) = (value * f32::INFINITY, 0.0);
                node.refuted += u32::from(value < 0.0);
                proved = value > 0.0 || node.refuted == node.moves;
            }
            if proved {
                (node.outcome, node.next) = (value as i32, NO_NODE);
            } else if node.tried == node.moves {
                select(node, &self.tree.groups, self.bonuses[node.visits as usize]);
            }
        }
    }

    fn fill(&mut self, stats: &mut MctsStats) {
        let root = self.tree.nodes[ROOT as usize];
        self.score_moves(&root, &mut stats.scores);
        stats.preferences.clear();
        stats.preferences.resize(root.moves as usize, 0.0);
        for edge in root.tried_edges() {
            let (edges, lane) = (&self.tree.groups[edge / LANES], edge % LANES);
            let mean = edges.mean[lane];
            stats.preferences[edges.number[lane] as usize] =
                if mean.is_infinite() { mean } else { edges.visits[lane] as f32 };
        }
        stats.nodes += std::mem::take(&mut self.nodes);
    }

    fn score_moves(&self, node: &Node, scores: &mut Vec<f32>) {
        scores.clear();
        scores.resize(node.moves as usize, 0.0);
        for edge in node.tried_edges() {
            let (edges, lane) = (&self.tree.groups[edge / LANES], edge % LANES);
            scores[edges.number[lane] as usize] = if edges.mean[lane].is_infinite() {
                edges.mean[lane].signum()
            } else {
                (edges.total[lane] / edges.visits[lane] as f32).clamp(-1.0, 1.0)
            };
        }
    }

    /// Shows `visit` each position below the root in which every move has been tried, with the moves' scores.
    pub fn for_each_backup(&self, mut visit: impl FnMut(&S::State, &[f32])) {
        let (nodes, mut scores) = (self.tree.nodes.iter().zip(&self.states).skip(1), Vec::new());
        for (node, state) in nodes.filter(|(node, _)| node.moves > 0 && node.tried == node.moves) {
            self.score_moves(node, &mut scores);
            visit(state, &scores);
        }
    }
}
