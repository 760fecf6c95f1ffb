//! Positions as texts and moves as words, in every game.

use nim_arena::{Game, Outcome, Play, Position, Rng, solve};
use serde_json::json;

use crate::support::{Desk, sheet};

pub const BOARDS: &[(&str, &str)] = &[
    ("nim", "3,0,4"),
    ("kayles", "5,2"),
    ("grundy", "8"),
    ("wythoff", "3,5"),
    ("wythoff:2", "4,6"),
    ("moore:2", "2,2,3"),
    ("chomp", "XXX/XX/X"),
    ("notakto", "3x3+x--/-x-/---"),
    ("cram", "3x3+..#/.../#.."),
    ("sprouts", "0*2+1a1a"),
    ("nim+kayles", "nim(1,2)+kayles(4)"),
    ("chomp+sprouts+nim+nim", "chomp(2x2)+sprouts(0)+nim2(2)"),
    ("subtract:1+3+wythoff", "subtract(4)+wythoff(1,2)"),
];

fn mover_wins(
    game: &Game,
    position: &Position,
    known: &mut std::collections::HashMap<Position, bool>,
) -> bool {
    if let Some(&wins) = known.get(position) {
        return wins;
    }
    let moves = game.moves(position).unwrap();
    let wins = match moves.is_empty() {
        true => game.play() == Play::Misere,
        false => moves.into_iter().any(|action| !mover_wins(game, &position.after(action), known)),
    };
    known.insert(position.clone(), wins);
    wins
}

#[test]
fn in_every_game_a_text_reads_back_each_move_has_its_own_words_and_the_solution_is_brute_forces() {
    let mut rng = Rng::new(3);
    for ((rules, board), play) in BOARDS.iter().flat_map(|&one| [(one, Play::Misere), (one, Play::Normal)]) {
        let (first, mut known) =
            (Game::from_position(board, play, rules.parse().unwrap()).unwrap(), Default::default());
        for _ in 0..4 {
            let mut game = first.clone();
            loop {
                let read = |text: &str| Game::from_position(text, play, first.rules().clone()).unwrap();
                assert_eq!(read(&game.position()).start(), game.start(), "{game}");
                let (solution, moves) = (solve(&game).unwrap(), game.placed_moves().unwrap());
                assert_eq!(
                    solution.outcome == Outcome::Win,
                    mover_wins(&game, &game.start(), &mut known),
                    "{game}"
                );
                let words = std::collections::HashSet::<_>::from_iter(
                    moves.iter().map(|placed| json!(placed)["words"].clone()),
                );
                assert_eq!(words.len(), moves.len(), "{game}");
                for placed in &moves {
                    let left = game.start().after(placed.step());
                    assert_eq!(read(&placed.position()).start(), left, "{game}: {placed}");
                    let found = game.find_move_to_position(&placed.position()).unwrap();
                    assert_eq!(game.start().after(found.step()), left);
                    assert_eq!(
                        solution.winning_moves.contains(placed),
                        !mover_wins(&game, &left, &mut known)
                    );
                }
                let Some(placed) = moves.get(rng.below(moves.len().max(1))) else { break };
                game = read(&placed.position());
            }
        }
    }
}

#[test]
fn every_view_names_positions_in_the_games_own_notation() {
    let desk = Desk::new();
    let is_drawn = |(rules, _): &&(&str, &str)| ["notakto", "cram", "sprouts", "nim+kayles"].contains(rules);
    for (rules, board) in BOARDS.iter().filter(is_drawn) {
        let flags = format!("--rules {rules} --position {board}");
        for command in
            ["solve", "eval random", "verify random", "analyze mcts", "battle random random --games 20"]
        {
            let (shown, _) = desk.succeed(&format!("{command} {flags}"));
            let is_a_number = |word: &str| word.len() > 8 && word.bytes().all(|byte| byte.is_ascii_digit());
            assert!(!shown.contains("511") && !shown.split(['[', ']', ',', ' ']).any(is_a_number), "{shown}");
        }
        let mistake = &desk.json(&format!("eval random {flags}"))["mistakes"][0];
        let solved =
            desk.json(&format!("solve --rules {rules} --position {}", mistake["position"].as_str().unwrap()));
        assert_eq!(solved["outcome"], "win");
        desk.succeed(&format!("dataset {flags} --out rows.csv"));
        let (rows, solved) =
            (sheet(&desk, "rows.csv"), desk.json(&format!("solve rows.csv --rules {rules}")));
        assert_eq!(solved["positions"], rows.len());
        for (row, solved) in rows.iter().zip(solved["solutions"].as_array().unwrap()) {
            assert_eq!(
                (&solved["outcome"], &solved["position"]),
                (&json!(row["outcome"]), &json!(row["position"]))
            );
        }
    }
}

#[test]
fn a_board_is_read_as_it_was_meant_or_refused() {
    let desk = Desk::new();
    assert_eq!(desk.json("solve --rules notakto --piles 3x3")["game"]["position"], "empty");
    desk.refuse("solve --rules notakto --piles 000000000", &["is no board"]);
    desk.refuse("solve --piles 2_3_5_7", &["put commas"]);
    assert!(desk.succeed("solve --rules notakto --piles xxx/---/---").0.contains("already over"));
    let bite = &desk.json("solve --rules chomp --piles 3,4,5")["winning_moves"][0];
    assert_eq!(
        *bite,
        json!({ "result": [0, 4, 5], "position": "5,4,0", "words": "bite at row 2, column 0" })
    );
    for (rows, words) in [
        ("pile_0,pile_1\n\"1,200\",3\n", "1200"),
        ("pile_0,pile_1\n,4\n", "is empty"),
        ("pile_0,pile_1\n1,200,3\n", "3 cells"),
    ] {
        desk.write("rows.csv", rows);
        desk.refuse("solve rows.csv", &["line 2", words]);
    }
    desk.write("list.txt", "3,4,5\n1,2,3\n");
    let solved = desk.json("solve list.txt --play normal");
    assert_eq!([0, 1].map(|line| solved["solutions"][line]["nim_value"].clone()), [2, 0]);
}

#[test]
fn eval_verify_and_analyze_tell_one_story_of_a_random_agent() {
    let (desk, agent) = (Desk::new(), "mcts:simulations=30");
    assert_eq!(
        [agent, "minimax"].map(|agent| desk.json(&format!("eval {agent}"))["random"].clone()),
        [true, false]
    );
    let (found, (shown, _)) =
        (desk.json(&format!("verify {agent}")), desk.succeed(&format!("verify {agent}")));
    let command = shown.lines().find_map(|line| line.strip_prefix("To see it: nim-arena ")).unwrap();
    let analysis = desk.json(&command.replace('\'', ""));
    assert_eq!(analysis["trials"], found["trials"]);
    let chosen = analysis["moves"]
        .as_array()
        .unwrap()
        .iter()
        .find(|scored| scored["result"] == analysis["move"]["result"]);
    assert_eq!(chosen.unwrap()["optimal"], false);
}

#[test]
fn a_sampled_score_says_so_in_every_file_of_a_study() {
    let desk = Desk::new();
    let study = "seeds = 2\n[base]\ngame.piles = '1..20'\nensemble = { mcts = 0, minimax = 0 }\nmeasure.games = 2\n\
                 training = { learner = 'net', starts = 'spread', episodes = 64 }\nnet = { width = 4, simulations = 1 }\n\
                 [variants.large]\n[variants.small]\ngame.piles = [1, 2, 3]";
    desk.write("study.toml", study);
    desk.succeed("study --config study.toml --out s");
    for row in sheet(&desk, "s/runs.csv") {
        assert_eq!(row["learned_accuracy_exact"], (row["variant"] == "small").to_string());
    }
    for row in sheet(&desk, "s/summary.csv").iter().filter(|row| row["metric"] == "learned_accuracy") {
        assert_eq!(row["sample"].is_empty(), row["variant"] == "small");
    }
    assert!(desk.text("s/report.html").contains("(sampled)"));
}
