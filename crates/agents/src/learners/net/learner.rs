//! The network as a [`Learner`].

use std::io;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::self_play::NetPlay;
use super::state::{NetLearner, NetProgress, Sample, most_piles, most_samples};
use super::{bytes, contradictions};
use crate::config::{Config, FROM_KEY, plain};
use crate::ensemble::LearnedVoter;
use crate::learners::label::Label;
use crate::learners::learner::{Learner, LearnerCounts, MemoryNeed, SelfPlay};
use crate::learners::storage::{EntryReader, EntryWriter, damaged};
use crate::net::{Architecture, Head, Input, Network, Puct, PuctVoter, Shape};
use crate::q::QAgent;
use crate::values::ValueFunction;
use games::Game;
use games::error::{Result, bad_input, require};
use games::parallel::Stop;
use games::rng::{Purpose, Rng};

/// The weights, Adam's two moments, the copy of each that a round trains, and the parts of a batch's gradient.
const COPIES_OF_WEIGHTS: f64 = 14.0;

impl Learner for NetLearner {
    fn label(config: &Config) -> Label {
        match (config.net.head, config.net.input == Input::BinaryHint) {
            _ if config.net.architecture == Architecture::Digits => Label::ValueNetWithDigits,
            (Head::Policy, false) => Label::Net,
            (Head::Policy, true) => Label::NetWithHint,
            (Head::Value, false) => Label::ValueNet,
            (Head::Value, true) => Label::ValueNetWithHint,
        }
    }

    fn memory(config: &Config) -> Result<MemoryNeed> {
        let (game, settings) = (&config.game, &config.net);
        Shape::check(game, settings)?;
        let has_policy = settings.head == Head::Policy;
        if has_policy {
            Puct::new(settings).check(game)?;
        }
        // Where there is an index, the piles are few enough to lie within the sample.
        let piles_bytes = if config.uses_index() { 0.0 } else { 8.0 * most_piles(game) };
        let sample = size_of::<Sample>() as f64
            + piles_bytes
            + if has_policy { 4.0 * game.most_moves() as f64 } else { 0.0 };
        Ok(MemoryNeed {
            bytes: 4.0 * COPIES_OF_WEIGHTS * Shape::new(game, settings).len() as f64
                + most_samples(config) * sample,
            noun: "network, with its replay buffer,".to_owned(),
            alternative: match config.uses_index() {
                true => " or a smaller net.replay, set training.starts = \"spread\", which needs no index",
                false => " or a smaller net.replay",
            },
        })
    }

    fn untrained(config: &Config) -> Result<Self> {
        let mut rng = Rng::stream(config.seed, Purpose::Weights, 0);
        let network = match &config.own_network.0 {
            Some(make) => Network::of_model(&config.game, &config.net, make(&config.game, config.seed)?),
            None => Network::untrained(&config.game, &config.net, &mut rng),
        };
        Ok(Self {
            moments: [0, 1].map(|_| vec![0.0; network.weights().len()]),
            network: Arc::new(network),
            replay: Default::default(),
            progress: NetProgress::default(),
        })
    }

    fn read(config: &Config, archive: &mut dyn EntryReader, manifest: &Map<String, Value>) -> Result<Self> {
        let progress = manifest.get("net").and_then(|progress| serde_json::from_value(progress.clone()).ok());
        let progress = progress.ok_or_else(|| damaged("its manifest has no valid statistics.net"))?;
        let limit = (bytes::HEADER_BYTES + Self::memory(config)?.bytes) as u64;
        let (weights, training) =
            (archive.read_all(bytes::WEIGHTS, limit)?, archive.read_all(bytes::TRAINING, limit)?);
        bytes::read(config, progress, [&weights, &training])
    }

    fn check_source(config: &Config, source: &Config) -> Result<()> {
        require!(
            Shape::new(&config.game, &config.net).has_piles_of(&Shape::new(&source.game, &source.net)),
            "training.from: a network has a vector for each component of its board, and these boards have different ones"
        );
        require!(
            source.training.learner == config.training.learner,
            "{FROM_KEY} is a {}, and a network can start only from a network; set training.learner = \"table\"",
            plain(&json!(source.training.learner))
        );
        let is_design = |key: &str| {
            matches!(key, "net.architecture" | "net.input" | "net.width" | "net.depth" | "net.head")
        };
        match source.differences(config).into_iter().find(|(key, ..)| is_design(key)) {
            Some((key, theirs, ours)) => Err(bad_input!(
                "{FROM_KEY} is a network with {key} = {theirs}, but this run has {ours}; set {key} = {theirs}"
            )),
            None => Ok(()),
        }
    }

    fn curriculum_reached(_: &Config, _: u64, opened: Option<f64>) -> (f64, String) {
        let advice = "raise training.episodes, set net.patience, or set training.starts = \"random\"";
        (opened.unwrap_or(0.0), advice.to_owned())
    }

    fn inherit(&mut self, source: &dyn Learner) {
        let source = source.downcast::<Self>().expect("the source was checked to be a network");
        Arc::make_mut(&mut self.network).inherit(&source.network);
    }

    fn write(&self, config: &Config, archive: &mut dyn EntryWriter) -> io::Result<()> {
        let mut entries = [bytes::WEIGHTS, bytes::TRAINING].into_iter().zip(bytes::write(self, config)?);
        entries
            .try_for_each(|(name, contents)| archive.start(name, contents.len() as u64)?.write_all(&contents))
    }

    fn manifest(&self) -> Map<String, Value> {
        Map::from_iter([("net".to_owned(), json!(self.progress))])
    }

    fn self_play(&self, config: &Config) -> Result<Box<dyn SelfPlay>> {
        Ok(Box::new(NetPlay::new(config)))
    }

    fn values(&self) -> &dyn ValueFunction {
        &*self.network
    }

    fn shared_values(&self) -> Arc<dyn ValueFunction> {
        self.network.clone()
    }

    fn voter(&self, config: &Config) -> Box<dyn LearnedVoter> {
        match config.net.head {
            Head::Policy => {
                Box::new(PuctVoter { network: self.network.clone(), search: Puct::new(&config.net) })
            }
            Head::Value => Box::new(QAgent(self.network.clone())),
        }
    }

    fn contradictions(&self, config: &Config, stop: &Stop) -> Result<Option<u64>> {
        (config.net.head == Head::Value).then(|| contradictions::count(self, config, stop)).transpose()
    }

    fn counts(&self) -> LearnerCounts {
        LearnerCounts {
            network_weights: self.network.weights().len() as u64,
            gradient_steps: Some(self.progress.steps),
            consistency: self.progress.consistency,
            curriculum: self.progress.curriculum,
            ..LearnerCounts::default()
        }
    }

    fn warning(&self, game: &Game) -> Option<String> {
        let (shape, seen) = (self.network.shape(), self.network.shape().largest_pile);
        (self.network.own.is_none() && game.start().piles().iter().any(|&pile| !shape.knows(pile))).then(|| {
            if !game.rules().piles_are_sizes() {
                return "its network has not seen some of these components, so its moves are legal but guesses".to_owned();
            }
            format!(
                "its network has seen no pile larger than {seen}, and leaves such piles out, so its moves are \
                 legal but guesses; train on from it with training.from and larger piles"
            )
        })
    }
}
