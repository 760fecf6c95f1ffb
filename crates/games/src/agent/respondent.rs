//! An agent outside the library, such as a program or a Python function.

use crate::error::{Error, Result};
use crate::{Game, Move};

/// Is shown piles in an order and answers with a move, which may not be legal. `outside_agent`
/// makes an agent of it. It is asked from one thread at a time and in a fixed order, so it may have state.
pub trait Respondent: Send + Sync {
    /// A reply for each of `questions`, which are the piles of unfinished positions of `game`.
    fn answer(&self, game: &Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>>;

    /// A text that the user changes whenever the model changes. Only with one are a finished log's answers reused.
    fn version(&self) -> Option<&str> {
        None
    }
}

/// One answer of a [`Respondent`].
#[derive(Debug, Clone)]
pub struct Reply {
    #[doc(hidden)]
    pub text: String,
    #[doc(hidden)]
    pub action: Result<Move, String>,
}

impl Reply {
    /// `text` is the answer as it was given. `action` is the move that it means, or why it is no legal move.
    pub fn new(text: String, action: Result<Move, String>) -> Self {
        Self { text, action }
    }
}

pub fn illegal(game: &Game, piles: &[u64], text: &str, problem: &str) -> Error {
    let text = String::from_iter(text.chars().take(200));
    let at = if game.rules().piles_are_sizes() { format!("{piles:?}") } else { game.rules().shown(piles) };
    Error::Illegal {
        piles: game.rules().numbers(piles),
        message: format!("at {at}: {text} is not a legal move: {problem}"),
    }
}
