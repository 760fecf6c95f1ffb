//! The games of texts that `solver` searches, finding only the values that are asked for.

use std::sync::Arc;

use super::listed_values::explain_sum;
use super::method::Method;
use super::solver::{Control, Solve, text_solver};
use crate::error::{Result, require};
use crate::game::rules::texts::Texts;
use crate::game::{Game, Move, Play, Position};

/// The most memory that a solver's tables take: half for each convention.
pub(super) const TABLE_BYTES: usize = 4 << 30;
/// The solver takes nimbers below 64 and games of up to 1,000 moves, and neither exceeds a position's size.
const SAFE_SIZES: [u128; 2] = [63, 999];

pub(super) struct Searched {
    pub solver: Box<dyn Solve>,
    /// Any position below one of this size is solved in moments: a component in normal play, and a whole position in
    /// misère play. It is no count of steps, so it does not depend on the threads.
    pub easy_sizes: [u128; 2],
}

fn texts(game: &Game, piles: &[u64]) -> Vec<String> {
    game.rules().texts().map_or_else(Vec::new, |texts| texts.texts(piles))
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

impl Searched {
    /// For a game that has no solver of its own.
    pub fn by_rules(texts: &Texts) -> Self {
        let (rules, again) = (Arc::clone(texts.rules()), Arc::clone(texts.rules()));
        let solver = text_solver(
            move |component| rules.options(component),
            move |component| again.size(component),
            TABLE_BYTES,
        );
        Self { solver: Box::new(solver), easy_sizes: SAFE_SIZES }
    }

    pub fn check_easy(&self, game: &Game) -> Result<()> {
        let (unit, is_normal) = (game.rules().description().units[0], game.play() == Play::Normal);
        require!(
            self.covers(game, &game.start()),
            "{game} is too large to solve every position of: the limit is {} {unit}{}. `solve` and `battle` take more",
            self.easy_sizes[usize::from(!is_normal)],
            if is_normal { " in a component" } else { "" }
        );
        Ok(())
    }

    /// Whether the start is won, and one winning move if it has any.
    pub fn solve_start(&self, game: &Game, control: &Control) -> Result<(bool, Option<Move>)> {
        let (rules, start) = (game.rules(), game.start());
        let mut components = texts(game, start.piles());
        if self.solver.is_lost(&borrowed(&components), game.play(), control)? {
            return Ok((false, None));
        }
        let left = self.solver.winning_option(&borrowed(&components), game.play(), control)?.and_then(
            |(moved, option)| {
                components.splice(moved..=moved, option);
                Some(rules.texts()?.position(components))
            },
        );
        Ok((true, left.and_then(|left| rules.moves(&start).find(|&action| start.after(action) == left))))
    }
}

impl Method for Searched {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        let is_lost =
            self.solver.is_lost(&borrowed(&texts(game, position.piles())), game.play(), &Control::default());
        !is_lost.expect("nothing stops the search of an easy position")
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        let searched = || "Nimbers do not decide misère play, so the whole position was searched.".to_owned();
        (game.play() == Play::Normal).then(|| explain_sum(self, game)).flatten().unwrap_or_else(searched)
    }

    fn covers(&self, game: &Game, position: &Position) -> bool {
        let size = |piles: &[u64]| game.rules().size(&Position::new(piles));
        match game.play() {
            Play::Normal => position.piles().chunks(1).all(|pile| size(pile) <= self.easy_sizes[0]),
            Play::Misere => size(position.piles()) <= self.easy_sizes[1],
        }
    }

    fn pile_value(&self, game: &Game, pile: u64) -> Option<u64> {
        self.solver.nimber(texts(game, &[pile]).first()?, &Control::default()).ok()
    }
}
