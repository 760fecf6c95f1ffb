//! Wythoff's game, Moore's Nim, Chomp and Notakto, against published values and through the commands.

use nim_arena::*;
use serde_json::json;

use crate::support::{Desk, number};

fn solved(rules: &str, piles: &[u64], play: Play) -> Solution {
    solve(&Game::new(piles, play, rules.parse().unwrap()).unwrap()).unwrap()
}

#[test]
fn wythoffs_game_has_the_values_of_oeis_a004481() {
    let published = [
        0, 1, 1, 2, 2, 2, 3, 0, 0, 3, 4, 4, 1, 4, 4, 5, 5, 5, 5, 5, 5, 6, 3, 3, 6, 3, 3, 6, 7, 7, 4, 2, 2, 4,
        7, 7,
    ];
    let antidiagonals = (0..).flat_map(|sum| (0..=sum).map(move |first| [first, sum - first]));
    for (piles, value) in antidiagonals.zip(published) {
        assert_eq!(solved("wythoff", &piles, Play::Normal).nim_value, Some(value), "{piles:?}");
    }
}

#[test]
fn chomp_has_its_known_winning_bites() {
    // Rows and columns count from 1 here.
    for (rows, columns, bites) in
        [(3, 4, &[[2, 3]][..]), (4, 5, &[[3, 3]]), (8, 10, &[[4, 9], [5, 6]]), (10, 11, &[[3, 3]])]
    {
        let moves = solved("chomp", &vec![columns; rows], Play::Misere).winning_moves;
        assert_eq!(
            Vec::from_iter(moves.iter().map(|bite| [bite.pile as u64 + 1, bite.result[bite.pile] + 1])),
            bites
        );
    }
}

#[test]
fn the_first_player_wins_notakto_on_an_odd_number_of_boards() {
    for boards in 1..=6 {
        assert_eq!(
            solved("notakto", &vec![511; boards], Play::Misere).outcome == Outcome::Win,
            boards % 2 == 1
        );
    }
    assert_eq!(
        Desk::new().json("solve --rules notakto --piles empty")["winning_moves"][0]["result"],
        json!([0o757])
    );
}

#[test]
fn the_closed_forms_take_huge_piles() {
    // Consecutive Fibonacci numbers, from an even place, are a lost pair.
    let (smaller, larger) = (1_100_087_778_366_101_931, 1_779_979_416_004_714_189);
    assert_eq!(solved("wythoff", &[smaller, larger], Play::Misere).outcome, Outcome::Loss);
    let moves = solved("wythoff", &[larger + 77, smaller + 77], Play::Normal).winning_moves;
    assert!(moves.iter().any(|action| action.result == [larger, smaller]));
    let piles = [i64::MAX as u64, 1 << 61, 12_345_678_901_234_567, 9];
    let solution = solved("moore:2", &piles, Play::Normal);
    assert!(!solution.complete);
    assert_eq!(solved("moore:2", &solution.winning_moves[0].result, Play::Normal).outcome, Outcome::Loss);
    let battle =
        Desk::new().json("battle optimal random --rules moore:3 --piles 9000,70000,123456,5,81 --games 10");
    assert_eq!(battle["wins"], json!([10, 0]));
}

#[test]
fn a_person_plays_each_as_the_game_that_it_is() {
    let desk = Desk::new();
    for (game, typed, shown) in [
        (
            "chomp --piles 2x3",
            "1 7\n1 2\n",
            &["no square in column 7", "You bite at row 1, column 2", "row  0:  P  #  #\n  row  1:  #  #\n"]
                [..],
        ),
        (
            "wythoff --piles 4,5",
            "0 1 1 2\nboth 2\n",
            &["equally many", "You take 2 from pile 0 and 2 from pile 1"],
        ),
        (
            "moore:2 --piles 2,2,3",
            "0 1 1 1 2 1\n2 3 0 1\n",
            &["at most 2", "You take 1 from pile 0 and 3 from pile 2"],
        ),
        (
            "notakto --piles --x/---/---,empty",
            "0 0 2\n0 2 1\n",
            &["is taken", "row 0: . . X           . . .", "row 2: . X ."],
        ),
    ] {
        let output = desk.run_with_input(&format!("play optimal --rules {game}"), typed);
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(shown.iter().all(|words| text.contains(words)), "{text}");
    }
}

#[test]
fn a_network_learns_each_and_its_brain_plays_in_a_tournament_that_can_be_replayed() {
    let desk = Desk::new();
    let net = "--set training.learner=net --set ensemble.mcts=0 --set ensemble.minimax=0 --set training.episodes=1500 \
               --set training.held_out=0 --set net.simulations=16 --set net.width=32 --set net.batch=32 --set training.epsilon_start=0 --set measure.games=2";
    for (run, game) in
        ["wythoff --piles 5,7", "moore:2 --piles 1,2,3,3", "chomp --piles 3x4", "notakto --piles empty"]
            .iter()
            .enumerate()
    {
        let trained = desk.json(&format!("train {net} --rules {game} --out {run}"));
        assert!(number(&trained["learned_accuracy"]) > 0.9, "{game}: {}", trained["learned_accuracy"]);
        let ratings = desk.json(&format!("tournament net:{run} random --games 4 --out t{run}"));
        assert_eq!(ratings["standings"][0]["accuracy"], trained["learned_accuracy"], "{game}");
        assert_eq!(
            desk.json(&format!("battle random net:{run} --watch --games 4 --replay t{run}"))["games"],
            4
        );
    }
}

#[test]
fn what_cannot_apply_says_so() {
    let desk = Desk::new();
    desk.succeed("train --rules chomp --set training.episodes=10 --out bar");
    desk.refuse("explain bar --monoid", &["does not apply to chomp"]);
    desk.refuse("grundy --rules wythoff", &["does not apply"]);
    desk.refuse(
        "train --rules notakto --set training.learner=net --set net.input=binary-hint",
        &["no binary digits"],
    );
    desk.refuse("eval bar --rules notakto", &["trained under chomp"]);
    desk.refuse("solve --rules wythoff --piles 1,2,3", &["two piles"]);
    desk.refuse("solve --rules notakto --piles 3", &["3xempty"]);
    desk.refuse("solve --rules moore", &["moore:2"]);
    desk.refuse("solve --rules chomp --piles 30x30", &["too large"]);
    desk.refuse("solve --rules custom:cram", &["Rust or Python"]);
    desk.write("c.toml", "[game]\nrules = 'wythoff'\npiles = [1, 3, 5, 7]");
    desk.refuse("train --config c.toml", &["two piles"]);
}

#[test]
fn a_listed_board_may_be_as_large_as_the_memory_limit() {
    // It has about 20 million moves.
    let train = "train --rules subtract:1..1000 --piles 21000 --set ensemble.mcts=0 --set ensemble.minimax=0 \
                 --set training.episodes=0 --set measure.games=1";
    let desk = Desk::new();
    desk.refuse(&format!("{train} --set training.memory_limit_mib=140"), &["memory limit"]);
    assert_eq!(desk.json(train)["episodes"], 0);
}

#[test]
fn piles_that_were_asked_for_are_kept_although_they_are_the_default() {
    let desk = Desk::new();
    for flags in [
        "--set game.piles=1,3,5,7 --set game.rules=chomp",
        "--set game.rules=chomp --set game.piles=1,3,5,7",
        "--rules chomp --set game.piles=1,3,5,7",
        "--piles 1,3,5,7 --set game.rules=chomp",
    ] {
        desk.succeed(&format!(
            "train --out run --force --set training.episodes=10 --set measure.games=2 {flags}"
        ));
        let config = Config::from_file(desk.path("run/config.toml")).unwrap();
        assert_eq!(config.game().piles(), [1, 3, 5, 7], "{flags}");
    }
}
