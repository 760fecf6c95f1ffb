//! Rules that are written as a Python function.

use std::sync::{Mutex, PoisonError};

use nim_arena::{Result, Rules};
use pyo3::prelude::*;

use crate::refusal;

/// What a function of the rules last raised. The library's errors are text, so it waits here for the call to end.
static RAISED: Mutex<Option<PyErr>> = Mutex::new(None);

pub fn take_raised() -> Option<PyErr> {
    RAISED.lock().unwrap_or_else(PoisonError::into_inner).take()
}

/// `options` takes a list of piles, which is one component's if the game is a sum.
pub fn define(name: &str, options: Py<PyAny>, is_sum: bool) -> Result<Rules> {
    let ask = move |piles: &[u64]| {
        Python::attach(|py| {
            options.call1(py, (piles.to_vec(),)).and_then(|listed| listed.extract(py)).map_err(|raised| {
                let error = refusal(raised.to_string());
                *RAISED.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
                error
            })
        })
    };
    if is_sum {
        Rules::custom_sum(name, move |component| ask(&[component]))
    } else {
        Rules::custom(name, ask)
    }
}
