//! Settings, self-play, and the run that joins self-play to measuring.

mod config;
pub(crate) mod keys;
mod measure;
pub(crate) mod net;
mod schedule;
mod self_play;
mod source;
mod starts;
mod state;
mod summary;
mod table_play;
mod trainer;

pub use config::Config;
pub(crate) use self_play::SelfPlay;
pub(crate) use source::Source;
pub use state::Measurement;
pub(crate) use state::{Cost, Costs, Learner, State, TableLearner, Totals};
pub(crate) use summary::Summary;
pub(crate) use trainer::Trainer;

#[cfg(test)]
mod tests;
