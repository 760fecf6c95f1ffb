//! Training a table by Q-learning or one of its relatives.

mod bytes;
mod double_q;
mod episode;
mod learner;
mod lone_player;
mod plan;
mod proving;
mod self_play;
mod starts;
mod state;
mod update;

pub use state::TableLearner;

#[cfg(test)]
mod lone_player_tests;
#[cfg(test)]
mod tests;
