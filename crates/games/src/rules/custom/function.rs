//! Fills a table of states by asking a function from a position, or from one component, to its options.
//!
//! It is asked about everything that a board reaches when the game is made. That proves that every game ends, and
//! after it the function is not needed again. A state's name is its piles, smallest first.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use foldhash::HashSet;

use crate::error::{Error, Result, bad_input, require};
use crate::limits::{MAX_PILE, MAX_PILES};
use crate::parallel::locked;
use crate::position::Position;
use crate::rng::Rng;
use crate::rules::component::hash;
use crate::rules::states::{Cycle, MAX_STATES, States};
use crate::rules::text_rules::TextRules;
use crate::text;

const MAX_GAME_LENGTH: usize = 10_000;
/// After this many states, a board is tried for being far too large.
const STATES_BEFORE_PROBING: usize = 20_000;

pub(super) type Options = dyn Fn(&[u64]) -> Result<Vec<Vec<u64>>> + Send + Sync;

pub(super) struct Function {
    /// Whether it is asked about one pile at a time, and not about whole positions.
    pub is_sum: bool,
    /// It runs with no lock held, on a copy of the table, so an error or a panic in it leaves the table whole.
    options: AssertUnwindSafe<Box<Options>>,
    states: Mutex<Arc<States>>,
}

fn piles_of(state: &str) -> Vec<u64> {
    state.split(',').filter_map(|pile| pile.parse().ok()).collect()
}

fn shown(state: &str) -> String {
    text::quote(&format!("[{state}]"))
}

impl Function {
    pub fn new(is_sum: bool, options: Box<Options>) -> Self {
        Self { is_sum, options: AssertUnwindSafe(options), states: Mutex::new(Arc::new(States::new())) }
    }

    /// Each pile of a sum, and otherwise all of them as one.
    pub fn states_in(&self, piles: &[u64]) -> Vec<String> {
        let ascending = Position::new(piles).ascending();
        ascending
            .chunks(if self.is_sum { 1 } else { usize::MAX })
            .map(|piles| text::join(piles, ","))
            .collect()
    }

    /// Adds all that `board` reaches to the table, depth first.
    pub fn explore(&self, board: &[String]) -> Result<()> {
        let known = Arc::clone(&locked(&self.states));
        if board.iter().all(|state| known.numbers.contains_key(&**state)) {
            return Ok(());
        }
        let (mut states, start) = (States::clone(&known), shown(&board.join(",")));
        let too_large =
            |cause: Error| bad_input!("play from {start} reaches too much: {cause}; use a smaller board");
        let mut open =
            Vec::from_iter(board.iter().filter_map(|state| Some((states.number_or_new(state).ok()?, 1))));
        let mut asked = 0;
        while let Some((number, depth)) = open.pop() {
            if states.states[number as usize].line > 0 {
                continue;
            }
            let state = Arc::clone(&states.names[number as usize]);
            require!(
                depth <= MAX_GAME_LENGTH,
                "the rules seem never to end: play from {start} is still going at {} after {} moves",
                shown(&state),
                text::count(MAX_GAME_LENGTH as u64)
            );
            asked += 1;
            if asked == STATES_BEFORE_PROBING && self.is_far_too_large(board)? {
                return Err(too_large(bad_input!("more than {} positions", text::count(MAX_STATES as u64))));
            }
            let first_new = states.names.len() as u32;
            let number_of = |states: &mut States, name: String| states.number_or_new(&name);
            states.define(number as usize, 1, self.ask(&state)?, number_of).map_err(too_large)?;
            open.extend((first_new..states.names.len() as u32).map(|new| (new, depth + 1)));
        }
        states.sort().map_err(|Cycle { to, .. }| {
            bad_input!(
                "the rules loop: play from {} can return to it. Every game must end",
                shown(&states.names[to])
            )
        })?;
        *locked(&self.states) = Arc::new(states);
        Ok(())
    }

    /// Whether random games pass by more states than the limit. They meet new ones far sooner than a search in order
    /// does, and they end once most of what they meet is old.
    fn is_far_too_large(&self, board: &[String]) -> Result<bool> {
        let (mut seen, mut met, mut rng) = (HashSet::default(), 0, Rng::new(0));
        while seen.len() <= MAX_STATES && met <= 4 * seen.len() {
            let mut at = board.to_vec();
            for _ in 0..MAX_GAME_LENGTH {
                let mut options =
                    if at.is_empty() { Vec::new() } else { self.ask(&at[rng.below(at.len())])? };
                seen.extend(options.iter().flatten().map(|state| hash(0, state)));
                met += 1 + options.len();
                if options.is_empty() {
                    break;
                }
                at = options.swap_remove(rng.below(options.len()));
            }
        }
        Ok(seen.len() > MAX_STATES)
    }

    /// The options come in dictionary order, so the function's own order makes no difference.
    fn ask(&self, state: &str) -> Result<Vec<Vec<String>>> {
        let given = (self.options.0)(&piles_of(state))
            .map_err(|cause| cause.within(format!("the rules at {}", shown(state))))?;
        require!(
            given
                .iter()
                .all(|option| option.len() <= MAX_PILES && option.iter().all(|&pile| pile <= MAX_PILE)),
            "an option of {} has more than {MAX_PILES} piles, or one above {MAX_PILE}; do the rules ever end?",
            shown(state)
        );
        let mut options = Vec::from_iter(given.iter().map(|option| Position::new(option)));
        options.sort_unstable();
        options.dedup();
        Ok(options.iter().map(|option| self.states_in(option.piles())).collect())
    }

    /// A table that has `state`. None if the rules fail on it, for which [`Function::explore`] gives the reason.
    fn table_with(&self, state: &str) -> Option<Arc<States>> {
        loop {
            let states = Arc::clone(&locked(&self.states));
            if states.numbers.contains_key(state) {
                return Some(states);
            }
            self.explore(&[state.to_owned()]).ok()?;
        }
    }
}

impl TextRules for Function {
    fn read(&self, typed: &str) -> Result<Vec<String>> {
        crate::piles::parse_piles(typed).map(|piles| self.states_in(&piles))
    }

    fn options(&self, state: &str) -> Vec<Vec<String>> {
        self.table_with(state).map_or_else(Vec::new, |states| states.named_options(state))
    }

    fn size(&self, state: &str) -> u64 {
        self.table_with(state).map_or(0, |states| states.states[states.number(state)].height)
    }

    fn labels(&self, state: &str) -> Option<Vec<u64>> {
        Some(piles_of(state).into_iter().rev().collect())
    }
}
