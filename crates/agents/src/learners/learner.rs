//! The [`Learner`] trait.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};

use super::conditions::Conditions;
use super::label::Label;
use super::storage::{EntryReader, EntryWriter};
use super::vote_weights::add_leads;
use crate::config::Config;
use crate::ensemble::LearnedVoter;
use crate::values::ValueFunction;
use games::Game;
use games::error::Result;
use games::parallel::Stop;

/// What has been learned so far, with all that its training needs in order to go on.
pub trait Learner: dyn_clone::DynClone + Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn label(config: &Config) -> Label
    where
        Self: Sized;

    /// The memory that it will take, or an error if it cannot be built. It allocates nothing large.
    fn memory(config: &Config) -> Result<MemoryNeed>
    where
        Self: Sized;

    fn untrained(config: &Config) -> Result<Self>
    where
        Self: Sized;

    /// Reads back what [`Learner::write`] and [`Learner::manifest`] stored.
    fn read(config: &Config, archive: &mut dyn EntryReader, manifest: &Map<String, Value>) -> Result<Self>
    where
        Self: Sized;

    /// Refuses a brain that it cannot start from, going by that brain's config.
    fn check_source(config: &Config, source: &Config) -> Result<()>
    where
        Self: Sized;

    /// The share of the positions that a curriculum has reached, and the advice for when that is not all of
    /// them, given the episodes played and the last [`LearnerCounts::curriculum`].
    fn curriculum_reached(config: &Config, episodes: u64, opened: Option<f64>) -> (f64, String)
    where
        Self: Sized;

    /// Takes over what `source` has learned. Its config has passed [`Learner::check_source`].
    fn inherit(&mut self, source: &dyn Learner);

    fn write(&self, config: &Config, archive: &mut dyn EntryWriter) -> io::Result<()>;

    /// Its own fields of the manifest's statistics.
    fn manifest(&self) -> Map<String, Value> {
        Map::new()
    }

    /// The working memory for training it.
    fn self_play(&self, config: &Config) -> Result<Box<dyn SelfPlay>>;

    fn values(&self) -> &dyn ValueFunction;

    fn shared_values(&self) -> Arc<dyn ValueFunction>;

    /// Its part in the ensemble.
    fn voter(&self, config: &Config) -> Box<dyn LearnedVoter>;

    /// The same as it was when the current round began, for a second learner to play against.
    fn voter_at_round_start(&self, config: &Config) -> Box<dyn LearnedVoter> {
        self.voter(config)
    }

    fn counts(&self) -> LearnerCounts;

    /// How many positions it values otherwise than the best of their options, if it plays by those: of all, where the
    /// board is measured exactly, and otherwise of those that a search finds.
    fn contradictions(&self, _config: &Config, _stop: &Stop) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Why it may play `game` badly, beyond having been trained on another.
    fn warning(&self, _game: &Game) -> Option<String> {
        None
    }
}

dyn_clone::clone_trait_object!(Learner);

impl dyn Learner {
    pub fn downcast<L: Learner>(&self) -> Option<&L> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<L: Learner>(&mut self) -> Option<&mut L> {
        (self as &mut dyn Any).downcast_mut()
    }
}

/// Plays episodes and learns from them.
pub trait SelfPlay: Send + Sync {
    /// Plays `episodes`, or those of them that lie in the current round, and updates the learner that made
    /// this. The result must not depend on the thread count, and a stop must change nothing.
    fn advance(
        &mut self,
        learner: &mut dyn Learner,
        episodes: Range<u64>,
        conditions: &Conditions,
        stop: &Stop,
    ) -> Result<Played>;

    /// How many positions the learner has yet to prove, if it keeps proofs.
    fn unproved(&self, _learner: &dyn Learner) -> Option<u64> {
        None
    }
}

/// What some episodes came to, besides their learning.
#[derive(Clone, Copy, Default)]
pub struct Played {
    pub episodes: u64,
    pub moves: u64,
    /// Those of MCTS and of the learner's own search.
    pub tree_nodes: u64,
    pub minimax_nodes: u64,
    /// As in [`super::vote_weights::VoteWeights`].
    pub leads: [i64; 3],
    /// The CPU time of threads other than the caller's.
    pub helper_time: Duration,
    pub closes_round: bool,
}

impl Played {
    pub fn add(&mut self, other: &Self) {
        self.episodes += other.episodes;
        self.moves += other.moves;
        self.tree_nodes += other.tree_nodes;
        self.minimax_nodes += other.minimax_nodes;
        add_leads(&mut self.leads, other.leads);
    }
}

pub struct MemoryNeed {
    pub bytes: f64,
    /// What takes it, and the setting that would make it smaller, in words for an error.
    pub noun: String,
    pub alternative: &'static str,
}

/// The figures that measurements and summaries show. Those that a learner lacks are 0 or none.
#[derive(Clone, Copy, Default)]
pub struct LearnerCounts {
    /// The entries that have been updated.
    pub table_entries: u64,
    pub table_capacity: u64,
    pub network_weights: u64,
    pub gradient_steps: Option<u64>,
    /// The share of the last round's targets that it had predicted.
    pub consistency: Option<f64>,
    /// The share of the positions that its curriculum has opened.
    pub curriculum: Option<f64>,
}
