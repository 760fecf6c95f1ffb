//! The program and the library, used from outside.

mod adapting;
mod agents;
mod bad_input;
mod brains;
#[cfg(unix)]
mod command_agents;
mod commands;
mod compare;
mod datasets;
mod evolve;
mod explain;
mod game_files;
mod guided;
mod honest_measures;
mod import;
mod library;
mod lost_work;
mod monoids;
mod networks;
mod other_games;
mod outputs;
mod paper;
mod positions;
mod slurm;
mod snapshots;
mod studies;
mod study_brains;
mod support;
mod text_games;
mod tournaments;
mod training;
mod transfer;
mod value_networks;
mod verify;
mod warnings;
mod wide_games;
