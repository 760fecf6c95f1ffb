//! Ablation studies: many training runs, in shards if need be, and the statistics over their seeds.

pub(crate) mod analysis;
pub(crate) mod execute;
pub(crate) mod plan;
pub(crate) mod slurm;
pub(crate) mod spec;
pub(crate) mod statistics;
pub(crate) mod store;
