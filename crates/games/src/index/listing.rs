//! Numbers the positions of any game by listing them. Only those of Nim and the games across piles have a formula.

use foldhash::HashMap;

use super::graph::{Graph, Id};
use super::position_count::Size;
use crate::error::Result;
use crate::position::{Context, Position};
use crate::rules::handle::Rules;
use crate::space::Unindexed;

pub(crate) type Watcher = dyn Fn(Option<[u64; 2]>) + Send + Sync;

/// How far a listing may go before it gives up.
#[derive(Clone, Copy)]
pub(crate) enum Budget {
    /// A second or two, which any board may be tried for.
    Quick,
    Bytes(f64),
}

impl Budget {
    fn allows(self, rules: &Rules, positions: usize, piles: usize, moves: usize) -> bool {
        let positions = if rules.is_textual() { TEXT_COST * positions } else { positions };
        match self {
            Self::Quick => positions <= 2_000_000 && piles <= 1 << 25 && moves <= Graph::MAX_MOVES,
            // The piles and the moves are held twice while they are sorted.
            Self::Bytes(bytes) => {
                (POSITION_BYTES * positions + 16 * piles + 8 * moves) as f64 <= bytes
                    && piles.max(moves) < u32::MAX as usize
            }
        }
    }
}

/// What a quick listing of a game of texts may spend on moves, which is about ten seconds.
const QUICK_COST: u64 = 100_000_000;
/// A power of two.
const MOVES_BETWEEN_REPORTS: usize = 1 << 19;
const POSITION_BYTES: usize = 80;
/// A position whose components are texts takes about this many times the time and memory of another.
const TEXT_COST: usize = 10;

/// Whether a board that is past the quick budget is worth the minute that a full listing may take to fail.
pub(crate) fn may_fit(rules: &Rules, start: &Position, bytes: f64, found: Size) -> bool {
    let most_positions = bytes / POSITION_BYTES as f64;
    if rules.is_textual() {
        // Most positions lie in the middle of a game, so a listing that is still in the opening has seen very few.
        return found.share_played >= 0.35;
    }
    if !rules.piles_are_sizes() {
        // Each pile may become any of those that it reaches, and k piles have at most k! orders.
        let choices =
            |pile: Position| rules.piles_reached(&pile, usize::MAX).map_or(0, |reached| reached.len()) as f64;
        let of_sum = || {
            start.summands().zip(1u32..).map(|(pile, k)| choices(pile) / f64::from(k) + 1.0).product::<f64>()
        };
        return !rules.is_sum() || of_sum() <= most_positions;
    }
    if !rules.can_split() {
        // It reaches no more than Nim does, and may reach far fewer.
        return Size::of_nim(start).positions <= 16.0 * most_positions;
    }
    // Where piles split, each third more sticks gives many times the positions.
    let smaller = Position::new(&Vec::from_iter(start.piles().iter().map(|pile| pile - pile / 4)));
    Listing::explore(rules, &smaller, Budget::Quick, &|_| ()).is_ok()
}

/// Positions end to end, each with its piles largest first.
pub(crate) struct Listing {
    piles: Vec<u64>,
    /// Where each position starts, and then where the last one ends.
    edges: Vec<u32>,
    /// The ids in dictionary order. It is empty if that is their own order.
    by_dictionary: Vec<Id>,
    /// Empty in a game whose positions need none.
    contexts: Vec<Context>,
}

impl Listing {
    fn empty() -> Self {
        Self { piles: Vec::new(), edges: vec![0], by_dictionary: Vec::new(), contexts: Vec::new() }
    }

    fn len(&self) -> usize {
        self.edges.len() - 1
    }

    fn push(&mut self, Position { piles, context }: Position) {
        self.contexts.extend(Some(context).filter(|context| !matches!(context, Context::None)));
        self.piles.extend_from_slice(&piles);
        self.edges.push(self.piles.len() as u32);
    }

    fn piles(&self, id: Id) -> &[u64] {
        &self.piles[self.edges[id as usize] as usize..self.edges[id as usize + 1] as usize]
    }

    pub fn position(&self, id: Id) -> Position {
        let context = self.contexts.get(id as usize).cloned().unwrap_or_default();
        Position { piles: self.piles(id).into(), context }
    }

    pub fn id(&self, position: &Position) -> Option<Id> {
        let (mut low, mut high) = (0, self.len() as Id);
        while low < high {
            let middle = low.midpoint(high);
            let id = self.by_dictionary.get(middle as usize).copied().unwrap_or(middle);
            match self.piles(id).cmp(position.piles()) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(id),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Everything that `start` reaches, in an order in which each move leads back. Past the budget it gives up, with what it had found.
    pub fn explore(
        rules: &Rules,
        start: &Position,
        budget: Budget,
        watcher: &Watcher,
    ) -> Result<(Self, Graph), Size> {
        let (mut found, mut children, mut firsts) = (Self::empty(), Vec::<Id>::new(), vec![0]);
        let mut ids = HashMap::default();
        let cost = rules.texts().map_or(0, |texts| texts.move_cost(start));
        let most_moves = if matches!(budget, Budget::Quick) { QUICK_COST.checked_div(cost) } else { None };
        found.push(start.clone());
        while firsts.len() <= found.len() {
            let state = Unindexed::new(&found.position(firsts.len() as Id - 1));
            for action in rules.moves(&state.position) {
                children.push(*ids.entry(state.key_after(action)).or_insert_with(|| {
                    found.push(state.position.after(action));
                    found.len() as Id - 1
                }));
                if !budget.allows(rules, found.len(), found.piles.len(), children.len())
                    || most_moves.is_some_and(|most| children.len() as u64 > most)
                {
                    return Err(Size {
                        positions: found.len() as f64,
                        moves: children.len() as f64,
                        finished: 0.0,
                        share_played: 1.0 - rules.size(&state.position) as f64 / rules.size(start) as f64,
                        exact: false,
                        counts_moves: false,
                    });
                }
            }
            if (children.len() ^ firsts[firsts.len() - 1]) >= MOVES_BETWEEN_REPORTS {
                watcher(Some([firsts.len() as u64, found.len() as u64]));
            }
            firsts.push(children.len());
        }
        let mut order: Vec<Id> = (0..found.len() as Id).collect();
        drop(ids);
        order.sort_unstable_by_key(|&id| found.piles(id));
        // Where states are numbered at will, a move need not lead back in the dictionary.
        let is_by_level = !rules.piles_are_sizes() && rules.can_split();
        let by_dictionary = if is_by_level { order.clone() } else { Vec::new() };
        if is_by_level {
            order.sort_by_cached_key(|&id| rules.level(&found.position(id)));
        }
        let (mut sorted, mut new_ids) = (Self::empty(), vec![0; found.len()]);
        for (&old, new) in order.iter().zip(0..) {
            sorted.push(found.position(old));
            new_ids[old as usize] = new;
        }
        sorted.by_dictionary = by_dictionary.into_iter().map(|old| new_ids[old as usize]).collect();
        let graph = Graph::build(order.len(), children.len(), |id, all| {
            let old = order[id as usize] as usize;
            all.extend(children[firsts[old]..firsts[old + 1]].iter().map(|&child| new_ids[child as usize]));
        });
        Ok((sorted, graph))
    }
}
