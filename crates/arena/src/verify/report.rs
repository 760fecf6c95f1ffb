//! What a verification found.

use serde::Serialize;

use crate::score::accuracy::Mistake;
use crate::trials::Trials;
use games::PlacedMove;

/// Whether an agent can be beaten from a won position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It cannot: in any position if the check was exhaustive, and otherwise in any game from the start.
    Proved,
    /// It can.
    Refuted,
    /// No error was found, and that is no proof.
    Unrefuted,
}

/// The result of `verify`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The answer.
    pub verdict: Verdict,
    /// The won position with the fewest sticks, and then piles, in which the agent was found to play a losing move.
    /// In a game of texts it is None, and `mistake` has the position.
    pub counterexample: Option<Vec<u64>>,
    /// What it does there.
    pub mistake: Option<Mistake>,
    /// How often it does so, if that depends on its seed.
    pub trials: Option<Trials>,
    /// How many different winning positions were checked.
    pub checked: u64,
    /// In how many of them the agent may play a losing move.
    pub wrong_positions: u64,
    /// Whether those were all the winning positions of the board.
    pub exhaustive: bool,
    /// Why an unrefuted agent is not proved.
    pub reason: Option<String>,
    /// What the proof of an outside agent takes on trust, since nothing can see inside it.
    pub assumes: Option<String>,
    /// Whether the first player wins with perfect play. If not, the winning side is the second player's.
    pub start_is_won: bool,
    /// The exact chance that the agent wins from the start on the winning side, against the opponent that exploits
    /// it best. None if there are too many lines of play, or if its choices are random beyond its ties.
    pub win_chance: Option<f64>,
    /// A game that a refuted agent loses from a won position, unless it is too long to list.
    pub exploit: Option<Exploit>,
    /// How many positions each strategy was allowed.
    pub budget: u64,
    /// The strategies that were tried, in order.
    pub tried: Vec<Attempt>,
}

/// A game that the agent should win, and loses.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exploit {
    /// The piles that it starts from: the board's if such a game was found, and otherwise the counterexample. A game of
    /// texts has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub piles: Vec<u64>,
    /// The same as a text.
    pub position: String,
    /// Whether the agent makes the first move.
    pub agent_starts: bool,
    /// Both players' moves. Where the agent has tied moves, it is shown playing the worst.
    pub moves: Vec<PlacedMove>,
    /// The index in `moves` of the one that throws the game away.
    pub blunder: usize,
}

/// One strategy of a verification.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// Its name, such as `fewest sticks`.
    pub strategy: String,
    /// How many winning positions it checked that no earlier strategy had.
    pub positions: u64,
    /// In how many of them the agent may play a losing move.
    pub wrong_positions: u64,
}
