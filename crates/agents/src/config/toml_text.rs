//! TOML text as a tree of values, with each number still as exact as it was typed.

use std::path::Path;

use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::beside;
use super::presets::Preset;
use super::value_kind::may_be_thousands;
use games::error::{Result, bad_input, require};
use games::files;

/// A float holds this many digits. A longer one may be an octal code, whose last digits matter.
const FLOAT_DIGITS: usize = 16;

/// A value from the command line: TOML if it parses as that, and otherwise plain text.
pub fn parse_value(typed: &str) -> Value {
    DeValue::parse(typed.trim()).map_or_else(|_| json!(typed.trim()), |value| from_toml(value.get_ref()))
}

pub fn read_file(path: &Path, limit: u64) -> Result<Value> {
    let advised = |cause| match path.exists() || path.extension().is_some() {
        true => cause,
        false => bad_input!("{cause}, or name a preset, which `nim-arena inspect --presets` lists"),
    };
    let toml = Preset::at(path).map_or_else(
        || files::read_text(path, limit).map_err(advised),
        |preset| Ok(preset.toml.to_owned()),
    )?;
    require!(!toml.starts_with("PK\u{3}\u{4}"), "{} is a ZIP file; give a TOML file here", path.display());
    let mut tree = parse_text(&toml).map_err(|cause| cause.within(path.display()))?;
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && path.is_file()) {
        beside::relocate("", &mut tree, folder);
    }
    Ok(tree)
}

/// Whether a file opens with `header`, and so was written by this program.
pub(super) fn starts_with(path: &Path, header: &str) -> bool {
    files::read_text(path, u32::MAX.into()).is_ok_and(|text| text.lines().next() == header.lines().next())
}

pub fn parse_text(toml: &str) -> Result<Value> {
    // Text pasted from a page often has spaces that TOML does not count as spaces.
    let toml = toml.replace('\u{A0}', " ");
    let table = DeTable::parse(&toml).map_err(|cause| bad_input!("{}", cause.to_string().trim_end()))?;
    Ok(from_toml(&DeValue::Table(table.into_inner())))
}

/// A number that JSON cannot hold, or that is ambiguous, stays text for the key's own check to judge.
fn from_toml(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => json!(text),
        DeValue::Boolean(switch) => json!(switch),
        DeValue::Datetime(date) => json!(date.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| json!(number.to_string()), Value::from),
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(parsed) if !parsed.is_finite() => json!(parsed.to_string()),
            Ok(parsed) if !may_be_thousands(number.as_str()) && number.as_str().len() <= FLOAT_DIGITS => {
                json!(parsed)
            }
            _ => json!(number.as_str()),
        },
        DeValue::Array(items) => items.iter().map(|item| from_toml(item.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, value)| (key.get_ref().to_string(), from_toml(value.get_ref()))).collect()
        }
    }
}
