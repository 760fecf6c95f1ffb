//! The `[minimax]` section of a config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::auto;
use games::Game;
use games::error::{Result, bad_input};
use games::text;

/// The most positions that one decision may have to look at, by the estimate in [`MinimaxSettings::affordable_depth`].
const MAX_WORK: f64 = 2.5e8;
/// Outside the heap games a move takes about ten times as long to make.
const SLOW_WORK: f64 = MAX_WORK / 5.0;
const DEFAULT_NODES: u64 = 20_000;
/// A network takes about as long to value a position as the search takes over this many nodes.
const NODES_A_LEARNED_VALUE: u64 = 20;

/// What a position is worth where the search stops short of a proof.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cutoff {
    /// Its learned value if the learner's values are estimates, and otherwise 0.
    Auto,
    Zero,
    /// Its learned value, whether a table's or a network's.
    Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MinimaxSettings {
    /// The most positions that one search looks at. `auto` is 20,000, or no limit if a depth is set.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(min = 1, max = 100_000_000))]
    pub nodes: Option<u64>,
    /// The most moves that it looks ahead, the scored one included. `auto` is no limit.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(min = 1, max = 1_000))]
    pub depth: Option<u64>,
    /// What a position is worth where the search stops short of a proof.
    pub cutoff: Cutoff,
}

impl Default for MinimaxSettings {
    fn default() -> Self {
        Self { nodes: None, depth: None, cutoff: Cutoff::Auto }
    }
}

impl MinimaxSettings {
    /// The depth, if that is its only limit.
    pub fn exact_depth(&self) -> Option<u64> {
        self.depth.filter(|_| self.nodes.is_none())
    }

    pub fn budget(&self) -> u64 {
        self.nodes.unwrap_or(if self.depth.is_some() { u64::MAX } else { DEFAULT_NODES })
    }

    /// How deep learned values are searched below a root of this many moves: as far as a full tree fits the budget.
    pub(super) fn estimate_depth(&self, moves: usize) -> u64 {
        let fitting = (self.budget() / NODES_A_LEARNED_VALUE).max(1).ilog(moves.max(2) as u64).max(1).into();
        self.exact_depth().unwrap_or(self.depth.map_or(fitting, |depth| depth.min(fitting)))
    }

    /// If its exact depth is past the limit on work, the greatest that is not. Alpha-beta looks at about
    /// `moves^(depth/2 + 1)` positions, and with a cache at little more than each move of the board.
    pub fn affordable_depth(&self, game: &Game) -> Option<u64> {
        let depth = self.exact_depth()?;
        let is_cheap = |&depth: &u64| (game.most_moves() as f64).powi(depth as i32 / 2 + 1) <= MAX_WORK;
        let fits = is_cheap(&depth)
            || is_small_on_compact_state(game)
            || (game.size().exact && game.size().moves <= MAX_WORK);
        (!fits).then(|| (1..depth).take_while(is_cheap).last().unwrap_or(1)).filter(|&lower| lower < depth)
    }

    pub fn check_depth(&self, game: &Game) -> Result<()> {
        let Some((depth, deepest)) = self.depth.zip(self.affordable_depth(game)) else { return Ok(()) };
        Err(bad_input!(
            "{game} is too large for minimax at depth {depth}: one move could take more than {} positions. \
             Leave the depth out, or use one of at most {deepest}",
            text::big_count(MAX_WORK)
        ))
    }

    /// A warning for an exact depth that is allowed, and may still take minutes.
    pub fn warning(&self, game: &Game) -> Option<String> {
        let depth = self.exact_depth()?;
        let by_depth = (game.most_moves() as f64).powi(depth as i32 / 2 + 1);
        let is_slow = !game.rules().is_heap_game()
            && !is_small_on_compact_state(game)
            && by_depth > SLOW_WORK
            && game.size().moves.min(by_depth) > SLOW_WORK;
        (is_slow && game.size().exact).then(|| {
            format!(
                "at depth {depth} its first move may take minutes on this board; a smaller depth is quicker"
            )
        })
    }
}

/// A guess that needs no list of the positions, by which there is one for each subset of the cells or lives.
fn is_small_on_compact_state(game: &Game) -> bool {
    let subsets = || 2f64.powi(game.rules().size(&game.start()).min(999) as i32);
    game.rules().has_compact_state() && subsets() * game.most_moves() as f64 <= MAX_WORK / 10.0
}
