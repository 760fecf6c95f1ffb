//! What every other crate builds on: the rules of each game, its positions, moves and notation, and the index and move
//! graph of a small board. It also has the [`Agent`](agent::Agent) trait, and the errors, random streams and file
//! handling that all the crates share. It knows no strategy and no solution.

mod action;
pub mod agent;
mod arranging;
pub mod automaton;
pub mod clock;
mod compact;
pub mod error;
pub mod files;
mod game;
mod index;
mod limits;
pub mod monoid;
pub mod outputs;
pub mod parallel;
mod piles;
mod placed_move;
mod placing;
mod play;
mod playout;
mod position;
mod position_list;
pub mod problem;
mod reach;
pub mod rng;
pub mod rules;
pub mod simd;
pub mod small_positions;
mod small_sums;
mod space;
#[doc(hidden)]
pub mod testing;
pub mod text;

pub use action::Move;
pub use compact::CompactSearch;
pub use game::{Game, GameSettings};
pub use index::graph::{Graph, Id, Links};
pub use index::numbering::Index;
pub use index::position_count::PositionCount;
pub use index::ranking::MoveBuffer;
pub use limits::{MAX_LISTED_MOVES, MAX_PILE, MAX_PILES};
pub use piles::{parse_numbers, parse_piles, parse_runs};
pub use placed_move::PlacedMove;
pub use play::Play;
pub use playout::Playout;
pub use position::Position;
pub use position_list::ListedPosition;
pub use position_list::PositionList;
pub use reach::Reach;
pub use rules::catalog::Catalog;
pub use rules::encoding::PolicySlots;
pub use rules::handle::Rules;
pub use rules::heaps::Heaps;
pub use space::{Root, Space, Unindexed};

#[cfg(test)]
mod tests;
