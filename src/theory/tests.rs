//! The theory against brute force.

use std::collections::{BTreeMap, HashSet};

use super::*;
use crate::game::tests::{children, nim, random_games, reachable};
use crate::game::{MAX_PILE, PlacedMove};

fn assert_matches_brute_force(game: &Game) {
    let (oracle, mut wins) = (Oracle::new(game).unwrap(), BTreeMap::<Position, bool>::new());
    for position in reachable(game) {
        let next = children(game, &position);
        let won =
            if next.is_empty() { game.play() == Play::Misere } else { next.iter().any(|child| !wins[child]) };
        assert_eq!(oracle.mover_wins(&position), won, "{game} at {position}");
        let expected =
            game.moves(&position).unwrap().into_iter().filter(|&step| !wins[&position.after(step)]);
        let found = oracle.winning_moves(&position);
        assert_eq!(found.len(), expected.clone().count(), "{game} at {position}");
        assert_eq!(HashSet::<Move>::from_iter(found), expected.collect(), "{game} at {position}");
        wins.insert(position, won);
    }
}

#[test]
fn boutons_rule_matches_brute_force() {
    let larger = [Play::Misere, Play::Normal].map(|play| nim(&[1, 1, 3, 7, 9, 12], play));
    random_games(40).iter().chain(&larger).for_each(assert_matches_brute_force);
}

#[test]
fn the_largest_piles_are_solved_in_the_users_order() {
    let solution = solve(&nim(&[5, 0, MAX_PILE], Play::Misere)).unwrap();
    assert_eq!(solution.winning_moves, [PlacedMove { pile: 2, take: MAX_PILE - 5, result: vec![5, 0, 5] }]);
    assert!(solution.explanation.contains(&"1".repeat(63)));
}
