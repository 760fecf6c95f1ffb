//! Any of the games for the `minimax` crate, which has an alpha-beta search and an MCTS.

use std::marker::PhantomData;

use minimax::{
    Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, MCTSOptions, MonteCarloTreeSearch,
    RolloutPolicy, Strategy, Winner,
};
use rand09::RngCore;
use rand09::rngs::SmallRng;

use crate::board::{Board, Solvable};
use crate::packed::Packed;

struct Misere<B, const ORDERED: bool>(PhantomData<B>);

impl<B: Solvable, const ORDERED: bool> Game for Misere<B, ORDERED> {
    type S = B;
    type M = B::Move;

    fn generate_moves(state: &B, moves: &mut Vec<B::Move>) -> Option<Winner> {
        if ORDERED {
            state.push_ordered_moves(moves)
        } else {
            state.push_moves(moves)
        }
        Self::get_winner(state)
    }

    fn apply(state: &mut B, action: B::Move) -> Option<B> {
        let mut next = *state;
        next.make(action);
        Some(next)
    }

    fn get_winner(state: &B) -> Option<Winner> {
        state.is_over().then_some(Winner::PlayerToMove)
    }

    fn zobrist_hash(state: &B) -> u64 {
        games::rng::scramble(state.key())
    }
}

struct Playouts;

impl RolloutPolicy for Playouts {
    type G = Misere<Packed, false>;

    fn random_move(
        &self,
        state: &mut Packed,
        _: &mut Vec<Packed>,
        rng: &mut SmallRng,
    ) -> Result<Packed, Winner> {
        Self::G::get_winner(state).map_or_else(|| Ok(state.after_random_move(rng.next_u32())), Err)
    }
}

pub fn tree_search(simulations: u32) -> impl FnMut(Packed) -> String {
    let options = MCTSOptions::default().with_num_threads(1);
    let mut search = MonteCarloTreeSearch::new_with_policy(options, Box::new(Playouts));
    search.set_max_rollouts(simulations);
    move |start| search.choose_move(&start).unwrap().text()
}

struct Zero<B>(PhantomData<B>);

impl<B: Solvable> Evaluator for Zero<B> {
    type G = Misere<B, true>;

    fn evaluate(&self, _: &B) -> Evaluation {
        0
    }
}

/// Returns the position that its move leaves.
pub fn solve<B: Solvable>(mut board: B, depth: u8) -> String {
    let options =
        IterativeOptions::new().with_mtdf().with_double_step_increment().with_table_byte_size(4 << 20);
    let mut search = IterativeSearch::new(Zero(PhantomData), options);
    search.set_max_depth(depth);
    board.make(search.choose_move(&board).unwrap());
    assert_eq!(search.root_value().abs(), minimax::BEST_EVAL, "the peer did not prove the result");
    board.text()
}
