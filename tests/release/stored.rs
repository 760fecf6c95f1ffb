//! Every stored format opens whole, and keeps the algorithm that it was made with.

use nim_arena::{Brain, Config, EvalOptions, evaluate};

use crate::program::Workspace;

/// The learner, as it is read today, scores what the release measured of it.
pub fn assert_scores_as_recorded(brain: &Brain) {
    let last = brain.history().last().unwrap();
    if last.episodes == brain.episodes() && last.learned_sample.is_none() {
        let scored =
            evaluate(&*brain.learned_agent(), brain.config().game(), &EvalOptions::default()).unwrap();
        assert!((scored.accuracy - last.learned_accuracy).abs() < 1e-9, "{brain:?}");
    }
}

fn assert_has_the_first_algorithm(config: &Config) {
    assert_eq!(config.get("ensemble.share_proofs").unwrap(), "false");
    for key in ["training.episodes", "minimax.depth", "mcts.horizon", "mcts.leaves", "minimax.cutoff"] {
        assert_ne!(config.get(key).unwrap(), "auto", "{key}");
    }
    assert_ne!(config.get("training.starts").unwrap(), "open");
}

#[test]
fn every_released_brain_scores_what_it_recorded() {
    let (workspace, mut opened) = (Workspace::new(), 0);
    for entry in std::fs::read_dir(workspace.path("")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if (name.starts_with("brain-v") || name.starts_with("run-v")) && !name.contains("custom") {
            let brain = Brain::load(entry.path()).unwrap();
            assert_scores_as_recorded(&brain);
            if name.contains("-v1") {
                assert_has_the_first_algorithm(brain.config());
            }
            opened += 1;
        }
    }
    assert!(opened >= 30, "{opened}");
}

#[test]
fn a_released_run_is_resumed_extended_and_repeated_with_its_own_algorithm() {
    let workspace = Workspace::new();
    for run in ["stopped", "stopped-net", "stopped-index-free", "stopped-double-q", "snapshots", "game-file"]
    {
        let folder = format!("run-v1-{run}");
        let before = Brain::load(workspace.path(&folder)).unwrap();
        workspace.json(&format!("train --resume --out {folder}")).unwrap();
        let after = Brain::load(workspace.path(&folder)).unwrap();
        assert_eq!(after.config(), before.config());
        assert_eq!(after.episodes().to_string(), before.config().get("training.episodes").unwrap());
        let earlier = before.history().iter().filter(|row| row.episodes < before.episodes());
        assert!(earlier.zip(after.history()).all(|(old, new)| old == new), "{run}");
    }
    // The textbook vote is worse than its table here, and a run that had become today's default would not be.
    let repeated = workspace.json("train --config run-v1-recorded/config.toml --out again").unwrap();
    let extended =
        workspace.json("train --resume --out run-v1-recorded --set training.episodes=2000").unwrap();
    for summary in [repeated, extended] {
        assert!(summary["acting_accuracy"].as_f64().unwrap() < 0.9 && summary["proved"].is_null());
    }
    assert_has_the_first_algorithm(Brain::load(workspace.path("again")).unwrap().config());
    assert!(
        !workspace.path("run-v1-recorded/.earlier/1/metrics.csv").exists(),
        "its record of outputs was not read"
    );
}

#[test]
fn a_run_that_stopped_within_a_round_of_proofs_goes_on_to_converge() {
    let summary =
        Workspace::new().json("train --resume --out run-v2-stopped --set training.episodes=auto").unwrap();
    assert_eq!((&summary["converged"], &summary["acting_accuracy"]), (&true.into(), &1.0.into()));
}

#[test]
fn released_rules_games_and_logs_are_read() {
    let workspace = Workspace::new();
    for rule in ["rule-v1.json", "rule-v2.json", "rule-v2-learned.json", "rule-v3.json"] {
        assert_eq!(workspace.json(&format!("eval rule:{rule}")).unwrap()["accuracy"], 1.0, "{rule}");
    }
    // Rows of four and of three pins are heaps of Kayles, whose values are 1 and 3.
    assert_eq!(workspace.json("solve --rules file:game-v1.jsonl --play normal").unwrap()["nim_value"], 2);
}

#[test]
fn released_studies_and_tournaments_are_reported_in_full() {
    let workspace = Workspace::new();
    for entry in std::fs::read_dir(workspace.path("")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with("study-v") || name.starts_with("tournament-v") {
            let report = workspace.json(&format!("report {name}")).unwrap();
            assert_eq!(report["missing"], serde_json::json!([]), "{name}");
        }
    }
    let rebuilt = workspace.run("train --study study-v1-brains --run 'net seed=5' --out rebuilt");
    assert!(rebuilt.status.success());
    assert_has_the_first_algorithm(Brain::load(workspace.path("rebuilt")).unwrap().config());
}

#[test]
fn a_released_study_of_a_table_and_a_network_holds_positions_out_of_the_network_alone() {
    let workspace = Workspace::new();
    let plan = std::fs::read_to_string(workspace.path("study-v1-brains/plan.toml")).unwrap();
    let former =
        plan.lines().map(|line| if line.starts_with("held_out =") { "held_out = 0.25" } else { line });
    std::fs::write(workspace.path("study-v1-brains/plan.toml"), Vec::from_iter(former).join("\n")).unwrap();
    let study = nim_arena::Study::from_file(workspace.path("study-v1-brains/plan.toml")).unwrap();
    for cell in study.plan().unwrap().0.cells {
        let is_network = cell.config.get("training.learner").unwrap() == "net";
        assert_eq!(cell.config.held_out().0, if is_network { 0.25 } else { 0.0 }, "{}", cell.variant);
    }
    assert!(workspace.json("train --set net.held_out=0.25").unwrap_err().contains("training.held_out"));
}
