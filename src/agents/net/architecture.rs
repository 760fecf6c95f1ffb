//! What an architecture decides. Each is a file, a variant of `Architecture`, and an arm in `kinds.rs`.

use super::settings::NetSettings;
use super::shape::{Shape, Tensor};

/// The vectors of a position's piles, as places in one array.
#[derive(Clone, Copy)]
pub(super) struct PileVectors<'a> {
    pub all: &'a [f32],
    /// Where each pile's starts.
    pub starts: &'a [usize],
    pub width: usize,
}

impl<'a> PileVectors<'a> {
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = &'a [f32]> + Clone {
        self.starts.iter().map(move |&start| &self.all[start..][..self.width])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    pub shape: &'a Shape,
    pub values: &'a [f32],
}

impl<'a> Weights<'a> {
    #[inline(always)]
    pub fn row(self, tensor: Tensor, row: usize) -> &'a [f32] {
        &self.values[self.shape.row(tensor, row)]
    }
}

/// The gradient on its way back through a trunk.
pub(super) struct Backward<'a> {
    /// At the layer that has been reached, which is at first the features.
    pub signal: &'a mut Vec<f32>,
    pub weights: &'a mut [f32],
    /// In the places of [`PileVectors::all`].
    pub vectors: &'a mut [f32],
    pub scratch: &'a mut Vec<f32>,
}

/// The part of a network between its piles' vectors and its heads.
pub(super) trait Trunk {
    /// Those after the pooling.
    fn hidden_layers(&self, settings: &NetSettings) -> usize;

    /// What the piles' weights start around.
    fn first_pile_weight(&self) -> f32;

    /// The tensors that feed a unit of the features, which are drawn anew when it is revived.
    fn unit_inputs(&self) -> &'static [Tensor];

    /// Turns the sums of the rows that piles switch on into their vectors.
    fn activate(&self, _sums: &mut [f32]) {}

    /// Turns a gradient by those vectors into one by the sums.
    fn through_activation(&self, _slopes: &mut [f32], _sums: &[f32]) {}

    /// Fills `features`, and keeps in `inputs` what the way back needs.
    fn forward(&self, network: Weights, piles: PileVectors, inputs: &mut Vec<f32>, features: &mut [f32]);

    /// `forward` has the inputs and the features that [`Trunk::forward`] left.
    fn backward(&self, network: Weights, piles: PileVectors, forward: [&[f32]; 2], gradient: Backward);
}
