//! Whole tasks, from settings to a folder of results: what the command line, the page and a program all call.

pub mod bench;
pub mod compare;
pub mod evolution;
pub mod explain;
pub mod rebuild;
pub mod run;
pub mod run_folder;
pub mod study;
pub mod suite;
pub mod tournament;
