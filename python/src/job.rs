//! Runs the library on threads of its own while the caller waits without the GIL.
//!
//! The caller wakes to check for Ctrl-C, and to run whatever Python the work asks for. So a user's
//! callable always runs on the thread that made the call, and Ctrl-C never waits for the library.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use nim_arena::{Error, Result};
use pyo3::exceptions::{PyException, PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;

use crate::raised;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// How long abandoned work is given to end.
const WIND_DOWN: Duration = Duration::from_millis(500);
/// Minimax recurses as deep as its depth, which may be 1,000.
const STACK_BYTES: usize = 16 << 20;

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The connection from the worker thread to the waiting Python caller.
#[derive(Clone)]
pub struct Caller {
    /// None says that the work has ended.
    errands: Sender<Option<Errand>>,
    gone: Arc<AtomicBool>,
    stoppers: Sender<Box<dyn Fn() + Send>>,
    catches: bool,
    /// Set if the work is on the caller's own thread. It holds what an errand raised.
    inline: Option<Arc<Mutex<Option<PyErr>>>>,
}

impl Caller {
    /// For work that is too brief to be worth a thread, and so runs on the caller's.
    pub fn inline() -> Self {
        let (errands, stoppers, inline) = (mpsc::channel().0, mpsc::channel().0, Some(Arc::default()));
        Self { errands, stoppers, gone: Arc::default(), catches: false, inline }
    }

    /// The exception for an error of such work.
    pub fn exception(&self, error: Error) -> PyErr {
        let of_errand =
            self.inline.as_ref().and_then(|slot| slot.lock().unwrap_or_else(PoisonError::into_inner).take());
        of_errand.unwrap_or_else(|| raised(error))
    }

    /// Fails once nobody waits for the result, so that abandoned work ends.
    pub fn check(&self) -> Result<()> {
        if self.gone.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    /// `stopper` is called if the caller gives up.
    pub fn on_leaving(&self, stopper: impl Fn() + Send + 'static) {
        let _ = self.stoppers.send(Box::new(stopper));
    }

    /// Has the caller run `errand`. If that raises, so does the caller, and the work is stopped.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        if let Some(slot) = &self.inline {
            return Python::attach(errand).map_err(|raised| {
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
                Error::Stopped
            });
        }
        let ((reply, answer), catches) = (mpsc::channel(), self.catches);
        let sent = self.errands.send(Some(Box::new(move |py| {
            let outcome = match errand(py) {
                Err(raised) if catches && raised.is_instance_of::<PyException>(py) => {
                    Err(failure(py, &raised)?)
                }
                outcome => Ok(outcome?),
            };
            drop(reply.send(outcome));
            Ok(())
        })));
        sent.ok().and_then(|()| answer.recv().ok()).unwrap_or(Err(Error::Stopped))
    }

    /// A caller for whom an exception fails the one errand, and the work goes on. Ctrl-C still stops it.
    pub fn catching(&self) -> Self {
        Self { catches: true, ..self.clone() }
    }

    /// Issues a `UserWarning`, attributed to the line that called the Python package.
    pub fn warn(&self, message: String) -> Result<()> {
        self.ask(move |py| PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 2))
    }
}

/// An exception with its traceback, as Python would print it.
pub fn failure(py: Python<'_>, raised: &PyErr) -> PyResult<Error> {
    let exception = raised.clone_ref(py).into_value(py);
    let lines: Vec<String> =
        py.import("traceback")?.call_method1("format_exception", (exception,))?.extract()?;
    Ok(Error::Failed(lines.concat().trim_end().to_owned()))
}

/// `threads` is 0 for one on each available CPU.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Caller) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    // A pool for each call, since a shared one would not survive a fork by `multiprocessing`.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|cause| {
        PyRuntimeError::new_err(format!("cannot start the threads: {cause}; try fewer with threads="))
    })?;
    let ((errands, mut inbox), gone) = (mpsc::channel::<Option<Errand>>(), Arc::new(AtomicBool::new(false)));
    let (stoppers, to_stop) = mpsc::channel();
    let (caller, (finish, outcome)) = (
        Caller { errands, stoppers, gone: Arc::clone(&gone), catches: false, inline: None },
        mpsc::channel(),
    );
    pool.spawn(move || {
        if let Ok(result) = catch_unwind(AssertUnwindSafe(|| work(&caller))) {
            drop(finish.send(result));
        }
        // The result may hold a clone of the caller, so the inbox does not close by itself.
        drop(caller.errands.send(None));
    });
    let mut serve = || loop {
        let inbox = &mut inbox;
        match py.detach(move || inbox.recv_timeout(SIGNAL_CHECK)) {
            Ok(Some(errand)) => errand(py)?,
            Err(RecvTimeoutError::Timeout) => {}
            Ok(None) | Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
        }
        py.check_signals()?;
    };
    serve().inspect_err(|_| {
        gone.store(true, Ordering::Relaxed);
        to_stop.try_iter().for_each(|stopper| stopper());
        // The work may hold the lock of a log or a folder, which the caller's next call would find taken.
        py.detach(move || while let Ok(Some(_)) = inbox.recv_timeout(WIND_DOWN) {});
    })?;
    outcome
        .try_recv()
        .map_err(|_| PyRuntimeError::new_err("nim-arena crashed; please report what led to it"))?
        .map_err(raised)
}
