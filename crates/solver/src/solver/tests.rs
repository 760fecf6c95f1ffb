use std::collections::HashMap;

use rayon::prelude::*;

use super::brute_force::{Drawing, cram_options, values};
use super::*;
use games::error::Error;
use games::rng::Rng;
use games::rules::{cram, sprouts};

const BYTES: usize = 1 << 28;

fn on_threads<R: Send>(threads: usize, task: impl FnOnce() -> R + Send) -> R {
    games::parallel::pool(threads).unwrap().install(task)
}

fn outcomes(solver: &dyn Solve, play: Play, positions: impl IntoIterator<Item = String>) -> String {
    let is_lost = |position: String| solver.is_lost(&[&position], play, &Control::default()).unwrap();
    positions.into_iter().map(|position| if is_lost(position) { 'L' } else { 'W' }).collect()
}

/// Asserts the nimber, the outcomes, and that the winning moves are legal and win.
fn check(
    solver: &dyn Solve,
    options: fn(&str) -> Vec<Vec<String>>,
    components: &[String],
    expected: (u64, bool),
) {
    let control = Control::default();
    let sum = Vec::from_iter(components.iter().map(String::as_str));
    for (play, is_lost) in [(Play::Normal, expected.0 == 0), (Play::Misere, expected.1)] {
        assert_eq!(solver.is_lost(&sum, play, &control), Ok(is_lost), "{sum:?} {play:?}");
        let winning = solver.winning_option(&sum, play, &control).unwrap();
        assert_eq!(winning.is_none(), is_lost || sum.is_empty());
        if let Some((index, option)) = winning {
            assert!(options(sum[index]).contains(&option));
            let mut left = sum.clone();
            left.splice(index..=index, option.iter().map(String::as_str));
            assert_eq!(solver.is_lost(&left, play, &control), Ok(true));
        }
    }
    assert_eq!(sum.iter().fold(0, |sum, part| sum ^ solver.nimber(part, &control).unwrap()), expected.0);
}

#[test]
fn sprouts_has_its_published_outcomes() {
    let solver = crate::sprouts::solver(BYTES);
    let starts = |most| (1..=most).map(|spots| format!("0*{spots}"));
    assert_eq!(outcomes(&solver, Play::Normal, starts(11)), "LLWWWLLLWWW");
    assert_eq!(outcomes(&solver, Play::Misere, starts(7)), "WLLLWWL");
}

#[test]
fn cram_has_its_published_values() {
    let solver = crate::cram::solver(BYTES);
    let nimber = |board: &str| solver.nimber(board, &Control::default()).unwrap();
    assert_eq!(Vec::from_iter((1..=9).map(|n| nimber(&format!("3x{n}")))), [1, 1, 0, 1, 1, 4, 1, 3, 1]);
    assert_eq!(["4x4", "4x5", "4x6", "4x7", "4x8", "5x5", "5x6"].map(nimber), [0, 2, 0, 3, 0, 0, 2]);
    // A strip is Dawson's Kayles. The longer ones are too wide for a bitboard.
    assert_eq!(["1x14", "1x15", "1x16", "1x17", "1x18"].map(nimber), [4, 0, 5, 2, 2]);
    assert_eq!(outcomes(&solver, Play::Misere, ["3x3", "3x4", "3x5", "4x4"].map(String::from)), "WLLL");
}

#[test]
fn the_move_that_starts_a_mirror_strategy_needs_no_search() {
    let control = Control::new(&|expanded| expanded <= 10);
    let winning = crate::cram::solver(BYTES).winning_option(&["8x9"], Play::Normal, &control);
    let rows = "........./".repeat(3);
    assert_eq!(
        winning,
        Ok(Some((0, vec![format!("{rows}....#..../....#..../{}", rows.trim_end_matches('/'))])))
    );
}

#[test]
fn cram_agrees_with_brute_force() {
    let fast = crate::cram::solver(BYTES);
    let on_texts = Solver::new(TextGame::new(cram::options, cram::size), BYTES);
    let mut rng = Rng::new(1);
    for (height, width) in [(4, 4), (3, 6), (2, 8), (8, 2), (5, 3), (1, 20)].into_iter().cycle().take(90) {
        let board = games::testing::random_cram_board(height, width, &mut rng);
        let expected = values(&board, &|board| cram_options(board), &mut HashMap::new());
        check(&fast, cram::options, &cram::components(&board), expected);
        check(&on_texts, cram::options, &cram::components(&board), expected);
    }
}

#[test]
fn bitboards_agree_with_texts_on_symmetric_boards_and_at_their_edges() {
    let fast = crate::cram::solver(BYTES);
    let on_texts = Solver::new(TextGame::new(cram::options, cram::size), BYTES);
    let control = Control::default();
    let mut rng = Rng::new(3);
    let sizes = [(4, 5), (5, 4), (5, 5), (4, 4), (3, 7), (2, 15), (8, 3)].into_iter().cycle().take(70);
    let symmetric = sizes.map(|(height, width)| {
        let board = games::testing::random_cram_board(height, width, &mut rng);
        String::from_iter(board.chars().zip(board.chars().rev()).map(|(cell, image)| cell.min(image)))
    });
    let corner = |width| format!("{}{}", format!("{}./", "#".repeat(width - 1)).repeat(7), ".".repeat(width));
    for board in symmetric.chain([8, 9, 15].map(corner)) {
        for component in cram::components(&board) {
            assert_eq!(fast.nimber(&component, &control), on_texts.nimber(&component, &control), "{board}");
        }
    }
}

#[test]
fn sprouts_agrees_with_brute_force() {
    let solver = crate::sprouts::solver(BYTES);
    let mut rng = Rng::new(2);
    for spots in (2..=6).cycle().take(100) {
        let mut drawing = Drawing::new(spots);
        while drawing.lives() > 6 && !drawing.options().is_empty() {
            let mut options = drawing.options();
            drawing = options.swap_remove(rng.below(options.len()));
        }
        let parts = sprouts::read(&drawing.text()).unwrap();
        let expected = values(&drawing, &Drawing::options, &mut HashMap::new());
        check(&solver, sprouts::options, &sprouts::components(&parts[0]), expected);
    }
}

#[test]
fn the_answer_does_not_depend_on_the_threads_or_on_earlier_queries() {
    let answers = |threads, warm: bool| {
        let sprouts = crate::sprouts::solver(BYTES);
        let cram = crate::cram::solver(BYTES);
        let queries: [(&dyn Solve, _, _); _] =
            [(&sprouts, "0*10", Play::Normal), (&sprouts, "0*6", Play::Misere), (&cram, "4x7", Play::Normal)];
        let control = Control::default();
        on_threads(threads, || {
            if warm {
                ["0*7", "0*8", "0*9"].par_iter().for_each(|land| _ = sprouts.nimber(land, &control));
            }
            queries
                .map(|(solver, text, play)| solver.winning_option(&[text], play, &control).unwrap().unwrap())
        })
    };
    let alone = answers(1, false);
    assert_eq!(answers(2, true), alone);
    assert_eq!(answers(5, false), alone);
}

#[test]
fn a_full_table_forgets_and_the_answer_holds() {
    for (board, nimber, bytes) in [("3x8", 3, 60_000), ("3x4", 1, 0)] {
        let solver = Solver::new(TextGame::new(cram::options, cram::size), bytes);
        assert_eq!(solver.nimber(board, &Control::default()), Ok(nimber));
        assert!(bytes == 0 || (bytes / 8..=bytes / 2).contains(&solver.normal.table.bytes()));
    }
}

#[test]
fn a_search_ends_when_it_is_stopped_or_its_budget_is_spent() {
    for threads in [1, 3] {
        let solver = crate::cram::solver(BYTES);
        let stopped = Control::new(&|expanded| expanded <= 3000);
        on_threads(threads, || {
            assert_eq!(solver.nimber("7x7", &stopped), Err(Error::Stopped));
            assert_eq!(solver.nimber("4x5", &Control::default()), Ok(2));
        });
    }
}

#[test]
fn a_position_past_a_limit_is_refused() {
    let size = |pile: &str| pile.parse().unwrap();
    let nim = Solver::new(
        TextGame::new(move |pile| (0..size(pile)).map(|left: u64| vec![left.to_string()]).collect(), size),
        BYTES,
    );
    let chain = Solver::new(
        TextGame::new(
            move |pile| Vec::from_iter(size(pile).checked_sub(1).map(|left| vec![left.to_string()])),
            size,
        ),
        BYTES,
    );
    let control = Control::default();
    let refusal = |solver: &dyn Solve, text| solver.nimber(text, &control).unwrap_err().to_string();
    on_threads(1, || {
        assert_eq!(nim.nimber("63", &control), Ok(63));
        assert!(refusal(&nim, "64").contains("64 or more"));
        assert!(refusal(&chain, "100000").contains("can last over"));
        assert!(refusal(&crate::cram::solver(BYTES), "31x31").contains("connected cells"));
    });
}
