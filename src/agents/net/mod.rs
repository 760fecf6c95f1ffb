//! A policy and value network, as in AlphaZero (Silver and others, 2018).
//!
//! Each pile size has a vector. The trunk pools the vectors of a position's piles into features, and
//! two linear heads read those: one gives the position's value to its mover, and the other a logit
//! for each move. So one pass over the position picks a move, with no look at what any move leaves.

mod architecture;
mod evaluations;
mod gradient;
mod kinds;
mod mlp;
mod network;
mod policy_rows;
mod product;
mod puct;
mod settings;
mod shape;
mod vector;

pub(crate) use gradient::{Example, Gradient};
pub(crate) use network::Network;
#[cfg(test)]
pub(crate) use network::Pass;
pub(crate) use puct::{Puct, PuctVoter};
pub(crate) use settings::{Input, NetSettings, Targets};
pub(crate) use shape::{Shape, Tensor};
pub(crate) use vector::softmax;

#[cfg(test)]
mod tests;
