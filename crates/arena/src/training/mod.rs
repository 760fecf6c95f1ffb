//! The trainer that joins a learner to measuring, and how a run starts and resumes.

pub mod convergence;
pub mod costs;
pub mod custom;
mod in_memory;
pub mod launch;
mod learned_accuracy;
mod measure;
pub mod rounds;
pub mod schedule;
pub mod snapshots;
pub mod sources;
pub mod summary;
pub mod trainer;
pub mod warnings;

pub use in_memory::import_streamlit;
pub use in_memory::{Training, train};

#[cfg(test)]
mod net_tests;
#[cfg(test)]
mod proving_tests;
#[cfg(test)]
mod tests;
