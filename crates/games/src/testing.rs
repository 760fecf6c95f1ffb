//! Seeded boards and answers by brute force, for the tests of every crate.

use std::collections::{BTreeMap, BTreeSet};

use crate::rng::Rng;
use crate::{Game, Play, Position, Rules};

pub fn nim(piles: &[u64], play: Play) -> Game {
    Game::new(piles, play, Rules::nim()).unwrap()
}

/// By brute force.
pub fn mover_wins(game: &Game, position: &Position) -> bool {
    fn wins(game: &Game, position: &Position, known: &mut BTreeMap<Position, bool>) -> bool {
        if let Some(&wins) = known.get(position) {
            return wins;
        }
        let next = children(game, position);
        let result = if next.is_empty() {
            game.play() == Play::Misere
        } else {
            next.iter().any(|child| !wins(game, child, known))
        };
        known.insert(position.clone(), result);
        result
    }
    wins(game, position, &mut BTreeMap::new())
}

pub const OTHER_RULES: [&str; 8] = [
    "subtract:2,3",
    "subtract:1,3,4",
    "kayles",
    "dawson",
    "grundy",
    "octal:0.07",
    "octal:4.12",
    "octal:0.6051",
];

pub fn game(rules: &str, piles: &[u64], play: Play) -> Game {
    Game::new(piles, play, rules.parse().unwrap()).unwrap()
}

/// Small boards, with zeros, repeats and any order, under both conventions: `count` of Nim, as many of other
/// heap games, and a few of each other game.
pub fn random_games(count: usize) -> Vec<Game> {
    let mut rng = Rng::new(7);
    let numbered = |number: usize| {
        let mut piles: Vec<u64> = (0..rng.below(4)).map(|_| rng.below(6) as u64).collect();
        piles.push(1 + rng.below(if number < count { 6 } else { 10 }) as u64);
        let rules = if number < count { "nim" } else { OTHER_RULES[number / 2 % OTHER_RULES.len()] };
        game(rules, &piles, [Play::Misere, Play::Normal][number % 2])
    };
    (0..2 * count).map(numbered).chain(wide_games()).collect()
}

/// Rules whose moves may lead to larger numbers, and that merge and split piles.
fn odd_rules() -> [Rules; 2] {
    // A number stands for its last digit, which every move lowers.
    let component =
        |n: u64| Ok(Vec::from_iter((0..n % 5).map(|left| vec![10 * (4 - left) + left, left / 2])));
    let merging = |piles: &[u64]| {
        let (smallest, rest) = piles.split_first().unwrap();
        let merged = rest.split_first().map(|(next, others)| [&[smallest + next - 1], others].concat());
        Ok(Vec::from_iter(
            [[&[smallest / 2], rest].concat(), [&[smallest - 1], rest].concat()].into_iter().chain(merged),
        ))
    };
    [Rules::custom_sum("digits", component).unwrap(), Rules::custom("merging", merging).unwrap()]
}

/// Small boards of the games that are not heap games, under both conventions.
pub fn wide_games() -> Vec<Game> {
    let boards: [(&str, &[u64]); 9] = [
        ("wythoff", &[4, 6]),
        ("wythoff", &[5, 5]),
        ("moore:1", &[2, 3]),
        ("moore:2", &[3, 0, 1, 3, 2]),
        ("moore:3", &[2, 1, 2, 1, 1]),
        ("chomp", &[3, 3, 3]),
        ("chomp", &[1, 4, 2, 2]),
        ("notakto", &[0o757]),
        ("notakto", &[0o356, 0o653, 0o070]),
    ];
    let built_in = boards.map(|(rules, piles)| (rules.parse().unwrap(), piles));
    let all = built_in.into_iter().chain(odd_rules().map(|rules| (rules, &[3, 4, 2][..])));
    all.flat_map(|(rules, piles)| {
        [Play::Misere, Play::Normal].map(|play| Game::new(piles, play, rules.clone()).unwrap())
    })
    .collect()
}

pub fn children(game: &Game, position: &Position) -> Vec<Position> {
    game.moves(position).unwrap().into_iter().map(|action| position.after(action)).collect()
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

/// A drawing of Cram in which about a cell in five is covered.
pub fn random_cram_board(height: usize, width: usize, rng: &mut Rng) -> String {
    let mut row = |_| String::from_iter((0..width).map(|_| if rng.below(5) == 0 { '#' } else { '.' }));
    Vec::from_iter((0..height).map(&mut row)).join("/")
}
