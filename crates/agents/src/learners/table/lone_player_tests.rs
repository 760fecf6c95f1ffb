//! The quick loop against the general one.

use super::state::TableLearner;
use crate::config::Config;
use crate::learners::conditions::Conditions;
use crate::learners::learner::Learner;
use games::parallel::Stop;

/// Weights on trial send the episodes through the general loop, and change nothing where no search votes.
fn learned_bits(config: &Config, weights: Option<[f64; 3]>) -> Vec<u32> {
    let mut learner = TableLearner::untrained(config).unwrap();
    let (mut play, mut done) = (learner.self_play(config).unwrap(), 0);
    let goal = config.training.episodes.unwrap();
    while done < goal {
        let conditions = Conditions { seed: config.seed, opponent: None, weights };
        done += play
            .advance(&mut learner, done..goal.min(done + 301), &conditions, &Stop::default())
            .unwrap()
            .episodes;
    }
    learner.table.values().iter().map(|value| value.to_bits()).collect()
}

#[test]
fn a_table_learns_the_same_bits_in_either_loop() {
    let curriculum =
        [("training.starts", "curriculum"), ("q.learning_rate", "1"), ("training.episodes", "4000")];
    for (piles, rules, settings) in [
        ("1,3,5,7", "nim", &[("q.table", "state-action")][..]),
        ("9,14,20", "nim", &[("q.lambda", "0.5"), ("game.play", "normal")]),
        ("12", "kayles", &[("q.algorithm", "monte-carlo")]),
        // This has no move graph.
        ("300,400", "nim", &curriculum),
    ] {
        let mut config = Config::implied();
        let board =
            [("game.piles", piles), ("game.rules", rules), ("ensemble.mcts", "0"), ("ensemble.minimax", "0")];
        config.set_all(&[&board, settings].concat()).unwrap();
        assert!(
            learned_bits(&config, None) == learned_bits(&config, Some([1.0, 0.0, 0.0])),
            "{piles} {settings:?}"
        );
    }
}
