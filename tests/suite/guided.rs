//! Searches that read what was learned and teach what they find, and the other update rules.

use crate::support::{Desk, number, project};

const TABLE_ONLY: &str = "--set ensemble.mcts=0 --set ensemble.minimax=0";

fn desk_with_configs() -> Desk {
    let desk = Desk::new();
    desk.copy_folder(&project("configs"), "configs");
    desk
}

fn accuracy(desk: &Desk, agent_and_flags: &str) -> f64 {
    number(&desk.json(&format!("eval {agent_and_flags}"))["accuracy"])
}

#[test]
fn guided_searches_improve_on_a_half_learned_table_in_any_game_and_keep_a_perfect_one_perfect() {
    let desk = desk_with_configs();
    for game in [
        "--piles 1,3,5,7,9",
        "--piles 2,4,6,9 --play normal --set q.table=state-action",
        "--rules kayles --piles 7,8",
    ] {
        desk.succeed(&format!("train {TABLE_ONLY} {game} --set training.episodes=150 --force --out half"));
        let [table, guided] = ["q:half", "guided:half"].map(|agent| accuracy(&desk, agent));
        assert!(1.0 - guided < 0.6 * (1.0 - table), "{game}: {table} {guided}");
        for part in ["ensemble.q=0,ensemble.mcts=0", "ensemble.q=0,ensemble.minimax=0"] {
            assert!(accuracy(&desk, &format!("guided:half:{part}")) <= guided + 1e-9, "{game} {part}");
        }
        desk.succeed(&format!("train --config configs/seven-piles.toml {game} --force --out whole"));
        assert_eq!(accuracy(&desk, "guided:whole"), 1.0, "{game}");
    }
}

#[test]
fn learning_from_the_tree_saves_episodes_for_both_layouts_and_for_a_network() {
    let desk = desk_with_configs();
    let net =
        "--set training.learner=net --play normal --piles 3,4,5 --set net.reuse=1 --set training.episodes=64";
    for flags in [
        "",
        "--set q.table=state-action",
        "--set mcts.backup=mean --set mcts.simulations=400 --set mcts.proofs=false",
        net,
    ] {
        let [without, with] = [false, true].map(|teaches| {
            let base = "train --force --set training.episodes=48 --set ensemble.share_proofs=false --set q.learning_rate=1 \
                        --set mcts.simulations=50 --set mcts.exploration=0 --set mcts.backup=max --set minimax.depth=3 \
                        --set training.epsilon_start=0 --set training.round_size=8";
            let piles = if flags.contains("--piles") { "" } else { "--piles 1,3,5,7,9" };
            number(&desk.json(&format!("{base} {piles} {flags} --set ensemble.teach_backups={teaches}"))["learned_accuracy"])
        });
        assert!(with > without + 0.1, "{flags}: {without} {with}");
    }
}

#[test]
fn every_new_way_to_learn_gives_one_brain_on_any_threads_and_through_a_resume() {
    let desk = desk_with_configs();
    let algorithms = ["sarsa", "expected-sarsa", "double-q", "monte-carlo"].map(|name| {
        format!("{TABLE_ONLY} --set q.algorithm={name} --set q.lambda=0.5 --set training.round_size=20")
    });
    let guided = [
        "",
        "--set q.algorithm=double-q --set q.table=state-action --set training.opponent=learner",
        "--set mcts.leaves=playout",
        "--set training.learner=net --set net.reuse=0.2 --set mcts.simulations=8",
    ];
    for flags in
        algorithms.into_iter().chain(guided.map(|flags| format!("--config configs/guided.toml {flags}")))
    {
        let train = |episodes: u32, more: &str| {
            desk.succeed(&format!("train --piles 2,4,7 {flags} --set training.episodes={episodes} {more}"));
        };
        train(45, "--force --out straight --threads 1");
        train(13, "--force --out paused --threads 3");
        train(45, "--resume --out paused --threads 2");
        assert!(desk.read("straight/brain.zip") == desk.read("paused/brain.zip"), "{flags}");
    }
}

#[test]
fn each_update_rule_learns_a_small_board_and_no_two_learn_the_same_values() {
    let mut learned = Vec::new();
    for (algorithm, lambda) in [
        ("q-learning", 0.0),
        ("q-learning", 0.5),
        ("sarsa", 0.0),
        ("sarsa", 0.5),
        ("expected-sarsa", 0.0),
        ("double-q", 0.0),
        ("monte-carlo", 0.0),
    ] {
        let mut config = nim_arena::Config::default();
        for (key, value) in [
            ("game.piles", "2,3,4"),
            ("ensemble.mcts", "0"),
            ("ensemble.minimax", "0"),
            ("q.algorithm", algorithm),
            ("q.lambda", &lambda.to_string()),
        ] {
            config.set(key, value).unwrap();
        }
        let brain = nim_arena::train(&config).unwrap();
        let values = Vec::from_iter(brain.values());
        assert!(
            brain.history().last().unwrap().learned_accuracy == 1.0 && !learned.contains(&values),
            "{algorithm} {lambda}"
        );
        learned.push(values);
    }
}

#[test]
fn settings_in_a_brains_name_play_as_if_it_had_been_trained_with_them() {
    let desk = Desk::new();
    let settings = ["mcts.leaves=learned", "mcts.simulations=7", "minimax.depth=2"];
    desk.succeed("train --piles 3,4,5 --set training.episodes=0 --out plain");
    desk.succeed(&format!(
        "train --piles 3,4,5 --set training.episodes=0 --out set --set {}",
        settings.join(" --set ")
    ));
    let moves = |agent: &str| desk.json(&format!("analyze {agent}"))["moves"].clone();
    let named = format!("plain:{}", settings.join(","));
    assert!(moves(&named) == moves("set") && moves("plain") != moves("set"));
    let standings =
        &desk.json(&format!("tournament plain {named} adaptive:guided:plain --games 2"))["standings"];
    assert_eq!(standings.as_array().unwrap().len(), 3);
    desk.succeed(&format!(
        "train --piles 3,4,5 --set training.episodes=5 --set training.opponent={named} --out against"
    ));
    desk.refuse("eval plain:q.discount=0.5", &["q.discount", "after training"]);
    desk.refuse("eval plain:ensemble.q=0,ensemble.mcts=0,ensemble.minimax=0", &["sum to 0"]);
    desk.refuse("eval q:plain:mcts.simulations=5", &["takes no settings"]);
    desk.refuse("eval mcts:leaves=learned", &["guided:PATH.zip"]);
}
