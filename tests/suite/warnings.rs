//! Where a run would mislead, it says so.

use nim_arena::{Config, train};
use serde_json::Value;

use crate::support::{Desk, number, project};

const SHORT: &str = "--piles 2,3,4 --set training.episodes=20";

fn warnings(result: &Value) -> String {
    result["warnings"].to_string()
}

#[test]
fn a_setting_is_called_idle_only_if_changing_it_changes_nothing_that_is_learned() {
    let desk = Desk::new();
    let net = "training.learner=net";
    for (context, change, is_idle) in [
        ("", "net.width=8", true),
        (net, "q.discount=0.5", true),
        ("ensemble.mcts=0", "mcts.simulations=3", true),
        ("ensemble.minimax=0", "minimax.depth=1", true),
        ("ensemble.minimax=0 ensemble.share_proofs=false", "ensemble.teach=false", true),
        ("ensemble.minimax=0", "ensemble.teach=false", false),
        ("", "q.learning_rate=0.5", true),
        ("training.starts=random", "q.learning_rate=0.5", false),
        ("ensemble.mcts=0 ensemble.minimax=0", "training.epsilon_start=0.5", true),
        ("training.epsilon_start=0", "training.epsilon_decay=0.5", true),
        ("training.epsilon_decay=1", "training.epsilon_floor=0.5", true),
        (net, "net.consistency=0.1", true),
        (net, "net.width=8", false),
        ("", "minimax.depth=1", false),
        ("training.starts=random", "training.epsilon_decay=0.5", false),
    ] {
        let context = Vec::from_iter(
            ["game.piles=2,5,8,9", "minimax.nodes=20", "training.episodes=70"]
                .into_iter()
                .chain(context.split_whitespace()),
        );
        let values = |settings: &[&str]| {
            let mut config = Config::default();
            settings
                .iter()
                .map(|set| set.split_once('=').unwrap())
                .for_each(|(key, value)| config.set(key, value).unwrap());
            Vec::from_iter(train(&config).unwrap().values())
        };
        let changed = [&context[..], &[change]].concat();
        assert_eq!(values(&context) == values(&changed), is_idle, "{change}");
        let (_, stderr) = desk.succeed(&format!("train --force --set {}", changed.join(" --set ")));
        let key = change.split('=').next().unwrap();
        assert_eq!(
            stderr.lines().any(|line| line.contains(key) && line.contains("no effect")),
            is_idle,
            "{change}: {stderr}"
        );
    }
}

#[test]
fn no_shipped_training_config_has_an_idle_setting() {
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
        let config = Config::from_file(project(&format!("configs/{name}.toml"))).unwrap();
        assert_eq!(nim_arena::Training::start(&config).unwrap().warnings(), [""; 0], "{name}");
    }
}

#[test]
fn cells_that_are_one_experiment_are_named_and_count_once_in_holms_correction() {
    let desk = Desk::new();
    let study = "seeds = 8\n[base]\ngame.piles = [2, 3, 4]\ntraining.episodes = 10\nensemble.mcts = 0\n\
                 [variants]\nq.ensemble.minimax = 0\ntaught.training.epsilon_start = 0\n";
    desk.write("plain.toml", study);
    desk.write("idle.toml", format!("{study}[grid]\nnet.architecture = ['product', 'mlp']"));
    assert_eq!(warnings(&desk.json("study --config plain.toml --out plain")), "[]");
    let said = warnings(&desk.json("study --config idle.toml --out idle"));
    assert!(said.contains("net.architecture has no effect") && said.contains("2 of the 4 cells"), "{said}");
    assert!(desk.text("idle/report.html").contains("net.architecture has no effect"));
    let first_p = |folder: &str| {
        let summary: Value = serde_json::from_slice(&desk.read(&format!("{folder}/summary.json"))).unwrap();
        number(&summary["comparisons"][0]["p_holm"])
    };
    assert!(first_p("plain") < 0.1 && first_p("idle") == first_p("plain"));
}

#[test]
fn a_brain_of_another_game_seeds_a_run_only_with_a_warning() {
    let desk = Desk::new();
    desk.succeed(&format!("train {SHORT} --play normal --out source"));
    for (game, warns) in [
        ("--play normal", false),
        ("", false),
        ("--play misere", true),
        ("--play normal --rules kayles", true),
    ] {
        let summary = desk.json(&format!("train {SHORT} {game} --set training.from=source --force"));
        assert_eq!(warnings(&summary).contains("trained for nim in normal play"), warns, "{game}");
    }
    desk.write(
        "s.toml",
        "seeds = 1\n[base]\ngame = { piles = [2, 3], play = 'misere' }\ntraining = { episodes = 1, from = 'source' }",
    );
    assert!(desk.succeed("study --config s.toml").1.contains("trained for nim in normal play"));
}

#[test]
fn a_curriculum_that_ends_unfinished_says_so_and_patience_finishes_it() {
    let desk = Desk::new();
    let says_so = |flags: &str| {
        let command = format!("train --force --piles 2,3,4 --set training.starts=curriculum {flags}");
        desk.succeed(&command).1.contains("warning: the curriculum ended unfinished")
    };
    // The board has 27 unfinished positions.
    assert!(says_so("--set training.episodes=26") && !says_so("--set training.episodes=27"));
    let stuck = "--set training.learner=net --set net.reuse=0 --set training.episodes=200";
    assert!(says_so(stuck) && !says_so(&format!("{stuck} --set net.patience=2")));
    desk.write("s.toml", "seeds = 2\n[base]\ntraining = { episodes = 5, starts = 'curriculum' }");
    assert!(warnings(&desk.json("study --config s.toml")).contains("2 of 2 runs: the curriculum ended"));
}

#[test]
fn a_count_with_separators_is_read_unless_it_is_ambiguous() {
    let desk = Desk::new();
    let set = |key: &str, typed: &str| {
        let mut config = Config::default();
        config.set(key, typed).map(|()| config).map_err(|error| error.to_string())
    };
    for typed in ["10,000", "10 000", "10_000", "1e4", "10000.0"] {
        assert_eq!(set("training.episodes", typed), set("training.episodes", "10000"), "{typed}");
    }
    for typed in ["2.000", "2.500", "'2.000'"] {
        assert!(set("training.episodes", typed).unwrap_err().contains("thousands"), "{typed}");
    }
    assert!(set("mcts.simulations", "100,200").is_err() && set("game.piles", "[1.000]").is_err());
    assert_eq!(set("q.discount", "1.000"), set("q.discount", "1"));
    assert_eq!(set("measure.thresholds", "0.9, 1"), set("measure.thresholds", "[0.9, 1]"));
    desk.write("c.toml", "[training]\nepisodes = 2.000");
    desk.refuse("train --config c.toml", &["training.episodes", "2000"]);
}
