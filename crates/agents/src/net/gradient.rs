//! The loss and its gradient, by hand-written backpropagation.
//!
//! The loss of an example is `(value - target)² / 2 + POLICY_WEIGHT × cross-entropy of the policy`. With no policy
//! it is a squared hinge: a value that is past its target of ±1 costs nothing.

use super::architecture::Backward;
use super::network::{Network, Pass};
use super::settings::Head;
use super::shape::{Shape, Tensor};
use super::vector::{add_scaled, softmax};
use games::Position;
use games::simd;

/// The policy has many more outputs than the value, and at full weight would crowd it out of the trunk.
pub(super) const POLICY_WEIGHT: f32 = 0.1;

/// A position with what the heads should say of it.
pub(crate) struct Example<'a> {
    pub position: &'a Position,
    pub value: f32,
    /// A probability for each legal move.
    pub policy: &'a [f32],
}

/// Sums over examples.
#[derive(Clone, Default)]
pub(crate) struct Gradient {
    /// By weight. The part for the piles is filled in by [`Gradient::finish`].
    pub weights: Vec<f32>,
    /// By entry of the piles' vectors, which many examples share.
    vectors: Vec<f32>,
    /// Each feature's magnitude.
    pub activity: Vec<f32>,

    pass: Pass,
    prior: Vec<f32>,
    /// The gradient at the layer that backpropagation has reached.
    signal: Vec<f32>,
    scratch: Vec<f32>,
}

impl Gradient {
    pub fn clear(&mut self, network: &Network) {
        let lengths = [network.weights.len(), network.vectors.len(), network.shape.width];
        for (sums, length) in
            [&mut self.weights, &mut self.vectors, &mut self.activity].into_iter().zip(lengths)
        {
            sums.clear();
            sums.resize(length, 0.0);
        }
    }

    /// The example must be a position of the network's own board.
    pub fn add_example(&mut self, network: &Network, example: &Example) {
        let error = network.raw_value(example.position, &mut self.pass) - example.value;
        self.activity.iter_mut().zip(&self.pass.features).for_each(|(sum, feature)| *sum += feature.abs());
        if network.shape.head == Head::Policy {
            network.logits(network.game.rules(), example.position, &mut self.pass, &mut self.prior);
            softmax(&mut self.prior);
        } else if error * example.value >= 0.0 {
            return;
        }
        simd::widest(
            #[inline(always)]
            || self.through_heads(network, example, error),
        );
        self.through_trunk(network, example.position);
    }

    fn through_trunk(&mut self, network: &Network, position: &Position) {
        let (Self { signal, weights, vectors, scratch, pass, .. }, shape) = (self, &network.shape);
        let (trunk, piles) =
            (shape.architecture.trunk(), network.pile_vectors(position.piles(), &pass.starts, &pass.vectors));
        if shape.features == 0 {
            return trunk.backward(
                network.all_weights(),
                piles,
                [&pass.inputs, &pass.features],
                Backward { signal, weights, vectors, scratch },
            );
        }
        // These vectors are the example's own, so their gradient goes on to the weights at once.
        let vectors = &mut vec![0.0; pass.vectors.len()];
        trunk.backward(
            network.all_weights(),
            piles,
            [&pass.inputs, &pass.features],
            Backward { signal, weights, vectors, scratch },
        );
        through_activation(shape, vectors, &pass.sums);
        for (component, slopes) in position.components().iter().zip(vectors.chunks_exact(shape.width)) {
            shape.for_each_feature(component, |row, level| {
                add_scaled(&mut weights[shape.row(Tensor::Piles, row)], level, slopes)
            });
        }
    }

    #[inline(always)]
    fn through_heads(&mut self, network: &Network, example: &Example, error: f32) {
        let shape = &network.shape;
        self.signal.clear();
        self.signal.resize(shape.width, 0.0);
        self.through_head(network, [Tensor::Value, Tensor::ValueBias], 0, error);
        self.prior
            .iter_mut()
            .zip(example.policy)
            .for_each(|(slope, target)| *slope = POLICY_WEIGHT * (*slope - target));
        self.pass.policy.sum_by_row(&mut self.prior);
        for place in 0..self.prior.len() {
            if let Some(row) = self.pass.policy.rows[place] {
                self.through_head(network, [Tensor::Policy, Tensor::PolicyBias], row, self.prior[place]);
            }
        }
    }

    #[inline(always)]
    fn through_head(&mut self, network: &Network, [head, bias]: [Tensor; 2], row: usize, slope: f32) {
        add_scaled(&mut self.signal, slope, network.row(head, row));
        add_scaled(&mut self.weights[network.shape.row(head, row)], slope, &self.pass.features);
        self.weights[network.shape.range(bias).start + row] += slope;
    }

    pub fn add(&mut self, other: &Self) {
        add_scaled(&mut self.weights, 1.0, &other.weights);
        add_scaled(&mut self.vectors, 1.0, &other.vectors);
        add_scaled(&mut self.activity, 1.0, &other.activity);
    }

    /// Carries the gradient of the piles' vectors back to their weights. Call it once, after the last example.
    pub fn finish(&mut self, network: &Network) {
        let shape = &network.shape;
        through_activation(shape, &mut self.vectors, &network.pile_sums());
        for (size, slopes) in self.vectors.chunks_exact(shape.width).enumerate().skip(1) {
            for row in shape.inputs(size) {
                add_scaled(&mut self.weights[shape.row(Tensor::Piles, row)], 1.0, slopes);
            }
        }
    }
}

fn through_activation(shape: &Shape, slopes: &mut [f32], sums: &[f32]) {
    for (slopes, sum) in slopes.chunks_exact_mut(shape.width).zip(sums.chunks_exact(shape.width)) {
        shape.architecture.trunk().through_activation(slopes, sum);
    }
}
