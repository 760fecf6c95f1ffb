//! `evolve`.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Desk, number, project};

const EVOLUTION: &str = "population = 6
games = 20
[base]
game.piles = [2, 3, 5]
ensemble = { mcts = 0, minimax = 0 }
training.episodes = 100
[ranges]
q.learning_rate = [0.001, 1]
training.epsilon_start = [0, 1]
training.starts = ['initial', 'random']
";

fn evolve(desk: &Desk, generations: u32, flags: &str) -> serde_json::Value {
    desk.write("e.toml", format!("generations = {generations}\n{EVOLUTION}"));
    desk.json(&format!("evolve --config e.toml {flags}"))
}

fn rows(desk: &Desk, folder: &str) -> Vec<BTreeMap<String, String>> {
    let path = desk.path(folder).join("generations.csv");
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_resumed_evolution_equals_a_straight_one_and_the_champions_config_makes_its_brain() {
    let desk = Desk::new();
    let result = evolve(&desk, 5, "--out straight --threads 1");
    evolve(&desk, 2, "--out paused --threads 3");
    evolve(&desk, 5, "--out paused --threads 3");
    for name in ["brain.zip", "config.toml", "generations.csv", "generations.svg"] {
        assert!(desk.read(&format!("straight/{name}")) == desk.read(&format!("paused/{name}")), "{name}");
    }
    desk.succeed("train --config straight/config.toml --out again");
    assert!(desk.read("again/brain.zip") == desk.read("straight/brain.zip"));
    assert_eq!(desk.json("eval q:straight")["accuracy"], result["learned_accuracy"]);
    assert!(number(&result["learned_accuracy"]) > 0.9);
}

#[test]
fn the_half_with_the_most_wins_survives_and_only_evolution_breeds_from_it() {
    let desk = Desk::new();
    for (strategy, breeds) in [("evolution", true), ("random-search", false)] {
        evolve(&desk, 4, &format!("--strategy {strategy} --out {strategy}"));
        let rows = rows(&desk, strategy);
        let generations = Vec::from_iter(rows.chunks(6));
        for [earlier, later] in generations.array_windows() {
            let wins = Vec::from_iter(earlier.iter().map(|row| row["wins"].parse::<u32>().unwrap()));
            assert!(wins.is_sorted_by(|a, b| a >= b) && wins.iter().sum::<u32>() == 15 * 20);
            let survives = |member: &String| earlier[..3].iter().any(|row| row["member"] == *member);
            let newcomers = Vec::from_iter(later.iter().filter(|row| !survives(&row["member"])));
            assert!(newcomers.len() == 3 && newcomers.iter().all(|row| survives(&row["parent"]) == breeds));
        }
    }
    assert_eq!(rows(&desk, "evolution")[..6], rows(&desk, "random-search")[..6]);
}

#[test]
fn a_format_one_folder_goes_on_from_its_stored_generations() {
    let desk = Desk::new();
    desk.copy_folder(&project("tests/fixtures/evolution-v1"), "old");
    desk.succeed("evolve --config old/evolution.toml --out old");
    assert_eq!(std::fs::read_dir(desk.path("old/runs")).unwrap().count(), 2);
    let plan = desk.text("old/evolution.toml");
    let (_, generations) = plan.split_once("generations = ").unwrap();
    desk.write(
        "longer.toml",
        plan.replace(&format!("generations = {}", &generations[..1]), "generations = 3"),
    );
    desk.succeed("evolve --config longer.toml --out old");
    desk.succeed("evolve --config longer.toml --out new");
    assert!(desk.read("old/brain.zip") == desk.read("new/brain.zip"));
}

#[test]
fn a_bad_file_or_a_folder_of_other_work_is_refused() {
    let desk = Desk::new();
    for (contents, word) in [
        ("population = 1", "population"),
        ("populaton = 4", "did you mean `population`"),
        ("[q]\ndiscount = 1", "[base.q]"),
        ("[ranges]\nq.discount = 0.5", "two ends"),
        ("[ranges]\nq.discount = [0.9, 0.5]", "low to high"),
        ("[ranges]\nq.discount = [0.5, 2]", "q.discount"),
        ("[ranges]\ngame.play = ['normal', 'misere']", "share"),
        ("[ranges]\nnet.width = [4, 32]", "no effect on a table"),
        ("[ranges]\nq.discount = [0.5, 1]\nQ.Discount = [0.6, 1]", "two ranges"),
        ("[ranges]\nensemble = { q = [0, 1], mcts = [1, 0.5, 0], minimax = [0, 1] }", "could all be 0"),
        ("[base]\ngame.piles = [9000, 9000, 9000]", "limit"),
    ] {
        desk.write("bad.toml", contents);
        desk.refuse("evolve --config bad.toml", &[word]);
    }
    assert!(!desk.path("runs").exists());
    evolve(&desk, 1, "");
    desk.refuse("evolve --config e.toml --seed 2", &["--force"]);
    desk.refuse("evolve --config e.toml --set q.learning_rate=0.1", &["no effect"]);
    desk.refuse("evolve --config e.toml --set generations=3", &["edit the file"]);
    for command in ["train", "study"] {
        desk.refuse(&format!("{command} --config e.toml"), &["evolve --config"]);
    }
    desk.write(
        "runs/e/evolution.toml",
        desk.text("runs/e/evolution.toml").replace("format_version = 1", "format_version = 2"),
    );
    desk.refuse("evolve --config e.toml", &["runs/e"]);
    desk.refuse("evolve --config e.toml --force", &["upgrade"]);
    desk.succeed("train --set training.episodes=1 --out run");
    desk.refuse("evolve --config e.toml --out run --force", &["other work"]);
}

#[test]
fn a_narrow_interval_is_drawn_from_finely_and_a_network_has_ranges_of_its_own() {
    let desk = Desk::new();
    let small = "generations = 1\npopulation = 8\n[base]\ngame.piles = [2, 3]\ntraining.episodes = 1\n";
    desk.write("narrow.toml", format!("{small}[ranges]\ntraining.epsilon_decay = [0.9999, 0.99999]"));
    desk.succeed("evolve --config narrow.toml");
    let drawn = BTreeSet::from_iter(
        rows(&desk, "runs/narrow").iter().map(|row| row["training.epsilon_decay"].clone()),
    );
    assert_eq!(drawn.len(), 8);
    desk.write("net.toml", format!("{small}training.learner = 'net'"));
    assert!(desk.json("evolve --config net.toml")["settings"]["net.learning_rate"].is_number());
}
