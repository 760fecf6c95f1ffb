//! The search tree, in flat arrays that are reused from one search to the next.

use std::array::from_fn;

use wide::f32x4;

use crate::top_moves::across;
use games::simd;

/// Edges are stored and scored in groups of this many. Edge `e` is lane `e % LANES` of group `e / LANES`.
pub(super) const LANES: usize = 8;
/// A node with more moves than this starts with one group, since most are visited only a few times.
const MAX_MOVES_LAID_OUT: u32 = 2 * LANES as u32;
/// The child of an edge whose position has no node yet. The root, node 0, is nobody's child.
pub(super) const NO_NODE: u32 = 0;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Node {
    pub first_group: u32,
    pub moves: u32,
    /// The first `tried` edges have been visited. They lie in the random order of their first visits.
    pub tried: u32,
    /// The visits of its edges together.
    pub visits: u32,
    /// How many of its moves are proved to lose.
    pub refuted: u32,
    /// 1 or -1 once the mover is known to win or lose, and otherwise 0.
    pub outcome: i32,
    /// The edge that the current simulation took or, once all are tried, that the next one will take.
    pub edge: u32,
    /// Where the next one goes from here, if it has nothing else to do.
    pub next: u32,
}

impl Node {
    pub fn tried_edges(&self) -> impl Iterator<Item = usize> {
        (self.first_group as usize * LANES..).take(self.tried as usize)
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Edges {
    /// The two terms of UCT, kept ready so that selection is a multiply and an add. The second is `1 / sqrt(visits)`.
    pub mean: [f32; LANES],
    pub uncertainty: [f32; LANES],
    /// The sum of the leaves' values, for the player who makes the move. A sum of playouts is exact.
    pub total: [f32; LANES],
    pub visits: [u32; LANES],
    pub child: [u32; LANES],
    /// The move's number in its position.
    pub number: [u32; LANES],
}

impl Edges {
    /// Its mean keeps a spare lane from ever being selected.
    #[inline]
    fn untried(first_number: u32) -> Self {
        let (mean, number) = ([f32::NEG_INFINITY; LANES], from_fn(|lane| first_number + lane as u32));
        Self {
            mean,
            uncertainty: [0.0; LANES],
            total: [0.0; LANES],
            visits: [0; LANES],
            child: [NO_NODE; LANES],
            number,
        }
    }

    #[inline(always)]
    pub fn set_terms(&mut self, lane: usize, mean: f32, uncertainty: f32) {
        simd::set_lane(&mut self.mean, lane, mean);
        simd::set_lane(&mut self.uncertainty, lane, uncertainty);
    }

    /// The multiply and the add are never fused, so every CPU rounds alike.
    #[inline(always)]
    fn scores(&self, bonus: f32x4) -> [f32x4; 2] {
        let (means, uncertainties) = (self.mean.as_chunks().0, self.uncertainty.as_chunks().0);
        [0, 1].map(|four| f32x4::from_array(means[four]) + bonus * f32x4::from_array(uncertainties[four]))
    }
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub groups: Vec<Edges>,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.groups.clear();
    }

    #[inline]
    pub fn add_node(&mut self, moves: u32, outcome: i32) -> u32 {
        let first_group = self.add_edges(if moves > MAX_MOVES_LAID_OUT { 1 } else { moves });
        self.nodes.push(Node { first_group, moves, outcome, ..Node::default() });
        self.nodes.len() as u32 - 1
    }

    /// Returns their first group. Each has its own place as its number.
    #[inline]
    fn add_edges(&mut self, count: u32) -> u32 {
        let first = self.groups.len() as u32;
        self.groups
            .extend((0..count.div_ceil(LANES as u32)).map(|group| Edges::untried(group * LANES as u32)));
        first
    }

    #[inline]
    pub fn number(&mut self, edge: usize) -> &mut u32 {
        &mut self.groups[edge / LANES].number[edge % LANES]
    }

    /// Takes the node's untried move at `drawn`, and swaps it to the front of them, as a Fisher-Yates shuffle does.
    #[inline(always)]
    pub fn try_move(&mut self, at: u32, drawn: usize) {
        let Node { moves, tried, .. } = self.nodes[at as usize];
        let (tried, is_laid_out) = (tried as usize, moves <= MAX_MOVES_LAID_OUT || tried as usize > LANES);
        if !is_laid_out && tried == LANES {
            self.lay_out(at);
        }
        let node = &mut self.nodes[at as usize];
        let (first_group, edge) = (node.first_group as usize, node.first_group as usize * LANES + tried);
        (node.tried, node.edge) = (node.tried + 1, edge as u32);
        let own = *self.number(edge);
        *self.number(edge) = match is_laid_out || tried == LANES {
            true => std::mem::replace(self.number(edge + drawn), own),
            false => untried_at((tried + drawn) as u32, &self.groups[first_group].number[..tried]),
        };
    }

    /// Gives a node whose one group is full room for all its moves.
    #[cold]
    fn lay_out(&mut self, at: u32) {
        let Node { first_group, moves, .. } = self.nodes[at as usize];
        let (tried, first_group) = (self.groups[first_group as usize], self.add_edges(moves));
        (self.nodes[at as usize].first_group, self.groups[first_group as usize]) = (first_group, tried);
        for place in tried.number.into_iter().filter(|&place| place as usize >= LANES) {
            *self.number(first_group as usize * LANES + place as usize) = untried_at(place, &tried.number);
        }
    }
}

/// The move at a place past the `tried` ones. That is its own until it is tried, and then what the swap put there.
fn untried_at(mut place: u32, tried: &[u32]) -> u32 {
    while let Some(swapped) = tried.iter().position(|&number| number == place) {
        place = swapped as u32;
    }
    place
}

/// Makes the node's edge the first of those with the highest `mean + bonus * uncertainty`.
#[inline(always)]
pub(super) fn select(node: &mut Node, groups: &[Edges], bonus: f32) {
    let (bonus, mut group) = (f32x4::splat(bonus), node.first_group as usize);
    if node.moves as usize > LANES {
        group += best_group(&groups[group..][..(node.moves as usize).div_ceil(LANES)], bonus);
    }
    let (edges, [low, high]) = (&groups[group], groups[group].scores(bonus));
    let best = across(low.fast_max(high), f32x4::fast_max);
    let lane = (low.simd_eq(best).to_bitmask() | high.simd_eq(best).to_bitmask() << 4).trailing_zeros()
        as usize
        % LANES;
    (node.edge, node.next) = ((group * LANES + lane) as u32, edges.child[lane]);
}

/// The first with the highest score.
#[inline(always)]
fn best_group(groups: &[Edges], bonus: f32x4) -> usize {
    let highest = |edges: &Edges| {
        let [low, high] = edges.scores(bonus);
        low.fast_max(high)
    };
    // Each lane keeps its best score, and the first group that had it.
    let (mut best, mut best_groups, mut group) = (highest(&groups[0]), f32x4::ZERO, f32x4::ONE);
    for scores in groups[1..].iter().map(highest) {
        best_groups = best_groups.fast_max(scores.simd_gt(best) & group);
        best = best.fast_max(scores);
        group += f32x4::ONE;
    }
    let winners = best.simd_eq(across(best, f32x4::fast_max));
    across(winners.select(best_groups, group), f32x4::fast_min).fast_trunc_int().to_array()[0] as usize
}
