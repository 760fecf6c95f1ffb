//! Every command replaces and removes only the files that are still as it wrote them.

use std::fs::{self, File};

use crate::support::{Desk, project};

const STUDY: &str = "study --set game.piles=2,3 --grid training.episodes=2,4 --seeds 1";
const TOURNAMENT: &str = "tournament random optimal --piles 2,3 --games 2";

fn desk_with(name: &str) -> Desk {
    let desk = Desk::new();
    fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
    desk.write(name, "mine");
    desk
}

#[test]
fn a_users_file_is_refused_before_any_work() {
    for (command, name) in [
        (format!("{STUDY} --out d"), "d/tables/summary.tex"),
        (format!("{TOURNAMENT} --out d"), "d/ratings.pdf"),
        (format!("slurm {TOURNAMENT} --out d"), "d/slurm/submit.sh"),
        ("evolve --config e/evolution.toml --out d".to_owned(), "d/generations.csv"),
        ("dataset --out d/all.csv".to_owned(), "d/all.csv"),
        ("eval random --by piles --plot d/plot.svg".to_owned(), "d/plot.svg"),
        ("grundy --rules kayles --plot d/plot.svg".to_owned(), "d/plot.svg"),
    ] {
        let desk = desk_with(name);
        desk.copy_folder(&project("tests/fixtures/evolution-v1"), "e");
        desk.refuse(&command, &[name, "move it"]);
        assert!(desk.text(name) == "mine" && !desk.path("d/runs").exists(), "{command}");
    }
}

#[test]
fn a_users_file_with_the_name_of_a_plot_stops_the_report_and_costs_no_run() {
    let desk = desk_with("d/figures/learned-accuracy-vs-episodes.png");
    desk.refuse(&format!("{STUDY} --out d"), &["learned-accuracy-vs-episodes.png", "move it"]);
    assert!(
        desk.text("d/figures/learned-accuracy-vs-episodes.png") == "mine"
            && !desk.path("d/runs.csv").exists()
    );
    fs::remove_file(desk.path("d/figures/learned-accuracy-vs-episodes.png")).unwrap();
    assert_eq!(desk.json("report d")["runs"], 2);
}

#[test]
fn an_output_is_replaced_until_the_user_edits_it() {
    for (command, name) in [
        ("dataset --piles 2,3 --out all.csv".to_owned(), "all.csv"),
        (format!("{TOURNAMENT} --out d"), "d/tables.md"),
    ] {
        let desk = Desk::new();
        desk.succeed(&command);
        desk.succeed(&format!("{command} --play normal"));
        let edited = desk.text(name) + "mine\n";
        desk.write(name, &edited);
        desk.refuse(&command, &[name, "edited"]);
        assert_eq!(desk.text(name), edited);
    }
}

#[test]
fn a_second_tournament_keeps_a_copy_of_the_first_and_removes_no_file_of_the_users() {
    let desk = desk_with("d/rating-by-episodes.pdf");
    desk.succeed(&format!("{TOURNAMENT} --out d"));
    assert_eq!(desk.succeed(&format!("{TOURNAMENT} minimax --out d")).1.matches("a copy").count(), 0);
    let first = desk.text("d/standings.csv");
    assert!(desk.succeed("tournament random mcts --piles 2,3 --games 2 --out d").1.contains(".earlier"));
    assert_eq!(desk.text("d/.earlier/1/standings.csv"), first);
    assert_eq!(desk.text("d/rating-by-episodes.pdf"), "mine");
}

#[test]
fn a_half_written_file_is_removed_unless_its_writer_is_alive() {
    let desk = desk_with("d/.partial-stale");
    let live = File::create(desk.path("d/.partial-live")).unwrap();
    live.lock().unwrap();
    desk.succeed("dataset --piles 2,3 --out d/all.csv");
    assert!(!desk.path("d/.partial-stale").exists() && desk.path("d/.partial-live").exists());
}

#[test]
fn saving_a_brain_makes_its_folder() {
    let desk = Desk::new();
    nim_arena::Brain::load(desk.path("old.zip")).unwrap().save(desk.path("a/b/new.zip")).unwrap();
    for field in ["config", "history"] {
        assert_eq!(desk.json("inspect a/b/new.zip")[field], desk.json("inspect old.zip")[field]);
    }
}

#[test]
fn a_brain_replaces_only_a_brain() {
    let desk = Desk::new();
    let brain = nim_arena::train(&nim_arena::Config::default()).unwrap();
    desk.write("thesis.tex", "Chapter one");
    assert!(brain.save(desk.path("thesis.tex")).is_err() && desk.text("thesis.tex") == "Chapter one");
    for _ in 0..2 {
        brain.save(desk.path("brain.zip")).unwrap();
    }
}

#[test]
fn an_edited_config_is_kept_as_a_copy_when_a_run_writes_its_own() {
    for flags in ["--force", "--resume --set training.episodes=30"] {
        let desk = Desk::new();
        desk.succeed("train --set training.episodes=10 --out run");
        desk.succeed("train --set training.episodes=20 --out run --resume");
        assert!(!desk.path("run/.earlier").exists());
        let edited = desk.text("run/config.toml") + "# Why I chose these.\n";
        desk.write("run/config.toml", &edited);
        desk.succeed(&format!("train --out run {flags}"));
        assert_eq!(desk.text("run/.earlier/1/config.toml"), edited, "{flags}");
    }
}
