//! Accuracy against perfect play. `scorer.rs` adds it up, and `answer_key.rs` is its fast path for a listed board.

pub mod accuracy;
pub(crate) mod answer_key;
mod answer_log;
pub mod evaluation;
pub mod examiner;
mod order_check;
mod questioning;
pub(crate) mod scorer;
pub mod settings;
mod splits;

use std::fmt;

use games::text;

/// An accuracy, which cannot be shown without saying that it is of a sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub share: f64,
    /// How many positions it is of, unless they are all of the board's.
    pub sample: Option<u64>,
}

impl Score {
    /// What follows a figure, or the name of a line of them.
    pub fn remark(sample: Option<u64>) -> String {
        sample.map_or_else(String::new, |sample| format!(" (sample of {})", text::count(sample)))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", text::percent(self.share), Self::remark(self.sample))
    }
}
