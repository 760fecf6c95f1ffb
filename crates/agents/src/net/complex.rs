//! Complex pooling: each pile's vector is complex numbers `cos(a) e^(iθ)`, and the vectors are multiplied.
//!
//! A real product holds only parity. A complex one can return to 1 after any number of piles. A vector has its real
//! parts in its first half, and its imaginary parts in its second. The heads read only the real parts of the product:
//! with the others, networks fitted their own board by a phase that counts the piles, and were wrong on more piles.

use std::f32::consts::{FRAC_PI_2, PI};

use super::architecture::{Backward, PileVectors, Trunk, Weights};
use super::settings::NetSettings;
use super::shape::Tensor;
use super::vector::{add_scaled, dot, multiply_complex, set_to_one};
use games::simd;

pub(super) struct Complex;

/// The sign that makes [`multiply_complex`] take its factor as it is, and as its conjugate.
pub(super) const PLAIN: f32 = 1.0;
const CONJUGATE: f32 = -1.0;

impl Trunk for Complex {
    fn hidden_layers(&self, _: &NetSettings) -> usize {
        0
    }

    fn columns_of_a_unit(&self) -> usize {
        2
    }

    fn first_pile_weight(&self, column: usize, width: usize) -> [f32; 2] {
        if column < width / 2 { [FRAC_PI_2, 0.5] } else { [0.0, PI] }
    }

    fn unit_inputs(&self) -> &'static [Tensor] {
        &[Tensor::Piles]
    }

    fn activate(&self, sums: &mut [f32]) {
        let (sizes, angles) = sums.split_at_mut(sums.len() / 2);
        for (size, angle) in sizes.iter_mut().zip(angles) {
            let (modulus, (sine, cosine)) = (libm::cosf(*size), libm::sincosf(*angle));
            (*size, *angle) = (modulus * cosine, modulus * sine);
        }
    }

    fn through_activation(&self, slopes: &mut [f32], sums: &[f32]) {
        let ((reals, imaginaries), (sizes, angles)) =
            (slopes.split_at_mut(sums.len() / 2), sums.split_at(sums.len() / 2));
        for ((real, imaginary), (&size, &angle)) in
            reals.iter_mut().zip(imaginaries).zip(sizes.iter().zip(angles))
        {
            let ((shrinking, modulus), (sine, cosine)) = (libm::sincosf(size), libm::sincosf(angle));
            (*real, *imaginary) = (
                -shrinking * (*real * cosine + *imaginary * sine),
                modulus * (*imaginary * cosine - *real * sine),
            );
        }
    }

    fn forward(&self, _: Weights, piles: PileVectors, _: &mut Vec<f32>, features: &mut [f32]) {
        simd::widest(
            #[inline(always)]
            || {
                set_to_one(features);
                for vector in piles.iter() {
                    multiply_complex(features, vector, PLAIN);
                }
                features[piles.width / 2..].fill(0.0);
            },
        );
    }

    /// A factor's gradient is the signal, times the conjugate of the product of the others.
    fn backward(&self, _: Weights, piles: PileVectors, _: [&[f32]; 2], gradient: Backward) {
        let (Backward { signal, vectors, scratch: before, .. }, width) = (gradient, piles.width);
        signal[width / 2..].fill(0.0);
        before.resize(width, 0.0);
        set_to_one(before);
        simd::widest(
            #[inline(always)]
            || {
                for vector in piles.iter() {
                    let last = before.len() - width;
                    before.extend_from_within(last..);
                    multiply_complex(&mut before[last + width..], vector, CONJUGATE);
                }
                for (&start, before) in piles.starts.iter().zip(before.chunks_exact_mut(width)).rev() {
                    multiply_complex(before, signal, PLAIN);
                    add_scaled(&mut vectors[start..][..width], 1.0, before);
                    multiply_complex(signal, &piles.all[start..][..width], CONJUGATE);
                }
            },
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
        head.clear();
        head.extend_from_slice(&network.row(Tensor::Value, 0)[..rest.width / 2]);
        head.resize(rest.width, 0.0);
        simd::widest(
            #[inline(always)]
            || {
                for vector in rest.iter() {
                    multiply_complex(head, vector, CONJUGATE);
                }
                for vector in added.iter() {
                    values.push(dot(head, vector));
                }
            },
        );
    }
}
