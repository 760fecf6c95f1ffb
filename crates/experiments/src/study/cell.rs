//! One variant of a study at one point of its grid.

use std::sync::Arc;

use serde_json::Value;

use super::evaluation::check_board;
use agents::config::sweep::Overrides;
use agents::config::{Config, plain};
use games::Game;
use games::error::Result;
use games::text;

pub struct Cell {
    pub variant: String,
    /// Its point of the grid.
    pub point: Overrides,
    pub config: Config,
    /// The cell that it is compared with, which may be itself.
    pub baseline: usize,
    /// The first cell that differs from this one only in settings that have no effect, which may be itself.
    pub same_as: usize,
    /// The other boards that its runs are evaluated on.
    pub other_games: Arc<[Game]>,
    /// Whether its learner is a program's own.
    pub is_custom: bool,
    /// The number of its point, in the order of the grid.
    pub(super) point_number: usize,
    pub(super) identity: String,
}

impl Cell {
    pub(super) fn check_other_games(&self) -> Result<()> {
        self.other_games.iter().try_for_each(check_board)
    }

    /// Whether what it learns has any part in its play.
    pub fn learner_votes(&self) -> bool {
        self.config.plays_by_learner()
    }
}

pub(crate) fn describe_settings<'a>(settings: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    text::join(settings.into_iter().map(|(key, value)| format!("{key}={}", plain(value))), " ")
}

impl std::fmt::Display for Cell {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(format!("{} {}", self.variant, describe_settings(&self.point)).trim_end())
    }
}
