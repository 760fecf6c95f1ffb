//! Runs side by side.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Desk, project};

fn train(desk: &Desk, out: &str, flags: &str) -> Value {
    let quick = "--piles 2,3,4 --set training.episodes=40 --set measure.every=20 --set measure.games=2";
    desk.json(&format!("train --out {out} {quick} {flags}"))
}

/// A desk with the released runs as `finished`, `stopped` and `stopped-net`.
fn released() -> Desk {
    let desk = Desk::new();
    for name in ["finished", "stopped", "stopped-net"] {
        desk.copy_folder(&project(&format!("tests/fixtures/run-v1-{name}")), name);
    }
    desk
}

fn rows(desk: &Desk, file: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(desk.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn names(comparison: &Value) -> Vec<&str> {
    comparison["runs"].as_array().unwrap().iter().map(|run| run["name"].as_str().unwrap()).collect()
}

#[test]
fn it_gives_the_settings_that_differ_and_the_figures_that_training_gave() {
    let desk = Desk::new();
    let trained = [
        train(&desk, "x/run", "--seed 3 --set q.learning_rate=0.5 --set training.starts=random"),
        train(
            &desk,
            "y/run",
            "--seed 4 --set q.learning_rate=0.25 --set training.starts=random --play normal --rules kayles",
        ),
    ];
    let compared = desk.json("compare x/run/ y/run/brain.zip --out both");
    let expected = json!({
        "game.play": ["misere", "normal"],
        "game.rules": ["nim", "kayles"],
        "q.learning_rate": [0.5, 0.25],
        "seed": [3, 4],
    });
    assert_eq!((&compared["differences"], &compared["no_effect"]), (&expected, &json!({})));
    assert_eq!(names(&compared), ["x/run", "y/run"]);
    assert!(compared["warnings"][0].as_str().unwrap().contains("not all of one game"));
    let curves = rows(&desk, "both/curves.csv");
    for (number, name) in names(&compared).into_iter().enumerate() {
        for figure in ["episodes", "learned_accuracy", "acting_accuracy", "win_rate_random", "cpu_seconds"] {
            assert_eq!(compared["runs"][number][figure], trained[number][figure], "{figure}");
        }
        let own = Vec::from_iter(curves.iter().filter(|row| row["run"] == name));
        let metrics = rows(&desk, &format!("{name}/metrics.csv"));
        assert_eq!(own.len(), metrics.len());
        for (row, measured) in own.into_iter().zip(metrics) {
            assert_eq!(row["seed"], expected["seed"][number].to_string());
            assert_eq!(row["learned_accuracy"].parse::<f64>(), measured["learned_accuracy"].parse());
        }
        assert!(desk.text("both/learned-accuracy.svg").contains(name));
    }
}

#[test]
fn it_says_when_nothing_differs_and_when_a_difference_has_no_effect() {
    let desk = Desk::new();
    let alone = "--set ensemble.mcts=0 --set ensemble.minimax=0";
    train(&desk, "a", &format!("{alone} --set ensemble.q=1 --set mcts.simulations=7"));
    train(&desk, "b", &format!("{alone} --set ensemble.q=0.5 --set mcts.simulations=9"));
    let (shown, _) = desk.succeed("compare a b");
    assert!(
        shown.contains("mcts.simulations has no effect on any run, because ensemble.mcts is 0"),
        "{shown}"
    );
    assert!(shown.contains("ensemble.q has no effect on any run"), "{shown}");
    let compared = desk.json("compare a b");
    assert_eq!(compared["runs"][0]["history"], compared["runs"][1]["history"]);
    assert!(desk.succeed("compare a a").0.contains("No setting differs"));
    assert_eq!(names(&desk.json("compare a ./a/brain.zip")), ["a", "a (2)"]);
}

#[test]
fn every_released_brain_is_compared_and_no_chart_repeats_a_colour() {
    let desk = released();
    let mut runs = Vec::from_iter(["finished", "stopped", "stopped-net", "old.zip"].map(str::to_owned));
    for kind in ["imported", "mlp-hint", "net", "pair", "state-action", "transfer"] {
        let brain = std::fs::read(project(&format!("tests/fixtures/brain-v1-{kind}.zip"))).unwrap();
        runs.push(format!("={kind}.zip"));
        desk.write(runs.last().unwrap(), brain);
    }
    let compared = desk.json(&format!("compare {} --out all", runs.join(" ")));
    for (number, run) in runs.iter().enumerate() {
        let inspected = desk.json(&format!("inspect {run}"));
        assert_eq!(compared["runs"][number]["history"], inspected["history"]);
        for (key, values) in compared["differences"].as_object().unwrap() {
            let pointer = format!("/{}", key.replace('.', "/"));
            assert_eq!(Some(&values[number]), inspected["config"].pointer(&pointer), "{key}");
        }
        let has_run = |part| desk.text(&format!("all/learned-accuracy-part-{part}.svg")).contains(run);
        assert_eq!([1, 2].map(has_run), [number < 5, number >= 5], "{run}");
    }
    assert!(compared["warnings"].to_string().contains("stopped-net is unfinished"));
    assert!(rows(&desk, "all/curves.csv").iter().any(|row| row["run"] == "'=net.zip"));

    desk.succeed("compare finished stopped --out all");
    assert!(!desk.path("all/learned-accuracy-part-1.svg").exists());
    assert!(desk.path("all/learned-accuracy.svg").exists());
}

#[test]
fn it_replaces_only_a_comparison_and_by_default_only_one_of_the_same_runs() {
    let desk = released();
    let out = |runs: &str| desk.json(&format!("compare {runs}"))["out"].clone();
    assert_eq!(out("finished stopped"), "comparisons/finished-vs-stopped");
    assert_eq!(out("finished/ ./stopped"), "comparisons/finished-vs-stopped");
    desk.copy_folder(&desk.path("stopped-net"), "other/stopped");
    assert_eq!(out("finished other/stopped"), "comparisons/finished-vs-stopped-2");

    for file in ["curves.csv", "comparison.json", "learned-accuracy.png"] {
        desk.write(file, "mine");
        desk.refuse("compare finished stopped --out .", &[file, "would be replaced"]);
        assert_eq!(desk.text(file), "mine");
        std::fs::remove_file(desk.path(file)).unwrap();
    }
    desk.copy_folder(&project("tests/fixtures/study-v1"), "study");
    desk.refuse("compare finished stopped --out study", &["holds a study"]);
    desk.refuse("compare finished study", &["holds a study", "give runs or brains"]);
    desk.refuse("compare finished nowhere", &["nowhere", "check the path"]);
    desk.refuse("compare finished", &["RUN"]);
    desk.refuse(&format!("compare {}", "finished ".repeat(101)), &["1 to 100 runs"]);
}

#[test]
fn the_library_gives_what_the_command_prints() {
    let desk = released();
    let paths = ["finished", "stopped-net"].map(|name| desk.path(name));
    let comparison = nim_arena::compare(&paths).unwrap();
    assert_eq!(comparison.differences["training.learner"], ["table", "net"]);
    let printed = desk.json(&format!("compare {} {}", paths[0].display(), paths[1].display()));
    for (field, value) in json!(comparison).as_object().unwrap() {
        assert_eq!(*value, printed[field], "{field}");
    }
}
