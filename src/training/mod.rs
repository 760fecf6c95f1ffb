//! The trainer that joins a learner to measuring, and how a run starts and resumes.

pub(crate) mod convergence;
pub(crate) mod costs;
pub(crate) mod custom;
mod import;
mod in_memory;
pub(crate) mod launch;
mod learned_accuracy;
mod measure;
pub(crate) mod rounds;
pub(crate) mod schedule;
pub(crate) mod snapshots;
pub(crate) mod sources;
pub(crate) mod summary;
pub(crate) mod trainer;
pub(crate) mod warnings;

pub use import::import_streamlit;
pub use in_memory::{Training, train};

#[cfg(test)]
mod net_tests;
#[cfg(test)]
mod proving_tests;
#[cfg(test)]
mod tests;
