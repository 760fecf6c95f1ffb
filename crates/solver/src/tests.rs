//! The theory against brute force.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::grundy::Sequence;
use crate::oracle::Oracle;
use crate::solution::{Outcome, solve, solve_piles};
use games::rng::Rng;
use games::testing::{OTHER_RULES, children, game, nim, random_games, reachable};
use games::{Game, MAX_PILE, Move, Play, Position};

fn assert_matches_brute_force(game: &Game) {
    let (oracle, mut wins) = (Oracle::new(game).unwrap(), BTreeMap::<Position, bool>::new());
    let mut positions = reachable(game);
    positions.sort_by_cached_key(|position| game.rules().level(position));
    for position in positions {
        let next = children(game, &position);
        let won =
            if next.is_empty() { game.play() == Play::Misere } else { next.iter().any(|child| !wins[child]) };
        assert_eq!(oracle.mover_wins(&position), won, "{game} at {position}");
        let expected =
            game.moves(&position).unwrap().into_iter().filter(|&action| !wins[&position.after(action)]);
        let found = oracle.winning_moves(&position);
        assert_eq!(found.len(), expected.clone().count(), "{game} at {position}");
        assert_eq!(HashSet::<Move>::from_iter(found), expected.collect(), "{game} at {position}");
        wins.insert(position, won);
    }
}

#[test]
fn every_game_matches_brute_force_under_both_conventions() {
    let larger = [Play::Misere, Play::Normal].map(|play| nim(&[1, 1, 3, 7, 9, 12], play));
    random_games(100).iter().chain(&larger).for_each(assert_matches_brute_force);
}

#[test]
fn the_largest_piles_are_solved_in_the_users_order() {
    let solution = solve(&nim(&[5, 0, MAX_PILE], Play::Misere)).unwrap();
    let [only] = &solution.winning_moves[..] else { panic!("{solution:?}") };
    assert_eq!((only.pile, only.take, &only.result[..]), (2, MAX_PILE - 5, &[5, 0, 5][..]));
    assert!(solution.explanation.contains(&"1".repeat(63)));
}

fn sequence(rules: &str, largest: u64) -> Sequence {
    Sequence::up_to(&rules.parse().unwrap(), largest).unwrap()
}

/// The preperiods and periods are the published ones, and the digits are the values of piles of 0 to 100.
#[test]
fn values_and_periods_match_the_published_ones() {
    #[rustfmt::skip]
    let published = [
        ("kayles", Some((71, 12)), "01231432142641271432146741285472186741231472182741281472142741281472186741281472182741281472182741281"),
        ("dawson", Some((52, 34)), "01120311033224052233011302110452740112031103322445523301130211045374811203110332244559330113021104537"),
        ("octal:0.07", Some((53, 34)), "00112031103322405223301130211045274011203110332244552330113021104537481120311033224455933011302110453"),
        ("subtract:2,3,7", Some((0, 5)), "00112001120011200112001120011200112001120011200112001120011200112001120011200112001120011200112001120"),
        ("subtract:1,3,4", Some((0, 7)), "01012320101232010123201012320101232010123201012320101232010123201012320101232010123201012320101232010"),
        ("octal:0.177", Some((497, 20)), "01122311443221142264411227114432211482744112278144722114427741122771147221144627411228851472211886774"),
        ("grundy", None, "00010210210213213243043043041231241241241541541541021021521321324324324324324324524524374374374352352"),
    ];
    for (rules, period, digits) in published {
        let found = sequence(rules, 2_000);
        assert_eq!(
            (0..=100).map(|pile| found.value(pile).to_string()).collect::<String>(),
            digits,
            "{rules}"
        );
        assert_eq!(found.period.map(|found| (found.preperiod, found.period)), period, "{rules}");
    }
}

#[test]
fn a_period_is_reported_from_the_pile_that_proves_it_and_no_sooner() {
    // Kayles needs G(n + 12) = G(n) for n below 2 * 71 + 12 + 2.
    assert!(sequence("kayles", 166).period.is_none() && sequence("kayles", 167).period.is_some());
}

fn plain_values(rules: &str, count: u64) -> Vec<u64> {
    let (game, mut values) = (game(rules, &[1], Play::Normal), Vec::<u64>::new());
    for size in 0..count {
        let moves = game.moves(&Position::new(&[size])).unwrap();
        let reached: BTreeSet<u64> = moves
            .iter()
            .map(|action| action.parts().fold(0, |sum, part| sum ^ values[part as usize]))
            .collect();
        values.push((0..).find(|value| !reached.contains(value)).unwrap());
    }
    values
}

#[test]
fn the_sparse_space_method_matches_plain_computation() {
    for rules in ["grundy", "octal:0.6", "octal:0.16", "octal:0.007", "octal:4.0734"] {
        let found = sequence(rules, 1_499);
        assert_eq!(
            Vec::from_iter((0..1_500).map(|pile| found.value(pile))),
            plain_values(rules, 1_500),
            "{rules}"
        );
    }
}

/// These have few rare piles, so the lookahead finds most of their values.
#[test]
fn values_found_many_piles_at_a_time_match_plain_computation() {
    for rules in ["kayles", "dawson", "octal:0.16", "octal:0.56", "octal:4.7", "octal:0.156", "octal:0.45"] {
        let (game, mut values) = (game(rules, &[1], Play::Normal), Vec::new());
        for last in [100, 300, 1_000, 1_499] {
            super::value_finder::extend(&mut values, game.rules().heaps().unwrap(), last);
        }
        assert_eq!(Vec::from_iter(values.into_iter().map(u64::from)), plain_values(rules, 1_500), "{rules}");
    }
}

#[test]
fn a_reported_period_is_never_contradicted_by_plain_computation() {
    let codes = (1..512).map(|code| format!("octal:{}.{code:03o}", [0, 0, 4][code % 3]));
    let mut proved = 0;
    for rules in codes.chain(OTHER_RULES.map(String::from)) {
        let values = plain_values(&rules, 150);
        for largest in [1, 2, 3, 5, 8, 13, 21, 34, 55] {
            let found = sequence(&rules, largest);
            assert!(
                (0..150)
                    .filter(|&pile| found.period.is_some() || pile <= largest)
                    .all(|pile| found.value(pile) == values[pile as usize]),
                "{rules} up to {largest}"
            );
            proved += usize::from(found.period.is_some());
        }
    }
    assert!(proved > 100);
}

#[test]
fn single_misere_kayles_piles_are_lost_at_the_known_sizes() {
    let lost = (1..=20)
        .filter(|&pile| solve(&game("kayles", &[pile], Play::Misere)).unwrap().outcome == Outcome::Loss);
    assert_eq!(Vec::from_iter(lost), [1, 4, 9, 12, 20]);
}

#[test]
fn a_huge_pile_is_solved_by_its_period() {
    // 2^63 - 1 leaves 7 modulo 12, where Kayles ends up with the value 2.
    let solution = solve(&game("kayles", &[MAX_PILE, 3], Play::Normal)).unwrap();
    assert_eq!(
        (solution.pile_values, solution.nim_value, solution.complete),
        (Some(vec![2, 3]), Some(1), false)
    );
    assert!(solution.winning_moves.iter().any(|action| action.pile == 0));
    for action in solution.winning_moves {
        assert_eq!(solve(&game("kayles", &action.result, Play::Normal)).unwrap().outcome, Outcome::Loss);
    }
}

/// Who wins each position that the board reaches, from the moves alone.
fn by_retrograde(game: &Game) -> impl Iterator<Item = (Position, bool)> {
    let (index, mut wins) = (game.index().unwrap(), Vec::<bool>::new());
    for id in index.ids() {
        let children = index.children(id, &mut Default::default()).to_vec();
        wins.push(
            children.iter().any(|&child| !wins[child as usize])
                || children.is_empty() && game.play() == Play::Misere,
        );
    }
    index.ids().map(|id| index.position(id)).zip(wins)
}

#[test]
fn the_closed_forms_agree_with_brute_force() {
    let boards: [(&str, &[u64]); 6] = [
        ("wythoff", &[45, 60]),
        ("moore:1", &[4, 5, 6]),
        ("moore:2", &[8, 7, 6, 2, 1]),
        ("moore:3", &[4, 4, 3, 3, 2, 1, 1]),
        ("notakto", &[511; 3]),
        ("chomp", &[4; 4]),
    ];
    for ((rules, piles), play) in
        boards.into_iter().flat_map(|board| [(board, Play::Misere), (board, Play::Normal)])
    {
        let game = game(rules, piles, play);
        let oracle = Oracle::new(&game).unwrap();
        for (position, wins) in by_retrograde(&game) {
            assert_eq!(oracle.mover_wins(&position), wins, "{game} at {position}");
            let winning = game.rules().moves(&position).filter(|&action| oracle.move_wins(&position, action));
            assert_eq!(oracle.winning_moves(&position), Vec::from_iter(winning), "{game} at {position}");
            if let Some(&games::rules::moore::Moore { k, .. }) =
                game.rules().downcast().filter(|_| wins && !game.is_over(&position))
            {
                let lefts = super::moore::winning_lefts(position.piles(), k, play);
                let action = super::method::move_to(&game, &position, &lefts);
                assert!(
                    action.is_some_and(|action| oracle.move_wins(&position, action)),
                    "{game} at {position}"
                );
            }
        }
    }
}

#[test]
fn the_long_period_of_0_16_is_the_published_one() {
    let found = sequence("octal:0.16", MAX_PILE).period.unwrap();
    assert_eq!((found.preperiod, found.period), (105_351, 149_459));
}

/// Its rare piles are few enough to be used from about 20,000 on.
#[test]
fn large_piles_of_grundys_game_have_the_least_value_that_no_split_reaches() {
    let found = sequence("grundy", 26_000);
    for pile in 25_900..=26_000u64 {
        let reached = HashSet::<u64>::from_iter(
            (1..pile.div_ceil(2)).map(|part| found.value(part) ^ found.value(pile - part)),
        );
        assert_eq!((0..).find(|value| !reached.contains(value)), Some(found.value(pile)), "{pile}");
    }
}

/// Four equal piles change nothing in these games once two more lie beside them, so a few piles stand for many.
#[test]
fn very_many_piles_are_solved_with_one_winning_move() {
    let mut rng = Rng::new(20);
    for (rules, play) in [
        ("nim", Play::Normal),
        ("nim", Play::Misere),
        ("kayles", Play::Normal),
        ("kayles", Play::Misere),
        ("grundy", Play::Normal),
    ] {
        let mut outcomes = HashSet::new();
        for _ in 0..40 {
            let few = [vec![7; 4], Vec::from_iter((0..3).map(|_| 1 + rng.below(12) as u64))].concat();
            let (game, many) = (game(rules, &few, play), [&few[..], &[7; 2_000]].concat());
            let solution = solve_piles(&many, play, game.rules()).unwrap();
            let is_won = solution.outcome == Outcome::Win;
            assert_eq!(solution.outcome, solve(&game).unwrap().outcome, "{game}");
            assert_eq!((solution.winning_moves.len(), solution.complete), (usize::from(is_won), !is_won));
            for action in solution.winning_moves {
                assert_eq!(
                    solve_piles(&action.result, play, game.rules()).unwrap().outcome,
                    Outcome::Loss,
                    "{game}"
                );
            }
            outcomes.insert(is_won);
        }
        assert!(outcomes.contains(&true), "{rules}");
    }
}
