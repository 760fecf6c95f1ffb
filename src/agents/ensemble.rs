//! The weighted vote of the learned part, MCTS and minimax. A table votes with its values, and a network
//! with those that its own search finds.
//!
//! A part with weight 0 is not run. A part that votes alone chooses as it does on its own, so the
//! `q`, `mcts` and `minimax` agents are ensembles of one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::learned::Learned;
use super::mcts::{self, Mcts};
use super::minimax::{self, Minimax};
use super::net::puct::Puct;
use super::net::{self, Network};
use super::{Agent, Decision, best_moves, moves_to_score};
use crate::error::Result;
use crate::game::{Game, Position, Root};
use crate::rng::Rng;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub q: f64,
    pub mcts: f64,
    pub minimax: f64,
    /// In training, the results that minimax proves update the table too.
    pub teach: bool,
    /// A proved win is always played, and a proved loss only when every move is one.
    pub trust_proofs: bool,
    /// Training moves the weights toward those that win games.
    pub learn_weights: bool,
}

impl Settings {
    pub fn weights(&self) -> [f64; 3] {
        [self.q, self.mcts, self.minimax]
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { q: 0.3, mcts: 0.4, minimax: 0.3, teach: true, trust_proofs: true, learn_weights: false }
    }
}

/// The searches and the vote. It borrows the learned part, so training can update that between rounds.
#[derive(Clone)]
pub(crate) struct Voter {
    settings: Settings,
    mcts: Option<Mcts>,
    minimax: Option<Minimax>,
    puct: Option<Puct>,
    votes: Vec<f32>,
    ranks: Vec<f32>,
    tied: Vec<usize>,
}

impl Voter {
    pub fn new(settings: Settings, mcts: mcts::Settings, minimax: minimax::Settings) -> Self {
        Self {
            settings,
            mcts: (settings.mcts > 0.0).then(|| Mcts::new(mcts)),
            minimax: (settings.minimax > 0.0).then(|| Minimax::new(minimax)),
            puct: None,
            votes: Vec::new(),
            ranks: Vec::new(),
            tied: Vec::new(),
        }
    }

    /// Makes a network in the learned part's seat search before it votes.
    pub fn with_puct(self, settings: Option<&net::Settings>) -> Self {
        Self { puct: settings.map(Puct::new), ..self }
    }

    /// A weight that was 0 must stay 0, and one that was not must not become it.
    pub fn set_weights(&mut self, weights: [f64; 3]) {
        [self.settings.q, self.settings.mcts, self.settings.minimax] = weights;
    }

    pub fn searches(&self) -> bool {
        self.mcts.is_some() || self.minimax.is_some() || self.puct.is_some()
    }

    /// Refuses a game that would take one of the searches too much time or memory.
    pub fn check(&self, game: &Game) -> Result<()> {
        game.listed_move_count(&game.start())?;
        self.mcts.iter().try_for_each(|mcts| mcts.check(game))?;
        self.puct.iter().try_for_each(|puct| puct.check(game))?;
        self.minimax.iter().try_for_each(|minimax| minimax.check(game))
    }

    /// The best moves of an unfinished position, given the learned part's scores for them.
    pub fn vote(
        &mut self,
        game: &Game,
        root: Root,
        q: &[f32],
        learned: Option<&dyn Learned>,
        rng: &mut Rng,
    ) -> &[usize] {
        let Settings { q: q_weight, mcts: mcts_weight, minimax: minimax_weight, .. } = self.settings;
        let total = q_weight + mcts_weight + minimax_weight;
        self.votes.clear();
        self.votes.resize(q.len(), 0.0);
        let mut add = |weight: f64, scores: &[f32]| {
            let share = (weight / total) as f32;
            // Rounding could carry a unanimous vote just past 1.
            self.votes
                .iter_mut()
                .zip(scores)
                .for_each(|(vote, score)| *vote = (*vote + share * score).clamp(-1.0, 1.0));
        };
        add(q_weight, q);
        if let Some(mcts) = &mut self.mcts {
            mcts.search(game, root, rng);
            add(mcts_weight, mcts.scores());
        }
        if let Some(minimax) = &mut self.minimax {
            minimax.search(game, root, learned);
            add(minimax_weight, minimax.scores());
        }
        match (q_weight > 0.0, &mut self.mcts, &mut self.minimax) {
            (false, Some(mcts), None) => best_moves(mcts.preferences(), &mut self.tied),
            (false, None, Some(minimax)) => minimax.best_moves(game, root, &mut self.tied),
            (_, _, Some(minimax)) if self.settings.trust_proofs => {
                let best_proof = minimax.proofs().iter().copied().max();
                let allowed =
                    |(&vote, &proof)| if Some(proof) == best_proof { vote } else { f32::NEG_INFINITY };
                self.ranks.clear();
                self.ranks.extend(self.votes.iter().zip(minimax.proofs()).map(allowed));
                best_moves(&self.ranks, &mut self.tied);
            }
            _ => best_moves(&self.votes, &mut self.tied),
        }
        &self.tied
    }

    /// As [`Voter::vote`], after the network's search. Alone, that prefers the most visited moves.
    pub fn vote_with_network(
        &mut self,
        network: &Network,
        game: &Game,
        position: &Position,
        noise: f32,
        rng: &mut Rng,
    ) -> &[usize] {
        let mut puct = self.puct.take().expect("a voter made for a network");
        puct.search(network, game, position, noise, rng);
        let is_alone = !self.searches();
        let root = if is_alone { Root::Piles(position) } else { game.root(position) };
        self.vote(game, root, puct.values(), Some(network), rng);
        if is_alone {
            best_moves(puct.visits(), &mut self.tied);
        }
        self.puct = Some(puct);
        &self.tied
    }

    /// The network's last search.
    pub fn puct(&self) -> &Puct {
        self.puct.as_ref().expect("a voter made for a network")
    }

    /// What the last vote has to teach: 1 or -1 for each proved move, and 0 for the others.
    pub fn lessons(&self) -> &[i8] {
        self.minimax.as_ref().filter(|_| self.settings.teach).map_or(&[], Minimax::proofs)
    }

    /// What either search proved in the last vote.
    fn proofs(&self) -> Vec<i8> {
        let mut proofs = self.minimax.as_ref().map_or_else(Vec::new, |minimax| minimax.proofs().to_vec());
        if let Some(preferences) = self.mcts.as_ref().map(Mcts::preferences) {
            proofs.resize(preferences.len(), 0);
            for (proof, preference) in
                proofs.iter_mut().zip(preferences).filter(|(_, preference)| preference.is_infinite())
            {
                *proof = preference.signum() as i8;
            }
        }
        proofs
    }

    /// The positions that the tree searches, and that minimax, have looked at since the last call.
    pub fn take_nodes(&mut self) -> (u64, u64) {
        let trees = self.mcts.as_mut().map_or(0, Mcts::take_nodes)
            + self.puct.as_mut().map_or(0, Puct::take_evaluations);
        (trees, self.minimax.as_mut().map_or(0, Minimax::take_nodes))
    }

    pub fn decide(
        &mut self,
        learned: Option<&dyn Learned>,
        game: &Game,
        position: &Position,
        rng: &mut Rng,
    ) -> Result<Decision> {
        let moves = moves_to_score(game, position)?;
        let seated = learned.filter(|_| self.settings.q > 0.0);
        let network = seated.and_then(Learned::network);
        let (tied, q) = match network.filter(|_| self.puct.is_some()) {
            Some(network) => (
                self.vote_with_network(network, game, position, 0.0, rng).to_vec(),
                self.puct().values().to_vec(),
            ),
            None => {
                let q = seated.map_or_else(|| vec![0.0; moves], |seated| seated.scores(game, position));
                let root = if self.searches() { game.root(position) } else { Root::Piles(position) };
                (self.vote(game, root, &q, learned, rng).to_vec(), q)
            }
        };
        let (mcts_nodes, minimax_nodes) = self.take_nodes();
        let parts = [
            (if network.is_some() { "net" } else { "q" }, seated.map(|_| q.as_slice())),
            ("mcts", self.mcts.as_ref().map(Mcts::scores)),
            ("minimax", self.minimax.as_ref().map(Minimax::scores)),
        ];
        let mut decision = Decision::among(self.votes.clone(), tied, rng);
        (decision.nodes, decision.proofs) = (mcts_nodes + minimax_nodes, self.proofs());
        for (name, scores) in parts {
            if let Some(scores) = scores {
                decision = decision.with_component(name, scores);
            }
        }
        Ok(decision)
    }
}

/// A [`Voter`] that owns its learned part, as an [`Agent`].
#[derive(Clone)]
pub(crate) struct Ensemble {
    voter: Voter,
    learned: Option<Arc<dyn Learned>>,
    /// The last game that passed the limits.
    checked: Option<Game>,
}

impl Ensemble {
    pub fn new(voter: Voter, learned: Option<Arc<dyn Learned>>) -> Self {
        Self { voter, learned, checked: None }
    }

    fn alone([q, mcts, minimax]: [f64; 3], searches: (mcts::Settings, minimax::Settings)) -> Self {
        Self::new(
            Voter::new(Settings { q, mcts, minimax, ..Settings::default() }, searches.0, searches.1),
            None,
        )
    }

    /// With no search at all.
    pub fn learned(learned: Arc<dyn Learned>) -> Self {
        Self { learned: Some(learned), ..Self::alone([1.0, 0.0, 0.0], Default::default()) }
    }

    pub fn mcts(settings: mcts::Settings) -> Self {
        Self::alone([0.0, 1.0, 0.0], (settings, Default::default()))
    }

    pub fn minimax(settings: minimax::Settings) -> Self {
        Self::alone([0.0, 0.0, 1.0], (Default::default(), settings))
    }

    pub fn check(&mut self, game: &Game) -> Result<()> {
        if self.checked.as_ref() != Some(game) {
            self.voter.check(game)?;
            self.checked = Some(game.clone());
        }
        Ok(())
    }
}

impl Agent for Ensemble {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.check(game)?;
        self.voter.decide(self.learned.as_deref(), game, position, rng)
    }

    fn is_instant(&self) -> bool {
        !self.voter.searches()
    }
}
