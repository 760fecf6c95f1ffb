//! Breakdowns, small positions, blunders and a study's `[evaluate]` section.

use std::collections::BTreeMap;

use nim_arena::{
    BattleOptions, Breakdown, Coverage, EvalOptions, Play, Position, battle, evaluate, load_agent,
};
use serde_json::{Value, json};

use crate::support::{Desk, number};
use crate::verify::{BruteForce, Flawed, game};

#[test]
fn strata_agree_with_brute_force() {
    for game in [game(&[2, 4, 5, 7], Play::Misere, "nim"), game(&[6, 9], Play::Normal, "kayles")] {
        let agent = Flawed::new(&game, |piles| piles[0] % 3 == 0);
        let shares = BruteForce::new(&game, agent.clone()).shares();
        for by in [Breakdown::Sticks, Breakdown::Piles] {
            let mut expected = BTreeMap::<u128, Vec<f64>>::new();
            for (at, share) in &shares {
                let size =
                    if by == Breakdown::Sticks { at.piles().iter().sum() } else { at.piles().len() as u64 };
                expected.entry(size.into()).or_default().push(*share);
            }
            let options = EvalOptions { by: Some(by), ..EvalOptions::default() };
            let strata = evaluate(&agent, &game, &options).unwrap().strata.unwrap();
            assert_eq!(strata.len(), expected.len());
            for (stratum, (size, shares)) in strata.iter().zip(expected) {
                assert_eq!(
                    (stratum.least, stratum.most, stratum.positions),
                    (size, size, shares.len() as u64)
                );
                assert!((stratum.accuracy - shares.iter().sum::<f64>() / shares.len() as f64).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn a_sample_is_followed_by_the_small_positions_that_it_misses() {
    let game = game(&[13; 19], Play::Misere, "nim");
    let agent =
        Flawed::new(&game, |piles| piles == [12; 3] || piles == [1; 10] || piles == [2, 1, 1, 1, 1, 1, 1, 1]);
    let mut options = EvalOptions { coverage: Coverage::Sample(500), ..EvalOptions::default() };
    let mut checked = evaluate(&agent, &game, &options).unwrap();
    let small = checked.small_positions.take().unwrap();
    let wrong = Vec::from_iter(small.mistakes.iter().map(|mistake| &mistake.piles[..]));
    assert_eq!((checked.accuracy, wrong), (1.0, vec![&[1, 1, 1, 1, 1, 1, 1, 2][..], &[12; 3]]));
    options.small_positions = false;
    assert_eq!(checked, evaluate(&agent, &game, &options).unwrap());
}

#[test]
fn eval_plots_a_breakdown_and_groups_the_sticks_of_a_huge_board() {
    let desk = Desk::new();
    let found = desk.json("eval mcts:simulations=9 --sample 40 --by piles --plot plots/by.svg");
    assert!((1.0..=40.0).contains(&number(&found["small_positions"]["positions"])));
    assert!(desk.text("plots/by.svg").contains("piles in the position"));
    let found = desk.json("eval optimal --piles 1000000000,999999999 --sample 3000 --by sticks");
    let strata = found["strata"].as_array().unwrap();
    assert!(strata.len() <= 1_000);
    assert_eq!(strata.iter().map(|stratum| number(&stratum["positions"])).sum::<f64>(), 3_000.0);
    desk.refuse("eval random --by size", &["sticks or piles"]);
    desk.refuse("eval random --plot by.gif", &[".svg, .png or .pdf"]);
}

#[test]
fn against_perfect_play_every_loss_from_the_winning_side_is_a_blunder() {
    let game = game(&[3, 5], Play::Normal, "nim");
    let (agent, optimal) =
        (Flawed::new(&game, |piles| piles == [5, 3]), load_agent("optimal", &game).unwrap());
    let result = battle(&agent, &*optimal, &game, &BattleOptions::default()).unwrap();
    let thrown_away = result.games_started[0] - result.wins_when_starting[0];
    assert_eq!(result.blunders, Some([thrown_away, 0]));
    let [named, none] = result.blunder_moves.unwrap();
    assert!(none.is_empty() && named.len() == 5 && named.is_sorted_by(|a, b| a.games >= b.games));
    assert!(named.iter().all(|blunder| blunder.piles == [3, 5] && blunder.winning_move.result == [3, 3]));
}

/// Counts blunders from the moves that `--watch` prints.
#[test]
fn blunders_agree_with_brute_force_whether_played_watched_or_replayed() {
    let desk = Desk::new();
    let game = game(&[4, 6], Play::Misere, "kayles");
    let wins = BruteForce::new(&game, Flawed::new(&game, |_| false)).wins;
    let (agents, flags) = ("random mcts:simulations=5", "--piles 4,6 --rules kayles --games 40");
    desk.succeed(&format!("tournament {agents} {flags} --out t"));
    for source in [flags, "--replay t --games 40"] {
        let (shown, mut expected) = (desk.succeed(&format!("battle {agents} {source} --watch")).0, [0, 0]);
        for played in shown.split("Game ").skip(1) {
            let (mut piles, mut had_win) = (Vec::new(), [false; 2]);
            for line in played.lines().skip(1).filter(|line| !line.is_empty()) {
                let side = usize::from(line.starts_with("mcts"));
                if let Some(pile) = line.strip_prefix("  pile") {
                    piles.push(pile.split_whitespace().nth(1).unwrap().parse().unwrap());
                } else if line.ends_with(" wins.") {
                    expected[1 - side] += u64::from(had_win[1 - side]);
                    break;
                } else {
                    had_win[side] |= wins[&Position::new(&std::mem::take(&mut piles))];
                }
            }
        }
        let [plain, watched] =
            ["", " --watch"].map(|watch| desk.json(&format!("battle {agents} {source}{watch}")));
        assert!(expected[0] > 0 && expected[1] > 0);
        assert_eq!((&plain["blunders"], &plain), (&json!(expected), &watched));
    }
}

const STUDY: &str = "seeds = 4\n[base]\ngame.piles = [2, 3]\nensemble = { mcts = 0, minimax = 0 }\n\
                     [variants.untrained]\ntraining.episodes = 0\n[variants.trained]\ntraining.episodes = 600\n";

#[test]
fn a_study_scores_each_final_agent_as_the_commands_do() {
    let desk = Desk::new();
    desk.write("study.toml", format!("{STUDY}[evaluate]\nboards = [\"2..4\"]\nverify = true\n"));
    desk.succeed("study --config study.toml --out s");
    let summary = desk.text("s/summary.json");
    desk.succeed("report s");
    assert_eq!(summary, desk.text("s/summary.json"));
    let summary: Value = serde_json::from_str(&summary).unwrap();
    let value = |cell: usize, metric: &str| number(&summary["cells"][cell]["metrics"][metric]["value"]);
    assert_eq!(
        [value(0, "unrefuted"), value(1, "unrefuted"), value(1, "board_1_unrefuted")],
        [0.0, 1.0, 0.0]
    );
    assert_eq!([value(1, "blunder_rate"), value(1, "small_accuracy")], [0.0, 1.0]);
    let random = number(&desk.json("eval random --piles 2,3,4")["accuracy"]);
    assert_eq!(value(0, "board_1_accuracy"), random);
    let comparisons = summary["comparisons"].as_array().unwrap();
    for metric in ["blunder_rate", "unrefuted", "small_accuracy"] {
        assert_eq!(comparisons.iter().find(|row| row["metric"] == metric).unwrap()["better"], 4, "{metric}");
    }
    assert!(
        desk.text("s/runs.csv").contains("board_1_blunder_rate")
            && desk.text("s/tables.md").contains("4 of 4")
    );

    desk.write("plain.toml", STUDY);
    desk.succeed("study --config plain.toml --out s");
    assert!(
        !desk.text("s/runs.csv").contains("blunder_rate") && !desk.text("s/plan.toml").contains("evaluate")
    );
}

#[test]
fn a_study_scores_its_named_agents_as_the_commands_do() {
    let desk = Desk::new();
    let guided = "guided:RUN.zip:mcts.simulations=3";
    let section =
        format!("agents = {{ guided = '{guided}', best = 'optimal' }}\nsample = 9\nown_games = 20\nseed = 5");
    let base = "game.piles = [2, 4, 5]\ntraining.episodes = 5\nensemble = { mcts = 0, minimax = 0 }";
    desk.write("study.toml", format!("seeds = 1\n[base]\n{base}\n[evaluate]\n{section}\n"));
    desk.succeed("study --config study.toml --out s");
    desk.succeed("report s");
    let summary: Value = serde_json::from_str(&desk.text("s/summary.json")).unwrap();
    let metrics = &summary["cells"][0]["metrics"];
    desk.succeed("train --study s --run seed=1 --out run");
    let alone = desk.json(&format!("eval {} --sample 9 --seed 5", guided.replace("RUN.zip", "run")));
    assert_eq!(
        [&metrics["guided_accuracy"]["value"], &metrics["guided_accuracy"]["sample"]],
        [&alone["accuracy"], &json!(9)]
    );
    assert!(desk.text("s/runs.csv").contains("guided_accuracy_sample"));

    let (watched, _) = desk.succeed("battle q:run q:run --watch --games 20 --seed 5");
    let flawless =
        watched.split("Game ").skip(1).filter(|game| !game.contains("gives up a won position")).count();
    let value = |metric: &str| number(&metrics[metric]["value"]);
    assert_eq!(value("flawless_games"), flawless as f64 / 20.0);
    assert!(flawless < 20 && value("own_moves") < 1.0);
    assert_eq!([value("best_own_moves"), value("best_flawless_games")], [1.0, 1.0]);
}

#[test]
fn a_bad_evaluate_section_is_refused_before_any_training() {
    let desk = Desk::new();
    for (section, words) in [
        ("boards = [1, 3, 5]", "a list of boards"),
        ("boards = [[1, 2], [2, 1]]", "twice"),
        ("boards = [[1000000]]", "too large"),
        ("verfy = true", "`verify`"),
        ("agent = \"net\"", "learner or whole"),
        ("budget = 5", "verify = true"),
        ("sample = 5", "measure.sample"),
        ("agents = ['q:RUN.zip']", "a label for each"),
        ("agents.'A b' = 'RUN.zip'", "lower-case"),
        ("agents.learned = 'RUN.zip'", "another label"),
        ("agents.a = 'RUN.zip:q.discount=0.5'", "cannot change after training"),
        ("agents.a = 'cmd:echo'", "a study cannot use"),
        ("agents.a = 'adaptive:q:other.zip'", "a study cannot use"),
        ("agents.a = 'rule:RUN.zip'", "a study cannot use"),
    ] {
        desk.write("study.toml", format!("{STUDY}[evaluate]\n{section}\n"));
        desk.refuse("study --config study.toml --out s", &[words]);
    }
}
