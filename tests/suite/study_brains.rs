//! Keeping a study's brains, and getting one back from a study that did not.

use crate::support::{Desk, number, project, sheet};

const STUDY: &str = r#"
seeds = 2
boards = [[2, 3], [2, 3, 4]]
[base]
mcts.simulations = 10
training.episodes = 60
measure.games = 2
[variants]
"q alone" = { ensemble = { mcts = 0, minimax = 0 } }
"../q" = { training.opponent = "learner" }
"#;

fn desk_with_study() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    desk
}

#[test]
fn brains_are_kept_within_their_estimate_and_only_missing_ones_are_trained_again() {
    let desk = desk_with_study();
    desk.succeed("study --config s.toml");
    let before = sheet(&desk, "studies/s/runs.csv");
    let plan = desk.json("study --config s.toml --keep-brains --dry-run");
    assert_eq!(plan["missing"].as_array().unwrap().len(), 8);
    assert!(desk.succeed("study --config s.toml --keep-brains").1.starts_with("keeping 8 brains: about"));
    let runs = sheet(&desk, "studies/s/runs.csv");
    assert!(runs.iter().zip(&before).all(|(now, then)| now["cpu_seconds"] == then["cpu_seconds"]));
    let bytes: usize = runs.iter().map(|run| desk.read(&format!("studies/s/{}", run["brain"])).len()).sum();
    assert!((0.1..=1.0).contains(&(bytes as f64 / number(&plan["brain_bytes"]))), "{bytes}");

    std::fs::remove_file(desk.path(&format!("studies/s/{}", runs[0]["brain"]))).unwrap();
    desk.write("s.toml", STUDY.replace("q alone", "renamed"));
    assert!(desk.succeed("study --config s.toml --keep-brains").1.contains("of which 1 are still to do"));
    assert_eq!(std::fs::read_dir(desk.path("studies/s/brains")).unwrap().count(), 8);
}

#[test]
fn a_rebuilt_run_has_the_bytes_of_the_kept_brain() {
    let desk = desk_with_study();
    desk.succeed("study --config s.toml --keep-brains");
    let runs = sheet(&desk, "studies/s/runs.csv");
    for (name, run) in [
        (runs[2]["id"].as_str(), &runs[2]),
        ("q~alone~game.piles=[2,~3,~4]~seed=2", &runs[5]),
        ("Q~Alone~seed=1~game.piles=2,3", &runs[0]),
    ] {
        let rebuilt = desk.json(&format!("train --study studies/s --run {name}"));
        assert_eq!(
            desk.read(rebuilt["brain"].as_str().unwrap()),
            desk.read(&format!("studies/s/{}", run["brain"]))
        );
    }
    desk.refuse("train --study studies/s --run seed=1", &["fits 4 runs", "q alone game.piles=[2,3] seed=1"]);
    desk.refuse("train --study studies/s --run ../q~seed=9", &["has no run", "runs.csv"]);
    desk.refuse("train --study nowhere --run seed=1", &["nowhere", "plan.toml"]);
}

#[test]
fn every_run_of_a_released_study_is_rebuilt_to_its_recorded_values() {
    let desk = Desk::new();
    desk.copy_folder(&project("tests/fixtures/study-v1"), "old");
    desk.succeed("report old");
    for run in sheet(&desk, "old/runs.csv") {
        let rebuilt = desk.json(&format!("train --study old --run {}", run["id"]));
        for column in ["learned_accuracy", "acting_accuracy", "moves_per_game"] {
            assert_eq!(run[column].parse::<f64>().unwrap(), number(&rebuilt[column]), "{column}");
        }
    }
}
