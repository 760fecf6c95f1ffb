//! Fixed workloads on one thread, through the code that training uses.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Serialize;

use agents::config::{Config, parse_text};
use agents::learners::table::TableLearner;
use agents::mcts::{Mcts, MctsSettings};
use agents::minimax::{Minimax, MinimaxSettings};
use arena::brain::Brain;
use arena::training::costs::Cost;
use arena::training::rounds::Rounds;
use games::agent::Agent;
use games::error::Result;
use games::parallel::{self, Stop};
use games::rng::{Rng, scramble};
use games::text;
use games::{Game, MoveBuffer, Play, parse_piles};
use solver::grundy_values;

const SMALL: &str = "1,3,5,7";
const LARGE: &str = "1,3,...,13";
const NINE: &str = "1,3,...,17";
const TWELVE: &str = "1,3,...,23";

/// The set-up of OpenSpiel's Q-learner, so that the two do the same work.
const AS_OPENSPIEL: &str = "ensemble = { mcts = 0, minimax = 0 }
    q.table = 'state-action'
    training = { starts = 'initial', epsilon_start = 0.2, epsilon_decay = 1 }";
const TABLE_ALONE: &str = "ensemble = { mcts = 0, minimax = 0 }\ntraining.starts = 'random'";
const PLAIN: &str = include_str!("../../../../configs/plain.toml");
const NET: &str = include_str!("../../../../configs/net.toml");

#[derive(Clone, Copy)]
enum Work {
    /// One search by textbook UCT from the start, with this many simulations and a fresh tree.
    Simulations(u64),
    /// One alpha-beta search to the end of the game, with an empty cache.
    Solve,
    /// This much self-play by an untrained learner, under a config.
    Episodes(u64, &'static str),
    /// Proving each position once, in an order in which its options come first. No learner can need less work.
    EveryPosition,
    /// The Sprague-Grundy values up to the pile.
    Values,
}

/// The name, the rules, the piles and the work.
type Workload = (&'static str, &'static str, &'static str, Work);

/// The board's move graph is built once, beforehand.
const WARM: [Workload; 7] = [
    ("mcts-small-200", "nim", SMALL, Work::Simulations(200)),
    ("mcts-small-10000", "nim", SMALL, Work::Simulations(10_000)),
    ("mcts-large-200", "nim", LARGE, Work::Simulations(200)),
    ("mcts-large-10000", "nim", LARGE, Work::Simulations(10_000)),
    ("solve-large", "nim", LARGE, Work::Solve),
    ("q-small", "nim", SMALL, Work::Episodes(20_000, AS_OPENSPIEL)),
    ("hybrid-small", "nim", SMALL, Work::Episodes(2_000, PLAIN)),
];

/// These are warm too, as training counts its cost, but are no part of the signature.
const FLOORS: [Workload; 6] = [
    ("floor-seven", "nim", LARGE, Work::EveryPosition),
    ("floor-eight", "nim", "1,3,...,15", Work::EveryPosition),
    ("floor-nine", "nim", NINE, Work::EveryPosition),
    ("floor-wythoff", "wythoff", "200,300", Work::EveryPosition),
    ("floor-kayles", "kayles", "20,17", Work::EveryPosition),
    ("floor-chomp", "chomp", "9x10", Work::EveryPosition),
];

/// Each repeat starts from a new board and a new agent.
const COLD: [Workload; 16] = [
    ("mcts-large-200-cold", "nim", LARGE, Work::Simulations(200)),
    ("mcts-nine-50000", "nim", NINE, Work::Simulations(50_000)),
    ("mcts-twelve-50000", "nim", TWELVE, Work::Simulations(50_000)),
    ("solve-large-cold", "nim", LARGE, Work::Solve),
    ("q-nine", "nim", NINE, Work::Episodes(20_000, TABLE_ALONE)),
    ("ensemble-seven", "nim", LARGE, Work::Episodes(1_000, "")),
    ("net-seven", "nim", LARGE, Work::Episodes(1_000, NET)),
    ("q-wythoff", "wythoff", "80,80", Work::Episodes(20_000, TABLE_ALONE)),
    ("q-moore", "moore:2", "1,3,...,11", Work::Episodes(20_000, TABLE_ALONE)),
    ("q-chomp", "chomp", "7x7", Work::Episodes(20_000, TABLE_ALONE)),
    ("q-notakto", "notakto", "2xempty", Work::Episodes(20_000, TABLE_ALONE)),
    ("mcts-wythoff", "wythoff", "80,80", Work::Simulations(50_000)),
    ("mcts-moore", "moore:2", "1,3,...,11", Work::Simulations(50_000)),
    ("mcts-chomp", "chomp", "7x7", Work::Simulations(50_000)),
    ("mcts-notakto", "notakto", "2xempty", Work::Simulations(50_000)),
    ("values-grundy", "grundy", "50000", Work::Values),
];

#[derive(Serialize)]
pub struct Rate {
    pub per_second: f64,
    pub unit: &'static str,
    /// Building the board's index and move graph, where that is done once and is not in the rate. Otherwise 0.
    pub setup_seconds: f64,
    /// The rules and the piles.
    pub board: String,
}

pub struct BenchResults {
    /// A hash of every score, choice, node count and learned value in the first repeat of each warm workload, or of the
    /// only one.
    pub signature: String,
    pub workloads: Vec<(&'static str, Rate)>,
}

#[derive(Default)]
struct Signature(u64);

impl Signature {
    fn add(&mut self, counts: &[u64], values: &[f32]) {
        let words = counts.iter().copied().chain(values.iter().map(|value| value.to_bits().into()));
        self.0 = words.fold(self.0, |hash, word| scramble(hash ^ word));
    }
}

/// Repeats each workload, or `only` one, for at least `duration`.
pub fn run(duration: Duration, only: Option<&str>) -> Result<BenchResults> {
    let all =
        || WARM.iter().chain(&FLOORS).map(|warm| (warm, false)).chain(COLD.iter().map(|cold| (cold, true)));
    let names = Vec::from_iter(all().map(|(&(name, ..), _)| (name, name)));
    let only = only.map(|typed| text::choose(typed, &names)).transpose()?;
    let mut signature = Signature::default();
    let workloads = parallel::pool(1)?.install(|| {
        let timed = |(workload, is_cold): (&Workload, bool)| {
            let signature = (!is_cold && !matches!(workload.3, Work::EveryPosition) || only.is_some())
                .then_some(&mut signature);
            Ok((workload.0, time(workload, is_cold, duration, signature)?))
        };
        all()
            .filter(|((name, ..), _)| only.is_none_or(|only| only == *name))
            .map(timed)
            .collect::<Result<_>>()
    })?;
    Ok(BenchResults { signature: format!("{:016x}", signature.0), workloads })
}

fn time(
    &(_, rules, board, work): &Workload,
    is_cold: bool,
    duration: Duration,
    signature: Option<&mut Signature>,
) -> Result<Rate> {
    let (piles, mut config) = (parse_piles(board)?, Config::default());
    let (unit, units) = match work {
        Work::Simulations(simulations) => ("simulations", simulations),
        Work::Solve | Work::EveryPosition => ("solves", 1),
        Work::Episodes(episodes, toml) => {
            config.merge(&parse_text(toml)?)?;
            config.training.episodes = Some(episodes);
            ("episodes", episodes)
        }
        Work::Values => ("piles", piles[0]),
    };
    let new_board = || Game::new(&piles, Play::Misere, rules.parse()?);
    let new_searcher = || Mcts::new(MctsSettings { simulations: units, proofs: false, ..Default::default() });
    let (mut searcher, mut rng, began) = (new_searcher(), Rng::new(1), Instant::now());
    config.game = new_board()?;
    if !is_cold {
        config.game.index()?.graph().map(|graph| graph.links(0));
    }
    let setup_seconds = if is_cold { 0.0 } else { began.elapsed().as_secs_f64() };
    let mut repeat = |signature: Option<&mut Signature>| -> Result<()> {
        if is_cold {
            (config.game, searcher) = (new_board()?, new_searcher());
        }
        let (counts, values) = black_box(perform(work, &config, &mut searcher, &mut rng)?);
        signature.into_iter().for_each(|signature| signature.add(&counts, &values));
        Ok(())
    };
    let (mut began, mut repeats) = (Instant::now(), 1);
    repeat(signature)?;
    if !is_cold {
        (began, repeats) = (Instant::now(), 0);
    }
    while repeats == 0 || began.elapsed() < duration {
        repeat(None)?;
        repeats += 1;
    }
    let per_second = (repeats * units) as f64 / began.elapsed().as_secs_f64();
    Ok(Rate { per_second, unit, setup_seconds, board: format!("{rules} {board}") })
}

/// Does the work once, and returns the counts and the values that sign it.
fn perform(work: Work, config: &Config, searcher: &mut Mcts, rng: &mut Rng) -> Result<(Vec<u64>, Vec<f32>)> {
    let game = &config.game;
    let decision = match work {
        Work::Simulations(_) => searcher.decide(game, &game.start(), rng)?,
        Work::Solve => {
            let to_the_end = MinimaxSettings { depth: Some(game.piles().iter().sum()), ..Default::default() };
            Minimax::new(to_the_end).decide(game, &game.start(), rng)?
        }
        Work::EveryPosition => {
            let (index, mut buffer, mut lost) = (game.index()?, MoveBuffer::default(), Vec::<bool>::new());
            for id in index.ids() {
                let children = index.children(id, &mut buffer);
                let wins_at_end = children.is_empty() && game.play() == Play::Misere;
                lost.push(!wins_at_end && !children.iter().any(|&child| lost[child as usize]));
            }
            return Ok((vec![lost.into_iter().filter(|&is_lost| is_lost).count() as u64], Vec::new()));
        }
        Work::Values => return Ok((grundy_values(game.rules(), game.piles()[0])?.values, Vec::new())),
        Work::Episodes(episodes, _) => {
            let mut brain = Brain::untrained(config)?;
            let (mut rounds, mut cost) = (Rounds::new(&brain, None)?, Cost::default());
            while brain.totals.episodes < episodes {
                rounds.advance(&mut brain, episodes, &mut cost, &Stop::default())?;
            }
            let values =
                brain.learner.downcast::<TableLearner>().map(|learner| learner.table.values().to_vec());
            return Ok((
                vec![brain.totals.moves, brain.totals.mcts_nodes, cost.minimax_nodes],
                values.unwrap_or_default(),
            ));
        }
    };
    Ok((vec![decision.choice() as u64, decision.nodes], decision.scores().to_vec()))
}
