//! Turns results into plots, tables, CSV files and HTML pages.

pub mod automata;
mod axis;
pub mod canvas;
pub(crate) mod chart;
pub mod compare;
pub mod compared_runs;
pub(crate) mod evolution;
mod grid;
mod latex;
mod latex_table;
pub mod monoids;
mod page;
mod pile_vectors;
mod rating_curves;
mod rows;
pub mod rules;
mod sheet;
pub mod strata;
pub mod study;
pub mod suite;
pub(crate) mod table;
pub(crate) mod tournament;
pub(crate) mod training;
