//! What learns by self-play. Each learner is a folder that holds its self-play, its update, its size estimate
//! and its stored bytes, behind the [`Learner`] trait.

pub mod conditions;
pub mod epsilon;
pub mod held_out;
pub mod kinds;
mod label;
mod learner;
pub(crate) mod limits;
pub mod net;
pub mod self_test;
pub mod storage;
pub mod table;
mod teaching;
pub mod vote_weights;

pub use label::Label;
pub use learner::{Learner, SelfPlay};
