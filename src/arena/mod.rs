//! Measuring: accuracy against the theory, battles, and one position in detail.

pub(crate) mod accuracy;
pub(crate) mod analysis;
pub(crate) mod answer_key;
pub(crate) mod battle;
pub(crate) mod interval;
pub(crate) mod sampling;
pub(crate) mod value_map;
