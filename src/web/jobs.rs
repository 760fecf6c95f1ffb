//! Runs the work of requests off the server's thread, a few at a time.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::reply::{Refusal, Reply};
use games::error::{Error, Result};
use games::parallel::{self, Stop};

/// A request is dropped when its client leaves, and its work then has no one to answer.
#[derive(Default)]
pub(super) struct StopOnDrop(pub Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

pub(super) struct RequestPool {
    pool: rayon::ThreadPool,
    limit: usize,
    places: Arc<Semaphore>,
}

impl RequestPool {
    pub fn new(limit: usize, threads: usize) -> Result<Self> {
        Ok(Self { pool: parallel::pool(threads.max(limit))?, limit, places: Arc::new(Semaphore::new(limit)) })
    }

    /// Refuses the request if the pool is full.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            let message = format!(
                "the arena is busy with {} requests, which is its limit; try again in a moment",
                self.limit
            );
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)
        })?;
        self.spawn(place, work).await
    }

    /// Waits until the pool has room. A request that is cancelled meanwhile leaves the queue.
    pub async fn queue<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let place = Arc::clone(&self.places).acquire_owned().await.expect("the semaphore is never closed");
        self.spawn(place, work).await
    }

    async fn spawn<T: Send + 'static>(
        &self,
        place: OwnedSemaphorePermit,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (answer, answered) = oneshot::channel();
        self.pool.spawn(move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            // The work counts against the pool until it ends, even if the client has disconnected.
            drop(place);
            let _ = result.map(|result| answer.send(result));
        });
        Ok(answered
            .await
            .map_err(|_| Error::Failed("the request crashed; please report it".to_owned()))??)
    }
}
