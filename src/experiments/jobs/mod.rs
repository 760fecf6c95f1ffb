//! Jobs whose results are stored one by one, so that work can be stopped, resumed and shared out.

pub(crate) mod execute;
pub(crate) mod slurm;
pub(crate) mod store;
pub(crate) mod unversioned;
