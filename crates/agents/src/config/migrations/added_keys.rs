//! The keys that stored records have gained, each with what a record that lacks it means. A key that may be null needs
//! no entry.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Each key's path, in which `*` is every item of a list or table, with its value as JSON.
pub struct AddedKeys(&'static [(&'static str, &'static str)]);

pub const BRAIN_MANIFEST: AddedKeys =
    AddedKeys(&[("statistics/self_test", "{}"), ("statistics/trained_against_optimal", "false")]);
pub const RUN_TIMINGS: AddedKeys = AddedKeys(&[("builds", "[]")]);
pub const RULE_FILE: AddedKeys = AddedKeys(&[("rule", r#""""#)]);
pub const LOG_ROW: AddedKeys =
    AddedKeys(&[("position", r#""""#), ("random", "false"), ("finished", "false")]);
pub const STUDY_RUN: AddedKeys =
    AddedKeys(&[("custom", "false"), ("evaluation", "{}"), ("samples", "{}"), ("costs/builds", "[]")]);
pub const SUITE_JOB: AddedKeys =
    AddedKeys(&[("spot_checks", "[]"), ("blocks", "[]"), ("used", r#"{"opponents": []}"#)]);
pub const SUITE_PLAN: AddedKeys = AddedKeys(&[("development", "false"), ("entries/*/uses", "{}")]);
pub const SUITE_RESULTS: AddedKeys = AddedKeys(&[
    ("reused", "0"),
    ("development", "false"),
    ("comparisons", "[]"),
    ("entrants/*/uses", "{}"),
    ("tasks/*/scores/*/reused", "0"),
    ("tasks/*/scores/*/blocks", "[]"),
    ("tasks/*/scores/*/opponents", "[]"),
]);

impl AddedKeys {
    pub fn read<T: DeserializeOwned>(&self, mut record: Value) -> serde_json::Result<T> {
        self.add_to(&mut record)?;
        serde_json::from_value(record)
    }

    /// Adds the keys to a record that is part of another.
    pub fn add_to(&self, record: &mut Value) -> serde_json::Result<()> {
        self.0
            .iter()
            .try_for_each(|(path, value)| serde_json::from_str(value).map(|value| fill(record, path, &value)))
    }

    pub fn parse<T: DeserializeOwned>(&self, text: impl AsRef<[u8]>) -> serde_json::Result<T> {
        self.read(serde_json::from_slice(text.as_ref())?)
    }
}

fn fill(tree: &mut Value, path: &str, value: &Value) {
    match (path.split_once('/'), tree) {
        (None, Value::Object(table)) => drop(table.entry(path).or_insert_with(|| value.clone())),
        (Some(("*", rest)), Value::Array(items)) => items.iter_mut().for_each(|item| fill(item, rest, value)),
        (Some(("*", rest)), Value::Object(table)) => {
            table.values_mut().for_each(|item| fill(item, rest, value))
        }
        (Some((key, rest)), Value::Object(table)) => {
            table.get_mut(key).into_iter().for_each(|inner| fill(inner, rest, value))
        }
        _ => {}
    }
}
