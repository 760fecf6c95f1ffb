//! `cmd:` agents, written in the shell so that the tests need nothing else.

use serde_json::{Value, json};

use crate::support::{Desk, number, project, wait_until};

/// Plays normal Nim perfectly, notes each request, and misbehaves at the request whose id the file `fault` gives.
const AGENT: &str = r#"
while read -r line; do
    id=${line#*:}; id=${id%%,*}; piles=${line#*[}; piles=${piles%%]*}
    [ -f fault ] && read -r at fault < fault && [ "$at" = "$id" ] && eval "$fault"
    echo "$piles" >> asked
    set -- $(echo "$piles" | tr , ' ')
    sum=0; for size; do sum=$((sum ^ size)); done
    place=0; for size; do
        [ "$size" -gt 0 ] && [ $sum = 0 ] && { pile=$place; take=1; }
        [ $((size ^ sum)) -lt "$size" ] && { pile=$place; take=$((size - (size ^ sum))); }
        place=$((place + 1))
    done
    [ -f sorted-only ] && [ "$2" -gt "$3" ] && { pile=1; take=1; }
    echo "{\"id\": $id, \"pile\": $pile, \"take\": $take}"
done
"#;
const EVAL: &str = "eval cmd:sh~agent.sh --piles 2,3,4 --play normal";

fn desk_with_agent() -> Desk {
    let desk = Desk::new();
    desk.write("agent.sh", AGENT);
    desk
}

fn failure(desk: &Desk, arguments: &str) -> String {
    let output = desk.run_with_input(arguments, "");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    stderr
}

fn is_running(desk: &Desk, pid_file: &str) -> bool {
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", desk.text(pid_file).trim()]).output();
    state.unwrap().stdout.iter().find(|byte| !byte.is_ascii_whitespace()).is_some_and(|&state| state != b'Z')
}

#[test]
fn a_program_plays_in_every_command_and_is_asked_alike_on_any_thread_count() {
    let desk = desk_with_agent();
    let game = "--piles 4,2,3 --play normal";
    let asked = [1, 4].map(|threads| {
        desk.write("asked", "");
        let run = |command: &str| desk.json(&format!("{command} {game} --threads {threads}"));
        let scored = run("eval cmd:sh~agent.sh --batch 5");
        assert_eq!((number(&scored["accuracy"]), &scored["order_check"]["matters"]), (1.0, &json!(false)));
        assert_eq!(run("verify cmd:sh~agent.sh --budget 60")["verdict"], "proved");
        assert_eq!(run("battle cmd:sh~agent.sh optimal --games 10")["wins"], json!([5, 5]));
        assert_eq!(
            run("tournament random cmd:sh~agent.sh mcts:simulations=2 --games 6")["standings"][0]["accuracy"],
            1.0
        );
        desk.text("asked")
    });
    assert_eq!(asked[0], asked[1]);
    let played = desk.run_with_input("play cmd:sh~agent.sh --piles 2 --play normal --first agent --json", "");
    assert_eq!(serde_json::from_slice::<Value>(&played.stdout).unwrap()["winner"], "agent");
}

#[test]
fn an_answer_may_be_the_piles_that_it_leaves() {
    let desk = Desk::new();
    for (answer, result) in [
        (r#"{"result": [4, 2, 4], "id": 1}"#, Some(json!([4, 2, 4]))),
        (r#"{"id": "1", "result": [4.0, 0, 4, 2], "pile": 1, "take": 1}"#, Some(json!([4, 2, 4]))),
        (r#"{"id": 1, "pile": 1, "take": 1, "part": 4}"#, Some(json!([4, 2, 4]))),
        (r#"{"id": 1, "result": [4, 7]}"#, None),
        (r#"{"id": 1, "result": [3, 6]}"#, None),
        (r#"{"id": 1, "result": [4, 18446744073709551615, 1]}"#, None),
        (r#"{"id": 1, "pile": -1, "take": 1}"#, None),
    ] {
        desk.write("answer", format!("\u{FEFF}\r\n{answer}\r\n"));
        let command = "analyze cmd:cat~answer --rules kayles --piles 4,7";
        match result {
            Some(result) => assert_eq!(desk.json(command)["move"]["result"], result),
            None => assert!(failure(&desk, command).contains("is not a legal move"), "{answer}"),
        }
    }
}

#[test]
fn a_crash_a_hang_or_garbage_is_named_and_leaves_no_process() {
    let desk = desk_with_agent();
    for (fault, words) in [
        ("exit 3", "exit status: 3"),
        ("sleep 600", "within 2 s"),
        ("echo Loading model", "`Loading model`, which is not a JSON object"),
        (r#"echo '{"id": 99}'"#, "id is not that of an open question"),
        ("yes | tr -d '\\n'", "more than 1 MiB"),
    ] {
        desk.write("fault", format!("3 sleep 600 > /dev/null & echo $! > pid; trap '' TERM; {fault}\n"));
        let message =
            failure(&desk, &format!("{} --on-illegal wrong", EVAL.replace("cmd:", "cmd:timeout=2:")));
        assert!(message.contains(words), "{fault}: {message}");
        wait_until(|| !is_running(&desk, "pid"));
    }
    assert!(failure(&desk, "eval cmd:./absent").contains("127"));
}

#[test]
fn a_program_ends_when_the_evaluation_is_killed_and_the_log_spares_its_answers() {
    let desk = desk_with_agent();
    desk.write("fault", "8 sleep 600 & echo $! > next; mv next pid; wait\n");
    let mut child = desk.command(&format!("{EVAL} --log log.jsonl")).spawn().unwrap();
    wait_until(|| desk.path("pid").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until(|| !is_running(&desk, "pid"));
    desk.write("log.jsonl", desk.text("log.jsonl") + r#"{"agent":"cmd:sh ag"#);

    desk.write("fault", "");
    desk.write("asked", "");
    let scored = desk.json(&format!("{EVAL} --log log.jsonl"));
    // Of the seven stored answers, three are asked for again.
    assert_eq!((number(&scored["accuracy"]), number(&scored["reused"])), (1.0, 4.0));
    let [positions, probes] = [&scored["positions"], &scored["order_check"]["orders"]].map(number);
    let lines = ["log.jsonl", "log.checks.jsonl", "asked"].map(|name| desk.text(name).lines().count() as f64);
    assert_eq!(lines, [positions, probes, positions + probes - 4.0]);

    desk.refuse("eval random --play normal --log log.jsonl", &["cmd:sh agent.sh", "another log"]);
    desk.refuse("eval random --log agent.sh", &["not a row"]);
    assert_eq!(desk.text("agent.sh"), AGENT);
    for own in
        [r#"{"agent": "ppo", "score": [0.91]}"#, r#"{"agent":"random","play":"misere"}"#, r#"{"agent":"ppo"#]
    {
        desk.write("res.json", own);
        desk.refuse("eval random --log res.json", &["not a row"]);
        assert_eq!(desk.text("res.json"), own);
    }
}

/// Makes the agent take one from its largest pile, which is legal and often loses.
fn spoil(desk: &Desk) {
    let greedy = r#"place=0; most=0; take=1
    for size; do [ "$size" -gt $most ] && { most=$size; pile=$place; }; place=$((place + 1)); done
    [ -f sorted-only ]"#;
    desk.write("agent.sh", AGENT.replace("[ -f sorted-only ]", greedy));
}

#[test]
fn a_finished_log_is_reused_only_under_a_stated_version_and_an_unfinished_one_by_the_same_model() {
    let desk = desk_with_agent();
    let scored = |prefix: &str, flags: &str| {
        let scored = desk.json(&format!("{} {flags}", EVAL.replace("cmd:", prefix)));
        (number(&scored["accuracy"]) == 1.0, number(&scored["reused"]) > 0.0)
    };
    assert_eq!(scored("cmd:", "--log plain.jsonl"), (true, false));
    assert_eq!(scored("cmd:version=1:", "--log stated.jsonl"), (true, false));
    let finished = desk.text("plain.jsonl");
    desk.write("cut.jsonl", String::from_iter(finished.split_inclusive('\n').take(20)));
    desk.write("first.jsonl", finished.replace(r#","seed":1"#, "").replace(r#","finished":true"#, ""));
    assert_eq!(scored("cmd:", "--log first.jsonl"), (true, false));
    spoil(&desk);
    assert_eq!(scored("cmd:", "--log plain.jsonl"), (false, false));
    assert_eq!(desk.text(".earlier/2/plain.jsonl"), finished);
    desk.refuse(&format!("{EVAL} --log cut.jsonl"), &["another model"]);
    desk.write("asked", "");
    assert_eq!(scored("cmd:timeout=9:version=1:", "--log stated.jsonl"), (true, true));
    assert_eq!(desk.text("asked"), "");
    assert_eq!(scored("cmd:version=1:", "--log stated.jsonl --seed 2"), (false, false));
    assert_eq!(scored("cmd:version=2:", "--log stated.jsonl --seed 2"), (false, false));
    assert!(desk.json(&format!("{EVAL} --sample 5 --log few.jsonl"))["small_positions"].is_object());
}

#[test]
fn the_suite_asks_a_program_again_unless_it_finishes_a_call_of_the_same_model_or_has_a_version() {
    let desk = desk_with_agent();
    let suite = |prefix: &str, flags: &str| {
        format!(
            "suite {prefix}sh~agent.sh --name m --quick --no-baselines --task more-piles,larger-piles {flags}"
        )
    };
    let scored = |prefix: &str, flags: &str| {
        let summary = desk.json(&suite(prefix, flags));
        (number(&summary["tasks"][0]["scores"]["m"]["accuracy"]) == 1.0, number(&summary["reused"]))
    };
    assert_eq!(scored("cmd:", "--out plain"), (true, 0.0));
    assert_eq!(scored("cmd:version=1:", "--out stated"), (true, 0.0));
    for folder in ["same", "mixed"] {
        desk.succeed(&suite("cmd:", &format!("--out {folder} --shard 0/2")));
    }
    assert_eq!(scored("cmd:", "--out same"), (true, 195.0));
    assert!(desk.text("same/tables.md").contains("not asked for again: 195 in more-piles"));
    desk.write("fault", "20 exit 3\n");
    failure(&desk, &suite("cmd:", "--out crashed"));
    desk.write("fault", "");
    spoil(&desk);
    assert_eq!(scored("cmd:", "--out crashed"), (false, 0.0));
    assert_eq!([scored("cmd:", "--out plain"), scored("cmd:", "--out same")], [(false, 0.0); 2]);
    assert!(desk.path("plain/.earlier/1/scores.csv").exists());
    desk.refuse(&suite("cmd:", "--out mixed"), &["another model"]);
    assert_eq!(scored("cmd:version=1:", "--out stated"), (true, 400.0));
    assert_eq!(scored("cmd:version=2:", "--out stated"), (false, 0.0));
}

#[test]
fn a_program_that_depends_on_the_order_is_scored_and_refuted_over_all_orders() {
    let desk = desk_with_agent();
    let proved = desk.json(&EVAL.replace("eval", "verify --budget 200"));
    assert!(proved["verdict"] == "proved" && proved["assumes"].as_str().unwrap().contains("every order"));
    desk.write("sorted-only", "");
    let over_all = desk.json(&format!("{EVAL} --orders all"))["accuracy"].take();
    assert!(number(&over_all) < 0.95 && desk.json(&format!("{EVAL} --orders sorted"))["accuracy"] == 1.0);
    for flags in ["", "--log log.jsonl"] {
        let led = desk.json(&format!("{EVAL} {flags}"));
        assert_eq!(
            (&led["accuracy"], &led["sorted_accuracy"], &led["orders"]),
            (&over_all, &json!(1.0), &json!("all"))
        );
    }
    let refuted = desk.json(&EVAL.replace("eval", "verify --budget 200"));
    let shown = &refuted["counterexample"];
    assert!(refuted["verdict"] == "refuted" && number(&shown[1]) > number(&shown[2]), "{refuted}");
    assert_eq!(&refuted["exploit"]["piles"], shown);
    let suite = desk.json("suite cmd:sh~agent.sh --name m --quick --no-baselines --task larger-piles");
    let score = &suite["tasks"][0]["scores"]["m"];
    assert!(score["sorted_accuracy"] == 1.0 && number(&score["accuracy"]) < 0.8, "{score}");
}

#[test]
fn a_program_that_errs_once_in_a_while_is_never_proved() {
    let desk = desk_with_agent();
    for at in [40, 131] {
        desk.write("fault", format!("{at} touch sorted-only; piles=$(echo $piles | tr 34 11)\n"));
        let found = desk
            .run_with_input(&format!("{} --json", EVAL.replace("eval", "verify --budget 200")), "")
            .stdout;
        assert!(!String::from_utf8(found).unwrap().contains("\"proved\""), "{at}");
        std::fs::remove_file(desk.path("sorted-only")).unwrap();
    }
}

#[test]
fn a_program_may_answer_in_words() {
    let desk = Desk::new();
    for answer in
        [r#"{"id": 1, "text": "<think>[0 1]</think> So: \\boxed{1 3}"}"#, r#""I play [1 3]""#, r"\[1 3\]"]
    {
        desk.write("answer", answer);
        assert_eq!(
            desk.json("analyze cmd:cat~answer --piles 4,7")["move"]["result"],
            json!([4, 4]),
            "{answer}"
        );
    }
    desk.write("answer", r#"{"id": 1, "text": "<think>[1 3] looks good"}"#);
    assert!(failure(&desk, "analyze cmd:cat~answer --piles 4,7").contains("never closed"));
}

#[test]
fn ctrl_c_leaves_a_program_the_time_to_save() {
    for (command, signal) in [("eval", "INT"), ("verify", "TERM"), ("battle random", "INT"), ("eval", "KILL")]
    {
        let desk = desk_with_agent();
        desk.write("fault", "3 touch begun; sleep 0.5\n");
        let agent = "cmd:sh~agent.sh;sleep~0.5;touch~saved";
        let mut child = desk.command(&format!("{command} {agent} --play normal")).spawn().unwrap();
        wait_until(|| desk.path("begun").exists());
        std::process::Command::new("kill").args(["-s", signal, &child.id().to_string()]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        assert!(signal == "KILL" || desk.path("saved").exists(), "{command}");
        wait_until(|| desk.path("saved").exists());
    }
}

#[test]
fn no_stored_file_runs_a_command() {
    let desk = Desk::new();
    desk.write("c.toml", "training.opponent = 'cmd:touch ran'");
    desk.write("s.toml", "[base]\ntraining.opponent = 'adaptive:cmd:touch ran'");
    desk.refuse("train --config c.toml", &["never from a setting"]);
    desk.refuse("study --config s.toml", &["never from a setting"]);
    desk.refuse("slurm tournament random cmd:touch~ran", &["never runs a command"]);
    desk.succeed("tournament random optimal --out t --games 2");
    desk.write("t/tournament.json", desk.text("t/tournament.json").replace("optimal", "cmd:touch ran"));
    desk.run_with_input("tournament --plan t/tournament.json --out t", "");
    desk.run_with_input("report t", "");
    assert!(!desk.path("ran").exists());
}

#[test]
fn a_log_changes_no_score_of_our_own_agents() {
    let desk = Desk::new();
    for (number, flags) in
        ["mcts:simulations=20", "random --rules kayles --piles 9 --by piles"].iter().enumerate()
    {
        let plain = desk.json(&format!("eval {flags}"));
        for _ in 0..2 {
            assert_eq!(desk.json(&format!("eval {flags} --log {number}.jsonl")), plain);
        }
    }
}

#[test]
fn a_stratified_set_has_every_size_and_includes_any_smaller_set() {
    let desk = Desk::new();
    for (number, game) in ["--piles 1,3,...,13", "--piles 1,3,...,31 --play normal"].iter().enumerate() {
        for count in [20, 30] {
            let scored =
                desk.json(&format!("eval random {game} --sample {count} --stratify --log {number}.jsonl"));
            let sizes = Vec::from_iter(
                scored["strata"].as_array().unwrap().iter().map(|range| range["positions"].clone()),
            );
            assert_eq!(sizes, vec![json!(count / 10); 10]);
            assert_eq!(desk.text(&format!("{number}.jsonl")).lines().count(), count);
        }
    }
    assert_eq!(desk.json("eval random --sample 500 --stratify")["exact"], true);
}

#[test]
fn the_name_of_a_file_is_never_run() {
    let desk = Desk::new();
    desk.write("cmd:touch ran #.zip", desk.read("old.zip"));
    desk.copy_folder(&project("tests/fixtures/run-v1-finished"), "cmd:touch ran");
    desk.write("cmd:touch ran #.txt", "no brain");
    desk.succeed("tournament cmd:touch~ran~#.zip cmd:touch~ran random --games 2");
    desk.succeed("eval cmd:touch~ran~#.zip:mcts.simulations=5");
    desk.refuse("eval cmd:touch~ran~#.txt", &["ZIP"]);
    assert!(!desk.path("ran").exists());
}

#[test]
fn a_program_that_never_starts_has_no_rating() {
    let desk = Desk::new();
    let output = desk.run_with_input("tournament cmd:false random optimal --games 2 --out t", "");
    assert!(String::from_utf8(output.stdout).unwrap().contains("unrated"));
    let standings = &serde_json::from_slice::<Value>(&desk.read("t/summary.json")).unwrap()["standings"];
    assert_eq!((&standings[2]["agent"], &standings[2]["elo"]), (&json!("cmd:false"), &Value::Null));
    assert!((number(&standings[0]["elo"]) + number(&standings[1]["elo"])).abs() < 1e-6);
}

#[test]
fn a_program_may_save_after_its_input_ends_and_is_not_killed_in_silence() {
    let desk = desk_with_agent();
    desk.succeed("analyze cmd:sh~agent.sh;sleep~2;touch~saved");
    assert!(desk.path("saved").exists());
    assert!(desk.succeed("analyze cmd:sh~agent.sh;sleep~600").1.contains("was killed"));
}

#[test]
fn an_exit_or_a_prompt_on_the_terminal_does_not_wait_for_the_timeout() {
    let desk = Desk::new();
    assert!(failure(&desk, "analyze cmd:timeout=1e6:sleep~1000000&exit~3").contains("status: 3"));
    // The system sends this signal to a background group that reads the terminal.
    assert!(failure(&desk, "analyze cmd:timeout=1e6:kill~-s~TTIN~0").contains("terminal"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_programs_group_ends_too() {
    let desk = desk_with_agent();
    desk.write("child.sh", "echo $$ > pid; exec sleep 600");
    for wrapper in ["setsid", "timeout 600"] {
        let start = format!("rm -f pid; {wrapper} sh child.sh >/dev/null 2>&1 &");
        desk.write("parent.sh", format!("{start} until [ -s pid ]; do sleep 0.01; done; sh agent.sh"));
        desk.succeed("analyze cmd:sh~parent.sh");
        wait_until(|| !is_running(&desk, "pid"));
    }
}
