//! Sprague-Grundy values. In normal play each pile is equivalent to a Nim pile, whose size is the smallest value
//! that none of its moves leads to (the mex). The value of several piles is the XOR of their values.

use serde::Serialize;

use crate::bouton;
use crate::lookahead::Value;
use crate::method::{Method, numbers};
use crate::value_finder;
use games::error::{Result, bad_input, require};
use games::text;
use games::{Game, Move, Position, Rules};

/// The most values that are ever computed or listed.
pub const MAX_VALUES: u64 = 10_000_000;
/// The most steps for values that are needed, which is about a minute.
const MAX_STEPS: u64 = 50_000_000_000;
/// If the values would take longer than that, they still get this many steps, in case a period appears.
const MAX_SEARCH_STEPS: u64 = 6_000_000_000;
/// Up to this size every split of a pile is listed.
const MAX_FULLY_LISTED: u64 = 20_000;

/// From `preperiod` on, values repeat every `period` for ever.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) struct Period {
    pub preperiod: u64,
    pub period: u64,
}

impl Period {
    /// The smallest pile that is proved to be like this one.
    pub fn first_like(self, pile: u64) -> u64 {
        if pile > self.preperiod { self.preperiod + (pile - self.preperiod) % self.period } else { pile }
    }

    fn largest_listed_part(period: Option<Self>, pile: u64) -> u64 {
        period.filter(|_| pile > MAX_FULLY_LISTED).map_or(pile, |found| found.preperiod + found.period)
    }

    /// The moves that are listed. Splits of a huge pile repeat with the period, so one period of them stands for all.
    pub fn listed_moves<'a>(
        period: Option<Self>,
        rules: &'a Rules,
        position: &'a Position,
    ) -> impl Iterator<Item = Move> {
        let of_pile =
            move |size| Some(rules.heaps()?.pile_moves(size, Self::largest_listed_part(period, size)));
        position.sizes().filter_map(of_pile).flatten()
    }

    pub fn lists_all(period: Option<Self>, rules: &Rules, position: &Position) -> bool {
        !rules.can_split() || position.sizes().all(|pile| Self::largest_listed_part(period, pile) >= pile / 2)
    }

    /// The moves of one pile, with one period of its splits.
    pub fn first_moves(period: Option<Self>, rules: &Rules, size: u64) -> impl Iterator<Item = Move> {
        let largest_part = period.map_or(size, |found| found.preperiod + found.period);
        rules.heaps().into_iter().flat_map(move |heaps| heaps.pile_moves(size, largest_part))
    }
}

pub(crate) struct Sequence {
    values: Vec<Value>,
    /// Only if the values that were computed prove it.
    pub period: Option<Period>,
}

impl Sequence {
    /// The values of piles up to `largest`, in a heap game other than Nim. It stops early once a period is proved.
    pub fn up_to(rules: &Rules, largest: u64) -> Result<Self> {
        let heaps = rules.require_heaps("a list of values by pile size")?;
        heaps.check_pile(largest)?;
        let mut sequence = Self { values: Vec::new(), period: None };
        let (mut reached, mut spent) = (0, 0);
        let too_large = |reached: u64, limit: u64| {
            let why = match heaps.largest_take() {
                Some(_) => format!("its first {} values prove no period", text::count(reached)),
                None => "no period is known for it".to_owned(),
            };
            bad_input!(
                "a pile of {largest} is too large for {rules}: {why}, and the limit is about {}",
                text::count(limit)
            )
        };
        // Without a theorem there is no period to look for, so only the values themselves could answer.
        if largest > MAX_VALUES && heaps.largest_take().is_none() {
            return Err(too_large(0, MAX_VALUES));
        }
        loop {
            // Small stages waste little past the pile that proves a period.
            let next = largest.min(MAX_VALUES).min((reached + reached / 4).max(256));
            let steps = value_finder::extend(&mut sequence.values, heaps, next as usize);
            if sequence.values.len() as u64 <= next {
                return Err(too_large(reached, reached));
            }
            sequence.period = proved_period(rules, &sequence.values);
            if next == largest || sequence.period.is_some() {
                return Ok(sequence);
            }
            let steps_a_pile = steps.div_ceil(next - reached).max(1);
            (reached, spent) = (next, spent + steps);
            let limit = MAX_VALUES.min(reached + MAX_STEPS.saturating_sub(spent) / steps_a_pile);
            if largest > limit && (spent > MAX_SEARCH_STEPS || reached == MAX_VALUES) {
                return Err(too_large(reached, limit));
            }
        }
    }

    pub fn value(&self, pile: u64) -> u64 {
        self.values[self.period.map_or(pile, |found| found.first_like(pile)) as usize].into()
    }

    /// The Sprague-Grundy value of these piles together.
    pub fn sum(&self, piles: impl Iterator<Item = u64>) -> u64 {
        piles.fold(0, |sum, pile| sum ^ self.value(pile))
    }

    /// The XOR by which a move changes the position's value. The move wins if this equals that value.
    pub fn change(&self, action: Move) -> u64 {
        self.sum(action.parts().chain([action.size()]))
    }
}

impl Method for Sequence {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        self.sum(position.piles().iter().copied()) != 0
    }

    fn explain(&self, game: &Game, complete: bool) -> String {
        explain_values(game.piles(), self, complete)
    }

    fn covers(&self, _: &Game, position: &Position) -> bool {
        self.period.is_some() || position.sizes().all(|pile| pile < self.values.len() as u64)
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        Some(self.value(pile.piles()[0]))
    }

    fn winning_numbers(&self, game: &Game, position: &Position) -> Vec<usize> {
        let sum = self.sum(position.piles().iter().copied());
        numbers(game.rules().moves(position).map(|action| self.change(action) == sum))
    }

    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        let sum = self.sum(position.piles().iter().copied());
        Period::listed_moves(self.period, game.rules(), position)
            .filter(|&action| self.change(action) == sum)
            .collect()
    }

    fn lists_all(&self, game: &Game, position: &Position) -> bool {
        Period::lists_all(self.period, game.rules(), position)
    }

    /// A pile has a move to each value below its own.
    fn a_winning_move(&self, game: &Game, position: &Position) -> Option<Move> {
        let sum = self.sum(position.piles().iter().copied());
        let size = position.sizes().find(|&size| self.value(size) ^ sum < self.value(size))?;
        Period::first_moves(self.period, game.rules(), size).find(|&action| self.change(action) == sum)
    }
}

fn explain_values(piles: &[u64], sequence: &Sequence, complete: bool) -> String {
    let rows = piles
        .iter()
        .enumerate()
        .map(|(pile, &size)| (format!("pile {pile}, of {size}, equals"), sequence.value(size)));
    let mut lines = vec![bouton::binary_columns(&rows.collect::<Vec<_>>()), String::new()];
    if let Some(Period { preperiod, period }) = sequence.period {
        lines.push(format!("From a pile of {preperiod} on, the values are proved to repeat every {period}."));
    }
    let sum = sequence.sum(piles.iter().copied());
    lines.push(format!(
        "The position equals a single Nim pile of {sum}, and the mover wins unless that is 0."
    ));
    if !complete {
        lines.push(
            "Winning splits repeat with the period too, so only the first of them are listed.".to_owned(),
        );
    }
    lines.join("\n")
}

/// The periodicity theorem (Guy and Smith, 1956). If no move takes more than `t`, and
/// `G(n + p) = G(n)` for `n0 <= n < 2 n0 + p + t` with `n0 >= 1`, then it holds for all `n >= n0`.
/// If no move splits a pile, `n0 <= n < n0 + t` is enough. It does not apply to Grundy's game.
pub(super) fn proved_period<T: Copy + Eq>(rules: &Rules, values: &[T]) -> Option<Period> {
    let (take, splits) = (rules.heaps()?.largest_take()? as usize, rules.can_split());
    let longest = if splits { values.len() / 2 } else { values.len() };
    suffix_matches(values).take(longest).find_map(|(period, matched)| {
        let (checked_end, preperiod) = (values.len() - period, values.len() - period - matched);
        let needed_end = if splits { 2 * preperiod.max(1) + period + take } else { preperiod.max(1) + take };
        (checked_end >= needed_end).then_some(Period { preperiod: preperiod as u64, period: period as u64 })
    })
}

/// Each shift from 1, with how many of the last values equal those that far before them: the Z-algorithm, in linear time.
fn suffix_matches<T: Eq>(values: &[T]) -> impl Iterator<Item = (usize, usize)> {
    let (mut matches, mut window) = (vec![0u32], 0..0);
    (1..values.len()).map(move |shift| {
        let known = match window.contains(&shift) {
            true => (matches[shift - window.start] as usize).min(window.end - shift),
            false => 0,
        };
        let before = |skipped: usize| values[..values.len() - skipped].iter().rev();
        let matched = known + before(shift + known).zip(before(known)).take_while(|(a, b)| a == b).count();
        if shift + matched > window.end {
            window = shift..shift + matched;
        }
        matches.push(matched as u32);
        (shift, matched)
    })
}

/// The result of [`grundy_values`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GrundyValues {
    /// The value of each pile, from the empty one.
    pub values: Vec<u64>,
    /// The period of the values, if those listed prove one.
    pub period: Option<u64>,
    /// The pile from which they repeat, if a period is proved.
    pub preperiod: Option<u64>,
}

/// The Sprague-Grundy values of single piles in normal play, up to `largest_pile`, which may be 10 million.
pub fn grundy_values(rules: &Rules, largest_pile: u64) -> Result<GrundyValues> {
    require!(
        largest_pile <= MAX_VALUES,
        "values are listed up to a pile of {}; use a smaller one",
        text::count(MAX_VALUES)
    );
    if rules.is_nim() {
        return Ok(GrundyValues { values: (0..=largest_pile).collect(), period: None, preperiod: None });
    }
    let sequence = Sequence::up_to(rules, largest_pile)?;
    let (period, preperiod) = sequence.period.map(|found| (found.period, found.preperiod)).unzip();
    Ok(GrundyValues {
        values: (0..=largest_pile).map(|pile| sequence.value(pile)).collect(),
        period,
        preperiod,
    })
}
