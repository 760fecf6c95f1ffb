//! The games of texts that `solver` searches, finding only the values that are asked for.

use std::sync::Arc;

use crate::listed_values::explain_sum;
use crate::method::Method;
use crate::solver::{Control, Solve, Solver, TextGame};
use games::error::{Result, require};
use games::rules::texts::Texts;
use games::{Game, Move, Play, Position};

/// The most memory that a solver's tables take: half for each convention.
pub(super) const TABLE_BYTES: usize = 4 << 30;
/// The solver takes nimbers below 64 and games of up to 1,000 moves, and neither exceeds a position's size.
const SAFE_SIZES: [u128; 2] = [63, 999];

pub(super) struct Searched {
    pub solver: Box<dyn Solve>,
    /// Any position below one of this size is solved in moments: a component in normal play, and a whole position in
    /// misère play. It is no count of steps, so it does not depend on the threads.
    pub easy_sizes: [u128; 2],
    /// In normal play, `solve` lists every winning move up to the first of these sizes of a component, and finds the
    /// nimbers up to the second.
    pub solved_sizes: [u128; 2],
}

/// The size of the largest component.
fn largest(position: &Position) -> u128 {
    position.components().iter().map(|component| component.size.into()).max().unwrap_or(0)
}

impl Searched {
    /// For a game that has no solver of its own.
    pub fn by_rules(texts: &Texts) -> Self {
        let (rules, again) = (Arc::clone(texts.rules()), Arc::clone(texts.rules()));
        let solver = Solver::new(
            TextGame::new(move |component| rules.options(component), move |component| again.size(component)),
            TABLE_BYTES,
        );
        Self { solver: Box::new(solver), easy_sizes: SAFE_SIZES, solved_sizes: [SAFE_SIZES[0]; 2] }
    }

    /// Whether `solve` gives only one winning move.
    pub fn is_hard(&self, game: &Game) -> bool {
        !self.covers(game, &game.start())
            || game.play() == Play::Normal && largest(&game.start()) > self.solved_sizes[0]
    }

    pub fn check_easy(&self, game: &Game) -> Result<()> {
        let (unit, is_normal) = (game.rules().description().units[0], game.play() == Play::Normal);
        require!(
            self.covers(game, &game.start()),
            "{game} is too large to solve every position of: the limit is {} {unit}{}. Use a smaller board. \
             An agent that only searches, such as mcts, can still play this one, and `solve` can try its start",
            self.easy_sizes[usize::from(!is_normal)],
            if is_normal { " in a component" } else { "" }
        );
        Ok(())
    }

    pub fn nimber(&self, position: &Position, control: &Control) -> Result<u64> {
        position
            .texts()
            .iter()
            .try_fold(0, |sum, component| Ok(sum ^ self.solver.nimber(component, control)?))
    }

    /// The nimber of each part of the start, if they are small enough or are `wanted` at any size.
    pub fn part_values(&self, game: &Game, wanted: bool, control: &Control) -> Result<Option<Vec<u64>>> {
        let value = |part: &[u64]| self.nimber(&game.rules().position_of(part), control);
        let has_values =
            game.play() == Play::Normal && (wanted || largest(&game.start()) <= self.solved_sizes[1]);
        has_values.then(|| game.piles().chunks(1).map(value).collect()).transpose()
    }

    /// Whether the start is won, and one winning move if it has any.
    pub fn solve_start(&self, game: &Game, control: &Control) -> Result<(bool, Option<Move>)> {
        let (rules, start) = (game.rules(), game.start());
        let mut components = start.texts();
        if self.solver.is_lost(&components, game.play(), control)? {
            return Ok((false, None));
        }
        let left =
            self.solver.winning_option(&components, game.play(), control)?.and_then(|(moved, option)| {
                components.remove(moved);
                Some(
                    rules
                        .texts()?
                        .components
                        .position(components.into_iter().chain(option.iter().map(String::as_str))),
                )
            });
        Ok((true, left.and_then(|left| rules.moves(&start).find(|&action| start.after(action) == left))))
    }
}

impl Method for Searched {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        let is_lost = self.solver.is_lost(&position.texts(), game.play(), &Control::default());
        !is_lost.expect("nothing stops the search of an easy position")
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        let searched = || "Nimbers do not decide misère play, so the whole position was searched.".to_owned();
        (game.play() == Play::Normal).then(|| explain_sum(self, game)).flatten().unwrap_or_else(searched)
    }

    fn covers(&self, game: &Game, position: &Position) -> bool {
        match game.play() {
            Play::Normal => largest(position) <= self.easy_sizes[0],
            Play::Misere => game.rules().size(position) <= self.easy_sizes[1],
        }
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        self.solver.nimber(&pile.components().first()?.text, &Control::default()).ok()
    }
}
