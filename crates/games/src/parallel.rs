//! Helpers for parallel work whose result does not depend on the thread count.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

use crate::clock::Stopwatch;
use crate::error::{Error, Result};

/// A pool of `threads` threads, or of one for each available CPU if that is 0.
pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    // Minimax recurses as deep as its depth, which may be 1,000.
    let built = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
    built.map_err(|cause| {
        Error::Failed(format!("cannot start the threads: {cause}; try fewer with --threads"))
    })
}

/// Runs `task` on each item, and returns the CPU time that threads other than the caller's spent on it.
pub fn for_each_timed<T: Send>(
    items: &mut [T],
    task: impl Fn(usize, &mut T) -> Result<()> + Sync,
) -> Result<Duration> {
    if let [only] = items {
        return task(0, only).map(|()| Duration::ZERO);
    }
    let caller = std::thread::current().id();
    let timed = |(number, item)| {
        let helper_clock = (std::thread::current().id() != caller).then(Stopwatch::of_thread);
        task(number, item).map(|()| helper_clock.map_or(Duration::ZERO, |clock| clock.elapsed()))
    };
    items.par_iter_mut().with_max_len(1).enumerate().map(timed).sum()
}

/// Working memory, such as a search tree and a cache, lent to one task at a time.
pub struct Workers<T> {
    prototype: T,
    /// Each thread has its own pool, so a worker's memory stays in the cache of the core that filled it.
    idle: Vec<Mutex<Option<Box<T>>>>,
}

impl<T: Clone + Send + Sync> Workers<T> {
    pub fn new(prototype: T) -> Self {
        Self { prototype, idle: (0..rayon::current_num_threads()).map(|_| Mutex::new(None)).collect() }
    }

    pub fn with<R>(&self, task: impl FnOnce(&mut T) -> R) -> R {
        let shelf = &self.idle[rayon::current_thread_index().unwrap_or(0) % self.idle.len()];
        let open = || shelf.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = open().take();
        let mut worker = taken.unwrap_or_else(|| Box::new(self.prototype.clone()));
        let result = task(&mut worker);
        *open() = Some(worker);
        result
    }

    /// Runs `task` on each block of `items`, and returns the results in order. The blocks are fixed
    /// by `block`, so sums of floats over them are the same on any number of threads.
    pub fn map_blocks<R: Send>(
        &self,
        items: Range<usize>,
        block: usize,
        task: impl Fn(&mut T, Range<usize>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        (0..items.len().div_ceil(block))
            .into_par_iter()
            .with_max_len(1)
            .map(|number| {
                let first = items.start + number * block;
                self.with(|worker| task(worker, first..items.end.min(first + block)))
            })
            .collect()
    }
}

/// A request to stop, raised from another thread or a signal handler.
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicUsize>);

impl Stop {
    /// The flag to store a signal's number in.
    pub fn flag(&self) -> Arc<AtomicUsize> {
        Arc::clone(&self.0)
    }

    /// Requests a stop that does not come from a signal.
    pub fn raise(&self) {
        self.0.store(usize::MAX, Ordering::Relaxed);
    }

    pub fn signal(&self) -> Option<usize> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&number| number != 0)
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.signal().is_some() { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// A panic in another thread leaves our shared values whole, so it poisons nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
