//! A network's rounds: episodes are played with the same weights, and the network then learns from their samples.

use std::ops::Range;

use super::episode::{Episode, EpisodePlan};
use super::optimizer::Optimizer;
use super::state::NetLearner;
use super::{by_search, by_values};
use crate::config::Config;
use crate::ensemble::Vote;
use crate::learners::conditions::Conditions;
use crate::learners::learner::{Learner, Played, SelfPlay};
use crate::net::{Head, Puct};
use games::Reach;
use games::error::Result;
use games::parallel::{self, Stop, Workers};

/// A value has predicted its target if it is on the same side of 0 and this near.
const PREDICTED_WITHIN: f32 = 0.5;

pub(crate) struct NetPlay {
    plan: EpisodePlan,
    searches: Workers<(Puct, Vote)>,
    optimizer: Optimizer,
}

impl NetPlay {
    pub fn new(config: &Config) -> Self {
        let (seed, settings, plan) = (config.seed, config.net, EpisodePlan::new(config));
        Self {
            plan,
            searches: Workers::new((Puct::new(&settings), config.vote())),
            optimizer: Optimizer::new(seed, settings),
        }
    }
}

impl SelfPlay for NetPlay {
    /// The network learns only at the end of a round.
    fn advance(
        &mut self,
        learner: &mut dyn Learner,
        wanted: Range<u64>,
        conditions: &Conditions,
        stop: &Stop,
    ) -> Result<Played> {
        let learner = learner.downcast_mut::<NetLearner>().expect("the learner that made this");
        let (plan, first) = (&self.plan, wanted.start);
        let round_end = (first + 1).next_multiple_of(plan.round_size);
        let mut episodes = vec![Episode::default(); (wanted.end.min(round_end) - first) as usize];
        let reach = Reach::new(&plan.game);
        let helper_time = parallel::for_each_timed(&mut episodes, |number, episode| {
            let (seat, network) =
                (plan.seat(first + number as u64, learner, &reach, conditions, stop), &*learner.network);
            let play = |(puct, vote): &mut (Puct, Vote)| match plan.settings.head {
                Head::Policy => by_search::play(seat, network, puct, vote),
                Head::Value => by_values::play(seat, network, vote),
            };
            self.searches.with(play).map(|played| *episode = played)
        })?;
        let mut played = Played { helper_time, closes_round: wanted.end >= round_end, ..Played::default() };
        let (progress_before, samples_before) = (learner.progress, learner.replay.len());
        for (sample, guess) in episodes.iter_mut().flat_map(|episode| episode.samples.drain(..)) {
            let predicted = guess * sample.value > 0.0 && (guess - sample.value).abs() < PREDICTED_WITHIN;
            learner.progress.fresh += 1;
            learner.progress.predicted += u64::from(predicted);
            learner.replay.push_back(sample);
        }
        if played.closes_round {
            played.helper_time += self.optimizer.learn(learner, round_end, stop).inspect_err(|_| {
                learner.progress = progress_before;
                learner.replay.truncate(samples_before);
            })?;
            plan.close_round(&mut learner.progress);
        }
        episodes.iter().for_each(|episode| played.add(&episode.played));
        Ok(played)
    }
}
