//! A text as the number that a position holds for it. The number is a hash, so it is the same in every process.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use foldhash::HashMap;

use super::text_rules::TextRules;
use crate::action::{Coding, Keepalive, Piles, replaced};
use crate::rng::scramble;

const SHARDS: usize = 64;

type Shard = HashMap<u64, Weak<Component>>;

/// A position knows nothing of its rules, so a move finds its components here. An entry goes when its component does.
static ALIVE: LazyLock<[Mutex<Shard>; SHARDS]> = LazyLock::new(|| std::array::from_fn(|_| Mutex::default()));

/// The code is the number of one of the component's options.
pub(super) static OPTION: Coding = Coding(|piles, moved, [number, _]| {
    let options = Component::of(moved).options();
    let piles =
        replaced(piles, moved, &Piles::from_iter(options[number as usize].iter().map(|left| left.id)));
    let keepalive = keeping(piles.iter().map(|&pile| Component::of(pile)));
    (piles, keepalive)
});

/// What each move leaves. The order is that of the texts, and stored brains depend on it.
pub(super) type Options = Vec<Box<[Arc<Component>]>>;

/// A game's rules, with a hash of what tells it from other games.
pub(super) struct Source {
    pub rules: Arc<dyn TextRules>,
    pub salt: u64,
}

pub(super) struct Component {
    pub id: u64,
    pub text: Box<str>,
    pub size: u64,
    pub source: Arc<Source>,
    /// Weak, or a start position would hold all that was ever reached from it.
    options: Mutex<Weak<Options>>,
    features: OnceLock<Vec<(usize, f32)>>,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn hash(salt: u64, text: &str) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes()
        .chunks(8)
        .fold(scramble(salt ^ text.len() as u64), |hash, chunk| scramble(hash ^ word(chunk)))
}

pub(super) fn keeping(components: impl Iterator<Item = Arc<Component>>) -> Keepalive {
    Some(Arc::new(components.map(|component| component as _).collect()))
}

fn shard(id: u64) -> MutexGuard<'static, Shard> {
    locked(&ALIVE[id as usize % SHARDS])
}

impl Component {
    pub fn new(source: &Arc<Source>, text: &str) -> Arc<Self> {
        let mut id = hash(source.salt, text) >> 1;
        loop {
            let found = Self::find(id).unwrap_or_else(|| {
                let (size, source) = (source.rules.size(text), Arc::clone(source));
                let made = Arc::new(Self {
                    id,
                    text: text.into(),
                    size,
                    source,
                    options: Mutex::default(),
                    features: OnceLock::new(),
                });
                // Another thread may have made it meanwhile. A component must not be dropped under the lock.
                let mut shard = shard(id);
                let entry = shard.entry(id).or_default();
                entry.upgrade().unwrap_or_else(|| {
                    *entry = Arc::downgrade(&made);
                    Arc::clone(&made)
                })
            });
            if id != 0 && *found.text == *text && found.source.salt == source.salt {
                return found;
            }
            id = scramble(id + 1) >> 1;
        }
    }

    pub fn find(id: u64) -> Option<Arc<Self>> {
        shard(id).get(&id)?.upgrade()
    }

    pub fn of(id: u64) -> Arc<Self> {
        Self::find(id).expect("a pile of a game that still exists")
    }

    /// The place and the level of each feature that is not 0.
    pub fn features(&self) -> &[(usize, f32)] {
        let all = || self.source.rules.features(&self.text).into_iter().enumerate();
        self.features.get_or_init(|| all().filter(|&(_, level)| level != 0.0).collect())
    }

    /// Its options, if something still holds them.
    pub fn known_options(&self) -> Option<Arc<Options>> {
        locked(&self.options).upgrade()
    }

    pub fn options(&self) -> Arc<Options> {
        self.known_options().unwrap_or_else(|| {
            let live = |option: Vec<String>| {
                let all = option.iter().map(|text| Self::new(&self.source, text));
                let mut left = Vec::from_iter(all.filter(|left| left.size > 0));
                left.sort_unstable_by(|a, b| a.text.cmp(&b.text));
                left.into_boxed_slice()
            };
            let mut options = Options::from_iter(self.source.rules.options(&self.text).into_iter().map(live));
            options.sort_unstable_by(|a, b| {
                a.iter().map(|left| &left.text).cmp(b.iter().map(|left| &left.text))
            });
            options.dedup_by(|a, b| a.iter().map(|left| left.id).eq(b.iter().map(|left| left.id)));
            let options = Arc::new(options);
            *locked(&self.options) = Arc::downgrade(&options);
            options
        })
    }
}

impl Drop for Component {
    fn drop(&mut self) {
        let mut shard = shard(self.id);
        if shard.get(&self.id).is_some_and(|entry| entry.strong_count() == 0) {
            shard.remove(&self.id);
        }
    }
}
