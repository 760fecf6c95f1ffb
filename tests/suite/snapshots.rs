//! `train --snapshots`, and the tournaments that rate them.

use serde_json::json;

use crate::support::{Desk, number, wait_until};

const TRAIN: &str = "train --piles 2,3,4 --set mcts.simulations=10 --set measure.games=4";

/// The episodes of a run's snapshots, in order.
fn kept(desk: &Desk, run: &str) -> Vec<u64> {
    let files = std::fs::read_dir(desk.path(run).join("snapshots")).into_iter().flatten();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut episodes = Vec::from_iter(
        names.filter_map(|name| name.strip_prefix("episode-")?.strip_suffix(".zip")?.parse().ok()),
    );
    episodes.sort_unstable();
    episodes
}

fn snapshot(desk: &Desk, run: &str, episodes: u64) -> Vec<u8> {
    desk.read(&format!("{run}/snapshots/episode-{episodes}.zip"))
}

#[test]
fn a_snapshot_is_the_brain_of_a_run_that_ended_there_and_changes_no_later_one() {
    let desk = Desk::new();
    for settings in [
        "--set ensemble.learn_weights=true",
        "--rules kayles --play normal --set training.opponent=learner",
        "--set training.learner=net --set net.width=8 --set net.simulations=4 --set net.batch=16",
    ] {
        let train = |flags: &str| desk.succeed(&format!("{TRAIN} {settings} --force {flags}")).1;
        // 37 falls inside a round, and on no measurement.
        assert!(
            train("--set training.episodes=90 --snapshots every:37 --out a").contains("to take: 4, about")
        );
        assert_eq!(kept(&desk, "a"), [0, 37, 74, 90]);
        for episodes in [0, 74, 90] {
            train(&format!("--set training.episodes={episodes} --out b --threads 1"));
            assert!(snapshot(&desk, "a", episodes) == desk.read("b/brain.zip"), "{settings} at {episodes}");
        }
        assert!(desk.read("a/brain.zip") == desk.read("b/brain.zip") && !desk.path("b/snapshots").exists());
    }
}

#[test]
fn an_extended_run_keeps_its_spacing_and_a_replaced_run_leaves_no_snapshot() {
    let desk = Desk::new();
    desk.succeed(&format!("{TRAIN} --set training.episodes=40 --snapshots 2 --out a"));
    let summary = desk.json("train --out a --resume --set training.episodes=70");
    assert_eq!((kept(&desk, "a"), &summary["snapshots"]), (vec![0, 20, 40, 60, 70], &json!("a/snapshots")));
    desk.succeed("train --out a --resume --set training.episodes=90 --snapshots none");
    desk.succeed("train --out a --resume --set training.episodes=110");
    assert_eq!(kept(&desk, "a"), [0, 20, 40, 60, 70]);

    desk.refuse(
        "train --out a --force --set training.opponent=a/snapshots/episode-20.zip",
        &["own opponent"],
    );
    desk.refuse("train --out a --force --set training.episodes=2000 --snapshots every:1", &["limit of 400"]);
    let first = snapshot(&desk, "a", 20);
    desk.succeed(&format!(
        "{TRAIN} --set training.episodes=25 --snapshots Measured --seed 2 --out a --force"
    ));
    assert!(
        kept(&desk, "a") == [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25]
            && snapshot(&desk, "a", 20) != first
    );
    desk.succeed(&format!("{TRAIN} --set training.episodes=5 --out a --force"));
    assert!(!desk.path("a/snapshots").exists());
}

#[test]
fn a_killed_run_resumes_to_the_same_snapshots_and_drops_those_past_its_end() {
    let desk = Desk::new();
    let train = format!("{TRAIN} --snapshots measured --set training.checkpoint_seconds=1e6");
    let mut child =
        desk.command(&format!("{train} --set training.episodes=1e9 --out killed")).spawn().unwrap();
    wait_until(|| kept(&desk, "killed").contains(&150));
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.succeed("train --out killed --resume --set training.episodes=60");
    desk.succeed(&format!("{train} --set training.episodes=60 --out straight"));
    assert_eq!(kept(&desk, "killed")[10..], [10, 12, 15, 20, 25, 30, 40, 50, 60]);
    for episodes in kept(&desk, "killed") {
        assert!(snapshot(&desk, "killed", episodes) == snapshot(&desk, "straight", episodes));
    }
}

#[test]
fn bad_requests_are_refused_before_any_file_is_touched() {
    let desk = Desk::new();
    for request in ["often", "every:0", "1.5", "every:-3"] {
        desk.refuse(&format!("train --snapshots {request}"), &["every:500"]);
    }
    desk.refuse(
        "train --piles 1,3,...,19 --snapshots every:6 --set training.episodes=2000 --set q.table=state-action",
        &["335 snapshots", "GiB", "fewer"],
    );
    assert!(!desk.path("runs").exists());
    std::fs::create_dir_all(desk.path("mine/snapshots")).unwrap();
    desk.write("mine/snapshots/episode-5.zip", "mine");
    desk.refuse("train --out mine --snapshots 2 --force", &["episode-5.zip", "move it"]);
    desk.succeed(&format!("{TRAIN} --set training.episodes=5 --out mine --force"));
    assert_eq!(desk.text("mine/snapshots/episode-5.zip"), "mine");
}

#[test]
fn a_tournament_rates_snapshots_by_episode() {
    let desk = Desk::new();
    desk.succeed(&format!("{TRAIN} --set training.episodes=300 --snapshots every:75 --out runs/a"));
    let results = desk.json("tournament q:runs/a/snapshots/ optimal --anchor q:runs/a@0 --out t");
    let standings = results["standings"].as_array().unwrap();
    let at = |episodes: u64| standings.iter().find(|standing| standing["episodes"] == episodes).unwrap();
    assert_eq!((&at(0)["elo"], &at(75)["agent"]), (&json!(0.0), &json!("q:runs/a@75")));
    assert_eq!(at(75)["accuracy"], desk.json("eval q:runs/a/snapshots/episode-75.zip")["accuracy"]);
    assert!(number(&at(300)["interval"][0]) > 0.0);
    let tables = desk.text("t/tables.md");
    let rows = tables.split_once("The snapshots of").unwrap().1.lines();
    let episodes = rows.filter_map(|row| row.split('|').nth(1)?.trim().parse::<u64>().ok());
    assert_eq!(Vec::from_iter(episodes), [0, 75, 150, 225, 300]);
    assert!(desk.text("t/rating-by-episodes.svg").contains("Elo from q:runs/a@0"));
    assert_eq!(desk.json("battle q:runs/a@75 optimal --replay t")["games"], 40);

    let warnings = desk.succeed("tournament q:runs/a/snapshots --play normal --games 2 --out other").1;
    assert!(warnings.contains("5 of its 5 brains") && warnings.matches("warning").count() == 2, "{warnings}");
    // A folder of runs stands for their last brains alone.
    assert_eq!(desk.json("tournament q:runs optimal --out t")["standings"].as_array().unwrap().len(), 2);
    assert!(!desk.path("t/rating-by-episodes.svg").exists());
}

#[test]
fn a_run_that_ends_by_itself_spreads_its_snapshots_to_its_end() {
    let desk = Desk::new();
    let end = desk.json("train --piles 1,3,5,7,9 --snapshots 4 --out a")["episodes"].as_u64().unwrap();
    assert_eq!(kept(&desk, "a"), [0, 1, 2, 3, 4].map(|quarter| end.min(quarter * end.div_ceil(4))));
    assert!(snapshot(&desk, "a", end) == desk.read("a/brain.zip"));
}
