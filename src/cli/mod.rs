//! The command line: parse, call the library, print.

mod analyze;
mod battle;
mod bench;
mod compare;
mod dataset;
mod eval;
mod evolve;
mod explain;
mod grundy;
mod help;
mod import;
mod inspect;
mod jobs;
mod options;
mod output;
mod play;
mod program;
mod quotient;
#[cfg(feature = "web")]
mod serve;
mod signals;
mod slurm;
mod solve;
mod study;
mod suite;
mod tournament;
mod train;
mod verify;

pub use program::run_command_line;
