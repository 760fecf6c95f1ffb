//! Evolution of a population's settings, selected by who wins.

pub(crate) mod population;
pub(crate) mod selection;
pub mod spec;
