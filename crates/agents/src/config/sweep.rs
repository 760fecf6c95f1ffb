//! What the files of a study and of an evolution share: a base config, and settings that vary from it.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::keys::recognise;
use super::migrations::{agent_names::upgrade_agents, held_out};
use super::overrides::{clean_setting, is_evolution};
use super::presets::Preset;
use super::settings::Config;
use super::toml_text::{parse_value, read_file, starts_with};
use super::value_kind::ValueKind;
use games::Catalog;
use games::error::{Result, bad_input, require};
use games::files;

/// A stored plan spells out every seed and value.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Dotted keys with their values, both in clean form.
pub type Overrides = Map<String, Value>;

/// What tells one kind of sweep file from another.
pub struct SweepFormat {
    /// The keys that may stand at the top of the file.
    pub keys: &'static [&'static str],
    pub version: u64,
    /// The name and the first line of the copy that is stored with the results.
    pub stored_as: (&'static str, &'static str),
}

pub struct SweepFile {
    pub base: Config,
    top: Map<String, Value>,
}

impl SweepFile {
    /// Reads what all such files share, and gives the rest to `finish`.
    pub fn read<T>(path: &Path, format: &SweepFormat, finish: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let tree = read_file(path, MAX_FILE_BYTES)?;
        Self::from_tree(&tree, path, format).and_then(finish).map_err(|cause| cause.within(path.display()))
    }

    /// A base config's file is looked for beside `path`.
    pub fn from_tree(tree: &Value, path: &Path, format: &SweepFormat) -> Result<Self> {
        let catalog = Catalog::default().load_beside(path, &tree.to_string())?;
        let (stored_name, header) = format.stored_as;
        let is_stored = path.ends_with(stored_name)
            && files::starts_like(&files::read_text(path, MAX_FILE_BYTES)?, header);
        // It would be read as a sweep of the default settings.
        require!(
            !is_stored || tree["base"]["measure"].get("thresholds").is_some(),
            "the plan is empty or cut short; repeat the command that made this folder, with its original \
             --config. That writes the plan again, and keeps the finished work"
        );
        let version = tree["format_version"].as_u64().unwrap_or(format.version);
        require!(
            version <= format.version,
            "this file has format version {version}; upgrade nim-arena to read it"
        );
        require!(
            format.keys.contains(&"ranges") || !is_evolution(tree),
            "this is an evolution, not a study; run it with `evolve --config`"
        );
        let (mut top, sections) = (Map::new(), json!(Config::default()));
        for (key, value) in tree.as_object().into_iter().flatten() {
            require!(
                !sections[key].is_object(),
                "[{key}] belongs to a training config; here write [base.{key}]"
            );
            require!(
                key != "seed" || format.keys.contains(&"seed"),
                "`seed` belongs to a training config, which `train` runs; a study has `seeds`"
            );
            top.insert(recognise(key, format.keys)?.to_owned(), value.clone());
        }
        if !starts_with(path, header) {
            held_out::refuse_in(tree)?;
        }
        let is_from_first_version = starts_with(path, header) && Config::is_from_first_version(&tree["base"]);
        let base = match top.get("base") {
            Some(base) if is_from_first_version => {
                Config::from_stored_base(base, catalog).map_err(|cause| cause.within("base"))?
            }
            Some(base) => read_base(base, path, catalog)?,
            None => Config { catalog, ..Config::default() },
        };
        if is_from_first_version {
            top.iter_mut()
                .filter(|(key, _)| *key != "base")
                .for_each(|(key, value)| upgrade_agents(key, value));
        }
        Ok(Self { base, top })
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.top.get(key)
    }

    /// The whole number under `key`, or else `default`.
    pub fn count(&self, key: &str, default: u64, [least, most]: [u64; 2]) -> Result<u64> {
        let clean = ValueKind::Count(least, most).read(key, self.get(key).unwrap_or(&json!(default)))?;
        Ok(clean.as_u64().unwrap_or(default))
    }
}

/// Changes one setting of a sweep's base config, unless every run would override it.
pub fn set_base(base: &mut Config, key: &str, value: &str, is_varied: impl Fn(&str) -> bool) -> Result<()> {
    held_out::refuse_in(&json!({ key: parse_value(value) }))?;
    let (key, value) = clean_setting(key, &parse_value(value))?;
    require!(
        !is_varied(&key),
        "{key} would have no effect, as the runs vary in it; edit the file, or use --seeds for a study's seeds"
    );
    base.set_value(&key, &value)
}

/// A file's path, or a table of settings that may name a `file` to start from.
fn read_base(base: &Value, sweep: &Path, catalog: Catalog) -> Result<Config> {
    let mut settings = match base {
        Value::Object(settings) => settings.clone(),
        file => Map::from_iter([("file".to_owned(), file.clone())]),
    };
    let mut config = match settings.shift_remove("file") {
        None => Config::default(),
        Some(Value::String(file)) => {
            let beside = sweep.with_file_name(file.replace('\\', "/"));
            Config::from_file(
                if beside.exists() || !Path::new(&file).exists() && Preset::at(Path::new(&file)).is_none() {
                    beside
                } else {
                    file.into()
                },
            )?
        }
        Some(other) => {
            return Err(bad_input!("base is {other}, but must be a config's path or a table of settings"));
        }
    };
    config.catalog = catalog;
    config.merge(&Value::Object(settings)).map_err(|cause| cause.within("base"))?;
    Ok(config)
}
