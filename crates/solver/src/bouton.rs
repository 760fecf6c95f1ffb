//! Bouton's rule (1901). The player to move loses if and only if every binary column of the pile sizes has an even
//! sum. In misère play the result is reversed once no pile is larger than 1.

use crate::method::{Method, winning_among};
use games::text;
use games::{Game, Heaps, MAX_PILES, Move, Play, Position};

const SHOWN_OF_MANY: usize = 10;

pub(super) fn nim_sum(piles: &[u64]) -> u64 {
    piles.iter().fold(0, |sum, pile| sum ^ pile)
}

fn is_reversed(piles: &[u64], play: Play) -> bool {
    play == Play::Misere && piles.iter().all(|&pile| pile <= 1)
}

pub(super) struct Bouton;

impl Method for Bouton {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        (nim_sum(position.piles()) != 0) != is_reversed(position.piles(), game.play())
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        explain(game.piles(), game.play())
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        Some(pile.piles()[0])
    }

    fn winning_numbers(&self, game: &Game, position: &Position) -> Vec<usize> {
        let number = |action| Heaps::Nim.move_number(position, action) as usize;
        self.winning_moves(game, position).into_iter().map(number).collect()
    }

    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        winning_among(self, game, position, candidates(position))
    }

    fn a_winning_move(&self, game: &Game, position: &Position) -> Option<Move> {
        candidates(position).find(|&action| !self.mover_wins(game, &position.after(action)))
    }
}

/// The only moves that can win: those that leave a nim-sum of 0 or, for the misère ending, of 1.
fn candidates(position: &Position) -> impl Iterator<Item = Move> {
    let sum = nim_sum(position.piles());
    let lefts = move |size: u64| [size ^ sum, size ^ sum ^ 1].into_iter().filter(move |&left| left < size);
    position.sizes().flat_map(move |size| lefts(size).map(move |left| Move::leaving(size, left, 0)))
}

/// Labelled numbers in binary, one above the other, with their sum without carries beneath.
pub(super) fn binary_columns(rows: &[(String, u64)]) -> String {
    let values: Vec<u64> = rows.iter().map(|row| row.1).collect();
    let width = values.iter().max().map_or(1, |largest| largest.max(&1).ilog2() + 1);
    let line = |label: &str, value: u64| {
        let digits = (0..width).rev().map(|bit| value >> bit & 1);
        vec![label.to_owned(), value.to_string(), text::join(digits, if width <= 16 { " " } else { "" })]
    };
    let shown = if rows.len() > MAX_PILES { SHOWN_OF_MANY } else { rows.len() };
    let mut lines: Vec<_> = rows[..shown].iter().map(|(label, value)| line(label, *value)).collect();
    lines.extend((shown < rows.len()).then(|| line("the others", nim_sum(&values[shown..]))));
    lines.push(line("nim-sum", nim_sum(&values)));
    text::columns(&lines)
}

fn explain(piles: &[u64], play: Play) -> String {
    let rows: Vec<_> = piles.iter().enumerate().map(|(pile, &size)| (format!("pile {pile}"), size)).collect();
    let large_piles = piles.iter().filter(|&&pile| pile > 1).count();
    let reason = if is_reversed(piles, play) {
        "No pile is larger than 1, so misère play reverses the rule:\n\
         the mover wins with an even number of piles, and loses with an odd number."
    } else if nim_sum(piles) == 0 {
        "Every column has an even number of ones, and any move makes some column odd."
    } else if play == Play::Misere && large_piles == 1 {
        "Only one pile is larger than 1. In misère play the mover cuts it\n\
         so as to leave an odd number of single sticks."
    } else {
        "Some column has an odd number of ones. A winning move makes every column even."
    };
    format!("{}\n\n{reason}", binary_columns(&rows))
}
