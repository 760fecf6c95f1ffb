//! An evaluation as a user asks for it, by flags, by keywords in Python or in a request of the page.

use serde::Deserialize;

use super::accuracy::{Breakdown, Coverage, EvalOptions, OnIllegal, Orders};
use games::Game;
use games::error::{Result, require};

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default)]
pub struct EvalSettings {
    /// Score the agent on a seeded sample of N different winning positions, or on all if there are no more
    /// [default: all, unless the board is large]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub sample: Option<u64>,
    /// Score the agent on every winning position, however long it takes
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "sample"))]
    pub exact: bool,
    /// Spread the sample evenly over ten ranges of size, which in Nim is the number of sticks
    #[cfg_attr(feature = "clap", arg(long, requires = "sample"))]
    pub stratify: bool,
    /// Leave out the positions that this board reaches, such as the one that the agent was trained on
    #[cfg_attr(feature = "clap", arg(long, value_name = "BOARD"))]
    pub exclude: Option<String>,
    /// Whether a program's illegal answer stops the evaluation, or is counted and scored as wrong
    #[cfg_attr(feature = "clap", arg(long, value_name = "stop|wrong", default_value = "stop"))]
    pub on_illegal: OnIllegal,
    /// The orders of its piles in which a program is shown each position; auto is sorted, unless the order turns out to matter
    #[cfg_attr(feature = "clap", arg(long, value_name = "auto|sorted|all|random", default_value = "auto"))]
    pub orders: Orders,
    /// How many positions a program is sent before it has to answer
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 1))]
    pub batch: usize,
    /// How many of the wrong positions to list
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 10))]
    pub mistakes: usize,
    /// Break the accuracy down by a position's size (sticks, or the game's own unit) or by its number of piles
    #[cfg_attr(feature = "clap", arg(long, value_name = "sticks|piles"))]
    pub by: Option<Breakdown>,
    /// Seeds the sample and the agent's searches
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 1))]
    pub seed: u64,
}

impl Default for EvalSettings {
    fn default() -> Self {
        let EvalOptions { on_illegal, orders, batch, mistakes, by, seed, .. } = EvalOptions::default();
        Self {
            sample: None,
            exact: false,
            stratify: false,
            exclude: None,
            on_illegal,
            orders,
            batch,
            mistakes,
            by,
            seed,
        }
    }
}

impl EvalSettings {
    pub fn options(&self, game: &Game) -> Result<EvalOptions> {
        require!(!self.exact || self.sample.is_none(), "give exact or a sample, not both");
        require!(!self.stratify || self.sample.is_some(), "stratify spreads a sample; give its size too");
        let coverage = match self.sample {
            Some(count) if self.stratify => Coverage::Stratified(count),
            Some(count) => Coverage::Sample(count),
            None if self.exact => Coverage::Exact,
            None => Coverage::Auto,
        };
        let board = |text: &String| Game::from_position(text, game.play(), game.rules().clone());
        let exclude =
            self.exclude.as_ref().map(board).transpose().map_err(|cause| cause.within("exclude"))?;
        let Self { on_illegal, orders, batch, mistakes, by, seed, .. } = *self;
        Ok(EvalOptions {
            coverage,
            exclude,
            on_illegal,
            orders,
            batch,
            mistakes,
            by,
            seed,
            ..EvalOptions::default()
        })
    }
}
