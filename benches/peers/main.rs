//! Our searches beside the `mcts` and `minimax` crates: the same work, one thread, in one run.
//!
//! The contestants take short turns, and each rate is the median over the turns, so that a change in
//! the machine's speed reaches all of them alike. Answers are checked against the exact solution.

mod across;
mod bitboards;
mod board;
mod bytes;
mod heaps;
mod packed;
mod with_mcts;
mod with_minimax;

use std::time::{Duration, Instant};

use nim_arena::{Game, Play, Rng, load_agent, solve};

use across::{Moore, Wythoff};
use bitboards::{Chomp, Cram, Notakto};
use board::{Board, Solvable};
use bytes::Bytes;
use heaps::Heaps;
use packed::Packed;

const TURNS: usize = 9;
const TURN: Duration = Duration::from_millis(60);

/// The rules and the board, in misère play.
type Setup = (&'static str, &'static str);
/// Searches the start position, and returns the position that its move leaves.
type Contestant = Box<dyn FnMut() -> String>;

fn misere((rules, board): (&str, &str)) -> Game {
    Game::from_position(board, Play::Misere, rules.parse().unwrap()).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// Our searches share a board, which keeps its move graph.
    Warm,
    /// Each of our searches has new rules, a new board and a new agent.
    Cold,
}

fn ours(name: &str, setup: Setup, start: Start) -> Contestant {
    let (mut game, mut rng) = (misere(setup), Rng::new(1));
    let mut agent = load_agent(name, &game).unwrap();
    let keeps_answers = name.starts_with("minimax");
    Box::new(move || {
        if start == Start::Cold {
            game = misere(setup);
        }
        // A clone has no tree and an empty cache.
        if start == Start::Cold || keeps_answers {
            agent = agent.clone();
        }
        let left = game.start().after(agent.choose(&game, &game.start(), &mut rng).unwrap());
        game.rules().text(&game.rules().written(&left))
    })
}

/// Textbook UCT, whose playouts go to the end of the game whatever they cost.
fn our_uct(setup: Setup, simulations: u32, start: Start) -> Contestant {
    ours(&format!("mcts:proofs=false,horizon=1000000,simulations={simulations}"), setup, start)
}

/// Ours first.
fn tree_searches(setup: Setup, board: impl Board, simulations: u32, start: Start) -> Vec<Contestant> {
    vec![our_uct(setup, simulations, start), Box::new(move || with_mcts::search(board, simulations))]
}

/// The `minimax` crate's MCTS, which is the slower peer, has only the boards of Nim that fit in one integer.
fn tree_searches_of_nim(board: &'static str, simulations: u32, start: Start) -> Vec<Contestant> {
    let (setup, game) = (("nim", board), misere(("nim", board)));
    if game.piles().iter().any(|&pile| pile > 15) {
        return tree_searches(setup, Bytes::new(game.piles()), simulations, start);
    }
    let (packed, mut other) = (Packed::new(game.piles()), with_minimax::tree_search(simulations));
    let mut contestants = tree_searches(setup, packed, simulations, start);
    contestants.push(Box::new(move || other(packed)));
    contestants
}

fn solvers(setup: Setup, board: impl Solvable, depth: u8, start: Start) -> Vec<Contestant> {
    let ours = ours(&format!("minimax:depth={depth}"), setup, start);
    checked(setup, vec![ours, Box::new(move || with_minimax::solve(board, depth))])
}

/// Asserts that each move wins, if any does.
fn checked(setup: Setup, mut contestants: Vec<Contestant>) -> Vec<Contestant> {
    let outcome = |board: &str| solve(&misere((setup.0, board))).unwrap().outcome;
    for (number, contestant) in contestants.iter_mut().enumerate() {
        let left = contestant();
        assert_ne!(outcome(&left), outcome(setup.1), "in {setup:?}, contestant {number} moved to {left}");
    }
    contestants
}

/// Plain UCT cannot be relied on at the timed boards, so its answers are checked on easier ones.
fn check_tree_searches() {
    fn check(setup: Setup, board: impl Board) {
        checked(setup, tree_searches(setup, board, 10_000, Start::Cold));
    }
    for board in ["9", "1,1,5", "2,4", "1,2,2", "1,17"] {
        checked(("nim", board), tree_searches_of_nim(board, 10_000, Start::Cold));
    }
    for setup in [("subtract:1,3,4", "6"), ("kayles", "5"), ("dawson", "4"), ("grundy", "7")] {
        check(setup, Heaps::new(&misere(setup)));
    }
    check(("wythoff", "3,4"), Wythoff([4, 3]));
    check(("moore:2", "1,2,3"), Moore(0x03_02_01));
    check(("chomp", "2x3"), Chomp::new(2, 3));
    check(("notakto", "x../x../..."), Notakto::new(&[0o766]));
    check(("cram", "3x3"), Cram::new(3, 3));
}

/// Prints the milliseconds that a search takes us and the fastest peer.
fn race(name: &str, mut contestants: Vec<Contestant>) {
    if std::env::args().skip(1).any(|filter| !filter.starts_with('-') && !name.contains(&filter)) {
        return;
    }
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
    match (medians.next().unwrap(), medians.reduce(f64::min)) {
        (ours, Some(peer)) => println!("{name:<48}{ours:>10.3}{peer:>14.3}{:>8.1}x", peer / ours),
        (ours, None) => println!("{name:<48}{ours:>10.3}"),
    }
}

fn race_uct(setup: Setup, board: impl Board, simulations: u32) {
    race(
        &format!("UCT, {} {}, {simulations}, cold", setup.0, setup.1),
        tree_searches(setup, board, simulations, Start::Cold),
    );
}

fn race_alpha_beta(setup: Setup, board: impl Solvable, depth: u8) {
    race(&format!("alpha-beta, {} {}, cold", setup.0, setup.1), solvers(setup, board, depth, Start::Cold));
}

/// `cargo bench -- TEXT` runs only the races whose names have that text.
fn main() {
    check_tree_searches();
    println!("{:<48}{:>10}{:>14}{:>9}", "milliseconds a search", "nim-arena", "fastest peer", "ratio");
    let large = ("nim", "1,3,...,13");
    for (start, suffix) in [(Start::Warm, "warm"), (Start::Cold, "cold")] {
        for board in ["1,3,5,7", large.1] {
            for simulations in [200, 10_000] {
                race(
                    &format!("UCT, nim {board}, {simulations}, {suffix}"),
                    tree_searches_of_nim(board, simulations, start),
                );
            }
        }
        race(
            &format!("alpha-beta, nim {}, {suffix}", large.1),
            solvers(large, Packed::new(misere(large).piles()), 49, start),
        );
    }
    for board in ["1,3,...,17", "1,3,...,23"] {
        race(&format!("UCT, nim {board}, 50000, cold"), tree_searches_of_nim(board, 50_000, Start::Cold));
    }
    for setup in
        [("subtract:1,3,4", "10,15,20"), ("kayles", "9,11,13"), ("dawson", "17,23"), ("grundy", "15,20")]
    {
        race_uct(setup, Heaps::new(&misere(setup)), 20_000);
    }
    race_uct(("wythoff", "50,80"), Wythoff([80, 50]), 20_000);
    race_uct(("moore:2", "1,3,5,7,9,11"), Moore(0x0B_09_07_05_03_01), 20_000);
    race_uct(("chomp", "7x7"), Chomp::new(7, 7), 20_000);
    race_uct(("notakto", "3xempty"), Notakto::new(&[511; 3]), 20_000);
    for (board, rows, columns, simulations) in
        [("4x5", 4, 5, 20_000), ("5x6", 5, 6, 20_000), ("8x8", 8, 8, 2_000), ("11x10", 11, 10, 2_000)]
    {
        race_uct(("cram", board), Cram::new(rows, columns), simulations);
    }
    for (board, simulations) in [("0*6", 2_000), ("0*10", 200)] {
        race(
            &format!("UCT, sprouts {board}, {simulations}, cold"),
            vec![our_uct(("sprouts", board), simulations, Start::Cold)],
        );
    }
    race_alpha_beta(("cram", "4x6"), Cram::new(4, 6), 12);
    race_alpha_beta(("chomp", "6x7"), Chomp::new(6, 7), 42);
    race_alpha_beta(("wythoff", "30,50"), Wythoff([50, 30]), 80);
}
