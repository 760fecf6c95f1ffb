//! Sprouts and Cram through the program.

use serde_json::json;

use crate::support::{Desk, number};

const TABLE_ALONE: &str = "--set ensemble.mcts=0 --set ensemble.minimax=0 --set training.starts=curriculum";

#[test]
fn solve_gives_the_published_values_on_any_number_of_threads() {
    let desk = Desk::new();
    for (board, nimber) in [("3x6", 4), ("3x8", 3), ("4x5", 2), ("4x7", 3)] {
        assert_eq!(
            desk.json(&format!("solve --rules cram --play normal --position {board}"))["nim_value"],
            nimber
        );
    }
    for (spots, misere) in (1..).zip(["win", "loss", "loss", "loss", "win", "win"]) {
        let outcome = |play| {
            desk.json(&format!("solve --rules sprouts --play {play} --position 0*{spots}"))["outcome"].clone()
        };
        assert_eq!(
            [outcome("normal"), outcome("misere")],
            [if spots % 6 > 2 { "win" } else { "loss" }, misere]
        );
    }
    let [one, two] = [1, 2].map(|threads| {
        desk.json(&format!("solve --rules sprouts --play normal --position 0*9 --threads {threads}"))
    });
    assert_eq!(one, two);
    assert_eq!(
        (&one["outcome"], &one["complete"], &one["nim_value"]),
        (&json!("win"), &json!(false), &json!(null))
    );
    desk.refuse("solve --rules sprouts --position 0.1a1", &["part 0"]);
    desk.refuse("eval random --rules cram --position 8x8 --play normal", &["too large", "`solve`"]);
}

#[test]
fn a_table_learns_both_games_and_its_brain_is_proved_in_another_process() {
    let desk = Desk::new();
    for (rules, board, play) in [
        ("sprouts", "0*3", "misere"),
        ("sprouts", "0*3", "normal"),
        ("cram", "3x4", "misere"),
        ("cram", "3x4", "normal"),
    ] {
        let run = format!("{rules}-{play}");
        desk.succeed(&format!("train --rules {rules} --position {board} --play {play} {TABLE_ALONE} --set training.episodes=20000 --out {run}"));
        assert_eq!(desk.json(&format!("verify q:{run}"))["verdict"], "proved", "{run}");
    }
    // This board meets the components in another order.
    assert_eq!(desk.json("eval q:cram-normal --position ..../..../..##")["accuracy"], 1.0);
}

#[test]
fn a_network_reads_their_features_and_plays_a_board_that_it_never_met() {
    let desk = Desk::new();
    for (rules, board, larger) in [("cram", "3x4", "4x4"), ("sprouts", "0*3", "0*4")] {
        let settings = "--set training.learner=net --set training.episodes=3000 --set net.width=32 --set net.simulations=8";
        let trained = desk.json(&format!(
            "train --rules {rules} --position {board} --play normal {TABLE_ALONE} {settings} --out {rules}"
        ));
        assert!(
            number(&trained["learned_accuracy"]) > number(&trained["untrained_accuracy"]) + 0.1,
            "{trained}"
        );
        let scores = desk.json(&format!("analyze net:{rules} --position {larger}"))["moves"].clone();
        assert!(scores.as_array().unwrap().iter().any(|scored| scored["score"] != scores[0]["score"]));
    }
}

#[test]
fn a_row_that_starts_with_a_covered_cell_is_no_comment() {
    let desk = Desk::new();
    desk.write("rows.csv", "# two boards\nposition,note\n#../...,first\n2x2,second\n");
    let (shown, _) = desk.succeed("solve rows.csv --rules cram");
    assert!(shown.contains("#../...") && shown.contains("2x2"), "{shown}");
}

#[test]
fn studies_tournaments_and_the_terminal_take_them() {
    let desk = Desk::new();
    desk.succeed(
        "study --set game.rules=cram --grid game.piles=2x3,3x3 --set training.episodes=50 --seeds 2 --out s",
    );
    let summary = desk.json("report s");
    assert_eq!(summary["runs"], 4);
    assert!(desk.text("s/runs.csv").contains(",3x3,"));
    desk.succeed("tournament random minimax --rules sprouts --position 0*3 --games 6 --out t");
    assert_eq!(desk.json("battle random minimax --replay t")["games"], 6);
    let played =
        desk.run_with_input("play optimal --rules cram --position 1x4 --play normal", "0 2\nmoves\n2 1\n");
    let shown = String::from_utf8(played.stdout).unwrap();
    for words in [
        "not the numbers of a move",
        "#3: cover row 0, columns 2 and 3",
        "You cover row 0, columns 1 and 2",
        "You win.",
    ] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_is_given_the_options_and_answers_with_one() {
    let desk = Desk::new();
    let first_option = r#"s/^{"id":\([0-9]*\),.*"options":\[\("[^"]*"\).*/{"id":\1,"position":\2}/"#;
    desk.write(
        "first.sh",
        format!("while read -r line; do printf '%s\\n' \"$line\" | sed '{first_option}'; done"),
    );
    for flags in ["--rules sprouts --position 0*2", "--rules cram --position 3x3"] {
        let scored = desk.json(&format!("eval cmd:sh~first.sh {flags} --log log-{}.jsonl", flags.len()));
        assert!(scored["illegal"] == 0 && number(&scored["accuracy"]) > 0.0);
        assert_eq!(
            desk.json(&format!("eval cmd:sh~first.sh {flags} --log log-{}.jsonl", flags.len())),
            scored
        );
    }
}

#[test]
fn a_move_has_only_the_fields_that_its_game_has() {
    let desk = Desk::new();
    for (game, fields) in [
        ("kayles --piles 3", "pile take result position words"),
        ("wythoff --piles 2,2", "result position words"),
        ("cram --piles 2x3", "part position words picks"),
    ] {
        let solved = desk.json(&format!("solve --play normal --rules {game}"));
        let keys = solved["winning_moves"][0].as_object().unwrap().keys();
        assert_eq!(Vec::from_iter(keys.map(String::as_str)).join(" "), fields);
    }
    let scored = desk.json("eval random --rules cram --piles 3x3");
    assert!(scored["game"].get("piles").is_none() && scored["mistakes"][0].get("piles").is_none());
}
