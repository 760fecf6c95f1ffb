//! Moore's Nim, where a move takes from up to `k` piles. A position is lost if the number of piles with each binary digit
//! is a multiple of `k + 1` (Moore, 1910). In misère play, if no pile is above 1, that number must instead be 1 more.

use crate::method::{Method, move_to, winning_among};
use games::{Game, MAX_LISTED_MOVES, Move, Play, Position};

fn excess(piles: &[u64], bit: u32, k: usize) -> usize {
    piles.iter().filter(|&pile| pile >> bit & 1 == 1).count() % (k + 1)
}

/// It holds `k`.
pub(super) struct DigitCounts(pub usize);

impl Method for DigitCounts {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        let piles = position.piles();
        let digits = piles.iter().fold(0, |all, pile| all | pile);
        match game.play() {
            Play::Misere if digits <= 1 => excess(piles, 0, self.0) != 1,
            _ => (0..u64::BITS - digits.leading_zeros()).any(|bit| excess(piles, bit, self.0) != 0),
        }
    }

    fn explain(&self, game: &Game, complete: bool) -> String {
        let misere =
            "\nIn misère play, once no pile is above 1, their number must be 1 more than such a multiple.";
        format!(
            "The mover loses just where the number of piles that have each binary digit is a multiple of {}.{}{}",
            self.0 + 1,
            if game.play() == Play::Misere { misere } else { "" },
            if complete { "" } else { "\nThere are too many moves to list, so one winning move is given." }
        )
    }

    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        match self.mover_wins(game, position) {
            false => Vec::new(),
            true if self.lists_all(game, position) => {
                winning_among(self, game, position, game.rules().moves(position))
            }
            true => {
                Vec::from_iter(move_to(game, position, &winning_lefts(position.piles(), self.0, game.play())))
            }
        }
    }

    fn lists_all(&self, game: &Game, position: &Position) -> bool {
        game.rules().move_count(position) <= MAX_LISTED_MOVES.into() || !self.mover_wins(game, position)
    }
}

/// What one winning move leaves of each pile. The position must be won, and have its piles largest first.
pub(super) fn winning_lefts(piles: &[u64], k: usize, play: Play) -> Vec<u64> {
    let (mut lefts, large) = (piles.to_vec(), piles.partition_point(|&pile| pile > 1));
    if play == Play::Misere && large <= k {
        // Any number of ones in a range of k + 1 can be left, and one of those numbers loses.
        let ones = piles.len() - (piles.len() + k) % (k + 1);
        let dropped = piles.len() - ones;
        lefts.fill(1);
        lefts[..dropped].fill(0);
        return lefts;
    }
    // From the highest digit down. A pile that has been lowered may have any of the lower digits.
    let mut lowered = Vec::<usize>::new();
    for bit in (0..u64::BITS).rev() {
        let too_many = excess(&lefts, bit, k);
        if too_many > 0 && k + 1 - too_many <= lowered.len() {
            lowered[..k + 1 - too_many].iter().for_each(|&pile| lefts[pile] |= 1 << bit);
            continue;
        }
        let with_digit =
            Vec::from_iter((0..piles.len()).filter(|&pile| lefts[pile] >> bit & 1 == 1).take(too_many));
        with_digit.iter().for_each(|&pile| lefts[pile] &= !0 << bit << 1);
        lowered.extend(with_digit);
    }
    lefts
}
