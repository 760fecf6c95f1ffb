//! Proves an automaton against a game's moves, for its number of piles and every size.
//!
//! **Why it is sound.** Call a position *consistent* if the law calls it lost just when it calls none of its options lost,
//! or, where there is no option, just in normal play. Every game ends, so by induction a law is right if all positions
//! are consistent. Reading a position's columns, we track the law's state and the set of all guesses at an option
//! (`games::automaton::moves`, which also has the argument about the carry). No option is larger than its position, so it
//! has no more digits. That pair alone says whether a position is consistent and what each further column leads to. The
//! search visits every pair that any position reaches, so when it ends with no failure, there is none at any size.
//!
//! **Why a counterexample is true.** The search goes breadth first with the columns in order, so it meets the least
//! position that fails, by length and then by columns. Each of its options comes before it in that order. They are all
//! consistent, and so rightly judged, and it is the position itself that the law gets wrong.

use foldhash::HashSet;

use games::automaton::Automaton;
use games::automaton::moves::{Condition, LinearMoves, Options, Pile};
use games::{Play, Rules};

/// The guesses that are looked at, and the columns that are tried for them. It takes a few seconds.
pub const BUDGET: usize = 150_000_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Proof {
    Proved,
    /// The least position that the law is wrong about.
    Refuted(Vec<u64>),
    /// The game's moves are not linear conditions on that many piles.
    CannotBeStated,
    PastBudget,
}

/// What the columns so far say of a position.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reading {
    state: usize,
    full_digits: u8,
    /// Where the piles come largest first, how each stands to the one before.
    order: Vec<[i64; 2]>,
    guesses: Vec<u32>,
}

pub fn prove(law: &Automaton, rules: &Rules, play: Play, budget: usize) -> Proof {
    match rules.ruleset().linear_moves(law.columns.piles) {
        Some(moves) => search(law, &moves, play, budget),
        None => Proof::CannotBeStated,
    }
}

fn search(law: &Automaton, moves: &LinearMoves, play: Play, budget: usize) -> Proof {
    let columns = law.columns;
    // In misère play it matters whether there is any option at all.
    let mut options = Options::new(law, moves, play == Play::Misere);
    let in_order = (1..columns.piles).filter(|_| moves.is_sorted);
    let in_order =
        Vec::from_iter(in_order.map(|pile| Condition::AtMost(Pile::Before(pile), Pile::Before(pile - 1))));
    let start =
        Reading { state: 0, full_digits: 0, order: vec![[0, 0]; in_order.len()], guesses: options.starts() };
    // Each with the place of the one that it was first reached from, and by which column.
    let (mut queue, mut seen, mut work) = (vec![(start.clone(), 0, 0)], HashSet::from_iter([start]), 0);
    for place in 0.. {
        let Some((reading, ..)) = queue.get(place).cloned() else { break };
        let verdicts = Vec::from_iter(reading.guesses.iter().filter_map(|&guess| options.verdict(guess)));
        let is_lost = !verdicts.contains(&true) && (play == Play::Normal || !verdicts.is_empty());
        if columns.may_end(reading.full_digits) && is_lost != law.lost[reading.state] {
            let back = std::iter::successors(Some(place), |&at| Some(queue[at].1)).take_while(|&at| at > 0);
            let mut path = Vec::from_iter(back.map(|at| queue[at].2));
            path.reverse();
            return columns.read(&path).map_or(Proof::PastBudget, Proof::Refuted);
        }
        for column in 0..columns.count() {
            let digits = Vec::from_iter(columns.digits(column));
            let digit = |(Pile::Before(pile) | Pile::After(pile))| digits[pile];
            let order = in_order
                .iter()
                .zip(&reading.order)
                .map(|(rule, &so_far)| rule.step(columns.numeration, so_far, digit));
            let (Some(full_digits), Some(order)) =
                (columns.full_digits(reading.full_digits, column), order.collect())
            else {
                continue;
            };
            let mut guesses = Vec::new();
            for &guess in &reading.guesses {
                guesses.extend(options.step(guess, column).iter().map(|&(next, _)| next));
            }
            work += 20 + reading.guesses.len() + guesses.len();
            guesses.sort_unstable();
            guesses.dedup();
            let next = Reading { state: law.next[reading.state][column], full_digits, order, guesses };
            if seen.insert(next.clone()) {
                work += 4 * next.guesses.len();
                queue.push((next, place, column));
            }
        }
        if work + options.steps_known() * (40 + 4 * columns.count()) > budget {
            return Proof::PastBudget;
        }
    }
    Proof::Proved
}
