//! Play in rounds. The episodes of a round play in parallel against the same learned values, each on its own
//! random stream, and are then learned from in order. So the thread count changes nothing.

use std::time::{Duration, Instant};

use super::costs::Cost;
use crate::brain::Brain;
use agents::learners::SelfPlay;
use agents::learners::conditions::Conditions;
use games::agent::Agent;
use games::clock::Stopwatch;
use games::error::Result;
use games::parallel::{Stop, Workers};

/// How long to play before the caller gets a turn to show progress or save.
const TURN: Duration = Duration::from_millis(50);

type Opponents = Workers<Box<dyn Agent>>;

pub struct Rounds {
    own: Box<dyn SelfPlay>,
    of_second_learner: Option<Box<dyn SelfPlay>>,
    /// An opponent that does not learn.
    opponent: Option<Opponents>,
}

impl Rounds {
    /// `opponent` is the agent that `training.opponent` names, if it names one.
    pub fn new(brain: &Brain, opponent: Option<Box<dyn Agent>>) -> Result<Self> {
        let self_play = |brain: &Brain| brain.learner.self_play(&brain.config);
        Ok(Self {
            own: self_play(brain)?,
            of_second_learner: brain.second_learner.as_deref().map(self_play).transpose()?,
            opponent: opponent.map(Workers::new),
        })
    }

    /// How many positions the learner has yet to prove, if it keeps proofs.
    pub fn unproved(&self, brain: &Brain) -> Option<u64> {
        self.own.unproved(&*brain.learner)
    }

    /// Plays toward `until` episodes for about a [`TURN`], and adds to `cost`. If it is stopped, `brain`
    /// is as the last whole step left it.
    pub fn advance(&mut self, brain: &mut Brain, until: u64, cost: &mut Cost, stop: &Stop) -> Result<()> {
        let (began, cpu) = (Instant::now(), Stopwatch::of_thread());
        let mut result = Ok(());
        let ends_when_proved = brain.config.training.episodes.is_none();
        while result.is_ok() && brain.totals.episodes < until && began.elapsed() < TURN {
            if ends_when_proved && self.unproved(brain) == Some(0) {
                break;
            }
            result = self.advance_within_round(brain, until, cost, stop);
        }
        cost.episodes = brain.totals.episodes;
        cost.cpu_seconds += cpu.elapsed().as_secs_f64();
        result
    }

    fn advance_within_round(
        &mut self,
        brain: &mut Brain,
        until: u64,
        cost: &mut Cost,
        stop: &Stop,
    ) -> Result<()> {
        let Some((seconds_play, second)) =
            self.of_second_learner.as_mut().zip(brain.second_learner.as_deref())
        else {
            return play(&mut *self.own, brain, self.opponent.as_ref(), until, cost, stop);
        };
        let [first_as_opponent, second_as_opponent] = [&*brain, second].map(|brain| {
            let learner = brain.learner.voter_at_round_start(&brain.config);
            Opponents::new(Box::new(brain.ensemble(brain.config.vote(), learner)))
        });
        play(&mut *self.own, brain, Some(&second_as_opponent), until, cost, stop)?;
        let second = brain.second_learner.as_mut().expect("it was there a moment ago");
        // It may not stop now, or the two would be out of step.
        play(&mut **seconds_play, second, Some(&first_as_opponent), until, cost, &Stop::default())
    }
}

fn play(
    self_play: &mut dyn SelfPlay,
    Brain { config, learner, totals, weights, .. }: &mut Brain,
    opponent: Option<&Opponents>,
    until: u64,
    cost: &mut Cost,
    stop: &Stop,
) -> Result<()> {
    let conditions =
        Conditions { seed: config.seed, opponent, weights: weights.map(|weights| weights.shares) };
    let played = self_play.advance(&mut **learner, totals.episodes..until, &conditions, stop)?;
    totals.episodes += played.episodes;
    totals.moves += played.moves;
    totals.mcts_nodes += played.tree_nodes;
    cost.minimax_nodes += played.minimax_nodes;
    cost.cpu_seconds += played.helper_time.as_secs_f64();
    weights.iter_mut().for_each(|weights| weights.record(played.leads, played.closes_round));
    Ok(())
}
