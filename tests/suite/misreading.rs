//! What is typed is read as it was meant, or refused with the true cause.

use serde_json::json;

use crate::support::Desk;

#[test]
fn dots_must_fit_every_term_before_them() {
    let desk = Desk::new();
    for terms in ["2,3,5,7,...,23", "1,2,3,5,8,...,89", "1,4,5,6,...,9", "3,1,2,4,...,16", "1,4,9,...,49"] {
        desk.refuse(&format!("solve --rules subtract:{terms}"), &["not clear"]);
        desk.refuse(&format!("solve --piles {terms}"), &["not clear"]);
    }
    let piles = |typed: &str| desk.json(&format!("solve --piles {typed}"))["game"]["piles"].take();
    assert_eq!(piles("1,2,...,4,10,20,...,40,7"), json!([1, 2, 3, 4, 10, 20, 30, 40, 7]));
    assert_eq!(piles("1,2,4,...,16,20,...,28"), json!([1, 2, 4, 8, 16, 20, 24, 28]));
}

#[test]
fn the_named_sets_give_the_published_lost_piles_and_claim_no_period() {
    let desk = Desk::new();
    // OEIS A030193, A025043 and A001581.
    for (set, lost) in [
        ("squares", &[0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44, 52, 57][..]),
        ("Primes", &[0, 1, 9, 10, 25, 34, 35, 49, 55]),
        ("fibonacci", &[0, 4, 10, 14, 20, 24, 30, 36, 40, 46, 50, 56, 60]),
    ] {
        let found = desk.json(&format!("grundy --rules subtract:{set} --upto 60"));
        assert_eq!(Vec::from_iter((0..=60).filter(|&pile| found["values"][pile] == 0)), lost);
        assert!(desk.json(&format!("grundy --rules subtract:{set} --upto 5000"))["period"].is_null());
        desk.refuse(&format!("solve --rules subtract:{set} --piles 100001"), &["100,000"]);
        desk.succeed(&format!("train --rules subtract:{set} --piles 9,34 --force"));
        assert_eq!(desk.json("verify runs/default")["verdict"], "proved");
    }
}

#[test]
fn crams_rows_may_be_parted_or_framed_by_bars() {
    let desk = Desk::new();
    for rows in ["..|..|..", "../../..", "|..|..|..|"] {
        assert_eq!(desk.json(&format!("solve --rules cram --play normal --position {rows}"))["nim_value"], 1);
    }
}

#[test]
fn a_game_file_may_have_keys_of_its_own_but_no_misspelt_features() {
    let desk = Desk::new();
    let file = |key: &str| {
        let header = json!({ "game": "g", "start": ["a"], "author": "me" });
        format!("{header}\n{}", json!({ "state": "a", "options": [[]], key: [1] }))
    };
    desk.write("g.jsonl", file("notes"));
    assert_eq!(desk.json("solve --rules file:g.jsonl --play normal")["outcome"], "win");
    desk.write("g.jsonl", file("feature"));
    desk.refuse("solve --rules file:g.jsonl", &["line 2", "features"]);
}

#[test]
fn a_game_whose_states_double_is_solved_and_is_refused_before_it_is_played() {
    let desk = Desk::new();
    let doubling = (1..16).map(|state| json!({ "state": state, "options": [[state - 1, state - 1]] }));
    let lines =
        [json!({ "start": [15] }), json!({ "state": 0, "options": [[]] })].into_iter().chain(doubling);
    desk.write("g.jsonl", String::from_iter(lines.map(|line| format!("{line}\n"))));
    let game = "--rules file:g.jsonl --play normal";
    assert_eq!(desk.json(&format!("solve {game}"))["nim_value"], 1);
    for command in
        ["eval random", "verify random", "battle random mcts", "train", "dataset --sample 9 --out d.csv"]
    {
        desk.refuse(&format!("{command} {game}"), &["32,768 parts", "1,000"]);
    }
}

#[test]
fn a_refusal_for_size_advises_only_what_works() {
    let desk = Desk::new();
    desk.refuse("battle optimal random --rules cram --piles 9x9", &["smaller board", "mcts"]);
    desk.succeed("battle mcts:simulations=1 random --rules cram --piles 9x9 --games 1");
    desk.refuse("train --config net-moore --rules cram --piles 8x8", &["too many to list", "smaller board"]);
}
