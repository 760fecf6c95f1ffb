//! The search on tables whose predictions are known.

use super::explanation::{Explanation, explain_values};
use super::monoid::explain_as_monoid;
use agents::laws::formula::{Addition, Formula, Reversal, Values};
use agents::laws::predictions::Predictions;
use agents::laws::search;
use agents::table::{Table, TableLayout};
use games::rng::Rng;
use games::testing::nim;
use games::{Game, Play, Position};

/// An afterstate table holds each position's value to the player who moved there.
fn values_predicting(game: &Game, is_lost: impl Fn(&Position) -> bool) -> Vec<f32> {
    let index = game.index().unwrap();
    index.ids().map(|id| if is_lost(&index.position(id)) { 0.5 } else { -0.5 }).collect()
}

fn explained(game: &Game, values: Vec<f32>) -> Explanation {
    explain_values(&Table::from_values(game, TableLayout::Afterstate, values).unwrap(), 1).unwrap()
}

fn all_even(position: &Position) -> bool {
    (0..8).all(|bit| position.piles().iter().filter(|&size| size >> bit & 1 == 1).count() % 2 == 0)
}

#[test]
fn it_reports_what_the_table_predicts_even_where_that_is_false_of_the_game() {
    let game = nim(&[5, 7, 9, 11, 13], Play::Normal);
    let periodic = Values::Table { values: vec![0, 1, 1, 2, 0, 3], period: Some(4) };
    for planted in [
        Formula::new(Values::Size, Addition::Columns { base: 3, modulus: 3 }, None),
        Formula::new(Values::Size, Addition::Columns { base: 2, modulus: 3 }, None),
        Formula::new(
            Values::Size,
            Addition::Sum { modulus: 7, remainder: 2 },
            Some(Reversal::PilesAtMost(2)),
        ),
        Formula::new(periodic, Addition::BINARY, None),
        Formula {
            exceptions: vec![vec![2], vec![3, 1]],
            ..Formula::new(Values::Size, Addition::BINARY, None)
        },
    ] {
        let ranking = search::rank(&Predictions::new(
            &Table::from_values(
                &game,
                TableLayout::Afterstate,
                values_predicting(&game, |position| planted.is_lost(position)),
            )
            .unwrap(),
        ));
        assert_eq!(ranking.found().map(|best| &best.formula), Some(&planted));
    }
}

#[test]
fn a_shuffled_table_has_no_rule_and_no_proved_monoid() {
    let (game, mut rng) = (nim(&[1, 3, 5, 7], Play::Normal), Rng::new(1));
    let is_proved = |values: &[f32]| {
        let table = Table::from_values(&game, TableLayout::Afterstate, values.to_vec()).unwrap();
        explain_as_monoid(&table).unwrap().monoid.is_some_and(|monoid| monoid.proved)
    };
    let mut values = values_predicting(&game, all_even);
    assert!(explained(&game, values.clone()).ranking.found().is_some() && is_proved(&values));
    for _ in 0..30 {
        (1..values.len()).for_each(|place| values.swap(place, rng.below(place + 1)));
        assert!(explained(&game, values.clone()).ranking.found().is_none() && !is_proved(&values));
    }
}

#[test]
fn the_addition_table_of_binary_columns_is_exclusive_or() {
    let game = nim(&[7, 7, 7, 7], Play::Normal);
    let likeness = explained(&game, values_predicting(&game, all_even)).likeness;
    assert_eq!(likeness.classes, Vec::from_iter((0..8).map(|size| vec![size])));
    assert_eq!(
        likeness.addition,
        Vec::from_iter((0..8).map(|a| Vec::from_iter((0..8).map(|b| Some(a ^ b)))))
    );
}

#[test]
fn sizes_that_differ_by_a_modulus_are_alike_and_add_by_it() {
    let game = nim(&[6, 7, 8], Play::Normal);
    let likeness = explained(&game, values_predicting(&game, |position| position.sticks() % 3 == 0)).likeness;
    assert_eq!(likeness.classes, [[0, 3, 6], [1, 4, 7], [2, 5, 8]]);
    assert_eq!(likeness.addition, [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|row| row.map(Some)));
}
