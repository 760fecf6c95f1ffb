//! Product pooling: each pile's vector goes through a cosine, and the vectors are multiplied.

use std::f32::consts::FRAC_PI_2;

use super::architecture::{Backward, PileVectors, Trunk, Weights};
use super::settings::NetSettings;
use super::shape::Tensor;
use super::vector::{add_scaled, dot, multiply, product_of};
use games::simd;

pub(super) struct Product;

impl Trunk for Product {
    fn hidden_layers(&self, _: &NetSettings) -> usize {
        0
    }

    /// Around a cosine's zero, where its slope is steepest.
    fn first_pile_weight(&self, _: usize, _: usize) -> [f32; 2] {
        [FRAC_PI_2, 0.5]
    }

    fn unit_inputs(&self) -> &'static [Tensor] {
        &[Tensor::Piles]
    }

    fn activate(&self, angles: &mut [f32]) {
        angles.iter_mut().for_each(|angle| *angle = libm::cosf(*angle));
    }

    fn through_activation(&self, slopes: &mut [f32], angles: &[f32]) {
        slopes.iter_mut().zip(angles).for_each(|(slope, &angle)| *slope *= -libm::sinf(angle));
    }

    fn forward(&self, _: Weights, piles: PileVectors, _: &mut Vec<f32>, features: &mut [f32]) {
        simd::widest(
            #[inline(always)]
            || product_of(features, piles.iter()),
        );
    }

    fn is_incremental(&self) -> bool {
        true
    }

    /// The value is linear in the added pile's vector.
    fn values_beside(
        &self,
        network: Weights,
        [rest, added]: [PileVectors; 2],
        [head, ..]: &mut [Vec<f32>; 3],
        values: &mut Vec<f32>,
    ) {
        head.resize(rest.width, 0.0);
        simd::widest(
            #[inline(always)]
            || {
                product_of(head, rest.iter().chain([network.row(Tensor::Value, 0)]));
                for vector in added.iter() {
                    values.push(dot(head, vector));
                }
            },
        );
    }

    /// A factor's gradient is the product of the others: of those before it, times those after it.
    fn backward(&self, _: Weights, piles: PileVectors, _: [&[f32]; 2], gradient: Backward) {
        let (Backward { signal, vectors, scratch: before, .. }, width) = (gradient, piles.width);
        before.clear();
        before.resize(width, 1.0);
        simd::widest(
            #[inline(always)]
            || {
                for vector in piles.iter() {
                    let last = before.len() - width;
                    before.extend_from_within(last..);
                    multiply(&mut before[last + width..], vector);
                }
                for (&start, before) in piles.starts.iter().zip(before.chunks_exact_mut(width)).rev() {
                    multiply(before, signal);
                    add_scaled(&mut vectors[start..][..width], 1.0, before);
                    multiply(signal, &piles.all[start..][..width]);
                }
            },
        );
    }
}
