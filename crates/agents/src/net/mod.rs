//! A policy and value network, as in AlphaZero (Silver and others, 2018).
//!
//! Each pile size has a vector. The trunk pools the vectors of a position's piles into features, and
//! two linear heads read those: one gives the position's value to its mover, and the other a logit
//! for each move. So one pass over the position picks a move, with no look at what any move leaves.
//! With `net.head = "value"` there is no policy, and a move is scored by the value of what it leaves.

mod architecture;
mod complex;
mod digits;
mod evaluations;
mod gradient;
mod kinds;
mod lookahead;
mod mlp;
mod network;
pub mod own_model;
mod policy_rows;
mod product;
mod puct;
mod settings;
mod shape;
mod vector;

pub(crate) use gradient::{Example, Gradient};
pub use network::Network;
pub use network::Pass;
pub(crate) use puct::{Puct, PuctVoter};
pub(crate) use settings::{Architecture, Head, Input, NetSettings, Targets};
pub use shape::{Shape, Tensor};
pub(crate) use vector::softmax;

#[cfg(test)]
mod tests;
