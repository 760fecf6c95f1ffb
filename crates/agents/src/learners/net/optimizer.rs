//! Mini-batch gradient descent by Adam (Kingma and Ba, 2015), and the revival of idle units.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use super::state::{NetLearner, Sample};
use crate::net::{Example, Gradient, NetSettings, Network, Tensor};
use games::error::Result;
use games::parallel::{self, Stop};
use games::rng::{Purpose, Rng};

/// A batch is summed in this many parts whatever the thread count, so that the sum is always the same.
const PARTS: usize = 8;
/// The decay rates of Adam's two moments.
const BETAS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
/// Of the heads, as a share of the learning rate. It lets a redundant unit fall idle.
const WEIGHT_DECAY: f32 = 0.01;
/// A smaller mean counts as 0, before it can decay into slow subnormal numbers.
const SMALLEST_MOMENT: f32 = 1e-30;
/// As a share of the learning rate. At the full rate, noise keeps upsetting the moves of rare positions.
const SETTLING_RATE: f32 = 0.1;
const STEPS_BETWEEN_REVIVALS: u64 = 100;
/// A unit is idle if it adds less to the value than this share of what the mean unit does.
const IDLE_SHARE: f32 = 0.05;

pub(super) struct Optimizer {
    seed: u64,
    settings: NetSettings,
    parts: Vec<Gradient>,
    drawn: Vec<usize>,
}

impl Optimizer {
    pub fn new(seed: u64, settings: NetSettings) -> Self {
        Self { seed, settings, parts: vec![Gradient::default(); PARTS], drawn: Vec::new() }
    }

    /// Takes the steps that the round's samples have earned, and returns the time of other threads.
    /// If it is stopped, nothing has changed.
    pub fn learn(&mut self, learner: &mut NetLearner, episodes: u64, stop: &Stop) -> Result<Duration> {
        let NetSettings { reuse, batch, replay: capacity, revive, settle_after, .. } = self.settings;
        let settling = settle_after > 0 && episodes > settle_after;
        let slowing = match self.settings.half_life {
            _ if !settling => 1.0,
            0 => SETTLING_RATE,
            half_life => libm::powf(0.5, (episodes - settle_after) as f32 / half_life as f32),
        };
        let rate = self.settings.learning_rate as f32 * slowing;
        let steps = (learner.progress.fresh as f64 * reuse / batch as f64).ceil() as u64;
        let expired = learner.replay.len().saturating_sub(capacity as usize);
        let (mut network, mut moments) = (Network::clone(&learner.network), learner.moments.clone());
        let mut helper_time = Duration::ZERO;
        for step in (learner.progress.steps + 1..).take(steps as usize) {
            stop.check()?;
            let mut rng = Rng::stream(self.seed, Purpose::Descent, step);
            self.drawn.clear();
            self.drawn.extend((0..batch).map(|_| expired + rng.below(learner.replay.len() - expired)));
            if let Some(own) = &network.own {
                let drawn = self.drawn.iter().map(|&place| &learner.replay[place]);
                let (positions, targets): (Vec<_>, Vec<_>) =
                    drawn.map(|sample| (sample.position.clone(), sample.value)).unzip();
                own.check().and_then(|()| own.model.update(&positions, &targets))?;
                continue;
            }
            helper_time += self.sum_gradient(&network, |place| &learner.replay[place], stop)?;
            self.step(&mut network, &mut moments, step, rate);
            if revive && !settling && step.is_multiple_of(STEPS_BETWEEN_REVIVALS) {
                revive_idle_units(&mut network, &self.parts[0].activity, &mut rng);
            }
        }
        if network.own.is_some() {
            network.renew();
        }
        (learner.network, learner.moments) = (Arc::new(network), moments);
        learner.progress.steps += steps;
        learner.replay.drain(..expired);
        Ok(helper_time)
    }

    /// Leaves the gradient of the drawn samples in the first part.
    fn sum_gradient<'a>(
        &mut self,
        network: &Network,
        sample: impl Fn(usize) -> &'a Sample + Sync,
        stop: &Stop,
    ) -> Result<Duration> {
        let drawn = &self.drawn;
        let helper_time = parallel::for_each_timed(&mut self.parts, |number, part| {
            part.clear(network);
            let samples = || drawn.iter().skip(number).step_by(PARTS).map(|&place| sample(place));
            // They lie all over the buffer. Touching them in one pass lets the CPU fetch them all at once.
            for Sample { position, value, policy } in samples() {
                black_box((position.piles().first().copied(), *value, policy.first().copied()));
            }
            for Sample { position, value, policy } in samples() {
                stop.check()?;
                part.add_example(network, &Example { position, value: *value, policy });
            }
            Ok(())
        })?;
        let (sum, others) = self.parts.split_at_mut(1);
        others.iter().for_each(|part| sum[0].add(part));
        sum[0].finish(network);
        Ok(helper_time)
    }

    fn step(&self, network: &mut Network, [means, squares]: &mut [Vec<f32>; 2], step: u64, rate: f32) {
        let pull = rate * self.settings.l1 as f32;
        let share = 1.0 / self.settings.batch as f32;
        let [mean_correction, square_correction] = BETAS.map(|beta| 1.0 - libm::powf(beta, step as f32));
        let step_size = rate * square_correction.sqrt() / mean_correction;
        let update_moment = |mean: &mut f32, beta: f32, latest: f32| {
            let moved = *mean + (1.0 - beta) * (latest - *mean);
            *mean = if moved.abs() < SMALLEST_MOMENT { 0.0 } else { moved };
        };
        network.edit(|shape, weights| {
            for head in [Tensor::Value, Tensor::Policy] {
                weights[shape.range(head)].iter_mut().for_each(|weight| *weight *= 1.0 - rate * WEIGHT_DECAY);
            }
            if pull > 0.0 {
                weights[shape.range(Tensor::Value)]
                    .iter_mut()
                    .for_each(|weight| *weight -= weight.clamp(-pull, pull));
            }
            for (((weight, sum), mean), square) in
                weights.iter_mut().zip(&self.parts[0].weights).zip(means).zip(squares)
            {
                let gradient = sum * share;
                update_moment(mean, BETAS[0], gradient);
                update_moment(square, BETAS[1], gradient * gradient);
                *weight -= step_size * *mean / (square.sqrt() + EPSILON);
            }
        });
    }
}

/// Gives each idle unit new random inputs and zero weights in the heads, so that it can take up a new feature.
pub fn revive_idle_units(network: &mut Network, activity: &[f32], rng: &mut Rng) {
    network.edit(|shape, weights| {
        let value_head = &weights[shape.range(Tensor::Value)];
        let uses: Vec<f32> =
            value_head.iter().zip(activity).map(|(weight, level)| weight.abs() * level).collect();
        let units = shape.width / shape.columns_of_a_unit();
        let use_of = |column: usize| uses.iter().skip(column % units).step_by(units).sum::<f32>();
        let least = IDLE_SHARE * uses.iter().sum::<f32>() / units as f32;
        let inputs = shape.unit_inputs();
        let fresh = shape.first_weights(rng);
        for unit in (0..shape.width).filter(|&unit| use_of(unit) < least) {
            let column = |tensor: &Tensor| shape.range(*tensor).skip(unit).step_by(shape.width);
            // The features are the last layer's, so only its rows are renewed.
            let rows_before = |tensor: &Tensor| {
                shape.dimensions(*tensor)[0] / shape.hidden_layers.max(1)
                    * shape.hidden_layers.saturating_sub(1)
            };
            inputs
                .iter()
                .flat_map(|tensor| column(tensor).skip(rows_before(tensor)))
                .for_each(|place| weights[place] = fresh[place]);
            [Tensor::Value, Tensor::Policy].iter().flat_map(column).for_each(|place| weights[place] = 0.0);
        }
    });
}
