//! Settings, self-play, and the run that joins self-play to measuring.

mod config;
pub(crate) mod keys;
mod measure;
mod schedule;
mod self_play;
mod starts;
mod state;
mod summary;
mod trainer;

pub use config::Config;
pub(crate) use self_play::SelfPlay;
pub use state::Measurement;
pub(crate) use state::{Cost, Costs, State, Totals};
pub(crate) use summary::Summary;
pub(crate) use trainer::Trainer;

#[cfg(test)]
mod tests;
