//! What a verification learns from asking about one position.

use crate::score::scorer::{Choice, LosingChoice};

pub(super) struct Answer {
    pub choice: Choice,
    /// Whether the player to move wins with perfect play.
    pub is_won: bool,
    /// Set if the position is won, and the agent may play a losing move.
    pub error: Option<LosingChoice>,
    /// The order of the piles in which an outside agent made that error, unless it is the usual one.
    pub shown: Option<Vec<u64>>,
    /// Whether an outside agent's move depends on the order, or on chance.
    pub varies: bool,
    /// Why the agent might also play other moves here.
    pub doubt: Option<&'static str>,
}
