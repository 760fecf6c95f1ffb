//! Nim for the `mcts` crate.

use std::cell::RefCell;

use mcts::tree_policy::UCTPolicy;
use mcts::{Evaluator, GameState, MCTS, MCTSManager, SearchHandle};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::packed::Packed;

thread_local! {
    static RNG: RefCell<Xoshiro256PlusPlus> = RefCell::new(Xoshiro256PlusPlus::seed_from_u64(1));
}

#[derive(Clone)]
struct State {
    piles: Packed,
    /// 1 for the first player and -1 for the second.
    mover: i64,
}

impl GameState for State {
    type Move = Packed;
    type Player = i64;
    type MoveList = Vec<Packed>;

    fn current_player(&self) -> i64 {
        self.mover
    }

    fn available_moves(&self) -> Vec<Packed> {
        let mut children = Vec::with_capacity(self.piles.sticks() as usize);
        self.piles.push_children(&mut children);
        children
    }

    fn make_move(&mut self, &piles: &Packed) {
        *self = Self { piles, mover: -self.mover };
    }
}

struct Playouts;

impl Evaluator<Uct> for Playouts {
    /// The winner.
    type StateEvaluation = i64;

    fn evaluate_new_state(
        &self,
        state: &State,
        moves: &Vec<Packed>,
        _: Option<SearchHandle<Uct>>,
    ) -> (Vec<()>, i64) {
        let State { mut piles, mut mover } = *state;
        RNG.with_borrow_mut(|rng| {
            while piles.0 != 0 {
                (piles, mover) = (piles.after_random_move(rng.next_u32()), -mover);
            }
        });
        (vec![(); moves.len()], mover)
    }

    fn evaluate_existing_state(&self, _: &State, winner: &i64, _: SearchHandle<Uct>) -> i64 {
        *winner
    }

    fn interpret_evaluation_for_player(&self, winner: &i64, player: &i64) -> i64 {
        winner * player
    }
}

#[derive(Default)]
struct Uct;

impl MCTS for Uct {
    type State = State;
    type Eval = Playouts;
    type TreePolicy = UCTPolicy;
    type NodeData = ();
    type TranspositionTable = ();
    type ExtraThreadData = ();
}

pub fn search(piles: Packed, simulations: u32) -> Packed {
    // The crate doubles its constant, so this is our 1.41.
    let mut manager = MCTSManager::new(State { piles, mover: 1 }, Uct, Playouts, UCTPolicy::new(0.705), ());
    manager.playout_n(simulations.into());
    manager.best_move().unwrap()
}
