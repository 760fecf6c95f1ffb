//! The table of named agents. A name that is not in it is the path of a brain.

use std::path::Path;

use Parser::{Command, File, Plain, Settings, Wrapper};

use super::blueprint::{Constructor, Loader, SharedBlueprint};
use super::brains::split_settings;
use super::{adaptive, brains, command, rule, searches};
use games::agent::random::Random;
use games::error::Result;
use games::text;
use solver::Optimal;

pub struct NamedAgent {
    /// How it is typed. The part before any colon is its name.
    pub usage: &'static str,
    pub help: &'static str,
    pub parser: Parser,
}

/// What follows the name and a colon, and the function that reads it.
pub enum Parser {
    /// Nothing.
    Plain(Constructor),
    /// Optional `key=value` pairs.
    Settings(fn(&str) -> Result<SharedBlueprint>),
    /// A path.
    File(fn(&str, &Loader) -> Result<SharedBlueprint>),
    /// A command line.
    Command(fn(&str, &Loader) -> Result<SharedBlueprint>),
    /// Another agent.
    Wrapper(fn(SharedBlueprint) -> Result<SharedBlueprint>),
}

pub const NAMED_AGENTS: &[NamedAgent] = &[
    named("random", "any legal move", Plain(|_| Ok(Box::new(Random)))),
    named("optimal", "perfect play", Plain(|game| Ok(Box::new(Optimal::new(game)?)))),
    named("mcts:simulations=200", "Monte Carlo tree search", Settings(searches::mcts)),
    named("minimax:nodes=20000", "alpha-beta search", Settings(searches::minimax)),
    named("q:PATH.zip", "a brain's table alone, with no search", File(brains::learner_alone)),
    named("net:PATH.zip", "a brain's network alone, with no search", File(brains::learner_alone)),
    named("guided:PATH.zip", "a brain whose searches read its learned values", File(brains::guided)),
    named("adaptive:PATH.zip", "a brain that learns where its opponent errs", Wrapper(adaptive::wrap)),
    named("rule:PATH.json", "a rule that `explain` saved", File(rule::load)),
    named("cmd:COMMAND", "a program of your own that speaks JSON lines", Command(command::load)),
];

const fn named(usage: &'static str, help: &'static str, parser: Parser) -> NamedAgent {
    NamedAgent { usage, help, parser }
}

impl NamedAgent {
    pub fn name(&self) -> &'static str {
        self.usage.split(':').next().unwrap_or(self.usage)
    }
}

/// The parser that `typed` names, and what follows the name. None if `typed` can only be a brain's path.
pub(super) fn look_up(typed: &str) -> Option<(&'static Parser, &str)> {
    let (name, rest) = typed.split_once(':').unwrap_or((typed, ""));
    let parser = &NAMED_AGENTS.iter().find(|agent| agent.name() == text::fold(name))?.parser;
    let fits = match parser {
        Plain(_) => rest.is_empty(),
        Settings(_) => true,
        File(_) | Wrapper(_) => !rest.is_empty(),
        Command(_) => !rest.is_empty() && Path::new(split_settings(typed).0).symlink_metadata().is_err(),
    };
    // A shell's wildcard may have given it, so a file is never taken for a name with options or a command.
    (fits && (rest.is_empty() || !Path::new(typed).is_file())).then_some((parser, rest))
}

/// Every form of an agent's name, for `--help` and for errors.
pub fn agent_help() -> String {
    let named = NAMED_AGENTS.iter().map(|NamedAgent { usage, help, .. }| format!("{usage} ({help})"));
    format!(
        "PATH.zip (a trained brain, with its searches), PATH.zip:mcts.simulations=50 (the same with other search settings), {}",
        text::join(named, ", ")
    )
}
