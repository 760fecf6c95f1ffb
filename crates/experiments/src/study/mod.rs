//! Ablation studies: many training runs, and the statistics over their seeds.

pub mod analysis;
pub(crate) mod brains;
pub(crate) mod cell;
pub(crate) mod evaluation;
pub mod kept_files;
pub(crate) mod metrics;
pub(crate) mod named_agents;
pub(crate) mod naming;
pub mod plan;
pub mod power;
pub(crate) mod record;
mod running;
pub mod spec;
