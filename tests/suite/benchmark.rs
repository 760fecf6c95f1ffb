//! The benchmark suite, and what it made general in `eval` and in studies.

use std::collections::HashMap;
use std::sync::Mutex;

use nim_arena::{Config, EvalOptions, Position, Result, ValueModel, evaluate, train};
use serde_json::{Value, json};

use crate::support::{Desk, number, project, sheet};

fn untimed(mut summary: Value) -> Value {
    for task in summary["tasks"].as_array_mut().unwrap() {
        task["scores"]
            .as_object_mut()
            .unwrap()
            .values_mut()
            .for_each(|score| drop(score["seconds_per_answer"].take()));
    }
    summary
}

fn tasks(summary: &Value) -> &[Value] {
    summary["tasks"].as_array().unwrap()
}

/// The shipped results have the checksums of the positions as they were frozen.
#[test]
fn the_positions_are_frozen_and_perfect_and_random_play_score_all_and_chance() {
    let desk = Desk::new();
    for (flags, file) in [("", "full"), ("--quick --development", "quick-development")] {
        let summary = desk.json(&format!("suite optimal random --out {file} {flags}"));
        let shipped = shipped(file);
        assert_eq!((&summary["suite"], &summary["hash"]), (&json!("nim-arena-suite-2"), &shipped["hash"]));
        assert_eq!(tasks(&summary).len(), 8);
        for (task, frozen) in tasks(&summary).iter().zip(tasks(&shipped)) {
            let (optimal, random) = (&task["scores"]["optimal"], &task["scores"]["random"]);
            assert!(
                task["checksum"].is_string() && task["checksum"] == frozen["checksum"],
                "{}",
                task["name"]
            );
            assert!(optimal["accuracy"] == 1.0 && optimal["carried_through"] == 1.0, "{task}");
            assert!((number(&random["accuracy"]) - number(&task["chance"])).abs() < 1e-9, "{task}");
            assert!(optimal["smallest_mistake"].is_null() && random["smallest_mistake"].is_string());
            assert!(
                number(&task["lost_positions"]) >= 200.0 && number(&task["floor"]) >= number(&task["chance"])
            );
        }
        let against_controls = summary["comparisons"].as_array().unwrap().iter();
        for test in against_controls.filter(|test| test["against"].as_str().unwrap().starts_with("control")) {
            let is_above = number(&test["p_value"]) < 0.05 && number(&test["difference"]) > 0.0;
            assert_eq!(is_above, test["entrant"] == "optimal", "{test}");
        }
    }
    assert!(
        desk.text("full/report.html").contains("<svg") && desk.text("full/tables.tex").contains("more-piles")
    );
}

fn shipped(file: &str) -> Value {
    let path = project(&format!("crates/experiments/baselines/{file}.json"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn every_control_is_within_15_points_of_chance_or_sets_the_floor() {
    for file in ["full", "quick", "full-development", "quick-development"] {
        for task in tasks(&shipped(file)) {
            let rows =
                task["scores"].as_object().unwrap().iter().filter(|(row, _)| row.starts_with("control"));
            let scores = Vec::from_iter(rows.map(|(_, score)| number(&score["accuracy"])));
            let best = scores.iter().copied().fold(number(&task["chance"]), f64::max);
            assert_eq!((scores.len(), number(&task["floor"])), (7, best));
            assert!(best < number(&task["chance"]) + 0.15, "{file}: {} has a floor of {best}", task["name"]);
        }
    }
    // The shipped figures are what the controls score.
    let rerun = Desk::new().json("suite controls --quick --no-baselines --task more-piles");
    for (row, score) in tasks(&rerun)[0]["scores"].as_object().unwrap() {
        assert_eq!(score["accuracy"], tasks(&shipped("quick"))[0]["scores"][row]["accuracy"], "{row}");
    }
}

#[test]
fn an_automaton_from_the_default_ensemble_passes_larger_piles_and_its_row_says_what_it_used() {
    let desk = Desk::new();
    let summary = desk.json("suite rule:default --name law --quick --seeds 2 --task wythoff,more-piles");
    let [more_piles, wythoff] = tasks(&summary) else { panic!("{summary}") };
    let uses = &summary["entrants"][0]["uses"];
    let score = &wythoff["scores"]["law"];
    assert_eq!((&score["seeds"], &score["episodes"]), (&json!([1.0, 1.0]), &json!(10_000)));
    assert!(number(&score["seconds_per_answer"]) > 0.0 && more_piles["skipped"]["law"].is_string());
    assert_eq!(uses, &json!({ "search": "one move ahead", "hint": "a menu of laws" }));
    // Two seeds cannot show a difference, however large it is.
    assert_eq!(summary["comparisons"][0]["p_value"], 0.5);
    desk.refuse("suite random --seeds 0", &["1 to 1,000 seeds"]);
    desk.refuse("suite random --declare hint=none", &["for a program"]);
    desk.refuse("suite cmd:true --declare hints", &["hint"]);
}

/// It learns a value for each position, and notes what it was shown.
#[derive(Default)]
struct Lookup(Mutex<HashMap<Position, f32>>);

impl ValueModel for Lookup {
    fn predict(&self, positions: &[Position]) -> Result<Vec<f32>> {
        let values = self.0.lock().unwrap();
        Ok(positions.iter().map(|position| values.get(position).copied().unwrap_or(0.0)).collect())
    }

    fn update(&self, positions: &[Position], targets: &[f32]) -> Result<()> {
        self.0.lock().unwrap().extend(positions.iter().cloned().zip(targets.iter().copied()));
        Ok(())
    }
}

#[test]
fn our_trainer_teaches_a_model_of_ones_own_in_any_game_alone_or_beside_the_searches() {
    for (rules, piles, play, searches) in
        [("nim", "3,4,5", "normal", "0"), ("chomp", "3x4", "misere", "0"), ("cram", "3x4", "misere", "0.3")]
    {
        let mut config = Config::default();
        assert!(config.set_network(|_, _| Ok(Box::new(Lookup::default()))).is_err());
        config.set_all(&Config::NETWORK_SETTINGS).unwrap();
        let game = [("game.rules", rules), ("game.piles", piles), ("game.play", play)];
        config
            .set_all(&[&game[..], &[("ensemble.mcts", searches), ("ensemble.minimax", searches)]].concat())
            .unwrap();
        config.set_network(|_, _| Ok(Box::new(Lookup::default()))).unwrap();
        let brain = train(&config).unwrap();
        let scored = evaluate(&*brain.learned_agent(), config.game(), &EvalOptions::default()).unwrap();
        assert_eq!((scored.accuracy, brain.converged()), (1.0, Some(true)), "{rules}");
        assert!(brain.save(Desk::new().path("brain.zip")).unwrap_err().to_string().contains("cannot hold"));
    }
}

#[test]
fn shards_and_other_peoples_results_merge_but_only_of_the_same_positions() {
    let desk = Desk::new();
    desk.write("table.toml", "ensemble = { mcts = 0, minimax = 0 }");
    desk.succeed("train --config table.toml --piles 7,7 --play normal --out run");
    let flags = "--quick --seeds 2 --no-baselines --task more-piles,sprouts";
    let whole = desk.json(&format!("suite q:table.toml q:run {flags} --out whole"));
    for shard in ["0/2", "1/2"] {
        desk.succeed(&format!("suite q:table.toml q:run {flags} --out parts --shard {shard}"));
    }
    assert_eq!(untimed(desk.json("report parts")), untimed(whole.clone()));
    let [more_piles, sprouts] = tasks(&whole) else { panic!("{whole}") };
    assert!(sprouts["skipped"]["q:run"].is_string() && sprouts["scores"]["q:table.toml"].is_object());
    assert_eq!(
        Vec::from_iter(whole["entrants"].as_array().unwrap().iter().map(|row| &row["kind"])),
        ["rewards", "fixed"]
    );

    let merged = desk.json(&format!("suite random whole/summary.json --name =dice {flags} --out merged"));
    assert_eq!(tasks(&merged)[0]["scores"]["q:run"], more_piles["scores"]["q:run"]);
    assert_eq!(sheet(&desk, "merged/scores.csv")[0]["entrant"], "'=dice");
    desk.refuse("suite random whole/summary.json --out other", &["positions differ"]);
    desk.refuse("suite random --task cramp", &["cram"]);
    desk.refuse("suite random --out run", &["other work"]);
}

#[test]
fn an_edited_script_is_asked_again_and_its_illegal_answers_are_named() {
    let desk = Desk::new();
    let command = "suite cmd:sh~agent.sh~calls.txt --name mine --quick --no-baselines --task more-piles --declare hint==none";
    let write = |take: u64| {
        let answer = format!(r#"s/.*"id": *\([0-9]*\).*/{{"id": \1, "pile": 0, "take": {take}}}/"#);
        desk.write("agent.sh", format!("echo started >> \"$1\"; sed -u '{answer}'"));
    };
    write(1);
    desk.succeed(command);
    write(99);
    assert!(
        desk.succeed(command)
            .0
            .contains("mine gave illegal answers, which count as wrong: 200 in more-piles.")
    );
    let row = &sheet(&desk, "suites/default/scores.csv")[0];
    assert_eq!((&*row["hint"], &*row["search"]), ("'=none", ""));
}

#[test]
fn a_brain_is_starred_for_what_its_sources_trained_on() {
    let desk = Desk::new();
    let train = |flags: &str| desk.succeed(&format!("train --play normal --set training.episodes=1 {flags}"));
    train("--piles 5x255 --config net-hunt --set net.width=2 --set measure.games=1 --out wide");
    train("--piles 1,2 --out narrow");
    train("--piles 1,2 --set training.from=wide --out heir");
    train("--piles 1,2 --set training.from=heir --out grandchild");
    let summary = desk.json("suite q:narrow q:grandchild --quick --task larger-piles --no-baselines");
    let stars = ["q:narrow", "q:grandchild"].map(|row| tasks(&summary)[0]["scores"][row]["overlaps"].clone());
    assert_eq!(stars, [false, true]);
}

#[test]
fn a_stored_suite_of_either_protocol_is_reported_on_whole() {
    for fixture in ["suite-v1", "suite-v2"] {
        let desk = Desk::new();
        desk.copy_folder(&project(&format!("tests/fixtures/{fixture}")), "old");
        let stored: Value = serde_json::from_str(&desk.text("old/summary.json")).unwrap();
        let reported = desk.json("report old");
        assert_eq!(desk.text("old/tables.tex").contains("tab:suite-uses"), fixture == "suite-v2");
        assert_eq!((&reported["suite"], &reported["missing"]), (&stored["suite"], &json!([])));
        for (key, value) in
            agents::config::flatten(&json!({ "0": stored["tasks"][0], "1": stored["tasks"][1] }))
        {
            // The name of a row has a dot too, so the figure is looked for among all the leaves.
            let now =
                agents::config::flatten(&json!({ "0": reported["tasks"][0], "1": reported["tasks"][1] }));
            assert!(now.contains(&(key.clone(), value)), "{fixture}: {key}");
        }
    }
    let desk = Desk::new();
    desk.copy_folder(&project("tests/fixtures/suite-v1"), "old");
    desk.refuse("suite random old/summary.json --quick", &["nim-arena-suite-1", "positions differ"]);
}

#[test]
fn eval_leaves_out_a_board_or_scores_a_list() {
    let desk = Desk::new();
    for (game, small, large) in
        [("--play normal", "2,3", "4,5,6"), ("--rules kayles", "5", "9"), ("--rules cram", "2x3", "3x4")]
    {
        let count = |flags: String| number(&desk.json(&format!("eval random {game} {flags}"))["positions"]);
        let rest = count(format!("--piles {large}")) - count(format!("--piles {small}"));
        assert_eq!(count(format!("--piles {large} --exclude {small}")), rest, "{game}");
        assert_eq!(count(format!("--piles {large} --exclude {small} --sample 100000")), rest, "{game}");
    }
    desk.succeed("train --piles 3,3 --out run");
    let beyond = desk.json("eval q:run --piles 99,99,99,99,99,99 --exclude 3,3 --sample 50");
    assert!(beyond["small_positions"]["mistakes"].as_array().unwrap().len() > 1 && beyond["exact"] == false);
    desk.write("list.txt", "1,2\n2,1\n2,2\n0,3\n");
    assert_eq!(desk.json("eval q:run --positions list.txt")["positions"], 2);
    desk.refuse("eval q:run --piles 2,2 --positions list.txt", &["does not reach [3]"]);
    desk.refuse("eval q:run --exclude 4,4", &["reaches every position"]);
}

#[test]
fn a_table_never_updates_a_held_out_position() {
    let desk = Desk::new();
    let flags = "--set ensemble.mcts=0 --set ensemble.minimax=0 --set training.starts=random --set training.held_out=0.3 --set training.held_out_seed=5";
    let unlearned = |seed: u64, table: &str| {
        desk.succeed(&format!("train {flags} --set q.table={table} --set training.episodes=20000 --set training.epsilon_floor=1 --seed {seed} --force"));
        let brain = nim_arena::Brain::load(desk.path("runs/default")).unwrap();
        Vec::from_iter(brain.values().filter(|(_, value)| value.is_none()).map(|(position, _)| position))
    };
    let held_out = unlearned(1, "afterstate");
    assert!((25..60).contains(&held_out.len()) && held_out == unlearned(2, "state-action"));
}

#[test]
fn a_study_has_fixed_agents_as_rows_and_evaluates_in_other_games() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "seeds = 1\nagents.dice = 'random'\nbase = { game = { piles = [2, 3], play = 'normal' }, training.episodes = 200 }\n\
         evaluate.boards = [{ piles = [1, 3], play = 'misere' }, { rules = 'kayles', piles = [4] }]",
    );
    desk.succeed("study --config s.toml --out s");
    desk.succeed("report s");
    let rows = sheet(&desk, "s/runs.csv");
    for (column, flags) in [
        ("learned_accuracy", "--piles 2,3 --play normal"),
        ("board_1_accuracy", "--piles 1,3"),
        ("board_2_accuracy", "--rules kayles --piles 4 --play normal"),
    ] {
        assert_eq!(
            rows[1][column].parse::<f64>().unwrap(),
            number(&desk.json(&format!("eval random {flags}"))["accuracy"])
        );
    }
    assert!(rows[0]["learned_accuracy"] == "1" && rows[0]["board_1_accuracy"] != "1");
    desk.write("s.toml", "agents.mine = 'cmd:touch ran'");
    desk.refuse("study --config s.toml", &["a command"]);
}
