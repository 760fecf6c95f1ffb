//! What learns by self-play. Each learner is a folder that holds its self-play, its update, its size estimate
//! and its stored bytes, behind the [`Learner`] trait.

pub(crate) mod conditions;
pub(crate) mod epsilon;
pub(crate) mod held_out;
pub(crate) mod kinds;
mod label;
mod learner;
pub(crate) mod limits;
pub(crate) mod net;
pub(crate) mod self_test;
pub(crate) mod storage;
pub(crate) mod table;
mod teaching;
pub(crate) mod vote_weights;

pub(crate) use label::Label;
pub(crate) use learner::{Learner, SelfPlay};
