//! Work of many jobs, on one job store: studies, tournaments, evolution and the suite. `report` writes their plots, tables
//! and pages, and `workflows` has the whole tasks that the command line, the page and Python call.

pub mod evolve;
pub mod folders;
pub mod jobs;
pub mod report;
pub mod statistics;
pub mod study;
pub mod suite;
pub mod tournament;
pub mod workflows;
