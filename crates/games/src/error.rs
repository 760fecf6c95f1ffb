//! The one error type.

use std::fmt::Display;
use std::path::Path;

use crate::problem::{Fix, Problem, Terms};

/// Why something could not be done. The message names the cause and, where there is one, the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A bad setting, file or value, or a request past a stated limit.
    #[error("{0}")]
    Input(Problem),
    /// Any other failure, such as a full disk or an agent that gave no valid answer.
    #[error("{0}")]
    Failed(String),
    /// An agent outside the library answered with something that is not a legal move.
    #[error("{message}")]
    #[non_exhaustive]
    Illegal {
        /// The piles as it was shown them.
        piles: Vec<u64>,
        /// What it answered, and why that is not legal.
        message: String,
    },
    /// The work was asked to stop before it was done.
    #[error("stopped before the work was done")]
    Stopped,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where the error arose, such as a file or a key.
    #[doc(hidden)]
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Input(problem) => {
                Self::Input(Problem { cause: format!("{place}: {}", problem.cause), ..problem })
            }
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Illegal { piles, message } => {
                Self::Illegal { piles, message: format!("{place}: {message}") }
            }
            Self::Stopped => Self::Stopped,
        }
    }

    /// Names the setting that is at fault, unless one is named already.
    #[doc(hidden)]
    pub fn of_setting(mut self, key: &str) -> Self {
        if let Self::Input(problem) = &mut self {
            problem.setting.get_or_insert_with(|| key.to_owned());
        }
        self
    }

    /// Adds the ways to mend it, of which any one will do.
    #[doc(hidden)]
    pub fn fixed_by(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        if let Self::Input(problem) = &mut self {
            problem.fixes.extend(fixes);
        }
        self
    }

    /// The message in the terms of one front end.
    #[doc(hidden)]
    pub fn worded(&self, terms: &Terms) -> String {
        if let Self::Input(problem) = self { problem.worded(terms) } else { self.to_string() }
    }

    #[doc(hidden)]
    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }
}

/// Builds an [`Error::Input`] from a format string.
#[macro_export]
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::error::Error::Input(format!($($message)*).into()) };
}

/// Returns an [`Error::Input`] unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, fixes: $fixes:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad_input!($($message)*).fixed_by($fixes));
        }
    };
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad_input!($($message)*));
        }
    };
}

pub use {bad_input, require};
