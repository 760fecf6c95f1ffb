//! Plots and pages.

mod axis;
pub(crate) mod canvas;
pub(crate) mod chart;
mod pile_vectors;
pub(crate) mod rules;
pub(crate) mod study;
mod table;
pub(crate) mod training;
