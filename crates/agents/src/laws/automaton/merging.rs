//! Learns an automaton by merging the states of the tree of a brain's beliefs (RPNI; Oncina and García, 1992).
//!
//! The tree has a node for each position, reached by its columns. Breadth first, each node is merged into the earlier
//! state with which it shares the most beliefs and contradicts none (Lang, Pearlmutter and Price, 1998), and becomes a
//! state of its own if there is none.

use foldhash::HashMap;

use crate::laws::predictions::Predictions;
use games::automaton::{Automaton, Columns, Numeration};
use games::{Game, Position};

/// Of the positions in every order of their piles. On a larger board, those with the smallest piles are read.
const MAX_EXAMPLES: f64 = 100_000.0;
/// An automaton that needs more states has memorised the beliefs.
pub const MAX_STATES: usize = 64;

/// Piles, and whether the brain believes that they are lost.
pub type Example = (Vec<u64>, bool);

/// The settled beliefs, and the results of the finished positions.
pub fn examples(game: &Game, predictions: &Predictions) -> Vec<Example> {
    let piles = game.start().piles().len();
    let sizes = (game.start().piles()[0] + 1).min(MAX_EXAMPLES.powf(1.0 / piles as f64) as u64);
    let (is_sorted, mut buffer) = (game.rules().notation().keeps_order(), Default::default());
    let all = (0..sizes.pow(piles as u32))
        .map(|number| Vec::from_iter((0..piles as u32).map(|pile| number / sizes.pow(pile) % sizes)));
    let believed = |piles: Vec<u64>| {
        let is_lost =
            predictions.settled(game, predictions.index.id(&Position::new(&piles))?, &mut buffer)?;
        Some((piles, is_lost))
    };
    all.filter(|piles| !is_sorted || piles.iter().rev().is_sorted()).filter_map(believed).collect()
}

/// Over all the numerations, the automaton with the fewest transitions toward a loss, and then the fewest states.
pub fn smallest(examples: &[Example]) -> Option<Automaton> {
    let piles = examples.first()?.0.len();
    let all = Numeration::ALL.into_iter().map(|numeration| Columns { numeration, piles });
    let learned =
        all.filter(|columns| columns.is_within_limit()).filter_map(|columns| learn(examples, columns));
    learned.min_by_key(|law| (law.live_transitions().len(), law.lost.len()))
}

#[derive(Default)]
struct Node {
    is_lost: Option<bool>,
    /// By rising column, until a merge adds more.
    children: Vec<(usize, usize)>,
}

/// What a merge changed, so that it can be taken back.
enum Change {
    Belief(usize),
    Child(usize),
}

struct Tree {
    nodes: Vec<Node>,
    changes: Vec<Change>,
}

impl Tree {
    fn of(examples: &[Example], columns: Columns) -> Self {
        let (mut nodes, mut children) =
            (vec![Node { is_lost: None, children: vec![(0, 0)] }], HashMap::default());
        for (piles, is_lost) in examples {
            let descend = |node: usize, column| {
                *children.entry((node, column)).or_insert_with(|| {
                    nodes.push(Node::default());
                    let child = nodes.len() - 1;
                    nodes[node].children.push((column, child));
                    child
                })
            };
            let node = columns.of(piles).into_iter().fold(0, descend);
            nodes[node].is_lost = Some(*is_lost);
        }
        nodes.iter_mut().for_each(|node| node.children.sort_unstable());
        Self { nodes, changes: Vec::new() }
    }

    /// Folds the subtree of `other` into `node`. Returns how many losses the two share, and how many beliefs.
    fn fold(&mut self, node: usize, other: usize) -> Option<[usize; 2]> {
        let mut shared = match (self.nodes[node].is_lost, self.nodes[other].is_lost) {
            (Some(own), Some(theirs)) => (own == theirs).then_some([usize::from(own), 1])?,
            (None, belief @ Some(_)) => {
                self.nodes[node].is_lost = belief;
                self.changes.push(Change::Belief(node));
                [0, 0]
            }
            _ => [0, 0],
        };
        for place in 0..self.nodes[other].children.len() {
            let (column, child) = self.nodes[other].children[place];
            match self.nodes[node].children.iter().find(|(own, _)| *own == column) {
                Some(&(_, own)) => {
                    let more = self.fold(own, child)?;
                    shared = [shared[0] + more[0], shared[1] + more[1]];
                }
                None => {
                    self.nodes[node].children.push((column, child));
                    self.changes.push(Change::Child(node));
                }
            }
        }
        Some(shared)
    }

    /// Makes `state` the child at `place` of `parent`, in place of `node`.
    fn merge(&mut self, (parent, place): (usize, usize), node: usize, state: usize) -> Option<[usize; 2]> {
        self.changes.clear();
        self.nodes[parent].children[place].1 = state;
        self.fold(state, node)
    }

    fn undo(&mut self, (parent, place): (usize, usize), node: usize) {
        while let Some(change) = self.changes.pop() {
            match change {
                Change::Belief(changed) => self.nodes[changed].is_lost = None,
                Change::Child(changed) => drop(self.nodes[changed].children.pop()),
            }
        }
        self.nodes[parent].children[place].1 = node;
    }
}

fn learn(examples: &[Example], columns: Columns) -> Option<Automaton> {
    let (mut tree, mut states) = (Tree::of(examples, columns), vec![0]);
    loop {
        let places =
            |&parent: &usize| (0..tree.nodes[parent].children.len()).map(move |place| (parent, place));
        let child = |(parent, place): (usize, usize)| tree.nodes[parent].children[place].1;
        let Some(edge) = states.iter().flat_map(places).find(|&edge| !states.contains(&child(edge))) else {
            break;
        };
        let node = child(edge);
        let tried = states.iter().rev().filter_map(|&state| {
            let shared = tree.merge(edge, node, state);
            tree.undo(edge, node);
            Some((shared?, state))
        });
        match tried.max_by_key(|&(shared, _)| shared) {
            Some((_, state)) => drop(tree.merge(edge, node, state)),
            None if states.len() < MAX_STATES => states.push(node),
            None => return None,
        }
    }
    // Columns that no belief has followed lead to one more state, in which every position is won.
    let row = |&state: &usize| {
        let mut row = vec![states.len(); columns.count()];
        for &(column, child) in &tree.nodes[state].children {
            row[column] =
                states.iter().position(|&known| known == child).expect("every node was merged or kept");
        }
        row
    };
    let next = states.iter().map(row).chain([vec![states.len(); columns.count()]]).collect();
    let lost = states.iter().map(|&state| tree.nodes[state].is_lost == Some(true)).chain([false]).collect();
    Some(Automaton { columns, next, lost }.minimised())
}
