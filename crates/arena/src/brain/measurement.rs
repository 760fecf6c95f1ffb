//! One row of a brain's history.

use serde::{Deserialize, Serialize};

use crate::score::Score;

/// How well the agent plays after some number of episodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The episodes played so far.
    pub episodes: u64,
    /// The accuracy of the table or network alone, over every winning position unless there is a `learned_sample`.
    pub learned_accuracy: f64,
    /// The accuracy of the whole agent. At episode 0 it is the untrained accuracy.
    pub acting_accuracy: f64,
    /// How many winning positions the whole agent was scored on.
    pub acting_positions: u64,
    /// Whether those were all of them, and not a sample.
    pub acting_exact: bool,
    /// The whole agent's share of wins against `random`, each moving first in half of the games.
    pub win_rate_random: f64,
    /// The same against `optimal`, where 0.5 is the most that is possible.
    pub win_rate_optimal: f64,
    /// The mean length of the games against `random`, counting both players' moves.
    pub moves_per_game: f64,
    /// The chance of a random move in the next episode.
    pub epsilon: f64,
    /// How many entries of the table have been updated, or 0 for a network.
    pub table_entries: u64,
    /// The moves played in training so far.
    pub moves: u64,
    /// The positions that MCTS has stepped through, and that a network's search has valued, in training so far.
    pub mcts_nodes: u64,
    /// The learner's accuracy alone in the winning positions that it is never trained on, if there are any.
    pub held_out_accuracy: Option<f64>,
    /// The share of the last round's value targets that a network had predicted.
    pub consistency: Option<f64>,
    /// The share of the non-terminal positions that a network's curriculum has opened or, with no index, of its levels.
    pub curriculum: Option<f64>,
    /// The learner's share of the vote, if the weights are learned.
    pub weight_q: Option<f64>,
    /// The same for MCTS.
    pub weight_mcts: Option<f64>,
    /// The same for minimax.
    pub weight_minimax: Option<f64>,
    /// The size of the sample that `learned_accuracy` is of, on a large board. None if it is exact.
    pub learned_sample: Option<u64>,
    /// The positions that a network with no policy values otherwise than the best of their options. If there is a
    /// `learned_sample`, they are only those that a search found.
    pub contradictions: Option<u64>,
    /// The share of all the positions that the table has proved, if it keeps proofs.
    pub proved: Option<f64>,
}

impl Measurement {
    #[doc(hidden)]
    pub fn learned(&self) -> Score {
        Score { share: self.learned_accuracy, sample: self.learned_sample }
    }

    #[doc(hidden)]
    pub fn acting(&self) -> Score {
        Score { share: self.acting_accuracy, sample: (!self.acting_exact).then_some(self.acting_positions) }
    }

    /// Its sample, if it is of one, has at most as many positions as that of the learned accuracy.
    #[doc(hidden)]
    pub fn held_out(&self) -> Option<Score> {
        Some(Score { share: self.held_out_accuracy?, sample: self.learned_sample })
    }

    /// A row in which nothing has been measured or counted.
    pub(crate) const BLANK: Self = Self {
        episodes: 0,
        learned_accuracy: 0.0,
        acting_accuracy: 0.0,
        acting_positions: 0,
        acting_exact: false,
        win_rate_random: 0.0,
        win_rate_optimal: 0.0,
        moves_per_game: 0.0,
        epsilon: 0.0,
        table_entries: 0,
        moves: 0,
        mcts_nodes: 0,
        held_out_accuracy: None,
        consistency: None,
        curriculum: None,
        weight_q: None,
        weight_mcts: None,
        weight_minimax: None,
        learned_sample: None,
        contradictions: None,
        proved: None,
    };
}
