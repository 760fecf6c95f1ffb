//! A user's game as a file, and stored work that carries it.

use nim_arena::{Config, Rules};
use serde_json::json;

use crate::support::{Desk, sheet};

const PINS: &str = r#"{"game": "row of pins", "start": ["three", "=a+b"]}
{"state": "three", "options": [["two"], ["one", "one"], ["one"]], "picture": "| | |", "moves": ["hit an end", "hit the middle", "hit two"]}
{"state": "two", "options": [["one"], []]}
{"state": "=a+b", "options": [["two", "gone"]]}
{"state": "gone", "options": []}
{"state": "one", "options": [[]]}
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("pins.jsonl", PINS);
    desk
}

#[test]
fn a_file_is_solved_in_the_authors_words_however_it_was_saved() {
    let desk = desk();
    let solved = desk.json("solve --rules file:pins.jsonl --play normal");
    assert_eq!(
        (&solved["pile_values"], &solved["game"]["position"]),
        (&json!([3, 0]), &json!("three+\"=a+b\""))
    );
    assert_eq!(solved["winning_moves"][0]["words"], "hit the middle in part 0");
    desk.write("pins.jsonl", format!("\u{FEFF}{}", Vec::from_iter(PINS.lines().rev()).join("\r\n\r\n")));
    assert_eq!(desk.json("solve --rules file:pins.jsonl --play normal"), solved);
    assert_eq!(desk.json("solve --rules file:pins.jsonl --position =a+b")["outcome"], "loss");
    let sum = desk.json(
        "solve --rules nim+kayles+file:pins.jsonl --position nim(1,4)+kayles(5)+file(three) --play normal",
    );
    assert_eq!(sum["pile_values"], json!([5, 4, 3]));
    desk.succeed("dataset --rules file:pins.jsonl --position =a+b --out rows.csv");
    assert!(sheet(&desk, "rows.csv").iter().all(|row| !row["position"].starts_with('=')));
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let desk = desk();
    for (from, to, words) in [
        ("[[]]}", "[[\"three\"]]}", &["line 6", "cycle"][..]),
        ("[\"one\"], []]", "[\"uno\"], []]", &["line 3", "`uno` is never defined"]),
        ("\"gone\", \"options\"", "\"two\", \"options\"", &["line 5", "already defined on line 3"]),
        ("[[]]}", "[\"gone\"]}", &["line 6", "each option is a list"]),
        (", \"hit two\"", "", &["line 2", "3 options and 2 moves"]),
        ("\"picture\"", "\"Features\"", &["line 2", "not a key"]),
        ("[[]]}", "[[]], \"features\": [1]}", &["line 6", "features"]),
        ("[[]]}", &format!("[[{}]]}}", vec!["\"gone\""; 1001].join(",")), &["line 6", "up to 1000"]),
    ] {
        desk.write("bad.jsonl", PINS.replace(from, to));
        desk.refuse("solve --rules file:bad.jsonl", words);
    }
    desk.refuse("solve --rules file:pins.jsonl --position thre", &["did you mean `three`"]);
}

#[test]
fn a_game_may_be_longer_than_the_call_stack() {
    let desk = Desk::new();
    let states =
        (1..=100_000).map(|state| format!("{{\"state\": {state}, \"options\": [[{}]]}}\n", state - 1));
    desk.write(
        "long.jsonl",
        format!("{{\"start\": [100000]}}\n{}{{\"state\": 0, \"options\": []}}", String::from_iter(states)),
    );
    let outcomes = ["normal", "misere"]
        .map(|play| desk.json(&format!("solve --rules file:long.jsonl --play {play}"))["outcome"].clone());
    assert_eq!(outcomes, ["loss", "win"]);
}

#[test]
fn brains_studies_and_tournaments_open_with_nothing_else() {
    let (home, away) = (desk(), Desk::new());
    home.succeed("train --rules file:pins.jsonl --set training.episodes=300 --out run");
    home.succeed("study --set game.rules=nim+file:pins.jsonl --set game.piles=nim(2)+file(three) --grid minimax.depth=1,2 --set training.episodes=20 --seeds 2 --out s");
    home.succeed("tournament run random --games 4 --out t");
    ["run", "s", "t"].into_iter().for_each(|folder| away.copy_folder(&home.path(folder), folder));
    // Another game under the same name must not be taken for it.
    away.write("pins.jsonl", PINS.replace("[\"one\"], []]", "[\"one\"]]"));
    assert_eq!(away.json("verify q:run"), home.json("verify q:run"));
    for command in [
        "inspect run",
        "battle run random",
        "report s",
        "report t",
        "train --config run/config.toml --out again",
        "train --out run --resume --set training.episodes=400",
    ] {
        away.succeed(command);
    }
    let shown = String::from_utf8(away.run_with_input("play run", "hit the middle\n").stdout).unwrap();
    assert!(shown.contains("| | |") && shown.contains("You play “hit the middle in part 0”"), "{shown}");
    away.refuse("eval run --rules file:pins.jsonl", &["train a brain for them"]);
}

#[test]
fn a_brain_of_a_functions_rules_opens_where_the_function_is_missing() {
    Rules::custom_sum("halving", |pile| Ok(vec![vec![pile / 2], vec![pile - 1]])).unwrap();
    let (desk, mut config) = (Desk::new(), Config::default());
    config
        .set_all(&[("game.rules", "custom:halving"), ("game.piles", "6,9"), ("training.episodes", "2000")])
        .unwrap();
    nim_arena::train(&config).unwrap().save(desk.path("b.zip")).unwrap();
    assert_eq!(desk.json("eval q:b.zip")["accuracy"], 1.0);
    desk.refuse("eval q:b.zip --piles 50", &["stored copy covers only"]);
}
