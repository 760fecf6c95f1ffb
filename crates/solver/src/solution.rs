//! Who wins the start position, how, and why.

use serde::Serialize;

use crate::bouton::nim_sum;
use crate::listed_values::pile_values;
use crate::oracle::{Oracle, searched};
use crate::solver::Control;
use crate::sum::{LargeSum, is_large_sum, solve_large};
use games::error::{Result, require};
use games::{Game, MAX_PILES, Move, PlacedMove, Play, Rules};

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
    solve_as_asked(game, false, &Control::new(&goes_on))
}

/// As [`solve_with_progress`], with the `nim_value` however large the position is. That needs normal play.
pub fn solve_for_nimber(game: &Game, goes_on: impl Fn(u64) -> bool + Sync) -> Result<Solution> {
    require!(game.play() == Play::Normal, "a nimber says nothing of misère play; choose normal play");
    solve_as_asked(game, true, &Control::new(&goes_on))
}

/// The solution of a position that was searched for one winning move at most.
fn of_large(game: &Game, pile_values: Option<Vec<u64>>, is_won: bool, action: Option<Move>) -> Solution {
    let nim_value =
        pile_values.as_deref().map(nim_sum).or((!is_won && game.play() == Play::Normal).then_some(0));
    Solution {
        outcome: if is_won { Outcome::Win } else { Outcome::Loss },
        winning_moves: Vec::from_iter(action.and_then(|action| game.place(action))),
        complete: action.is_none(),
        nim_value,
        explanation: match nim_value {
            Some(value) => format!(
                "It equals a Nim pile of {value}. It is large, so at most one winning move was searched for."
            ),
            None => "It is large, so it was searched only for its outcome and one winning move.".to_owned(),
        },
        pile_values,
    }
}

fn solve_as_asked(game: &Game, wants_nimber: bool, control: &Control) -> Result<Solution> {
    if let Some(hard) = searched(game).filter(|searched| searched.is_hard(game)) {
        let pile_values = hard.part_values(game, wants_nimber, control)?;
        let (is_won, action) = hard.solve_start(game, control)?;
        return Ok(of_large(game, pile_values, is_won, action));
    }
    if let Some(LargeSum { part_values, winning_move }) = solve_large(game, control)? {
        return Ok(of_large(game, Some(part_values), winning_move.is_some(), winning_move));
    }
    let (oracle, piles, start) = (&Oracle::new(game)?, game.piles(), game.start());
    let complete = piles.len() > MAX_PILES || oracle.method.lists_all(game, &start);
    let (outcome, winning_moves) = outcome_and_moves(oracle, piles)?;
    let has_values = game.play() == Play::Normal && game.rules().is_sum();
    let nim_value = if wants_nimber { Some(oracle.needed_nim_value()?) } else { oracle.nim_value(&start) };
    Ok(Solution {
        outcome,
        complete: if piles.len() > MAX_PILES { winning_moves.is_empty() } else { complete },
        winning_moves,
        pile_values: has_values.then(|| pile_values(&*oracle.method, game, piles)).flatten(),
        nim_value,
        explanation: match game.is_over(&start) {
            false if wants_nimber && !has_values => {
                format!(
                    "It equals a Nim pile of {}.\n{}",
                    nim_value.unwrap_or(0),
                    oracle.method.explain(game, complete)
                )
            }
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
    kind: &'a Game,
    known: Option<Oracle>,
    wants_nimbers: bool,
}

impl<'a> ListSolver<'a> {
    pub fn new(kind: &'a Game, wants_nimbers: bool) -> Self {
        Self { kind, known: None, wants_nimbers }
    }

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
        let alone = || {
            let Solution { outcome, winning_moves, nim_value, .. } =
                solve_as_asked(&game, self.wants_nimbers, &Control::default())?;
            Ok((SolvedPosition::of(game.rules(), piles.to_vec(), outcome, winning_moves), nim_value))
        };
        let is_searched =
            searched(&game).is_some_and(|searched| searched.is_hard(&game)) || is_large_sum(&game);
        if is_searched || self.wants_nimbers && !game.rules().is_sum() {
            return alone();
        }
        let serves = |known: &Oracle| {
            known.covers(&start) && (game.play() == Play::Misere || known.nim_value(&start).is_some())
        };
        let oracle = self.known.take().filter(serves).map_or_else(|| Oracle::new(&game), Ok)?;
        let oracle = self.known.insert(oracle);
        Ok((SolvedPosition::new(oracle, piles.to_vec())?, oracle.nim_value(&start)))
    }
}
