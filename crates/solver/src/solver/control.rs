//! How a caller watches and ends a search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use games::error::Result;
use games::parallel::Stop;

/// The work that one or more queries have done. By default nothing watches or ends them.
#[derive(Default)]
pub(crate) struct Control<'a> {
    goes_on: Option<&'a (dyn Fn(u64) -> bool + Sync)>,
    expanded: AtomicU64,
    stop: Stop,
}

impl<'a> Control<'a> {
    /// `goes_on` gets the positions expanded so far: often, and from any thread.
    pub fn new(goes_on: &'a (dyn Fn(u64) -> bool + Sync)) -> Self {
        Self { goes_on: Some(goes_on), ..Self::default() }
    }

    pub(super) fn record(&self, positions: u64) {
        let total = self.expanded.fetch_add(positions, Relaxed) + positions;
        if positions > 0 && self.goes_on.is_some_and(|goes_on| !goes_on(total)) {
            self.stop.raise();
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.stop.check()
    }
}
