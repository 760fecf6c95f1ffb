//! Stopping cleanly on Ctrl-C and SIGTERM.

use super::output::note;
use games::error::{Error, Result};
use games::parallel::Stop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// From here on, Ctrl-C and SIGTERM raise `stop` and leave the process to finish by itself. A second
/// signal ends it at once, unless it is so soon that it may be the first one delivered twice.
pub(super) fn catch_signals(stop: &Stop) -> Result<()> {
    let impatient = Arc::new(AtomicBool::new(false));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&impatient))
            .and_then(|_| signal_hook::flag::register_usize(signal, stop.flag(), signal as usize))
            .map_err(|cause| Error::Failed(format!("cannot catch signals: {cause}")))?;
    }
    let stop = stop.clone();
    std::thread::spawn(move || {
        while stop.check().is_ok() {
            std::thread::sleep(Duration::from_millis(200));
        }
        std::thread::sleep(Duration::from_secs(1));
        impatient.store(true, Ordering::Relaxed);
        note("still stopping; press Ctrl-C again to quit now, keeping only what is already saved");
    });
    Ok(())
}
