//! Training against an opponent, opponent modelling, and learned weights.

use serde_json::json;

use crate::support::{Desk, UNSHARED, number, project};

const TABLE: &str = "train --set ensemble.mcts=0 --set ensemble.minimax=0";
const PERFECT: &str = "--set q.learning_rate=1 --set training.starts=curriculum";

#[test]
fn against_random_a_table_learns_the_values_of_playing_random() {
    let desk = Desk::new();
    desk.succeed(&format!(
        "{TABLE} --piles 4 --play normal --set training.opponent=random --set q.discount=1 --set q.learning_rate=0.002 \
         --set training.epsilon_decay=1 --set training.episodes=100000 --out run"
    ));
    // Left with n, random takes all with chance 1/n, and otherwise leaves a pile that the learner takes.
    for scored in desk.json("analyze q:run")["moves"].as_array().unwrap() {
        let left = number(&scored["result"][0]);
        let expected = if left == 0.0 { 1.0 } else { 1.0 - 2.0 / left };
        assert!((number(&scored["score"]) - expected).abs() < 0.1, "{scored}");
    }
}

#[test]
fn a_table_or_a_network_learns_the_whole_game_against_optimal() {
    let desk = Desk::new();
    for learner in ["table", "net"] {
        let summary = desk.json(&format!(
            "{TABLE} --piles 3,4,5 --set training.learner={learner} --set training.opponent=optimal --set training.episodes=6000 --out {learner}"
        ));
        assert_eq!(summary["learned_accuracy"], 1.0, "{learner}");
    }
}

#[test]
fn a_second_learner_has_its_own_settings_and_brain_and_both_resume_exactly() {
    let desk = Desk::new();
    for learner in ["table", "net"] {
        let train = format!(
            "train --piles 2,3,4 --set mcts.simulations=5 --set training.learner={learner} --force \
             --set training.opponent=learner:q.learning_rate=0.5,ensemble.minimax=0"
        );
        let summary = desk.json(&format!("{train} --set training.episodes=150 --out straight --threads 1"));
        desk.succeed(&format!("{train} --set training.episodes=69 --out paused --threads 3"));
        desk.succeed("train --out paused --resume --set training.episodes=150");
        for name in ["brain.zip", "opponent.zip"] {
            assert!(
                desk.read(&format!("straight/{name}")) == desk.read(&format!("paused/{name}")),
                "{learner} {name}"
            );
        }
        let second = desk.json("inspect straight/opponent.zip");
        assert_eq!(
            (&second["config"]["q"]["learning_rate"], &second["episodes"]),
            (&json!(0.5), &json!(150))
        );
        assert_eq!(
            desk.json("eval q:straight/opponent.zip")["accuracy"],
            summary["opponent"]["learned_accuracy"]
        );
        assert!(
            number(&summary["opponent"]["learned_accuracy"])
                > number(&second["history"][0]["learned_accuracy"])
        );
    }
    desk.refuse("explain straight/opponent.zip --replay plot.svg", &["second learner"]);
}

#[test]
fn an_opponent_that_cannot_serve_or_has_changed_is_refused() {
    let desk = crate::networks::desk();
    for (opponent, word) in [
        ("mtcs", "mcts"),
        ("learner:game.play=normal", "share game.play"),
        ("learner:q.lr=1", "q.learning_rate"),
        ("net.zip", "normal play"),
        ("adaptive:old.zip", "adaptive"),
    ] {
        desk.refuse(
            &format!("train --set training.opponent={opponent} --out run"),
            &["training.opponent", word],
        );
    }
    desk.succeed("train --set training.opponent=q:old.zip --set training.episodes=5 --out run");
    desk.succeed("train --set training.episodes=0 --out other");
    desk.write("old.zip", desk.read("other/brain.zip"));
    desk.refuse("train --out run --resume --set training.episodes=9", &["no longer"]);
}

#[test]
fn modelling_wins_more_lost_games_and_gives_up_no_won_one() {
    let desk = Desk::new();
    desk.succeed(&format!("{TABLE} {PERFECT} --out perfect"));
    let from_lost = |agent: &str, flags: &str| {
        let result = desk.json(&format!("battle {agent} minimax:depth=3 --games 2000 {flags}"));
        number(&result["wins_when_starting"][0])
    };
    // Working through this opponent's moves gives the best that any player can do: 31/36 here.
    let steered = from_lost("adaptive:q:perfect", "--piles 1,1,3,3 --threads 1");
    assert!((820.0..900.0).contains(&steered) && from_lost("q:perfect", "--piles 1,1,3,3") < 650.0);
    assert_eq!(steered, from_lost("adaptive:q:perfect", "--piles 1,1,3,3 --threads 3"));
    assert!(from_lost("adaptive:q:perfect", "") >= 997.0);
    assert_eq!(desk.json("battle adaptive:q:perfect optimal")["wins_when_starting"], json!([0, 0]));
    // Here the noise of MCTS outvotes the table, but not once the agent has undertaken to keep its wins.
    desk.succeed(&format!("train {UNSHARED} --set training.from=perfect --set training.episodes=0 --set mcts.simulations=10 --set ensemble.minimax=0 --out noisy"));
    assert!(number(&desk.json("eval noisy")["accuracy"]) < 0.95);
    assert_eq!(desk.json("eval adaptive:noisy")["accuracy"], 1.0);
    desk.refuse("eval adaptive:mcts", &["only a brain"]);
}

#[test]
fn learned_weights_silence_a_noisy_search_and_are_the_ones_that_vote() {
    let desk = Desk::new();
    desk.succeed(&format!("{TABLE} {PERFECT} --piles 1,3,5,7,9 --out perfect"));
    let summary = desk.json(&format!(
        "train {UNSHARED} --piles 1,3,5,7,9 --set training.from=perfect --set mcts.simulations=20 --set minimax.depth=2 --set measure.sample=1000 \
         --set training.epsilon_start=0 --set ensemble.learn_weights=true --set training.episodes=4000 --out run",
    ));
    assert!(
        number(&summary["untrained_accuracy"]) < 0.9 && number(&summary["acting_accuracy"]) >= 0.99,
        "{summary}"
    );
    for scored in desk.json("analyze run")["moves"].as_array().unwrap() {
        let part =
            |name: &str| number(&summary[format!("weight_{name}")]) * number(&scored["components"][name]);
        assert!((number(&scored["score"]) - part("q") - part("mcts") - part("minimax")).abs() < 1e-5);
    }
    assert!(desk.path("run/weights.svg").exists());
}

#[test]
fn modelling_does_not_put_rough_values_above_a_proof_or_a_search() {
    let desk = Desk::new();
    for (name, settings) in [
        (
            "proving",
            "--set ensemble.mcts=1 --set mcts.proofs=true --set mcts.transpositions=true --set mcts.simulations=2000 \
                     --set training.opponent=random --set training.episodes=100",
        ),
        ("searching", "--set training.learner=net --set training.episodes=130"),
    ] {
        desk.succeed(&format!(
            "{TABLE} {settings} --set measure.every=1000 --set measure.games=2 --out {name}"
        ));
        let accuracy = |prefix: &str| number(&desk.json(&format!("eval {prefix}{name}"))["accuracy"]);
        assert!(accuracy("adaptive:") >= accuracy("") - 0.02, "{name}");
    }
}

#[test]
fn a_run_keeps_its_opponent_and_finds_it_again_where_it_is_told() {
    let desk = Desk::new();
    desk.succeed("train --set training.opponent=learner --set training.episodes=5 --out pair");
    for own in ["pair", "q:pair/../pair/opponent.zip"] {
        desk.refuse(
            &format!("train --set training.opponent={own} --out pair --force"),
            &["its own opponent"],
        );
    }
    desk.succeed("train --set training.opponent=old.zip --set training.episodes=5 --out run");
    std::fs::rename(desk.path("old.zip"), desk.path("moved.zip")).unwrap();
    let resume = "train --out run --resume --set training.episodes=9";
    desk.refuse(resume, &["--set training.opponent=PATH"]);
    for other in ["pair", "q:moved.zip"] {
        desk.refuse(&format!("{resume} --set training.opponent={other}"), &["cannot resume"]);
    }
    assert_eq!(desk.json(&format!("{resume} --set training.opponent=moved.zip"))["episodes"], 9);
}

#[test]
fn a_format_one_brain_with_a_second_learner_and_learned_weights_trains_on_as_if_never_stopped() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("old")).unwrap();
    std::fs::copy(project("tests/fixtures/brain-v1-pair.zip"), desk.path("old/brain.zip")).unwrap();
    desk.succeed("train --out old --resume --set training.episodes=60");
    desk.succeed("train --config old/config.toml --out new");
    for name in ["brain.zip", "opponent.zip"] {
        assert!(desk.read(&format!("old/{name}")) == desk.read(&format!("new/{name}")), "{name}");
    }
}

#[test]
fn in_play_an_adaptive_brain_learns_where_the_person_errs() {
    let desk = Desk::new();
    desk.succeed(&format!(
        "{TABLE} {PERFECT} --piles 2,2 --play normal --set training.episodes=500 --out run"
    ));
    // Taking one from the second pile is right at [1,2] and wrong at [0,2].
    let wins = |agent: &str| {
        let play = format!("play {agent} --first agent --games 40 --json");
        let output = desk.run_with_input(&play, &"1 1\n".repeat(80));
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        result["winners"].as_array().unwrap().iter().filter(|winner| *winner == "agent").count()
    };
    assert!(wins("adaptive:run") >= 38 && wins("run") < 30);
}
