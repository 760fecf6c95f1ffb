//! Shortcuts that learn no law. The best of them is a task's floor, and a result counts only above it.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::protocol::{Task, unpaired};
use arena::roster::load_agent;
use games::agent::{Agent, Decision};
use games::error::Result;
use games::rng::Rng;
use games::{Game, Position};
use solver::Oracle;

/// The name that enters them all.
pub const CONTROLS: &str = "controls";

#[derive(Clone, Copy)]
pub enum Control {
    Search(&'static str),
    /// It is told who wins each position of the training board, and looks this many moves ahead.
    Memoriser(u8),
    /// It cancels equal piles in pairs, and looks up what is left.
    Mirroring,
    /// The best of a family of rules, which is chosen with the answers in hand.
    BestOf(Family),
}

/// The rules of a family that a move follows, given its position, its result and its place among the moves.
type Family = fn(&Game, [&Position; 2], [usize; 2]) -> Vec<[u64; 3]>;

/// Each with its row, and how it searches.
pub const ALL: [(&str, &str, Control); 7] = [
    ("deep minimax", "minimax", Control::Search("minimax:nodes=100000")),
    ("long MCTS", "MCTS", Control::Search("mcts:simulations=2000")),
    ("memoriser, one move", "one move ahead", Control::Memoriser(1)),
    ("memoriser, two moves", "two moves ahead", Control::Memoriser(2)),
    ("mirroring", "one move ahead", Control::Mirroring),
    ("constant move", "none", Control::BestOf(constant_moves)),
    ("parity", "one move ahead", Control::BestOf(parities)),
];

fn constant_moves(game: &Game, [from, to]: [&Position; 2], [number, count]: [usize; 2]) -> Vec<[u64; 3]> {
    let taken = (game.rules().size(from) - game.rules().size(to)) as u64;
    let left = |rank: usize| to.piles().get(rank).copied().unwrap_or(0);
    let rank = (0..from.piles().len()).find(|&rank| from.piles()[rank] != left(rank)).unwrap_or(0);
    let [number, from_last, pile] = [number, count - number, rank].map(|place| place as u64);
    vec![
        [0, number, 0],
        [1, from_last, 0],
        [2, taken, 0],
        [3, pile, 0],
        [4, pile, taken],
        [5, pile, left(rank)],
    ]
}

fn parities(game: &Game, [_, to]: [&Position; 2], _: [usize; 2]) -> Vec<[u64; 3]> {
    let odd = to.summands().filter(|part| game.rules().size(part) % 2 == 1).count() as u64;
    let counts = [game.rules().size(to) as u64, to.piles().len() as u64, odd, unpaired(to).len() as u64];
    let remainders = |(kind, count)| (2..=4).map(move |modulus| [kind, modulus, count % modulus]);
    (0..).zip(counts).flat_map(remainders).collect()
}

/// Plays the move whose result it scores highest.
#[derive(Clone)]
struct Greedy(Arc<Score>);

type Score = dyn Fn(&Game, [&Position; 2], [usize; 2]) -> f32 + Send + Sync;

impl Agent for Greedy {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let moves = game.moves(position)?;
        let score =
            |(number, &action)| self.0(game, [position, &position.after(action)], [number, moves.len()]);
        Decision::from_scores(moves.iter().enumerate().map(score).collect(), rng)
    }
}

/// Who wins each position of the training board.
struct Memory {
    /// By its piles, whether the mover wins.
    wins: HashMap<Vec<u64>, bool>,
    lost: Vec<Position>,
    largest_pile: u64,
}

impl Memory {
    fn of(game: &Game) -> Result<Self> {
        let (oracle, index) = (Oracle::new(game)?, game.index()?);
        let all = || index.ids().map(|id| index.position(id));
        Ok(Self {
            wins: all().map(|position| (position.piles().to_vec(), oracle.mover_wins(&position))).collect(),
            lost: all().filter(|position| !oracle.mover_wins(position)).collect(),
            largest_pile: game.start().piles()[0],
        })
    }

    /// What it is worth to leave these piles.
    fn score(&self, piles: &[u64]) -> Option<f32> {
        self.wins.get(piles).map(|&wins| if wins { -1.0 } else { 1.0 })
    }

    /// It goes through the replies or through the lost positions, whichever are fewer.
    fn knows_a_reply(&self, game: &Game, left: &Position) -> bool {
        let (rules, piles) = (game.rules(), left.piles());
        // In a heap game a reply changes one pile, and would leave the other too large.
        if rules.heaps().is_some() && piles.get(1).is_some_and(|&second| second > self.largest_pile) {
            return false;
        } else if rules.move_count(left) < 10 * self.lost.len() as u128 {
            return rules.moves(left).any(|reply| self.score(left.after(reply).piles()) == Some(1.0));
        }
        self.lost.iter().any(|lost| rules.notation().placement_to(piles, lost.piles()).is_some())
    }
}

/// The rule of the family that gains the most over chance. Where no move follows it, any is played.
fn best_rule(task: &Task, family: Family) -> Option<[u64; 3]> {
    let (game, mut gains) = (&task.test, HashMap::<_, f64>::default());
    for position in &task.positions {
        let (moves, mut tallies) =
            (Vec::from_iter(game.rules().moves(position)), HashMap::<_, [f64; 2]>::default());
        let winning = HashSet::from_iter(task.oracle.winning_numbers(position));
        for (number, &action) in moves.iter().enumerate() {
            for rule in family(game, [position, &position.after(action)], [number, moves.len()]) {
                let [wins, all] = tallies.entry(rule).or_default();
                (*wins, *all) = (*wins + f64::from(winning.contains(&number)), *all + 1.0);
            }
        }
        let chance = winning.len() as f64 / moves.len() as f64;
        tallies
            .into_iter()
            .for_each(|(rule, [wins, all])| *gains.entry(rule).or_default() += wins / all - chance);
    }
    gains
        .into_iter()
        .max_by(|one, other| one.1.total_cmp(&other.1).then(one.0.cmp(&other.0)))
        .map(|(rule, _)| rule)
}

impl Control {
    pub(super) fn agent(self, task: &Task) -> Result<Box<dyn Agent>> {
        Ok(Box::new(Greedy(match self {
            Self::Search(name) => return load_agent(name, &task.test),
            Self::Memoriser(moves) => {
                let memory = Memory::of(&task.train)?;
                Arc::new(move |game, [_, to], _| {
                    let is_refuted = || moves > 1 && memory.knows_a_reply(game, to);
                    memory.score(to.piles()).unwrap_or_else(|| -f32::from(is_refuted()))
                })
            }
            Self::Mirroring => {
                let memory = Memory::of(&task.train)?;
                Arc::new(move |_, [_, to], _| {
                    let rest = unpaired(to);
                    memory.score(&rest).unwrap_or(rest.len() as f32 / -100.0)
                })
            }
            Self::BestOf(family) => {
                let best = best_rule(task, family);
                Arc::new(move |game, positions, place| {
                    f32::from(best.is_some_and(|best| family(game, positions, place).contains(&best)))
                })
            }
        })))
    }
}
