//! Accuracy: the share of winning, non-terminal positions in which an agent's move wins.
//!
//! Positions count once each up to pile order. Where the agent would break a tie at random, the
//! position gets the share of the tied moves that win.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Score;
use games::Rules;
use games::error::{Error, Result};
use games::text;
use games::{Game, PlacedMove, Position};

/// On a board with more sticks than this, a stratum holds a range of them.
const MAX_STRATA: u128 = 1_000;

/// Which positions `evaluate` scores the agent on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Coverage {
    /// All of them where that is quick, and otherwise a sample of 2,000.
    #[default]
    Auto,
    /// All of them.
    Exact,
    /// This many different ones, or all of them if the board has no more.
    Sample(u64),
    /// This many different ones, spread evenly over ten ranges of the number of sticks. With one seed, a larger set
    /// includes a smaller one.
    Stratified(u64),
}

/// The orders of its piles in which an agent is shown a position. Only an outside agent can tell them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[non_exhaustive]
pub enum Orders {
    /// The sorted one, unless the check of the order finds that it matters. It is then scored over all of them, or
    /// over a random one of each position where there are too many.
    #[default]
    Auto,
    /// One, with the smallest pile in the place of the board's smallest, and so on.
    Sorted,
    /// Every order in which no pile exceeds the board's in its place. Each counts as a position.
    All,
    /// One of those, at random.
    Random,
}

impl Orders {
    /// Those that an evaluation starts with.
    pub(super) fn first(self) -> Self {
        if self == Self::Auto { Self::Sorted } else { self }
    }
}

/// What an evaluation does when an outside agent's answer is not a legal move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum OnIllegal {
    /// It ends with [`Error::Illegal`].
    #[default]
    Stop,
    /// It scores the position as wrong, and counts it in [`Evaluation::illegal`].
    Wrong,
}

/// How a sample of positions was drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sampling {
    /// Uniformly from the positions that the board reaches, up to pile order.
    Positions,
    /// Each pile's size uniformly from 0 to its size on the board, which is too large to count. If
    /// moves can split a pile, up to eight random ones follow.
    PileSizes,
    /// From games between random players, on a board that is too large to count and whose piles are not sizes.
    RandomPlay,
    /// Equally many from each of ten ranges of the number of sticks, as far as they have them.
    Stratified,
}

/// What accuracy is broken down by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[non_exhaustive]
pub enum Breakdown {
    /// The number of sticks in a position.
    Sticks,
    /// The number of its piles that are not empty.
    Piles,
}

impl Breakdown {
    /// What it counts in a game, such as `cells`.
    #[doc(hidden)]
    pub fn unit(self, rules: &Rules) -> &'static str {
        rules.description().units[usize::from(self == Self::Piles)]
    }

    /// The least and the most of the stratum that `position` is in.
    pub(crate) fn stratum(self, game: &Game, position: &Position) -> [u128; 2] {
        if self == Self::Piles {
            return [position.piles().len() as u128; 2];
        }
        let width = game.rules().size(&game.start()).div_ceil(MAX_STRATA);
        let most = game.rules().size(position).next_multiple_of(width);
        [most + 1 - width, most]
    }
}

/// Reads a choice by its words, as a flag or in JSON.
macro_rules! words {
    ($choice:ty: $($word:literal => $variant:ident),*) => {
        impl std::str::FromStr for $choice {
            type Err = Error;
            fn from_str(typed: &str) -> Result<Self> {
                text::choose(typed, &[$(($word, Self::$variant)),*])
            }
        }

        impl TryFrom<String> for $choice {
            type Error = Error;
            fn try_from(typed: String) -> Result<Self> {
                typed.parse()
            }
        }
    };
}

words!(Orders: "auto" => Auto, "sorted" => Sorted, "all" => All, "random" => Random);
words!(OnIllegal: "stop" => Stop, "wrong" => Wrong);
words!(Breakdown: "sticks" => Sticks, "piles" => Piles);

/// The options of `evaluate`.
#[derive(Debug, Clone)]
pub struct EvalOptions {
    /// Seeds the sample and the agent's own randomness.
    pub seed: u64,
    /// Which positions to score the agent on.
    pub coverage: Coverage,
    /// How many of the wrong positions to list.
    pub mistakes: usize,
    /// What to break the accuracy down by, if anything.
    pub by: Option<Breakdown>,
    /// Whether a sample is followed by a check of the small positions. It is by default.
    pub small_positions: bool,
    /// The orders of the piles to show the agent.
    pub orders: Orders,
    /// Whether an outside agent is then asked up to 240 more questions, to see if the order matters. It is by default.
    pub check_order: bool,
    /// What an illegal answer leads to.
    pub on_illegal: OnIllegal,
    /// How many positions an outside agent is asked about at once.
    pub batch: usize,
    /// A JSON Lines file that gets a row for each answer, and a name for the agent. Its rows are reused to finish an
    /// interrupted evaluation, or for as long as the agent states the same version.
    pub log: Option<(PathBuf, String)>,
    /// Leaves out every position that this board reaches, such as the one that the agent was trained on.
    pub exclude: Option<Game>,
    /// Scores just the won ones among these positions of the board, whatever the coverage.
    pub positions: Option<Vec<Position>>,
    /// The same positions by their splits, the one that leads first.
    #[doc(hidden)]
    pub splits: Vec<(String, Vec<Position>)>,
    /// The most other orders that the check of the order tries.
    #[doc(hidden)]
    pub probes: usize,
    /// The most orders that [`Orders::Auto`] scores in full.
    #[doc(hidden)]
    pub most_orders: usize,
    /// If it is not 0, the strata are this many blocks of positions, which are the same for every agent.
    #[doc(hidden)]
    pub blocks: u64,
}

impl Default for EvalOptions {
    fn default() -> Self {
        Self {
            seed: 1,
            coverage: Coverage::Auto,
            mistakes: 10,
            by: None,
            small_positions: true,
            orders: Orders::Auto,
            check_order: true,
            on_illegal: OnIllegal::Stop,
            batch: 1,
            log: None,
            exclude: None,
            positions: None,
            splits: Vec::new(),
            probes: 200,
            most_orders: 150_000,
            blocks: 0,
        }
    }
}

/// The result of `evaluate`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The share of the scored positions in which the agent's move wins.
    pub accuracy: f64,
    /// How many winning positions were scored.
    pub positions: u64,
    /// Whether those were all the winning positions, and not a sample.
    pub exact: bool,
    /// Whether the agent was seen to use chance beyond breaking ties. It was asked once in each position, so with
    /// another seed it may score otherwise.
    pub random: bool,
    /// How the sample was drawn, if it is one.
    pub sampling: Option<Sampling>,
    /// The 95% interval of a sample.
    pub interval: Option<[f64; 2]>,
    /// In how many of the positions the agent may play a losing move.
    pub wrong_positions: u64,
    /// The first few of those positions.
    pub mistakes: Vec<Mistake>,
    /// The same positions by their sticks or piles, rising, if a breakdown was asked for.
    pub strata: Option<Vec<Stratum>>,
    /// The check that follows a sample. It counts toward none of the other fields.
    pub small_positions: Option<SmallPositions>,
    /// How many of the wrong positions got an answer that is not a legal move.
    pub illegal: u64,
    /// The orders of the piles that the agent was shown.
    pub orders: Orders,
    /// How an outside agent did in other orders than the sorted one, if it was shown any beside it.
    pub order_check: Option<OrderCheck>,
    /// Its accuracy in the sorted order alone, if the order matters and the other figures are therefore over all orders.
    pub sorted_accuracy: Option<f64>,
    /// How many answers came from a log, and were not asked for in this call.
    pub reused: u64,
    /// Each split of a dataset that has a winning position. The other fields are about the first, which is `test`.
    pub splits: Option<Vec<Split>>,
}

/// The accuracy on one split of a dataset.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Split {
    /// Its name, such as `test`.
    pub split: String,
    /// The share of its winning positions in which the agent's move wins.
    pub accuracy: f64,
    /// How many were scored.
    pub positions: u64,
    /// In how many the agent may play a losing move.
    pub wrong_positions: u64,
}

impl Evaluation {
    #[doc(hidden)]
    pub fn score(&self) -> Score {
        Score { share: self.accuracy, sample: (!self.exact).then_some(self.positions) }
    }
}

/// An agent's accuracy in other orders of the piles, beside that in the sorted order of the same positions.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OrderCheck {
    /// How many other orders it was shown.
    pub orders: u64,
    /// Its accuracy in the sorted order of each.
    pub sorted_accuracy: f64,
    /// Its accuracy in the other orders.
    pub other_accuracy: f64,
    /// In how many of them it was right in one order and wrong in the other.
    pub changed: u64,
    /// Whether the order seems to be the cause, and not the agent's own randomness.
    pub matters: bool,
}

impl OrderCheck {
    /// What to tell the user, if the order seems to matter.
    pub fn warning(&self) -> Option<String> {
        self.matters.then(|| {
            format!(
                "the order of the piles seems to matter to this agent: it was right in one order and wrong in another \
                 in {} of {} pairs, and scored {} sorted and {} otherwise",
                text::count(self.changed),
                text::count(self.orders),
                text::percent(self.sorted_accuracy),
                text::percent(self.other_accuracy)
            )
        })
    }
}

/// The winning positions with the fewest sticks and piles, which games pass through and a sample misses.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SmallPositions {
    /// The share of them in which the agent's move wins.
    pub accuracy: f64,
    /// How many were scored.
    pub positions: u64,
    /// In how many the agent may play a losing move.
    pub wrong_positions: u64,
    /// The smallest few of those.
    pub mistakes: Vec<Mistake>,
    /// Their breakdown, if one was asked for.
    pub strata: Option<Vec<Stratum>>,
}

/// The scored positions that have a given number of sticks or piles.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stratum {
    /// That number.
    pub least: u128,
    /// The same, except that on a board of over 1,000 sticks a stratum of sticks is a range that ends here.
    pub most: u128,
    /// The share of the positions in which the agent's move wins.
    pub accuracy: f64,
    /// How many were scored.
    pub positions: u64,
    /// In how many the agent may play a losing move.
    pub wrong_positions: u64,
}

/// A winning position in which the agent may play a losing move.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The position, smallest pile first, or as it was shown in an evaluation of other orders. A game of texts has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub piles: Vec<u64>,
    /// The same as a text that [`Game::from_position`] reads.
    pub position: String,
    /// The share of the agent's tied moves that win.
    pub share: f64,
    /// One of its moves that loses.
    pub losing_move: PlacedMove,
    /// A move that wins.
    pub winning_move: PlacedMove,
}
