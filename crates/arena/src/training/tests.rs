//! Self-play against a plain Q-learner on hash maps, and the promises about determinism.

use std::collections::HashMap;

use super::costs::Costs;
use super::launch;
use super::summary::Summary;
use super::trainer::Trainer;
use crate::brain::Brain;
use crate::score::accuracy::EvalOptions;
use crate::score::evaluation::evaluate;
use agents::config::Config;
use agents::learners::table::TableLearner;
use agents::table::TableLayout;
use agents::values::ValueFunction;
use games::parallel::Stop;
use games::rng::{Purpose, Rng};
use games::testing::{children, reachable};
use games::{Play, Position};

const TABLE_ONLY: &str = "ensemble.mcts=0 ensemble.minimax=0";

/// With no shared proofs, unless the settings start with `default`.
pub(super) fn config(settings: &str) -> Config {
    let (mut config, settings) = match settings.strip_prefix("default") {
        Some(rest) => (Config::default(), rest),
        None => (Config::implied(), settings),
    };
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        config.set(key, value).unwrap();
    }
    config
}

pub(super) fn trained(settings: &str) -> Brain {
    let mut trainer =
        Trainer::resume(Brain::untrained(&config(settings)).unwrap(), Costs::from_start(), None).unwrap();
    trainer.finish(&Stop::default()).unwrap();
    trainer.brain
}

/// A run that ends, and is extended, at each of `stops`.
pub(super) fn extended(settings: &str, stops: &[&str]) -> Brain {
    let mut brain = trained(&format!("{settings} training.episodes=0"));
    for episodes in stops {
        let mut longer = brain.config.clone();
        longer.set("training.episodes", episodes).unwrap();
        let mut trainer =
            Trainer::resume(launch::continued(brain, longer).unwrap(), Costs::default(), None).unwrap();
        trainer.finish(&Stop::default()).unwrap();
        brain = trainer.brain;
    }
    brain
}

fn tabular(brain: &Brain) -> &TableLearner {
    brain.learner.downcast().unwrap()
}

pub(super) fn bits(brain: &Brain) -> Vec<u32> {
    tabular(brain).table.values().iter().map(|value| value.to_bits()).collect()
}

/// By position moved from, which an afterstate table leaves out, and position moved to.
type PlainTable = HashMap<(Option<Position>, Position), f32>;

fn plain_q_learning(config: &Config) -> PlainTable {
    let (game, settings) = (config.game(), config);
    let afterstate = settings.q.table == TableLayout::Afterstate;
    let key = |from: &Position, to: &Position| ((!afterstate).then(|| from.clone()), to.clone());
    let learn = |value: f32, target: f32| value + settings.q.learning_rate as f32 * (target - value);
    let (positions, mut table, mut frozen) = (reachable(game), PlainTable::new(), PlainTable::new());
    for episode in 0..settings.training.episodes.unwrap() {
        if episode % config.round_size() == 0 {
            frozen = table.clone();
        }
        let q = |from: &Position, to: &Position| frozen.get(&key(from, to)).copied().unwrap_or(0.0);
        let mut rng = Rng::stream(settings.seed, Purpose::Episode, episode);
        let epsilon =
            libm::pow(settings.training.epsilon_decay, episode as f64).max(settings.training.epsilon_floor);
        let mut draws = std::iter::repeat_with(|| positions[rng.below(positions.len())].clone());
        let mut line = vec![draws.find(|position| !game.is_over(position)).unwrap()];
        while let Some(at) = line.last().filter(|at| !game.is_over(at)) {
            let next = children(game, at);
            let best = next.iter().map(|to| q(at, to)).fold(f32::MIN, f32::max);
            let greedy: Vec<usize> = (0..next.len()).filter(|&number| q(at, &next[number]) == best).collect();
            let number = if rng.unit() < epsilon { rng.below(next.len()) } else { rng.pick(&greedy) };
            line.push(next[number].clone());
        }
        let mut update = |key, target| {
            let value = table.entry(key).or_insert(0.0);
            *value = learn(*value, target);
        };
        let mut target = if game.play() == Play::Normal { 1.0 } else { -1.0 };
        for pair in line.windows(2).rev() {
            let (from, played) = (&pair[0], &pair[1]);
            update(key(from, played), target);
            let value = |to: &Position| if to == played { learn(q(from, to), target) } else { q(from, to) };
            target = -(settings.q.discount as f32)
                * children(game, from).iter().map(value).fold(f32::MIN, f32::max);
        }
        if afterstate {
            update((None, line[0].clone()), target);
        }
    }
    table
}

#[test]
fn self_play_learns_exactly_what_a_plain_q_learner_does() {
    for variant in [
        "",
        "q.table=state-action",
        "game.play=normal training.round_size=1",
        "training.round_size=300",
        "game.rules=kayles",
        "game.rules=subtract:2,3 q.table=state-action",
    ] {
        let brain = trained(&format!("{TABLE_ONLY} game.piles=2,3,5 training.episodes=700 {variant}"));
        let (game, plain) = (brain.config.game(), plain_q_learning(&brain.config));
        assert_eq!(tabular(&brain).table.seen(), plain.len() as u64, "{variant}");
        for from in reachable(game) {
            let value = |to: Position| {
                plain.get(&(None, to.clone())).or(plain.get(&(Some(from.clone()), to))).copied()
            };
            let expected: Vec<f32> =
                children(game, &from).into_iter().map(|to| value(to).unwrap_or(0.0)).collect();
            assert_eq!(tabular(&brain).table.scores(game, &from), expected, "{variant} at {from}");
        }
    }
}

#[test]
fn the_quick_scoring_in_training_equals_a_full_evaluation() {
    for variant in ["", "q.table=state-action", "game.piles=2,2,9,30", "training.learner=net net.reuse=0.1"] {
        let brain = trained(&format!("{TABLE_ONLY} training.episodes=150 {variant}"));
        let full = evaluate(&*brain.learned_agent(), brain.config.game(), &EvalOptions::default()).unwrap();
        assert!(full.accuracy < 1.0);
        assert_eq!(brain.history.last().unwrap().learned_accuracy, full.accuracy, "{variant}");
    }
}

#[test]
fn how_often_it_is_measured_never_changes_what_is_learned() {
    let base = "training.episodes=100 mcts.simulations=20";
    let usual = trained(base);
    let often =
        trained(&format!("{base} measure.every=3 measure.games=2 measure.sample=5 measure.thresholds=[]"));
    assert_eq!((bits(&usual), usual.totals), (bits(&often), often.totals));
}

#[test]
fn a_run_extended_from_the_middle_of_a_round_equals_a_straight_one() {
    for variant in [
        "mcts.simulations=20",
        TABLE_ONLY,
        "mcts.simulations=5 training.starts=curriculum",
        "mcts.simulations=5 ensemble.learn_weights=true training.opponent=learner:q.learning_rate=1",
    ] {
        let straight = trained(&format!("{variant} training.episodes=203"));
        let brain = extended(variant, &["13", "14", "100", "203"]);
        assert_eq!((bits(&brain), brain.totals), (bits(&straight), straight.totals), "{variant}");
        assert_eq!(
            (&brain.history, &tabular(&brain).undo),
            (&straight.history, &tabular(&straight).undo),
            "{variant}"
        );
    }
}

#[test]
fn a_threshold_is_dated_to_the_first_check_that_reaches_it() {
    let every_round =
        trained(&format!("{TABLE_ONLY} training.episodes=500 measure.every=8 measure.thresholds=[]"));
    let expected = every_round.history.iter().find(|row| row.learned_accuracy >= 0.8).unwrap().episodes;
    let brain =
        trained(&format!("{TABLE_ONLY} training.episodes=500 measure.every=500 measure.thresholds=[0.8]"));
    assert_eq!(Summary::of(&brain, &Costs::default()).unwrap().thresholds[0].episodes, Some(expected));
}

#[test]
fn one_pass_of_the_curriculum_learns_lopsided_boards_perfectly() {
    let forty_twos = vec!["2"; 40].join(",");
    for piles in ["1000", "20,60", &forty_twos, "1,3,5,7,9"] {
        let base = format!("{TABLE_ONLY} q.learning_rate=1 training.starts=curriculum game.piles={piles}");
        let episodes = config(&base).game().size().positions - 1.0;
        let brain = trained(&format!("{base} training.episodes={episodes}"));
        assert_eq!(brain.history.last().unwrap().learned_accuracy, 1.0, "{piles}");
    }
}

#[test]
fn teaching_moves_only_proved_entries_toward_the_truth() {
    let base = "ensemble.mcts=0 minimax.depth=20 training.epsilon_start=0 training.starts=initial q.learning_rate=1 \
                q.table=state-action game.piles=3,4,5 training.episodes=1";
    let (taught, untaught) = (trained(base), trained(&format!("{base} ensemble.teach=false")));
    let game = taught.config.game();
    let truth = |to: &Position| if *to == Position::new(&[1, 4, 5]) { 1.0 } else { -1.0 };
    assert_eq!(
        tabular(&taught).table.scores(game, &game.start()),
        children(game, &game.start()).iter().map(truth).collect::<Vec<_>>()
    );
    assert_eq!(tabular(&untaught).table.seen(), untaught.totals.moves);
}

#[test]
fn every_setting_survives_a_round_trip_through_toml() {
    let original =
        config("game.play=Misère q.table=State_Action measure.every=1e3 seed=9223372036854775807").resolved();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("c.toml"), original.to_toml()).unwrap();
    assert_eq!(Config::from_file(folder.path().join("c.toml")).unwrap(), original);
}

#[test]
fn a_turn_in_which_no_episode_is_played_adds_no_measurement() {
    let stopped = Stop::default();
    stopped.raise();
    for learner in ["table", "net"] {
        let settings = format!("{TABLE_ONLY} training.learner={learner} training.episodes=200");
        let untrained = Brain::untrained(&config(&settings)).unwrap();
        let mut trainer = Trainer::resume(untrained, Costs::from_start(), None).unwrap();
        while trainer.step(&Stop::default()).unwrap() {
            let _ = trainer.step(&stopped);
        }
        let rows = |brain: &Brain| Vec::from_iter(brain.history.iter().map(|row| row.episodes));
        assert_eq!(rows(&trainer.brain), rows(&trained(&settings)), "{learner}");
    }
}
