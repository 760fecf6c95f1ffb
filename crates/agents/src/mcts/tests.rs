//! MCTS against a plain recursive UCT that draws the same random numbers.

use super::agent::Mcts;
use super::settings::{Backup, Leaves, MctsSettings};
use crate::table::{Table, TableLayout};
use crate::values::ValueFunction;
use games::agent::Agent;
use games::rng::Rng;
use games::testing::{children, mover_wins, nim, random_games, unfinished};
use games::{Game, Play, Position, Root};

struct PlainNode {
    position: Position,
    number: usize,
    visits: u32,
    /// For the player who moved here.
    total: i32,
    tried: usize,
    children: Vec<PlainNode>,
}

fn leaf(position: Position, number: usize) -> PlainNode {
    PlainNode { position, number, visits: 0, total: 0, tried: 0, children: vec![] }
}

fn play_out(game: &Game, position: &Position, horizon: u64, rng: &mut Rng) -> i32 {
    match children(game, position) {
        next if next.is_empty() => game.play().end_value(),
        _ if horizon == 0 => 0,
        next => -play_out(game, &next[rng.below(next.len())], horizon - 1, rng),
    }
}

/// The result for the mover at `node`.
fn simulate(game: &Game, node: &mut PlainNode, settings: MctsSettings, rng: &mut Rng) -> i32 {
    if game.is_over(&node.position) {
        return game.play().end_value();
    }
    if node.children.is_empty() {
        node.children =
            children(game, &node.position).into_iter().zip(0..).map(|(child, n)| leaf(child, n)).collect();
    }
    let (place, result) = if node.tried < node.children.len() {
        let drawn = node.tried + rng.below(node.children.len() - node.tried);
        node.children.swap(node.tried, drawn);
        node.tried += 1;
        (
            node.tried - 1,
            -play_out(game, &node.children[node.tried - 1].position, settings.horizon.unwrap(), rng),
        )
    } else {
        let parent_visits = f64::from(node.children.iter().map(|child| child.visits).sum::<u32>());
        // Rounded at the same steps as the real search, so that near ties fall the same way.
        let bonus = (settings.exploration * libm::log(parent_visits).sqrt()) as f32;
        let uct = |child: &PlainNode| {
            let visits = f64::from(child.visits);
            child.total as f32 * (1.0 / visits) as f32 + bonus * (1.0 / visits.sqrt()) as f32
        };
        let best = node.children.iter().map(uct).fold(f32::MIN, f32::max);
        let place = node.children.iter().position(|child| uct(child) == best).unwrap();
        (place, -simulate(game, &mut node.children[place], settings, rng))
    };
    node.children[place].visits += 1;
    node.children[place].total += result;
    result
}

#[test]
fn visits_and_means_match_plain_uct_on_the_graph_and_on_piles() {
    // The last two lie on either side of the most moves that a link can count.
    let boards = [Game::default(), nim(&[3, 252], Play::Misere), nim(&[3, 253], Play::Misere)];
    for (game, seed) in random_games(60).into_iter().chain(boards).zip(0..) {
        let start = game.start();
        if game.is_over(&start) {
            continue;
        }
        let (simulations, horizon) = ([1, 7, 400][seed as usize % 3], [30, 2][seed as usize % 5 / 4]);
        let settings =
            MctsSettings { simulations, horizon: Some(horizon), proofs: false, ..MctsSettings::default() };
        let (mut plain, mut rng) = (leaf(start.clone(), 0), Rng::new(seed));
        for _ in 0..simulations {
            simulate(&game, &mut plain, settings, &mut rng);
        }
        plain.children.sort_by_key(|child| child.number);
        let visits: Vec<f32> = plain.children.iter().map(|child| child.visits as f32).collect();
        let means: Vec<f32> =
            plain.children.iter().map(|child| child.total as f32 / child.visits.max(1) as f32).collect();
        let mut mcts = Mcts::new(settings);
        for root in [game.root(&start), Root::Piles(&start), game.root(&start)] {
            mcts.search(&game, root, None, None, &mut Rng::new(seed));
            assert_eq!((mcts.preferences(), mcts.scores()), (&visits[..], &means[..]), "{game}");
        }
    }
}

#[test]
fn every_proof_is_true_and_small_positions_get_one() {
    for (play, transpositions) in
        [(Play::Misere, false), (Play::Misere, true), (Play::Normal, false), (Play::Normal, true)]
    {
        let game = nim(&[2, 3, 3], play);
        let mut mcts = Mcts::new(MctsSettings {
            simulations: 5_000,
            transpositions,
            proofs: true,
            ..MctsSettings::default()
        });
        for position in unfinished(&game) {
            for root in [game.root(&position), Root::Piles(&position)] {
                mcts.search(&game, root, None, None, &mut Rng::new(1));
                for (child, &preference) in children(&game, &position).iter().zip(mcts.preferences()) {
                    assert!(
                        preference.is_finite() || (preference > 0.0) != mover_wins(&game, child),
                        "{position}"
                    );
                }
                let expected = if mover_wins(&game, &position) { f32::INFINITY } else { f32::NEG_INFINITY };
                assert_eq!(games::agent::decision::maximum(mcts.preferences()), expected, "{position}");
            }
        }
    }
}

#[test]
fn with_transpositions_it_finds_the_one_winning_move_of_three_four_five() {
    let game = nim(&[3, 4, 5], Play::Misere);
    let (start, mut tied) = (game.start(), vec![]);
    let mut mcts = Mcts::new(MctsSettings {
        simulations: 10_000,
        transpositions: true,
        proofs: false,
        ..MctsSettings::default()
    });
    for seed in 0..20 {
        mcts.search(&game, game.root(&start), None, None, &mut Rng::new(seed));
        games::agent::decision::best_moves(mcts.preferences(), &mut tied);
        assert_eq!(children(&game, &start)[tied[0]], Position::new(&[1, 4, 5]), "seed {seed}");
    }
}

fn random_table(game: &Game, rng: &mut Rng) -> Table {
    let values = (0..game.built_index().len()).map(|_| 0.9 * rng.signed_unit());
    Table::from_values(game, TableLayout::Afterstate, values.collect()).unwrap()
}

#[test]
fn a_search_that_tries_each_move_once_scores_it_by_the_table() {
    let mut rng = Rng::new(5);
    for game in random_games(20).into_iter().filter(|game| !game.is_over(&game.start())) {
        let (table, start) = (random_table(&game, &mut rng), game.start());
        let by_table = |child: &Position| {
            if game.is_over(child) { game.play().end_value() as f32 } else { table.value_of(child) }
        };
        let expected = Vec::from_iter(children(&game, &start).iter().map(|child| -by_table(child)));
        for (backup, simulations) in [(Backup::Mean, expected.len() as u64), (Backup::Max, 1)] {
            let mut mcts = Mcts::new(MctsSettings {
                leaves: Leaves::Learned,
                backup,
                simulations,
                proofs: false,
                ..Default::default()
            });
            for root in [game.root(&start), Root::Piles(&start)] {
                mcts.search(&game, root, Some(&table), None, &mut rng);
                assert_eq!(mcts.scores(), expected, "{game}");
            }
        }
    }
}

#[test]
fn maximum_backups_find_the_true_result_whatever_the_leaves_say_and_alike_on_the_graph_and_on_piles() {
    let mut rng = Rng::new(6);
    for (game, leaves) in
        random_games(30).into_iter().zip([Leaves::Learned, Leaves::Playout].into_iter().cycle())
    {
        let (table, start) = (random_table(&game, &mut rng), game.start());
        let search = |root, simulations| {
            let settings = MctsSettings {
                leaves,
                backup: Backup::Max,
                simulations,
                exploration: 10.0,
                ..Default::default()
            };
            let mut mcts = Mcts::new(settings);
            mcts.search(&game, root, Some(&table), None, &mut Rng::new(1));
            mcts.preferences().to_vec()
        };
        if !game.is_over(&start) {
            assert_eq!(search(game.root(&start), 9), search(Root::Piles(&start), 9), "{game}");
            let (scores, mut best) = (search(game.root(&start), 100_000), Vec::new());
            games::agent::decision::best_moves(&scores, &mut best);
            assert_eq!(scores[best[0]] > 0.0, mover_wins(&game, &start), "{game}");
            let wins = |&number: &usize| !mover_wins(&game, &children(&game, &start)[number]);
            assert_eq!(best.iter().all(wins), mover_wins(&game, &start), "{game}");
        }
    }
}

#[test]
fn a_win_in_one_is_found_among_more_moves_than_simulations() {
    for (pile, seed) in [100, 1_000, 50_000].into_iter().flat_map(|pile| (0..5).map(move |seed| (pile, seed)))
    {
        let game = nim(&[pile], Play::Normal);
        let decision =
            Mcts::new(MctsSettings::default()).decide(&game, &game.start(), &mut Rng::new(seed)).unwrap();
        assert!(game.is_over(&game.start().after(decision.chosen_move(&game, &game.start()))), "{game}");
    }
}

#[test]
fn a_playout_sees_the_end_of_a_long_game_and_a_longer_one_stays_within_the_budget() {
    // Every game lasts an odd number of moves, whatever is played.
    let decide = |sticks| {
        let game = games::testing::game("subtract:1,3", &[sticks], Play::Normal);
        Mcts::new(MctsSettings::default()).decide(&game, &game.start(), &mut Rng::new(1)).unwrap()
    };
    assert!(decide(301).scores().iter().all(|&score| score == 1.0));
    assert!(decide(20_001).nodes < 70_000);
}

#[test]
fn in_a_position_that_it_proves_lost_it_leaves_the_opponent_the_most_moves() {
    let game = nim(&[3, 3], Play::Normal);
    let decision = Mcts::new(MctsSettings::default()).decide(&game, &game.start(), &mut Rng::new(1)).unwrap();
    assert_eq!(game.start().after(decision.chosen_move(&game, &game.start())), Position::new(&[2, 3]));
}
