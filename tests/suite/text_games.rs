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

#[test]
fn strips_and_mirrored_boards_and_sums_with_them_are_solved_at_any_size() {
    let desk = Desk::new();
    let nimber =
        |game: &str| desk.json(&format!("solve --play normal --nimber --rules {game}"))["nim_value"].clone();
    // A row of Cram is Dawson's Kayles, whose values come from its octal code.
    for cells in [16, 31, 33, 63, 64, 100] {
        assert_eq!(nimber(&format!("cram --piles 1x{cells}")), nimber(&format!("0.07 --piles {cells}")));
    }
    // Two rows have the parity of their length.
    for (board, value) in [("2x17", 1), ("2x33", 1), ("8x20", 0), ("32x32", 0), ("8x20+3x6", 4)] {
        assert_eq!(nimber(&format!("cram --piles {board}")), value, "{board}");
    }
    assert_eq!(nimber("cram+nim --piles cram(2x21)+nim(1)"), 0);
    let won = desk.json("solve --play normal --rules cram+nim --piles cram(2x21)+cram(3x6)+nim(1)");
    assert_eq!(won["nim_value"], 4);
    assert_eq!(
        nimber(&format!("cram+nim --piles {}", won["winning_moves"][0]["position"].as_str().unwrap())),
        0
    );
    let centre = desk.json("solve --play normal --rules cram --piles 15x20");
    assert_eq!(centre["winning_moves"][0]["words"], "cover row 7, columns 9 and 10");
    desk.refuse("solve --nimber", &["normal play"]);
}

#[test]
fn a_board_that_is_too_large_to_solve_is_analysed_and_played() {
    let desk = Desk::new();
    for game in ["--rules cram --piles 11x11", "--rules cram --piles 20x20", "--rules sprouts --piles 0*12"] {
        for agent in ["mcts:simulations=50", "minimax:nodes=200"] {
            let moves = desk.json(&format!("analyze {agent} {game}"))["moves"].clone();
            assert!(moves[0]["score"].is_number() && moves[0]["optimal"].is_null(), "{agent} {game}");
        }
    }
    assert!(desk.json("battle mcts random --games 2 --rules cram --piles 11x11")["blunders"].is_null());
}

#[test]
fn the_searches_on_compact_states_are_exact_where_they_reach_the_end() {
    let desk = Desk::new();
    for game in ["cram --piles 3x4", "cram --piles 2x3+1x5", "sprouts --piles 0*3"] {
        for agent in ["minimax", "minimax:depth=9", "mcts:simulations=20000"] {
            for play in ["normal", "misere"] {
                let scored = desk.json(&format!("eval {agent} --play {play} --rules {game}"));
                assert_eq!(scored["accuracy"], 1.0, "{agent} in {play} {game}");
            }
        }
    }
}
