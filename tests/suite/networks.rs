//! A network through every command that takes a table.

use serde_json::json;

use crate::support::{Desk, number, project, wait_until};

/// A folder with the shipped `net-small.toml`, and the format 1 fixture as `net.zip`.
pub fn desk() -> Desk {
    let desk = Desk::new();
    std::fs::copy(project("configs/net-small.toml"), desk.path("small.toml")).unwrap();
    std::fs::copy(project("tests/fixtures/brain-v1-net.zip"), desk.path("net.zip")).unwrap();
    desk
}

#[test]
fn the_small_config_learns_its_board_its_held_out_positions_and_the_rule() {
    let desk = desk();
    let summary = desk.json("train --config small.toml --set training.episodes=15000 --out run");
    assert!(number(&summary["learned_accuracy"]) >= 0.99 && number(&summary["held_out_accuracy"]) >= 0.99);
    let evaluation = desk.json("eval net:run/brain.zip");
    assert_eq!((&evaluation["accuracy"], &evaluation["exact"]), (&summary["learned_accuracy"], &json!(true)));
    assert!(number(&desk.json("eval net:run/brain.zip --piles 7,7,7,7,7,7,7,7")["accuracy"]) >= 0.99);
    assert_eq!(desk.json("battle run/brain.zip optimal --games 20")["wins"], json!([10, 10]));
    assert_eq!(desk.json("explain run")["marks"]["accuracy"], 1.0);
    assert!(desk.path("run/pile-vectors.png").exists() && !desk.path("run/table-growth.png").exists());
}

#[test]
fn it_learns_kayles_where_the_nim_sum_of_the_sizes_is_wrong() {
    let desk = desk();
    desk.succeed(
        "train --config small.toml --rules kayles --piles 4,6,7 --set training.episodes=5000 --out run",
    );
    assert!(number(&desk.json("eval net:run/brain.zip")["accuracy"]) >= 0.99);
    // Nim's rule calls this position lost.
    let analysis = desk.json("analyze net:run/brain.zip --piles 1,4,5");
    let hopeful = Vec::from_iter(
        analysis["moves"].as_array().unwrap().iter().filter(|scored| number(&scored["score"]) > 0.0),
    );
    assert!(!hopeful.is_empty() && hopeful.iter().all(|scored| scored["optimal"] == true));
}

#[test]
fn threads_and_a_kill_change_no_byte_of_a_networks_brain() {
    let desk = desk();
    let train = "train --config small.toml --set training.episodes=1500 --set training.checkpoint_seconds=0";
    desk.succeed(&format!("{train} --out one --threads 1"));
    let mut child = desk.command(&format!("{train} --out three --threads 3")).spawn().unwrap();
    wait_until(|| nim_arena::Brain::load(desk.path("three")).is_ok_and(|brain| brain.episodes() > 100));
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.succeed("train --out three --resume --threads 3");
    assert!(desk.read("one/brain.zip") == desk.read("three/brain.zip"));
}

#[test]
fn a_board_too_large_to_list_trains_to_the_same_bytes_on_any_threads_and_across_a_resume() {
    let desk = desk();
    let boards = [
        "--piles 1,3,...,31",
        "--piles 1,3,...,31 --play misere --set training.starts=spread",
        "--piles 40,40,40,40 --rules dawson --set training.starts=random",
    ];
    for board in boards {
        let train = format!(
            "train --config small.toml {board} --force --set net.simulations=2 --set net.width=16 \
             --set training.held_out=0.1 --set measure.sample=10 --set measure.games=1 --set measure.every=64"
        );
        let summary = desk.json(&format!("{train} --set training.episodes=128 --out one --threads 1"));
        assert!(
            number(&summary["learned_sample"]) > 0.0 && summary["held_out_accuracy"].is_number(),
            "{summary}"
        );
        desk.succeed(&format!("{train} --set training.episodes=64 --out three --threads 3"));
        desk.succeed("train --out three --resume --threads 3 --set training.episodes=128");
        assert!(desk.read("one/brain.zip") == desk.read("three/brain.zip"), "{board}");
        assert_eq!(desk.json("inspect one")["episodes"], 128);
        desk.refuse("explain one", &["too many", "smaller board"]);
    }
}

#[test]
fn spread_starts_teach_misere_play_and_are_refused_for_a_table() {
    let desk = desk();
    desk.succeed(
        "train --config small.toml --piles 3,3,3,3,3,3 --play misere --set training.starts=spread --out run \
         --set training.episodes=8000 --set net.repeat_errors_after=3000 --set net.settle_after=6000",
    );
    assert_eq!(desk.json("verify net:run")["verdict"], "proved");
    desk.refuse("train --set training.starts=spread --out table", &["spread", "network"]);
}

#[test]
fn a_format_one_network_opens_and_resumes_as_if_never_stopped() {
    let desk = desk();
    assert_eq!(desk.json("inspect net.zip")["learner"], "net");
    std::fs::create_dir(desk.path("run")).unwrap();
    desk.write("run/brain.zip", desk.read("net.zip"));
    desk.succeed("train --out run --resume --set training.episodes=300");
    desk.succeed("train --config run/config.toml --out straight");
    let [resumed, straight] = ["run", "straight"].map(|run| nim_arena::Brain::load(desk.path(run)).unwrap());
    assert!(resumed.tensors().eq(straight.tensors()));
}

#[test]
fn a_network_replaces_the_table_in_the_vote() {
    let desk = desk();
    desk.succeed("train --set training.learner=net --set training.episodes=64 --piles 3,4,5 --out run");
    for scored in desk.json("analyze run/brain.zip")["moves"].as_array().unwrap() {
        let part = |name: &str| number(&scored["components"][name]);
        let vote = 0.3 * part("net") + 0.4 * part("mcts") + 0.3 * part("minimax");
        assert!((number(&scored["score"]) - vote).abs() < 1e-6);
    }
}

#[test]
fn a_pile_larger_than_any_seen_gets_a_legal_move_and_a_warning() {
    let desk = desk();
    for agent in ["net:net.zip", "net.zip"] {
        let (json, warning) = desk.succeed(&format!("analyze {agent} --piles 6,900 --json"));
        let chosen = serde_json::from_str::<serde_json::Value>(&json).unwrap()["move"].clone();
        assert!((1.0..=[6.0, 900.0][number(&chosen["pile"]) as usize]).contains(&number(&chosen["take"])));
        assert!(warning.contains("no pile larger than 5"), "{warning}");
        assert_eq!(desk.succeed(&format!("analyze {agent} --piles 5,5,5,5")).1, "");
        assert_eq!(
            desk.json(&format!("battle {agent} random --piles 7,20 --rules kayles --games 4"))["games"],
            4
        );
    }
}

#[test]
fn the_binary_hint_is_named_wherever_its_results_appear() {
    let desk = desk();
    let trained = desk
        .succeed("train --config small.toml --set net.input=binary-hint --set training.episodes=64 --out run")
        .0;
    desk.write(
        "s.toml",
        "seeds = 1\n[base]\nfile = 'run/config.toml'\n[variants]\nbits = {}\nsizes = { net.input = 'sizes' }",
    );
    let [evaluated, inspected, explained, studied] =
        ["eval net:run", "inspect run", "explain run", "study --config s.toml"]
            .map(|command| desk.succeed(command).0);
    for output in [trained, evaluated, inspected, explained, studied, desk.text("run/accuracy.svg")] {
        assert!(output.contains("hint"), "{output}");
    }
    let tables = desk.text("studies/s/tables.md");
    assert!(
        tables.contains("| bits (hint) |")
            && tables.contains("| sizes |")
            && tables.contains("| held-out accuracy |")
    );
}

#[test]
fn a_network_past_the_limits_is_refused_before_any_work() {
    let desk = desk();
    for (flags, word) in [
        ("--piles 1000", "net.width"),
        ("--piles 1000000000000", "piles of up to"),
        ("--set net.replay=100000000", "net.replay"),
        ("--set net.width=0", "net.width"),
        ("--set net.input=binary", "binary-hint"),
        ("--set training.held_out=1", "training.held_out"),
    ] {
        desk.refuse(&format!("train --config small.toml --out run {flags}"), &[word]);
    }
    assert!(!desk.path("run").exists());
}
