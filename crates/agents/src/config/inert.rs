//! Settings that have no effect, given the others.

use super::settings::{Config, StartOrder};
use crate::mcts::{Backup, Leaves};
use crate::q::Algorithm;
use games::text;

impl Config {
    /// Why `key` has no effect on this config's run, if it has none.
    #[doc(hidden)]
    pub fn why_inert(&self, key: &str) -> Option<&'static str> {
        let (training, ensemble) = (&self.training, &self.ensemble);
        let section = key.split('.').next().unwrap_or(key);
        let (learner_searches, learns_results) = (self.learner().searches(), self.learner().learns_results());
        let voters = ensemble.weights().iter().filter(|&&weight| weight > 0.0).count();
        let (mcts, minimax) = self.searches();
        Some(match key {
            _ if self.is_of_other_learner(key) => "training.learner names another learner",
            _ if section == "mcts" && mcts.is_none() => "ensemble.mcts is 0",
            _ if section == "minimax" && minimax.is_none() => "ensemble.minimax is 0",
            "ensemble.teach" | "ensemble.trust_proofs" if minimax.is_none() && !ensemble.share_proofs => {
                "ensemble.minimax is 0"
            }
            "ensemble.teach" | "ensemble.teach_backups" if mcts.is_none() && minimax.is_none() => {
                "no search takes part"
            }
            "q.learning_rate" | "q.discount" if self.only_proves() => {
                "the table learns only proofs, which are 1 or -1; it learns estimates with training.starts = \"random\""
            }
            _ if key.starts_with("training.epsilon") && self.only_proves() && voters == 1 => {
                "the table alone already picks at random among the moves that are not proved"
            }
            "mcts.horizon" if mcts.is_some_and(|mcts| mcts.leaves == Leaves::Learned) => {
                "the learner values the leaves"
            }
            "mcts.transpositions" | "mcts.proofs" if self.mcts.backup == Backup::Max => {
                "a maximum backup always does both"
            }
            "mcts.discount" if self.mcts.backup == Backup::Mean => "mcts.backup is \"mean\"",
            _ if let Some(reason) = self.net.why_inert(key) => reason,
            "net.hunt_steps" if training.starts != StartOrder::Hunt => "training.starts is not \"hunt\"",
            "training.held_out_seed" if self.held_out().0 == 0.0 => "no position is held out",
            "q.lambda" if self.q.algorithm == Algorithm::MonteCarlo => "q.algorithm is \"monte-carlo\"",
            "ensemble.trust_proofs" | "ensemble.learn_weights" if voters == 1 => "only one part votes",
            "ensemble.teach" | "ensemble.teach_backups" | "net.sharpen" if learns_results => {
                "net.targets is \"results\""
            }
            "net.consistency" | "net.patience" if !training.starts.is_curriculum() => {
                "training.starts has no curriculum"
            }
            "training.epsilon_decay" | "training.epsilon_floor" if training.epsilon_start == 0.0 => {
                "training.epsilon_start is 0"
            }
            "training.epsilon_decay" if training.epsilon_floor >= training.epsilon_start => {
                "ε starts at its floor"
            }
            "training.epsilon_floor" if training.epsilon_decay == 1.0 => "training.epsilon_decay is 1",
            "measure.sample" if !learner_searches && mcts.is_none() && minimax.is_none() => {
                "an agent that does not search is scored on every position"
            }
            _ => return None,
        })
    }

    /// A warning for each group of settings that were changed from their values in `base`, to no effect.
    fn inert_changes(&self, base: &Self) -> Vec<String> {
        let changed = self.differences(base).into_iter();
        describe_inert(changed.filter_map(|(key, ..)| Some((self.why_inert(&key)?, key))))
    }

    /// A warning for each setting that was changed from its default but has no effect.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        let second_learner = self.second_learner().ok().flatten();
        let theirs = second_learner.iter().flat_map(|config| config.inert_changes(self));
        let theirs = theirs.map(|warning| format!("for the second learner, {warning}"));
        self.inert_changes(&Self::default()).into_iter().chain(theirs).collect()
    }

    /// The config with each inert setting at its default, and the weights of the vote divided by their sum.
    /// Configs that are equal in this form are the same experiment.
    #[doc(hidden)]
    pub fn effective(&self) -> Self {
        let (second_learner, mut effective) = (self.second_learner().ok().flatten(), self.clone());
        let is_inert = |key: &str| {
            [self].into_iter().chain(&second_learner).all(|config| config.why_inert(key).is_some())
        };
        let inert = self.differences(&Self::default()).into_iter().filter(|(key, ..)| is_inert(key));
        for (key, _, default) in inert {
            effective.set_value(&key, &default).expect("a default is valid");
        }
        let ensemble = &mut effective.ensemble;
        let total: f64 = ensemble.weights().iter().sum();
        if total > 0.0 && second_learner.is_none() {
            [ensemble.q, ensemble.mcts, ensemble.minimax] =
                ensemble.weights().map(|weight| f64::from((weight / total) as f32));
        }
        effective
    }
}

/// One sentence for each reason, naming the keys that it applies to.
pub fn describe_inert(reasons_and_keys: impl Iterator<Item = (&'static str, String)>) -> Vec<String> {
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    reasons_and_keys.for_each(|(reason, key)| groups.entry(reason).or_default().push(key));
    let sentence = |(reason, keys): (_, Vec<String>)| {
        let verb = if keys.len() == 1 { "has" } else { "have" };
        format!("{} {verb} no effect, because {reason}", text::join(keys, " and "))
    };
    groups.into_iter().map(sentence).collect()
}
