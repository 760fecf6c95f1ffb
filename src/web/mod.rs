//! The arena in a browser: an embedded page, and routes that call the same library as the command line.

mod brains;
mod catalog;
mod experiment;
mod folder;
mod guard;
mod jobs;
mod limits;
mod listing;
mod matches;
mod reply;
mod reports;
mod runs;
mod scoring;
mod search;
mod server;
mod settings;
mod stored_files;
mod training;
mod training_slot;
mod uploads;

pub(crate) use server::{listen, serve};
