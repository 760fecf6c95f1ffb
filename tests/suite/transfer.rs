//! Starting a run from another brain.

use serde_json::json;

use crate::support::Desk;

use crate::networks::desk;
use crate::support::number;

const TABLE_ALONE: &str = "train --set ensemble.mcts=0 --set ensemble.minimax=0";

#[test]
fn a_table_starts_with_all_that_its_source_knew_whatever_the_layouts() {
    let desk = desk();
    for (from, to) in [
        ("afterstate", "afterstate"),
        ("afterstate", "state-action"),
        ("state-action", "state-action"),
        ("state-action", "afterstate"),
    ] {
        desk.succeed(&format!("{TABLE_ALONE} --piles 2,3,4 --set q.table={from} --set q.learning_rate=1 --set training.epsilon_decay=1 --out a --force"));
        let heir = desk.json(&format!(
            "{TABLE_ALONE} --piles 2,3,4,6 --set q.table={to} --set training.from=a --set training.episodes=0 --out b --force"
        ));
        assert_eq!(desk.json("eval q:b --piles 2,3,4")["accuracy"], 1.0, "{from} to {to}");
        assert_eq!(heir["zero_shot_accuracy"], heir["learned_accuracy"]);
        assert!(number(&heir["table_entries"]) < number(&heir["table_capacity"]) / 2.0);
    }
}

#[test]
fn a_network_hands_its_skill_to_a_network_or_a_table_on_more_piles() {
    let desk = desk();
    desk.succeed(
        "train --config small.toml --piles 3,4,5,5 --set training.held_out=0 --set training.episodes=6000 --out a",
    );
    let start = |flags: &str| {
        desk.json(&format!(
            "train --config small.toml --piles 5,5,5,5,5,5 --set training.episodes=0 --out b --force {flags}"
        ))
    };
    assert!(start("")["zero_shot_accuracy"].is_null() && number(&start("")["learned_accuracy"]) < 0.3);
    let heir = start("--set training.from=a/brain.zip");
    assert_eq!(heir["zero_shot_accuracy"], desk.json("eval net:a --piles 5,5,5,5,5,5")["accuracy"]);
    assert_eq!(heir["thresholds"][0]["episodes"], 0);
    assert!(
        number(&start("--set training.from=a --set training.learner=table")["zero_shot_accuracy"]) > 0.99
    );
}

#[test]
fn positions_that_a_source_may_have_trained_on_are_not_scored_as_held_out_and_its_hint_is_passed_on() {
    let desk = desk();
    let train = |flags: &str| {
        desk.json(&format!(
            "train --config small.toml --set training.episodes=0 --set net.input=binary-hint {flags}"
        ))
    };
    train("--out a");
    assert!(train("--out same --set training.from=a")["held_out_accuracy"].is_number());
    assert!(
        train("--out more --set training.from=a --set training.held_out=0.2")["held_out_accuracy"].is_null()
    );
    assert!(train("--out other --set training.from=a --seed 2")["held_out_accuracy"].is_null());
    assert!(train("--out chain --set training.from=other --seed 2")["held_out_accuracy"].is_null());
    train("--out table --set training.from=a --set training.learner=table");
    assert_eq!(desk.json("eval q:table")["learner"], "table-with-hint");
}

#[test]
fn a_resume_needs_no_source_and_a_repeat_needs_the_same_one() {
    let desk = desk();
    desk.write("heir.toml", "[training]\nfrom = 'old.zip'\nepisodes = 20");
    desk.succeed("train --config heir.toml --out a");
    desk.succeed("train --config a/config.toml --out straight --set training.episodes=40");
    desk.write("old.zip", desk.read("net.zip"));
    desk.refuse("train --config a/config.toml --out again", &["training.from", "no longer"]);
    assert!(!desk.path("again").exists());
    std::fs::remove_file(desk.path("old.zip")).unwrap();
    desk.succeed("train --config heir.toml --out a --resume --set training.episodes=40");
    assert!(desk.read("a/brain.zip") == desk.read("straight/brain.zip"));
}

#[test]
fn a_source_that_does_not_fit_is_refused_with_the_fix() {
    let desk = desk();
    for (source, word) in [
        ("old.zip", "training.learner"),
        ("net.zip", "net.width = 8"),
        ("gone.zip", "check the path"),
        ("small.toml", "ZIP"),
    ] {
        desk.refuse(
            &format!("train --config small.toml --set training.from={source} --out run"),
            &["training.from", word],
        );
    }
    assert!(!desk.path("run").exists());
}

#[test]
fn a_study_knows_its_source_by_content_and_reports_without_it() {
    let desk = desk();
    desk.write("s.toml", "seeds = 2\n[base]\ngame = { piles = [1, 3, 5, 7], play = 'misere', rules = 'nim' }\ntraining.episodes = 8\nmcts.simulations = 5\n[variants]\nscratch = {}\nheir = { training.from = 'old.zip' }");
    assert_eq!(desk.json("study --config s.toml")["runs"], 4);
    assert!(desk.text("studies/s/tables.md").contains("| zero-shot accuracy |"));
    desk.write("old.zip", desk.read("net.zip"));
    assert_eq!(desk.json("study --config s.toml --dry-run")["missing"].as_array().unwrap().len(), 2);
    std::fs::remove_file(desk.path("old.zip")).unwrap();
    assert_eq!(desk.json("report studies/s")["missing"], json!([]));
}

#[test]
fn a_brain_records_that_it_or_its_source_trained_against_optimal() {
    let desk = Desk::new();
    for (out, setting, expected) in [
        ("a", "training.opponent=Optimal", true),
        ("b", "training.from=a", true),
        ("c", "training.from=b", true),
        ("d", "training.opponent=random", false),
    ] {
        desk.succeed(&format!("train --piles 2,3 --set training.episodes=4 --set {setting} --out {out}"));
        assert_eq!(desk.json(&format!("inspect {out}"))["trained_against_optimal"], expected, "{setting}");
    }
}
