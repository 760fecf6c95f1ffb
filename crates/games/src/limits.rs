//! The sizes past which a board is refused.

/// The largest pile, which is also the largest integer that TOML holds.
pub const MAX_PILE: u64 = i64::MAX as u64;
pub const MAX_PILES: usize = 1_000;
/// Of a heap game that is only solved.
pub(crate) const MAX_SOLVED_PILES: usize = 1_000_000;
/// The most moves that are ever listed, scored or searched in one position.
pub const MAX_LISTED_MOVES: u64 = 100_000;
