//! `nim-arena solve`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::options::{GameFlags, heading};
use super::output::{Output, Progress, note};
use games::error::{Result, bad_input, require};
use games::text;
use games::{Game, ListedPosition, MAX_PILES, Play, PositionList};
use solver::{ListSolver, Outcome, Solution, SolvedPosition, solve_for_nimber, solve_with_progress};

const MAX_POSITIONS: usize = 2_000_000;
/// Of all the lines together, since a short line can stand for a million, and of those that are in memory at once.
const MAX_PILES_IN_ALL: usize = 150_000_000;
const PILES_AT_ONCE: usize = 100_000;

#[derive(Args)]
pub(super) struct SolveCommand {
    /// Solve many positions: a file with one on each line, a dataset or a Sprouts database, or - for standard input
    #[arg(value_name = "FILE", conflicts_with = "piles")]
    positions: Option<PathBuf>,
    /// Find the nimber of a position in normal play, however long it takes
    #[arg(long)]
    nimber: bool,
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
        if let Some(path) = &self.positions {
            let list = PositionList::from_file(path)?;
            return solve_list(&list, &self.game.or_those_of(&list)?.to_solve()?, self.nimber, output);
        }
        let game = self.game.to_solve()?;
        let solution = {
            let progress = Progress::of("positions");
            let show = |searched| {
                progress.show(searched, None);
                true
            };
            if self.nimber { solve_for_nimber(&game, show)? } else { solve_with_progress(&game, show)? }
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
fn solve_list(list: &PositionList, kind: &Game, wants_nimbers: bool, output: &Output) -> Result<()> {
    require!(
        !wants_nimbers || kind.play() == Play::Normal,
        "a nimber says nothing of misère play; choose normal play"
    );
    let name = list.name();
    require!(
        list.line_count() <= MAX_POSITIONS,
        "{name} has more than the limit of {} lines; split it",
        text::count(MAX_POSITIONS as u64)
    );
    // Every line is read before any is solved, so that a bad one leaves no half of a result.
    let (rules, mut count, mut piles, mut has_claims) = (kind.rules(), 0, 0, false);
    for row in list.rows(kind) {
        let row = row?;
        (count, piles) = (count + 1, piles + row.piles.len());
        has_claims |= row.nimber.is_some() || row.is_won.is_some();
        require!(
            piles <= MAX_PILES_IN_ALL,
            "the lines have over {} piles in all; split them",
            text::count(MAX_PILES_IN_ALL as u64)
        );
    }
    require!(count > 0, "{name} has no positions; write one on each line, such as 3,4,5");
    if has_claims {
        check_claims(list, kind)?;
    }
    let mut before = format!(
        r#"{{"play":{},"rules":{},"positions":{count},"solutions":["#,
        json!(kind.play()),
        json!(rules)
    );
    solve_rows(list, list.rows(kind).flatten(), ListSolver::new(kind, wants_nimbers), |batch| {
        let mut lines = String::new();
        for (_, line) in batch {
            if output.json {
                lines += &std::mem::replace(&mut before, ",".to_owned());
                lines += &serde_json::to_string(&line).expect("a line is plain data");
                continue;
            }
            let SolvedPosition { position, outcome, winning_moves, .. } = line.solved;
            let verdict = if outcome == Outcome::Win { "win" } else { "loss" };
            let results = winning_moves.iter().map(|action| format!("\t{}", action.shown_result()));
            lines += &format!("{}\t{verdict}{}\n", rules.shown_text(&position), String::from_iter(results));
        }
        output.write(lines)
    })?;
    output.write(if output.json { "]}\n" } else { "" })
}

/// Gives the solutions to `take` a batch at a time.
fn solve_rows(
    list: &PositionList,
    rows: impl Iterator<Item = ListedPosition>,
    mut solver: ListSolver,
    mut take: impl FnMut(Vec<(ListedPosition, Line)>) -> Result<()>,
) -> Result<()> {
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        let (mut batch, mut piles) = (Vec::new(), 0);
        while let Some(row) = rows.next_if(|_| piles < PILES_AT_ONCE) {
            piles += row.piles.len().max(1);
            batch.push(row);
        }
        let solutions = solver.solve(&Vec::from_iter(batch.iter().map(|row| row.piles.as_slice())));
        let solved = batch.into_iter().zip(solutions).map(|(row, solution)| {
            let (solved, nim_value) = solution.map_err(|cause| list.at_line(row.line, cause))?;
            Ok((row, Line { solved, nim_value }))
        });
        take(solved.collect::<Result<_>>()?)?;
    }
    Ok(())
}

/// Holds the outcomes and the nimbers that the list itself gives to ours.
fn check_claims(list: &PositionList, kind: &Game) -> Result<()> {
    solve_rows(
        list,
        list.rows(kind).flatten().filter(|row| row.is_won.is_some()),
        ListSolver::new(kind, false),
        |batch| {
            batch.iter().try_for_each(|(row, line)| {
                list.check_outcome(row, kind, line.solved.outcome == Outcome::Win)
            })
        },
    )?;
    let (normal, mut given, mut agreed) =
        (Game::to_solve(kind.piles(), Play::Normal, kind.rules().clone())?, 0, 0);
    solve_rows(
        list,
        list.rows(kind).flatten().filter(|row| row.nimber.is_some()),
        ListSolver::new(&normal, false),
        |batch| {
            for (row, Line { solved, nim_value }) in batch {
                let claimed = row.nimber.unwrap_or_default();
                let truth = match nim_value {
                    Some(value) if value != claimed => value.to_string(),
                    None if (solved.outcome == Outcome::Win) == (claimed == 0) => {
                        (if claimed == 0 { "not 0" } else { "0" }).to_owned()
                    }
                    _ => {
                        (given, agreed) = (given + 1, agreed + u64::from(nim_value.is_some()));
                        continue;
                    }
                };
                let cause = bad_input!(
                    "it gives {} the nimber {claimed}, which is {truth}; correct or remove the line",
                    solved.position
                );
                return Err(list.at_line(row.line, cause));
            }
            Ok(())
        },
    )?;
    match given - agreed {
        _ if given == 0 => {}
        0 => note(format!("all {} nimbers in {} are right", text::count(given), list.name())),
        large => note(format!(
            "{} nimbers in {} are right, and of {} more only the outcome could be checked",
            text::count(agreed),
            list.name(),
            text::count(large)
        )),
    }
    Ok(())
}
