//! Misère quotients from the rules and from brains, against published orders and brute force.

use std::collections::HashMap;

use nim_arena::*;
use serde_json::{Value, json};

use crate::support::{Desk, project};

fn quotient(rules: &str, largest_pile: Option<u64>) -> Quotient {
    misere_quotient(&rules.parse().unwrap(), largest_pile, 1).unwrap()
}

fn train_table(desk: &Desk, game: &str, episodes: u64) {
    let config = project("configs/chomp.toml");
    desk.write("table.toml", std::fs::read(config).unwrap());
    desk.succeed(&format!(
        "train --config table.toml --out run --force {game} --set training.episodes={episodes}"
    ));
}

fn headline(explained: &Value) -> Value {
    json!(["order", "losing", "largest_pile", "proved"].map(|field| &explained["monoid"][field]))
}

/// The figures are those of MisereSolver: each pile at which the quotient grows, its order and its losing elements.
#[test]
fn the_quotients_have_their_published_orders_and_periods() {
    let published: [(&str, &[[usize; 3]], _); 5] = [
        (
            "kayles",
            &[[1, 2, 1], [2, 6, 2], [5, 12, 3], [9, 18, 6], [12, 24, 8], [25, 32, 9], [27, 40, 9]],
            Some((12, 71)),
        ),
        ("octal:0.123", &[[1, 2, 1], [3, 6, 2], [8, 12, 3], [9, 20, 5]], Some((5, 5))),
        ("octal:0.75", &[[1, 2, 1], [2, 6, 2], [5, 8, 2]], Some((2, 8))),
        ("octal:0.07", &[[2, 2, 1], [4, 6, 2], [10, 12, 3], [14, 24, 5], [25, 144, 23], [27, 176, 28]], None),
        ("grundy", &[[3, 2, 1], [5, 6, 2], [13, 12, 3], [18, 24, 5], [20, 48, 7]], None),
    ];
    for (rules, steps, period) in published {
        let mut before = 1;
        for &[pile, order, losing] in steps {
            let found = quotient(rules, Some(pile as u64));
            assert_eq!((found.order, found.losing, found.period), (order, losing, None), "{rules} {pile}");
            assert_eq!(quotient(rules, Some(pile as u64 - 1)).order, before, "{rules} {pile}");
            before = order;
        }
        if period.is_some() {
            let whole = quotient(rules, None);
            assert_eq!((whole.order, whole.period.zip(whole.preperiod)), (before, period), "{rules}");
        }
    }
    assert_eq!((quotient("notakto", None).order, quotient("notakto", None).losing), (18, 4));
}

#[test]
fn a_quotient_with_no_end_stops_at_its_budget() {
    let desk = Desk::new();
    let found = desk.json("quotient --rules nim --budget 1");
    assert_eq!((&found["complete"], &found["period"]), (&json!(false), &Value::Null));
    let largest_pile = found["largest_pile"].as_u64().unwrap();
    assert_eq!(found["order"], (largest_pile + 1).next_power_of_two() + 2);
    desk.refuse("quotient --rules chomp", &["does not apply"]);
    desk.refuse("quotient --rules kayles --budget 0", &["budget"]);
}

fn mover_wins(game: &Game, position: &Position, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(&wins) = known.get(position) {
        return wins;
    }
    let moves = game.moves(position).unwrap();
    let wins =
        moves.is_empty() || moves.into_iter().any(|action| !mover_wins(game, &position.after(action), known));
    known.insert(position.clone(), wins);
    wins
}

#[test]
fn solving_by_a_quotient_agrees_with_brute_force() {
    let mut rng = Rng::new(19);
    for rules in ["kayles", "dawson", "grundy", "octal:0.123", "octal:0.75", "octal:4.7", "subtract:1,3,4"] {
        let (mut known, mut by_quotient) = (HashMap::new(), 0);
        for _ in 0..12 {
            let mut piles = Vec::new();
            while piles.iter().sum::<u64>() < 33 {
                piles.push(1 + rng.below(14) as u64);
            }
            let game = Game::new(&piles, Play::Misere, rules.parse().unwrap()).unwrap();
            let solution = solve(&game).unwrap();
            assert_eq!(
                solution.outcome == Outcome::Win,
                mover_wins(&game, &game.start(), &mut known),
                "{game}"
            );
            by_quotient += usize::from(solution.explanation.contains("quotient"));
        }
        assert!(by_quotient > 0, "{rules}");
    }
}

#[test]
fn misere_play_takes_piles_of_any_size_where_the_quotient_has_a_period() {
    let desk = Desk::new();
    for (game, outcome) in [
        ("kayles --piles 56", "win"),
        ("kayles --piles 25,27,30", "win"),
        ("subtract:1,2,3 --piles 1000000001", "loss"),
    ] {
        assert_eq!(desk.json(&format!("solve --rules {game}"))["outcome"], outcome, "{game}");
    }
    let huge = desk.json("solve --rules kayles --piles 1000000000000");
    assert_eq!((&huge["outcome"], &huge["complete"]), (&json!("win"), &json!(false)));
    assert_eq!(desk.json("eval optimal --rules kayles --piles 100,101,102 --sample 200")["accuracy"], 1.0);
    assert_eq!(desk.json("verify random --rules kayles --piles 100,101,102")["verdict"], "refuted");
}

#[test]
fn a_table_gives_a_proved_monoid_whose_rule_plays_perfectly_on_a_far_larger_board() {
    let desk = Desk::new();
    for (game, episodes, expected, larger) in [
        ("--rules nim --piles 4x7 --play normal", 330, json!([8, 1, 7, true]), "40x7"),
        ("--rules nim --piles 4x7", 330, json!([10, 2, 7, true]), "40x7"),
        ("--rules octal:0.123 --piles 8,8,9,9,9,9,9,10,11,12", 360_000, json!([20, 5, 12, true]), "100x12"),
    ] {
        train_table(&desk, game, episodes);
        assert_eq!(
            headline(&desk.json("explain run --monoid --out rule.json --plot table.svg")),
            expected,
            "{game}"
        );
        assert_eq!(
            desk.json(&format!("eval rule:rule.json --piles {larger} --sample 300"))["accuracy"],
            1.0,
            "{game}"
        );
        desk.refuse("eval rule:rule.json --piles 13", &["no element for a pile of 13"]);
    }
}

#[test]
fn a_table_that_has_not_finished_learning_is_not_called_proved() {
    let desk = Desk::new();
    for episodes in [0, 8, 16] {
        train_table(&desk, "--rules nim --piles 4x7", episodes);
        let explained = desk.json("explain run --monoid");
        assert_ne!(explained["monoid"]["proved"], true, "{episodes}");
        assert_eq!(explained["found"], explained["monoid"].is_object());
    }
    train_table(&desk, "--rules nim --piles 4x7", 1_000);
    let replay = desk.json("explain run --monoid --replay order.svg")["replay"].take();
    let moments = replay.as_array().unwrap();
    assert!(moments.iter().all(|moment| moment["proved"] == false || moment["learned_accuracy"] == 1.0));
    assert_eq!((&moments[0]["order"], &moments.last().unwrap()["order"]), (&json!(0), &json!(10)));
}

#[test]
fn a_board_with_too_little_evidence_gets_a_smaller_monoid_and_a_board_that_has_more() {
    let desk = Desk::new();
    train_table(&desk, "--rules nim --piles 1,3,5,7", 1_000);
    let explained = desk.json("explain run --monoid");
    let reached = explained["monoid"]["largest_pile"].as_u64().unwrap();
    assert!(reached < 7);
    train_table(
        &desk,
        &format!("--rules nim --piles {}", explained["next_board"].to_string().trim_matches(['[', ']'])),
        5_000,
    );
    assert!(desk.json("explain run --monoid")["monoid"]["largest_pile"].as_u64().unwrap() > reached);
}

#[test]
fn a_saved_monoid_opens_and_a_damaged_one_is_refused() {
    let desk = Desk::new();
    let mut rule: Value =
        serde_json::from_slice(&std::fs::read(project("tests/fixtures/rule-v2.json")).unwrap()).unwrap();
    desk.write("rule.json", rule.to_string());
    assert_eq!(desk.json("eval rule:rule.json --piles 6x7")["accuracy"], 1.0);
    desk.refuse("eval rule:rule.json --rules notakto", &["mean something else"]);
    rule["monoid"]["table"][1][1] = json!(10);
    desk.write("rule.json", rule.to_string());
    desk.refuse("eval rule:rule.json", &["table"]);
}
