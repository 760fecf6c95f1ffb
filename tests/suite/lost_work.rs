//! No command destroys work that it has not safely replaced, or trusts a file that has lost its end.

use serde_json::{Value, json};

use crate::support::{Desk, project, wait_until};

const SHORT: &str = "--piles 2,3,4 --set training.episodes=20";

fn stored_jobs(desk: &Desk, folder: &str, prefix: &str) -> Vec<String> {
    let names =
        std::fs::read_dir(desk.path(folder).join("runs")).unwrap().map(|file| file.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with(prefix));
    names.map(|name| format!("{folder}/runs/{name}")).collect()
}

fn edit_json(desk: &Desk, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = serde_json::from_slice(&desk.read(name)).unwrap();
    edit(&mut value);
    desk.write(name, value.to_string());
}

#[cfg(unix)]
#[test]
fn a_run_that_cannot_write_its_first_checkpoint_leaves_the_run_that_it_was_to_replace() {
    let desk = Desk::new();
    desk.succeed("train --piles 1,3,5,7,9,11 --set ensemble.mcts=0 --set ensemble.minimax=0 --out b");
    let files = || {
        ["brain.zip", "config.toml", "metrics.csv", "summary.json"]
            .map(|name| desk.read(&format!("b/{name}")))
    };
    let before = files();
    // The limit on a file's size lets the config through, and stops the brain.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" train --config b/config.toml --out b --force \
                  --set training.from=b/brain.zip";
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_nim-arena")]).current_dir(desk.path("")).output();
    assert_eq!(output.unwrap().status.code(), Some(1));
    assert!(files() == before);
    let summary = desk.json("train --config b/config.toml --out b --force --set training.from=b/brain.zip");
    assert_eq!(
        summary["zero_shot_accuracy"],
        serde_json::from_slice::<Value>(&before[3]).unwrap()["learned_accuracy"]
    );
}

#[test]
fn a_run_touches_only_the_files_that_it_writes_and_never_a_users_file_of_that_name() {
    let desk = Desk::new();
    desk.write("c.toml", "");
    std::fs::create_dir(desk.path("u")).unwrap();
    let mine = ["u/opponent.zip", "u/weights.png", "u/metrics.csv"];
    mine.iter().for_each(|name| desk.write(name, "mine"));
    desk.refuse(&format!("train --out u --resume --config c.toml {SHORT}"), &["metrics.csv", "--out"]);
    std::fs::copy(desk.path("old.zip"), desk.path("u/brain.zip")).unwrap();
    desk.refuse("train --out u --resume", &["metrics.csv", "--out"]);
    assert!(mine.iter().all(|name| desk.text(name) == "mine"));
    std::fs::remove_file(desk.path("u/metrics.csv")).unwrap();
    desk.succeed("train --out u --resume");
    desk.succeed(&format!("train --out u --force {SHORT}"));
    desk.refuse("train --out u --resume --set ensemble.learn_weights=true", &["learn_weights"]);
    assert!(mine[..2].iter().all(|name| desk.text(name) == "mine"));
}

#[test]
fn a_replaced_run_leaves_none_of_its_files_behind() {
    let desk = Desk::new();
    desk.succeed(&format!(
        "train --out b {SHORT} --set training.opponent=learner --set ensemble.learn_weights=true"
    ));
    let exist = || ["b/opponent.zip", "b/weights.png"].map(|name| desk.path(name).exists());
    assert_eq!(exist(), [true; 2]);
    desk.succeed(&format!("train --out b --force {SHORT}"));
    assert_eq!(exist(), [false; 2]);
}

#[test]
fn an_extension_survives_a_kill_and_an_edit_to_the_config_is_used_or_refused() {
    let desk = Desk::new();
    desk.succeed(&format!("train --out b {SHORT}"));
    let mut child = desk.command("train --out b --resume --set training.episodes=987654321").spawn().unwrap();
    wait_until(|| desk.json("inspect b")["config"]["training"]["episodes"] == 987_654_321);
    child.kill().unwrap();
    child.wait().unwrap();
    let edited = desk.text("b/config.toml").replace("987654321", "45 # enough");
    desk.write("b/config.toml", &edited);
    desk.write("c.toml", "game.piles = [2, 3, 4]");
    desk.refuse("train --out b --resume --config c.toml", &["config.toml", "training.episodes = 45"]);
    assert_eq!(desk.json("train --out b --resume")["episodes"], 45);
    assert_eq!(desk.text("b/config.toml"), edited);
    let edited = edited.replace("discount = 0.95", "discount = 0.5");
    desk.write("b/config.toml", &edited);
    desk.refuse("train --out b --resume", &["config.toml", "q.discount = 0.5", "another --out"]);
    assert_eq!(desk.text("b/config.toml"), edited);
}

#[test]
fn an_evolution_that_is_refused_the_lock_changes_nothing() {
    let desk = Desk::new();
    desk.copy_folder(&project("tests/fixtures/evolution-v1"), "e");
    let (before, lock) =
        (desk.read("e/evolution.toml"), std::fs::File::create(desk.path("e/.lock")).unwrap());
    lock.lock().unwrap();
    desk.refuse("evolve --config e/evolution.toml --out e --force --seed 9", &["another process"]);
    assert!(desk.read("e/evolution.toml") == before);
}

#[test]
fn a_tournament_plays_a_retrained_brain_again_whatever_its_folder_is_called() {
    let desk = Desk::new();
    for name in ["learner", "self", "partner", "random:2"] {
        let accuracies = [0, 500].map(|episodes| {
            let settings =
                format!("--set training.episodes={episodes} --set ensemble.mcts=0 --set ensemble.minimax=0");
            desk.succeed(&format!("train --piles 2,3,4 {settings} --force --out {name}"));
            let results = desk.json(&format!("tournament {name} random --games 2 --out t"));
            let standings = results["standings"].as_array().unwrap();
            standings.iter().find(|standing| standing["agent"] == name).unwrap()["accuracy"].as_f64().unwrap()
        });
        assert!(accuracies[0] < 0.5 && accuracies[1] == 1.0, "{name}: {accuracies:?}");
    }
}

#[test]
fn a_plan_that_is_cut_short_is_named_and_written_again() {
    let desk = Desk::new();
    desk.write("s.toml", "seeds = 2\n[base]\ngame.piles = [2, 3]\ntraining.episodes = 20");
    desk.write(
        "e.toml",
        "population = 2\ngenerations = 1\n[base]\ngame.piles = [2, 3]\ntraining.episodes = 20",
    );
    for (command, plan, reader) in [
        ("study --config s.toml --out s", "s/plan.toml", "report s"),
        ("study --config s.toml --out s", "s/plan.toml", "ablate --config s/plan.toml --out s"),
        ("evolve --config e.toml --out e", "e/evolution.toml", "evolve --config e/evolution.toml --out e"),
        ("tournament random optimal --out t", "t/tournament.json", "report t"),
    ] {
        desk.succeed(command);
        let whole = desk.text(plan);
        for length in [0, whole.find("[base.q]").unwrap_or(40)] {
            desk.write(plan, &whole[..length]);
            desk.refuse(reader, &["again"]);
            desk.succeed(command);
            assert_eq!(desk.text(plan), whole);
        }
    }
}

#[test]
fn a_record_that_lacks_rows_games_or_members_counts_as_missing_and_is_done_again() {
    let desk = Desk::new();
    desk.write("s.toml", "seeds = 1\n[base]\ngame.piles = [2, 3]\ntraining.episodes = 20");
    desk.write(
        "e.toml",
        "population = 3\ngenerations = 1\n[base]\ngame.piles = [2, 3]\ntraining.episodes = 20",
    );
    for (command, folder, prefix, list) in [
        ("study --config s.toml --out s", "s", "run", "/history"),
        ("tournament random optimal --out t", "t", "games", "/pairing/games"),
        ("evolve --config e.toml --out e", "e", "generation", "/standings"),
    ] {
        desk.succeed(command);
        let record = stored_jobs(&desk, folder, prefix).remove(0);
        let stored = || serde_json::from_slice::<Value>(&desk.read(&record)).unwrap().pointer(list).cloned();
        let whole = stored().unwrap();
        let items = whole.as_array().unwrap();
        for kept in [&items[..0], &items[..1], &items[1..], &items[..items.len() - 1]] {
            edit_json(&desk, &record, |record| *record.pointer_mut(list).unwrap() = json!(kept));
            if folder != "e" {
                assert_eq!(desk.json(&format!("report {folder}"))["missing"].as_array().unwrap().len(), 1);
            }
            desk.succeed(command);
            assert_eq!(stored().unwrap(), whole);
        }
    }
}

#[test]
fn a_tournament_whose_games_would_not_fit_in_memory_is_refused_before_it_starts() {
    let desk = Desk::new();
    let board = "--rules subtract:1 --play normal --piles 1000000";
    desk.refuse(&format!("tournament random optimal {board} --games 1000"), &["20,000,000 moves", "--games"]);
    assert!(!desk.path("tournaments").exists());
}
