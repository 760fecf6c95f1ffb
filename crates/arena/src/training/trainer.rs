//! Takes turns between self-play and measuring.

use std::time::Instant;

use super::convergence;
use super::costs::{Cost, Costs};
use super::measure::Measurer;
use super::rounds::Rounds;
use super::schedule::{Schedule, next_threshold};
use crate::brain::Brain;
use games::agent::Agent;
use games::clock::Stopwatch;
use games::error::Result;
use games::parallel::Stop;

pub struct Trainer {
    pub brain: Brain,
    pub costs: Costs,
    rounds: Rounds,
    measurer: Measurer,
    second_measurer: Option<Measurer>,
    schedule: Schedule,
    /// Whether the current episode count has had its measurement or check, if one was due.
    observed: bool,
}

impl Trainer {
    /// `opponent` is the agent that `training.opponent` names, if it names one.
    pub fn resume(mut brain: Brain, mut costs: Costs, opponent: Option<Box<dyn Agent>>) -> Result<Self> {
        brain.config.check()?;
        // The last measurement may exist only because the run ended there. If so, it does not come back.
        let episodes = brain.totals.episodes;
        brain.history.retain(|row| row.episodes < episodes);
        brain
            .second_learner
            .iter_mut()
            .for_each(|second| second.history.retain(|row| row.episodes < episodes));
        brain.self_test.failing_at_end = None;
        costs.measured.retain(|cost| cost.episodes < episodes);
        let config = &brain.config;
        let (measurer, rounds, schedule) =
            (Measurer::new(&brain)?, Rounds::new(&brain, opponent)?, Schedule::new(config));
        let second_measurer =
            brain.second_learner.as_ref().map(|second| Measurer::new(second)).transpose()?;
        Ok(Self { brain, costs, rounds, measurer, second_measurer, schedule, observed: false })
    }

    /// Does a short stretch of work, and says whether there is more. A stop leaves a brain to resume from.
    pub fn step(&mut self, stop: &Stop) -> Result<bool> {
        let has_more = self.step_within(u64::MAX, stop)?;
        let mut learners = [&self.brain].into_iter().chain(self.brain.second_learner.as_deref());
        learners.try_for_each(|brain| brain.learner.values().check()).map(|()| has_more)
    }

    /// A step that goes no further than episode `pause`.
    pub fn step_within(&mut self, pause: u64, stop: &Stop) -> Result<bool> {
        let (episodes, began) = (self.brain.totals.episodes, Instant::now());
        if !self.observed {
            self.observe(stop)?;
            self.observed = true;
            self.costs.measuring_wall_seconds += began.elapsed().as_secs_f64();
            return Ok(self.brain.converged().is_none());
        }
        if self.brain.converged().is_some() {
            return Ok(false);
        }
        let config = &self.brain.config;
        let next_test =
            config.training.episodes.unwrap_or_else(|| convergence::test_from(config, episodes + 1));
        let until =
            self.schedule.next_pause(episodes, self.next_threshold().is_some()).min(next_test).min(pause);
        let mut unrecorded = Cost::default();
        let played = self.rounds.advance(
            &mut self.brain,
            until,
            self.costs.total.as_mut().unwrap_or(&mut unrecorded),
            stop,
        );
        // A turn can pass with no episode, on a busy machine or at a stop, and must not add a row.
        self.observed = self.brain.totals.episodes == episodes;
        self.costs.training_wall_seconds += began.elapsed().as_secs_f64();
        played.map(|()| true)
    }

    pub fn finish(&mut self, stop: &Stop) -> Result<()> {
        while self.step(stop)? {}
        Ok(())
    }

    /// Whether any measurement that was due at this episode has been taken.
    pub fn is_observed(&self) -> bool {
        self.observed
    }

    /// The brain of a run that ended here. It shares the learned values, so it should be dropped before the next step.
    pub fn snapshot(&mut self, stop: &Stop) -> Result<Brain> {
        let (began, mut snapshot) = (Instant::now(), self.brain.clone());
        if snapshot.converged().is_some() {
            return Ok(snapshot);
        }
        let end = |brain: &mut Brain, measurer: &Measurer| {
            let episodes = brain.totals.episodes;
            brain.config.training.episodes = Some(episodes);
            brain.history.retain(|row| row.episodes < episodes);
            let measurement = measurer.measure(brain, true, stop)?;
            brain.history.push(measurement);
            Result::<()>::Ok(())
        };
        end(&mut snapshot, &self.measurer)?;
        snapshot.self_test = convergence::test(&snapshot, &self.rounds, stop)?;
        if let Some((second, measurer)) = snapshot.second_learner.as_mut().zip(self.second_measurer.as_ref())
        {
            end(second, measurer)?;
        }
        self.costs.measuring_wall_seconds += began.elapsed().as_secs_f64();
        Ok(snapshot)
    }

    fn next_threshold(&self) -> Option<f64> {
        next_threshold(&self.brain.config, &self.brain.history)
    }

    /// Takes any test of convergence that is due. Measures on schedule, at the end, and when a check finds that a
    /// threshold has been reached.
    fn observe(&mut self, stop: &Stop) -> Result<()> {
        let (episodes, clock) = (self.brain.totals.episodes, Stopwatch::of_thread());
        let self_test = convergence::test(&self.brain, &self.rounds, stop)?;
        // A run that ends by its own test pays for that test.
        if let Some(total) =
            self.costs.total.as_mut().filter(|_| self.brain.config.training.episodes.is_none())
        {
            total.cpu_seconds += clock.elapsed().as_secs_f64();
        }
        let is_last = self_test.converged().is_some();
        let has_crossed = match self
            .next_threshold()
            .filter(|_| !is_last && self.schedule.check_from(episodes) == episodes)
        {
            Some(threshold) => self.measurer.learned.reaches(self.brain.learner.values(), threshold, stop)?,
            None => false,
        };
        if is_last || has_crossed || self.schedule.measurement_from(episodes) == episodes {
            let measurement = self.measurer.measure(&self.brain, is_last || has_crossed, stop)?;
            if let Some((measurer, second)) =
                self.second_measurer.as_ref().zip(self.brain.second_learner.as_mut())
            {
                let measurement = measurer.measure(second, is_last, stop)?;
                second.history.push(measurement);
            }
            self.brain.history.push(measurement);
            self.costs.measured.extend(self.costs.total.map(|total| Cost { episodes, ..total }));
        }
        self.brain.self_test = self_test;
        Ok(())
    }
}
