//! Dotted keys, such as `q.learning_rate`.

use serde_json::Value;

use games::error::{Result, bad_input};
use games::text;

/// The known key that `typed` means, whatever its case and whether it has `-` or `_`.
pub fn recognise<'a>(typed: &str, known: &[&'a str]) -> Result<&'a str> {
    let key = text::fold(typed).replace('-', "_");
    if let Some(found) = known.iter().find(|known| **known == key) {
        return Ok(found);
    }
    let leaf = |key: &'a str| key.rsplit('.').next().unwrap_or(key);
    let typed_leaf = match key.rsplit('.').next().unwrap_or(&key) {
        "alpha" | "α" | "lr" => "learning_rate",
        "gamma" | "γ" => "discount",
        "epsilon" | "ε" => "epsilon_start",
        leaf => leaf,
    };
    let with_leaf = |name: &str| known.iter().copied().find(|known| leaf(known) == name);
    let by_leaf = || with_leaf(text::nearest(typed_leaf, known.iter().map(|known| leaf(known)))?);
    let section: Vec<_> = known.iter().filter(|known| known.starts_with(&format!("{key}."))).collect();
    let advice =
        match with_leaf(typed_leaf).or_else(|| text::nearest(&key, known.iter().copied())).or_else(by_leaf) {
            _ if !section.is_empty() => format!("it is a section, with {}", text::join(section, ", ")),
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the settings are {}", text::join(known, ", ")),
        };
    Err(bad_input!("{} is not a setting; {advice}", text::quote(typed)))
}

/// The leaves of a tree of tables, by dotted key. An empty table is a leaf, so a misspelt one is noticed.
pub fn flatten(tree: &Value) -> Vec<(String, Value)> {
    let mut leaves = Vec::new();
    for (name, value) in tree.as_object().into_iter().flatten() {
        match flatten(value) {
            inner if inner.is_empty() => leaves.push((name.clone(), value.clone())),
            inner => leaves.extend(inner.into_iter().map(|(key, value)| (format!("{name}.{key}"), value))),
        }
    }
    leaves
}

/// Splits `key=value`.
pub fn split_assignment(typed: &str) -> Result<(&str, &str)> {
    typed.split_once('=').ok_or_else(|| bad_input!("{} has no value; write KEY=VALUE", text::quote(typed)))
}

/// A value without the quotes that JSON gives a word.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Splits `key=value,key=value`, as it is written in an agent's name.
pub fn split_options(typed: &str) -> Result<Vec<(&str, &str)>> {
    typed.split([',', ';', ':']).filter(|option| !option.trim().is_empty()).map(split_assignment).collect()
}
