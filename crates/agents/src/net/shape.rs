//! Where each weight lies in the network's one array, and what it starts as.

use std::ops::Range;
use std::sync::Arc;

use super::settings::{Architecture, Head, Input, NetSettings};
use games::error::{Result, require};
use games::rng::Rng;
use games::rules::component::Component;
use games::text;
use games::{Game, Rules};

const MAX_PILE: u64 = 10_000;
const MAX_WEIGHTS: f64 = 4e6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tensor {
    /// A row for each pile size from 1 or, with the hint, for each binary digit.
    Piles,
    PooledBias,
    /// For each hidden layer in turn, a row for each of its inputs.
    Hidden,
    HiddenBias,
    Value,
    ValueBias,
    /// A row for each move of each pile size.
    Policy,
    PolicyBias,
}

impl Tensor {
    pub const ALL: [Self; 8] = {
        use Tensor::*;
        [Piles, PooledBias, Hidden, HiddenBias, Value, ValueBias, Policy, PolicyBias]
    };

    pub fn name(self) -> &'static str {
        ["piles", "pooled.bias", "hidden", "hidden.bias", "value", "value.bias", "policy", "policy.bias"]
            [self as usize]
    }

    pub(super) fn is_by_move(self) -> bool {
        matches!(self, Self::Policy | Self::PolicyBias)
    }
}

#[derive(Clone)]
pub struct Shape {
    pub architecture: Architecture,
    pub input: Input,
    pub head: Head,
    pub width: usize,
    /// Those after the pooling, if the architecture has any.
    pub hidden_layers: usize,
    /// How many features each component has. If it has any, the network reads those, and has no row for a component.
    pub features: usize,
    /// Where piles are not sizes, how many different ones there are.
    pub largest_pile: usize,
    /// How many vectors it has besides the 0th, which stands for no pile.
    pub(super) vectors: usize,
    /// The piles of its board, which [`Input::Ranks`] has vectors for.
    ranks: usize,
    /// Those piles, rising. Each is read as its place in this list, from 1.
    numbered_piles: Option<Arc<[u64]>>,
    pub(super) rules: Rules,
    /// Where the policy's rows for each pile size from 0 start, and then where they all end.
    pub(super) first_rows: Vec<usize>,
    /// Where each tensor starts, and then where they all end.
    edges: [usize; Tensor::ALL.len() + 1],
}

fn feature_count(game: &Game) -> usize {
    let texts = game.rules().texts();
    texts.zip(game.start().texts().first()).map_or(0, |(texts, first)| texts.rules().features(first).len())
}

fn numbered_piles(game: &Game) -> Option<Vec<u64>> {
    if feature_count(game) > 0 {
        Some(Vec::new())
    } else {
        game.rules().piles_reached(&game.start(), MAX_PILE as usize + 1)
    }
}

fn largest_pile(game: &Game) -> u64 {
    numbered_piles(game)
        .map_or_else(|| game.piles().iter().copied().max().unwrap_or(0), |piles| piles.len() as u64)
}

impl Shape {
    /// Refuses a network past the limits, before anything is allocated for it.
    pub fn check(game: &Game, settings: &NetSettings) -> Result<()> {
        let (largest, is_digits) = (largest_pile(game), settings.architecture == Architecture::Digits);
        require!(
            game.rules().piles_are_sizes() || settings.input == Input::Sizes && !is_digits,
            "the piles of {} are not sizes, so they have no binary digits and no ranks; use net.input = \"sizes\", and \
             another net.architecture than \"digits\"",
            game.rules()
        );
        require!(
            !is_digits || settings.head == Head::Value,
            "a policy has a row for each size, which the digits do without; set net.head = \"value\""
        );
        require!(
            settings.width.is_multiple_of(2) || !is_digits && settings.architecture != Architecture::Complex,
            "a complex number takes two of net.width; make that even"
        );
        require!(
            largest <= MAX_PILE,
            "a network takes piles of up to {}, or as many different components; use smaller piles, or a table",
            text::count(MAX_PILE)
        );
        let weights = Self::new(game, settings).len() as f64;
        require!(
            weights <= MAX_WEIGHTS,
            "the network for {game} would have {} weights, and the limit is {}; use smaller piles, or lower net.width",
            text::big_count(weights),
            text::big_count(MAX_WEIGHTS)
        );
        Ok(())
    }

    pub fn new(game: &Game, settings: &NetSettings) -> Self {
        let (rules, largest) = (game.rules().clone(), largest_pile(game).min(MAX_PILE));
        let numbered_piles: Option<Arc<[u64]>> = numbered_piles(game).map(Into::into);
        let features = feature_count(game);
        let mut first_rows = vec![0];
        for size in 0..=largest as usize {
            let numbered = numbered_piles.as_ref().filter(|_| size > 0);
            let rows = rules
                .encoding()
                .slot_count(numbered.map_or(size as u64, |piles| piles[size - 1]), game.piles());
            let rows = if features > 0 { 2 * (features + 1) } else { rows };
            first_rows.push(first_rows[size] + if settings.head == Head::Policy { rows } else { 0 });
        }
        let is_digits = settings.architecture == Architecture::Digits;
        let input = if is_digits { Input::Sizes } else { settings.input };
        let ranks = if input == Input::Ranks { game.start().piles().len() } else { 0 };
        let mut shape = Self {
            architecture: settings.architecture,
            input,
            head: settings.head,
            ranks,
            vectors: if is_digits { 1 } else { largest as usize * (2 * ranks).max(1) },
            width: settings.width as usize,
            hidden_layers: settings.architecture.trunk().hidden_layers(settings),
            features,
            largest_pile: largest as usize,
            numbered_piles,
            rules,
            first_rows,
            edges: Default::default(),
        };
        for (place, tensor) in Tensor::ALL.into_iter().enumerate() {
            shape.edges[place + 1] = shape.edges[place] + shape.dimensions(tensor).iter().product::<usize>();
        }
        shape
    }

    /// Rows and columns. A tensor that the architecture lacks has no rows.
    pub fn dimensions(&self, tensor: Tensor) -> [usize; 2] {
        let (width, moves) = (self.width, self.first_rows[self.largest_pile + 1]);
        let layers = self.hidden_layers;
        match tensor {
            Tensor::Piles if self.features > 0 => [self.features + 1, width],
            Tensor::Piles if self.input != Input::BinaryHint => [self.vectors, width],
            Tensor::Piles => [(usize::BITS - self.largest_pile.leading_zeros()) as usize, width],
            Tensor::PooledBias => [layers.min(1), width],
            Tensor::HiddenBias => [layers, width],
            Tensor::Hidden => [layers * width, width],
            Tensor::Value => [1, width],
            Tensor::ValueBias => [1, 1],
            Tensor::Policy => [moves, width],
            Tensor::PolicyBias => [moves, 1],
        }
    }

    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.edges[Tensor::ALL.len()]
    }

    #[inline]
    pub fn range(&self, tensor: Tensor) -> Range<usize> {
        self.edges[tensor as usize]..self.edges[tensor as usize + 1]
    }

    /// One row of a tensor that has a column for each unit.
    #[inline]
    pub fn row(&self, tensor: Tensor, row: usize) -> Range<usize> {
        let first = self.edges[tensor as usize] + row * self.width;
        first..first + self.width
    }

    /// The size that the network reads a pile as. None for one that its own board never has.
    #[inline]
    pub fn size_of(&self, pile: u64) -> Option<usize> {
        match &self.numbered_piles {
            None => (pile <= self.largest_pile as u64).then_some(pile as usize),
            Some(piles) => piles.binary_search(&pile).ok().map(|place| place + 1),
        }
    }

    /// Whether it has weights for such a pile.
    pub fn knows(&self, pile: u64) -> bool {
        self.features > 0 || self.architecture == Architecture::Digits || self.size_of(pile).is_some()
    }

    /// Appends where each vector of a position starts. A pile that it has no vector for is left out.
    #[inline]
    pub(super) fn list_vectors(&self, piles: &[u64], starts: &mut Vec<usize>) {
        let sizes = piles.iter().filter_map(|&pile| self.size_of(pile));
        if self.architecture == Architecture::Digits {
            return;
        } else if self.input != Input::Ranks {
            return starts.extend(sizes.map(|size| size * self.width));
        }
        // The rows of the position's Young diagram, and then its columns.
        let (largest, mut columns) = (self.largest_pile, 0);
        let known = &piles[piles.len() - sizes.count()..];
        for (rank, &size) in known.iter().enumerate().take(self.ranks).rev() {
            starts.push((rank * largest + size as usize) * self.width);
            starts.extend(
                (columns..size as usize)
                    .map(|column| ((self.ranks + rank) * largest + column + 1) * self.width),
            );
            columns = size as usize;
        }
    }

    pub fn has_piles_of(&self, other: &Self) -> bool {
        let has_the_ranks = self.ranks == other.ranks && (self.ranks == 0 || self.vectors == other.vectors);
        self.numbered_piles == other.numbered_piles && self.features == other.features && has_the_ranks
    }

    /// Whether the rows of its policy are the first rows of `other`'s, or the other way round.
    pub(super) fn shares_policy_rows(&self, other: &Self) -> bool {
        self.rules.heaps().is_none() && self.rules == other.rules
    }

    /// The rows of [`Tensor::Piles`] that a pile of `size`, at least 1, switches on.
    pub(super) fn inputs(&self, size: usize) -> impl Iterator<Item = usize> {
        let by_size = self.input != Input::BinaryHint;
        let rows = if by_size { size - 1..size } else { 0..size.ilog2() as usize + 1 };
        rows.filter(move |digit| by_size || size >> digit & 1 == 1)
    }

    /// Visits the row and the level of each feature of a component that is not 0, and then of one that is always 1.
    pub(super) fn for_each_feature(&self, component: &Component, mut visit: impl FnMut(usize, f32)) {
        component
            .features()
            .iter()
            .filter(|(row, _)| *row < self.features)
            .for_each(|&(row, level)| visit(row, level));
        visit(self.features, 1.0);
    }

    /// The tensors that feed a unit of the features.
    pub fn unit_inputs(&self) -> &'static [Tensor] {
        self.architecture.trunk().unit_inputs()
    }

    pub fn columns_of_a_unit(&self) -> usize {
        self.architecture.trunk().columns_of_a_unit()
    }

    /// The policy starts at 0, so an untrained network picks its moves at random.
    pub fn first_weights(&self, rng: &mut Rng) -> Vec<f32> {
        let mut weights = vec![0.0; self.len()];
        for tensor in Tensor::ALL {
            for (place, weight) in weights[self.range(tensor)].iter_mut().enumerate() {
                let [centre, reach] = match tensor {
                    Tensor::Piles => {
                        self.architecture.trunk().first_pile_weight(place % self.width, self.width)
                    }
                    Tensor::Hidden => [0.0, (6.0 / self.width as f32).sqrt()],
                    Tensor::Value => [0.0, 0.1],
                    _ => break,
                };
                // A component's vector is a sum over its features, of which only the last is centred.
                let is_centred = tensor != Tensor::Piles || place / self.width >= self.features;
                *weight = if is_centred { centre } else { 0.0 } + reach * rng.signed_unit();
            }
        }
        weights
    }
}
