//! What the settings and records that an earlier version stored mean today, and the names that stored work is found by. Brains, runs,
//! studies, tournaments and evolutions all read their settings through this, and `tests/release` opens a fixture of each.

pub mod added_keys;
pub mod agent_names;
pub mod held_out;

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::keys::flatten;
use super::settings::Config;
use super::toml_text::parse_text;
use games::Catalog;
use games::error::Result;

/// What a stored config means by a key that it does not mention. Unlike the defaults, these never change.
static IMPLIED: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    flatten(&parse_text(include_str!("implied.toml")).expect("the file is valid TOML")).into_iter().collect()
});

/// The first line of a `config.toml` that a run wrote.
pub const STORED_HEADER: &str = "# Every setting of the run in this folder, as nim-arena wrote it out.\n";

impl Config {
    /// The defaults of version 0.1.
    #[doc(hidden)]
    pub fn implied() -> Self {
        static IMPLIED_CONFIG: LazyLock<Config> = LazyLock::new(|| {
            let mut config = Config::default();
            config.merge(&json!(*IMPLIED)).expect("the implied values are valid");
            config
        });
        IMPLIED_CONFIG.clone()
    }

    /// Whether these stored settings are from version 0.1, which had no shared proofs.
    pub(super) fn is_from_first_version(settings: &Value) -> bool {
        settings["ensemble"].get("share_proofs").is_none()
    }

    /// A config that any release stored, and that may lack the keys added since.
    #[doc(hidden)]
    pub fn from_stored(settings: &Value, catalog: Catalog) -> Result<Self> {
        Self::from_stored_base(settings, catalog).map(Self::without_former_keys)
    }

    /// The same for the base of a stored sweep.
    pub(super) fn from_stored_base(settings: &Value, catalog: Catalog) -> Result<Self> {
        let is_old = Self::is_from_first_version(settings);
        let mut config = if is_old { Self::implied() } else { Self::default() };
        config.catalog = catalog;
        config.merge(settings)?;
        if is_old {
            config.training.opponent.name = agent_names::upgraded(&config.training.opponent.name);
        }
        Ok(config)
    }

    /// The settings that affect a run's results, as text to hash. Those at their implied values are left
    /// out, so that a new key renames no stored result.
    #[doc(hidden)]
    pub fn identity(&self) -> String {
        let mut config = self.clone();
        config.training.opponent.name = agent_names::identity(&self.training.opponent.name);
        let mut settings = config.settings();
        settings.retain(|(key, value)| {
            !matches!(&**key, "seed" | "training.checkpoint_seconds" | "training.memory_limit_mib")
                && IMPLIED.get(key) != Some(value)
        });
        settings.sort_by(|a, b| a.0.cmp(&b.0));
        json!(settings).to_string() + self.game.rules_checksum().unwrap_or("")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_an_implied_value_in_clean_form() {
        let mut implied = Vec::from_iter(IMPLIED.clone());
        let mut cleaned = Config::from_stored(&json!({}), Catalog::default()).unwrap().settings();
        [&mut implied, &mut cleaned].into_iter().for_each(|all| all.sort_by(|a, b| a.0.cmp(&b.0)));
        assert_eq!(implied, cleaned);
    }
}
