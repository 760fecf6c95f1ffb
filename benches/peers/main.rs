//! Our searches beside the `mcts` and `minimax` crates: the same work, one thread, in one run.
//!
//! The contestants take short turns, and each rate is the median over the turns, so that a change in
//! the machine's speed reaches all of them alike. Answers are checked against the exact solution.

mod board;
mod bytes;
mod packed;
mod with_mcts;
mod with_minimax;

use std::time::{Duration, Instant};

use nim_arena::{Game, Outcome, Play, Rng, Rules, load_agent, solve};

use board::Board;
use bytes::Bytes;
use packed::Packed;

const SMALL: &[u64] = &[1, 3, 5, 7];
const LARGE: &[u64] = &[1, 3, 5, 7, 9, 11, 13];
const NINE: &[u64] = &[1, 3, 5, 7, 9, 11, 13, 15, 17];
const TWELVE: &[u64] = &[1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23];
const TURNS: usize = 15;
const TURN: Duration = Duration::from_millis(100);

/// Searches the start position, and returns the piles that its move leaves.
type Contestant<'a> = Box<dyn FnMut() -> Vec<u64> + 'a>;

fn misere(piles: &[u64]) -> Game {
    Game::new(piles, Play::Misere, Rules::nim()).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// Our searches share a board, which keeps its move graph.
    Warm,
    /// Each of our searches has a new board and a new agent, as the peers' always do.
    Cold,
}

fn ours(name: String, piles: &[u64], start: Start) -> Contestant<'_> {
    let (mut game, mut rng) = (misere(piles), Rng::new(1));
    let mut agent = load_agent(&name, &game).unwrap();
    let keeps_answers = name.starts_with("minimax");
    Box::new(move || {
        if start == Start::Cold {
            game = misere(piles);
        }
        // A clone has no tree and an empty cache.
        if start == Start::Cold || keeps_answers {
            agent = agent.clone();
        }
        game.start().after(agent.choose(&game, &game.start(), &mut rng).unwrap()).piles().to_vec()
    })
}

/// Ours first. The `minimax` crate's MCTS, which is the slower peer, has only the boards that fit in one integer.
fn tree_searches(piles: &[u64], simulations: u32, start: Start) -> Vec<Contestant<'_>> {
    let ours = ours(format!("mcts:proofs=false,simulations={simulations}"), piles, start);
    if piles.iter().any(|&pile| pile > 15) {
        return vec![ours, Box::new(move || with_mcts::search(Bytes::new(piles), simulations))];
    }
    let (packed, mut other) = (Packed::new(piles), with_minimax::tree_search(simulations));
    vec![
        ours,
        Box::new(move || with_mcts::search(packed, simulations)),
        Box::new(move || other(packed).piles()),
    ]
}

fn solvers(piles: &[u64], start: Start) -> Vec<Contestant<'_>> {
    let (sticks, packed) = (piles.iter().sum::<u64>(), Packed::new(piles));
    vec![
        ours(format!("minimax:depth={sticks}"), piles, start),
        Box::new(move || with_minimax::solve(packed).piles()),
    ]
}

fn assert_all_win(contestants: &mut [Contestant]) {
    for (number, contestant) in contestants.iter_mut().enumerate() {
        let left = contestant();
        assert_eq!(
            solve(&misere(&left)).unwrap().outcome,
            Outcome::Loss,
            "contestant {number} moved to {left:?}"
        );
    }
}

/// Prints the milliseconds that a search takes us and the fastest peer.
fn race(name: &str, mut contestants: Vec<Contestant>) {
    let mut times = vec![Vec::new(); contestants.len()];
    for _ in 0..TURNS {
        for (contestant, times) in contestants.iter_mut().zip(&mut times) {
            let (began, mut searches) = (Instant::now(), 0);
            while began.elapsed() < TURN {
                std::hint::black_box(contestant());
                searches += 1;
            }
            times.push(1e3 * began.elapsed().as_secs_f64() / f64::from(searches));
        }
    }
    let mut medians = times.into_iter().map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[TURNS / 2]
    });
    let (ours, peer) = (medians.next().unwrap(), medians.fold(f64::INFINITY, f64::min));
    println!("{name:<28}{ours:>12.3}{peer:>14.3}{:>8.1}x", peer / ours);
}

fn main() {
    // Plain UCT cannot be relied on at the timed boards, so its answers are checked on easier ones.
    for piles in [&[9][..], &[1, 1, 5], &[2, 4], &[1, 2, 2], &[1, 17]] {
        assert_all_win(&mut tree_searches(piles, 10_000, Start::Cold));
    }
    assert_all_win(&mut solvers(LARGE, Start::Cold));
    println!("{:<28}{:>12}{:>14}{:>9}", "milliseconds a search", "nim-arena", "fastest peer", "ratio");
    for (start, suffix) in [(Start::Warm, "warm"), (Start::Cold, "cold")] {
        for (name, piles) in [("small", SMALL), ("large", LARGE)] {
            for simulations in [200, 10_000] {
                race(
                    &format!("mcts-{name}-{simulations}, {suffix}"),
                    tree_searches(piles, simulations, start),
                );
            }
        }
        race(&format!("solve-large, {suffix}"), solvers(LARGE, start));
    }
    for (name, piles) in [("nine", NINE), ("twelve", TWELVE)] {
        race(&format!("mcts-{name}-50000, cold"), tree_searches(piles, 50_000, Start::Cold));
    }
}
