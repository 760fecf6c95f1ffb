//! The piles' vectors are summed, and go through layers of rectified units.

use super::architecture::{Backward, PileVectors, Trunk, Weights};
use super::settings::NetSettings;
use super::shape::Tensor;
use super::vector::{add_scaled, dot};
use crate::simd;

pub(super) struct Mlp;

impl Trunk for Mlp {
    fn hidden_layers(&self, settings: &NetSettings) -> usize {
        settings.depth as usize - 1
    }

    fn first_pile_weight(&self) -> f32 {
        0.0
    }

    fn unit_inputs(&self) -> &'static [Tensor] {
        &[Tensor::Hidden, Tensor::HiddenBias]
    }

    /// `inputs` gets that of each hidden layer in turn, before it is rectified.
    fn forward(&self, network: Weights, piles: PileVectors, inputs: &mut Vec<f32>, features: &mut [f32]) {
        simd::widest(
            #[inline(always)]
            || {
                features.copy_from_slice(network.row(Tensor::PooledBias, 0));
                for vector in piles.iter() {
                    add_scaled(features, 1.0, vector);
                }
                inputs.clear();
                for layer in 0..network.shape.hidden_layers {
                    let first = inputs.len();
                    inputs.extend_from_slice(features);
                    features.copy_from_slice(network.row(Tensor::HiddenBias, layer));
                    for (row, &level) in
                        inputs.iter().enumerate().skip(first).filter(|(_, level)| **level > 0.0)
                    {
                        add_scaled(features, level, network.row(Tensor::Hidden, row));
                    }
                }
                features.iter_mut().for_each(|feature| *feature = feature.max(0.0));
            },
        );
    }

    fn backward(
        &self,
        network: Weights,
        piles: PileVectors,
        [inputs, features]: [&[f32]; 2],
        gradient: Backward,
    ) {
        let (Backward { signal, weights, vectors, scratch: below }, shape) = (gradient, network.shape);
        simd::widest(
            #[inline(always)]
            || {
                signal
                    .iter_mut()
                    .zip(features)
                    .filter(|(_, level)| **level == 0.0)
                    .for_each(|(slope, _)| *slope = 0.0);
                for (layer, inputs) in inputs.chunks_exact(shape.width).enumerate().rev() {
                    add_scaled(&mut weights[shape.row(Tensor::HiddenBias, layer)], 1.0, signal);
                    below.clear();
                    below.resize(shape.width, 0.0);
                    for (unit, &level) in inputs.iter().enumerate().filter(|(_, level)| **level > 0.0) {
                        let row = layer * shape.width + unit;
                        below[unit] = dot(signal, network.row(Tensor::Hidden, row));
                        add_scaled(&mut weights[shape.row(Tensor::Hidden, row)], level, signal);
                    }
                    std::mem::swap(signal, below);
                }
                add_scaled(&mut weights[shape.row(Tensor::PooledBias, 0)], 1.0, signal);
                for &start in piles.starts {
                    add_scaled(&mut vectors[start..], 1.0, signal);
                }
            },
        );
    }
}
