//! Numbers the positions of a small board, and stores its moves.

pub(super) mod graph;
pub(super) mod listing;
pub(super) mod numbering;
pub(super) mod position_count;
pub(super) mod ranking;
mod small_piles;
