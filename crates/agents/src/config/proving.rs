//! What a config's agent can prove, and the vote that follows from that.

use super::opponent::Opponent;
use super::settings::{Config, LearnerKind, StartOrder};
use crate::ensemble::Vote;
use crate::mcts::{Leaves, MctsSettings};
use crate::minimax::{Cutoff, MinimaxSettings};
use crate::q::Algorithm;
use crate::table::TableLayout;

impl Config {
    /// Whether the update rule gives a value other than 0 only where it has a proof, starting from a table of zeros.
    fn has_proving_rule(&self) -> bool {
        self.training.learner == LearnerKind::Table
            && (self.q.algorithm, self.q.lambda) == (Algorithm::QLearning, 0.0)
            && self.opponent() == Opponent::Itself
    }

    /// Whether the table keeps proofs: from the searches if there are any, and otherwise from its own rule.
    #[doc(hidden)]
    pub fn keeps_proofs(&self) -> bool {
        let ensemble = &self.ensemble;
        let has_source = match (ensemble.mcts > 0.0, ensemble.minimax > 0.0) {
            (has_mcts, has_minimax) if (has_mcts || has_minimax) && !ensemble.teach => false,
            (has_mcts, has_minimax) if has_minimax || has_mcts && self.mcts.proves() => true,
            _ => self.has_proving_episodes(),
        };
        // The row of a won position needs the proof of its winning move, which may lead to a held-out position.
        let can_store = self.q.table == TableLayout::Afterstate || self.held_out().0 == 0.0;
        self.training.learner == LearnerKind::Table
            && can_store
            && ensemble.share_proofs
            && ensemble.q > 0.0
            && has_source
    }

    fn has_proving_episodes(&self) -> bool {
        self.has_proving_rule()
            && self.training.starts == StartOrder::Open
            && !self.ensemble.learn_weights
            && !self.ensemble.teach_backups
    }

    /// Whether it learns nothing but proofs, in episodes that end at the first proved position.
    pub(crate) fn only_proves(&self) -> bool {
        self.keeps_proofs() && self.has_proving_episodes()
    }

    #[doc(hidden)]
    pub fn starts_at_open_positions(&self) -> bool {
        self.keeps_proofs() && self.training.starts == StartOrder::Open
    }

    /// Whether training can change how the whole agent plays.
    #[doc(hidden)]
    pub fn plays_by_learner(&self) -> bool {
        let (mcts, minimax) = self.searches();
        self.ensemble.q > 0.0
            || mcts.is_some_and(|mcts| mcts.leaves == Leaves::Learned)
            || minimax.is_some_and(|minimax| minimax.cutoff == Cutoff::Table)
    }

    #[doc(hidden)]
    pub fn vote(&self) -> Vote {
        let (mcts, minimax) = self.searches();
        Vote::new(self.ensemble, mcts.unwrap_or(self.mcts), minimax.unwrap_or(self.minimax))
    }

    /// The settings of each search that is run, with `auto` leaves decided. A learner whose values are proofs has
    /// nothing to say of an open position, so only one with estimates values the leaves.
    #[doc(hidden)]
    pub fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        let has_estimates =
            !(self.has_proving_rule() && self.keeps_proofs()) || self.training.from.path().is_some();
        let reads_learner = self.ensemble.q > 0.0 && has_estimates;
        let (mut mcts, mut minimax) = (self.mcts, self.minimax);
        if mcts.leaves == Leaves::Auto {
            mcts.leaves = if reads_learner { Leaves::Learned } else { Leaves::Playout };
        }
        if minimax.cutoff == Cutoff::Auto {
            minimax.cutoff = if reads_learner { Cutoff::Table } else { Cutoff::Zero };
        }
        ((self.ensemble.mcts > 0.0).then_some(mcts), (self.ensemble.minimax > 0.0).then_some(minimax))
    }
}
