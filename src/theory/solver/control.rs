//! How a caller watches and ends a search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Result, require};
use crate::parallel::Stop;
use crate::text::count;

/// The limits of one or more queries, and the work that they have done.
#[derive(Default)]
pub(crate) struct Control<'a> {
    stop: Option<&'a Stop>,
    budget: Option<u64>,
    progress: Option<&'a (dyn Fn(u64) + Sync)>,
    expanded: AtomicU64,
}

impl<'a> Control<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Self { stop: Some(stop), ..Self::default() }
    }

    /// Fails once about this many positions are expanded. How many a query needs depends on what
    /// the solver already knows, and on more than one thread it varies from run to run.
    pub fn with_budget(self, positions: u64) -> Self {
        Self { budget: Some(positions), ..self }
    }

    /// Calls `progress` with the positions expanded so far: often, and from any thread.
    pub fn with_progress(self, progress: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    /// Whether the budget is spent, which tells that failure from the others.
    pub fn is_exhausted(&self) -> bool {
        self.budget.is_some_and(|budget| self.expanded() > budget)
    }

    pub(super) fn record(&self, positions: u64) {
        let total = self.expanded.fetch_add(positions, Relaxed) + positions;
        if let Some(progress) = self.progress.filter(|_| positions > 0) {
            progress(total);
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.stop.map_or(Ok(()), Stop::check)?;
        require!(
            !self.is_exhausted(),
            "the position is not solved after a search of {} positions; try a smaller one",
            count(self.budget.unwrap_or(0))
        );
        Ok(())
    }
}
