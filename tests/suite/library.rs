//! The library does what the command line does.

use nim_arena::{
    Agent, Brain, Config, Decision, Existing, Game, Position, Result, Rng, Study, Tournament, Training,
    explain, grundy_values, load_agent, train, train_in_folder,
};

use crate::support::{Desk, number};

/// Plays the first legal move or the last.
#[derive(Clone)]
struct Extreme {
    takes_most: bool,
}

impl Agent for Extreme {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let mut scores = vec![0.0; game.moves(position)?.len()];
        *if self.takes_most { scores.first_mut() } else { scores.last_mut() }.unwrap() = 1.0;
        Decision::from_scores(scores, rng)
    }
}

fn short_config() -> Config {
    let mut config = Config::default();
    config.set("game.piles", "3,4,5").and_then(|()| config.set("training.episodes", "300")).unwrap();
    config
}

#[test]
fn a_run_in_a_folder_and_its_rule_equal_those_of_the_command_line() {
    let desk = Desk::new();
    let brain = train_in_folder(&short_config(), desk.path("library"), Existing::Refuse).unwrap();
    desk.succeed("train --piles 3,4,5 --set training.episodes=300 --out program");
    let explanation = explain(&brain, 1).unwrap();
    explanation.save_rule(desk.path("library/rule.json")).unwrap();
    let printed = desk.json("explain program --out program/rule.json");
    assert_eq!(explanation.accuracy(), printed["marks"]["accuracy"].as_f64());
    for name in ["brain.zip", "config.toml", "accuracy.svg", "rule.json"] {
        assert!(desk.read(&format!("library/{name}")) == desk.read(&format!("program/{name}")), "{name}");
    }
    assert!(train_in_folder(&short_config(), desk.path("library"), Existing::Refuse).is_err());
}

#[test]
fn a_study_fills_the_folder_that_the_command_line_would() {
    let desk = Desk::new();
    desk.write("s.toml", "[base]\ngame.piles = [2, 3, 4]\n[grid]\nq.learning_rate = [0.1, 1]");
    let mut study = Study::from_file(desk.path("s.toml")).unwrap();
    study.set("training.episodes", "10").and_then(|()| study.set_seeds(&[4, 5])).unwrap();
    assert!(study.set("q.learning_rate", "0.5").is_err() && study.set_seeds(&[1, 1]).is_err());
    let report = study.run(desk.path("s")).unwrap();
    let (_, progress) = desk.succeed("study --config s.toml --set training.episodes=10 --seeds 4..5 --out s");
    assert!(progress.contains("4 runs, of which 0 are still to do") && report.missing.is_empty());
    let summary: serde_json::Value = serde_json::from_slice(&desk.read("s/summary.json")).unwrap();
    let printed = &summary["cells"][1]["metrics"]["learned_accuracy"]["value"];
    assert_eq!(report.cells[1].estimates["learned_accuracy"].value, Some(number(printed)));
    assert_eq!(report.cells[1].config.get("q.learning_rate").unwrap(), "1.0");
}

#[test]
fn ones_own_agent_enters_a_tournament_and_is_played_again_when_it_changes() {
    let desk = Desk::new();
    let accuracy = |takes_most| {
        let mut tournament = Tournament::default();
        tournament.game = Some(Game::new(&[3], "normal".parse().unwrap(), "nim".parse().unwrap()).unwrap());
        tournament
            .enter("random")
            .and_then(|()| tournament.enter_agent("mine", Box::new(Extreme { takes_most })))
            .unwrap();
        let standings = tournament.run(desk.path("t")).unwrap().standings;
        standings.into_iter().find(|standing| standing.agent == "mine").unwrap().accuracy
    };
    // Taking the whole pile always wins. Taking one stick wins only from a pile of one.
    assert_eq!(accuracy(true), Some(1.0));
    assert!((accuracy(false).unwrap() - 1.0 / 3.0).abs() < 1e-12);
    assert_eq!(desk.json("report t")["missing"], serde_json::json!([]));
}

#[test]
fn ones_own_agent_is_a_training_opponent_just_as_a_named_one_is() {
    let (desk, mut named, mut own) = (Desk::new(), short_config(), short_config());
    named.set("training.opponent", "random").unwrap();
    own.set_opponent("mine", load_agent("random", named.game()).unwrap()).unwrap();
    own.set("training.episodes", "100").unwrap();
    train_in_folder(&own, desk.path("run"), Existing::Refuse).unwrap();
    let refusal = Training::resume(Brain::load(desk.path("run")).unwrap(), 300).err().unwrap();
    assert!(refusal.to_string().contains("set_opponent"), "{refusal}");
    own.set("training.episodes", "300").unwrap();
    let resumed = train_in_folder(&own, desk.path("run"), Existing::Resume).unwrap();
    assert!(resumed.values().eq(train(&named).unwrap().values()));
}

#[test]
fn every_key_reads_back_in_a_form_that_sets_it() {
    let (config, mut copy) = (short_config(), Config::default());
    for (section, table) in config.to_toml().parse::<toml::Table>().unwrap() {
        for key in table.as_table().into_iter().flatten().map(|(name, _)| format!("{section}.{name}")) {
            copy.set(&key, &config.get(&key).unwrap()).unwrap();
        }
    }
    assert_eq!(copy, config);
    assert!(config.get("q.alpha").unwrap_err().to_string().contains("q.learning_rate"));
    copy.set("game.rules", "0.77").unwrap();
    assert_eq!(*copy.game().rules(), "kayles".parse().unwrap());
}

#[test]
fn the_grundy_values_of_kayles_are_the_published_ones() {
    let kayles = grundy_values(&"kayles".parse().unwrap(), 200).unwrap();
    assert_eq!(kayles.values[..13], [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4]);
    assert_eq!((kayles.period, kayles.preperiod), (Some(12), Some(71)));
}

#[test]
fn every_letter_of_a_latin_1_file_is_read_as_itself() {
    let desk = Desk::new();
    for byte in 0xC0..=0xFF {
        desk.write("c.toml", [b"training.from = 'mis".as_slice(), &[byte], b"re'"].concat());
        let read = Config::from_file(desk.path("c.toml")).unwrap().get("training.from").unwrap();
        assert_eq!(read, format!("mis{}re", char::from(byte)));
    }
}
