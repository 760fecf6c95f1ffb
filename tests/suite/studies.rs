//! `study`, `report` and `slurm`. `scripts/test_slurm.sh` runs the last on a real cluster.

use serde_json::json;

use crate::support::{Desk, Row, number, project, sheet, wait_until};

const STUDY: &str = r#"
seeds = 4
[base]
game.piles = [2, 3, 4]
mcts.simulations = 10
training.episodes = 100
measure.games = 2
[variants]
q = { ensemble = { mcts = 0, minimax = 0 } }
hybrid = {}
"#;

fn desk_with(study: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", study);
    desk
}

fn without_timings(mut rows: Vec<Row>) -> Vec<Row> {
    rows.retain(|row| row.get("metric").is_none_or(|metric| !metric.starts_with("cpu")));
    rows.iter_mut().for_each(|row| row.retain(|column, _| !column.starts_with("cpu")));
    rows
}

fn still_to_do(desk: &Desk, flags: &str) -> usize {
    desk.json(&format!("study --config s.toml --dry-run {flags}"))["missing"].as_array().unwrap().len()
}

#[test]
fn a_studys_run_equals_the_same_training_run() {
    let desk = desk_with(STUDY);
    assert_eq!(desk.json("study --config s.toml")["runs"], 8);
    let settings =
        "--set game.piles=2,3,4 --set mcts.simulations=10 --set training.episodes=100 --set measure.games=2";
    let alone = desk.json(&format!("train {settings} --seed 3 --threads 1"));
    let runs = sheet(&desk, "studies/s/runs.csv");
    let run = runs.iter().find(|run| run["variant"] == "hybrid" && run["seed"] == "3").unwrap();
    for column in
        ["learned_accuracy", "acting_accuracy", "untrained_accuracy", "search_nodes", "moves_per_game"]
    {
        assert_eq!(run[column].parse::<f64>().unwrap(), number(&alone[column]), "{column}");
    }
    assert_eq!(run["episodes_to_threshold"], alone["thresholds"][0]["episodes"].to_string());
}

#[test]
fn merged_shards_equal_a_local_run_and_a_missing_one_is_named() {
    let desk = desk_with(&format!("{STUDY}[grid]\nq.learning_rate = [0.1, 1]\n"));
    desk.succeed("study --config s.toml --out local --threads 4");
    for shard in [2, 0] {
        desk.succeed(&format!("study --config s.toml --out parts --shard {shard}/3 --threads 1"));
    }
    let partial = desk.json("report parts");
    assert_eq!((&partial["runs"], partial["missing"].as_array().unwrap().len()), (&json!(11), 5));
    assert!(desk.succeed("report parts").0.contains("q q.learning_rate=0.1 seed=2"));
    assert!(desk.text("parts/report.html").contains("INCOMPLETE"));
    desk.succeed("study --config parts/plan.toml --out parts --shard 1/3");
    assert_eq!(desk.json("report parts")["missing"], json!([]));
    for name in ["runs.csv", "curves.csv", "summary.csv", "comparisons.csv"] {
        let [local, merged] =
            ["local", "parts"].map(|folder| without_timings(sheet(&desk, &format!("{folder}/{name}"))));
        assert!(!local.is_empty() && local == merged, "{name}");
    }
}

#[test]
fn finished_runs_are_reused_and_stale_or_damaged_ones_never() {
    let desk = desk_with(STUDY);
    assert_eq!(still_to_do(&desk, ""), 8);
    assert!(!desk.path("studies").exists());
    desk.succeed("study --config s.toml");
    assert_eq!(still_to_do(&desk, "--seeds 6"), 4);
    assert_eq!(still_to_do(&desk, "--set training.checkpoint_seconds=1"), 0);
    assert_eq!(still_to_do(&desk, "--set q.discount=0.9"), 8);
    desk.write("s.toml", STUDY.replace("hybrid = {}", "renamed = {}\nshallow = { minimax.depth = 2 }"));
    assert_eq!(still_to_do(&desk, ""), 4);
    let record = std::fs::read_dir(desk.path("studies/s/runs")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(record, "{\"format").unwrap();
    assert_eq!(still_to_do(&desk, ""), 5);
}

#[test]
fn a_killed_study_goes_on_where_it_was() {
    let desk = desk_with(&STUDY.replace("seeds = 4", "seeds = 20000"));
    let mut child = desk.command("study --config s.toml --threads 1").spawn().unwrap();
    wait_until(|| std::fs::read_dir(desk.path("studies/s/runs")).is_ok_and(|runs| runs.count() > 4));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(still_to_do(&desk, "--seeds 3"), 3);
    assert_eq!(desk.json("study --config s.toml --seeds 3")["runs"], 6);
}

#[test]
fn a_failed_run_is_named_and_loses_no_other() {
    let desk = desk_with(&format!("{STUDY}huge = {{ game.piles = [5000, 5000, 5000] }}\n"));
    assert_eq!(desk.run_with_input("study --config s.toml", "").status.code(), Some(1));
    let report = desk.json("report studies/s");
    assert_eq!(report["runs"], 8);
    assert!(report["missing"][0]["error"].as_str().unwrap().contains("memory limit"));
}

#[test]
fn runs_that_never_reach_the_threshold_are_censored_and_counted() {
    let desk = desk_with(STUDY);
    desk.succeed("study --config s.toml --set training.episodes=1");
    assert!(
        sheet(&desk, "studies/s/runs.csv")
            .iter()
            .all(|run| run["censored"] == "true" && run["episodes_to_threshold"] == "1")
    );
    let summary: serde_json::Value = serde_json::from_slice(&desk.read("studies/s/summary.json")).unwrap();
    let cell = &summary["cells"][0];
    assert_eq!((&cell["runs"], &cell["censored"]), (&json!(4), &json!(4)));
    assert_eq!(
        cell["metrics"]["episodes_to_threshold"],
        json!({ "value": 1.0, "bound": "at_least", "low": 1.0, "high": null, "sample": null })
    );
}

#[test]
fn a_variants_name_stays_text_in_every_output() {
    let desk = desk_with(&STUDY.replace("hybrid =", r#"'=<script>,"50%"|a_b&' ="#));
    desk.succeed("study --config s.toml");
    let page = desk.text("studies/s/report.html");
    assert!(
        !page.contains("<script")
            && !page.contains("src=")
            && page.contains("&lt;script&gt;")
            && page.contains("<svg")
    );
    assert_eq!(sheet(&desk, "studies/s/runs.csv")[4]["variant"], r#"'=<script>,"50%"|a_b&"#);
    assert!(desk.text("studies/s/tables.md").contains(r#"=\<script>,"50%"\|a\_b\&"#));
    let latex = desk.text("studies/s/tables.tex").replace(r"\allowbreak{}", "");
    assert!(latex.contains(r"=$<$script$>$,{\ttfamily\char34}50\%{\ttfamily\char34}$|$a\_b\&"));
}

#[test]
fn a_bad_or_absurd_study_is_refused_before_anything_is_written() {
    let hundred = format!("{:?}", Vec::from_iter(1..=100));
    let absurd = ["mcts.simulations", "mcts.horizon", "minimax.depth", "training.episodes"]
        .map(|key| format!("{key} = {hundred}\n"));
    for (study, words) in [
        (format!("[grid]\n{}", absurd.concat()), &["100,000,000 points"][..]),
        ("seeds = 200000\n[grid]\nq.discount = [0.5, 0.9]".into(), &["400,000 runs"]),
        ("seds = 3".into(), &["`seeds`"]),
        ("seeds = [1, 1]".into(), &["twice"]),
        ("boards = [3, 4, 5]".into(), &["list of boards"]),
        ("[grid]\nq.discont = [0.5]".into(), &["`q.discount`"]),
        ("[grid]\nq.discount = [1, 1.0]".into(), &["twice"]),
        ("[grid]\nq.discount = [0.5]\n[variants.a]\nq.discount = 0.9".into(), &["both", "`a`"]),
        ("baseline = 'b'\n[variants.a]".into(), &["baseline", "`a`"]),
        ("[game]\npiles = [3]".into(), &["[base.game]"]),
    ] {
        let desk = desk_with(&study);
        desk.refuse("study --config s.toml", words);
        assert!(!desk.path("studies").exists());
    }
    desk_with(STUDY).refuse("study --config s.toml --shard 3/3", &["I/N"]);
    Desk::new().refuse("report nowhere", &["nowhere", "plan.toml"]);
}

#[test]
fn a_study_and_a_training_run_never_share_a_folder() {
    let desk = desk_with(STUDY);
    desk.succeed("train --set training.episodes=1 --out run");
    desk.refuse("study --config s.toml --out run", &["--out"]);
    desk.succeed("study --config s.toml --out study --seeds 1");
    desk.refuse("train --out study --resume", &["--out"]);
}

#[test]
fn a_job_array_never_passes_the_clusters_limit() {
    let desk = desk_with(STUDY);
    assert_eq!(desk.json("slurm --config s.toml --runs-per-task 3")["tasks"], 3);
    assert_eq!(desk.json("slurm --config s.toml --seeds 50000 --cpus 4")["tasks"], 1001);
    let array = desk.text("studies/s/slurm/array.sbatch");
    assert!(
        ["--array=0-1000\n", "--cpus-per-task=4\n", "$SLURM_ARRAY_TASK_ID/1001"]
            .iter()
            .all(|part| array.contains(part))
    );
}

#[test]
fn a_format_one_study_folder_opens_whole() {
    let desk = Desk::new();
    desk.copy_folder(&project("tests/fixtures/study-v1"), "old");
    let report = desk.json("report old");
    assert_eq!((&report["runs"], &report["missing"]), (&json!(4), &json!([])));
}

#[test]
fn every_shipped_study_has_a_plan() {
    let desk = Desk::new();
    // Stand-ins for the brains that the transfer studies start from.
    for (seed, source) in ["net-five-piles", "net-three-piles", "table-six-piles"].iter().enumerate() {
        desk.succeed(&format!("train --seed {seed} --piles 2 --play normal --set training.learner=net --set training.episodes=0 --out studies/published/sources/{source}"));
    }
    let others = std::fs::read_dir(project("configs/studies")).unwrap().map(|entry| entry.unwrap().path());
    for path in others.chain([project("configs/ablation.toml")]) {
        let output = desk.command("study --dry-run --config").arg(&path).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{}", path.display());
    }
}

#[test]
fn a_folder_of_other_files_is_left_alone() {
    let desk = desk_with(STUDY);
    desk.write("summary.csv", "mine");
    desk.refuse("study --config s.toml --out .", &["--out"]);
    assert_eq!(desk.text("summary.csv"), "mine");
}

#[cfg(unix)]
#[test]
fn queued_jobs_keep_their_study_when_another_runs_in_the_folder() {
    let desk = desk_with(STUDY);
    desk.succeed("slurm --config s.toml");
    for script in ["array", "report"] {
        desk.succeed("study --config s.toml --seeds 1");
        let path = desk.path(&format!("studies/s/slurm/{script}.sbatch"));
        assert!(
            std::process::Command::new("sh")
                .arg(path)
                .env("SLURM_ARRAY_TASK_ID", "0")
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(sheet(&desk, "studies/s/runs.csv").len(), 8);
}

#[test]
fn a_grid_alone_is_compared_with_its_first_point_that_can_run() {
    let desk = desk_with(
        "seeds = 2\n[base]\nensemble = { mcts = 0, minimax = 0 }\n[grid]\nensemble.q = [0, 1, 2]\n",
    );
    desk.run_with_input("study --config s.toml", "");
    assert_eq!(sheet(&desk, "studies/s/runs.csv")[0]["ensemble.q"].parse(), Ok(1.0));
    let comparisons = sheet(&desk, "studies/s/comparisons.csv");
    assert!(!comparisons.is_empty() && comparisons.iter().all(|row| row["baseline_cell"] == "0"));
    desk.refuse("study --config s.toml --set ensemble.q=3", &["no effect"]);
    desk.refuse("train --config s.toml", &["study --config"]);
}
