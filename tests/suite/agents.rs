//! The agents against brute-force figures, and against faults reported in other implementations.

use std::collections::HashSet;

use nim_arena::*;

use crate::support::{Desk, UNSHARED, number};

fn nim(piles: &[u64], play: Play) -> Game {
    Game::new(piles, play, Rules::nim()).unwrap()
}

fn reply(agent: &mut dyn Agent, game: &Game, seed: u64) -> (usize, u64) {
    let chosen = analyze(agent, game, &mut Rng::new(seed)).unwrap().chosen.unwrap();
    (chosen.pile, chosen.take)
}

fn trained(piles: &[u64], play: Play, episodes: u64) -> Brain {
    let mut config = Config::default();
    config.set("game.piles", &format!("{piles:?}")).unwrap();
    config.set("game.play", &play.to_string()).unwrap();
    config.set("training.episodes", &episodes.to_string()).unwrap();
    train(&config).unwrap()
}

#[test]
fn eval_reproduces_the_brute_force_figures() {
    let desk = Desk::new();
    // Winning positions; then the accuracy of random, and of minimax at depths 3, 5, 10 and 20.
    for (game, outcome, positions, accuracies) in [
        ("3,4,5 --play misere", "win", 40, [0.237868, 0.467461, 0.709256, 1.0, 1.0]),
        ("3,4,5 --play normal", "win", 41, [0.256457, 0.48136, 0.654782, 0.987805, 1.0]),
        ("1,3,5,7 --play misere", "loss", 122, [0.175428, 0.286272, 0.478313, 0.931811, 1.0]),
        ("1,3,5,7 --play normal", "loss", 122, [0.175428, 0.295002, 0.432252, 0.866784, 1.0]),
        ("1,3,5,7,9 --play misere", "win", 671, [0.121983, 0.14855, 0.200898, 0.489591, 1.0]),
        ("1,3,5,7,9 --play normal", "win", 672, [0.123289, 0.153235, 0.19725, 0.408518, 0.995337]),
    ] {
        assert_eq!(desk.json(&format!("solve --piles {game}"))["outcome"], outcome);
        let agents = ["random", "minimax:depth=3", "minimax:depth=5", "minimax:depth=10", "minimax:depth=20"];
        for (agent, expected) in agents.into_iter().zip(accuracies) {
            let evaluation = desk.json(&format!("eval {agent} --piles {game}"));
            assert!(
                (number(&evaluation["accuracy"]) - expected).abs() < 1e-6,
                "{agent} on {game}: {evaluation}"
            );
            assert_eq!((&evaluation["positions"], &evaluation["exact"]), (&positions.into(), &true.into()));
        }
    }
}

#[test]
fn a_sample_says_so_and_its_interval_holds_the_exact_figure() {
    let evaluation = Desk::new().json("eval minimax:depth=10 --piles 1,3,5,7,9 --sample 400");
    assert_eq!((&evaluation["positions"], &evaluation["exact"]), (&400.into(), &false.into()));
    let interval = number(&evaluation["interval"][0])..number(&evaluation["interval"][1]);
    assert!(interval.contains(&0.489591) && interval.end - interval.start < 0.1, "{evaluation}");
}

#[test]
fn a_sample_repeats_no_position_and_is_exact_once_it_covers_the_board() {
    let desk = Desk::new();
    for game in ["", "--rules kayles --piles 9,6", "--rules subtract:1,3,4 --play normal --piles 20,9"] {
        let exact = desk.json(&format!("eval minimax:depth=3 {game} --exact"));
        let winning = exact["positions"].as_u64().unwrap();
        for sample in [winning, winning + 378] {
            assert_eq!(desk.json(&format!("eval minimax:depth=3 {game} --sample {sample}")), exact);
        }
        let most = desk.json(&format!("eval random {game} --sample {} --mistakes 1000", winning - 1));
        assert_eq!((&most["positions"], &most["exact"]), (&(winning - 1).into(), &false.into()));
        let mistakes = most["mistakes"].as_array().unwrap();
        let different: HashSet<_> = mistakes.iter().map(|mistake| &mistake["piles"]).collect();
        assert!(different.len() == mistakes.len() && 2 * different.len() as u64 > winning, "{game}");
    }
}

#[test]
fn random_takes_the_whole_of_one_pile_as_often_as_chance_says() {
    let scored = Desk::new().json("eval random --piles 5000 --play normal");
    let expected = (1..=5000).map(|size| 1.0 / f64::from(size)).sum::<f64>() / 5000.0;
    assert!(scored["exact"] == true && (number(&scored["accuracy"]) - expected).abs() < 1e-12, "{scored}");
}

#[test]
fn games_without_a_choice_are_measured_at_their_full_length() {
    let desk = Desk::new();
    for (game, moves) in [("1,".repeat(999), 999.0), ("7,4 --rules subtract:2 --play normal".into(), 5.0)] {
        desk.succeed(&format!("train --piles {game} --set training.episodes=1 --out run --force"));
        let brain = Brain::load(desk.path("run")).unwrap();
        let last = brain.history().last().unwrap();
        assert_eq!((last.moves_per_game, last.win_rate_random, last.acting_accuracy), (moves, 0.5, 1.0));
    }
}

#[test]
fn every_agent_gets_the_endings_right() {
    for (piles, play, expected) in [
        (&[100][..], Play::Normal, (0, 100)),
        (&[100], Play::Misere, (0, 99)),
        (&[1, 1, 2], Play::Normal, (2, 2)),
        (&[1, 1, 2], Play::Misere, (2, 1)),
        (&[5, 0, 3], Play::Normal, (0, 2)),
        (&[0, 3, 0, 5], Play::Misere, (3, 2)),
    ] {
        let (game, brain) = (nim(piles, play), trained(piles, play, 600));
        let named =
            ["optimal", "minimax", "mcts:simulations=20000"].map(|name| load_agent(name, &game).unwrap());
        for (number, mut agent) in named.into_iter().chain([brain.agent(), brain.learned_agent()]).enumerate()
        {
            assert_eq!(reply(&mut *agent, &game, 1), expected, "agent {number} on {game}");
        }
    }
}

#[test]
fn fewer_simulations_than_moves_give_a_legal_move_and_no_nan() {
    let game = nim(&[1, 3, 5, 7], Play::Normal);
    for name in ["mcts:simulations=1", "mcts:simulations=7"] {
        let analysis = analyze(&mut *load_agent(name, &game).unwrap(), &game, &mut Rng::new(1)).unwrap();
        assert!(analysis.moves.iter().all(|scored| scored.score.abs() <= 1.0));
        assert!(analysis.moves.iter().any(|scored| Some(&scored.placed) == analysis.chosen.as_ref()));
    }
}

#[test]
fn the_table_plays_to_two_two_where_all_its_values_are_negative() {
    let mut table = trained(&[2, 3], Play::Normal, 500).learned_agent();
    assert_eq!(reply(&mut *table, &nim(&[2, 3], Play::Normal), 1), (1, 1));
    let lost = analyze(&mut *table, &nim(&[2, 2], Play::Normal), &mut Rng::new(1)).unwrap();
    assert!(lost.chosen.is_some() && lost.moves.iter().all(|scored| scored.score < 0.0));
}

#[test]
fn minimax_holds_out_longest_when_lost() {
    let game = nim(&[2, 2], Play::Normal);
    assert!((0..10).all(|seed| reply(&mut *load_agent("minimax", &game).unwrap(), &game, seed).1 == 1));
}

#[test]
fn an_agent_is_as_strong_as_first_or_second_player() {
    // The first player wins [3,4,5] and the second wins [2,4,6].
    for (piles, wins_when_starting) in [([3, 4, 5], [50, 50]), ([2, 4, 6], [0, 0])] {
        let (game, brain) = (nim(&piles, Play::Normal), trained(&piles, Play::Normal, 1_000));
        let options = BattleOptions { games: 100, ..BattleOptions::default() };
        for agent in [brain.agent(), brain.learned_agent(), load_agent("minimax:depth=12", &game).unwrap()] {
            let result = battle(&*agent, &*load_agent("optimal", &game).unwrap(), &game, &options).unwrap();
            assert_eq!((result.wins, result.wins_when_starting), ([50, 50], wins_when_starting));
        }
    }
}

#[test]
fn the_vote_is_the_weighted_sum_and_trusted_proofs_overrule_it() {
    let desk = Desk::new();
    for scored in desk.json("analyze old.zip")["moves"].as_array().unwrap() {
        let part = |name: &str| number(&scored["components"][name]);
        let expected = 0.3 * part("q") + 0.4 * part("mcts") + 0.3 * part("minimax");
        assert!((number(&scored["score"]) - expected).abs() < 1e-6, "{scored}");
    }
    let outvoted = &format!(
        "train {UNSHARED} --force --set training.episodes=0 --set minimax.depth=20 --set ensemble.minimax=0.001"
    );
    assert_eq!(desk.json(outvoted)["acting_accuracy"], 1.0);
    assert!(
        number(&desk.json(&format!("{outvoted} --set ensemble.trust_proofs=false"))["acting_accuracy"]) < 0.8
    );
}

#[test]
fn an_agent_that_scores_the_wrong_moves_is_reported_with_the_position() {
    #[derive(Clone)]
    struct Fixed(Vec<f32>);
    impl Agent for Fixed {
        fn decide(&mut self, _: &Game, _: &Position, rng: &mut Rng) -> Result<Decision> {
            Decision::from_scores(self.0.clone(), rng)
        }
    }
    for scores in [vec![], vec![0.0; 3], vec![f32::NAN, 0.0], vec![2.0, 0.0]] {
        let error = evaluate(&Fixed(scores), &nim(&[2], Play::Misere), &EvalOptions::default()).unwrap_err();
        assert!(error.to_string().starts_with("at [2]"), "{error}");
    }
}
