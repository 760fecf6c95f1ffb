//! `explain`, and playing by the rule that it finds.

use serde_json::json;

use crate::support::{Desk, number, project};

const HUGE: &str = "1152921504606846976,1152921504606846975,98765432123456789,5";

#[test]
fn the_default_brain_has_found_binary_columns_under_both_conventions() {
    let desk = Desk::new();
    for (play, reversed) in [("misere", json!({ "piles_at_most": 1 })), ("normal", json!(null))] {
        desk.succeed(&format!("train --set game.play={play} --out {play}"));
        let explained = desk.json(&format!("explain {play}/brain.zip --out {play}.json --plot {play}.svg"));
        let binary = json!({ "columns": { "base": 2, "modulus": 2 } });
        assert_eq!(
            explained["formula"],
            json!({ "values": "size", "addition": binary, "reversed": reversed, "exceptions": [] })
        );
        assert!(
            explained["rule"].as_str().unwrap().contains("binary columns of the pile sizes are all even")
        );
        assert_eq!((&explained["fit"], &explained["addition"][3][7]), (&json!(1.0), &json!(4)));
        let sums = (0..8)
            .flat_map(|a| (0..8).map(move |b| (a, b)))
            .map(|(a, b)| (&explained["addition"][a][b], a ^ b));
        assert!(sums.into_iter().all(|(sum, expected)| sum.is_null() || *sum == expected), "{explained}");
        assert_eq!(
            explained["marks"],
            json!({ "accuracy": 1.0, "positions": 10_000, "boards": "boards of up to 50 piles of up to 2^60" })
        );
        assert_eq!(desk.json(&format!("eval rule:{play}.json --piles 1,3,...,11"))["accuracy"], 1.0);
        assert_eq!(desk.json(&format!("eval rule:{play}.json --piles {HUGE}"))["accuracy"], 1.0);
        assert_eq!(
            desk.json(&format!("battle rule:{play}.json optimal --piles {HUGE} --games 20"))["wins"],
            json!([10, 10])
        );
        let analysis = desk.json(&format!("analyze rule:{play}.json --piles {HUGE}"));
        let left = analysis["move"]["result"].as_array().unwrap();
        assert_eq!(left.iter().fold(0, |sum, pile| sum ^ pile.as_u64().unwrap()), 0);
        assert_eq!(analysis["moves"], json!([]));
        assert!(desk.succeed(&format!("analyze rule:{play}.json --piles 1..400")).0.contains("would take"));
    }
}

#[test]
fn a_subtraction_brain_has_found_the_period_of_seven() {
    let desk = Desk::new();
    for piles in ["1,3,5,7", "10,15,20"] {
        desk.succeed(&format!("train --force --set game.rules=subtract:1,3,4 --set game.play=normal --set game.piles={piles} --set training.episodes=5000"));
        let explained = desk.json("explain runs/default --out rule.json");
        assert_eq!(
            explained["formula"]["values"],
            json!({ "table": { "values": [0, 1, 0, 1, 2, 3, 2], "period": 7 } }),
            "{piles}"
        );
        assert_eq!(explained["marks"]["accuracy"], 1.0);
        assert_eq!(
            desk.json("battle rule:rule.json optimal --piles 500,777,1001 --games 10")["wins"],
            json!([5, 5])
        );
    }
}

#[test]
fn an_untrained_brain_has_no_rule_and_a_half_trained_one_an_imperfect_fit() {
    let desk = Desk::new();
    desk.succeed("train --set training.episodes=0 --out none");
    let untrained = desk.json("explain none --out rule.json");
    assert_eq!((&untrained["found"], &untrained["rule"]), (&json!(false), &json!(null)));
    assert!(!desk.path("rule.json").exists() && desk.succeed("explain none").0.contains("No rule was found"));
    desk.succeed(
        "train --set ensemble.mcts=0 --set ensemble.minimax=0 --set training.episodes=60 --out half",
    );
    let half = desk.json("explain half --replay fit.svg");
    assert!(
        (0.6..0.95).contains(&number(&half["fit"])) && desk.succeed("explain half").0.contains("imperfectly"),
        "{half}"
    );
    assert_eq!(half["replay"].as_array().unwrap().last().unwrap()["fit"], half["fit"]);
}

#[test]
fn a_rule_without_a_period_plays_many_piles_and_refuses_larger_ones() {
    let desk = Desk::new();
    desk.succeed("train --out run --set game.rules=kayles --set game.play=normal --set game.piles=9,9 --set training.episodes=6000");
    let explained = desk.json("explain run --out rule.json");
    assert_eq!(
        explained["formula"]["values"],
        json!({ "table": { "values": [0, 1, 2, 3, 1, 4, 3, 2, 1, 4], "period": null } })
    );
    assert_eq!(explained["marks"]["accuracy"], 1.0);
    desk.refuse("battle rule:rule.json random --piles 10", &["up to 9"]);
}

#[test]
fn a_format_one_rule_plays_and_a_bad_one_is_refused() {
    let desk = Desk::new();
    let stored = std::fs::read_to_string(project("tests/fixtures/rule-v1.json")).unwrap();
    desk.write("rule.json", format!("\u{FEFF}{}", stored.replace('\n', "\r\n")));
    assert_eq!(desk.json("eval rule:rule.json --piles 30,40")["accuracy"], 1.0);
    for (old, new, word) in [
        ("\"format_version\": 1", "\"format_version\": 4", "upgrade"),
        ("\"base\": 2", "\"base\": 0", "base"),
        ("\"period\": 7", "\"period\": 70", "period"),
        ("formula", "f", "not a rule"),
    ] {
        desk.write("bad.json", stored.replace(old, new));
        desk.refuse("eval rule:bad.json", &["bad.json", word]);
    }
    desk.refuse("explain old.zip --out old.zip", &["did not write"]);
}

#[test]
fn thin_evidence_is_called_thin() {
    let desk = Desk::new();
    for (game, caveat) in [
        ("--rules subtract:1,2,3 --piles 21", "luck"),
        ("--rules subtract:1,3,4 --play normal", "pile of at least 13"),
    ] {
        desk.succeed(&format!("train --force {game}"));
        assert!(desk.succeed("explain runs/default").0.contains(caveat), "{game}");
    }
}

#[test]
fn eval_and_explain_count_the_same_positions_as_won_or_lost() {
    let desk = Desk::new();
    for table in ["state-action", "afterstate"] {
        desk.succeed(&format!(
            "train --set q.table={table} --set ensemble.mcts=0 --set ensemble.minimax=0 --set training.starts=random --set training.episodes=100 --out {table}"
        ));
        let known = &desk.json(&format!("explain {table}"))["known_positions"];
        assert!((1.0..142.0).contains(&number(known)), "{known}");
        assert_eq!(desk.json(&format!("eval {table}"))["knowledge"]["decided_positions"], *known);
    }
    let known = &desk.json("explain state-action")["known_positions"];
    assert!(desk.succeed("eval state-action").0.contains(&format!("a loss in {known} of them")));
}
