//! `nim-arena solve`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::options::{GameFlags, heading};
use super::output::{Output, Progress};
use crate::error::{Result, require};
use crate::game::{Game, MAX_PILES, read_positions};
use crate::theory::{ListSolver, Outcome, Solution, SolvedPosition, solve_with_progress};
use crate::{files, text};

const MAX_LIST_BYTES: u64 = 256 << 20;
const MAX_POSITIONS: usize = 2_000_000;
/// Of all the lines together, since a short line can stand for a million, and of those that are in memory at once.
const MAX_PILES_IN_ALL: usize = 150_000_000;
const PILES_AT_ONCE: usize = 100_000;

#[derive(Args)]
pub(super) struct SolveCommand {
    /// Solve many positions: a file with one on each line or a dataset, or - for standard input
    #[arg(value_name = "FILE", conflicts_with = "piles")]
    positions: Option<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Solved<'a> {
    game: &'a Game,
    #[serde(flatten)]
    solution: &'a Solution,
}

impl SolveCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let game = self.game.to_solve()?;
        if let Some(path) = &self.positions {
            return solve_list(path, &game, output);
        }
        let solution = {
            let progress = Progress::of_positions();
            solve_with_progress(&game, |searched| {
                progress.show(searched, None);
                true
            })?
        };
        output.finish(&Solved { game: &game, solution: &solution }, || {
            let verdict = if solution.outcome == Outcome::Win {
                "The player to move wins."
            } else {
                "The player to move loses."
            };
            let moves =
                String::from_iter(solution.winning_moves.iter().map(|action| match game.piles().len() {
                    ..=MAX_PILES => format!("\n  {action}"),
                    _ => format!("\n  {}, for one", action.words()),
                }));
            format!("{}{verdict}{moves}\n\n{}", heading(&game, &[]), solution.explanation)
        })
    }
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    solved: SolvedPosition,
    nim_value: Option<u64>,
}

/// `kind` gives the rules and the convention.
fn solve_list(path: &Path, kind: &Game, output: &Output) -> Result<()> {
    let (list, name) = match path.to_str() {
        Some("-") => (files::decode(std::io::stdin(), path, MAX_LIST_BYTES)?, "standard input".to_owned()),
        _ => (files::read_text(path, MAX_LIST_BYTES)?, path.display().to_string()),
    };
    require!(
        list.lines().count() <= MAX_POSITIONS,
        "{name} has more than the limit of {} lines; split it",
        text::count(MAX_POSITIONS as u64)
    );
    // Every line is read before any is solved, so that a bad one leaves no half of a result.
    let (rules, mut count, mut piles) = (kind.rules(), 0, 0);
    for position in read_positions(&list, rules) {
        (count, piles) = (count + 1, piles + position.map_err(|cause| cause.within(&name))?.1.len());
        require!(
            piles <= MAX_PILES_IN_ALL,
            "the lines have over {} piles in all; split them",
            text::count(MAX_PILES_IN_ALL as u64)
        );
    }
    require!(count > 0, "{name} has no positions; write one on each line, such as 3,4,5");
    let (mut positions, mut solver) =
        (read_positions(&list, rules).flatten().peekable(), ListSolver { kind, known: None });
    let mut before = format!(
        r#"{{"play":{},"rules":{},"positions":{count},"solutions":["#,
        json!(kind.play()),
        json!(rules)
    );
    while positions.peek().is_some() {
        let (mut batch, mut piles, mut lines) = (Vec::new(), 0, String::new());
        while let Some(position) = positions.next_if(|_| piles < PILES_AT_ONCE) {
            piles += position.1.len().max(1);
            batch.push(position);
        }
        let boards = Vec::from_iter(batch.iter().map(|(_, piles)| piles.as_slice()));
        for ((number, _), solved) in batch.iter().zip(solver.solve(&boards)) {
            let (solved, nim_value) =
                solved.map_err(|cause| cause.within(format!("{name}: line {number}")))?;
            if output.json {
                lines += &std::mem::replace(&mut before, ",".to_owned());
                lines += &serde_json::to_string(&Line { solved, nim_value }).expect("a line is plain data");
                continue;
            }
            let verdict = if solved.outcome == Outcome::Win { "win" } else { "loss" };
            let results = solved.winning_moves.iter().map(|action| format!("\t{}", action.shown_result()));
            lines += &format!("{}\t{verdict}{}\n", rules.shown(&solved.piles), String::from_iter(results));
        }
        output.write(lines)?;
    }
    output.write(if output.json { "]}\n" } else { "" })
}
