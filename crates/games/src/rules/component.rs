//! The components that positions are made of, in a game of texts or of a user's own. A position holds its components,
//! and each can list its options, so a move needs nothing else.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};

use foldhash::HashMap;

use super::encoding::PolicySlots;
use super::text_rules::TextRules;
use crate::action::{Change, Move};
use crate::parallel::locked;
use crate::position::Position;
use crate::rng::scramble;

const SHARDS: usize = 64;
/// The options that are kept, of about 200 bytes each.
const CACHED_OPTIONS: usize = 400_000;

type Shard = HashMap<u64, Weak<Component>>;

/// What each move leaves. The order is that of the texts or of the labels, and stored brains depend on it.
pub type Options = Vec<Box<[Arc<Component>]>>;

/// The components of one game.
pub struct Components {
    source: Arc<Source>,
    /// The latest options, and how many they are.
    cached: Mutex<(VecDeque<Arc<Options>>, usize)>,
}

struct Source {
    rules: Arc<dyn TextRules>,
    /// A hash of what tells the game from others.
    salt: u64,
    /// So that one text is one component, whose options are found once. An entry goes when its component does.
    alive: [Mutex<Shard>; SHARDS],
}

pub struct Component {
    /// A hash of the text, so it is the same in every process.
    pub id: u64,
    pub text: Box<str>,
    pub size: u64,
    labels: Option<Box<[u64]>>,
    source: Arc<Source>,
    /// Weak, or a start position would hold all that was ever reached from it.
    options: Mutex<Weak<Options>>,
    features: OnceLock<Vec<(usize, f32)>>,
}

pub(super) fn hash(salt: u64, text: &str) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes()
        .chunks(8)
        .fold(scramble(salt ^ text.len() as u64), |hash, chunk| scramble(hash ^ word(chunk)))
}

impl Components {
    /// `identity` must never change for a game, since stored brains depend on it.
    pub(super) fn new(identity: &str, rules: Arc<dyn TextRules>) -> Self {
        let alive = std::array::from_fn(|_| Mutex::default());
        Self { source: Arc::new(Source { rules, salt: hash(0, identity), alive }), cached: Mutex::default() }
    }

    pub(super) fn rules(&self) -> &Arc<dyn TextRules> {
        &self.source.rules
    }

    pub(super) fn of_text(&self, text: &str) -> Arc<Component> {
        self.source.component(text)
    }

    /// The component of this id, if anything holds it.
    pub(super) fn find(&self, id: u64) -> Option<Arc<Component>> {
        self.source.find(id)
    }

    pub fn position(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Position {
        Position::of_components(self.source.in_play(texts))
    }

    pub fn options(&self, component: &Component) -> Arc<Options> {
        component.known_options().unwrap_or_else(|| {
            let options = component.options();
            let (latest, count) = &mut *locked(&self.cached);
            *count += 1 + options.len();
            latest.push_back(Arc::clone(&options));
            while *count > CACHED_OPTIONS {
                *count -= latest.pop_front().map_or(0, |oldest| 1 + oldest.len());
            }
            options
        })
    }

    pub(super) fn move_count(&self, position: &Position) -> u128 {
        position.distinct_components().map(|component| self.options(component).len() as u128).sum()
    }

    pub(super) fn nth_move(&self, position: &Position, mut number: u128) -> Option<Move> {
        for component in position.distinct_components() {
            match number.checked_sub(self.options(component).len() as u128) {
                Some(rest) => number = rest,
                None => return Some(Move::new(component.piles()[0], Change::Option(number as u32))),
            }
        }
        None
    }

    /// A slot for each option of each component.
    pub(super) fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        for component in position.distinct_components() {
            listed.slots.extend((0..self.options(component).len()).map(|slot| (component.piles()[0], slot)));
        }
    }

    pub(super) fn is_legal(&self, position: &Position, action: Move) -> bool {
        let moved = position.components().iter().find(|component| component.piles()[0] == action.size());
        matches!((moved, action.change), (Some(moved), Change::Option(number)) if (number as usize) < self.options(moved).len())
    }
}

pub(super) fn total_size(position: &Position) -> u128 {
    position.components().iter().map(|component| u128::from(component.size)).sum()
}

impl Source {
    fn shard(&self, id: u64) -> MutexGuard<'_, Shard> {
        locked(&self.alive[id as usize % SHARDS])
    }

    fn find(&self, id: u64) -> Option<Arc<Component>> {
        self.shard(id).get(&id)?.upgrade()
    }

    fn component(self: &Arc<Self>, text: &str) -> Arc<Component> {
        let mut id = hash(self.salt, text) >> 1;
        loop {
            let found = self.find(id).unwrap_or_else(|| {
                let made = Arc::new(Component {
                    id,
                    text: text.into(),
                    size: self.rules.size(text),
                    labels: self.rules.labels(text).map(Into::into),
                    source: Arc::clone(self),
                    options: Mutex::default(),
                    features: OnceLock::new(),
                });
                // Another thread may have made it meanwhile. A component must not be dropped under the lock.
                let mut shard = self.shard(id);
                let entry = shard.entry(id).or_default();
                entry.upgrade().unwrap_or_else(|| {
                    *entry = Arc::downgrade(&made);
                    Arc::clone(&made)
                })
            });
            if id != 0 && *found.text == *text {
                return found;
            }
            id = scramble(id + 1) >> 1;
        }
    }

    /// A component with no move leaves the position, unless people know it by a number.
    fn in_play(
        self: &Arc<Self>,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> impl Iterator<Item = Arc<Component>> {
        let all = texts.into_iter().map(|text| self.component(text.as_ref()));
        all.filter(|component| component.size > 0 || component.labels.is_some())
    }
}

impl Component {
    /// What a position lists for it.
    pub fn piles(&self) -> &[u64] {
        self.labels.as_deref().unwrap_or(std::slice::from_ref(&self.id))
    }

    /// The place and the level of each feature that is not 0.
    pub fn features(&self) -> &[(usize, f32)] {
        let all = || self.source.rules.features(&self.text).into_iter().enumerate();
        self.features.get_or_init(|| all().filter(|&(_, level)| level != 0.0).collect())
    }

    fn known_options(&self) -> Option<Arc<Options>> {
        locked(&self.options).upgrade()
    }

    pub(crate) fn options(&self) -> Arc<Options> {
        self.known_options().unwrap_or_else(|| {
            let listed = self.source.rules.options(&self.text).into_iter();
            let mut options = Options::from_iter(listed.map(|option| self.source.in_play(option).collect()));
            // Rules that give labels also give their options in order.
            if self.labels.is_none() {
                options.iter_mut().for_each(|left| left.sort_unstable_by(|a, b| a.text.cmp(&b.text)));
                options.sort_unstable_by(|a, b| {
                    a.iter().map(|left| &left.text).cmp(b.iter().map(|left| &left.text))
                });
                options.dedup_by(|a, b| a.iter().map(|left| left.id).eq(b.iter().map(|left| left.id)));
            }
            let options = Arc::new(options);
            *locked(&self.options) = Arc::downgrade(&options);
            options
        })
    }
}

impl Drop for Component {
    fn drop(&mut self) {
        let mut shard = self.source.shard(self.id);
        if shard.get(&self.id).is_some_and(|entry| entry.strong_count() == 0) {
            shard.remove(&self.id);
        }
    }
}
