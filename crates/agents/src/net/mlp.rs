//! The piles' vectors are summed, and go through layers of rectified units.

use super::architecture::{Backward, PileVectors, Trunk, Weights};
use super::settings::NetSettings;
use super::shape::Tensor;
use super::vector::{add_active_rows, add_scaled, combine, dot};
use games::simd;

pub(super) struct Mlp;

impl Trunk for Mlp {
    fn hidden_layers(&self, settings: &NetSettings) -> usize {
        settings.depth as usize - 1
    }

    fn first_pile_weight(&self, _: usize, _: usize) -> [f32; 2] {
        [0.0, 0.5]
    }

    fn unit_inputs(&self) -> &'static [Tensor] {
        &[Tensor::Hidden, Tensor::HiddenBias]
    }

    fn forward(&self, network: Weights, piles: PileVectors, inputs: &mut Vec<f32>, features: &mut [f32]) {
        simd::widest(
            #[inline(always)]
            || {
                features.copy_from_slice(network.row(Tensor::PooledBias, 0));
                for vector in piles.iter() {
                    add_scaled(features, 1.0, vector);
                }
                layers_forward(network, inputs, features);
            },
        );
    }

    fn backward(&self, network: Weights, piles: PileVectors, forward: [&[f32]; 2], mut gradient: Backward) {
        simd::widest(
            #[inline(always)]
            || {
                layers_backward(network, forward, &mut gradient);
                add_scaled(
                    &mut gradient.weights[network.shape.row(Tensor::PooledBias, 0)],
                    1.0,
                    gradient.signal,
                );
                for &start in piles.starts {
                    add_scaled(&mut gradient.vectors[start..], 1.0, gradient.signal);
                }
            },
        );
    }
}

/// Takes `features` through the layers. `inputs` gets that of each in turn, before it is rectified.
#[inline(always)]
pub(super) fn layers_forward(network: Weights, inputs: &mut Vec<f32>, features: &mut [f32]) {
    let width = features.len();
    inputs.clear();
    for layer in 0..network.shape.hidden_layers {
        inputs.extend_from_slice(features);
        features.copy_from_slice(network.row(Tensor::HiddenBias, layer));
        let rows = &network.values[network.shape.row(Tensor::Hidden, layer * width).start..];
        add_active_rows(features, &inputs[layer * width..], rows);
    }
    features.iter_mut().for_each(|feature| *feature = feature.max(0.0));
}

/// Carries the signal back to the first layer's input.
#[inline(always)]
pub(super) fn layers_backward(network: Weights, [inputs, features]: [&[f32]; 2], gradient: &mut Backward) {
    let (Backward { signal, weights, scratch: below, .. }, shape) = (gradient, network.shape);
    combine(signal, features, |slope, level| if level == 0.0 { 0.0 } else { slope });
    for (layer, inputs) in inputs.chunks_exact(shape.width).enumerate().rev() {
        add_scaled(&mut weights[shape.row(Tensor::HiddenBias, layer)], 1.0, signal);
        below.clear();
        below.resize(shape.width, 0.0);
        for (unit, &level) in inputs.iter().enumerate().filter(|(_, level)| **level > 0.0) {
            let row = layer * shape.width + unit;
            below[unit] = dot(signal, network.row(Tensor::Hidden, row));
            add_scaled(&mut weights[shape.row(Tensor::Hidden, row)], level, signal);
        }
        std::mem::swap(*signal, *below);
    }
}
