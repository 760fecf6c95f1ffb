//! `dataset`, and `solve` on many positions.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Desk, number};

fn rows(desk: &Desk, name: &str) -> Vec<Value> {
    desk.text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_whole_dataset_has_each_position_once_as_solve_gives_it() {
    let desk = Desk::new();
    // Counted by hand, with the finished positions.
    for (rules, piles, positions) in
        [("--play normal", "3,1,2", 14), ("--rules kayles", "4", 7), ("--rules grundy", "6", 8)]
    {
        assert_eq!(
            desk.json(&format!("dataset {rules} --piles {piles} --out d.jsonl"))["positions"],
            positions
        );
        desk.succeed(&format!("dataset {rules} --piles {piles} --out d.csv"));
        let [of_lines, of_sheet] =
            ["d.jsonl", "d.csv"].map(|file| desk.json(&format!("solve {file} {rules}")));
        assert_eq!(of_lines, of_sheet);
        for (row, in_list) in rows(&desk, "d.jsonl").iter().zip(of_lines["solutions"].as_array().unwrap()) {
            let alone = desk.json(&format!("solve {rules} --piles {}", row["piles"]));
            for field in ["outcome", "winning_moves"] {
                assert!(row[field] == alone[field] && in_list[field] == alone[field], "{row}");
            }
        }
    }
}

#[test]
fn a_sample_is_distinct_and_seeded_and_a_position_keeps_its_side_of_the_split() {
    let desk = Desk::new();
    let sides = |name: &str| {
        BTreeMap::from_iter(
            rows(&desk, name).iter().map(|row| (row["piles"].to_string(), row["split"].clone())),
        )
    };
    let whole = desk.json("dataset --piles 1,3,...,9 --out all.jsonl --test-share 0.25");
    assert!((0.2..0.3).contains(&(whole["test"].as_f64().unwrap() / whole["positions"].as_f64().unwrap())));
    desk.succeed("dataset --piles 1,3,...,9 --out some.jsonl --test-share 0.25 --sample 300");
    let (all, some) = (sides("all.jsonl"), sides("some.jsonl"));
    assert!(some.len() == 300 && some.iter().all(|(piles, side)| all[piles] == *side));
    for threads in [1, 3] {
        desk.succeed(&format!(
            "dataset --piles 1,3,...,63 --sample 500 --out {threads}.jsonl --threads {threads}"
        ));
    }
    assert!(desk.read("1.jsonl") == desk.read("3.jsonl") && sides("1.jsonl").len() == 500);
    assert_eq!(desk.json("dataset --piles 2,2 --sample 500 --out all.csv")["positions"], 6);
}

#[test]
fn a_dataset_that_cannot_be_written_is_refused_and_replaces_nothing() {
    let desk = Desk::new();
    desk.write("mine.csv", "a,b");
    desk.refuse("dataset --out mine.csv", &["did not write"]);
    desk.refuse("dataset --out d.txt", &[".csv"]);
    desk.refuse("dataset --out d.csv --piles 1,3,...,31", &["sample"]);
    desk.refuse("dataset --out d.csv --test-share 20", &["0 to 1"]);
    assert!(desk.text("mine.csv") == "a,b" && !desk.path("d.csv").exists());
}

#[test]
fn a_list_of_positions_reads_the_same_however_it_was_saved() {
    let desk = Desk::new();
    let outcomes = |solved: Value| {
        Vec::from_iter(solved["solutions"].as_array().unwrap().iter().map(|one| one["outcome"].clone()))
    };
    let piped = desk.run_with_input("solve - --json", "1 2 3\n3,4,5\n1").stdout;
    let expected = [json!("loss"), json!("win"), json!("loss")];
    assert_eq!(outcomes(serde_json::from_slice(&piped).unwrap()), expected);
    let utf_16 = "\u{FEFF}1\t2\t3\r\n3\t4\t5\r\n1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [
        "\u{FEFF}# mine\r\n[1, 2, 3]\r\n\r\n(3;4;5)\r\n1,,\r\n,,\r\n".into(),
        "name;Pile 1;Pile 2;Pile 3\na;1;2;3\nb;3;4;5\nc;1;;".into(),
        ",0,1,2\n0,1,2,3\n1,3,4,5\n2,1.0,,\nTotal,5,6,8".into(),
        "name,pile_0,pile_1,pile_2\na,1,2,3\nb,3,4,5\nc,1,0,0\nTOTAL,5,6,8".into(),
        "[[1, 2, 3],\n [3, 4, 5], [1]]".into(),
        r#"[{"piles": [1, 2, 3]}, {"piles": [3, 4, 5]}, {"piles": [1]}]"#.into(),
        "piles\n1,2,3\n\"3,4,5\"\n1".into(),
        utf_16,
    ] {
        let list: Vec<u8> = list;
        desk.write("list", list);
        assert_eq!(outcomes(desk.json("solve list")), expected);
    }
    desk.write("list", "1,2\nthree\n");
    desk.refuse("solve list", &["line 2", "`three`"]);
    desk.write("list", "[(1, 2), (3, 4)]");
    desk.refuse("solve list", &["several positions"]);
    desk.write("list", "0,1,2\n3,4,5\n");
    desk.refuse("solve list", &["line 1", "pandas"]);
}

#[test]
fn a_dataset_is_read_as_its_own_game_and_as_no_other() {
    let desk = Desk::new();
    for (game, name) in [
        ("--piles 2,3,4", "nim.csv"),
        ("--rules cram --piles 3x3", "cram.jsonl"),
        ("--rules subtract:1,3 --piles 5,6", "take.csv"),
    ] {
        let written = desk.json(&format!("dataset {game} --play normal --test-share 0.4 --out {name}"));
        let solved = desk.json(&format!("solve {name}"));
        let wins = solved["solutions"].as_array().unwrap().iter().filter(|one| one["outcome"] == "win");
        assert_eq!(
            (&solved["play"], wins.count() as f64),
            (&json!("normal"), number(&written["wins"])),
            "{name}"
        );
        let whole = desk.json(&format!("eval random {game} --play normal"));
        let listed = desk.json(&format!("eval random --positions {name}"));
        let splits = listed["splits"].as_array().unwrap();
        let total = |figure: fn(&Value) -> f64| splits.iter().map(figure).sum::<f64>();
        assert_eq!(
            (&listed["game"], total(|split| number(&split["positions"]))),
            (&whole["game"], number(&whole["positions"]))
        );
        let right = total(|split| number(&split["positions"]) * number(&split["accuracy"]));
        assert!((right / number(&whole["positions"]) - number(&whole["accuracy"])).abs() < 1e-9);
        assert_eq!((&splits[0]["split"], &splits[0]["accuracy"]), (&json!("test"), &listed["accuracy"]));
        desk.refuse(&format!("solve {name} --play misere"), &["normal play"]);
        desk.refuse(&format!("eval random --positions {name} --rules kayles"), &["not of kayles"]);
    }
}

#[test]
fn a_dataset_that_names_no_game_is_refused_where_its_rows_contradict_the_one_given() {
    let desk = Desk::new();
    for (game, wrong) in [("--piles 2,3,4 --play normal", "--piles 2,3,4"), ("--rules cram --piles 3x3", "")]
    {
        desk.succeed(&format!("dataset {game} --out named.jsonl"));
        let unnamed = rows(&desk, "named.jsonl").into_iter().map(|mut row| {
            row.as_object_mut().unwrap().retain(|key, _| !["play", "rules", "board"].contains(&&**key));
            // Such a dataset gave the hashes of a position's texts as its piles.
            row.as_object_mut().unwrap().entry("piles").or_insert(json!([1u64 << 62]));
            format!("{row}\n")
        });
        desk.write("old.jsonl", String::from_iter(unnamed));
        assert_eq!(desk.json(&format!("eval optimal --positions old.jsonl {game}"))["accuracy"], 1.0);
        desk.refuse(&format!("eval optimal --positions old.jsonl {wrong}"), &["another game"]);
        desk.refuse("solve old.jsonl", &["another game"]);
    }
}

#[test]
fn a_position_that_is_in_both_splits_is_no_test() {
    let desk = Desk::new();
    desk.write("rows.csv", "piles,split\n2,train\n2,test\n3,Test\n");
    let splits = desk.json("eval random --positions rows.csv")["splits"].take();
    assert!((number(&splits[0]["accuracy"]) - 1.0 / 3.0).abs() < 1e-9 && splits[1]["accuracy"] == 0.5);
}

#[test]
fn a_sprouts_database_is_read_with_its_nimbers_and_they_are_checked() {
    let desk = Desk::new();
    for (header, flags) in [("[Positions+Nimber]\r\n", ""), ("", "--rules sprouts")] {
        desk.write("db", format!("{header}0.AB|AB 2\r\n0*3 1\r\n0.0.}}]! 0\r\n"));
        let solved = desk.json(&format!("solve db {flags}"));
        let values = Vec::from_iter(
            solved["solutions"].as_array().unwrap().iter().map(|one| number(&one["nim_value"])),
        );
        assert_eq!((values, &solved["solutions"][0]["position"]), (vec![2.0, 1.0, 0.0], &json!("0.AB|AB")));
        desk.write("db", format!("{header}0*3 1\n0.AB|AB 3\n"));
        desk.refuse(&format!("solve db {flags}"), &["nimber 3, which is 2"]);
    }
    desk.refuse("solve --rules sprouts --position 0.AB|AB~2", &["nimber"]);
}
