//! Who wins the start position, how, and why.

use serde::Serialize;

use crate::bouton::nim_sum;
use crate::listed_values::pile_values;
use crate::oracle::{Oracle, searched};
use crate::solver::Control;
use games::error::Result;
use games::{Game, MAX_PILES, PlacedMove, Play, Rules};

/// The result for the player to move, with best play on both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The opponent can force a win.
    Loss,
}

/// The result of [`solve`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The result for the first player.
    pub outcome: Outcome,
    /// The winning moves, on every pile that allows them.
    pub winning_moves: Vec<PlacedMove>,
    /// Whether those are all of them. Of the splits of a huge pile, only one period's are listed, and on a large board
    /// of Moore's Nim, Sprouts or Cram, or one of over 1,000 piles, only one move.
    pub complete: bool,
    /// In normal play, the Nim pile that each pile equals: its Sprague-Grundy value.
    pub pile_values: Option<Vec<u64>>,
    /// In normal play, the single Nim pile that the whole position equals. A game that is no sum of its piles has
    /// it only on a board of up to 20 million moves.
    pub nim_value: Option<u64>,
    /// The reasoning, for people. Its wording may change.
    pub explanation: String,
}

/// [`solve`] for up to a million piles of a heap game, which is more than a [`Game`] takes.
pub fn solve_piles(piles: &[u64], play: Play, rules: &Rules) -> Result<Solution> {
    solve(&Game::to_solve(piles, play, rules.clone())?)
}

/// Solves the start position of `game` exactly.
pub fn solve(game: &Game) -> Result<Solution> {
    solve_with_progress(game, |_| true)
}

/// As [`solve`]. A long search, on the current rayon pool, often tells `goes_on` how many positions it has looked
/// at, and ends with `Error::Stopped` if that says no.
pub fn solve_with_progress(game: &Game, goes_on: impl Fn(u64) -> bool + Sync) -> Result<Solution> {
    if let Some(hard) = searched(game).filter(|searched| searched.is_hard(game)) {
        let control = &Control::new(&goes_on);
        let (pile_values, (is_won, action)) =
            (hard.part_values(game, control)?, hard.solve_start(game, control)?);
        let of_lost = (!is_won && game.play() == Play::Normal).then_some(0);
        return Ok(Solution {
            outcome: if is_won { Outcome::Win } else { Outcome::Loss },
            winning_moves: Vec::from_iter(action.and_then(|action| game.place(action))),
            complete: action.is_none(),
            nim_value: pile_values.as_deref().map(nim_sum).or(of_lost),
            explanation: match &pile_values {
                Some(values) => format!(
                    "It equals a Nim pile of {}. It is large, so at most one winning move was searched for.",
                    nim_sum(values)
                ),
                None => {
                    "It is large, so it was searched only for its outcome and one winning move.".to_owned()
                }
            },
            pile_values,
        });
    }
    let (oracle, piles, start) = (&Oracle::new(game)?, game.piles(), game.start());
    let complete = piles.len() > MAX_PILES || oracle.method.lists_all(game, &start);
    let (outcome, winning_moves) = outcome_and_moves(oracle, piles)?;
    let has_values = game.play() == Play::Normal && game.rules().is_sum();
    Ok(Solution {
        outcome,
        complete: if piles.len() > MAX_PILES { winning_moves.is_empty() } else { complete },
        winning_moves,
        pile_values: has_values.then(|| pile_values(&*oracle.method, game, piles)).flatten(),
        nim_value: oracle.nim_value(&start),
        explanation: match game.is_over(&start) {
            true => format!("The game is already over: there is no move, and {}.", game.play().meaning()),
            false => oracle.method.explain(game, complete),
        },
    })
}

fn outcome_and_moves(oracle: &Oracle, piles: &[u64]) -> Result<(Outcome, Vec<PlacedMove>)> {
    let position = oracle.rules().position_of(piles);
    let outcome = if oracle.mover_wins(&position) { Outcome::Win } else { Outcome::Loss };
    // Each move holds all the piles that it leaves.
    if piles.len() > MAX_PILES {
        let one = oracle
            .a_winning_move(&position)
            .and_then(|action| PlacedMove::first(piles, oracle.rules(), action));
        return Ok((outcome, Vec::from_iter(one)));
    }
    let placed = PlacedMove::all(piles, oracle.rules(), &oracle.winning_moves(&position))?;
    Ok((outcome, placed.into_iter().map(|(_, action)| action).collect()))
}

/// One position of a dataset, or of many that are solved at once.
#[derive(Serialize)]
pub struct SolvedPosition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Vec<u64>>,
    pub outcome: Outcome,
    pub winning_moves: Vec<PlacedMove>,
    pub position: String,
}

impl SolvedPosition {
    pub fn new(oracle: &Oracle, piles: Vec<u64>) -> Result<Self> {
        let (outcome, winning_moves) = outcome_and_moves(oracle, &piles)?;
        Ok(Self::of(oracle.rules(), piles, outcome, winning_moves))
    }

    fn of(rules: &Rules, piles: Vec<u64>, outcome: Outcome, winning_moves: Vec<PlacedMove>) -> Self {
        Self {
            position: rules.text(&piles),
            piles: (!rules.is_textual()).then_some(piles),
            outcome,
            winning_moves,
        }
    }
}

/// Solves many positions with the rules and the convention of `kind`, and shares what can be shared of the work.
pub struct ListSolver<'a> {
    pub kind: &'a Game,
    pub known: Option<Oracle>,
}

impl ListSolver<'_> {
    /// Each with its Sprague-Grundy value, if [`solve`] would give one.
    pub fn solve(&mut self, boards: &[&[u64]]) -> Vec<Result<(SolvedPosition, Option<u64>)>> {
        // What solves a large position often covers the smaller ones.
        let mut largest_first = Vec::from_iter(0..boards.len());
        largest_first
            .sort_by_cached_key(|&number| std::cmp::Reverse(self.kind.rules().position_of(boards[number])));
        let mut solved =
            Vec::from_iter(largest_first.into_iter().map(|number| (number, self.solve_one(boards[number]))));
        solved.sort_by_key(|(number, _)| *number);
        solved.into_iter().map(|(_, solution)| solution).collect()
    }

    fn solve_one(&mut self, piles: &[u64]) -> Result<(SolvedPosition, Option<u64>)> {
        let game = Game::to_solve(piles, self.kind.play(), self.kind.rules().clone())?;
        let start = game.start();
        if searched(&game).is_some_and(|searched| searched.is_hard(&game)) {
            let Solution { outcome, winning_moves, nim_value, .. } = solve(&game)?;
            return Ok((SolvedPosition::of(game.rules(), piles.to_vec(), outcome, winning_moves), nim_value));
        }
        let serves = |known: &Oracle| {
            known.covers(&start) && (game.play() == Play::Misere || known.nim_value(&start).is_some())
        };
        let oracle = self.known.take().filter(serves).map_or_else(|| Oracle::new(&game), Ok)?;
        let oracle = self.known.insert(oracle);
        Ok((SolvedPosition::new(oracle, piles.to_vec())?, oracle.nim_value(&start)))
    }
}
