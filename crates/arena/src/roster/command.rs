//! `cmd:COMMAND`.

use std::sync::Arc;
use std::time::Duration;

use super::blueprint::{Blueprint, Loader, SharedBlueprint};
use agents::command::CommandAgent;
use agents::config::{ValueKind, parse_value};
use agents::outside::outside_agent;
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};

struct Command {
    line: String,
    timeout: Option<Duration>,
    version: Option<String>,
}

/// What follows `cmd:`, as in `timeout=60:version=3:COMMAND`.
#[derive(Default)]
pub(crate) struct Typed<'a> {
    timeout: Option<&'a str>,
    pub version: Option<&'a str>,
    pub line: &'a str,
}

pub(super) fn split(typed: &str) -> Typed<'_> {
    let value_of = |key: &str| typed.trim_start().strip_prefix(key)?.split_once(':');
    match (value_of("timeout="), value_of("version=")) {
        (Some((seconds, rest)), _) => Typed { timeout: Some(seconds), ..split(rest) },
        (_, Some((version, rest))) => {
            Typed { version: Some(version.trim()).filter(|own| !own.is_empty()), ..split(rest) }
        }
        _ => Typed { line: typed.trim(), ..Typed::default() },
    }
}

pub(super) fn load(typed: &str, loader: &Loader) -> Result<SharedBlueprint> {
    require!(
        loader.runs_commands,
        "a command runs only when you name it as an agent yourself, in eval, verify, analyze, battle, suite, tournament or \
         play, and never from a setting, a stored file or the browser"
    );
    let Typed { timeout: seconds, version, line } = split(typed);
    require!(!line.is_empty(), "there is no command; write it like 'cmd:python3 agent.py'");
    let read = |typed| ValueKind::Number(0.01, 1e6).read("timeout", &parse_value(typed));
    let seconds = seconds.map(read).transpose()?.and_then(|seconds| seconds.as_f64());
    Ok(Arc::new(Command {
        line: line.to_owned(),
        timeout: seconds.map(Duration::from_secs_f64),
        version: version.map(str::to_owned),
    }))
}

impl Blueprint for Command {
    fn agent(&self, _: &Game) -> Result<Box<dyn Agent>> {
        Ok(outside_agent(Arc::new(CommandAgent::new(&self.line, self.timeout, self.version.clone()))))
    }
}
