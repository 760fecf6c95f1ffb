//! What a network's training promises, on boards small enough to train in a moment.

use super::tests::{config, extended, trained};
use crate::brain::Brain;
use agents::learners::held_out::HeldOut;
use agents::learners::net::NetLearner;
use agents::learners::net::optimizer::revive_idle_units;
use agents::net::{Network, Pass, Tensor};
use games::Position;
use games::rng::Rng;
use games::testing::{children, reachable};

const ALONE: &str = "training.learner=net ensemble.mcts=0 ensemble.minimax=0 game.piles=3,4,5 net.width=16 \
                     net.batch=32 training.round_size=16 measure.games=1 measure.thresholds=[]";

fn learner(brain: &Brain) -> &NetLearner {
    brain.learner.downcast().unwrap()
}

#[test]
fn a_run_extended_from_the_middle_of_a_round_equals_a_straight_one() {
    for variant in [
        "net.replay=50 training.starts=curriculum net.consistency=0.5",
        "net.targets=results net.architecture=mlp",
        "net.head=value net.architecture=complex training.starts=hunt training.held_out=0.2 net.repeat_errors_after=1",
        "net.head=value net.architecture=digits training.starts=hunt game.piles=1,3,...,19 ensemble.minimax=0.3 minimax.depth=1",
        "ensemble.mcts=0.4 ensemble.minimax=0.3 mcts.simulations=10 minimax.depth=2 minimax.cutoff=table",
    ] {
        let straight = trained(&format!("{ALONE} {variant} training.episodes=203"));
        let brain = extended(&format!("{ALONE} {variant}"), &["13", "16", "100", "203"]);
        let (a, b) = (learner(&brain), learner(&straight));
        assert_eq!(
            (a.network.weights(), &a.moments, &a.replay),
            (b.network.weights(), &b.moments, &b.replay)
        );
        assert_eq!(
            (a.progress, brain.totals, &brain.history),
            (b.progress, straight.totals, &straight.history)
        );
        assert!(a.progress.steps > 0);
    }
}

#[test]
fn held_out_positions_are_never_trained_on_and_are_scored_by_themselves() {
    let brain = trained(&format!(
        "{ALONE} game.play=normal training.held_out=0.4 net.reuse=0.5 training.episodes=600"
    ));
    let (game, held_out) = (brain.config.game(), HeldOut::new(&brain.config).unwrap());
    assert!(learner(&brain).replay.len() < 8_192, "the buffer must still hold every sample");
    let (mut right, mut scored) = (0, 0);
    let is_lost = |position: &Position| position.piles().iter().fold(0, |sum, pile| sum ^ pile) == 0;
    for position in reachable(game).iter().filter(|position| !game.is_over(position)) {
        let was_trained_on = learner(&brain).replay.iter().any(|sample| sample.position == *position);
        assert_eq!(was_trained_on, !held_out.contains(position), "{position}");
        if !was_trained_on && !is_lost(position) {
            let scores = brain.learner.values().scores(game, position);
            let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap();
            (right, scored) = (right + u32::from(is_lost(&children(game, position)[best])), scored + 1);
        }
    }
    assert!((10..30).contains(&scored));
    assert_eq!(brain.history.last().unwrap().held_out_accuracy, Some(f64::from(right) / f64::from(scored)));
}

#[test]
fn the_curriculum_waits_for_the_network_and_opens_no_position_early() {
    let base = format!("{ALONE} training.starts=curriculum training.episodes=96");
    let most_sticks =
        |brain: &Brain| learner(brain).replay.iter().map(|sample| sample.position.sticks()).max();
    let hasty = trained(&format!("{base} net.consistency=0"));
    assert_eq!((learner(&hasty).progress.level, most_sticks(&hasty)), (6, Some(6)));
    let never_ready = trained(&format!("{base} net.reuse=0"));
    assert_eq!((learner(&never_ready).progress.level, most_sticks(&never_ready)), (0, Some(1)));
}

#[test]
fn contradictions_are_counted_as_their_definition_says_and_none_means_perfect_play() {
    let mut counts = Vec::new();
    for episodes in [0, 3_000] {
        let brain = trained(&format!(
            "{ALONE} net.head=value training.starts=hunt measure.every=3000 training.episodes={episodes}"
        ));
        let (game, values, last) =
            (brain.config.game(), brain.learner.values(), brain.history.last().unwrap());
        let looks_won = |at: &Position| {
            if game.is_over(at) { game.play().end_value() > 0 } else { values.value_of(at) > 0.0 }
        };
        let contradicts =
            |at: &&Position| !game.is_over(at) && looks_won(at) == children(game, at).iter().all(looks_won);
        let count = reachable(game).iter().filter(contradicts).count() as u64;
        assert_eq!((last.contradictions, last.learned_accuracy == 1.0), (Some(count), count == 0));
        counts.push(count);
    }
    assert!(counts[0] > 0 && counts[1] == 0, "{counts:?}");
}

#[test]
fn with_game_results_as_targets_the_winners_positions_are_worth_one() {
    for (play, last) in [("normal", 1.0), ("misere", -1.0)] {
        let brain = trained(&format!(
            "{ALONE} net.targets=results game.play={play} training.starts=initial training.episodes=1"
        ));
        let values: Vec<f32> = learner(&brain).replay.iter().rev().map(|sample| sample.value).collect();
        assert!(values.len() >= 3 && values[0] == last && values.windows(2).all(|pair| pair[0] == -pair[1]));
    }
}

#[test]
fn what_minimax_proves_replaces_the_networks_own_backup_only_if_it_teaches() {
    let base =
        format!("{ALONE} ensemble.minimax=1 minimax.depth=20 training.starts=initial training.episodes=1");
    let first = |settings: &str| learner(&trained(settings)).replay[0].clone();
    let (taught, game) = (first(&base), config(&base).game().clone());
    let winning =
        children(&game, &game.start()).iter().position(|to| *to == Position::new(&[1, 4, 5])).unwrap();
    assert!(taught.value == 1.0 && taught.policy[winning] > 0.99);
    assert!(first(&format!("{base} ensemble.teach=false")).policy[winning] < 0.5);
}

#[test]
fn revival_renews_an_idle_unit_and_leaves_every_value_as_it_was() {
    let config = config(ALONE);
    let mut network = Network::clone(&learner(&Brain::untrained(&config).unwrap()).network);
    network.edit(|shape, weights| {
        weights[shape.range(Tensor::Value)].fill(0.05);
        weights[shape.range(Tensor::Value).start + 3] = 0.0;
    });
    let before = network.clone();
    revive_idle_units(&mut network, &[1.0; 16], &mut Rng::new(9));
    let changed =
        (0..before.weights().len()).filter(|&place| before.weights()[place] != network.weights()[place]);
    assert_eq!(Vec::from_iter(changed), [3, 19, 35, 51, 67]);
    for position in reachable(config.game()) {
        assert_eq!(
            before.value(&position, &mut Pass::default()),
            network.value(&position, &mut Pass::default())
        );
    }
}
