//! Plots and pages.

mod axis;
pub(crate) mod chart;
pub(crate) mod training;
