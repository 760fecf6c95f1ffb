//! Any of the games for the `mcts` crate.

use std::cell::RefCell;
use std::marker::PhantomData;

use mcts::tree_policy::UCTPolicy;
use mcts::{Evaluator, GameState, MCTS, MCTSManager, SearchHandle};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::board::Board;

thread_local! {
    static RNG: RefCell<Xoshiro256PlusPlus> = RefCell::new(Xoshiro256PlusPlus::seed_from_u64(1));
}

#[derive(Clone)]
struct State<B> {
    board: B,
    /// 1 for the first player and -1 for the second.
    mover: i64,
}

impl<B: Board> GameState for State<B> {
    type Move = B::Move;
    type Player = i64;
    type MoveList = Vec<B::Move>;

    fn current_player(&self) -> i64 {
        self.mover
    }

    fn available_moves(&self) -> Vec<B::Move> {
        let mut moves = Vec::with_capacity(self.board.most_moves());
        self.board.push_moves(&mut moves);
        moves
    }

    fn make_move(&mut self, &action: &B::Move) {
        self.board.make(action);
        self.mover = -self.mover;
    }
}

struct Playouts;

impl<B: Board> Evaluator<Uct<B>> for Playouts {
    /// The winner.
    type StateEvaluation = i64;

    fn evaluate_new_state(
        &self,
        state: &State<B>,
        moves: &Vec<B::Move>,
        _: Option<SearchHandle<Uct<B>>>,
    ) -> (Vec<()>, i64) {
        let State { mut board, mut mover } = state.clone();
        // As ours do, its playouts get the CPU's bit instructions.
        RNG.with_borrow_mut(|rng| {
            games::simd::widest(
                #[inline(always)]
                || {
                    while !board.is_over() {
                        board.make_random_move(rng.next_u32());
                        mover = -mover;
                    }
                },
            )
        });
        (vec![(); moves.len()], mover)
    }

    fn evaluate_existing_state(&self, _: &State<B>, winner: &i64, _: SearchHandle<Uct<B>>) -> i64 {
        *winner
    }

    fn interpret_evaluation_for_player(&self, winner: &i64, player: &i64) -> i64 {
        winner * player
    }
}

struct Uct<B>(PhantomData<B>);

impl<B: Board> MCTS for Uct<B> {
    type State = State<B>;
    type Eval = Playouts;
    type TreePolicy = UCTPolicy;
    type NodeData = ();
    type TranspositionTable = ();
    type ExtraThreadData = ();
}

/// Returns the position that its move leaves.
pub fn search<B: Board>(mut board: B, simulations: u32) -> String {
    // The crate doubles its constant, so this is our 1.41.
    let mut manager =
        MCTSManager::new(State { board, mover: 1 }, Uct(PhantomData), Playouts, UCTPolicy::new(0.705), ());
    manager.playout_n(simulations.into());
    board.make(manager.best_move().unwrap());
    board.text()
}
