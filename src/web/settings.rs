//! The settings that the page offers, and the config that its form makes.

use std::path::Path;

use axum::Json;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::catalog::catalog_for;
use super::reply::{Posted, Reply};
use super::server::SharedArena;
use super::{folder, limits};
use agents::config::presets::{PRESETS, Preset};
use agents::config::{
    Config, FROM_KEY, OPPONENT_KEY, all_keys, describe_key, flatten, parse_text, parse_value,
};
use arena::brain::Brain;
use arena::roster::{NAMED_AGENTS, Parser};
use arena::training::warnings::shared_warnings;
use arena::training::{launch, sources};
use games::error::Result;
use games::rules::{registry, sum};

/// Each setting with the words that it may be, each preset with its values, and the agents that need no file.
pub(super) async fn settings() -> Reply {
    let preset = |preset: &Preset| {
        // A study is no training config, and some of those are past the browser's limits.
        let mut config = Config::default();
        config.merge(&parse_text(preset.toml).ok()?).ok().filter(|()| limits::is_offered(&config))?;
        Some(
            json!({ "name": preset.name, "group": preset.group, "about": preset.about(), "settings": Map::from_iter(flatten(&json!(config))) }),
        )
    };
    let keys = all_keys().iter().map(|(key, kind)| {
        let (about, meanings) = describe_key(key);
        let meanings = Map::from_iter(meanings.into_iter().map(|(word, meaning)| (word, meaning.into())));
        json!({ "key": key, "words": kind.words(), "about": about, "meanings": meanings })
    });
    let need_no_file =
        NAMED_AGENTS.iter().filter(|agent| matches!(agent.parser, Parser::Plain(_) | Parser::Settings(_)));
    let agents = need_no_file.map(|agent| {
        let budget = agent.usage.split_once(':').and_then(|(_, example)| example.split_once('='));
        json!({ "name": agent.name(), "help": agent.help, "budget": budget })
    });
    let presets = Vec::from_iter(PRESETS.iter().filter_map(preset));
    Ok(Json(
        json!({ "keys": Vec::from_iter(keys), "presets": presets, "agents": Vec::from_iter(agents), "games": Vec::from_iter(registry::games().chain([&sum::GAME])) }),
    ))
}

#[derive(Deserialize)]
pub(super) struct Form {
    #[serde(default)]
    pub name: String,
    /// By dotted key, each as it was typed or as JSON.
    settings: Map<String, Value>,
}

impl Form {
    pub fn check_typed_limits(&self) -> Result<()> {
        self.settings.iter().try_for_each(|(key, value)| limits::typed(key, &agents::config::plain(value)))
    }

    pub fn config(&self) -> Result<Config> {
        let [rules, source] = ["game.rules", FROM_KEY]
            .map(|key| self.settings.get(key).map(agents::config::plain).unwrap_or_default());
        let mut config = Config { catalog: catalog_for(&rules, &[&source]), ..Config::default() };
        // New rules bring a board of their own, which must not replace the form's.
        let (rules, others): (Vec<_>, Vec<_>) =
            self.settings.iter().partition(|(key, _)| *key == "game.rules");
        for (key, value) in rules.into_iter().chain(others) {
            config.set_value(key, &value.as_str().map_or_else(|| value.clone(), parse_value))?;
        }
        Ok(config)
    }
}

/// Refuses what `train` would. The browser's own limits do not apply, as this is for the command line.
pub(super) async fn config(arena: SharedArena, Posted(form): Posted<Form>) -> Reply {
    let work = move || {
        let config = form.config()?;
        config.check()?;
        let (mut unchecked, opponent_file) = (Vec::new(), sources::opponent_file(&config));
        for (key, file) in [(FROM_KEY, config.training.from.path()), (OPPONENT_KEY, opponent_file.as_deref())]
        {
            if let Some(file) = file
                && !may_open(file).map_err(|cause| cause.within(key).of_setting(key))?
            {
                unchecked.push(format!(
                    "{key} was not checked, as its file is outside the arena's folder or too large for the browser"
                ));
            }
        }
        let mut warnings = config.warnings();
        if unchecked.is_empty() {
            launch::check(&config)?;
            // These add a starting brain from another game.
            let mut shared = shared_warnings([&config], std::iter::empty());
            shared.retain(|warning| !warnings.contains(warning));
            warnings.extend(shared);
        }
        warnings.extend(unchecked);
        Ok(Json(json!({ "toml": config.to_toml(), "warnings": warnings })))
    };
    arena.jobs.run(work).await
}

/// Whether the server may look into a file. One that should be in its folder, and is not, is an error.
fn may_open(file: &Path) -> Result<bool> {
    let file = file.strip_prefix(".").unwrap_or(file);
    if !folder::is_plain(file) {
        return Ok(false);
    }
    let file = folder::locate_file(&file.to_string_lossy())?;
    Ok(!Brain::peek(&file).is_ok_and(|header| limits::brain(&header.config).is_err()))
}
