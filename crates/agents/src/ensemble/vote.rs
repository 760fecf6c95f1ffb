//! The weighted vote. It only borrows what was learned, so that training can update that between rounds.

use super::settings::EnsembleSettings;
use crate::choosing::{best_open_moves, keep_most_resistant};
use crate::mcts::{Mcts, MctsSettings};
use crate::memory::{Findings, Memory};
use crate::minimax::{Minimax, MinimaxSettings};
use crate::proofs::{self, LOST, OPEN, Proof};
use crate::values::ValueFunction;
use games::agent::decision::{Decision, best_moves};
use games::agent::moves_to_score;
use games::error::Result;
use games::rng::Rng;
use games::{Game, MoveBuffer, Position, Root};

/// The learner's view of each move of a position.
pub struct Ballot {
    pub scores: Vec<f32>,
    /// What it chooses by when it votes alone, if that is not the scores.
    pub preferences: Option<Vec<f32>>,
    /// The positions that it searched.
    pub nodes: u64,
}

/// What votes for the learner: its values as they are, or a search of its own over them.
pub trait LearnedVoter: dyn_clone::DynClone + Send + Sync {
    /// The values, for the other searches to read.
    fn values(&self) -> &dyn ValueFunction;

    fn searches(&self) -> bool;

    /// Refuses a game that would take it too much time or memory.
    fn check(&self, game: &Game) -> Result<()>;

    fn ballot(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Ballot;
}

dyn_clone::clone_trait_object!(LearnedVoter);

#[derive(Clone)]
pub struct Vote {
    /// Of the learner, MCTS and minimax.
    weights: [f64; 3],
    trust_proofs: bool,
    share_proofs: bool,
    mcts: Option<Mcts>,
    minimax: Option<Minimax>,
    /// What has been proved since the move, or the episode, began.
    pub findings: Findings,
    buffer: MoveBuffer,
    /// By move, for the last vote.
    proofs: Vec<Proof>,
    totals: Vec<f32>,
    tied: Vec<usize>,
}

impl Vote {
    pub fn new(settings: EnsembleSettings, mcts: MctsSettings, minimax: MinimaxSettings) -> Self {
        let (findings, buffer, proofs, totals, tied) = Default::default();
        Self {
            weights: settings.weights(),
            trust_proofs: settings.trust_proofs,
            share_proofs: settings.share_proofs,
            mcts: (settings.mcts > 0.0)
                .then(|| Mcts::new(mcts))
                .map(|mcts| if settings.teach_backups { mcts.with_readable_tree() } else { mcts }),
            minimax: (settings.minimax > 0.0).then(|| Minimax::new(minimax)),
            findings,
            buffer,
            proofs,
            totals,
            tied,
        }
    }

    /// A weight that was 0 must stay 0, and one that was not must not become it.
    pub fn set_weights(&mut self, weights: [f64; 3]) {
        self.weights = weights;
    }

    /// Whether MCTS or minimax takes part.
    pub fn searches(&self) -> bool {
        self.mcts.is_some() || self.minimax.is_some()
    }

    /// Whether the learner's proofs settle every move of `game`, so that no search will run.
    pub fn is_settled(&self, game: &Game, values: &dyn ValueFunction) -> bool {
        let proofs =
            self.table(game, values).filter(|table| table.game() == game).and_then(|table| table.proofs());
        self.trust_proofs && proofs.is_some_and(|proofs| proofs.open_count() == 0)
    }

    /// `values`, if it has proofs that this vote may use in `game`.
    #[inline]
    fn table<'a>(&self, game: &Game, values: &'a dyn ValueFunction) -> Option<&'a dyn ValueFunction> {
        let own = values.game();
        let is_true_here = || own == game || (own.play(), own.rules()) == (game.play(), game.rules());
        (self.share_proofs && self.weights[0] > 0.0 && values.proofs().is_some() && is_true_here())
            .then_some(values)
    }

    /// Refuses a game that would take one of the searches too much time or memory.
    pub fn check(&self, game: &Game) -> Result<()> {
        game.listed_move_count(&game.start())?;
        self.mcts.iter().try_for_each(|mcts| mcts.check(game))?;
        self.minimax.iter().try_for_each(|minimax| minimax.check(game))
    }

    /// `position` in the form that is fastest for the searches. It builds no move graph if there are none.
    pub fn root<'a>(&self, game: &'a Game, position: &'a Position) -> Root<'a> {
        if self.searches() { game.root(position) } else { Root::Piles(position) }
    }

    /// Runs the searches and returns the winning moves of the vote, given the learner's `scores` and, as in
    /// [`Ballot`], its `preferences`.
    pub fn hold(
        &mut self,
        game: &Game,
        root: Root,
        (scores, preferences): (&[f32], Option<&[f32]>),
        values: &dyn ValueFunction,
        rng: &mut Rng,
    ) -> &[usize] {
        if !self.recall(game, root, values) {
            self.search(game, root, values, rng);
        }
        self.count(game, root, (scores, preferences), values)
    }

    /// Reads the proofs of the root's moves, and says whether they leave nothing to search for.
    fn recall(&mut self, game: &Game, root: Root, values: &dyn ValueFunction) -> bool {
        let Some(table) = self.table(game, values) else { return false };
        let mut memory = Memory::new(game, root, Some(table), &mut self.findings);
        memory.read_moves(game, root, &mut self.buffer, &mut self.proofs);
        let is_proved = proofs::of_position(&self.proofs) != OPEN;
        if is_proved {
            self.minimax.iter_mut().for_each(|minimax| minimax.adopt(&self.proofs));
            self.mcts.iter_mut().for_each(|mcts| mcts.adopt(&self.proofs));
        }
        is_proved
    }

    /// Runs minimax and then, unless that has proved the position, MCTS. Returns what they prove of it.
    #[inline]
    pub fn search(&mut self, game: &Game, root: Root, values: &dyn ValueFunction, rng: &mut Rng) -> Proof {
        let table = self.table(game, values);
        if table.is_none() {
            self.findings.forget();
        }
        let mut memory = Memory::new(game, root, table, &mut self.findings);
        self.proofs.clear();
        if let Some(minimax) = &mut self.minimax {
            minimax.prove(game, root, &mut memory);
            self.proofs.extend_from_slice(minimax.proofs());
        } else if table.is_some() {
            memory.read_moves(game, root, &mut self.buffer, &mut self.proofs);
        }
        match &mut self.mcts {
            Some(mcts) if self.share_proofs && proofs::of_position(&self.proofs) != OPEN => {
                mcts.adopt(&self.proofs)
            }
            Some(mcts) => {
                let memory = Some(&mut memory).filter(|_| self.share_proofs);
                mcts.search(game, root, Some(values), memory, rng);
                self.proofs.resize(mcts.scores().len(), OPEN);
                self.proofs.iter_mut().zip(mcts.proofs()).for_each(|(proof, found)| *proof |= found);
            }
            None => {}
        }
        proofs::of_position(&self.proofs)
    }

    /// Adds up the three scores of each move, after [`Vote::search`], and returns the best moves.
    pub fn count(
        &mut self,
        game: &Game,
        root: Root,
        (scores, preferences): (&[f32], Option<&[f32]>),
        values: &dyn ValueFunction,
    ) -> &[usize] {
        self.proofs.resize(scores.len(), OPEN);
        let is_proved = self.share_proofs && proofs::of_position(&self.proofs) != OPEN;
        if let Some(minimax) = &mut self.minimax {
            minimax.score(game, root, Some(values).filter(|_| !is_proved));
        }
        let parts =
            [Some(scores), self.mcts.as_ref().map(Mcts::scores), self.minimax.as_ref().map(Minimax::scores)];
        let total_weight: f64 = self.weights.iter().sum();
        self.totals.clear();
        self.totals.resize(scores.len(), 0.0);
        for (weight, scores) in self.weights.into_iter().zip(parts) {
            let share = (weight / total_weight) as f32;
            for (total, score) in self.totals.iter_mut().zip(scores.unwrap_or_default()) {
                // Rounding could carry a unanimous vote just past 1.
                *total = (*total + share * score).clamp(-1.0, 1.0);
            }
        }
        let tied = &mut self.tied;
        match (self.weights[0] > 0.0, &mut self.mcts, &mut self.minimax) {
            (false, Some(mcts), None) => mcts.best_moves(game, root, tied),
            (false, None, Some(minimax)) => minimax.best_moves(game, root, tied),
            _ if self.trust_proofs && is_proved => {
                best_open_moves(&self.totals, &self.proofs, tied);
                if proofs::of_position(&self.proofs) == LOST {
                    keep_most_resistant(game, root, tied);
                }
            }
            (_, None, None) => best_moves(preferences.unwrap_or(&self.totals), tied),
            _ if self.trust_proofs && self.share_proofs => best_open_moves(&self.totals, &self.proofs, tied),
            (_, _, Some(minimax)) if self.trust_proofs => {
                best_open_moves(&self.totals, minimax.proofs(), tied)
            }
            _ => best_moves(&self.totals, tied),
        }
        tied
    }

    pub fn mcts(&self) -> Option<&Mcts> {
        self.mcts.as_ref()
    }

    pub fn minimax(&self) -> Option<&Minimax> {
        self.minimax.as_ref()
    }

    /// The proofs of the last vote's moves that the learner may be taught. None if no search could give any.
    pub fn teachable_proofs(&self) -> Option<&[Proof]> {
        match self.share_proofs && self.searches() {
            true => Some(&self.proofs),
            false => self.minimax.as_ref().map(Minimax::proofs),
        }
    }

    /// The positions that MCTS, and that minimax, have looked at since the last call.
    pub fn take_nodes(&mut self) -> (u64, u64) {
        (self.mcts.as_mut().map_or(0, Mcts::take_nodes), self.minimax.as_mut().map_or(0, Minimax::take_nodes))
    }

    /// Holds the vote in any position, and keeps each part's scores as evidence.
    pub fn decide(
        &mut self,
        learner: &mut dyn LearnedVoter,
        game: &Game,
        position: &Position,
        rng: &mut Rng,
    ) -> Result<Decision> {
        let (moves, learner_votes) = (moves_to_score(game, position)?, self.weights[0] > 0.0);
        let ballot = match learner_votes {
            true => learner.ballot(game, position, rng),
            false => Ballot { scores: vec![0.0; moves], preferences: None, nodes: 0 },
        };
        // Another board's move graph would not number positions as the table's proofs do.
        let root = match self.table(game, learner.values()) {
            Some(table) if table.game() != game => Root::Piles(position),
            _ => self.root(game, position),
        };
        self.findings.forget();
        let view = (&ballot.scores[..], ballot.preferences.as_deref());
        let tied = self.hold(game, root, view, learner.values(), rng).to_vec();
        let (mcts_nodes, minimax_nodes) = self.take_nodes();
        let mut decision = Decision::among(self.totals.clone(), tied, rng);
        (decision.nodes, decision.proofs) = (ballot.nodes + mcts_nodes + minimax_nodes, self.proofs.clone());
        let parts = [
            learner_votes.then(|| (learner.values().name(), &ballot.scores[..])),
            self.mcts.as_ref().map(|mcts| ("mcts", mcts.scores())),
            self.minimax.as_ref().map(|minimax| ("minimax", minimax.scores())),
        ];
        Ok(parts
            .into_iter()
            .flatten()
            .fold(decision, |decision, (name, scores)| decision.with_component(name, scores)))
    }
}
