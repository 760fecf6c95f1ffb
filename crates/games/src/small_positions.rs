//! The positions that fit under a board pile for pile, smallest first. In Nim these are all that it reaches.

use std::iter::successors;

use crate::position::Position;

/// Larger piles are left out, so that one huge pile does not keep every pair of piles waiting.
const LARGEST_PILE: u64 = 256;

/// Every such position but the empty one, by rising number of sticks.
pub fn by_sticks(board: &Position) -> impl Iterator<Item = Position> + '_ {
    let bounds = board.piles();
    let next = move |piles: &Vec<u64>| {
        let mut rest = 0;
        (0..piles.len()).rev().find_map(|slot| {
            rest += piles[slot];
            let later = fill(&bounds[slot..], rest, piles[slot] - 1)?;
            Some([&piles[..slot], &later].concat())
        })
    };
    let firsts = (1..).map_while(move |sticks| fill(bounds, sticks, sticks));
    firsts.flat_map(move |first| successors(Some(first), next)).map(|piles| Position::new(&piles))
}

/// Puts `sticks` into as few piles of at most `largest` as `bounds` allows, if they fit.
fn fill(bounds: &[u64], mut sticks: u64, largest: u64) -> Option<Vec<u64>> {
    let mut piles = Vec::new();
    while sticks > 0 {
        let pile = Some(sticks.min(largest).min(*bounds.get(piles.len())?)).filter(|&pile| pile > 0)?;
        piles.push(pile);
        sticks -= pile;
    }
    Some(piles)
}

/// Those of one pile, then those of two, and so on, each by rising largest pile.
pub fn by_piles(board: &Position) -> impl Iterator<Item = Position> + '_ {
    let bounds = board.piles();
    let next = move |piles: &Vec<u64>| {
        let limit = |slot: usize| bounds[slot].min(if slot == 0 { LARGEST_PILE } else { piles[slot - 1] });
        let slot = (0..piles.len()).rfind(|&slot| piles[slot] < limit(slot))?;
        let mut piles = piles.clone();
        piles[slot] += 1;
        piles[slot + 1..].fill(1);
        Some(piles)
    };
    let all = (1..=bounds.len()).flat_map(move |count| successors(Some(vec![1; count]), next));
    all.map(|piles| Position::new(&piles))
}

/// Those whose piles are all equal, by rising size.
pub fn equal_piles(board: &Position) -> impl Iterator<Item = Position> + '_ {
    let largest = board.piles().first().copied().unwrap_or(0);
    (1..=largest).flat_map(|size| {
        let most = board.piles().partition_point(|&bound| bound >= size);
        (1..=most).map(move |count| Position::new(&vec![size; count]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Play, Rules};

    #[test]
    fn both_orders_list_each_position_of_a_nim_board_once() {
        for piles in [&[1, 3, 5, 7][..], &[4; 5], &[9], &[1, 1, 1, 6, 6]] {
            let game = Game::new(piles, Play::Normal, Rules::nim()).unwrap();
            let (index, board) = (game.index().unwrap(), game.start());
            let all = Vec::from_iter(index.ids().skip(1).map(|id| index.position(id)));
            let lists = [Vec::from_iter(by_sticks(&board)), Vec::from_iter(by_piles(&board))];
            assert!(lists[0].is_sorted_by_key(Position::sticks));
            assert!(lists[1].is_sorted_by_key(|position| position.piles().len()));
            for mut list in lists {
                list.sort();
                assert_eq!(list, all);
            }
            assert_eq!(equal_piles(&board).count(), all.iter().filter(|at| at.sizes().count() == 1).count());
        }
    }
}
