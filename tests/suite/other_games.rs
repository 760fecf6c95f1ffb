//! One conformance suite over every game, and the commands for games other than Nim.

use nim_arena::*;
use serde_json::json;

use crate::support::Desk;

const HEAP_GAMES: [&str; 8] =
    ["nim", "subtract:1,3,4", "subtract:2,3", "kayles", "dawson", "grundy", "octal:0.07", "octal:4.12"];
const OTHER_GAMES: [(&str, &str); 6] = [
    ("wythoff", "6,9"),
    ("moore:2", "3,0,2,3"),
    ("chomp", "3x4"),
    ("notakto", "x--/---/--- -x-/x--/--x"),
    ("custom:halving", "6,3,5"),
    ("custom:doubling", "7,4"),
];

#[test]
fn every_agent_conforms_on_every_game() {
    let halve_some = |piles: &[u64]| {
        let halved = |count| {
            piles.iter().zip(0..).map(|(&pile, at)| if at < count { pile / 2 } else { pile }).collect()
        };
        Ok((1..=piles.len()).map(halved).collect())
    };
    Rules::custom("halving", halve_some).unwrap();
    // Only a pile's last digit counts, so a move may lead to a larger number.
    Rules::custom_sum("doubling", |pile| Ok((0..pile % 10).map(|left| vec![10 + left, left / 3]).collect()))
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("brain.zip");
    let games = HEAP_GAMES.map(|rules| (rules, "7,0,4,4")).into_iter().chain(OTHER_GAMES);
    for ((rules, piles), (play, table)) in
        games.flat_map(|game| [(game, ("misere", "afterstate")), (game, ("normal", "state-action"))])
    {
        let mut config = Config::default();
        let settings = [
            ("game.piles", piles),
            ("game.rules", rules),
            ("game.play", play),
            ("q.table", table),
            ("q.learning_rate", "1"),
            ("mcts.simulations", "10"),
            ("minimax.depth", "2"),
            ("training.epsilon_floor", "0.5"),
            ("training.episodes", "24000"),
            ("measure.every", "24000"),
            ("training.starts", "curriculum"),
        ];
        settings.into_iter().for_each(|(key, value)| config.set(key, value).unwrap());
        train(&config).unwrap().save(&path).unwrap();
        let (game, brain) = (config.game(), path.to_str().unwrap());
        let agent = |name: &str| load_agent(name, game).unwrap();
        let accuracy = |name: &str| evaluate(&*agent(name), game, &EvalOptions::default()).unwrap().accuracy;
        let options = BattleOptions { games: 10, ..BattleOptions::default() };
        let verdict = |name: &str| verify(&*agent(name), game, &VerifyOptions::default()).unwrap().verdict;
        assert_eq!(
            [verdict(&format!("q:{brain}")), verdict("random")],
            [Verdict::Proved, Verdict::Refuted],
            "{game}"
        );
        for perfect in [
            "optimal",
            "minimax:depth=30",
            "mcts:simulations=20000,transpositions=true,proofs=true",
            &format!("q:{brain}"),
        ] {
            assert_eq!(accuracy(perfect), 1.0, "{perfect} on {game}");
            assert_eq!(
                battle(&*agent(perfect), &*agent("optimal"), game, &options).unwrap().wins,
                [5, 5],
                "{perfect} on {game}"
            );
        }
        for name in ["random", "mcts", "minimax:depth=2", brain] {
            assert!(accuracy(name) >= accuracy("random"), "{name} on {game}");
            assert!(
                battle(&*agent(name), &*agent("optimal"), game, &options).unwrap().wins[0] <= 5,
                "{name} on {game}"
            );
            let analysis = analyze(&mut *agent(name), game, &mut Rng::new(1)).unwrap();
            let optimal: Vec<_> = analysis
                .moves
                .iter()
                .filter(|scored| scored.optimal.unwrap())
                .map(|scored| scored.placed.clone())
                .collect();
            assert_eq!(optimal, solve(game).unwrap().winning_moves, "{game}");
            let is_whole =
                |scored: &ScoredMove| scored.placed.result.iter().sum::<u64>() + scored.placed.take == 15;
            assert!(!HEAP_GAMES.contains(&rules) || analysis.moves.iter().all(is_whole));
        }
    }
}

#[test]
fn subtraction_games_end_where_no_move_is_left() {
    let desk = Desk::new();
    for agent in ["optimal", "minimax", "mcts"] {
        let game = "--rules subtract:2,3 --play normal";
        assert_eq!(desk.json(&format!("analyze {agent} {game} --piles 4"))["move"]["take"], 3, "{agent}");
        // Whoever has to move at [1] loses, whichever agent it is.
        assert_eq!(
            desk.json(&format!("battle {agent} random {game} --piles 1,3 --games 10"))["wins_when_starting"],
            json!([5, 5])
        );
        assert!(desk.json(&format!("analyze {agent} {game} --piles 1"))["move"].is_null());
    }
    assert_eq!(desk.json("solve --rules subtract:2,3 --play normal --piles 1")["outcome"], "loss");
    assert_eq!(
        desk.json("analyze mcts:simulations=200000 --rules subtract:1,2,3 --play normal --piles 15")["move"]
            ["take"],
        3
    );
}

#[test]
fn a_split_puts_both_parts_in_the_piles_place() {
    let solution = Desk::new().json("solve --rules kayles --play normal --piles 1,5,1");
    assert_eq!(
        solution["winning_moves"],
        json!([{ "pile": 1, "take": 1, "result": [1, 2, 2, 1], "position": "1,2,2,1", "words": "take 1 from pile 1 and split it into 2 and 2" }])
    );
    assert_eq!((&solution["pile_values"], &solution["nim_value"]), (&json!([1, 4, 1]), &json!(4)));
}

#[test]
fn a_person_can_enter_a_split() {
    let desk = Desk::new();
    let played = |game: &str, typed| {
        String::from_utf8(desk.run_with_input(&format!("play optimal --play normal {game}"), typed).stdout)
            .unwrap()
    };
    let kayles = played("--rules kayles --piles 3", "0 3\n0 1 1\n0 1\n1 1\n");
    assert!(kayles.contains("allows `0 2`, `0 1`, `0 1 1`") && kayles.ends_with("You win.\n"), "{kayles}");
    assert!(kayles.contains("You take 1 from pile 0 and split it into 1 and 1"), "{kayles}");
    let grundy = played("--rules grundy --piles 4", "0 2\n0 3\n");
    assert!(
        grundy.contains("allows `0 1`")
            && grundy.contains("You split pile 0 into 1 and 3")
            && grundy.ends_with("optimal wins.\n"),
        "{grundy}"
    );
}

#[test]
fn grundy_lists_and_plots_values_and_gives_only_a_proved_period() {
    let desk = Desk::new();
    let listed = desk.json("grundy --rules subtract:1,3,4 --upto 20 --plot plots/values.svg");
    assert_eq!(
        (&listed["period"], &listed["preperiod"], &listed["values"][19]),
        (&json!(7), &json!(0), &json!(3))
    );
    assert!(desk.text("plots/values.svg").contains("Period 7"));
    assert!(desk.json("grundy --rules kayles --upto 120")["period"].is_null());
    assert_eq!(desk.json("grundy --upto 0")["values"], json!([0]));
}

#[test]
fn what_cannot_be_solved_listed_or_played_out_is_refused() {
    let desk = Desk::new();
    desk.refuse("solve --rules octal:0.9", &["octal:0.137"]);
    desk.refuse("train --set game.rules=subtract", &["game.rules", "subtract:1,3,4"]);
    desk.refuse("solve --rules grundy --play normal --piles 1000000000", &["no period", "limit"]);
    desk.refuse("solve --rules octal:0.6 --piles 5000", &["misère quotient", "too large"]);
    desk.refuse("battle random random --rules subtract:1 --piles 9000000000", &["too many moves"]);
    desk.refuse("grundy --plot values.gif", &[".svg"]);
}

#[test]
fn a_brain_under_other_rules_plays_with_a_warning() {
    let desk = Desk::new();
    desk.succeed("train --set q.table=state-action --set minimax.cutoff=table --set minimax.depth=2 --set game.rules=subtract:2,3 --set training.episodes=50");
    for brain in ["old.zip", "runs/default"] {
        assert!(desk.succeed(&format!("eval {brain} --rules kayles --piles 3,5")).1.contains("warning"));
    }
}

#[test]
fn a_board_too_large_to_solve_or_count_is_still_played_and_sampled_with_its_splits() {
    let desk = Desk::new();
    let output = desk.run_with_input("play random --rules octal:0.6 --piles 900", "hint\n0 1\n");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains("no hint") && text.contains("You take 1"), "{text}");
    let evaluation = desk.json("eval random --rules kayles --play normal --piles 900 --sample 20");
    assert_eq!(evaluation["sampling"], "pile_sizes");
    assert!(evaluation["mistakes"].as_array().unwrap().iter().any(|mistake| mistake["piles"][1].is_number()));
}

#[test]
fn solve_finds_a_period_that_starts_late() {
    // 0.127 has period 4 from a pile of 46,578.
    let values =
        &Desk::new().json("solve --rules octal:0.127 --play normal --piles 50000,1000000000")["pile_values"];
    assert_eq!(values[0], values[1]);
}
