//! The default ensemble and its relatives against brute force, and the end of a run.

use super::tests::{bits, config, extended, trained};
use crate::brain::Brain;
use crate::score::accuracy::EvalOptions;
use crate::score::evaluation::evaluate;
use crate::training::train;
use crate::verify::report::Verdict;
use crate::verify::{VerifyOptions, verify};
use games::parallel;
use games::testing::{mover_wins, random_games};

/// Budgets too small to solve these boards, so that episodes are played and MCTS is run.
const SMALL: &str = "minimax.nodes=10 mcts.simulations=10 measure.sample=1 measure.games=1";
const PROVERS: [&str; 11] = [
    "",
    "ensemble.mcts=0 ensemble.minimax=0",
    "ensemble.mcts=0",
    "ensemble.minimax=0",
    "ensemble.minimax=0 mcts.backup=max",
    "minimax.depth=2 mcts.transpositions=true",
    "q.table=state-action",
    "q.algorithm=sarsa",
    "q.algorithm=double-q q.table=state-action",
    "training.starts=random",
    "training.opponent=learner",
];

fn assert_proofs_are_true(brain: &Brain) {
    let (game, values) = (brain.config.game(), brain.learner.values());
    for id in values.index().ids() {
        let (position, proof) = (values.index().position(id), values.proofs().unwrap().get(id));
        assert!(proof == 0 || (proof > 0) == mover_wins(game, &position), "{game} at {position}");
        assert!(proof == 0 || game.is_over(&position) || values.own_value(id) == f32::from(proof));
    }
}

#[test]
fn every_kind_of_prover_proves_only_what_is_true_and_ends_perfect() {
    let games = random_games(44)
        .into_iter()
        .filter(|game| !game.is_over(&game.start()) && game.size().moves < 10_000.0);
    for (seed, (game, variant)) in games.zip(PROVERS.into_iter().cycle()).enumerate() {
        let mut config = config(&format!("default {SMALL} {variant} seed={seed}"));
        config.game = game;
        // A board on which the mover never wins has no accuracy, and is refused.
        let Ok(brain) = train(&config) else { continue };
        assert_eq!(brain.converged(), Some(true), "{variant} on {}", config.game);
        assert_proofs_are_true(&brain);
        let verdict = verify(&*brain.agent(), &config.game, &VerifyOptions::default()).unwrap().verdict;
        assert_eq!(verdict, Verdict::Proved, "{variant} on {}", config.game);
        config.training.episodes = Some(brain.episodes() / 3);
        let early = train(&config).unwrap();
        assert_eq!(early.converged(), Some(false));
        assert_proofs_are_true(&early);
    }
}

#[test]
fn pauses_within_rounds_and_the_thread_count_change_nothing() {
    for variant in PROVERS {
        let settings = format!("default {SMALL} game.piles=3,5,7,9,11 {variant}");
        let whole = parallel::pool(1).unwrap().install(|| trained(&settings));
        let paused =
            parallel::pool(3).unwrap().install(|| extended(&settings, &["37", "101", "102", "auto"]));
        assert_eq!(
            (bits(&whole), whole.totals, &whole.history),
            (bits(&paused), paused.totals, &paused.history)
        );
    }
}

#[test]
fn a_board_with_no_move_graph_is_proved_alike_on_any_number_of_threads() {
    let settings =
        "default game.piles=300,400 measure.sample=1 measure.games=1 measure.every=1e6 measure.thresholds=[]";
    let [one, three] = [1, 3].map(|threads| parallel::pool(threads).unwrap().install(|| trained(settings)));
    assert!(one.config.game.built_index().graph().is_none() && bits(&one) == bits(&three));
    assert_eq!((one.totals, one.history.last().unwrap().learned_accuracy), (three.totals, 1.0));
}

#[test]
fn the_whole_agent_is_never_behind_a_part() {
    for learner in ["table", "net"] {
        for episodes in [0, 16, 64, 256] {
            let brain = trained(&format!(
                "default game.piles=1,3,5,7,9 minimax.nodes=200 measure.sample=1 measure.games=1 \
                 training.learner={learner} training.episodes={episodes}"
            ));
            let accuracy = |weights: [f64; 3]| {
                let mut part = brain.clone();
                let ensemble = &mut part.config.ensemble;
                [ensemble.q, ensemble.mcts, ensemble.minimax] = weights;
                evaluate(&*part.agent(), brain.config.game(), &EvalOptions::default()).unwrap().accuracy
            };
            let parts = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(accuracy);
            let whole = accuracy([0.3, 0.4, 0.3]);
            assert!(
                parts.iter().all(|&part| whole >= part - 0.02),
                "{learner} {episodes}: {whole} {parts:?}"
            );
        }
    }
}

#[test]
fn a_learner_with_no_proofs_converges_just_when_it_is_perfect() {
    for variant in
        ["q.algorithm=sarsa", "q.algorithm=monte-carlo", "training.starts=random", "training.learner=net"]
    {
        let settings = format!("default ensemble.mcts=0 ensemble.minimax=0 game.piles=2,3,4 {variant}");
        let brain = trained(&settings);
        assert!(brain.learner.values().proofs().is_none() && brain.converged() == Some(true), "{variant}");
        for episodes in [0, 8, 40, 200, brain.episodes()] {
            let early = trained(&format!("{settings} training.episodes={episodes}"));
            assert_eq!(
                early.converged(),
                Some(early.history.last().unwrap().learned_accuracy == 1.0),
                "{variant}"
            );
        }
    }
}

#[test]
fn a_run_that_cannot_converge_ends_and_says_so() {
    for (variant, words) in [
        ("ensemble.q=0", "no vote"),
        ("ensemble.mcts=0 ensemble.minimax=0 training.starts=random q.discount=0", "stopped gaining"),
    ] {
        let brain = trained(&format!("default {variant}"));
        let verdict = super::convergence::verdict(&brain).unwrap();
        assert!(verdict.starts_with("Not converged") && verdict.contains(words), "{verdict}");
    }
}

#[test]
fn no_proof_of_a_held_out_position_is_kept() {
    let brain = trained("default game.piles=1,3,5,7,9 training.held_out=0.3");
    let held_out = agents::learners::held_out::HeldOut::new(&brain.config).unwrap();
    assert_eq!(brain.converged(), Some(true));
    assert!(brain.values().all(|(position, value)| value.is_none() == held_out.contains(&position)));
}

#[test]
fn a_discount_keeps_its_sign_through_a_long_game() {
    let brain = trained(
        "default ensemble.mcts=0 ensemble.minimax=0 game.rules=subtract:1,2 game.piles=400 q.discount=0.5 \
         training.starts=random measure.games=1",
    );
    assert_eq!(brain.history.last().unwrap().learned_accuracy, 1.0);
}

#[test]
fn proofs_carry_over_to_a_larger_board_of_the_same_game_and_to_no_other_game() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("source.zip");
    let small = trained("default game.piles=2,3,4");
    small.save(&source).unwrap();
    for (play, inherited) in [("misere", small.learner.values().index().len()), ("normal", 0)] {
        let settings =
            format!("default game.piles=3,4,6 game.play={play} training.from={}", source.display());
        let untrained = train(&config(&format!("{settings} training.episodes=0"))).unwrap();
        let values = untrained.learner.values();
        assert_eq!(values.index().len() - values.proofs().unwrap().open_count(), inherited);
        let brain = train(&config(&settings)).unwrap();
        assert_proofs_are_true(&brain);
        assert_eq!(brain.history.last().unwrap().learned_accuracy, 1.0);
        let game = brain.config.game();
        let away = evaluate(&*small.agent(), game, &EvalOptions::default()).unwrap();
        assert!(play == "normal" || away.accuracy == 1.0);
    }
}
