//! Every key with what it may hold, derived from the settings' own types.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::settings::Sections;
use super::value_kind::ValueKind;

/// The limit of a count that states none.
const MAX_COUNT: u64 = 1_000_000_000_000;

/// In the order of a config file.
pub fn all_keys() -> &'static [(String, ValueKind)] {
    static KEYS: LazyLock<Vec<(String, ValueKind)>> = LazyLock::new(|| {
        let generator =
            SchemaSettings::default().with(|options| options.inline_subschemas = true).into_generator();
        keys_of(generator.into_root_schema_for::<Sections>().as_value(), "")
    });
    &KEYS
}

fn keys_of(section: &Value, prefix: &str) -> Vec<(String, ValueKind)> {
    let of_field = |(name, field): (&String, &Value)| match field.get("properties") {
        Some(_) => keys_of(field, &format!("{prefix}{name}.")),
        None => vec![(format!("{prefix}{name}"), kind_of(field))],
    };
    section["properties"].as_object().into_iter().flatten().flat_map(of_field).collect()
}

fn kind_of(field: &Value) -> ValueKind {
    let (least, most, words) = (&field["minimum"], &field["maximum"], words_of(field));
    let (least_count, most_count) = (least.as_u64().unwrap_or(0), most.as_u64().unwrap_or(MAX_COUNT));
    match field["type"].as_str() {
        _ if !words.is_empty() => ValueKind::Choice(words),
        _ if field["type"][0] == "integer" => ValueKind::CountOrAuto(least_count, most_count),
        Some("integer") => ValueKind::Count(least_count, most_count),
        Some("number") if field.get("exclusiveMinimum").is_some() => ValueKind::Rate,
        Some("number") => {
            ValueKind::Number(least.as_f64().unwrap_or(f64::MIN), most.as_f64().unwrap_or(f64::MAX))
        }
        Some("boolean") => ValueKind::Switch,
        Some("array") if field["items"]["type"] == "integer" => ValueKind::Piles,
        Some("array") => ValueKind::Rates,
        _ => ValueKind::Text,
    }
}

/// The variants of an enum. A schema lists those with a doc comment apart from the others.
fn words_of(field: &Value) -> Vec<String> {
    let listed = |name: &str| field[name].as_array().into_iter().flatten();
    let own = listed("enum").chain(field.get("const")).filter_map(Value::as_str).map(str::to_owned);
    own.chain(listed("oneOf").flat_map(words_of)).collect()
}

/// Of the settings that clash in an error, the first that it names is the one to change.
pub fn with_first_key(cause: games::error::Error) -> games::error::Error {
    let message = cause.to_string();
    let dotted = all_keys().iter().map(|(key, _)| key).filter(|key| key.contains('.'));
    let named = dotted.filter_map(|key| Some((message.find(key)?, std::cmp::Reverse(key.len()), key)));
    named.min().into_iter().fold(cause, |cause, (.., key)| cause.of_setting(key))
}
