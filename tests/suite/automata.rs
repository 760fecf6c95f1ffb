//! Automata that are read from brains, against the published laws.

use games::rng::Rng;
use nim_arena::*;
use serde_json::json;

use crate::support::Desk;

/// Whether `a` is the whole part of `(b - a)` times the golden ratio, which is the root of x² = x + 1.
fn is_wythoff_pair(one: u64, other: u64) -> bool {
    let (a, gap) = (i128::from(one.min(other)), i128::from(one.abs_diff(other)));
    let side = |x: i128| x * x - x * gap - gap * gap;
    side(a) <= 0 && side(a + 1) > 0 && (gap > 0 || a == 0)
}

#[test]
fn the_rule_from_a_small_table_of_wythoffs_game_wins_at_any_size() {
    let desk = Desk::new();
    desk.succeed("train --rules wythoff --play normal --piles 40,40 --out run");
    let found = desk.json("explain run --automaton --out rule.json --walnut law.txt --plot law.svg");
    let fields = ["numeration", "proved", "counterexample"].map(|field| &found["automaton"][field]);
    assert_eq!(json!(fields), json!(["fibonacci", true, null]));
    assert!(desk.text("law.txt").starts_with("msd_fib msd_fib\n"));
    assert!(desk.text("law.svg").contains("Fibonacci"));
    assert!(desk.succeed("explain run").0.contains("is right for two piles of any size"));

    let (mut rng, name) = (Rng::new(1), format!("rule:{}", desk.path("rule.json").display()));
    let game = |piles: &[u64]| Game::new(piles, Play::Normal, "wythoff".parse().unwrap()).unwrap();
    let mut agent = load_agent(&name, &game(&[i64::MAX as u64; 2])).unwrap();
    let near = |rng: &mut Rng| (5 * 10_usize.pow(17) + rng.below(10_usize.pow(18))) as u64;
    let drawn = Vec::from_iter((0..1000).map(|_| [near(&mut rng), near(&mut rng)]));
    for [one, other] in drawn.into_iter().chain([[i64::MAX as u64, i64::MAX as u64 - 1]]) {
        assert!(!is_wythoff_pair(one, other));
        let start = game(&[one, other]).start();
        let left = start.after(agent.choose(&game(&[one, other]), &start, &mut rng).unwrap());
        let pile = |place| left.piles().get(place).copied().unwrap_or(0);
        let (high, low) = (pile(0), pile(1));
        assert!(is_wythoff_pair(high, low), "{start} to {left}");
        let keeps_a_pile = [high, low].iter().any(|pile| [one, other].contains(pile));
        assert!(high + low < one + other && (keeps_a_pile || high - low == one.abs_diff(other)));
    }
}

#[test]
fn a_board_that_is_too_small_gives_a_true_counterexample_and_a_larger_board() {
    let desk = Desk::new();
    desk.succeed("train --rules wythoff --play normal --piles 6,6 --out run");
    let found = desk.json("explain run --automaton");
    assert_eq!(found["automaton"]["proved"], false);
    let [one, other]: [u64; 2] =
        serde_json::from_value(found["automaton"]["counterexample"].clone()).unwrap();
    let truth = if is_wythoff_pair(one, other) { "which is lost" } else { "which is won" };
    assert!(found["summary"][0].as_str().unwrap().contains(truth), "{found}");
    assert!(found["next_board"][0].as_u64().unwrap() > one.max(other));
}

#[test]
fn a_game_that_no_automaton_can_state_is_refused_in_plain_words() {
    let desk = Desk::new();
    desk.succeed("train --rules kayles --piles 6 --out kayles");
    desk.refuse("explain kayles --automaton", &["does not apply", "splits"]);
    desk.succeed("train --piles 7x1 --out many");
    desk.refuse("explain many --automaton", &["up to 6 piles"]);
    desk.succeed("train --rules subtract:squares --play normal --piles 12 --out squares");
    assert_ne!(desk.json("explain squares --automaton")["automaton"]["proved"], true);
}
