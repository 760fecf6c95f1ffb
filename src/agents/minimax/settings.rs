//! The `[minimax]` section of a config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::Game;

/// The most positions that one decision may have to look at, by the estimate in [`MinimaxSettings::affordable_depth`].
pub(super) const MAX_WORK: f64 = 2.5e8;

/// Outside the heap games a move takes about ten times as long to make.
const SLOW_WORK: f64 = MAX_WORK / 5.0;

/// What an unfinished position at the depth limit is worth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cutoff {
    Zero,
    /// Its learned value, whether a table's or a network's.
    Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct MinimaxSettings {
    /// In single moves, the scored one included.
    #[schemars(range(min = 1, max = 1_000))]
    pub depth: u64,
    pub cutoff: Cutoff,
}

impl Default for MinimaxSettings {
    fn default() -> Self {
        Self { depth: 10, cutoff: Cutoff::Zero }
    }
}

impl MinimaxSettings {
    /// The depth, or as much of it as the limit on work allows. Alpha-beta looks at about
    /// `moves^(depth/2 + 1)` positions, and with a cache at little more than each move of the board.
    pub fn affordable_depth(&self, game: &Game) -> u64 {
        let is_cheap = |&depth: &u64| (game.most_moves() as f64).powi(depth as i32 / 2 + 1) <= MAX_WORK;
        if is_cheap(&self.depth) || (game.size().exact && game.size().moves <= MAX_WORK) {
            return self.depth;
        }
        (1..self.depth).take_while(is_cheap).last().unwrap_or(1)
    }

    /// A warning for a search that is allowed, and may still take minutes.
    pub fn warning(&self, game: &Game) -> Option<String> {
        let by_depth = (game.most_moves() as f64).powi(self.depth as i32 / 2 + 1);
        let is_slow = !game.rules().is_heap_game()
            && by_depth > SLOW_WORK
            && game.size().moves.min(by_depth) > SLOW_WORK;
        (is_slow && game.size().exact).then(|| {
            format!(
                "at depth {} its first move may take minutes on this board; a smaller depth is quicker",
                self.depth
            )
        })
    }
}
