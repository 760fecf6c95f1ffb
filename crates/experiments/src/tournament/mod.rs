//! Tournaments. Each pairing, and the scoring of each agent, is a job.

pub mod collections;
pub(crate) mod entrants;
pub mod lookup;
pub mod plan;
pub mod results;
