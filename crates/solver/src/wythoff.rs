//! Wythoff's game. The lost pairs are (⌊dφ⌋, ⌊dφ⌋ + d) for each difference d (Wythoff, 1907). In misère play,
//! (0, 1) and (2, 2) take the place of (0, 0) and (1, 2).

use crate::method::{Method, move_to, winning_among};
use games::{Game, Move, Play, Position};

/// The smaller pile of the lost pair with this difference, if it is a size that a pile can have.
fn smaller_pile(difference: u64, play: Play) -> Option<u64> {
    let d = u128::from(difference);
    match (play, difference) {
        (Play::Misere, 0) => Some(2),
        (Play::Misere, 1) => Some(0),
        _ => u64::try_from((d + (d * d).checked_mul(5)?.isqrt()) / 2).ok(),
    }
}

fn both(piles: &[u64]) -> [u64; 2] {
    [0, 1].map(|pile| piles.get(pile).copied().unwrap_or(0))
}

pub(super) struct GoldenPairs;

impl Method for GoldenPairs {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        let [larger, smaller] = both(position.piles());
        smaller_pile(larger - smaller, game.play()) != Some(smaller)
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        let misere = "\nIn misère play, [0,1] and [2,2] are lost in place of [0,0] and [1,2].";
        "The mover loses just where the smaller pile is the difference of the piles times the golden ratio, rounded down."
            .to_owned()
            + if game.play() == Play::Misere { misere } else { "" }
    }

    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        let results = candidates(position.piles(), game.play());
        winning_among(self, game, position, results.iter().filter_map(|lefts| move_to(game, position, lefts)))
    }
}

/// Some piles that include all that a winning move leaves. Each size is in one lost pair, as is each difference.
fn candidates(piles: &[u64], play: Play) -> Vec<Vec<u64>> {
    let [larger, smaller] = both(piles);
    let pair = |difference: u64| {
        smaller_pile(difference, play).and_then(|pile| Some([pile.checked_add(difference)?, pile]))
    };
    let partner = |pile: u64| {
        // The largest difference whose pair, on one side, is no larger than the pile.
        let search = |side: usize| {
            let fits = |difference| pair(difference).is_some_and(|pair| pair[side] <= pile);
            (1..63).rev().fold(0, |found, bit| if fits(found | 1 << bit) { found | 1 << bit } else { found })
        };
        let differences = [search(0), search(1)].into_iter().flat_map(|even| [even, even + 1]).chain([0, 1]);
        differences
            .filter_map(pair)
            .find(|pair| pair.contains(&pile))
            .map(|[a, b]| if a == pile { b } else { a })
    };
    let results = [
        partner(smaller).map(|left| [left, smaller]),
        partner(larger).map(|left| [larger, left]),
        pair(larger - smaller),
    ];
    results.into_iter().flatten().map(|result| result[..piles.len()].to_vec()).collect()
}
