//! What a network's episodes share, however they choose their moves: where they start, and what becomes of their samples.

use super::curriculum::Curriculum;
use super::hunt::Hunter;
use super::spread::unfinished;
use super::state::{NetLearner, NetProgress, Sample, repeats};
use crate::config::{Config, StartOrder};
use crate::ensemble::Vote;
use crate::learners::conditions::{Conditions, Pairing};
use crate::learners::epsilon::Epsilon;
use crate::learners::held_out::HeldOut;
use crate::learners::learner::Played;
use crate::learners::teaching::Teaching;
use crate::net::{NetSettings, Network, Targets};
use crate::values::ValueFunction;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Purpose, Rng};
use games::{Game, Position, Reach, Root};

/// What stays the same for every episode.
pub(super) struct EpisodePlan {
    pub game: Game,
    pub settings: NetSettings,
    pub round_size: u64,
    teaching: Teaching,
    seed: u64,
    epsilon: Epsilon,
    pub order: StartOrder,
    uses_index: bool,
    curriculum: Option<Curriculum>,
    held_out: Option<HeldOut>,
}

#[derive(Clone, Default)]
pub(super) struct Episode {
    /// Each with the value that the network gave its position.
    pub samples: Vec<(Sample, f32)>,
    pub played: Played,
}

impl EpisodePlan {
    pub fn new(config: &Config) -> Self {
        Self {
            game: config.game.clone(),
            settings: config.net,
            round_size: config.round_size(),
            teaching: Teaching::new(&config.ensemble),
            seed: config.seed,
            epsilon: Epsilon::new(config),
            order: config.training.starts,
            uses_index: config.uses_index(),
            curriculum: config.training.starts.is_curriculum().then(|| Curriculum::new(config)),
            held_out: HeldOut::new(config),
        }
    }

    /// The curriculum advances when the network predicted enough of its own targets, before it trained on them.
    pub fn close_round(&self, progress: &mut NetProgress) {
        let NetProgress { fresh, predicted, .. } = *progress;
        progress.consistency = (fresh > 0).then(|| predicted as f64 / fresh as f64);
        let is_ready = progress.consistency.is_none_or(|share| share >= self.settings.consistency);
        if let Some(curriculum) = &self.curriculum {
            let waited = if is_ready { 0 } else { progress.rounds_on_level.unwrap_or(0).saturating_add(1) };
            progress.rounds_on_level = (self.settings.patience > 0).then_some(waited);
            progress.level = match progress.rounds_on_level {
                // Some games' smallest positions cannot be learned alone: in Grundy's game they are a handful,
                // each of dozens of piles that cannot move.
                Some(waited) if waited >= self.settings.patience => curriculum.top_level(),
                _ => progress.level + u64::from(is_ready && progress.level < curriculum.top_level()),
            };
            progress.curriculum = Some(curriculum.share_open(progress.level));
        }
        (progress.fresh, progress.predicted) = (0, 0);
    }

    fn draw(&self, level: u64, rng: &mut Rng) -> Position {
        let game = &self.game;
        match &self.curriculum {
            Some(curriculum) => curriculum.start(game, level, rng),
            None if self.order == StartOrder::Initial => game.start(),
            None if self.uses_index => game.built_index().position(game.built_index().random_unfinished(rng)),
            None => unfinished(game, rng, |rng| game.piles().iter().map(|&pile| rng.up_to(pile)).collect()),
        }
    }

    fn holds_out(&self, position: &Position) -> bool {
        self.held_out.is_some_and(|held_out| held_out.contains(position))
    }

    pub fn hunter<'a>(&self, network: &'a Network) -> Hunter<'a> {
        Hunter::new(network, self.held_out)
    }

    /// A hunt draws from the open levels and from the replay buffer, where old errors have many copies.
    pub fn hunt(&self, learner: &NetLearner, level: u64, reach: &Reach, rng: &mut Rng) -> Position {
        let ceiling = self.curriculum.as_ref().map_or(u128::MAX, |levels| levels.ceiling(&self.game, level));
        // The samples of the open round are left out, since a stop may fall anywhere in it.
        let remembered = learner.replay.len() - learner.progress.fresh as usize;
        let draw = |rng: &mut Rng| match remembered > 0 && rng.below(2) == 0 {
            true => learner.replay[rng.below(remembered)].position.clone(),
            false => self.draw(level, rng),
        };
        let is_allowed = |at: &Position| self.game.rules().level(at) <= ceiling && !self.holds_out(at);
        self.hunter(&learner.network).climb(self.settings.hunt_steps, reach, draw, is_allowed, rng)
    }

    /// Sets up an episode at its start.
    pub fn seat<'a>(
        &'a self,
        number: u64,
        learner: &NetLearner,
        reach: &Reach,
        conditions: &'a Conditions,
        stop: &'a Stop,
    ) -> Seat<'a> {
        let (mut rng, level) = (Rng::stream(self.seed, Purpose::Episode, number), learner.progress.level);
        let position = match self.order {
            StartOrder::Hunt => self.hunt(learner, level, reach, &mut rng),
            _ => self.draw(level, &mut rng),
        };
        let (pairing, (searched, taught)) = (conditions.pairing(number), Default::default());
        Seat { plan: self, position, rng, number, pairing, stop, plies: 0, searched, taught }
    }
}

/// The network's side of an episode in play.
pub(super) struct Seat<'a> {
    pub plan: &'a EpisodePlan,
    pub position: Position,
    pub rng: Rng,
    number: u64,
    pairing: Pairing<'a>,
    stop: &'a Stop,
    plies: u64,
    /// The samples of its own turns, each with its ply and the network's value.
    searched: Vec<(u64, Sample, f32)>,
    /// Samples from the searches' trees.
    taught: Vec<(Sample, f32)>,
}

impl Seat<'_> {
    /// Lets any opponent move, and says whether the network then has a turn.
    pub fn has_turn(&mut self, vote: &mut Vote) -> Result<bool> {
        while !self.plan.game.is_over(&self.position) {
            self.stop.check()?;
            if !self.pairing.is_opponents_turn(self.plies) {
                self.pairing.weigh(vote, self.plies);
                return Ok(true);
            }
            self.position = self.pairing.reply(&self.plan.game, &self.position, &mut self.rng)?;
            self.plies += 1;
        }
        Ok(false)
    }

    /// Keeps the targets of the position, and plays the `preferred` of its `moves` unless it explores.
    pub fn play(
        &mut self,
        [preferred, moves]: [usize; 2],
        (value, policy): (f32, Vec<f32>),
        guess: f32,
        is_error: bool,
    ) {
        let explores = self.rng.unit() < self.plan.epsilon.at(self.number);
        let played = if explores { self.rng.below(moves) } else { preferred };
        let sample = Sample { position: self.position.clone(), value, policy };
        let after = self.plan.settings.repeat_errors_after;
        let copies =
            if is_error && after > 0 && self.number >= after { repeats(&self.plan.settings) } else { 1 };
        self.searched.extend(std::iter::repeat_n((self.plies, sample, guess), copies));
        self.pass_through(played);
    }

    /// Plays a move, and learns nothing of the position.
    pub fn pass_through(&mut self, number: usize) {
        let action =
            self.plan.game.rules().nth_move(&self.position, number as u128).expect("a move that was scored");
        self.position = self.position.after(action);
        self.plies += 1;
    }

    /// `evaluations` are those of the network's own search.
    pub fn finish(self, vote: &mut Vote, evaluations: u64) -> Episode {
        let Self { plan, plies, taught: mut samples, .. } = self;
        let game = &plan.game;
        for (ply, mut sample, guess) in self.searched {
            if plan.settings.targets == Targets::Results {
                sample.value = game.play().result_for(ply, plies) as f32;
            }
            samples.push((sample, guess));
        }
        samples.retain(|(sample, _)| !plan.holds_out(&sample.position));
        let ((mcts_nodes, minimax_nodes), leads) = (vote.take_nodes(), self.pairing.leads(game, plies));
        let tree_nodes = mcts_nodes + evaluations;
        let played =
            Played { episodes: 1, moves: plies, tree_nodes, minimax_nodes, leads, ..Played::default() };
        Episode { samples, played }
    }

    /// Adds a sample for each position that the last vote's tree teaches, given the targets for its moves' scores.
    pub fn learn_from_tree(
        &mut self,
        vote: &Vote,
        network: &dyn ValueFunction,
        targets: impl Fn(&[f32]) -> (f32, Vec<f32>),
    ) {
        let Self { plan: EpisodePlan { game, teaching, settings, .. }, position, taught, .. } = self;
        if settings.targets == Targets::BackedUp {
            teaching.for_each_tree_target(vote, vote.root(game, position), |node, scores| {
                let position = match node {
                    Root::Node(_, id) => game.built_index().position(id),
                    Root::Piles(position) => position.clone(),
                };
                let ((value, policy), guess) = (targets(scores), network.value_of(&position));
                taught.push((Sample { position, value, policy }, guess));
            });
        }
    }

    /// The network's `scores` of the moves, with whatever the last vote's searches teach in their place.
    pub fn with_teaching(&self, vote: &Vote, scores: &[f32]) -> Vec<f32> {
        let (mut scores, mut taught) = (scores.to_vec(), Vec::new());
        self.plan.teaching.root_targets(vote, &mut taught);
        scores
            .iter_mut()
            .zip(taught)
            .filter(|(_, target)| *target != 0.0)
            .for_each(|(score, target)| *score = target);
        scores
    }
}
