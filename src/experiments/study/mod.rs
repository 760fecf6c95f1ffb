//! Ablation studies: many training runs, and the statistics over their seeds.

pub(crate) mod agents;
pub(crate) mod analysis;
pub(crate) mod brains;
pub(crate) mod cell;
pub(crate) mod evaluation;
pub(crate) mod kept_files;
pub(crate) mod metrics;
pub(crate) mod naming;
pub(crate) mod plan;
pub(crate) mod power;
pub(crate) mod record;
mod running;
pub(crate) mod spec;
