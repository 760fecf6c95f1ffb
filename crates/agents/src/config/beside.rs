//! Finds the files that a config names beside that config, so that its folder can be moved or run from anywhere.

use std::path::Path;

use serde_json::Value;

use games::text;

/// Puts `folder` before each path in `value` that is found there. Any other path is left to the working directory.
pub(super) fn relocate(key: &str, value: &mut Value, folder: &Path) {
    match value {
        Value::Object(table) => table.iter_mut().for_each(|(key, value)| relocate(key, value, folder)),
        Value::Array(items) => items.iter_mut().for_each(|item| relocate(key, item, folder)),
        // A checksum marks a name that this program has already settled.
        Value::String(name) if !name.contains('#') => {
            let found = |path: &str| {
                let beside = folder.join(path.trim().replace('\\', "/"));
                if !path.trim().is_empty() && beside.exists() {
                    beside.display().to_string()
                } else {
                    path.to_owned()
                }
            };
            let of_game = |game: &str| {
                game.strip_prefix("file:").map_or(game.to_owned(), |path| format!("file:{}", found(path)))
            };
            // Without a colon before it, a bare word is an agent's name.
            let of_agent = |(place, part): (usize, &str)| {
                if place > 0 || part.contains(['.', '/', '\\']) { found(part) } else { part.to_owned() }
            };
            *name = match text::fold(key.rsplit('.').next().unwrap_or(key)).as_str() {
                "from" => found(name),
                "rules" => text::join(name.split('+').map(of_game), "+"),
                "opponent" => text::join(name.split(':').enumerate().map(of_agent), ":"),
                _ => return,
            };
        }
        _ => {}
    }
}
