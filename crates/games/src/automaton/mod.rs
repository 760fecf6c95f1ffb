//! A law as a finite automaton. It reads the digits of a fixed number of piles side by side, highest digit first, and
//! ends in a state that says whether the player to move loses.

pub mod moves;
mod numeration;

use std::fmt::Write;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require};
use crate::text;
pub use numeration::{Columns, Numeration};

pub const MAX_STATES: usize = 4_096;

/// State 0 is the start, and a column of zeros leaves it there, so leading zeros change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Automaton {
    #[serde(flatten)]
    pub columns: Columns,
    /// By state and by column, the next state.
    pub next: Vec<Vec<usize>>,
    /// By state, whether a position that ends there is lost.
    pub lost: Vec<bool>,
}

impl Automaton {
    pub fn check(&self) -> Result<()> {
        let states = self.lost.len();
        require!(
            self.columns.is_within_limit(),
            "the automaton must read 1 to {} piles, in up to {} different columns",
            Columns::MAX_PILES,
            Columns::MAX_COUNT
        );
        require!(
            (1..=MAX_STATES).contains(&states)
                && self.next.len() == states
                && self
                    .next
                    .iter()
                    .all(|row| row.len() == self.columns.count() && row.iter().all(|&to| to < states))
                && self.next[0][0] == 0,
            "the automaton needs 1 to {MAX_STATES} states, each with a next state for each column, and leading zeros must leave it in state 0"
        );
        Ok(())
    }

    /// Any piles that are missing count as 0.
    pub fn is_lost(&self, piles: &[u64]) -> bool {
        self.lost[self.columns.of(piles).into_iter().fold(0, |state, column| self.next[state][column])]
    }

    /// By state, whether any digits lead from it to a lost position.
    pub fn live_states(&self) -> Vec<bool> {
        let mut live = self.lost.clone();
        while let Some(state) =
            (0..live.len()).find(|&state| !live[state] && self.next[state].iter().any(|&to| live[to]))
        {
            live[state] = true;
        }
        live
    }

    /// Each state, column and next state on a way to a lost position.
    pub fn live_transitions(&self) -> Vec<[usize; 3]> {
        let live = self.live_states();
        let all = self
            .next
            .iter()
            .enumerate()
            .flat_map(|(from, row)| row.iter().enumerate().map(move |(column, &to)| [from, column, to]));
        all.filter(|&[.., to]| live[to]).collect()
    }

    /// The same language in the fewest states (Moore, 1956), numbered as a breadth-first search meets them.
    #[must_use]
    pub fn minimised(&self) -> Self {
        let mut classes = Vec::from_iter(self.lost.iter().map(|&lost| usize::from(lost)));
        for _ in 0..classes.len() {
            let mut numbers = HashMap::default();
            let refined = |(state, row): (usize, &Vec<usize>)| {
                let unused = numbers.len();
                *numbers
                    .entry((classes[state], Vec::from_iter(row.iter().map(|&to| classes[to]))))
                    .or_insert(unused)
            };
            classes = self.next.iter().enumerate().map(refined).collect();
        }
        let (mut firsts, mut next) = (vec![0], Vec::new());
        while let Some(&state) = firsts.get(next.len()) {
            let number = |&to: &usize| {
                firsts.iter().position(|&first| classes[first] == classes[to]).unwrap_or_else(|| {
                    firsts.push(to);
                    firsts.len() - 1
                })
            };
            next.push(self.next[state].iter().map(number).collect());
        }
        Self { columns: self.columns, next, lost: firsts.iter().map(|&state| self.lost[state]).collect() }
    }

    /// The same law, in which digits that write no number lead to no loss. Each law has just one such form.
    #[must_use]
    pub fn canonical(&self) -> Self {
        // Each state with the piles whose last digit is full. None is reached by digits that write no number.
        let (columns, mut pairs, mut next) = (self.columns, vec![Some((0, 0))], Vec::new());
        while let Some(&pair) = pairs.get(next.len()) {
            let follow = |column: usize| {
                let to = pair.and_then(|(state, full): (usize, u8)| {
                    Some((self.next[state][column], columns.full_digits(full, column)?))
                });
                pairs.iter().position(|&known| known == to).unwrap_or_else(|| {
                    pairs.push(to);
                    pairs.len() - 1
                })
            };
            next.push((0..columns.count()).map(follow).collect());
        }
        let is_lost =
            |pair: &Option<_>| pair.is_some_and(|(state, full)| self.lost[state] && columns.may_end(full));
        Self { columns, next, lost: pairs.iter().map(is_lost).collect() }.minimised().with_live_states_first()
    }

    /// What is drawn and exported leaves out the others, and so has no gap in its numbers.
    fn with_live_states_first(&self) -> Self {
        let (live, mut order) = (self.live_states(), Vec::from_iter(0..self.lost.len()));
        order.sort_by_key(|&state| !live[state]);
        let number =
            |to: &usize| order.iter().position(|state| state == to).expect("every state has a place");
        let next = order.iter().map(|&state| self.next[state].iter().map(number).collect()).collect();
        Self { columns: self.columns, next, lost: order.iter().map(|&state| self.lost[state]).collect() }
    }

    /// In the text format of the prover Walnut, for its folder `Automata Library`. It accepts the lost positions.
    pub fn to_walnut(&self) -> String {
        let (live, transitions) = (self.live_states(), self.live_transitions());
        let mut lines = vec![self.columns.numeration.walnut_name(); self.columns.piles].join(" ") + "\n";
        for state in (0..live.len()).filter(|&state| state == 0 || live[state]) {
            let _ = writeln!(lines, "\n{state} {}", u8::from(self.lost[state]));
            for &[_, column, to] in transitions.iter().filter(|[from, ..]| *from == state) {
                let _ = writeln!(lines, "{} -> {to}", text::join(self.columns.digits(column), " "));
            }
        }
        lines
    }
}
