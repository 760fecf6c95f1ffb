//! Whole tasks, from settings to a folder of results: what the command line, the page and a program all call.

pub(crate) mod bench;
pub(crate) mod compare;
pub(crate) mod evolution;
pub(crate) mod explain;
pub(crate) mod rebuild;
pub(crate) mod run;
pub(crate) mod run_folder;
pub(crate) mod study;
pub(crate) mod suite;
pub(crate) mod tournament;
