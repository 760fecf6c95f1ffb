//! What the searches of a vote have to teach the learner.

use crate::config::Config;
use crate::ensemble::{EnsembleSettings, Vote};
use games::Root;

#[derive(Clone, Copy)]
pub(crate) struct Teaching {
    proofs: bool,
    backups: bool,
}

impl Teaching {
    pub fn new(settings: &EnsembleSettings) -> Self {
        Self { proofs: settings.teach, backups: settings.teach_backups }
    }

    /// Replaces `targets` by one for each move of the last vote, or by none. A target of 0 teaches nothing, as
    /// a search gives 0 where it knows nothing.
    pub fn root_targets(self, vote: &Vote, targets: &mut Vec<f32>) {
        fn overlay(targets: &mut Vec<f32>, better: impl ExactSizeIterator<Item = f32>) {
            targets.resize(better.len(), 0.0);
            targets.iter_mut().zip(better).filter(|(_, new)| *new != 0.0).for_each(|(old, new)| *old = new);
        }
        targets.clear();
        if self.backups {
            let searches = vote
                .minimax()
                .map(|minimax| minimax.scores())
                .into_iter()
                .chain(vote.mcts().map(|mcts| mcts.scores()));
            searches.for_each(|scores| overlay(targets, scores.iter().copied()));
        }
        if let Some(proofs) = vote.teachable_proofs().filter(|_| self.proofs) {
            overlay(targets, proofs.iter().map(|&proof| proof.into()));
        }
    }

    /// Shows `learn` each position below the root of the last vote's tree, with the scores of its moves.
    pub fn for_each_tree_target(self, vote: &Vote, root: Root, learn: impl FnMut(Root, &[f32])) {
        if let Some(mcts) = vote.mcts().filter(|_| self.backups) {
            mcts.for_each_backup(root, learn);
        }
    }
}

/// The most positions that one move of self-play can teach about.
pub(crate) fn positions_taught(config: &Config) -> f64 {
    let tree = config.searches().0.filter(|_| config.ensemble.teach_backups);
    1.0 + tree.map_or(0.0, |mcts| mcts.simulations as f64)
}
