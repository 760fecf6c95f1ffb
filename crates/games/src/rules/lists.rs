//! Lists of piles that rules own, so that a move of any length is a number and can be `Copy`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock, Weak};

use foldhash::HashMap;

use crate::action::{Coding, Move, Piles, replaced};

/// A position knows nothing of its rules, so a move finds its list here. An entry goes when its rules do.
static OWNERS: LazyLock<RwLock<HashMap<u64, Weak<Lists>>>> = LazyLock::new(RwLock::default);

/// The code is the owner and the number of a list: the whole next position, or what one component becomes.
static POSITION: Coding = Coding(|_, _, code| (Piles::from_slice(&look_up(code)), None));
static COMPONENTS: Coding = Coding(|piles, moved, code| (replaced(piles, moved, &look_up(code)), None));

fn look_up([owner, number]: [u64; 2]) -> Arc<[u64]> {
    let lists = OWNERS.read().unwrap_or_else(PoisonError::into_inner).get(&owner).and_then(Weak::upgrade);
    lists.expect("a move of rules that still exist").get(number as u32)
}

pub(super) struct Lists {
    owner: u64,
    stored: RwLock<Stored>,
}

#[derive(Default)]
struct Stored {
    lists: Vec<Arc<[u64]>>,
    numbers: HashMap<Arc<[u64]>, u32>,
}

impl Lists {
    pub fn new() -> Arc<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let lists = Arc::new(Self { owner: MADE.fetch_add(1, Ordering::Relaxed), stored: RwLock::default() });
        OWNERS.write().unwrap_or_else(PoisonError::into_inner).insert(lists.owner, Arc::downgrade(&lists));
        lists
    }

    /// No other lists in this process have it.
    pub fn owner(&self) -> u64 {
        self.owner
    }

    pub fn number(&self, list: &[u64]) -> u32 {
        let Stored { lists, numbers } = &mut *self.stored.write().unwrap_or_else(PoisonError::into_inner);
        numbers.get(list).copied().unwrap_or_else(|| {
            lists.push(list.into());
            numbers.insert(Arc::clone(&lists[lists.len() - 1]), lists.len() as u32 - 1);
            lists.len() as u32 - 1
        })
    }

    pub fn get(&self, number: u32) -> Arc<[u64]> {
        Arc::clone(&self.stored.read().unwrap_or_else(PoisonError::into_inner).lists[number as usize])
    }

    /// The move in a pile of `size` that leaves list `number`, in place of that pile alone if `is_sum`.
    pub fn move_to(&self, size: u64, number: u32, is_sum: bool) -> Move {
        Move::coded(size, if is_sum { &COMPONENTS } else { &POSITION }, [self.owner, number.into()])
    }

    pub fn is_whole_position(action: Move) -> bool {
        action.code(&POSITION).is_some()
    }
}

impl Drop for Lists {
    fn drop(&mut self) {
        OWNERS.write().unwrap_or_else(PoisonError::into_inner).remove(&self.owner);
    }
}
