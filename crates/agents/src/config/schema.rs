//! Every key with what it may hold, derived from the settings' own types.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::settings::Sections;
use super::value_kind::ValueKind;

/// The limit of a count that states none.
const MAX_COUNT: u64 = 1_000_000_000_000;

/// Each key with its part of the schema, in the order of a config file.
static FIELDS: LazyLock<Vec<(String, Value)>> = LazyLock::new(|| {
    let generator =
        SchemaSettings::default().with(|options| options.inline_subschemas = true).into_generator();
    fields_of(generator.into_root_schema_for::<Sections>().as_value(), "")
});

pub fn all_keys() -> &'static [(String, ValueKind)] {
    static KEYS: LazyLock<Vec<(String, ValueKind)>> =
        LazyLock::new(|| FIELDS.iter().map(|(key, field)| (key.clone(), kind_of(field))).collect());
    &KEYS
}

/// What a setting means, and each of its words that has a meaning of its own. These are the doc comments of its type.
pub fn describe_key(key: &str) -> (String, Vec<(String, String)>) {
    let plain =
        |part: &Value| part["description"].as_str().unwrap_or_default().replace('\n', " ").replace('`', "");
    let field = FIELDS.iter().find(|(known, _)| known == key).map_or(&Value::Null, |(_, field)| field);
    let variants = field["oneOf"].as_array().into_iter().flatten();
    (plain(field), variants.filter_map(|one| Some((one["const"].as_str()?.to_owned(), plain(one)))).collect())
}

fn fields_of(section: &Value, prefix: &str) -> Vec<(String, Value)> {
    let of_field = |(name, field): (&String, &Value)| match field.get("properties") {
        Some(_) => fields_of(field, &format!("{prefix}{name}.")),
        None => vec![(format!("{prefix}{name}"), field.clone())],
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
