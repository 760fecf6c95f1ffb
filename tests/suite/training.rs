//! `train`: its results, its files, and what survives threads, signals and resumes.

use nim_arena::{Config, train};
use serde_json::json;

use crate::support::{Desk, number, project, wait_until};

#[test]
fn the_default_config_learns_the_board_on_at_least_nineteen_of_twenty_seeds() {
    let mut config = Config::from_file(project("configs/default.toml")).unwrap();
    assert_eq!(config, Config::default());
    config.set("measure.every", "2000").unwrap();
    let learned = (1..=20).filter(|seed| {
        config.set("seed", &seed.to_string()).unwrap();
        let last = train(&config).unwrap().history().last().unwrap().clone();
        last.learned_accuracy == 1.0 && last.acting_accuracy >= 0.99
    });
    assert!(learned.count() >= 19);
}

#[test]
fn every_shipped_training_config_loads() {
    for name in [
        "default",
        "guided",
        "fast",
        "research",
        "plain",
        "normal",
        "taught",
        "seven-piles",
        "net",
        "net-small",
    ] {
        let mut config = Config::from_file(project(&format!("configs/{name}.toml"))).unwrap();
        config.set("training.episodes", "3").unwrap();
        assert_eq!(train(&config).unwrap().episodes(), 3, "{name}");
    }
}

#[test]
fn a_run_leaves_files_that_agree_and_a_config_that_repeats_it() {
    let desk = Desk::new();
    let summary = desk.json("train --piles 1,3,5,7,9 --set training.episodes=6 --seed 5 --out a");
    assert_eq!(summary, serde_json::from_slice::<serde_json::Value>(&desk.read("a/summary.json")).unwrap());
    assert_eq!(summary["learned_accuracy"], desk.json("eval q:a/brain.zip")["accuracy"]);
    assert!(summary["thresholds"][1]["episodes"].is_null());
    let metrics = desk.text("a/metrics.csv");
    let (header, last) = (metrics.lines().next().unwrap(), metrics.lines().last().unwrap());
    for (column, cell) in
        header.split(',').zip(last.split(',')).filter(|(column, _)| *column != "acting_exact")
    {
        assert_eq!(cell.parse::<f64>().ok(), summary[column].as_f64(), "{column}");
    }
    for plot in ["accuracy", "win-rate", "epsilon", "table-growth"] {
        assert!(desk.text(&format!("a/{plot}.svg")).contains("misère"));
        assert!(desk.read(&format!("a/{plot}.png")).starts_with(b"\x89PNG"));
    }
    assert!(desk.succeed("train --config a/config.toml --out b").0.contains("did not reach 100%"));
    assert!(desk.read("a/brain.zip") == desk.read("b/brain.zip"));
}

#[test]
fn the_brain_is_the_same_file_on_any_number_of_threads() {
    let desk = Desk::new();
    let table_only = "--set ensemble.mcts=0 --set ensemble.minimax=0 --set training.round_size=1000";
    for settings in
        ["--set training.episodes=150", "--set training.episodes=50 --set minimax.cutoff=table", table_only]
    {
        let brains = [1, 2, 8].map(|threads| {
            desk.succeed(&format!("train --force --threads {threads} {settings}"));
            desk.read("runs/default/brain.zip")
        });
        assert!(brains[0] == brains[1] && brains[0] == brains[2], "{settings}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_interrupted_terminated_or_killed_resumes_to_the_same_file() {
    let desk = Desk::new();
    let endless =
        "train --set training.episodes=1e9 --set training.checkpoint_seconds=0 --set mcts.simulations=20";
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let mut child = desk.command(&format!("{endless} --out {signal}")).spawn().unwrap();
        wait_until(|| nim_arena::Brain::load(desk.path(signal)).is_ok_and(|brain| brain.episodes() > 30));
        desk.refuse(&format!("train --out {signal} --resume"), &["another process"]);
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().code(), code);
        let goal = number(&desk.json(&format!("inspect {signal}"))["episodes"]) + 101.0;
        let resumed = desk.json(&format!("train --out {signal} --resume --set training.episodes={goal}"));
        assert!(number(&resumed["cpu_seconds"]) > 0.0);
        desk.succeed(&format!("{endless} --out straight --force --set training.episodes={goal}"));
        assert!(desk.read(&format!("{signal}/brain.zip")) == desk.read("straight/brain.zip"), "{signal}");
    }
}

#[test]
fn an_existing_run_is_left_alone_unless_asked() {
    let desk = Desk::new();
    desk.succeed("train --set training.episodes=20");
    let files = || {
        ["brain.zip", "config.toml", "metrics.csv", "summary.json"]
            .map(|name| desk.read(&format!("runs/default/{name}")))
    };
    let before = files();
    desk.refuse("train", &["already exists", "--resume", "--force"]);
    desk.refuse("train --resume --set q.discount=0.5", &["q.discount", "0.95"]);
    desk.refuse("train --resume --set training.episodes=10", &["20 episodes"]);
    desk.refuse("train --force --set q.discount=5", &["q.discount"]);
    assert!(files() == before);
    assert_eq!(desk.json("train --resume")["episodes"], 20);
    assert!(files()[0] == before[0]);
}

#[test]
fn a_resume_needs_a_run_and_never_replaces_a_config_written_by_hand() {
    let desk = Desk::new();
    desk.refuse("train --out typo --resume", &["no run to resume"]);
    desk.write("config.toml", "# mine\n");
    for flag in ["", "--resume"] {
        desk.refuse(&format!("train --config config.toml --out . {flag}"), &["config.toml", "--out"]);
    }
    assert_eq!(desk.text("config.toml"), "# mine\n");
    // As if killed before the first checkpoint.
    desk.succeed("train --piles 2,3 --set training.episodes=9 --out early");
    let brain = desk.read("early/brain.zip");
    std::fs::remove_file(desk.path("early/brain.zip")).unwrap();
    desk.succeed("train --out early --resume");
    assert!(desk.read("early/brain.zip") == brain);
}

#[test]
fn a_run_records_each_build_that_trained_it() {
    let desk = Desk::new();
    let first = desk.json("train --piles 2,3 --set training.episodes=9 --out a");
    let build = |from: u64| json!({ "version": env!("CARGO_PKG_VERSION"), "commit": first["commit"], "from_episode": from });
    assert_eq!(desk.json("train --out a --resume --set training.episodes=12")["builds"], json!([build(0)]));
    desk.write(
        "a/timings.json",
        desk.text("a/timings.json").replace("\"version\": \"", "\"version\": \"older "),
    );
    assert_eq!(desk.json("train --out a --resume")["builds"].as_array().unwrap().len(), 1);
    assert!(desk.text("a/.earlier/1/timings.json").contains("older"));
    assert_eq!(desk.json("train --out a --resume --set training.episodes=20")["builds"][1], build(12));
}

#[test]
fn with_only_the_game_changed_a_run_converges_to_an_agent_that_is_proved() {
    let desk = Desk::new();
    for (number, game) in [
        "--piles 2,3,4,5,6,7",
        "--piles 1,3,...,13",
        "--rules kayles --piles 12,9",
        "--rules wythoff --piles 60,90",
        "--rules moore:2",
        "--rules notakto --piles 2xempty",
        "--rules cram --piles 4x4",
        "--rules subtract:1,2 --piles 3500",
    ]
    .into_iter()
    .enumerate()
    {
        let play = ["misere", "normal"][number % 2];
        let summary = desk.json(&format!("train {game} --play {play} --seed {number} --force --out run"));
        assert_eq!(
            (&summary["converged"], &summary["warnings"]),
            (&true.into(), &serde_json::json!([])),
            "{game}"
        );
        assert_eq!(desk.json("verify run")["verdict"], "proved", "{game}");
        let rows = desk.text("run/metrics.csv").lines().count() as u64 - 1;
        assert!(rows >= 12 || rows == summary["episodes"].as_u64().unwrap() + 1, "{game}");
    }
}

#[test]
fn a_run_that_ends_unconverged_says_so_first_and_can_be_finished() {
    let desk = Desk::new();
    let (said, _) = desk.succeed("train --piles 1,3,...,11 --set training.episodes=20 --out run");
    assert!(said.starts_with("Not converged after 20 episodes"), "{said}");
    assert!(desk.succeed("train --out run --resume --set training.episodes=auto").0.starts_with("Converged"));
    desk.succeed("train --piles 1,3,...,11 --out straight");
    let values = |run| Vec::from_iter(nim_arena::Brain::load(desk.path(run)).unwrap().values());
    assert!(
        values("run") == values("straight")
            && desk.json("inspect run")["episodes"] == desk.json("inspect straight")["episodes"]
    );
}
