//! Reading and changing a config by its dotted keys.

use std::path::Path;

use serde_json::{Value, json};

use super::keys::{flatten, plain, recognise, split_options};
use super::migrations::{STORED_HEADER, held_out};
use super::presets::Preset;
use super::schema::all_keys;
use super::settings::{Config, GivenGame, Sections};
use super::toml_text::{parse_value, read_file, starts_with};
use super::value_kind::ValueKind;
use games::error::{Error, Result, bad_input, require};
use games::rules::catalog;
use games::text;
use games::{Catalog, Game};

const MAX_FILE_BYTES: u64 = 1 << 20;

impl Config {
    /// The defaults, changed by whatever a TOML file sets. A run's own `config.toml` keeps the algorithm of that run.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut config) = (path.as_ref(), Self::default());
        let (tree, shown) = (read_file(path, MAX_FILE_BYTES)?, path.display());
        require!(
            !is_evolution(&tree),
            "{shown} is an evolution, not a training config; run it with `evolve --config`"
        );
        let is_study = ["variants", "grid", "boards", "base"].iter().any(|key| tree.get(key).is_some());
        require!(!is_study, "{shown} is a study, not a training config; run it with `study --config`");
        config.catalog = Catalog::default().load_beside(path, &tree["game"].to_string())?;
        let read = match starts_with(path, STORED_HEADER) {
            true => Self::from_stored(&tree, config.catalog),
            false => held_out::refuse_in(&tree).and_then(|()| config.merge(&tree)).map(|()| config),
        };
        read.map_err(|cause| cause.within(shown))
    }

    /// Whether a name in a list of agents is a config's.
    #[doc(hidden)]
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            || !path.exists() && Preset::at(path).is_some()
    }

    /// The value of one dotted key, in a form that [`Config::set`] reads back. A word has no quotes.
    pub fn get(&self, key: &str) -> Result<String> {
        Ok(plain(&self.get_value(find_key(key)?.0)))
    }

    /// Sets one dotted key to a value written as in TOML, where quotes are optional. Rules that bring a board of their
    /// own, such as Chomp, replace the piles if those are 1,3,5,7: to keep them, use [`Config::set_all`].
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_all(&[(key, value)])
    }

    /// Null if there is no such key.
    #[doc(hidden)]
    pub fn get_value(&self, key: &str) -> Value {
        key.split('.').fold(&json!(self), |table, name| &table[name]).clone()
    }

    #[doc(hidden)]
    pub fn set_value(&mut self, key: &str, value: &Value) -> Result<()> {
        self.set_together(&[(key, value)])
    }

    /// As [`Config::set`] for each pair. Piles and rules are set together, so each need only suit the other.
    pub fn set_all(&mut self, settings: &[(&str, &str)]) -> Result<()> {
        let settings =
            Vec::from_iter(settings.iter().map(|&(key, value)| (key.to_owned(), parse_value(value))));
        held_out::refuse_in(&Value::Object(settings.iter().cloned().collect()))?;
        self.merge_flat(&settings)
    }

    fn set_together(&mut self, settings: &[(&str, &Value)]) -> Result<()> {
        let (mut tree, mut keys) = (json!(self), Vec::new());
        for &(key, value) in settings {
            let is_empty_section = value == &json!({}) && tree[text::fold(key)].is_object();
            if let Some(former) = held_out::read(key, value) {
                tree["net"]["held_out"] = json!(Some(former?.1).filter(|&share| share > 0.0));
            } else if !is_empty_section {
                let (key, kind) = find_key(key)?;
                let value = kind.read(key, value).map_err(|cause| cause.of_setting(key))?;
                *key.split('.').fold(&mut tree, |table, name| &mut table[name]) = value;
                keys.push(key);
            }
        }
        let of_keys = |cause: Error| cause.within(keys.join(" or ")).of_setting(keys.last().unwrap_or(&""));
        let [piles, play, rules] = ["game.piles", "game.play", "game.rules"].map(|key| keys.contains(&key));
        // An unchanged game keeps the index that it may have built, and a program's rules although their name is reused.
        let game = (piles || play || rules).then(|| self.read_game(tree["game"].take(), rules && !piles));
        let game = game.transpose().map_err(of_keys)?.filter(|game| *game != self.game);
        let changed = Sections::deserialize(tree).map_err(|cause| of_keys(bad_input!("{cause}")))?;
        let had = self.given_game;
        *self = Self {
            game: game.unwrap_or_else(|| self.game.clone()),
            given_game: GivenGame {
                piles: piles || had.piles,
                play: play || had.play,
                rules: rules || had.rules,
            },
            custom_opponent: self.custom_opponent.clone(),
            own_network: self.own_network.clone(),
            catalog: self.catalog.clone(),
            ..changed
        };
        Ok(())
    }

    fn read_game(&self, mut section: Value, may_change_board: bool) -> Result<Game> {
        let catalog = self.catalog.clone().with(self.game.rules());
        if may_change_board {
            let rules = catalog.rules(&plain(&section["rules"]))?;
            section["piles"] = rules.setting(&self.game.piles_for(&rules)?);
        }
        catalog.game(serde_json::from_value(section).map_err(|cause| bad_input!("{cause}"))?)
    }

    /// Sets everything in a tree of tables.
    #[doc(hidden)]
    pub fn merge(&mut self, tree: &Value) -> Result<()> {
        self.merge_flat(&flatten(tree))
    }

    fn merge_flat(&mut self, settings: &[(String, Value)]) -> Result<()> {
        let is_of_board = |(key, _): &(&str, &Value)| {
            matches!(text::fold(key).as_str(), "game.piles" | "game.position" | "game.rules")
        };
        let (board, others): (Vec<_>, Vec<_>) =
            settings.iter().map(|(key, value)| (key.as_str(), value)).partition(is_of_board);
        others.into_iter().try_for_each(|(key, value)| self.set_value(key, value))?;
        if board.is_empty() { Ok(()) } else { self.set_together(&board) }
    }

    /// Sets each of `options`, written as in an agent's name: `key=value,key=value`, each key after `section`.
    #[doc(hidden)]
    pub fn set_options(&mut self, section: &str, options: &str) -> Result<()> {
        split_options(options)?
            .into_iter()
            .try_for_each(|(key, value)| self.set(&format!("{section}{}", key.trim()), value))
    }

    /// Every dotted key with its value.
    #[doc(hidden)]
    pub fn settings(&self) -> Vec<(String, Value)> {
        flatten(&json!(self))
    }

    /// The dotted keys whose values differ, with the value here and the value there.
    #[doc(hidden)]
    pub fn differences(&self, other: &Self) -> Vec<(String, Value, Value)> {
        let theirs = serde_json::Map::from_iter(other.settings());
        let paired = |(key, here): (String, Value)| Some((theirs.get(&key)?.clone(), key, here));
        let pairs = self.settings().into_iter().filter_map(paired).filter(|(there, _, here)| here != there);
        pairs.map(|(there, key, here)| (key, here, there)).collect()
    }
}

pub(super) fn find_key(typed: &str) -> Result<(&'static str, &'static ValueKind)> {
    let typed = if text::fold(typed) == "game.position" { "game.piles" } else { typed };
    let key = recognise(typed, &Vec::from_iter(all_keys().iter().map(|(key, _)| key.as_str())))?;
    Ok((key, &all_keys().iter().find(|(known, _)| known == key).expect("a key that was recognised").1))
}

/// A key and its value as a config would write them.
pub fn clean_setting(key: &str, value: &Value) -> Result<(String, Value)> {
    if let Some(former) = held_out::read(key, value) {
        return former.map(|(key, share)| (key.to_owned(), json!(share)));
    }
    let (key, mut config) = (find_key(key)?.0, Config::default());
    if key == "game.rules" && catalog::is_stored_name(&plain(value)) {
        return Ok((key.to_owned(), value.clone()));
    }
    if key == "game.piles" && !value.as_array().is_some_and(|items| items.iter().any(Value::is_array)) {
        // Only the rules can say what a board means.
        return Ok((key.to_owned(), value.clone()));
    }
    config.set_value(key, value)?;
    Ok((key.to_owned(), config.get_value(key)))
}

/// Whether a file is for `evolve`, so that other commands can say so.
pub(super) fn is_evolution(tree: &Value) -> bool {
    ["ranges", "population", "generations"].iter().any(|key| tree.get(key).is_some())
}
