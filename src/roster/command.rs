//! `cmd:COMMAND`.

use std::sync::Arc;
use std::time::Duration;

use super::blueprint::{Blueprint, Loader, SharedBlueprint};
use crate::agents::Agent;
use crate::agents::command::CommandAgent;
use crate::agents::outside::outside_agent;
use crate::config::{ValueKind, parse_value};
use crate::error::{Result, require};
use crate::game::Game;

struct Command {
    line: String,
    timeout: Option<Duration>,
}

/// Splits `timeout=60:COMMAND`.
pub(super) fn split_timeout(typed: &str) -> (Option<&str>, &str) {
    let split = typed.trim_start().strip_prefix("timeout=").and_then(|rest| rest.split_once(':'));
    split.map_or((None, typed.trim()), |(seconds, line)| (Some(seconds), line.trim()))
}

pub(super) fn load(typed: &str, loader: &Loader) -> Result<SharedBlueprint> {
    require!(
        loader.runs_commands,
        "a command runs only when you name it as an agent yourself, in eval, verify, analyze, battle, suite, tournament or \
         play, and never from a setting, a stored file or the browser"
    );
    let (seconds, line) = split_timeout(typed);
    require!(!line.is_empty(), "there is no command; write it like 'cmd:python3 agent.py'");
    let read = |typed| ValueKind::Number(0.01, 1e6).read("timeout", &parse_value(typed));
    let seconds = seconds.map(read).transpose()?.and_then(|seconds| seconds.as_f64());
    Ok(Arc::new(Command { line: line.to_owned(), timeout: seconds.map(Duration::from_secs_f64) }))
}

impl Blueprint for Command {
    fn agent(&self, _: &Game) -> Result<Box<dyn Agent>> {
        Ok(outside_agent(Arc::new(CommandAgent::new(&self.line, self.timeout))))
    }
}
