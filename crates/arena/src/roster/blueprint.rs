//! An agent that has been loaded, but not yet given a game.

use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use crate::brain::Brain;
use agents::mcts::MctsSettings;
use agents::minimax::MinimaxSettings;
use games::Game;
use games::agent::Agent;
use games::error::Result;

pub trait Blueprint: Send + Sync + RefUnwindSafe {
    /// The agent, once it is checked that it can play `game`.
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>>;

    /// The brain that it plays by.
    fn brain(&self) -> Option<&Brain> {
        None
    }

    /// The game that it was trained on.
    fn home(&self) -> Option<&Game> {
        Some(self.brain()?.config().game())
    }

    /// The settings of each search that it runs, for the browser's limits.
    fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        (None, None)
    }

    /// Why it may play `game` badly, beyond what its brain has not learned.
    fn warning(&self, _game: &Game) -> Option<String> {
        None
    }
}

pub(crate) type SharedBlueprint = Arc<dyn Blueprint>;

/// An agent that needs no settings and no file.
pub(crate) type Constructor = fn(&Game) -> Result<Box<dyn Agent>>;

impl Blueprint for Constructor {
    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        self(game)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Brain,
    Rule,
}

/// How the files in a name are opened.
pub struct Loader<'a> {
    /// Turns a path into the file to read, or refuses it.
    pub locate: &'a dyn Fn(FileKind, &str) -> Result<PathBuf>,
    /// A brain of this game uses its index, in place of building another.
    pub shared: Option<&'a Game>,
    /// A brain in memory, and the path that stands for it.
    pub held: Option<(&'a str, &'a Brain)>,
    /// True only for a name that the user typed, or passed in code.
    pub runs_commands: bool,
}

impl<'a> Loader<'a> {
    /// Opens any path, and runs no command.
    pub fn sharing(shared: Option<&'a Game>) -> Self {
        Self { locate: &|_, path| Ok(path.into()), shared, held: None, runs_commands: false }
    }

    pub fn brain(&self, path: &str) -> Result<Brain> {
        match self.held {
            Some((stand_in, brain)) if stand_in == path => Ok(brain.clone()),
            _ => Brain::load_sharing(&(self.locate)(FileKind::Brain, path)?, self.shared),
        }
    }
}
