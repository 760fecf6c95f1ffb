//! The finished jobs in a released folder are used, and not done again.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::program::Workspace;

fn reuses_every_job(folder: &str, command: &str) {
    let (workspace, long_ago) = (Workspace::new(), SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30));
    let records = || -> Vec<PathBuf> {
        let entries = fs::read_dir(workspace.path(folder).join("runs")).unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    };
    let stored = records();
    for record in &stored {
        File::options().append(true).open(record).unwrap().set_modified(long_ago).unwrap();
    }
    workspace.json(&format!("{command} --out {folder}")).unwrap();
    let (kept, written): (Vec<_>, Vec<_>) =
        records().into_iter().partition(|record| record.metadata().unwrap().modified().unwrap() == long_ago);
    assert_eq!((kept.len(), written), (stored.len(), Vec::new()), "{command}");
}

#[test]
fn a_released_study_needs_no_run_again() {
    reuses_every_job("study-v1", "ablate --config study-v1/plan.toml");
    reuses_every_job("study-v1-grid", "ablate --config study-v1-grid/plan.toml");
}

#[test]
fn a_released_tournament_needs_no_game_again() {
    reuses_every_job("tournament-v1", "tournament random optimal --piles 3,4,5 --games 4");
    reuses_every_job(
        "tournament-v1-brains",
        "tournament brain-v1.zip q:brain-v1-imported.zip mcts:horizon=30,proofs=false,simulations=20 minimax:depth=2 \
         --gauntlet --games 4 --piles 1,3,5",
    );
}

#[test]
fn a_released_study_with_brains_other_games_or_a_report_needs_no_run_again() {
    reuses_every_job("study-v1-brains", "ablate --config study-v1-brains/plan.toml");
    reuses_every_job("study-v1-games", "ablate --config study-v1-games/plan.toml");
    reuses_every_job("study-v1-reported", "ablate --config study-v1-reported/plan.toml");
}

#[test]
fn a_released_tournament_with_an_anchor_other_games_or_a_report_needs_no_game_again() {
    for (folder, agents) in [
        ("wythoff", "q:brain-v1-wythoff.zip net:brain-v1-wythoff-net.zip random"),
        ("moore", "q:brain-v1-moore.zip optimal random"),
        ("notakto", "q:brain-v1-notakto.zip optimal random"),
        ("anchor", "q:run-v1-snapshots/snapshots random --anchor random"),
        ("reported", "random optimal --piles 2,3"),
    ] {
        reuses_every_job(&format!("tournament-v1-{folder}"), &format!("tournament {agents} --games 4"));
    }
}

#[test]
fn a_released_evolution_needs_no_generation_again() {
    reuses_every_job("evolution-v1", "evolve --config evolution-v1/evolution.toml");
    reuses_every_job(
        "evolution-v1-random-search",
        "evolve --config evolution-v1-random-search/evolution.toml",
    );
}
