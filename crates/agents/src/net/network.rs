//! The network's weights, and its forward pass.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use super::architecture::{PileVectors, Weights};
use super::own_model::{OwnModel, ValueModel};
use super::policy_rows::PolicyRows;
use super::settings::{Head, NetSettings};
use super::shape::{Shape, Tensor};
use super::vector::{add_scaled, dot, softmax, squashed};
use crate::values::{OwnScorer, ValueFunction};
use games::agent::decision::maximum;
use games::error::Result;
use games::rng::Rng;
use games::simd;
use games::{Game, Position, Rules};

/// The score of a position's best move is its value, but at least this, so that the moves stay ranked.
const LOWEST_BEST_SCORE: f32 = -0.99;
/// A move whose logit is this far ahead is the only best one, however its score is rounded.
const CLEAR_LEAD: f32 = 0.01;

#[derive(Clone)]
pub struct Network {
    pub(super) game: Game,
    pub(super) shape: Shape,
    pub(super) weights: Vec<f32>,
    /// The vector of each pile size from 0, worked out from the weights whenever they change.
    pub(super) vectors: Vec<f32>,
    version: u64,
    /// The bits of each value of its own board that a look ahead has needed since the weights last changed, or 0.
    pub(super) known_values: Arc<OnceLock<Vec<AtomicU32>>>,
    /// If it is the user's, this gives its values, and it has no weights.
    pub own: Option<Arc<OwnModel>>,
}

/// The working memory of one pass through the network.
#[derive(Clone, Default)]
pub struct Pass {
    /// Where the vector of each of the position's piles starts.
    pub(super) starts: Vec<usize>,
    /// Where the network reads components by their features: those vectors, and the sums that they were made of.
    pub(super) vectors: Vec<f32>,
    pub(super) sums: Vec<f32>,
    /// What the architecture keeps for the way back.
    pub(super) inputs: Vec<f32>,
    pub(super) features: Vec<f32>,
    pub(super) policy: PolicyRows,
    /// For a look ahead: the piles that stay, and what each move leaves of the other.
    pub(super) piles: [Vec<u64>; 2],
    pub(super) scratch: [Vec<f32>; 3],
}

impl Network {
    /// `weights` must have the length that `shape` gives.
    pub fn new(game: &Game, shape: Shape, weights: Vec<f32>) -> Self {
        let mut network = Self {
            game: game.clone(),
            shape,
            weights,
            vectors: Vec::new(),
            version: 0,
            known_values: Arc::default(),
            own: None,
        };
        network.edit(|_, _| ());
        network
    }

    pub fn of_model(game: &Game, settings: &NetSettings, model: Box<dyn ValueModel>) -> Self {
        let (weights, vectors, version, known_values) = Default::default();
        let (shape, own) = (Shape::new(game, settings), Some(Arc::new(OwnModel::new(model.into(), game))));
        Self { game: game.clone(), shape, weights, vectors, version, known_values, own }
    }

    /// Forgets what the user's model said, once it has learned.
    pub fn renew(&mut self) {
        self.own = self.own.as_ref().map(|own| Arc::new(own.renewed()));
        self.version += 1;
    }

    pub fn untrained(game: &Game, settings: &NetSettings, rng: &mut Rng) -> Self {
        let shape = Shape::new(game, settings);
        let weights = shape.first_weights(rng);
        Self::new(game, shape, weights)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Those that the architecture has, each with its name and its dimensions.
    pub fn tensors(&self) -> impl Iterator<Item = (&'static str, [usize; 2], &[f32])> {
        let all = Tensor::ALL.map(|tensor| {
            (
                tensor.name(),
                self.shape.dimensions(tensor),
                self.weights.get(self.shape.range(tensor)).unwrap_or(&[]),
            )
        });
        all.into_iter().filter(|(.., values)| !values.is_empty())
    }

    pub fn edit(&mut self, change: impl FnOnce(&Shape, &mut [f32])) {
        change(&self.shape, &mut self.weights);
        self.version += 1;
        self.vectors = self.pile_sums();
        self.vectors
            .chunks_exact_mut(self.shape.width)
            .for_each(|sum| self.shape.architecture.trunk().activate(sum));
        self.known_values = Arc::default();
    }

    /// For each pile size from 0, the sum of the rows that its input switches on.
    pub(super) fn pile_sums(&self) -> Vec<f32> {
        let mut sums = vec![0.0; (self.shape.vectors + 1) * self.shape.width];
        for (size, sum) in sums.chunks_exact_mut(self.shape.width).enumerate().skip(1) {
            self.shape.inputs(size).for_each(|row| add_scaled(sum, 1.0, self.row(Tensor::Piles, row)));
        }
        sums
    }

    #[inline]
    pub(super) fn row(&self, tensor: Tensor, row: usize) -> &[f32] {
        &self.weights[self.shape.row(tensor, row)]
    }

    #[inline]
    pub(super) fn bias(&self, tensor: Tensor, row: usize) -> f32 {
        self.weights[self.shape.range(tensor).start + row]
    }

    #[inline]
    pub fn vector_of_size(&self, size: usize) -> &[f32] {
        &self.vectors[size * self.shape.width..][..self.shape.width]
    }

    /// What `position` is worth to its mover, before it is clamped. It leaves the features in `pass`.
    pub(super) fn raw_value(&self, position: &Position, pass: &mut Pass) -> f32 {
        let (shape, trunk) = (&self.shape, self.shape.architecture.trunk());
        let Pass { starts, vectors, sums, inputs, features, .. } = pass;
        starts.clear();
        if shape.features == 0 {
            shape.list_vectors(position.piles(), starts);
        } else {
            starts.extend((0..position.piles().len()).map(|pile| pile * shape.width));
            sums.clear();
            sums.resize(starts.len() * shape.width, 0.0);
            for (component, sum) in position.components().iter().zip(sums.chunks_exact_mut(shape.width)) {
                shape.for_each_feature(component, |row, level| {
                    add_scaled(sum, level, self.row(Tensor::Piles, row))
                });
            }
            vectors.clone_from(sums);
            vectors.chunks_exact_mut(shape.width).for_each(|sum| trunk.activate(sum));
        }
        features.resize(shape.width, 0.0);
        trunk.forward(
            self.all_weights(),
            self.pile_vectors(position.piles(), starts, vectors),
            inputs,
            features,
        );
        simd::widest(
            #[inline(always)]
            || dot(features, self.row(Tensor::Value, 0)),
        ) + self.bias(Tensor::ValueBias, 0)
    }

    #[inline]
    pub(super) fn all_weights(&self) -> Weights<'_> {
        Weights { shape: &self.shape, values: &self.weights }
    }

    #[inline]
    pub(super) fn pile_vectors<'a>(
        &'a self,
        sizes: &'a [u64],
        starts: &'a [usize],
        of_pass: &'a [f32],
    ) -> PileVectors<'a> {
        let all = if self.shape.features == 0 { &self.vectors } else { of_pass };
        PileVectors { all, starts, width: self.shape.width, sizes }
    }

    /// What an unfinished position is worth to its mover, from -1 to 1.
    pub fn value(&self, position: &Position, pass: &mut Pass) -> f32 {
        if let Some(own) = &self.own {
            return own.value(position);
        }
        let value = self.raw_value(position, pass);
        match self.shape.head {
            Head::Value => squashed(value),
            Head::Policy if value.is_nan() => 0.0,
            Head::Policy => value.clamp(-1.0, 1.0),
        }
    }

    /// The logit of each legal move, after [`Network::raw_value`] of the same position.
    pub(super) fn logits(&self, rules: &Rules, position: &Position, pass: &mut Pass, logits: &mut Vec<f32>) {
        self.shape.list_rows(rules, position, &mut pass.policy);
        logits.resize(pass.policy.rows.len(), 0.0);
        let [head, biases] =
            [Tensor::Policy, Tensor::PolicyBias].map(|tensor| &self.weights[self.shape.range(tensor)]);
        simd::widest(
            #[inline(always)]
            || {
                let (features, width) = (pass.features.as_slice(), pass.features.len());
                for (logit, &row) in logits.iter_mut().zip(&pass.policy.rows) {
                    *logit = match row {
                        Some(row) => dot(features, &head[row * width..][..width]) + biases[row],
                        None => 0.0,
                    };
                }
            },
        );
        pass.policy.sum_by_move(logits);
    }

    /// The value of an unfinished position. Replaces `prior` by the policy over its legal moves.
    pub fn evaluate(&self, rules: &Rules, position: &Position, pass: &mut Pass, prior: &mut Vec<f32>) -> f32 {
        let value = self.value(position, pass);
        self.logits(rules, position, pass, prior);
        softmax(prior);
        value
    }

    /// The policy as scores: the likeliest move gets the position's value, and the others fall toward
    /// -1 in step with their probability.
    pub fn score_moves(&self, rules: &Rules, position: &Position, pass: &mut Pass, scores: &mut Vec<f32>) {
        let best = self.evaluate(rules, position, pass, scores).max(LOWEST_BEST_SCORE);
        let likeliest = maximum(scores);
        scores.iter_mut().for_each(|score| *score = (best + 1.0) * (*score / likeliest) - 1.0);
    }

    /// Takes over every weight that `other`, which must be of the same design, has a place for.
    pub fn inherit(&mut self, other: &Self) {
        self.edit(|shape, weights| {
            let copies_policy = shape.shares_policy_rows(&other.shape);
            for tensor in Tensor::ALL.into_iter().filter(|tensor| copies_policy || !tensor.is_by_move()) {
                let from = &other.weights[other.shape.range(tensor)];
                weights[shape.range(tensor)].iter_mut().zip(from).for_each(|(own, &from)| *own = from);
            }
            for (row, action) in shape.moves().enumerate() {
                if let Some(from) = other.shape.row_of(action) {
                    weights[shape.row(Tensor::Policy, row)].copy_from_slice(other.row(Tensor::Policy, from));
                    weights[shape.range(Tensor::PolicyBias).start + row] =
                        other.bias(Tensor::PolicyBias, from);
                }
            }
        });
    }
}

impl ValueFunction for Network {
    fn name(&self) -> &'static str {
        "net"
    }

    fn game(&self) -> &Game {
        &self.game
    }

    fn scores(&self, game: &Game, position: &Position) -> Vec<f32> {
        let mut scores = Vec::new();
        match self.shape.head {
            Head::Policy => self.score_moves(game.rules(), position, &mut Pass::default(), &mut scores),
            Head::Value => self.look_ahead(game, position, &mut Pass::default(), &mut scores),
        }
        scores
    }

    fn own_scorer(&self) -> OwnScorer<'_> {
        let (mut pass, mut scores, rules) = (Pass::default(), Vec::new(), self.game.rules());
        Box::new(move |id, _, top| {
            let position = self.index().position(id);
            if self.shape.head == Head::Value {
                self.look_ahead(&self.game, &position, &mut pass, &mut scores);
                return top.find_in(&scores, scores.len());
            }
            self.raw_value(&position, &mut pass);
            self.logits(rules, &position, &mut pass, &mut scores);
            // The softmax is the dearest step, and can only make a tie of a close call.
            if scores.iter().sum::<f32>().is_finite() {
                top.find_in(&scores, scores.len());
                if top.lead() > CLEAR_LEAD {
                    return;
                }
            }
            self.score_moves(rules, &position, &mut pass, &mut scores);
            top.find_in(&scores, scores.len());
        })
    }

    fn check(&self) -> Result<()> {
        self.own.as_ref().map_or(Ok(()), |own| own.check())
    }

    fn version(&self) -> u64 {
        self.version
    }

    fn value_of(&self, position: &Position) -> f32 {
        self.value(position, &mut Pass::default())
    }
}
