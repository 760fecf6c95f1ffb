//! The one error type.

use std::fmt::Display;
use std::path::Path;

/// Why something could not be done. The message names the cause and, where there is one, the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A bad setting, file or value, or a request past a stated limit.
    #[error("{0}")]
    Input(String),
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
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Illegal { piles, message } => {
                Self::Illegal { piles, message: format!("{place}: {message}") }
            }
            Self::Stopped => Self::Stopped,
        }
    }

    #[doc(hidden)]
    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }
}

/// Builds an [`Error::Input`] from a format string.
#[macro_export]
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::error::Error::Input(format!($($message)*)) };
}

/// Returns an [`Error::Input`] unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad_input!($($message)*));
        }
    };
}

pub use {bad_input, require};
