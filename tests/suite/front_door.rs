//! What a new user meets first: the README, the presets and the lesson.

use std::path::Path;
use std::process::Command;

use crate::support::{Desk, number, project};

/// Runs the shell blocks of a page that use the installed program, in order, in a fresh folder.
#[cfg(unix)]
fn follow(page: &str) -> usize {
    let (desk, text) = (Desk::new(), std::fs::read_to_string(project(page)).unwrap());
    let folder = Path::new(env!("CARGO_BIN_EXE_nim-arena")).parent().unwrap();
    let blocks = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let blocks =
        Vec::from_iter(blocks.filter(|block| block.contains("nim-arena ") && !block.contains("cargo ")));
    for block in &blocks {
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let done = Command::new("sh")
            .args(["-ec", block])
            .env("PATH", path)
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success() && !said.contains("warning"), "{block}{said}");
    }
    assert!(
        walkdir::WalkDir::new(desk.path(""))
            .into_iter()
            .flatten()
            .all(|entry| entry.file_name() != ".earlier")
    );
    blocks.len()
}

#[cfg(unix)]
#[test]
fn the_readmes_commands_run_in_order_and_none_warns_or_undoes_another() {
    assert!(follow("README.md") >= 3);
}

#[cfg(unix)]
#[test]
fn the_lessons_commands_do_too() {
    assert!(follow("docs/lesson.md") >= 3);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let pages = ["README.md", "docs", "results"]
        .into_iter()
        .flat_map(|name| walkdir::WalkDir::new(project(name)))
        .flatten();
    for page in pages.filter(|entry| entry.path().extension().is_some_and(|kind| kind == "md")) {
        let text = std::fs::read_to_string(page.path()).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.starts_with("http"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path().to_owned() } else { page.path().with_file_name(file) };
            let slug = |heading: &str| {
                heading
                    .trim_start_matches('#')
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_heading()),
                "{}: {link}",
                page.path().display()
            );
        }
    }
}

#[test]
fn a_preset_works_in_any_folder_unless_a_file_has_its_name() {
    let desk = Desk::new();
    let listed = desk.json("inspect --presets");
    let shipped =
        std::fs::read_dir(project("configs")).unwrap().flatten().filter(|entry| entry.path().is_file());
    assert_eq!(listed["presets"].as_array().unwrap().len(), shipped.count());
    desk.write("mine.toml", desk.succeed("inspect normal").0);
    let brains = ["normal", "configs/normal.toml", "mine.toml"].map(|config| {
        desk.succeed(&format!("train --config {config} --set training.episodes=20 --out run --force"));
        desk.read("run/brain.zip")
    });
    assert!(brains[0] == brains[1] && brains[1] == brains[2]);
    let (shown, _) = desk.succeed("inspect run");
    assert!(shown.contains("training.episodes = 20") && !shown.contains("discount"), "{shown}");
    assert!(desk.succeed("inspect run --all").0.contains("discount"));
    assert_eq!(desk.json("study --config ablation --dry-run")["runs"], 80);
    desk.write("normal", "game.piles = [2, 2]");
    assert_eq!(desk.json("train --config normal")["game"]["position"], "2,2");
    desk.refuse("train --config nett", &["--presets"]);
}

#[test]
fn a_study_takes_the_games_flags_and_says_when_only_acting_differs() {
    let desk = Desk::new();
    let planned =
        |flags: &str| desk.json(&format!("study --grid seed=1,2 --dry-run {flags}"))["plan"].clone();
    for (rules, board) in [("subtract:1,3,4", "1,3,...,7"), ("cram", "3x4"), ("nim", "5"), ("sprouts", "0*2")]
    {
        let flagged = planned(&format!("--piles {board} --play normal --rules {rules}"));
        desk.write(
            "base.toml",
            format!("game = {{ rules = '{rules}', position = '{board}', play = 'normal' }}"),
        );
        assert_eq!(flagged, planned("--config base.toml"));
    }
    let weak =
        "--set ensemble.minimax=0 --set training.episodes=0 --set measure.games=1 --seeds 7 --keep-brains";
    let (found, _) =
        desk.succeed(&format!("study --piles 2,4,6 --grid mcts.simulations=2,500 {weak} --out s"));
    assert!(
        found.contains("mcts.simulations=2 (") && found.contains("is worse than mcts.simulations=500"),
        "{found}"
    );
    desk.refuse("battle s mcts", &["not one run", "--best"]);
}

#[test]
fn play_takes_a_move_as_its_list_words_it() {
    let desk = Desk::new();
    for game in ["--rules nim+kayles --position nim(2)+kayles(3)", "--rules cram --piles 2x3", "--piles 3,4"]
    {
        let shown = |input: &str| {
            String::from_utf8(desk.run_with_input(&format!("play random {game}"), input).stdout).unwrap()
        };
        let listed = shown("moves\n");
        let line = listed.lines().find_map(|line| line.strip_prefix("  #2: ")).unwrap();
        assert_eq!(shown(&format!("{line}\n")), shown("#2\n"));
    }
}

#[test]
fn random_win_rates_match_those_worked_out_by_hand() {
    // From [1,2] in normal play the moves leave [2], [1] and [1,1].
    let analysis = Desk::new().json("analyze random --piles 1,2 --play normal --playouts");
    let rates = Vec::from_iter(
        analysis["moves"].as_array().unwrap().iter().map(|scored| number(&scored["random_win_rate"])),
    );
    assert!((rates[0] - 0.5).abs() < 0.02 && rates[1..] == [1.0, 0.0], "{analysis}");
}
