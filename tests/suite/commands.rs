//! What the commands print.

use serde_json::json;

use crate::support::{Desk, number};

#[test]
fn solve_shows_the_columns_and_every_winning_move() {
    let desk = Desk::new();
    let (text, _) = desk.succeed("solve --piles 3,4,5 --play normal");
    assert!(
        ["normal play", "0 1 1", "1 0 1", "0 1 0", "take 2 from pile 0"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let moves = &desk.json("solve --piles 1,0,1,1 --play normal")["winning_moves"];
    assert_eq!(moves.as_array().unwrap().len(), 3);
    assert_eq!(
        moves[1],
        json!({ "pile": 2, "take": 1, "result": [1, 0, 0, 1], "position": "1,0,0,1", "words": "take 1 from pile 2" })
    );
}

#[test]
fn analyze_scores_each_move_and_has_none_when_the_game_is_over() {
    let desk = Desk::new();
    let analysis = desk.json("analyze minimax --piles 5,0,3 --play normal");
    assert_eq!(
        analysis["move"],
        json!({ "pile": 0, "take": 2, "result": [3, 0, 3], "position": "3,0,3", "words": "take 2 from pile 0" })
    );
    let optimal: Vec<_> =
        analysis["moves"].as_array().unwrap().iter().map(|scored| scored["optimal"] == true).collect();
    assert_eq!(optimal, [false, true, false, false, false, false, false, false]);
    assert!(desk.json("analyze old.zip --piles 0,0")["move"].is_null());
}

#[test]
fn eval_lists_positions_that_are_really_wrong() {
    let desk = Desk::new();
    let evaluation = desk.json("eval minimax:depth=10 --piles 3,4,5 --play normal");
    assert_eq!(
        (&evaluation["wrong_positions"], &evaluation["mistakes"][0]["share"]),
        (&1.into(), &0.5.into())
    );
    for (kind, outcome) in [("losing_move", "win"), ("winning_move", "loss")] {
        let piles = &evaluation["mistakes"][0][kind]["result"];
        assert_eq!(desk.json(&format!("solve --play normal --piles {piles}"))["outcome"], outcome);
    }
}

#[test]
fn a_battle_is_the_same_watched_or_on_any_number_of_threads() {
    let desk = Desk::new();
    let [first, rest @ ..] = ["--threads 1", "--threads 8", "--watch"]
        .map(|flag| desk.json(&format!("battle old.zip mcts --games 31 {flag}")));
    assert!(rest.iter().all(|result| *result == first));
    assert_eq!(first["games_started"], json!([16, 15]));
    let forced = desk.json("battle random random --piles 1,1,1 --games 10");
    assert_eq!((&forced["wins_when_starting"], number(&forced["moves_per_game"])), (&json!([0, 0]), 3.0));
}

#[test]
fn the_baselines_battle_on_the_largest_piles() {
    let result = Desk::new()
        .json("battle optimal random --piles 9223372036854775807,9223372036854775806,77 --games 50");
    assert_eq!(result["wins"], json!([50, 0]));
}

#[test]
fn play_takes_moves_in_any_form_asks_again_hints_and_undoes() {
    let desk = Desk::new();
    let typed = "undo\n9 1\n0 7\nnonsense\n[1 3]\nundo\nhint\n1,2\n0 1\n";
    let output = desk.run_with_input("play minimax --piles 1,3 --play normal", typed);
    let text = String::from_utf8(output.stdout).unwrap();
    let mut rest = text.as_str();
    for expected in ["|||", "no move of yours", "numbered 0 to 1", "take 1 to 1", "not a move"] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected} in {text}")).1;
    }
    // Taking the whole pile loses at once, so the game ends there.
    assert!(rest.ends_with("minimax wins.\n"), "{text}");
    let output = desk.run_with_input(
        "play minimax --piles 2,3 --play normal --json",
        "0 1\nundo\nhint\n1,1\n1 1\n0 1\n1 1\n",
    );
    assert!(String::from_utf8(output.stderr).unwrap().contains("Hint: take 1 from pile 1, leaving [2,2]"));
    assert!(String::from_utf8(output.stdout).unwrap().contains("\"winner\":\"human\""));
    assert_eq!(desk.json("play optimal --piles 4 --play normal --first agent")["winner"], "agent");
    assert!(desk.json("play random")["winner"].is_null());
}

#[test]
fn completions_know_the_commands() {
    assert!(Desk::new().succeed("completions bash").0.contains("--resume"));
}

/// Any change to what a search visits or a table learns, or to a random stream, changes this. It
/// also changes published results, so update it only on purpose.
#[test]
fn the_bench_signature_is_pinned() {
    let bench = Desk::new().json("bench --seconds 0");
    assert_eq!(bench["signature"], "5c1ed6f781506a92");
    assert_eq!(bench["workloads"].as_object().unwrap().len(), 29);
}

#[test]
fn help_puts_each_command_in_one_group() {
    let (help, _) = Desk::new().succeed("--help");
    for (heading, command) in [("Train:", "train"), ("Get exact answers:", "quotient"), ("Other:", "bench")] {
        let group = help.split("\n\n").find(|part| part.starts_with(heading)).unwrap();
        assert!(group.contains(&format!("\n  {command} ")), "{help}");
        assert_eq!(help.matches(&format!("\n  {command} ")).count(), 1, "{help}");
    }
}

#[test]
fn solve_alone_takes_the_200_000_piles_of_a_programming_judge() {
    let (desk, piles) =
        (Desk::new(), Vec::from_iter((1..=200_000u64).map(|pile| pile * pile % 1_000_000_007)));
    desk.write("piles.txt", Vec::from_iter(piles.iter().map(u64::to_string)).join(" "));
    let solved = desk.json("solve piles.txt --play normal")["solutions"][0].take();
    let left = solved["winning_moves"][0]["result"].as_array().unwrap();
    assert_eq!((left.len(), left.iter().fold(0, |sum, pile| sum ^ pile.as_u64().unwrap())), (200_000, 0));
    assert_eq!(desk.json("solve --piles 200001x1")["outcome"], "loss");
    assert!(desk.succeed("solve --piles 1..200000").0.lines().count() < 30);
    desk.refuse("solve --piles 600000x1,600000x2", &["limit"]);
    desk.refuse("solve --rules chomp --piles 2000x1", &["limit"]);
    desk.refuse("eval random --piles 2000x1", &["1000"]);
}
