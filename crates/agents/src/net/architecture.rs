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
    /// The piles themselves.
    pub sizes: &'a [u64],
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

    /// How many of the features make one unit. They lie evenly apart, and are revived together.
    fn columns_of_a_unit(&self) -> usize {
        1
    }

    /// What a column of the piles' weights starts around, and how far from that.
    fn first_pile_weight(&self, column: usize, width: usize) -> [f32; 2];

    /// The tensors that feed a unit of the features, which are drawn anew when it is revived.
    fn unit_inputs(&self) -> &'static [Tensor];

    /// Turns the sum of the rows that a pile switches on into its vector.
    fn activate(&self, _sums: &mut [f32]) {}

    /// Turns a gradient by that vector into one by the sum.
    fn through_activation(&self, _slopes: &mut [f32], _sums: &[f32]) {}

    /// Fills `features`, and keeps in `inputs` what the way back needs.
    fn forward(&self, network: Weights, piles: PileVectors, inputs: &mut Vec<f32>, features: &mut [f32]);

    /// `forward` has the inputs and the features that [`Trunk::forward`] left.
    fn backward(&self, network: Weights, piles: PileVectors, forward: [&[f32]; 2], gradient: Backward);

    /// Whether it has [`Trunk::values_beside`].
    fn is_incremental(&self) -> bool {
        false
    }

    /// Given some piles and some to add, appends the value without its bias of the first with each one of the second.
    fn values_beside(
        &self,
        _: Weights,
        _piles: [PileVectors; 2],
        _scratch: &mut [Vec<f32>; 3],
        _values: &mut Vec<f32>,
    ) {
    }
}
