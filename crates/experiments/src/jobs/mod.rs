//! Jobs whose results are stored one by one, so that work can be stopped, resumed and shared out.

pub mod execute;
pub mod slurm;
pub mod store;
pub(crate) mod unversioned;
