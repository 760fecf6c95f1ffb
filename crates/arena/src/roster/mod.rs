//! Agents by name. `names.rs` is the table that the command line, its help, the page and Python all read.

mod adaptive;
mod blueprint;
mod brains;
mod command;
mod names;
mod recipe;
mod rule;
mod searches;

pub use blueprint::{FileKind, Loader};
pub use names::{NAMED_AGENTS, Parser, agent_help};
pub use recipe::{NameWithFile, file_in, is_command, other_game, stated_version};
pub use recipe::{Recipe, load_agent};
