//! A network's two safetensors entries: its weights, and what a resume needs besides.
//!
//! | tensor in `network.safetensors` (F32) | shape | holds |
//! |---|---|---|
//! | `piles` | `[largest pile, width]` | the vector of each size from 1; with the hint, of each binary digit from the lowest; with `digits`, of the digit 1 alone. With `ranks` it has a row for each size at each rank, and then for each column at each height. |
//! | `pooled.bias`, `hidden`, `hidden.bias` | `[1, width]`, `[n × width, width]`, `[n, width]` | the MLP's `b1`, and then `W` and `b2` of each of its n = `net.depth` - 1 hidden layers in turn |
//! | `value`, `value.bias` | `[1, width]`, `[1, 1]` | the value head |
//! | `policy`, `policy.bias` | `[moves, width]`, `[moves, 1]` | a row for each move of each size from 1, in each size ordered as for a table. A network with no policy has neither. |
//!
//! Outside heap games, the moves and the policy's rows are in these orders.
//!
//! | game | moves | rows of the policy |
//! |---|---|---|
//! | Wythoff's | in the larger pile, in the smaller, and in both, each by rising remainder | for each size from 1, each remainder, and then each remainder as the larger of both piles |
//! | Moore's Nim | by run of equal piles, largest first: most piles lowered first, and then by rising remainders | those of Nim, with each size's repeated K times, up to four: the j-th pile of a size that a move lowers uses the j-th set |
//! | Chomp | row by row, and by rising column | a row for each square; with m the larger of its row y and its column x, it is m² + x if y ≥ x, and m² + m + 1 + y otherwise |
//! | Notakto, and a program's own | by component, largest first, and then by what is left, in dictionary order | one for each option of each component; or for a game of whole positions, four for no pile, of which the first stands for leaving none, and four for each pile, for the first, second, third and later copies that a move leaves |
//!
//! In Notakto and a program's own rules, a pile's "size" is its place, from 1, among the different piles that the board
//! reaches. Under a program's own rules, positions are ordered by the most moves that they can last, and then as for a
//! table.
//!
//! `training.safetensors` holds Adam's moments, `adam.mean` and `adam.square`, flattened in the order of the table
//! above. It also holds the replay buffer, oldest position first: `replay.position` (U32, numbered as for a table),
//! `replay.value`, and `replay.policy`, in which the positions' move probabilities are concatenated. A run with no
//! index has `replay.piles` (U32) in place of `replay.position`: each position's piles, largest first, and then a 0.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::state::{NetLearner, NetProgress, Sample, most_piles, most_samples};
use crate::config::Config;
use crate::learners::storage::damaged;
use crate::net::{Head, Network, Shape, Tensor};
use games::Position;
use games::error::Result;

pub(super) const WEIGHTS: &str = "network.safetensors";
pub(super) const TRAINING: &str = "training.safetensors";
const MOMENTS: [&str; 2] = ["adam.mean", "adam.square"];
const POSITIONS: &str = "replay.position";
const PILES: &str = "replay.piles";
const VALUES: &str = "replay.value";
const POLICIES: &str = "replay.policy";
pub(super) const HEADER_BYTES: f64 = 65_536.0;
/// Far past anything that training makes, and small enough that no sum of products overflows.
const MAX_WEIGHT: f32 = 1e9;

/// A name, a type, dimensions and bytes.
type StoredTensor = (&'static str, Dtype, Vec<usize>, Vec<u8>);

fn floats(name: &'static str, dimensions: &[usize], values: &[f32]) -> StoredTensor {
    (name, Dtype::F32, dimensions.to_vec(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn serialise(tensors: &[StoredTensor]) -> io::Result<Vec<u8>> {
    let views = tensors.iter().map(|(name, kind, dimensions, bytes)| {
        Ok((*name, TensorView::new(*kind, dimensions.clone(), bytes)?))
    });
    views
        .collect::<Result<Vec<_>, _>>()
        .and_then(|views| safetensors::serialize(views, None))
        .map_err(io::Error::other)
}

/// Those that the architecture has.
fn tensors(shape: &Shape) -> impl Iterator<Item = Tensor> {
    Tensor::ALL.into_iter().filter(|&tensor| !shape.range(tensor).is_empty())
}

/// The contents of [`WEIGHTS`] and of [`TRAINING`].
pub(super) fn write(
    NetLearner { network, moments, replay, .. }: &NetLearner,
    config: &Config,
) -> io::Result<[Vec<u8>; 2]> {
    let shape = network.shape();
    let weights = network.tensors().map(|(name, dimensions, values)| floats(name, &dimensions, values));
    let policies: Vec<f32> = replay.iter().flat_map(|sample| &sample.policy).copied().collect();
    let training = [
        floats(MOMENTS[0], &[shape.len()], &moments[0]),
        floats(MOMENTS[1], &[shape.len()], &moments[1]),
        write_positions(replay, config),
        floats(VALUES, &[replay.len()], &Vec::from_iter(replay.iter().map(|sample| sample.value))),
        floats(POLICIES, &[policies.len()], &policies),
    ];
    Ok([serialise(&Vec::from_iter(weights))?, serialise(&training)?])
}

/// Each sample's id or, if there is no index, its piles and then a 0.
fn write_positions(replay: &VecDeque<Sample>, config: &Config) -> StoredTensor {
    let positions = replay.iter().map(|sample| &sample.position);
    let (name, words): (_, Vec<u32>) = match config.uses_index().then(|| config.game.built_index()) {
        Some(index) => (
            POSITIONS,
            positions.map(|position| index.id(position).expect("a position of the board")).collect(),
        ),
        None => (
            PILES,
            positions
                .flat_map(|position| position.piles().iter().map(|&pile| pile as u32).chain([0]))
                .collect(),
        ),
    };
    (name, Dtype::U32, vec![words.len()], words.into_iter().flat_map(u32::to_le_bytes).collect())
}

struct TensorFile<'a> {
    name: &'static str,
    tensors: SafeTensors<'a>,
}

impl<'a> TensorFile<'a> {
    fn open(name: &'static str, bytes: &'a [u8]) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|cause| damaged(format!("{name}: {cause}")))?;
        Ok(Self { name, tensors })
    }

    fn words(&self, tensor: &str, kind: Dtype, dimensions: Option<&[usize]>) -> Result<&'a [[u8; 4]]> {
        let fits = |view: &TensorView| {
            view.dtype() == kind && dimensions.is_none_or(|wanted| view.shape() == wanted)
        };
        let view = self.tensors.tensor(tensor).ok().filter(fits);
        view.map(|view| view.data().as_chunks().0)
            .ok_or_else(|| damaged(format!("{} has no tensor {tensor} that fits the config", self.name)))
    }

    fn floats(&self, tensor: &str, dimensions: &[usize], [least, most]: [f32; 2]) -> Result<Vec<f32>> {
        let read = |&word: &[u8; 4]| match f32::from_le_bytes(word) {
            value if (least..=most).contains(&value) => Ok(value),
            value => Err(damaged(format!("{} holds the value {value} in {tensor}", self.name))),
        };
        self.words(tensor, Dtype::F32, Some(dimensions))?.iter().map(read).collect()
    }
}

pub(super) fn read(
    config: &Config,
    progress: NetProgress,
    [weights, training]: [&[u8]; 2],
) -> Result<NetLearner> {
    let (game, shape) = (config.game(), Shape::new(config.game(), &config.net));
    let (stored, mut weights) = (TensorFile::open(WEIGHTS, weights)?, Vec::with_capacity(shape.len()));
    for tensor in tensors(&shape) {
        weights.extend(stored.floats(tensor.name(), &shape.dimensions(tensor), [-MAX_WEIGHT, MAX_WEIGHT])?);
    }
    let training = TensorFile::open(TRAINING, training)?;
    let moments = [
        training.floats(MOMENTS[0], &[shape.len()], [f32::MIN, f32::MAX])?,
        training.floats(MOMENTS[1], &[shape.len()], [0.0, f32::MAX])?,
    ];
    let replay = read_replay(config, &training)?;
    if progress.predicted > progress.fresh
        || progress.fresh > replay.len() as u64
        || progress.steps > u64::MAX / 2
    {
        return Err(damaged("its counts and its replay buffer disagree"));
    }
    Ok(NetLearner { network: Arc::new(Network::new(game, shape, weights)), moments, replay, progress })
}

/// None if any of them is not a position that this run could have reached.
fn read_positions(config: &Config, training: &TensorFile) -> Result<Option<Vec<Position>>> {
    let (game, name) = (config.game(), if config.uses_index() { POSITIONS } else { PILES });
    let words =
        Vec::from_iter(training.words(name, Dtype::U32, None)?.iter().map(|&word| u32::from_le_bytes(word)));
    let count =
        if config.uses_index() { words.len() } else { words.iter().filter(|&&word| word == 0).count() };
    let positions: Option<Vec<Position>> = if count as f64 > most_samples(config) {
        None
    } else if config.uses_index() {
        let index = game.index()?;
        words.iter().map(|id| index.ids().contains(id).then(|| index.position(*id))).collect()
    } else {
        let largest = game.piles().iter().copied().max().unwrap_or(0);
        let position = |piles: &[u32]| {
            let piles = Vec::from_iter(piles.iter().map(|&pile| u64::from(pile)));
            (piles.len() as f64 <= 1.0 + most_piles(game) && piles.iter().all(|&pile| pile <= largest))
                .then(|| game.rules().position_of(&piles))
        };
        words.split_inclusive(|&word| word == 0).map(position).collect()
    };
    Ok(positions.filter(|positions| positions.iter().all(|position| !game.is_over(position))))
}

fn read_replay(config: &Config, training: &TensorFile) -> Result<VecDeque<Sample>> {
    let positions = read_positions(config, training)?;
    let positions = positions
        .ok_or_else(|| damaged(format!("{TRAINING} holds samples that this run cannot have made")))?;
    let move_count = |position: &Position| match config.net.head {
        Head::Policy => config.game.rules().move_count(position) as usize,
        Head::Value => 0,
    };
    let values = training.floats(VALUES, &[positions.len()], [-1.0, 1.0])?;
    let mut policies =
        training.floats(POLICIES, &[positions.iter().map(move_count).sum()], [0.0, 1.0])?.into_iter();
    let sample = |(position, value)| Sample {
        policy: policies.by_ref().take(move_count(&position)).collect(),
        position,
        value,
    };
    Ok(positions.into_iter().zip(values).map(sample).collect())
}
