//! What `slurm --submit` asks of `sbatch`, seen by a stand-in. `scripts/test_slurm.sh` uses a real cluster.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::Desk;

/// Notes its arguments, and answers as `sbatch --parsable` does.
const SBATCH: &str = r#"#!/bin/sh
printf '%s\n' "$* ${SBATCH_ARRAY_INX:-}" >>"$CALLS"
pwd -P >"$CALLS.folder"
case $* in *array.sbatch) id=41 ;; *) id=42 ;; esac
case " $* " in
    *" --test-only "*) echo "sbatch: Job $id to start at noon" >&2 ;;
    *" --qui"* | *" -Q "* | *" --usage "*) ;;
    *" --clusters="*) echo "$id;west" ;;
    *" --wait "*"/array.sbatch "*) echo $id; exit 1 ;;
    *) echo $id ;;
esac
"#;

struct Submitted {
    result: Value,
    messages: String,
    calls: Vec<String>,
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", "seeds = 6");
    desk.write("sbatch", SBATCH);
    fs::set_permissions(desk.path("sbatch"), Permissions::from_mode(0o755)).unwrap();
    desk
}

fn submit(desk: &Desk, flags: &str) -> Submitted {
    desk.write("calls", "");
    let mut command =
        desk.command(&format!("slurm --config s.toml --runs-per-task 1 --submit --json {flags}"));
    command.env("PATH", format!("{}:/usr/bin:/bin", desk.path("").display()));
    let output = command.env("CALLS", desk.path("calls")).env("SBATCH_ARRAY_INX", "7-8").output().unwrap();
    Submitted {
        result: serde_json::from_slice(&output.stdout).unwrap_or_default(),
        messages: String::from_utf8(output.stderr).unwrap(),
        calls: desk.text("calls").lines().map(str::to_owned).collect(),
    }
}

#[test]
fn array_options_reach_the_array_and_not_the_report() {
    let desk = desk();
    for option in ["--array=0-3%2", "--arr=0-3%2", "-a0-3%2", "-va0-3%2"] {
        let Submitted { messages, calls, .. } = submit(&desk, &format!("-- {option} --account=lab"));
        assert!(calls[0].contains("0-3%2") && !calls[1].contains("0-3%2"), "{calls:?}");
        assert!(calls.iter().all(|call| call.contains("--account=lab") && !call.ends_with("7-8")));
        assert!(messages.contains("tasks 0 to 5"));
    }
    submit(&desk, "--max-running 2");
    assert!(desk.text("studies/s/slurm/array.sbatch").contains("--array=0-5%2\n"));
    desk.refuse("slurm --config s.toml --max-running 2 -- --array=0-3", &["--max-running"]);
}

#[test]
fn the_job_ids_are_known_whatever_the_options() {
    let desk = desk();
    for option in ["--time=5", "--quiet", "--qui", "-Q", "-vQ", "--wait"] {
        let Submitted { result, calls, .. } = submit(&desk, &format!("-- {option}"));
        assert_eq!(json!([result["array_job"], result["report_job"]]), json!(["41", "42"]), "{option}");
        assert!(calls[1].contains("--dependency=afterany:41 "));
    }
    let Submitted { messages, calls, .. } = submit(&desk, "-- --usage");
    assert!(messages.contains("no job id") && calls.len() == 1);
}

#[test]
fn the_report_follows_the_array_to_its_cluster() {
    let Submitted { result, calls, .. } = submit(&desk(), "-- --clusters=east,west");
    assert_eq!(json!([result["array_job"], result["cluster"]]), json!(["41", "west"]));
    assert!(calls[1].contains("--clusters=west --dependency=afterany:41 "));
}

#[test]
fn a_test_only_submission_checks_both_jobs_and_names_none() {
    let Submitted { result, messages, calls } = submit(&desk(), "-- --test-only");
    assert_eq!(json!([result["tasks"], result["array_job"], result["report_job"]]), json!([6, null, null]));
    assert!(messages.matches("to start at").count() == 2 && !calls[1].contains("--dependency"));
}

#[test]
fn the_studys_path_is_not_read_as_a_pattern() {
    let desk = desk();
    assert!(submit(&desk, "--out 5%a").calls[0].contains("/5%%a/slurm/task-%a.log "));
    assert!(submit(&desk, r"--out a\b%j").calls[0].contains(r"/a\\b%j/slurm/task-all.log "));
}

/// Runs a job script as SLURM would, from another working directory. Returns whether it succeeded.
fn run_job(desk: &Desk, script: &str, task: u32) -> bool {
    let mut job = std::process::Command::new("sh");
    job.arg(desk.path(script)).current_dir(desk.path("t/slurm")).env("SLURM_ARRAY_TASK_ID", task.to_string());
    job.output().unwrap().status.success()
}

#[test]
fn a_tournaments_tasks_find_their_brains_and_refuse_one_that_has_changed() {
    let (desk, field) = (Desk::new(), "q:old.zip q:old.zip random optimal --games 4 --anchor random");
    let queued = desk.json(&format!("slurm tournament {field} --out t --runs-per-task 5"));
    assert_eq!(json!([queued["runs"], queued["tasks"]]), json!([10, 2]));
    let brain = desk.read("old.zip");
    desk.succeed("train --set training.episodes=1 --out other");
    desk.write("old.zip", desk.read("other/brain.zip"));
    assert!(!run_job(&desk, "t/slurm/array.sbatch", 0));
    assert!(desk.succeed("report t").0.contains("old.zip has changed since"));

    desk.write("old.zip", brain);
    assert!((0..2).all(|task| run_job(&desk, "t/slurm/array.sbatch", task)));
    assert!(run_job(&desk, "t/slurm/report.sbatch", 0));
    desk.succeed(&format!("tournament {field} --out local"));
    assert!(desk.read("t/summary.json") == desk.read("local/summary.json"));

    desk.refuse("tournament --plan local/tournament.json --out t", &["slurm tournament"]);
    desk.refuse("slurm tournament random optimal --piles 1 --out none", &["winning"]);
    desk.refuse("slurm", &["--config"]);
    desk.refuse("tournament", &["AGENT"]);
}

#[test]
fn a_relative_path_in_an_option_starts_from_where_it_was_typed() {
    let desk = desk();
    assert!(submit(&desk, "-- --export-file=variables").calls[0].contains("--export-file=variables"));
    assert_eq!(desk.text("calls.folder").trim(), desk.path("").canonicalize().unwrap().as_os_str());
}
