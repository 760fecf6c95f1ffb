//! The index against brute force.

use std::collections::{BTreeMap, BTreeSet};

use crate::action::Move;
use crate::game::Game;
use crate::index::position_count::PositionCount;
use crate::index::ranking::MoveBuffer;
use crate::piles::parse_piles;
use crate::play::Play;
use crate::position::Position;
use crate::rng::Rng;
use crate::rules::handle::Rules;
use crate::testing::*;

/// Whether a pile may become `a` and `b`, straight from each game's definition.
fn may_become(rules: &str, size: u64, a: u64, b: u64) -> bool {
    let (take, piles_left) = (size - a - b, u64::from(a > 0) + u64::from(b > 0));
    let by_code = |code: &str| {
        code.replace('.', "")
            .as_bytes()
            .get(take as usize)
            .is_some_and(|digit| (digit - b'0') >> piles_left & 1 == 1)
    };
    match rules.split_once(':').unwrap_or((rules, "")) {
        ("nim", _) => take > 0 && piles_left < 2,
        ("subtract", takes) => piles_left < 2 && takes.split(',').any(|allowed| allowed == take.to_string()),
        ("kayles", _) => take == 1 || take == 2,
        ("dawson", _) => by_code("0.137"),
        ("grundy", _) => take == 0 && piles_left == 2 && a != b,
        (_, code) => by_code(code),
    }
}

#[test]
fn moves_are_all_that_the_rules_allow_once_up_to_order() {
    for game in random_games(100).into_iter().filter(|game| game.rules().is_heap_game()) {
        let (rules, start, mut expected) = (game.rules(), game.start(), BTreeSet::new());
        for (pile, &size) in game.piles().iter().enumerate() {
            for (a, b) in (0..=size).flat_map(|a| (0..=size - a).map(move |b| (a, b))) {
                let allowed = may_become(&rules.to_string(), size, a, b);
                assert_eq!(
                    rules.heaps().unwrap().allows(Move::leaving(size, a, b)),
                    allowed,
                    "{game}: {size} to {a} and {b}"
                );
                expected.extend(allowed.then(|| {
                    Position::new(&[&game.piles()[..pile], &[a, b], &game.piles()[pile + 1..]].concat())
                }));
            }
        }
        let mut found = children(&game, &start);
        let numbered = (0..).map_while(|number| rules.nth_move(&start, number));
        assert_eq!(Vec::from_iter(numbered), game.moves(&start).unwrap(), "{game}");
        assert!(found.iter().all(|child| rules.level(child) < rules.level(&start)), "{game}");
        found.sort();
        assert_eq!(found, Vec::from_iter(expected), "{game}");
    }
}

#[test]
fn rules_are_read_however_they_are_typed_and_a_malformed_one_shows_the_form() {
    for (typed, clean) in [
        ("Subtract: 4, 1 3;3", "subtract:1,3,4"),
        ("OCTAL:.1370", "octal:0.137"),
        ("Dawson's chess", "dawson"),
        ("octal:4.0", "octal:4.0"),
    ] {
        assert_eq!(typed.parse::<Rules>().unwrap().to_string(), clean);
    }
    assert_eq!("kayles".parse::<Rules>(), "octal:0.77".parse());
    for (typed, form) in [
        ("subtract", "subtract:1,3,4"),
        ("subtract:0,1", "subtract:1,3,4"),
        ("subtract:-1", "subtract:1,3,4"),
        ("octal:0.8", "octal:0.137"),
        ("octal:137", "octal:0.137"),
        ("octal:1.1", "octal:0.137"),
        ("octal:0.00", "octal:0.137"),
        ("kales", "`kayles`"),
        ("nim:3", "octal:0.137"),
        ("", "grundy"),
    ] {
        assert!(typed.parse::<Rules>().unwrap_err().to_string().contains(form), "{typed}");
    }
}

#[test]
fn the_index_numbers_exactly_the_reachable_positions_and_their_moves() {
    let lopsided = [nim(&[2; 20], Play::Misere), nim(&[40, 1], Play::Normal), nim(&[0], Play::Normal)];
    for game in random_games(60).into_iter().chain(lopsided) {
        let (index, mut positions) = (game.index().unwrap(), reachable(&game));
        positions.sort_by_key(|position| {
            (game.rules().can_split() && !game.rules().piles_are_sizes())
                .then(|| game.rules().level(position))
        });
        assert_eq!(index.len(), positions.len(), "{game}");
        assert_eq!(index.position(index.start()), game.start());
        let mut moves = 0;
        for (id, position) in index.ids().zip(&positions) {
            assert_eq!((index.id(position), &index.position(id)), (Some(id), position));
            let listed: Vec<_> =
                index.children(id, &mut MoveBuffer::default()).iter().map(|&id| index.position(id)).collect();
            assert_eq!(listed, children(&game, position), "{game} at {position}");
            assert!(listed.iter().all(|child| index.id(child) < Some(id)));
            assert_eq!(index.is_over(id), listed.is_empty());
            assert!(listed.len() as u64 <= game.most_moves(), "{game} at {position}");
            moves += listed.len();
        }
        assert_eq!(game.size().moves, moves as f64, "{game}");
        assert_eq!(index.id(&Position::new(&[400])), None);
        assert_eq!(index.id(&Position::new(&[1; 41])), None);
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
    let counted = PositionCount::take(&Position::new(&[3, 4, 5])).unwrap();
    let (mut rng, mut counts) = (Rng::new(1), BTreeMap::new());
    for _ in 0..48_000 {
        *counts.entry(counted.sample(&mut rng)).or_insert(0) += 1;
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

#[test]
fn a_move_knows_its_number_and_a_forced_line_its_length() {
    for rules in ["nim", "subtract:2,5", "kayles", "grundy", "octal:4.12"] {
        let game = Game::new(&[7, 4, 4, 1], Play::Normal, rules.parse().unwrap()).unwrap();
        let index = game.index().unwrap();
        for position in index.ids().map(|id| index.position(id)) {
            for (action, number) in game.rules().moves(&position).zip(0..) {
                assert_eq!(game.rules().heaps().unwrap().move_number(&position, action), number);
            }
            let (mut end, mut moves) = (position.clone(), 0);
            while let [action] = game.moves(&end).unwrap()[..] {
                (end, moves) = (end.after(action), moves + 1);
            }
            assert_eq!(game.forced_moves(&position), (moves > 0 && game.is_over(&end)).then_some(moves));
        }
    }
}

/// Whether `after` may follow `before`, straight from the definition of each game across piles.
fn may_follow(rules: &str, before: &[u64], after: &[u64]) -> bool {
    let takes =
        Vec::from_iter(before.iter().zip(after).map(|(pile, left)| pile - left).filter(|&take| take > 0));
    let bite = |row: usize, column: u64| {
        Vec::from_iter(
            before.iter().enumerate().map(|(at, &length)| if at < row { length } else { length.min(column) }),
        )
    };
    match rules.split_once(':') {
        _ if takes.is_empty() => false,
        Some((_, k)) => takes.len() <= k.parse().unwrap(),
        None if rules == "wythoff" => takes.iter().all(|&take| take == takes[0]),
        None => (0..before.len()).any(|row| (0..before[row]).any(|column| bite(row, column) == after)),
    }
}

#[test]
fn the_moves_across_piles_are_those_of_their_definitions_in_the_users_order() {
    let boards: [(&str, &[u64]); 7] = [
        ("wythoff", &[3, 5]),
        ("wythoff", &[4, 4]),
        ("wythoff", &[0, 3]),
        ("moore:2", &[2, 3, 2, 0, 2]),
        ("moore:3", &[1, 3, 3, 2, 1]),
        ("moore:9", &[2, 2, 2]),
        ("chomp", &[5, 3, 3, 1, 0]),
    ];
    for (rules, piles) in boards {
        let game = game(rules, piles, Play::Normal);
        let all = piles.iter().fold(vec![vec![]], |lists: Vec<Vec<u64>>, &pile| {
            lists.iter().flat_map(|list| (0..=pile).map(|left| [list, &[left][..]].concat())).collect()
        });
        let expected = Vec::from_iter(all.into_iter().filter(|after| may_follow(rules, piles, after)));
        let mut placed = game.placed_moves().unwrap();
        placed.sort_by(|a, b| a.result.cmp(&b.result));
        assert_eq!(Vec::from_iter(placed.iter().map(|action| action.result.clone())), expected, "{game}");
        assert!(
            placed.iter().all(|action| game.find_move_to(&action.result).as_ref() == Ok(action)),
            "{game}"
        );
    }
}

#[test]
fn each_move_of_any_game_has_its_number_is_legal_and_can_be_placed() {
    let too_wide_to_pack = game("chomp", &[40; 30], Play::Misere);
    for game in wide_games().into_iter().chain([too_wide_to_pack]) {
        let (rules, piles) = (game.rules(), game.piles());
        for placed in game.placed_moves().unwrap() {
            assert_eq!(rules.position_of(&placed.result), game.start().after(placed.step()), "{game}");
        }
        for position in if piles.len() < 30 { reachable(&game) } else { vec![game.start()] } {
            let moves = game.moves(&position).unwrap();
            assert_eq!(
                Vec::from_iter((0..).map_while(|number| rules.nth_move(&position, number))),
                moves,
                "{game}"
            );
            assert!(moves.iter().all(|&action| rules.is_legal(&position, action)), "{game}");
            assert!(
                moves.iter().all(|&action| rules.level(&position.after(action)) < rules.level(&position))
            );
        }
    }
}

#[test]
fn bars_and_grids_are_read_however_they_are_typed() {
    for (typed, piles) in [
        ("3x4", &[4, 4, 4][..]),
        ("[2×7, 1]", &[7, 7, 1]),
        ("2xEmpty", &[511, 511]),
        ("x--/-x-/--- ......... X________", &[0o756, 511, 0o776]),
    ] {
        assert_eq!(parse_piles(typed).unwrap(), piles, "{typed}");
    }
    assert!(["0x3", "3x", "2000x1", "x--/-x-"].iter().all(|typed| parse_piles(typed).is_err()));
}

#[test]
fn moves_by_rank_are_right_on_each_side_of_the_limits_for_small_piles() {
    let (mut rng, mut buffer) = (Rng::new(20), MoveBuffer::default());
    for piles in ["15,15,16,17", "3,9,30,31,31", "3,9,31,32", "16x3", "17x3", "1,3,...,21", "31"] {
        let game = nim(&parse_piles(piles).unwrap(), Play::Misere);
        let index = game.index().unwrap();
        for id in (0..300).map(|_| rng.below(index.len()) as u32).chain([0, index.start()]) {
            let expected =
                children(&game, &index.position(id)).into_iter().map(|child| index.id(&child).unwrap());
            assert_eq!(index.children(id, &mut buffer), Vec::from_iter(expected), "{piles}: {id}");
        }
    }
}

#[test]
fn a_playout_on_the_piles_makes_the_moves_that_their_list_gives() {
    let boards = [
        ("nim", "1,3,...,23"),
        ("nim", "63,64,64,500"),
        ("nim", "300x2"),
        ("kayles", "9,30"),
        ("chomp", "5x6"),
    ];
    for ((rules, piles), seed) in boards.into_iter().cycle().zip(0..100) {
        let (game, horizon) =
            (game(rules, &parse_piles(piles).unwrap(), Play::Misere), [7, 1_000][seed as usize % 2]);
        let (mut rng, mut position, mut moves) = (Rng::new(seed), game.start(), 0);
        while !game.is_over(&position) && moves < horizon {
            let mut next = children(&game, &position);
            (position, moves) = (next.swap_remove(rng.below(next.len())), moves + 1);
        }
        let mut own_rng = Rng::new(seed);
        let played = game.rules().play_out(game.start(), horizon, &mut own_rng);
        assert_eq!(
            (played.moves, played.is_finished, own_rng.unit()),
            (moves, game.is_over(&position), rng.unit())
        );
    }
}
