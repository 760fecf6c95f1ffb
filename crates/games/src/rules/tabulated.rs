//! Rules that are given as a function from a position, or from one component, to its options.
//!
//! The function is asked about everything that a board reaches when the game is made. That proves that every game
//! ends, and after it the function is not needed again.

use std::sync::{Arc, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};

use super::lists::Lists;
use crate::error::{Result, require};
use crate::limits::{MAX_LISTED_MOVES, MAX_PILE, MAX_PILES};
use crate::position::Position;
use crate::rng::{Rng, scramble};
use crate::text;

const MAX_GAME_LENGTH: usize = 10_000;
const MAX_NODES: usize = 5_000_000;
/// Each option that is new takes about 40 bytes and its piles, for as long as the rules exist.
const MAX_OPTIONS: usize = 100_000_000;

/// After this many nodes, a board is tried for being far too large.
const NODES_BEFORE_PROBING: usize = 20_000;

pub(super) type Options = dyn Fn(&[u64]) -> Result<Vec<Vec<u64>>> + Send + Sync;

pub(super) struct Tabulated {
    /// Whether the function is asked about one pile at a time, and not about whole positions.
    pub is_sum: bool,
    pub lists: Arc<Lists>,
    /// No lock is held while it runs, so a panic in it leaves the nodes whole.
    options: std::panic::AssertUnwindSafe<Box<Options>>,
    nodes: RwLock<HashMap<Arc<[u64]>, Arc<Node>>>,
}

#[derive(Default)]
pub(super) struct Node {
    /// The numbers of lists. Each has its largest pile first, and they are in dictionary order, so the function's own
    /// order makes no difference.
    pub options: Vec<u32>,
    /// The most moves that a game from here can take.
    pub height: u64,
}

/// A node whose options are still being explored.
struct Open {
    key: Arc<[u64]>,
    options: Vec<u32>,
    unexplored: Vec<Arc<[u64]>>,
}

impl Tabulated {
    pub fn new(is_sum: bool, options: Box<Options>) -> Self {
        Self {
            is_sum,
            lists: Lists::new(),
            options: std::panic::AssertUnwindSafe(options),
            nodes: RwLock::default(),
        }
    }

    /// What the function is asked about for these piles: each different pile, or all of them at once.
    pub fn keys<'a>(&self, piles: &'a [u64]) -> impl Iterator<Item = &'a [u64]> + use<'a> {
        let by_component = self.is_sum;
        piles
            .chunk_by(move |a, b| a == b || !by_component)
            .map(move |run| if by_component { &run[..1] } else { run })
    }

    fn known(&self, key: &[u64]) -> Option<Arc<Node>> {
        self.nodes.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    /// In dictionary order.
    pub fn known_keys(&self) -> Vec<Position> {
        let mut keys = Vec::from_iter(
            self.nodes.read().unwrap_or_else(PoisonError::into_inner).keys().map(|key| Position::new(key)),
        );
        keys.sort_unstable();
        keys
    }

    /// A key that the rules fail on has no options. [`Tabulated::explore`] gives the reason.
    pub fn node(&self, key: &[u64]) -> Arc<Node> {
        self.known(key).or_else(|| self.explore(key).ok().and_then(|()| self.known(key))).unwrap_or_default()
    }

    pub fn height(&self, piles: &[u64]) -> u64 {
        let keys = piles.chunks(if self.is_sum { 1 } else { usize::MAX });
        keys.map(|key| self.node(key).height).fold(0, u64::saturating_add)
    }

    fn unknown(&self, piles: &[u64]) -> impl Iterator<Item = Arc<[u64]>> {
        self.keys(piles).filter(|key| self.known(key).is_none()).map(Arc::from)
    }

    /// Explores all that `piles` reach, depth first.
    pub fn explore(&self, piles: &[u64]) -> Result<()> {
        let mut path = vec![Open {
            key: Arc::default(),
            options: Vec::new(),
            unexplored: self.unknown(piles).collect(),
        }];
        let (mut on_path, mut nodes, mut moves) = (HashSet::default(), 0, 0);
        while let Some(open) = path.last_mut() {
            match open.unexplored.pop() {
                Some(key) if self.known(&key).is_some() => {}
                Some(key) => {
                    let at = || shown(&key);
                    require!(
                        on_path.insert(Arc::clone(&key)),
                        "the rules loop: play from {} can return to it. Every game must end",
                        at()
                    );
                    require!(
                        path.len() <= MAX_GAME_LENGTH,
                        "the rules seem never to end: play from {} is still going at {} after {} moves",
                        shown(piles),
                        at(),
                        text::count(MAX_GAME_LENGTH as u64)
                    );
                    let options = self.ask(&key)?;
                    (nodes, moves) = (nodes + 1, moves + options.len());
                    require!(
                        nodes <= MAX_NODES
                            && moves <= MAX_OPTIONS
                            && (nodes != NODES_BEFORE_PROBING || !self.is_far_too_large(piles)?),
                        "play from {} reaches more than {} positions or {} moves, such as {}; use a smaller board",
                        shown(piles),
                        text::count(MAX_NODES as u64),
                        text::count(MAX_OPTIONS as u64),
                        at()
                    );
                    let unexplored = options.iter().flat_map(|option| self.unknown(option.piles())).collect();
                    let options = options.iter().map(|option| self.lists.number(option.piles())).collect();
                    path.push(Open { key, options, unexplored });
                }
                None => {
                    let Some(Open { key, options, .. }) = path.pop().filter(|open| !open.key.is_empty())
                    else {
                        break;
                    };
                    let height = options
                        .iter()
                        .map(|&option| self.height(&self.lists.get(option)).saturating_add(1))
                        .max()
                        .unwrap_or(0);
                    on_path.remove(&key);
                    self.nodes
                        .write()
                        .unwrap_or_else(PoisonError::into_inner)
                        .insert(key, Arc::new(Node { options, height }));
                }
            }
        }
        Ok(())
    }

    /// Whether random games pass by more nodes than the limit. They meet new ones far sooner than a search in order does,
    /// and they end once most of what they meet is old.
    fn is_far_too_large(&self, piles: &[u64]) -> Result<bool> {
        let (mut seen, mut met, mut rng) = (HashSet::default(), 0, Rng::new(0));
        while seen.len() <= MAX_NODES && met <= 4 * seen.len() {
            let mut at = Position::new(piles);
            for _ in 0..MAX_GAME_LENGTH {
                let keys = Vec::from_iter(self.keys(at.piles()));
                let mut options = if keys.is_empty() { Vec::new() } else { self.ask(rng.pick(&keys))? };
                let keys = options.iter().flat_map(|option| self.keys(option.piles()));
                seen.extend(keys.map(|key| key.iter().fold(0, |hash, &pile| scramble(hash ^ pile))));
                met += 1 + options.len();
                if options.is_empty() {
                    break;
                }
                at = options.swap_remove(rng.below(options.len()));
            }
        }
        Ok(seen.len() > MAX_NODES)
    }

    fn ask(&self, key: &[u64]) -> Result<Vec<Position>> {
        let ascending = Vec::from_iter(key.iter().rev().copied());
        let given = (self.options.0)(&ascending)
            .map_err(|cause| cause.within(format!("the rules at {}", shown(key))))?;
        require!(
            given
                .iter()
                .all(|option| option.len() <= MAX_PILES && option.iter().all(|&pile| pile <= MAX_PILE)),
            "an option of {} has more than {MAX_PILES} piles, or one above {MAX_PILE}; do the rules ever end?",
            shown(key)
        );
        let mut options = Vec::from_iter(given.iter().map(|option| Position::new(option)));
        options.sort_unstable();
        options.dedup();
        require!(
            options.len() as u64 <= MAX_LISTED_MOVES,
            "{} has more than {MAX_LISTED_MOVES} options",
            shown(key)
        );
        Ok(options)
    }
}

fn shown(piles: &[u64]) -> String {
    text::quote(&Position::new(piles).to_string())
}
