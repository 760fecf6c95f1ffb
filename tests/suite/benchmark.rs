//! The benchmark suite, and what it made general in `eval` and in studies.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use nim_arena::{Agent, CustomLearner, Decision, Game, Play, Position, Result, Rng, Suite, load_agent};
use serde_json::{Value, json};

use crate::support::{Desk, number, project, sheet};

fn tasks(summary: &Value) -> &[Value] {
    summary["tasks"].as_array().unwrap()
}

#[test]
fn the_positions_are_frozen_and_perfect_and_random_play_score_all_and_chance() {
    let desk = Desk::new();
    for (size, hash) in [("", "9c1b374d07a3293eeebf0ffa"), ("--quick", "a13b99e0c2dfe4096d068685")] {
        let summary = desk.json(&format!("suite optimal random --out s{size} {size}"));
        assert_eq!((&summary["suite"], &summary["hash"]), (&json!("nim-arena-suite-1"), &json!(hash)));
        assert_eq!(tasks(&summary).len(), 10);
        for task in tasks(&summary) {
            let (optimal, random) = (&task["scores"]["optimal"], &task["scores"]["random"]);
            assert!(optimal["accuracy"] == 1.0 && optimal["carried_through"] == 1.0, "{task}");
            assert!(random["accuracy"] == task["chance"] && number(&task["chance"]) < 0.5, "{task}");
            assert!(optimal["smallest_mistake"].is_null() && random["smallest_mistake"].is_string());
            assert_eq!(task["scores"]["baseline: random"]["accuracy"], task["chance"]);
        }
    }
    assert!(desk.text("s/report.html").contains("<svg") && desk.text("s/tables.tex").contains("more-piles"));
}

/// Plays as if the convention were normal, and notes what it is asked.
#[derive(Clone)]
struct NormalPlayer(Box<dyn Agent>, Game, Arc<Mutex<Vec<Position>>>);

impl NormalPlayer {
    fn boxed(game: &Game, asked: Arc<Mutex<Vec<Position>>>) -> Result<Box<dyn Agent>> {
        let normal = Game::new(game.piles(), Play::Normal, game.rules().clone())?;
        Ok(Box::new(Self(load_agent("optimal", &normal)?, normal, asked)))
    }
}

impl Agent for NormalPlayer {
    fn decide(&mut self, _: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.2.lock().unwrap().push(position.clone());
        self.0.decide(&self.1, position, rng)
    }
}

#[test]
fn perfect_normal_play_is_always_wrong_in_the_misere_task() {
    let (desk, mut suite) = (Desk::new(), Suite::full());
    suite.set_tasks(&["misere".to_owned(), "more-piles".to_owned()]);
    suite.enter_agent(("normal", "1"), &[], 1, |game| NormalPlayer::boxed(game, Arc::default()));
    let results = suite.run(desk.path("s")).unwrap();
    assert_eq!(Vec::from_iter(results.tasks.iter().map(|task| task.scores["normal"].accuracy)), [1.0, 0.0]);
}

struct Memoriser(Game, Arc<Mutex<HashSet<Position>>>, Arc<Mutex<Vec<Position>>>);

impl CustomLearner for Memoriser {
    fn train(&mut self, _: u64) -> Result<()> {
        unreachable!("it is supervised")
    }

    fn fit(&mut self, dataset: &Path) -> Result<bool> {
        for line in std::fs::read_to_string(dataset).unwrap().lines() {
            let row: Value = serde_json::from_str(line).unwrap();
            let game = Game::from_position(
                row["position"].as_str().unwrap(),
                self.0.play(),
                self.0.rules().clone(),
            )?;
            self.1.lock().unwrap().insert(game.start());
        }
        Ok(true)
    }

    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        NormalPlayer::boxed(game, self.2.clone())
    }
}

#[test]
fn no_test_position_is_among_the_rows_that_a_supervised_learner_gets() {
    for task in ["held-out", "larger-piles", "misere", "kayles", "wythoff", "chomp", "sprouts"] {
        let (desk, mut suite, shown, asked) = (Desk::new(), Suite::quick(), Arc::default(), Arc::default());
        let kept = (Arc::clone(&shown), Arc::clone(&asked));
        suite.set_tasks(&[task.to_owned()]);
        suite.enter_learner(("mine", "1"), &[], true, move |game, _| {
            Ok(Box::new(Memoriser(game.clone(), Arc::clone(&kept.0), Arc::clone(&kept.1))))
        });
        let scored = suite.run(desk.path("s")).unwrap().tasks[0].positions as usize;
        let (shown, asked) = (shown.lock().unwrap(), asked.lock().unwrap());
        // Whole games follow the questions, and pass through anything.
        assert!(
            shown.len() > 100 && asked[..scored].iter().all(|position| !shown.contains(position)),
            "{task}"
        );
    }
}

#[test]
fn shards_and_other_peoples_results_merge_but_only_of_the_same_positions() {
    let desk = Desk::new();
    desk.write("table.toml", "ensemble = { mcts = 0, minimax = 0 }");
    desk.succeed("train --config table.toml --piles 7,7,7,7,7,7 --play normal --out run");
    let flags = "--quick --no-baselines --task more-piles,sprouts,held-out";
    let whole = desk.json(&format!("suite q:table.toml q:run {flags} --out whole"));
    for shard in ["0/2", "1/2"] {
        desk.succeed(&format!("suite q:table.toml q:run {flags} --out parts --shard {shard}"));
    }
    assert_eq!(desk.json("report parts"), whole);
    let [held_out, _, sprouts] = tasks(&whole) else { panic!("{whole}") };
    assert!(
        held_out["scores"]["q:run"]["overlaps"] == true
            && held_out["scores"]["q:table.toml"]["overlaps"] == false
    );
    assert!(sprouts["skipped"]["q:run"].is_string() && sprouts["scores"]["q:table.toml"].is_object());
    assert_eq!(
        Vec::from_iter(whole["entrants"].as_array().unwrap().iter().map(|row| &row["kind"])),
        ["rewards", "fixed"]
    );

    let merged = desk.json(&format!("suite random whole/summary.json --name =dice {flags} --out merged"));
    assert_eq!(tasks(&merged)[0]["scores"]["q:run"], held_out["scores"]["q:run"]);
    assert_eq!(sheet(&desk, "merged/scores.csv")[0]["entrant"], "'=dice");
    desk.refuse("suite random whole/summary.json --out other", &["positions differ"]);
    desk.refuse("suite random --task misery", &["misere"]);
    desk.refuse("suite random --out run", &["other work"]);
}

#[test]
fn an_edited_script_is_asked_again_and_its_illegal_answers_are_named() {
    let desk = Desk::new();
    let command = "suite cmd:sh~agent.sh~calls.txt --name mine --quick --no-baselines --task misere";
    let write = |take: u64| {
        let answer = format!(r#"s/.*"id": *\([0-9]*\).*/{{"id": \1, "pile": 0, "take": {take}}}/"#);
        desk.write("agent.sh", format!("echo started >> \"$1\"; sed -u '{answer}'"));
    };
    write(1);
    desk.succeed(command);
    write(99);
    assert!(
        desk.succeed(command).0.contains("mine gave illegal answers, which count as wrong: 36 in misere.")
    );
}

#[test]
fn a_brain_is_starred_for_what_its_sources_trained_on() {
    let desk = Desk::new();
    let train = |flags: &str| desk.succeed(&format!("train --play normal --set training.episodes=1 {flags}"));
    train("--piles 1,3,...,11 --out wide");
    train("--piles 1,2 --out narrow");
    train("--piles 1,2 --set training.from=wide --out heir");
    train("--piles 1,2 --set training.from=heir --out grandchild");
    let summary = desk.json("suite q:narrow q:grandchild --quick --task held-out --no-baselines");
    let stars = ["q:narrow", "q:grandchild"].map(|row| tasks(&summary)[0]["scores"][row]["overlaps"].clone());
    assert_eq!(stars, [false, true]);
}

#[test]
fn a_stored_suite_of_format_version_1_is_reported_on_whole() {
    let desk = Desk::new();
    desk.copy_folder(&project("tests/fixtures/suite-v1"), "old");
    let stored: Value = serde_json::from_str(&desk.text("old/summary.json")).unwrap();
    let mut reported = desk.json("report old")["tasks"].take();
    let tasks = reported.as_array_mut().unwrap().iter_mut();
    for score in tasks.flat_map(|task| task["scores"].as_object_mut().unwrap().values_mut()) {
        score.as_object_mut().unwrap().retain(|key, _| !["sorted_accuracy", "reused"].contains(&&**key));
    }
    assert_eq!(reported, stored["tasks"]);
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
