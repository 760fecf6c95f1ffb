//! Rules, positions, moves, and the optional index and move graph of a small board.

mod action;
mod arranging;
mod board;
mod index;
mod limits;
mod piles;
mod placed_move;
mod placing;
mod play;
mod playout;
mod position;
mod position_list;
mod reach;
pub(crate) mod rules;
pub(crate) mod small_positions;
mod space;

pub use action::Move;
pub use board::Game;
pub(crate) use index::graph::{Graph, Id, Links};
pub(crate) use index::numbering::Index;
pub(crate) use index::position_count::PositionCount;
pub(crate) use index::ranking::MoveBuffer;
#[cfg(test)]
pub(crate) use limits::MAX_PILE;
pub(crate) use limits::{MAX_LISTED_MOVES, MAX_PILES};
pub(crate) use piles::{parse_numbers, parse_piles, parse_runs};
pub use placed_move::PlacedMove;
pub use play::Play;
pub(crate) use playout::Playout;
pub use position::Position;
pub(crate) use position_list::ListedPosition;
pub use position_list::PositionList;
pub(crate) use reach::Reach;
pub use rules::handle::Rules;
pub(crate) use rules::heaps::Heaps;
pub(crate) use rules::ruleset::PolicySlots;
pub(crate) use space::{Root, Space, Unindexed};

#[cfg(test)]
pub(crate) mod tests;
