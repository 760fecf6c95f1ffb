//! The index against brute force, and the seeded boards that other modules test on.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::rng::Rng;

pub fn nim(piles: &[u64], play: Play) -> Game {
    Game::new(piles, play, Rules::nim()).unwrap()
}

/// Small boards, with zeros, repeats and any order, under both conventions.
pub fn random_games(count: usize) -> Vec<Game> {
    let mut rng = Rng::new(7);
    let game = |number| {
        let mut piles: Vec<u64> = (0..rng.below(4)).map(|_| rng.below(6) as u64).collect();
        piles.push(1 + rng.below(6) as u64);
        nim(&piles, [Play::Misere, Play::Normal][number % 2])
    };
    (0..count).map(game).collect()
}

pub fn children(game: &Game, position: &Position) -> Vec<Position> {
    game.moves(position).unwrap().into_iter().map(|step| position.after(step)).collect()
}

/// Every reachable position, in dictionary order.
pub fn reachable(game: &Game) -> Vec<Position> {
    let (mut seen, mut open) = (BTreeSet::new(), vec![game.start()]);
    while let Some(position) = open.pop() {
        if seen.insert(position.clone()) {
            open.extend(children(game, &position));
        }
    }
    seen.into_iter().collect()
}

pub fn unfinished(game: &Game) -> Vec<Position> {
    reachable(game).into_iter().filter(|position| !game.is_over(position)).collect()
}

#[test]
fn nim_moves_are_every_take_from_every_pile_once_up_to_order() {
    for game in random_games(60) {
        let mut expected = BTreeSet::new();
        for (pile, &size) in game.piles().iter().enumerate() {
            for left in 0..size {
                let mut piles = game.piles().to_vec();
                piles[pile] = left;
                expected.insert(Position::new(&piles));
            }
        }
        let mut found = children(&game, &game.start());
        found.sort();
        assert_eq!(found, Vec::from_iter(expected), "{game}");
    }
}

#[test]
fn the_index_numbers_exactly_the_reachable_positions_and_their_moves() {
    let lopsided = [nim(&[2; 20], Play::Misere), nim(&[40, 1], Play::Normal), nim(&[0], Play::Normal)];
    for game in random_games(60).into_iter().chain(lopsided) {
        let (index, positions) = (game.index().unwrap(), reachable(&game));
        assert_eq!(index.len(), positions.len(), "{game}");
        assert_eq!(index.position(index.start()), game.start());
        let mut moves = 0;
        for (id, position) in index.ids().zip(&positions) {
            assert_eq!((index.id(position), &index.position(id)), (Some(id), position));
            let listed: Vec<_> =
                index.children(id, &mut MoveBuffer::default()).iter().map(|&id| index.position(id)).collect();
            assert_eq!(listed, children(&game, position), "{game} at {position}");
            assert_eq!(index.is_over(id), listed.is_empty());
            moves += listed.len();
        }
        assert_eq!(game.size().moves, moves as f64, "{game}");
        assert_eq!(index.id(&Position::new(&[41])), None);
        assert_eq!(index.id(&Position::new(&[1; 21])), None);
    }
}

#[test]
fn ten_piles_are_indexed_without_a_graph() {
    let game = nim(&parse_piles("1,3,...,19").unwrap(), Play::Misere);
    let index = game.index().unwrap();
    assert_eq!(index.len(), 4_032_015);
    assert!(index.graph().is_none());
    for id in index.ids().step_by(40_009) {
        let listed: Vec<_> =
            index.children(id, &mut MoveBuffer::default()).iter().map(|&id| index.position(id)).collect();
        assert_eq!(listed, children(&game, &index.position(id)));
    }
}

#[test]
fn sampling_is_uniform_over_positions_up_to_order() {
    let census = Census::take(&Position::new(&[3, 4, 5])).unwrap();
    let (mut rng, mut counts) = (Rng::new(1), BTreeMap::new());
    for _ in 0..48_000 {
        *counts.entry(census.sample(&mut rng)).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 48);
    assert!(counts.values().all(|count| (860..1140).contains(count)), "{counts:?}");
}

#[test]
fn piles_are_read_however_they_are_typed() {
    for typed in
        ["1,3,5,7", "1 3 5 7", "1;3;5;7", "[1, 3, 5, 7]", " (1, 3, 5, 7,) ", "1,3,...,7", "1.0 3 5 7"]
    {
        assert_eq!(parse_piles(typed).unwrap(), [1, 3, 5, 7], "{typed}");
    }
    for typed in
        ["1,-3", "1,x", "2.5", "1,000", "9223372036854775808", "1,...,7", "1,3,...,8", "1,2,...,9999"]
    {
        assert!(parse_piles(typed).is_err(), "{typed}");
    }
}
