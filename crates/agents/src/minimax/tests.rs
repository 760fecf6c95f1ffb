//! Minimax against plain negamax, which has no pruning, no ordering and no cache.

use super::agent::Minimax;
use super::settings::{Cutoff, MinimaxSettings};
use crate::table::{Table, TableLayout};
use crate::values::ValueFunction;
use games::agent::decision::best_moves;
use games::rng::Rng;
use games::testing::{children, mover_wins, nim, random_games, unfinished};
use games::{Game, Play, Position, Root};

/// Wins are worth 100 less their length, so the best move wins soonest or loses latest.
fn negamax(
    game: &Game,
    position: &Position,
    depth: u64,
    played: f32,
    leaf: &dyn Fn(&Position) -> f32,
) -> f32 {
    if game.is_over(position) {
        return game.play().end_value() as f32 * (100.0 - played);
    }
    if depth == 0 {
        return leaf(position);
    }
    let values = children(game, position)
        .into_iter()
        .map(|child| -negamax(game, &child, depth - 1, played + 1.0, leaf));
    values.fold(f32::MIN, f32::max)
}

fn assert_agrees(minimax: &mut Minimax, game: &Game, position: &Position, table: Option<&Table>) {
    let leaf = |position: &Position| {
        table.and_then(|table| Some(table.value(table.index().id(position)?))).unwrap_or(0.0)
    };
    let depth = minimax.settings.depth.unwrap();
    let values: Vec<f32> =
        children(game, position).iter().map(|child| -negamax(game, child, depth - 1, 1.0, &leaf)).collect();
    let (mut expected, mut tied) = (vec![], vec![]);
    best_moves(&values, &mut expected);
    for root in [game.root(position), Root::Piles(position)] {
        minimax.search_alone(game, root, table.map(|table| table as _));
        let scores: Vec<f32> = values.iter().map(|value| value.clamp(-1.0, 1.0)).collect();
        assert_eq!(minimax.scores(), scores, "{game} at {position}, depth {depth}");
        minimax.best_moves(game, root, &mut tied);
        assert_eq!(tied, expected, "{game} at {position}, depth {depth}");
    }
}

#[test]
fn scores_and_choices_match_plain_negamax_whatever_the_cache_holds() {
    let (mut rng, mut minimax) = (Rng::new(3), Minimax::new(MinimaxSettings::default()));
    for game in random_games(60) {
        let positions: Vec<_> =
            unfinished(&game).into_iter().filter(|position| position.sticks() <= 9).collect();
        for _ in 0..positions.len().min(15) {
            minimax.settings.depth = Some(1 + rng.below(10) as u64);
            assert_agrees(&mut minimax, &game, &positions[rng.below(positions.len())], None);
        }
    }
}

#[test]
fn the_table_cutoff_matches_plain_negamax_on_its_own_board_and_a_larger_one() {
    let mut rng = Rng::new(4);
    for layout in [TableLayout::Afterstate, TableLayout::StateAction] {
        let home = nim(&[2, 3, 4], Play::Misere);
        let values =
            (0..Table::entries_needed(&home, layout) as usize).map(|_| rng.unit() as f32 * 1.8 - 0.9);
        let table = Table::from_values(&home, layout, values.collect()).unwrap();
        for game in
            [home, games::testing::game("kayles", &[3, 5], Play::Misere), nim(&[1, 3, 3, 5], Play::Misere)]
        {
            for depth in 1..=4 {
                let mut minimax =
                    Minimax::new(MinimaxSettings { nodes: None, depth: Some(depth), cutoff: Cutoff::Table });
                unfinished(&game)
                    .iter()
                    .for_each(|position| assert_agrees(&mut minimax, &game, position, Some(&table)));
            }
        }
    }
}

#[test]
fn a_shallow_search_does_not_spoil_a_deep_one_that_shares_its_cache() {
    let game = nim(&[3, 4, 5], Play::Normal);
    let (start, mut tied) = (game.start(), vec![]);
    let mut minimax = Minimax::new(MinimaxSettings { depth: Some(1), ..MinimaxSettings::default() });
    minimax.search_alone(&game, game.root(&start), None);
    minimax.settings.depth = Some(12);
    minimax.search_alone(&game, game.root(&start), None);
    minimax.best_moves(&game, game.root(&start), &mut tied);
    assert_eq!(tied.len(), 1);
    assert_eq!(children(&game, &start)[tied[0]], Position::new(&[1, 4, 5]));
}

#[test]
fn cached_estimates_are_dropped_when_the_table_learns() {
    let (game, mut rng) = (nim(&[2, 4, 5], Play::Misere), Rng::new(8));
    let mut table = Table::untrained(&game, TableLayout::Afterstate).unwrap();
    let mut minimax = Minimax::new(MinimaxSettings { nodes: None, depth: Some(3), cutoff: Cutoff::Table });
    for _ in 0..200 {
        table.set(rng.below(table.values().len()) as u32, 0.9 * rng.signed_unit());
        assert_agrees(&mut minimax, &game, &game.start(), Some(&table));
    }
}

#[test]
fn within_any_budget_each_proof_is_true_and_the_graph_and_the_piles_agree() {
    let mut rng = Rng::new(9);
    for game in random_games(60) {
        let positions = unfinished(&game);
        for position in
            (0..positions.len().min(6)).map(|_| &positions[rng.below(positions.len())]).collect::<Vec<_>>()
        {
            let truth = Vec::from_iter(
                children(&game, position).iter().map(|child| 1 - 2 * i8::from(mover_wins(&game, child))),
            );
            for (nodes, depth) in [(1, None), (30, None), (300, Some(3)), (1_000_000, None)] {
                let mut minimax =
                    Minimax::new(MinimaxSettings { nodes: Some(nodes), depth, ..Default::default() });
                let [on_graph, on_piles] = [game.root(position), Root::Piles(position)].map(|root| {
                    minimax.search_alone(&game, root, None);
                    (minimax.proofs().to_vec(), minimax.take_nodes())
                });
                assert_eq!(on_graph, on_piles, "{game} at {position}");
                let (proofs, used) = on_graph;
                assert!(used <= nodes + 2 * game.most_moves());
                let is_right =
                    |(&proof, &truth): (&i8, &i8)| proof == truth || proof == 0 && nodes < 1_000_000;
                assert!(proofs.iter().zip(&truth).all(is_right), "{game} at {position}, {nodes} nodes");
            }
        }
    }
}

#[test]
fn a_depth_with_a_budget_proves_all_that_the_depth_alone_does() {
    for (game, depth) in
        random_games(40).into_iter().zip((1..=5).cycle()).filter(|(game, _)| !game.is_over(&game.start()))
    {
        let [exact, budgeted] = [None, Some(1_000_000)].map(|nodes| {
            let mut minimax =
                Minimax::new(MinimaxSettings { nodes, depth: Some(depth), ..Default::default() });
            minimax.search_alone(&game, game.root(&game.start()), None);
            minimax.proofs().to_vec()
        });
        assert!(
            exact.iter().zip(&budgeted).all(|(exact, budgeted)| *exact == 0 || exact == budgeted),
            "{game}, {depth}"
        );
        assert!(depth > 1 || exact == budgeted, "{game}");
    }
}

#[test]
fn a_line_as_long_as_the_budget_needs_no_deep_stack() {
    let game = games::testing::game("subtract:1,2", &[600_001], Play::Normal);
    let mut minimax = Minimax::new(MinimaxSettings { nodes: Some(10_000_000), ..Default::default() });
    minimax.search_alone(&game, Root::Piles(&game.start()), None);
    // Multiples of three are lost, and the larger take comes first.
    assert_eq!(minimax.proofs(), [-1, 1]);
}
