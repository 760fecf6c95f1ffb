//! "Does the ensemble beat its parts?", asked in the usual ways, and what a researcher does next.

use nim_arena::Config;
use serde_json::{Value, json};

use crate::support::{Desk, number, sheet, wait_until};

/// Budgets that leave the searches short of perfect on a small board.
const SMALL: &str = "--piles 2,4,6,7 --set minimax.nodes=50 --set mcts.simulations=20 --set measure.games=2";

fn summary(desk: &Desk, study: &str) -> Value {
    serde_json::from_slice(&desk.read(&format!("{study}/summary.json"))).unwrap()
}

#[test]
fn the_report_leads_with_the_agent_that_plays_and_a_battle_agrees() {
    let desk = Desk::new();
    desk.succeed(&format!("study --config ablation {SMALL} --keep-brains --out s"));
    let (report, runs) = (summary(&desk, "s"), sheet(&desk, "s/runs.csv"));
    let statement = |place: usize| report["findings"][place]["statement"].as_str().unwrap();
    let (better, others) = statement(0).split_once(';').unwrap();
    assert!(
        better.starts_with("Accuracy of the whole agent")
            && better.contains("ensemble (100.0%) is better than mcts (")
    );
    assert!(others.contains("level on every seed with q (100.0%)"), "{others}");
    assert!(statement(1).starts_with("Episodes to converge") && statement(1).contains("better than q ("));
    assert!(
        statement(3).starts_with("Not converged: plain (every seed, stopped at 2,000 episodes)"),
        "{}",
        statement(3)
    );
    assert_eq!(
        (&report["figures"][0], &report["tables"][0]),
        (&json!("acting-accuracy-vs-variant"), &json!("summary"))
    );
    let figure = desk.text("s/figures/acting-accuracy-vs-variant.svg");
    assert!(
        ["q+minimax", "plain", "episodes to converge", "no learner"]
            .iter()
            .all(|label| figure.contains(label))
    );

    let of = |variant: &str| runs.iter().find(|run| run["variant"] == variant).unwrap();
    assert_eq!(
        [&of("mcts")["learned_accuracy"], &of("mcts")["episodes"], &of("q")["converged"]],
        ["", "0", "true"]
    );
    assert!(sheet(&desk, "s/curves.csv").iter().all(|row| row["learned_accuracy"].is_empty()
        != (row["variant"].starts_with('q') || matches!(&*row["variant"], "ensemble" | "plain"))));
    let win_rate = |other: &str| {
        number(
            &desk.json(&format!("battle s/{} s/{} --games 200", of("ensemble")["brain"], of(other)["brain"]))
                ["win_rate"],
        )
    };
    assert!(win_rate("mcts") > 0.9 && win_rate("q") == 0.5);

    let pdf = desk.read("s/figures/acting-accuracy-vs-episodes.pdf");
    desk.succeed("report s");
    assert!(pdf == desk.read("s/figures/acting-accuracy-vs-episodes.pdf"));
}

#[test]
fn the_variant_plain_is_the_preset_and_is_left_out_where_it_cannot_run() {
    let desk = Desk::new();
    desk.succeed("study --config ablation --piles 2,3 --seeds 1 --out s");
    desk.succeed("train --study s --run plain~seed=1 --out rebuilt");
    let mut preset = Config::from_file("plain").unwrap();
    preset.set_all(&[("game.piles", "2,3"), ("training.round_size", "8")]).unwrap();
    assert_eq!(nim_arena::load_config(desk.path("rebuilt")).unwrap(), preset);
    let (planned, _) = desk.succeed("study --config ablation --piles 300,400,500 --dry-run");
    assert!(planned.contains("70 runs") && planned.contains("Left out as impossible: `plain`"), "{planned}");
}

#[test]
fn an_on_off_grid_leaves_out_its_empty_cell_and_too_few_seeds_are_named_before_the_runs() {
    let desk = Desk::new();
    let grid = "--grid ensemble.q=0,0.3 --grid ensemble.mcts=0,0.4 --grid ensemble.minimax=0,0.3";
    let (said, noted) = desk.succeed(&format!("study {SMALL} {grid} --seeds 2 --out s"));
    assert!(noted.find("Too few seeds").unwrap() < noted.find("14 runs").unwrap());
    assert!(said.contains("Left out as impossible") && !said.contains("INCOMPLETE"), "{said}");
    assert_eq!(summary(&desk, "s")["left_out"].as_array().unwrap().len(), 1);
    desk.succeed("study --grid mcts.simulations=5,50 --set ensemble.q=0 --set ensemble.minimax=0 --seeds 2 --out searches");
    assert!(!desk.text("searches/tables.md").contains("n/a"));
}

#[test]
fn a_second_study_cannot_take_a_folder_from_a_running_one_but_its_shards_share_it() {
    let desk = Desk::new();
    let long = "study --grid training.episodes=1e11,2e11 --set training.starts=random --seeds 1 --out s";
    let mut first = desk.command(&format!("{long} --shard 0/3")).spawn().unwrap();
    wait_until(|| desk.path("s/plan.toml").exists());
    let plan = desk.text("s/plan.toml");
    // It shares the lock just after it has written the plan.
    wait_until(|| std::fs::File::open(desk.path("s/.plan.lock")).unwrap().try_lock().is_err());
    desk.refuse("study --grid mcts.simulations=5,6 --out s", &["other work is running"]);
    desk.succeed(&format!("{long} --shard 2/3"));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(desk.text("s/plan.toml"), plan);
    desk.succeed("study --grid mcts.simulations=5,6 --seeds 1 --out s");
}

#[test]
fn compare_takes_every_pair_of_kinds() {
    let desk = Desk::new();
    let mut runs = vec!["old.zip".to_owned()];
    for (number, flags) in [
        "",
        "--config plain",
        "--set ensemble.q=0",
        "--set ensemble.learn_weights=true",
        "--config net-small",
        "--config net-moore --piles 3,3,3",
        "--config net-hunt --piles 1,3,...,21 --set net.width=4",
    ]
    .into_iter()
    .enumerate()
    {
        desk.succeed(&format!(
            "train {flags} --set training.episodes=3 --set measure.games=1 --out r{number}"
        ));
        runs.push(format!("r{number}"));
    }
    // Only the first row sets the columns, so each kind comes first once, beside all the others.
    for _ in 0..runs.len() {
        runs.rotate_left(1);
        desk.succeed(&format!("compare {} --out all", runs.join(" ")));
        assert!(
            runs.iter()
                .all(|run| sheet(&desk, "all/curves.csv").iter().any(|row| run.starts_with(&row["run"])))
        );
    }
}

#[test]
fn a_lone_zip_gives_its_settings_goes_on_in_a_new_run_and_brings_its_game() {
    let desk = Desk::new();
    desk.succeed(
        "train --rules kayles --piles 6,7 --play normal --seed 4 --set training.episodes=5 --out made",
    );
    desk.write("got.zip", desk.read("made/brain.zip"));
    for (config, out) in [("got.zip", "runs/got"), ("made", "runs/made")] {
        desk.succeed(&format!("train --config {config}"));
        assert!(desk.read(&format!("{out}/brain.zip")) == desk.read("got.zip"));
    }
    desk.succeed("train --config got.zip --resume --set training.episodes=auto --out longer");
    desk.succeed("train --config got.zip --set training.episodes=auto --out straight");
    let values = |run| Vec::from_iter(nim_arena::Brain::load(desk.path(run)).unwrap().values());
    assert!(values("longer") == values("straight") && desk.read("got.zip") == desk.read("made/brain.zip"));
    desk.refuse("train --resume --out got.zip", &["--config got.zip --resume"]);

    let game =
        |flags: &str| desk.json(&format!("train --set training.from=got.zip {flags} --force"))["game"].take();
    assert_eq!(game(""), desk.json("eval got.zip")["game"]);
    let larger = game("--piles 1,3,5,7");
    assert_eq!(
        [&larger["piles"], &larger["rules"], &larger["play"]],
        [&json!([1, 3, 5, 7]), &json!("kayles"), &json!("normal")]
    );
    desk.write("transfer.toml", "seeds = 1\n[variants]\nfresh = {}\nwarm = { training.from = 'got.zip' }");
    desk.succeed("study --config transfer.toml --out s");
    assert!(sheet(&desk, "s/runs.csv").iter().all(|run| run["game.piles"] == "[6,7]"));
    assert_eq!(desk.json("report s")["missing"], json!([]));
}

#[test]
fn the_files_that_a_config_names_are_found_beside_it() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("sub")).unwrap();
    desk.write(
        "sub/h.jsonl",
        std::fs::read(crate::support::project("tests/fixtures/game-v1.jsonl")).unwrap(),
    );
    desk.write("sub/first.toml", "game.rules = 'file:h.jsonl'");
    desk.succeed("train --config sub/first.toml --out sub/first");
    desk.write("sub/second.toml", "[training]\nfrom = 'first'\nopponent = 'q:first/brain.zip'\nepisodes = 3");
    assert_eq!(desk.json("train --config sub/second.toml")["zero_shot_accuracy"], 1.0);
    desk.write("sub/study.toml", "seeds = 1\ngrid.game.rules = ['nim', 'file:h.jsonl']");
    assert_eq!(desk.json("study --config sub/study.toml")["runs"], 2);
}
