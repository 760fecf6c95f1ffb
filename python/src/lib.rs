//! `nim_arena._core`: the library's calls, for the typed Python beside it. Results cross as JSON.

mod actions;
mod agents;
mod brains;
mod environments;
mod games;
mod job;
mod learners;
mod listing;
mod networks;
mod rules;
mod studies;
mod suite;
mod tournaments;

use std::ffi::OsString;
use std::path::PathBuf;

use nim_arena::Terms;
use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pyo3::create_exception!(
    nim_arena,
    InputError,
    PyValueError,
    "A bad setting, file or value, or a request past a limit."
);

const TERMS: Terms = Terms {
    another_output: "choose another folder or name",
    resume: None,
    replace: None,
    setting: |key, value| format!("the setting {key:?} as {value}"),
    between_settings: " and ",
};

fn refusal(cause: impl Into<String>) -> nim_arena::Error {
    nim_arena::Error::Input(cause.into().into())
}

fn raised(error: nim_arena::Error) -> PyErr {
    let message = error.worded(&TERMS);
    match error {
        nim_arena::Error::Input(problem) => Python::attach(|py| match rules::take_raised() {
            Some(interrupt) if !interrupt.is_instance_of::<PyException>(py) => interrupt,
            cause => {
                let error = InputError::new_err(message);
                let _ = error.value(py).setattr("setting", &problem.setting);
                let _ = error.value(py).setattr("hint", problem.hint(&TERMS));
                cause.into_iter().for_each(|cause| error.set_cause(py, Some(cause)));
                error
            }
        }),
        nim_arena::Error::Illegal { piles, message, .. } => Python::attach(|py| {
            let class = py.import("nim_arena")?.getattr("AgentError")?;
            class.call1((message, PyTuple::new(py, piles)?)).map(PyErr::from_value)
        })
        .unwrap_or_else(|failure| failure),
        _ => PyRuntimeError::new_err(message),
    }
}

fn json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("a result is plain data")
}

/// Returns the name that the rules go by.
#[pyfunction]
fn define_rules(name: &str, options: Py<PyAny>, is_sum: bool) -> PyResult<String> {
    rules::define(name, options, is_sum).map(String::from).map_err(raised)
}

#[pyfunction]
fn define_game(py: Python<'_>, name: String, lines: String, path: Option<PathBuf>) -> PyResult<String> {
    job::run(py, 1, move |_| {
        nim_arena::Rules::from_game_lines(&name, &lines, path.as_deref()).map(String::from)
    })
}

/// The `nim-arena` program. `launcher` is the command that starts it again, for the scripts that it writes.
#[pyfunction]
fn run_command_line(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| nim_arena::run_command_line(Some(launcher), arguments))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        InputError,
        agents::{PositionList, Recipe, analyze, battle, choose, evaluate, move_numbers, verify},
        brains::{
            Brain, compare, explain, explain_automaton, explain_monoid, import_streamlit, load, quotient,
            train,
        },
        define_game, define_rules,
        environments::Environments,
        games::Game,
        listing::Listing,
        run_command_line,
        studies::Study,
        suite::suite,
        tournaments::{tournament, tournament_game},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
