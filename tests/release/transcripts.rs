//! Repeats the commands in `transcripts/`, and compares the answers with the released program's.
//! An answer may gain fields, columns and files, but must keep those that it had.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::program::{Workspace, tests_folder};

/// Where `actual` departs from `released`, in which `<...>` stands for a value that may vary.
pub fn differences(released: &Value, actual: Option<&Value>, at: &str) -> Vec<String> {
    let Some(actual) = actual else { return vec![format!("{at} is missing")] };
    let agrees = match (released, actual) {
        (Value::Object(fields), Value::Object(found)) => {
            let compare = |(key, field)| differences(field, found.get(key), &format!("{at}.{key}"));
            return fields.iter().flat_map(compare).collect();
        }
        (Value::Array(items), Value::Array(found)) if items.first() == Some(&json!("<first>")) => {
            return differences(&items[1], found.first(), &format!("{at}[0]"));
        }
        (Value::Array(items), Value::Array(found)) if items.len() == found.len() => {
            let compare = |place| differences(&items[place], found.get(place), &format!("{at}[{place}]"));
            return (0..items.len()).flat_map(compare).collect();
        }
        _ => match released.as_str() {
            Some("<any>") => true,
            Some("<text>") => actual.is_string(),
            Some("<number>") => actual.is_number(),
            Some("<bool>") => actual.is_boolean(),
            // A CSV cell may hold JSON, such as a list of moves.
            Some(cell) if cell.starts_with(['[', '{']) && released != actual => {
                let read = |cell: &str| serde_json::from_str::<Value>(cell).ok();
                let both = read(cell).zip(actual.as_str().and_then(read));
                both.is_some_and(|(released, actual)| differences(&released, Some(&actual), at).is_empty())
            }
            _ => released == actual,
        },
    };
    if agrees { Vec::new() } else { vec![format!("{at} was {released}, and is {actual}")] }
}

/// A brain's entries, in the form that `scripts/pin_release.py` records.
fn entries(archive: Vec<u8>) -> Value {
    let (mut zip, mut found) = (zip::ZipArchive::new(Cursor::new(archive)).unwrap(), Map::new());
    for name in Vec::from_iter(zip.file_names().flatten().map(String::from)) {
        let mut bytes = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        let entry = if name == "history.json" {
            let rows: Vec<Value> = serde_json::from_slice(&bytes).unwrap();
            rows.iter().map(|row| json!([row["episodes"], row["learned_accuracy"]])).collect()
        } else if name.ends_with(".json") {
            serde_json::from_slice(&bytes).unwrap()
        } else if name.ends_with(".zip") {
            entries(bytes)
        } else {
            json!(String::from_iter(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}"))))
        };
        found.insert(name, entry);
    }
    Value::Object(found)
}

/// A file, in the form that `scripts/pin_release.py` records.
pub fn contents(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    match path.extension().unwrap().to_str().unwrap() {
        "zip" => entries(bytes),
        "json" => serde_json::from_slice(&bytes).unwrap(),
        "csv" => {
            let rows = csv::Reader::from_reader(&bytes[..]).into_deserialize::<BTreeMap<String, String>>();
            rows.map(|row| json!(row.unwrap())).collect()
        }
        _ => serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>().map(Result::unwrap).collect(),
    }
}

fn check(pin: &Value, workspace: &Workspace) -> Vec<String> {
    let output = match workspace.json(pin["command"].as_str().unwrap()) {
        Ok(output) => output,
        Err(message) => return vec![message],
    };
    let mut problems = Vec::new();
    if let Some(released) = pin.get("output") {
        problems.extend(differences(released, Some(&output), "output"));
    }
    if let Some(released) = pin.get("brain") {
        let archive = fs::read(workspace.path(output["brain"].as_str().unwrap())).unwrap();
        problems.extend(differences(released, Some(&entries(archive)), "brain"));
    }
    for (name, released) in pin["holds"].as_object().into_iter().flatten() {
        problems.extend(differences(released, Some(&contents(&workspace.path(name))), name));
    }
    for (name, columns) in pin["files"].as_object().into_iter().flatten() {
        let Ok(contents) = fs::read(workspace.path(name)) else {
            problems.push(format!("{name} was not written"));
            continue;
        };
        let contents = String::from_utf8_lossy(&contents);
        let header = Vec::from_iter(contents.lines().next().unwrap_or("").split(','));
        let lost =
            columns.as_array().unwrap().iter().filter(|name| !header.contains(&name.as_str().unwrap()));
        problems.extend(lost.map(|column| format!("{name} has no column {column}")));
    }
    problems
}

fn repeat(transcript: &str) {
    let path = tests_folder().join(format!("release/transcripts/{transcript}.jsonl"));
    let (pins, workspace) = (fs::read_to_string(&path).unwrap(), Workspace::new());
    let listed = fs::read_to_string(path.with_extension("txt")).unwrap();
    let commands = listed.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    assert_eq!(commands.count(), pins.lines().count(), "record new commands with scripts/pin_release.py");
    let mut failures = String::new();
    for line in pins.lines() {
        let pin: Value = serde_json::from_str(line).unwrap();
        for problem in check(&pin, &workspace).iter().take(8) {
            failures += &format!("{}\n    {problem:.400}\n", pin["command"]);
        }
    }
    assert!(failures.is_empty(), "these differ from the release:\n{failures}");
}

#[test]
fn tables_learn_the_released_values() {
    repeat("learned-tables");
}

#[test]
fn networks_learn_the_released_weights() {
    repeat("learned-networks");
}

#[test]
fn configs_open_in_every_released_encoding() {
    repeat("learned-encodings");
}

#[test]
fn stored_files_open_whole_and_runs_resume_to_the_released_values() {
    repeat("stored");
}

#[test]
fn commands_keep_their_flags_fields_and_files() {
    repeat("commands");
}

#[test]
fn later_settings_learn_the_released_values() {
    repeat("842889b/learned-settings");
}

#[test]
fn other_games_are_learned_to_the_released_values() {
    repeat("842889b/learned-games");
}

#[test]
fn other_games_keep_their_solutions_moves_and_scores() {
    repeat("842889b/games");
}

#[test]
fn a_seed_draws_the_released_sample() {
    repeat("842889b/samples");
}

#[test]
fn later_stored_files_open_whole_and_go_on() {
    repeat("842889b/stored");
}

#[test]
fn later_commands_keep_their_flags_fields_and_files() {
    repeat("842889b/commands");
}

#[test]
#[cfg(unix)]
fn outside_programs_get_the_released_requests() {
    repeat("842889b/programs");
}

#[test]
fn commands_keep_their_exit_codes_and_the_flags_that_print_no_json() {
    let workspace = Workspace::new();
    for (command, code) in [
        ("battle random optimal --watch --delay 0 --games 1", 0),
        ("--version", 0),
        ("completions zsh", 0),
        ("completions fish", 0),
        ("completions elvish", 0),
        ("completions powershell", 0),
        ("solve --piles three", 2),
        ("inspect absent.zip", 2),
        ("train --out run-v1-finished", 2),
    ] {
        let output = workspace.run(command);
        assert_eq!((output.status.code(), output.stdout.is_empty()), (Some(code), code != 0), "{command}");
    }
}

#[test]
fn the_comparison_allows_new_fields_and_nothing_else() {
    let released =
        json!({ "wins": [1, 2], "seconds": "<number>", "rows": ["<first>", { "name": "<text>" }] });
    let count = |actual: Value| differences(&released, Some(&actual), "").len();
    assert_eq!(
        count(json!({ "wins": [1, 2], "seconds": 3, "rows": [{ "name": "q", "new": 1 }], "new": 1 })),
        0
    );
    assert_eq!(count(json!({ "wins": [1, 3], "seconds": "3", "rows": [{}] })), 3);
    assert_eq!(count(json!({ "wins": [1, 2, 3], "rows": [] })), 3);
    let cell = |actual: &str| differences(&json!(r#"[{"take":1}]"#), Some(&json!(actual)), "").len();
    assert_eq!([r#"[{"take":1,"words":"take 1"}]"#, r#"[{"take":2}]"#, "[]", ""].map(cell), [0, 1, 1, 1]);
}
