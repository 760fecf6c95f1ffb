//! `tournament`, its shards and its records.

use serde_json::{Value, json};

use crate::support::{Desk, number, project, wait_until};

const FIELD: &str = "random optimal minimax:depth=2 mcts:simulations=20 --piles 2,3,5 --games 20";

fn standing<'a>(results: &'a Value, agent: &str) -> &'a Value {
    results["standings"].as_array().unwrap().iter().find(|standing| standing["agent"] == agent).unwrap()
}

fn records(desk: &Desk, folder: &str) -> Vec<Value> {
    let files = std::fs::read_dir(desk.path(folder).join("runs")).unwrap();
    files.map(|file| serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap()).collect()
}

#[test]
fn the_standings_add_up_and_put_exact_accuracy_beside_each_rating() {
    let desk = Desk::new();
    let results = desk.json(&format!("tournament {FIELD} --out t"));
    assert_eq!(
        (&results["standings"][0]["agent"], &results["standings"][3]["agent"]),
        (&json!("optimal"), &json!("random"))
    );
    assert_eq!(standing(&results, "optimal")["converted"], 1.0);
    for (own, standing) in results["standings"].as_array().unwrap().iter().enumerate() {
        let agent = standing["agent"].as_str().unwrap();
        assert_eq!(standing["accuracy"], desk.json(&format!("eval {agent} --piles 2,3,5"))["accuracy"]);
        let wins = |own: usize, other: usize| number(&results["cross_table"][own][other]);
        let others = || (0..4).filter(|&other| other != own);
        assert!(others().all(|other| wins(own, other) + wins(other, own) == 20.0));
        assert_eq!(
            (number(&standing["wins"]), &standing["games"]),
            (others().map(|other| wins(own, other)).sum(), &json!(60))
        );
    }
    assert_eq!(desk.text("t/pairings.csv").lines().count(), 13);
    assert!(desk.read("t/ratings.png").starts_with(b"\x89PNG"));
}

#[test]
fn each_opening_is_started_by_both_agents_and_conversions_match_a_recount() {
    let desk = Desk::new();
    let results = desk.json("tournament optimal optimal --games 9 --out even");
    assert_eq!(results["cross_table"], json!([[null, 5], [5, null]]));
    assert_eq!(standing(&results, "optimal (2)")["elo"], 0.0);

    let results = desk.json("tournament random optimal --play normal --games 200 --out t");
    let record = records(&desk, "t").into_iter().find(|record| record["pairing"].is_object()).unwrap();
    let games = record["pairing"]["games"].as_array().unwrap();
    assert!(
        games
            .chunks(2)
            .all(|pair| pair[0]["opening"] == pair[1]["opening"] && pair[0]["starter"] != pair[1]["starter"])
    );
    assert!(games.iter().filter(|game| game["opening"] != games[0]["opening"]).count() > 100);
    let (mut chances, mut converted) = (0.0, 0.0);
    for game in games {
        let (mut piles, mut had_win): (Vec<u64>, _) =
            (serde_json::from_value(game["opening"].clone()).unwrap(), false);
        // Side 1 is `random`, the later name.
        for (step, mover) in game["moves"].as_array().unwrap().iter().zip(game["starter"].as_u64().unwrap()..)
        {
            had_win |= mover % 2 == 1 && piles.iter().fold(0, |sum, pile| sum ^ pile) != 0;
            piles[number(&step[0]) as usize] -= step[1].as_u64().unwrap();
        }
        assert_eq!(piles, [0; 4]);
        (chances, converted) = (chances + f64::from(u8::from(had_win)), converted + number(&game["winner"]));
    }
    assert_eq!(number(&standing(&results, "random")["converted"]), converted / chances);
}

#[test]
fn a_clean_sweep_has_a_finite_rating() {
    let desk = Desk::new();
    let results =
        desk.json("tournament optimal random --piles 900,800,700,600,500,400,300,200 --games 6 --seed 2");
    assert_eq!(results["standings"][0]["wins"], 6);
    let best = &results["standings"][0];
    assert!((100.0..1000.0).contains(&number(&best["elo"])) && number(&best["interval"][1]) < 5000.0);
}

#[test]
fn threads_order_shards_and_a_kill_change_no_result() {
    let desk = Desk::new();
    let whole = desk.json(&format!("tournament {FIELD} --out whole --threads 1"));
    let turned = desk.json(
        "tournament mcts:simulations=20 minimax:depth=2 optimal random --piles 2,3,5 --games 20 --threads 3",
    );
    assert_eq!(turned["cross_table"], whole["cross_table"]);
    desk.succeed(&format!("tournament {FIELD} --out parts --shard 0/2"));
    let missing = desk.json("report parts")["missing"].clone();
    assert_eq!((missing.as_array().unwrap().len(), &missing[0]["agents"]), (5, &json!(["optimal"])));
    assert!(desk.text("parts/tables.md").contains("INCOMPLETE"));
    desk.succeed(&format!("tournament {FIELD} --out parts --shard 1/2"));
    desk.succeed("report parts");
    assert!(desk.read("parts/summary.json") == desk.read("whole/summary.json"));

    let slow = "tournament random optimal mcts minimax mcts:simulations=300 --piles 2,3,5 --games 200";
    let mut child = desk.command(&format!("{slow} --out killed")).spawn().unwrap();
    wait_until(|| std::fs::read_dir(desk.path("killed/runs")).is_ok_and(|files| files.count() > 6));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!desk.succeed(&format!("{slow} --out killed")).1.contains("of which 15 are"));
    desk.succeed(&format!("{slow} --out straight"));
    assert!(desk.read("killed/summary.json") == desk.read("straight/summary.json"));
}

#[test]
fn a_folder_stands_for_its_brains_and_a_changed_brain_plays_again() {
    let desk = Desk::new();
    for (name, episodes) in [("a", 0), ("deep/b", 20), ("deep/c", 300)] {
        desk.succeed(&format!("train --piles 2,3,4 --set training.episodes={episodes} --out runs/{name}"));
    }
    let results = desk.json("tournament optimal q:runs --gauntlet");
    assert_eq!(results["game"]["piles"], json!([2, 3, 4]));
    assert_eq!(
        (&standing(&results, "optimal")["games"], &standing(&results, "q:runs/a/brain.zip")["games"]),
        (&json!(120), &json!(40))
    );
    assert_eq!(standing(&results, "q:runs/deep/c/brain.zip")["accuracy"], 1.0);
    assert_eq!(desk.json("battle q:runs/a/ OPTIMAL --replay tournaments/default")["games"], 40);
    assert!(
        desk.succeed("tournament old.zip runs/a --games 2 --out mixed").1.contains("has values for only")
    );
    desk.succeed("train --out runs/a --resume --set training.episodes=9");
    assert!(desk.succeed("tournament optimal q:runs --gauntlet").1.contains("of which 2 are"));
}

#[test]
fn battle_replays_the_recorded_games_from_either_side_even_in_a_format_one_folder() {
    let desk = Desk::new();
    let results = desk.json("tournament random optimal --rules kayles --piles 5,6 --games 30 --out t");
    let wins = ["random", "optimal"].map(|agent| standing(&results, agent)["wins"].clone());
    assert_eq!(desk.json("battle random optimal --replay t")["wins"], json!(wins));
    assert_eq!(desk.json("battle optimal random --replay t")["wins"], json!([wins[1], wins[0]]));
    let shown = desk.succeed("battle optimal random --replay t --watch --games 30").0;
    assert_eq!(json!(shown.matches("optimal wins.").count()), wins[1]);
    assert!(shown.contains("splits it into"));

    desk.copy_folder(&project("tests/fixtures/tournament-v1"), "old");
    assert_eq!(desk.json("report old")["missing"], json!([]));
    assert_eq!(desk.json("battle random optimal --replay old")["games"], 4);
    assert!(
        desk.succeed("tournament random optimal --piles 3,4,5 --games 4 --out old")
            .1
            .contains("of which 0 are")
    );
}

#[test]
fn bad_tournaments_are_refused_and_other_work_is_left_alone() {
    let desk = Desk::new();
    desk.succeed("tournament random optimal --out t");
    desk.succeed("train --set training.episodes=1 --out run");
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.refuse("tournament random", &["2 to 500"]);
    desk.refuse("tournament random empty", &["no brain"]);
    desk.refuse("tournament random optimal --games 4000000000", &["fewer games"]);
    desk.refuse("tournament random optimal --out run", &["other work"]);
    desk.refuse("tournament random optimal --piles 1", &["winning"]);
    desk.refuse("train --out t", &["a tournament"]);
    desk.refuse("battle random optimla --replay t", &["did you mean `optimal`"]);
    desk.refuse("battle random optimal --replay run", &["tournament.json"]);
    desk.write("t/tournament.json", desk.text("t/tournament.json").replace("version\": 1", "version\": 2"));
    desk.refuse("tournament random optimal --out t", &["upgrade"]);
}

#[test]
fn an_anchor_shifts_the_ratings_and_replays_no_game() {
    let desk = Desk::new();
    let centred = desk.json(&format!("tournament {FIELD} --out t"));
    assert!(centred["anchor"].is_null());
    let (shown, progress) = desk.succeed(&format!("tournament {FIELD} --out t --anchor RANDOM"));
    assert!(progress.contains("of which 0 are") && shown.contains("Elo 0 is random"));
    assert!(desk.text("t/ratings.svg").contains("Elo from random"));
    let anchored = desk.json("report t");
    let anchor = standing(&anchored, "random");
    assert_eq!(
        json!([anchored["anchor"], anchor["elo"], anchor["interval"]]),
        json!(["random", 0.0, [0.0, 0.0]])
    );
    let elo = |results: &Value, agent: &str| number(&standing(results, agent)["elo"]);
    for agent in ["optimal", "minimax:depth=2", "mcts:simulations=20"] {
        assert!((elo(&anchored, agent) - (elo(&centred, agent) - elo(&centred, "random"))).abs() < 1e-9);
    }
    // The gap between two agents has one interval, from whichever of them it is measured.
    let turned = desk.json(&format!("tournament {FIELD} --out t --anchor optimal"));
    let low = number(&standing(&turned, "random")["interval"][0]);
    assert!((low + number(&standing(&anchored, "optimal")["interval"][1])).abs() < 1e-9);

    for shard in 0..2 {
        desk.succeed(&format!("tournament {FIELD} --out parts --anchor random --shard {shard}/2"));
    }
    assert_eq!(desk.json("report parts")["standings"], anchored["standings"]);
    assert_eq!(
        desk.json("tournament q:old.zip random --games 2 --anchor q:./old.zip")["anchor"],
        "q:old.zip"
    );
    desk.refuse(
        &format!("tournament {FIELD} --anchor randon"),
        &["anchor", "did you mean `random`", "`optimal`"],
    );
}

#[test]
fn a_studys_kept_brains_play_under_their_variants_names() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "seeds = 2\n[base]\ngame.piles = [2, 3, 4]\nensemble.mcts = 0\nensemble.minimax = 0\n\
         [variants]\nshort = { training.episodes = 5 }\nlong = { training.episodes = 400 }\n\
         [grid]\ngame.play = [\"misere\", \"normal\"]\n",
    );
    desk.succeed("study --config s.toml --out s");
    desk.refuse("tournament s", &["--keep-brains"]);
    desk.refuse("tournament random optimal --best", &["--best", "study"]);
    desk.succeed("study --config s.toml --out s --keep-brains");
    let names = |results: &Value| {
        let standings = results["standings"].as_array().unwrap().iter();
        Vec::from_iter(standings.map(|standing| standing["agent"].as_str().unwrap().to_owned()))
    };
    let all = names(&desk.json("tournament s/ --games 2 --out all"));
    assert_eq!((all.len(), all.iter().filter(|name| name.starts_with("short")).count()), (8, 4));

    let warnings = desk.succeed("tournament q:s random --best --play normal --anchor random --out best").1;
    assert!(warnings.contains("q:s: 2 of its 4 brains learned nim on [2,3,4], misère"), "{warnings}");
    let results = desk.json("report best");
    let best = names(&results);
    assert!(best.len() == 5 && best[0].starts_with("q:long") && best[0].contains("normal"), "{best:?}");
    assert_eq!(results["standings"][0]["accuracy"], 1.0);
    let shown = desk.succeed(&format!("battle {} random --watch --replay best", best[0].replace(' ', "~"))).0;
    assert!(shown.contains(&format!("{} takes", best[0])));

    desk.copy_folder(&desk.path("s"), "again");
    let twice = names(&desk.json("tournament s again --best --games 2 --out twice"));
    assert_eq!(twice.iter().filter(|name| name.starts_with("again/")).count(), 4);
}
