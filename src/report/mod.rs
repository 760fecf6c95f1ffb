//! Plots and pages.

mod axis;
pub(crate) mod chart;
pub(crate) mod study;
mod table;
pub(crate) mod training;
