//! Serde's form of a count that may be left to the program, written `"auto"`.

use serde::{Deserialize, Deserializer, Serializer};
use serde_json::Value;

pub fn serialize<S: Serializer>(count: &Option<u64>, out: S) -> Result<S::Ok, S::Error> {
    match count {
        Some(count) => out.serialize_u64(*count),
        None => out.serialize_str("auto"),
    }
}

pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Option<u64>, D::Error> {
    // The schema has already refused anything but a count and "auto".
    Ok(Value::deserialize(source)?.as_u64())
}
