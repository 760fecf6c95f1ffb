//! The transposition table, which all threads and all queries share.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;

use super::entry::Entry;
use super::game::ComponentGame;

const SHARDS: usize = 64;

struct Shard<C> {
    entries: HashMap<C, Entry, FixedState>,
    heap_bytes: usize,
}

/// A map that forgets the entries that took least work when it is full. It compares whole keys.
pub(super) struct Table<G: ComponentGame> {
    shards: Vec<Mutex<Shard<G::Component>>>,
    shard_bytes: usize,
}

pub(super) fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::with_seed(1).hash_one(value)
}

impl<G: ComponentGame> Table<G> {
    pub fn new(bytes: usize) -> Self {
        let shard = |_| Mutex::new(Shard { entries: HashMap::default(), heap_bytes: 0 });
        Self { shards: (0..SHARDS).map(shard).collect(), shard_bytes: bytes / SHARDS }
    }

    #[inline]
    fn shard(&self, component: &G::Component) -> MutexGuard<'_, Shard<G::Component>> {
        self.shards[hash(component) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&self, component: &G::Component) -> Entry {
        self.shard(component).entries.get(component).copied().unwrap_or_default()
    }

    pub fn merge(&self, component: &G::Component, entry: Entry) {
        let shard = &mut *self.shard(component);
        if let Some(known) = shard.entries.get_mut(component) {
            return known.merge(entry);
        }
        let added = G::heap_bytes(component);
        while Self::bytes_for(shard.entries.len() + 1) + shard.heap_bytes + added > self.shard_bytes {
            if shard.entries.is_empty() {
                return;
            }
            Self::evict_half(shard);
        }
        shard.heap_bytes += added;
        shard.entries.insert(component.clone(), entry);
    }

    /// The size of a `HashMap`, whose slots are a power of two and at most seven eighths full.
    fn bytes_for(entries: usize) -> usize {
        (entries * 8).div_ceil(7).next_power_of_two() * (size_of::<(G::Component, Entry)>() + 1)
    }

    fn evict_half(shard: &mut Shard<G::Component>) {
        let mut kept = Vec::from_iter(std::mem::take(&mut shard.entries));
        kept.sort_unstable_by_key(|(_, entry)| std::cmp::Reverse(entry.work));
        kept.truncate(kept.len() / 2);
        shard.heap_bytes = kept.iter().map(|(component, _)| G::heap_bytes(component)).sum();
        shard.entries.extend(kept);
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let bytes = |shard: &Shard<_>| Self::bytes_for(shard.entries.capacity()) + shard.heap_bytes;
        self.shards.iter().map(|shard| bytes(&shard.lock().unwrap())).sum()
    }
}
