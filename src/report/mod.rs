//! Turns results into plots, tables, CSV files and HTML pages.

mod axis;
pub(crate) mod canvas;
pub(crate) mod chart;
pub(crate) mod compare;
pub(crate) mod compared_runs;
pub(crate) mod evolution;
mod grid;
mod latex;
mod latex_table;
pub(crate) mod monoids;
mod page;
mod pile_vectors;
mod rating_curves;
mod rows;
pub(crate) mod rules;
mod sheet;
pub(crate) mod strata;
pub(crate) mod study;
pub(crate) mod suite;
pub(crate) mod table;
pub(crate) mod tournament;
pub(crate) mod training;
