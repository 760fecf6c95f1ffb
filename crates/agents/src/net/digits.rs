//! Shared digits: the piles' binary digits are pooled at each place, with one set of weights for all the places.
//!
//! The digit 1 has a vector of complex numbers `z`, and a place where `c` piles have that digit gives `1 - Re z^c`. The
//! layers read that of the units' place, and the largest over the other places. So a pile of any size has a meaning.
//! This is a strong hint: it is the form of the laws of Nim and of Moore's Nim, with their moduli left to be found.

use std::f32::consts::PI;

use super::architecture::{Backward, PileVectors, Trunk, Weights};
use super::complex::{Complex, PLAIN};
use super::mlp::{self, Mlp};
use super::settings::NetSettings;
use super::shape::Tensor;
use super::vector::{add_scaled, combine, dot, multiply_complex, set_to_one};
use games::simd;

pub(super) struct Digits;

/// For each binary place up to the largest pile's, how many piles have a 1 there.
struct Counts {
    by_place: [usize; u64::BITS as usize],
    places: usize,
}

impl Counts {
    #[inline(always)]
    fn of(piles: &[u64]) -> Self {
        let places = (u64::BITS - piles.iter().fold(1, |all, pile| all | pile).leading_zeros()) as usize;
        let mut by_place = [0; _];
        for (place, count) in by_place[..places].iter_mut().enumerate() {
            *count = piles.iter().map(|pile| (pile >> place & 1) as usize).sum();
        }
        Self { by_place, places }
    }

    /// Sets `powers` to those of the digit's vector, from the 0th to one past the largest count.
    #[inline(always)]
    fn list_powers(&self, piles: PileVectors, powers: &mut Vec<f32>) {
        let width = piles.width;
        powers.resize(width, 0.0);
        set_to_one(powers);
        for last in 0..=self.by_place[..self.places].iter().copied().max().unwrap_or(0) {
            powers.extend_from_within(last * width..);
            multiply_complex(&mut powers[(last + 1) * width..], &piles.all[width..][..width], PLAIN);
        }
    }

    /// The input of the layers, for these piles and one more of `added` sticks.
    #[inline(always)]
    fn pool(&self, network: Weights, powers: &[f32], added: u64, pooled: &mut [f32]) {
        let width = pooled.len();
        let power = |place: usize| &powers[(self.by_place[place] + (added >> place & 1) as usize) * width..];
        let (higher, lowest) = pooled.split_at_mut(width / 2);
        higher.fill(1.0);
        for place in 1..self.places.max((u64::BITS - added.leading_zeros()) as usize) {
            combine(higher, power(place), |least, real| if real < least { real } else { least });
        }
        combine(lowest, power(0), |_, real| real);
        combine(pooled, network.row(Tensor::PooledBias, 0), |real, bias| 1.0 - real + bias);
    }
}

impl Trunk for Digits {
    fn hidden_layers(&self, settings: &NetSettings) -> usize {
        Mlp.hidden_layers(settings)
    }

    /// The numbers start near the unit circle, so that their powers do not vanish.
    fn first_pile_weight(&self, column: usize, width: usize) -> [f32; 2] {
        [0.0, if column < width / 2 { 0.5 } else { PI }]
    }

    fn unit_inputs(&self) -> &'static [Tensor] {
        Mlp.unit_inputs()
    }

    fn activate(&self, sums: &mut [f32]) {
        Complex.activate(sums);
    }

    fn through_activation(&self, slopes: &mut [f32], sums: &[f32]) {
        Complex.through_activation(slopes, sums);
    }

    fn forward(&self, network: Weights, piles: PileVectors, inputs: &mut Vec<f32>, features: &mut [f32]) {
        simd::widest(
            #[inline(always)]
            || {
                let counts = Counts::of(piles.sizes);
                counts.list_powers(piles, inputs);
                counts.pool(network, inputs, 0, features);
                mlp::layers_forward(network, inputs, features);
            },
        );
    }

    fn backward(&self, network: Weights, piles: PileVectors, forward: [&[f32]; 2], mut gradient: Backward) {
        simd::widest(
            #[inline(always)]
            || mlp::layers_backward(network, forward, &mut gradient),
        );
        let (Backward { signal, weights, vectors, scratch: powers }, width) = (gradient, piles.width);
        add_scaled(&mut weights[network.shape.row(Tensor::PooledBias, 0)], 1.0, signal);
        let counts = Counts::of(piles.sizes);
        counts.list_powers(piles, powers);
        let (half, higher) = (width / 2, &counts.by_place[1..counts.places]);
        for unit in 0..half {
            let real = |count: usize| powers[count * width + unit];
            let chosen =
                higher.iter().fold(0, |best, &count| if real(count) < real(best) { count } else { best });
            for (count, slope) in [(chosen, signal[unit]), (counts.by_place[0], signal[half + unit])] {
                // The derivative of z^c is c z^(c-1).
                let below = count.saturating_sub(1) * width + unit;
                vectors[width + unit] -= slope * count as f32 * powers[below];
                vectors[width + half + unit] += slope * count as f32 * powers[below + half];
            }
        }
    }

    fn is_incremental(&self) -> bool {
        true
    }

    fn values_beside(
        &self,
        network: Weights,
        [rest, added]: [PileVectors; 2],
        [powers, inputs, features]: &mut [Vec<f32>; 3],
        values: &mut Vec<f32>,
    ) {
        features.resize(rest.width, 0.0);
        simd::widest(
            #[inline(always)]
            || {
                let counts = Counts::of(rest.sizes);
                counts.list_powers(rest, powers);
                for &size in added.sizes {
                    counts.pool(network, powers, size, features);
                    mlp::layers_forward(network, inputs, features);
                    values.push(dot(features, network.row(Tensor::Value, 0)));
                }
            },
        );
    }
}
