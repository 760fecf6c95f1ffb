//! Transposition tables: the bounds that earlier searches established on each position's true value. A win in `n` moves
//! is worth `END - n`, and a loss `n - END`.

use foldhash::HashMap;

use games::{Graph, Id, Play, Space};

pub(super) const END: i32 = 1 << 30;

/// What is known of a position's value to its mover.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    /// What is known of a game that lasts at least `fewest_moves` more, where 0 means that it is over.
    #[inline]
    pub fn unsearched(fewest_moves: usize, play: Play) -> Self {
        let (end, reach) = (play.end_value() * END, END - fewest_moves as i32);
        if fewest_moves == 0 { Self { lower: end, upper: end } } else { Self { lower: -reach, upper: reach } }
    }
}

/// A hashed table is emptied at this many entries, which is about 200 MiB.
pub(super) const MAX_HASHED_ENTRIES: usize = 7_000_000;

pub(super) trait Cache<S: Space> {
    fn get(&self, space: &S, play: Play, state: &S::State) -> Bounds;
    fn put(&mut self, state: &S::State, bounds: Bounds);
}

/// One entry for each position of a graph.
#[derive(Default)]
pub(super) struct Dense(Vec<Bounds>);

impl Dense {
    pub fn fit(&mut self, graph: &Graph, play: Play) {
        if self.0.is_empty() {
            self.0.extend((0..graph.len() as Id).map(|id| Bounds::unsearched(graph.count(id).min(1), play)));
        }
    }
}

impl Cache<Graph> for Dense {
    #[inline]
    fn get(&self, _: &Graph, _: Play, &id: &Id) -> Bounds {
        self.0[id as usize]
    }

    #[inline]
    fn put(&mut self, &id: &Id, bounds: Bounds) {
        self.0[id as usize] = bounds;
    }
}

/// Entries by 128-bit fingerprint, for boards without a graph.
#[derive(Default)]
pub(super) struct Hashed(HashMap<[u64; 2], Bounds>);

impl Hashed {
    /// For a search that starts empty, and would spend much of a short time on growing.
    pub fn with_room() -> Self {
        Self(HashMap::with_capacity_and_hasher(1 << 14, Default::default()))
    }
}

impl<S: Space<Key = [u64; 2]>> Cache<S> for Hashed {
    #[inline]
    fn get(&self, space: &S, play: Play, state: &S::State) -> Bounds {
        let stored = self.0.get(&S::key(state)).copied();
        // The game cannot end before each live pile has been moved in, which cuts off much of a wide search.
        stored.unwrap_or_else(|| Bounds::unsearched(space.fewest_moves_left(state), play))
    }

    fn put(&mut self, state: &S::State, bounds: Bounds) {
        if self.0.len() >= MAX_HASHED_ENTRIES {
            self.0.clear();
        }
        self.0.insert(S::key(state), bounds);
    }
}
