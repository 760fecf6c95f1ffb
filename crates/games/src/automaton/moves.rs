//! A game's moves as linear conditions on the piles before and after, and a nondeterministic automaton that reads a
//! position while it guesses the digits of one of its options.
//!
//! **The carry.** Take a condition `least <= sum of c x <= most`. With `m` digits still to come, the digits so far add up
//! to `p U(m) + q U(m-1)`, and the next column turns `(p, q)` into `(a p + q + d, b p)`, where `d` is that sum over its
//! digits. That is exact, so the condition is judged exactly at the end. A guess is dropped early only if it cannot be
//! met for any `m`. What is to come of each number lies in `0..U(m)`, since it is written greedily, which bounds the
//! final sum from both sides. Each bound, less a constant, follows the recurrence, whose coefficients are not negative.
//! So a bound that is on the wrong side of the range and of 0 for two `m` in a row stays there. A carry that this does not
//! settle is kept. Whether the carries are few therefore matters only to the time, and never to the result.

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::HashMap;

use super::{Automaton, Columns, Numeration};

/// A pile of the position, or the same pile of its option.
#[derive(Debug, Clone, Copy)]
pub enum Pile {
    Before(usize),
    After(usize),
}

#[derive(Debug, Clone)]
pub enum Condition {
    Equal(Pile, Pile),
    Less(Pile, Pile),
    AtMost(Pile, Pile),
    /// The sum of the piles, each times its coefficient, lies in this range.
    Sum(Vec<(i64, Pile)>, [i64; 2]),
}

/// The moves of a game on a fixed number of piles. No move raises a pile, and each lowers one.
pub struct LinearMoves {
    /// Each kind of move meets all of its conditions.
    pub kinds: Vec<Vec<Condition>>,
    /// Whether the piles always come largest first. If not, they come in any order.
    pub is_sorted: bool,
}

impl LinearMoves {
    /// A kind of move that lowers these piles, leaves the others, and meets any further conditions.
    pub fn lowering(
        piles: usize,
        lowered: &[usize],
        further: impl IntoIterator<Item = Condition>,
    ) -> Vec<Condition> {
        let of_pile = |pile| match lowered.contains(&pile) {
            true => Condition::Less(Pile::After(pile), Pile::Before(pile)),
            false => Condition::Equal(Pile::After(pile), Pile::Before(pile)),
        };
        (0..piles).map(of_pile).chain(further).collect()
    }
}

/// How a condition stands after some columns: its carry, or for a comparison whether it has been decided.
type Progress = [i64; 2];

impl Condition {
    /// None once it can no longer be met.
    pub fn step(
        &self,
        numeration: Numeration,
        [p, q]: Progress,
        digit: impl Fn(Pile) -> usize,
    ) -> Option<Progress> {
        match *self {
            Self::Equal(one, other) => (digit(one) == digit(other)).then_some([0, 0]),
            Self::Less(..) | Self::AtMost(..) if p == 1 => Some([1, 0]),
            Self::Less(one, other) | Self::AtMost(one, other) => match digit(one).cmp(&digit(other)) {
                Ordering::Greater => None,
                order => Some([order.is_lt().into(), 0]),
            },
            Self::Sum(ref terms, range) => {
                let [a, b, _] = numeration.recurrence().map(|number| number as i64);
                let column: i64 = terms.iter().map(|&(factor, pile)| factor * digit(pile) as i64).sum();
                Some([a * p + q + column, b * p]).filter(|&carry| may_be_met(numeration, terms, range, carry))
            }
        }
    }

    fn is_met(&self, numeration: Numeration, [p, q]: Progress) -> bool {
        match *self {
            Self::Equal(..) | Self::AtMost(..) => true,
            Self::Less(..) => p == 1,
            Self::Sum(_, [least, most]) => {
                (least..=most).contains(&(p + q * numeration.recurrence()[2] as i64))
            }
        }
    }
}

fn may_be_met(numeration: Numeration, terms: &[(i64, Pile)], range: [i64; 2], carry: Progress) -> bool {
    let [rising, falling] =
        [1, -1].map(|sign| terms.iter().map(|(factor, _)| i128::from(sign * factor).max(0)).sum::<i128>());
    let ([least, most], [p, q]) = (range.map(i128::from), carry.map(i128::from));
    let mut was_beyond = [false; 2];
    for [place, last] in numeration.places() {
        let so_far = p * place + q * last;
        let (lowest, highest) = (so_far - falling * (place - 1), so_far + rising * (place - 1));
        if lowest <= most && highest >= least {
            return true;
        }
        let is_beyond = [lowest > most && lowest - falling > 0, highest < least && highest + rising < 0];
        if (0..2).any(|side| was_beyond[side] && is_beyond[side]) {
            return false;
        }
        was_beyond = is_beyond;
    }
    true
}

/// What is known of a guessed option so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Guess {
    kind: usize,
    progress: Vec<Progress>,
    full_digits: u8,
    /// That of the law, which reads the option.
    state: usize,
}

/// Guesses, each with the option's column that leads to it.
type Steps = Rc<[(u32, usize)]>;

/// The nondeterministic automaton. Its states are guesses, which are numbered as they are met.
pub struct Options<'a> {
    law: &'a Automaton,
    moves: &'a LinearMoves,
    /// The law's states that a guess may be in.
    is_kept: Vec<bool>,
    digits: Vec<Vec<usize>>,
    guesses: Vec<Guess>,
    numbers: HashMap<Guess, u32>,
    steps: HashMap<(u32, usize), Steps>,
}

impl<'a> Options<'a> {
    /// Unless it is to `keep_won` ones, it follows only the options that the law may yet call lost.
    pub fn new(law: &'a Automaton, moves: &'a LinearMoves, keep_won: bool) -> Self {
        let is_kept = law.live_states().into_iter().map(|is_live| is_live || keep_won).collect();
        let digits = (0..law.columns.count()).map(|column| law.columns.digits(column).collect()).collect();
        Self {
            law,
            moves,
            is_kept,
            digits,
            guesses: Vec::new(),
            numbers: HashMap::default(),
            steps: HashMap::default(),
        }
    }

    fn number(&mut self, guess: Guess) -> u32 {
        *self.numbers.entry(guess).or_insert_with_key(|guess| {
            self.guesses.push(guess.clone());
            self.guesses.len() as u32 - 1
        })
    }

    pub fn starts(&mut self) -> Vec<u32> {
        let moves = self.moves;
        let start = |kind: usize| Guess {
            kind,
            progress: vec![[0, 0]; moves.kinds[kind].len()],
            full_digits: 0,
            state: 0,
        };
        (0..moves.kinds.len()).map(|kind| self.number(start(kind))).collect()
    }

    /// How many steps have been worked out, each of which tried every column.
    pub fn steps_known(&self) -> usize {
        self.steps.len()
    }

    /// The guesses that follow one when the position has this column, each with the option's column.
    pub fn step(&mut self, guess: u32, column: usize) -> Steps {
        if let Some(known) = self.steps.get(&(guess, column)) {
            return Rc::clone(known);
        }
        let Guess { kind, progress, full_digits, state } = &self.guesses[guess as usize];
        let Columns { numeration, .. } = self.law.columns;
        let with_column = |guessed: usize| {
            let state = Some(self.law.next[*state][guessed]).filter(|&state| self.is_kept[state])?;
            let digit = |pile| match pile {
                Pile::Before(pile) => self.digits[column][pile],
                Pile::After(pile) => self.digits[guessed][pile],
            };
            let conditions = self.moves.kinds[*kind].iter().zip(progress);
            let progress = conditions
                .map(|(condition, &before)| condition.step(numeration, before, digit))
                .collect::<Option<_>>()?;
            Some((
                Guess {
                    kind: *kind,
                    progress,
                    full_digits: self.law.columns.full_digits(*full_digits, guessed)?,
                    state,
                },
                guessed,
            ))
        };
        let found = Vec::from_iter((0..self.digits.len()).filter_map(with_column));
        let next = Rc::from_iter(found.into_iter().map(|(guess, guessed)| (self.number(guess), guessed)));
        self.steps.insert((guess, column), Rc::clone(&next));
        next
    }

    /// If the digits end here and the guess is an option, whether the law calls it lost.
    pub fn verdict(&self, guess: u32) -> Option<bool> {
        let Guess { kind, progress, full_digits, state } = &self.guesses[guess as usize];
        let mut conditions = self.moves.kinds[*kind].iter().zip(progress);
        let is_move =
            conditions.all(|(condition, &progress)| condition.is_met(self.law.columns.numeration, progress));
        (is_move && self.law.columns.may_end(*full_digits)).then_some(self.law.lost[*state])
    }

    /// The piles of an option that the law calls lost, in time that grows only with the digits.
    pub fn lost_option(&mut self, piles: &[u64]) -> Option<Vec<u64>> {
        // For each column, the guesses with the place of the one before and the column that was guessed.
        let mut layers = vec![Vec::from_iter(self.starts().into_iter().map(|guess| (guess, 0, 0)))];
        for column in self.law.columns.of(piles) {
            let mut layer = Vec::new();
            for (place, &(guess, ..)) in layers.last()?.iter().enumerate() {
                layer.extend(self.step(guess, column).iter().map(|&(next, guessed)| (next, place, guessed)));
            }
            layer.sort_unstable();
            layer.dedup_by_key(|(guess, ..)| *guess);
            layers.push(layer);
        }
        let mut place = layers.last()?.iter().position(|&(guess, ..)| self.verdict(guess) == Some(true))?;
        let mut columns = Vec::new();
        for layer in layers[1..].iter().rev() {
            columns.insert(0, layer[place].2);
            place = layer[place].1;
        }
        self.law.columns.read(&columns)
    }
}
