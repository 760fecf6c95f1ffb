//! The heap games, in which a move takes from one pile, or splits it.

use std::sync::Arc;

use super::description::{Description, Named};
use super::encoding::Encoding;
use super::move_range::{MoveRange, Take};
use super::notation::{Notation, Placement, Placements, numbered, spliced};
use super::ruleset::{PileKind, Ruleset, Traits};
use crate::action::{Move, Piles};
use crate::automaton::moves::{Condition, LinearMoves, Pile};
use crate::error::{Result, bad_input, require};
use crate::piles::{parse_numbers, parse_runs};
use crate::position::Position;
use crate::text;

pub(super) const POINTS: [char; 2] = ['.', '·'];
const MAX_TAKES: usize = 1_000;
const MAX_TAKE: u64 = 100_000;
/// How many legal moves an error lists.
const SHOWN: usize = 12;

const TAKING: Description = Description {
    typing: "Type a pile and how many to take, such as `1 3`.",
    units: ["sticks", "piles"],
    drawing: "heaps",
    ..Description::BASE
};
const SPLITTING: Description = Description {
    typing: "Type a pile and how many to take, such as `1 2`. To split what is left, add the size\n\
             of one part: `1 2 3` takes 2 from pile 1 and splits off 3.",
    ..TAKING
};

pub(super) static GAMES: [Description; 6] = [
    Description { names: &["nim"], make: |_, _| Ok(("nim".into(), Arc::new(Heaps::Nim))), ..TAKING },
    Description {
        names: &["subtract", "subtraction"],
        detail: Some("1,3,4"),
        make: |takes, _| subtraction(takes),
        ..TAKING
    },
    Description { names: &["octal"], detail: Some("0.137"), make: |code, _| octal(code), ..SPLITTING },
    Description { names: &["kayles"], make: |_, _| Ok(("kayles".into(), octal("0.77")?.1)), ..SPLITTING },
    Description {
        names: &["dawson", "dawsons-chess"],
        make: |_, _| Ok(("dawson".into(), octal("0.137")?.1)),
        ..SPLITTING
    },
    Description {
        names: &["grundy", "grundys-game"],
        make: |_, _| Ok(("grundy".into(), Arc::new(Heaps::Grundy))),
        typing: "Type a pile and how many to split off, such as `1 2`.",
        ..TAKING
    },
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Heaps {
    Nim,
    /// Octal and subtraction games, largest take first.
    Octal(Arc<[Take]>),
    /// A subtraction game whose set never ends, by its name, with the takes as far as a pile may go.
    Endless(&'static str, Arc<[Take]>),
    /// Split a pile into two unequal ones.
    Grundy,
}

/// A set that has no end, and its members up to [`MAX_TAKE`].
type EndlessSet = (&'static str, fn() -> Vec<u64>);
const ENDLESS_SETS: [EndlessSet; 3] = [
    ("squares", || (1..=MAX_TAKE.isqrt()).map(|root| root * root).collect()),
    ("primes", || (2..=MAX_TAKE).filter(|n| (2..=n.isqrt()).all(|divisor| n % divisor != 0)).collect()),
    ("fibonacci", || {
        let pairs = std::iter::successors(Some((1, 2)), |&(one, next)| Some((next, one + next)));
        pairs.map(|(one, _)| one).take_while(|&number| number <= MAX_TAKE).collect()
    }),
];

fn subtractions(ascending: &[u64]) -> Arc<[Take]> {
    let digit = Take::LEAVES_NOTHING | Take::LEAVES_ONE_PILE;
    ascending.iter().rev().map(|&sticks| Take { sticks, digit }).collect()
}

fn subtraction(typed: &str) -> Result<Named> {
    if typed.starts_with(char::is_alphabetic) {
        let (name, members) = text::choose(typed, &ENDLESS_SETS.map(|set| (set.0, set)))?;
        return Ok((format!("subtract:{name}"), Arc::new(Heaps::Endless(name, subtractions(&members())))));
    }
    let mut takes = parse_runs(typed, MAX_TAKES, "takes").map_err(|cause| match cause.to_string() {
        unclear if unclear.contains("not clear") => {
            bad_input!("{unclear}. The sets squares, primes and fibonacci have names")
        }
        _ => cause,
    })?;
    takes.sort_unstable();
    takes.dedup();
    require!(!takes.is_empty(), "it needs the numbers that a move may take");
    require!(takes.len() <= MAX_TAKES, "that is too many takes; the limit is {MAX_TAKES}");
    require!(
        takes.iter().all(|take| (1..=MAX_TAKE).contains(take)),
        "each take must be from 1 to {MAX_TAKE}"
    );
    let heaps = Heaps::Octal(subtractions(&takes));
    Ok((format!("subtract:{}", text::join(&takes, ",")), Arc::new(heaps)))
}

/// The digit in place `k` after the point says what taking `k` may leave. A 4 before it allows a bare split.
fn octal(code: &str) -> Result<Named> {
    let (whole, places) = code.split_once(POINTS).or_else(|| code.split_once(',')).unwrap_or((code, ""));
    let (whole, places) = (if whole.is_empty() { "0" } else { whole }, places.trim_end_matches('0'));
    require!(matches!(whole, "0" | "4"), "only 0 or 4 may stand before the point");
    require!(places.bytes().all(|digit| matches!(digit, b'0'..=b'7')), "the digits must be 0 to 7");
    require!(places.len() <= MAX_TAKES, "it may have {MAX_TAKES} digits at most");
    let digits = whole
        .bytes()
        .chain(places.bytes())
        .zip(0..)
        .map(|(digit, sticks)| Take { sticks, digit: digit - b'0' });
    let mut takes: Vec<Take> = digits.filter(|take| take.digit != 0).collect();
    require!(!takes.is_empty(), "it allows no move");
    takes.reverse();
    let name = format!("octal:{whole}.{}", if places.is_empty() { "0" } else { places });
    Ok((name, Arc::new(Heaps::Octal(takes.into()))))
}

impl Heaps {
    pub fn takes(&self) -> &[Take] {
        if let Self::Octal(takes) | Self::Endless(_, takes) = self { takes } else { &[] }
    }

    /// The most that a move takes, if there is a most.
    pub fn largest_take(&self) -> Option<u64> {
        self.takes().first().map(|take| take.sticks).filter(|_| !matches!(self, Self::Endless(..)))
    }

    /// Refuses a pile that has moves beyond the takes that are listed.
    pub fn check_pile(&self, pile: u64) -> Result<()> {
        require!(
            pile <= MAX_TAKE || !matches!(self, Self::Endless(..)),
            "a pile of {pile} is too large for a set of takes that has no end; the limit is {}",
            text::count(MAX_TAKE)
        );
        Ok(())
    }

    /// The moves of a pile of this size, largest take first.
    #[inline]
    pub fn ranges(&self, size: u64) -> impl DoubleEndedIterator<Item = MoveRange> + '_ {
        let numbers = match self {
            Self::Octal(takes) => 0..takes.len(),
            Self::Endless(_, takes) => takes.partition_point(|take| take.sticks > size)..takes.len(),
            Self::Nim | Self::Grundy => 0..1,
        };
        numbers.map(move |number| match self {
            Self::Nim => MoveRange { rest: None, parts: 0..size },
            Self::Octal(takes) | Self::Endless(_, takes) => takes[number].range(size),
            Self::Grundy => MoveRange { rest: Some(size), parts: 1..size.div_ceil(2).max(1) },
        })
    }

    /// The moves of a pile that leave a part of at most `largest_part`, counting no part as one of 0.
    #[inline]
    pub fn pile_moves(&self, size: u64, largest_part: u64) -> impl DoubleEndedIterator<Item = Move> + '_ {
        self.ranges(size).flat_map(move |range| {
            let parts = range.parts.start..range.parts.end.min(largest_part.saturating_add(1));
            parts.map(move |part| range.action(size, part))
        })
    }

    /// Whether it is a move of a pile of its size.
    pub fn allows(&self, action: Move) -> bool {
        action.is_in_one_heap() && self.ranges(action.size()).any(|range| range.part_of(action).is_some())
    }

    #[inline]
    pub fn pile_move_count(&self, size: u64) -> u128 {
        self.ranges(size).map(|range| u128::from(range.len())).sum()
    }

    /// The number that [`Ruleset::nth_move`] gives a legal move.
    pub fn move_number(&self, position: &Position, action: Move) -> u128 {
        let larger_piles = position.sizes().take_while(|&size| size > action.size());
        let mut number = larger_piles.map(|size| self.pile_move_count(size)).sum();
        for range in self.ranges(action.size()) {
            match range.part_of(action) {
                Some(part) => return number + u128::from(part - range.parts.start),
                None => number += u128::from(range.len()),
            }
        }
        number
    }
}

fn placed(piles: &[u64], pile: usize, action: Move) -> Placement {
    let result = spliced(piles, pile, &Piles::from_iter(action.parts()));
    Placement { pile, take: action.take(), result, action, words: None, picks: Vec::new() }
}

impl Ruleset for Heaps {
    fn traits(&self) -> Traits {
        let can_split =
            *self == Self::Grundy || self.takes().iter().any(|take| take.digit & Take::LEAVES_TWO_PILES != 0);
        Traits { piles: PileKind::Size, is_sum: true, can_split, reaches_all_below: *self == Self::Nim }
    }

    #[inline]
    fn move_count(&self, position: &Position) -> u128 {
        position.sizes().map(|size| self.pile_move_count(size)).sum()
    }

    #[inline]
    fn nth_move(&self, position: &Position, mut number: u128) -> Option<Move> {
        for size in position.sizes() {
            for range in self.ranges(size) {
                match number.checked_sub(range.len().into()) {
                    Some(rest) => number = rest,
                    None => return Some(range.action(size, range.parts.start + number as u64)),
                }
            }
        }
        None
    }

    fn most_moves(&self, start: &Position) -> u128 {
        let sticks = start.sticks();
        // Equal piles share their moves, so the most come when the piles all differ.
        let sizes = if self.traits().can_split { (2 * sticks).isqrt() } else { start.piles().len() as u128 };
        match self {
            Self::Nim => {
                let mut largest_free = u64::MAX;
                let distinct = |&pile: &u64| {
                    let size = pile.min(largest_free);
                    largest_free = size.saturating_sub(1);
                    u128::from(size)
                };
                start.piles().iter().map(distinct).sum()
            }
            Self::Octal(takes) | Self::Endless(_, takes) => {
                let splits =
                    |take: &Take| if take.digit & Take::LEAVES_TWO_PILES != 0 { sticks / 2 } else { 0 };
                takes
                    .iter()
                    .filter(|take| u128::from(take.sticks) <= sticks)
                    .map(|take| sizes + splits(take))
                    .sum()
            }
            Self::Grundy => sticks / 2,
        }
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        position.piles().contains(&action.size()) && self.allows(action)
    }

    fn level(&self, position: &Position) -> u128 {
        let always_takes = *self != Self::Grundy && self.takes().iter().all(|take| take.sticks > 0);
        if always_takes { position.sticks() } else { 2 * position.sticks() - position.piles().len() as u128 }
    }

    fn linear_moves(&self, piles: usize) -> Option<LinearMoves> {
        let taking = |pile: usize, &Take { sticks, digit }: &Take| {
            let (before, after, sticks) = (Pile::Before(pile), Pile::After(pile), sticks as i64);
            let take = Condition::Sum(vec![(1, before), (-1, after)], [sticks; 2]);
            let rest = match digit {
                Take::LEAVES_NOTHING => Some(Condition::Sum(vec![(1, after)], [0; 2])),
                // That something must be left is a range with no end.
                Take::LEAVES_ONE_PILE => return None,
                _ => None,
            };
            Some(LinearMoves::lowering(piles, &[pile], [take].into_iter().chain(rest)))
        };
        let kinds = match self {
            Self::Nim => (0..piles).map(|pile| LinearMoves::lowering(piles, &[pile], [])).collect(),
            Self::Octal(takes) if !self.traits().can_split => (0..piles)
                .flat_map(|pile| takes.iter().map(move |take| taking(pile, take)))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        Some(LinearMoves { kinds, is_sorted: false })
    }

    fn identity(&self) -> Option<String> {
        Some(if let Self::Endless(name, _) = self { (*name).to_owned() } else { format!("{self:?}") })
    }

    fn admit(&self, piles: &[u64]) -> Result<()> {
        piles.iter().try_for_each(|&pile| self.check_pile(pile))
    }
}

impl Notation for Heaps {
    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a> {
        let places = (0..piles.len()).filter(move |&pile| piles[pile] == action.size());
        Box::new(places.map(move |pile| placed(piles, pile, action)))
    }

    fn placement_to(&self, piles: &[u64], result: &[u64]) -> Option<Placement> {
        let (mut gone, mut parts) = (Position::new(piles).ascending(), Vec::new());
        for &pile in result.iter().filter(|&&pile| pile > 0) {
            match gone.binary_search(&pile) {
                Ok(place) => drop(gone.remove(place)),
                Err(_) => parts.push(pile),
            }
        }
        parts.resize(parts.len().max(2), 0);
        let (&[size], &[one, other]) = (gone.as_slice(), parts.as_slice()) else { return None };
        let action = Some(Move::leaving(size, one, other)).filter(|_| one.saturating_add(other) <= size);
        let action = action.filter(|&action| self.allows(action))?;
        let mut places = (0..piles.len()).filter(|&pile| piles[pile] == size);
        let moved = places.clone().find(|&pile| result.get(pile) != Some(&size));
        Some(placed(piles, moved.or_else(|| places.next())?, action))
    }

    fn taking(&self, piles: &[u64], [pile, take, part]: [u64; 3]) -> Result<Placement> {
        let size = numbered(piles, pile)?;
        require!(self.pile_move_count(size) > 0, "pile {pile} has no move");
        let other_part = size.checked_sub(take).and_then(|rest| rest.checked_sub(part));
        let action =
            other_part.map(|other| Move::leaving(size, part, other)).filter(|&action| self.allows(action));
        action.map(|action| placed(piles, pile as usize, action)).ok_or_else(|| {
            let typed_as = |action: Move| match action.both_parts()[0] {
                0 => format!("`{pile} {}`", action.take()),
                part if *self == Self::Grundy => format!("`{pile} {part}`"),
                part => format!("`{pile} {} {part}`", action.take()),
            };
            let legal = text::join(self.pile_moves(size, size).take(SHOWN).map(typed_as), ", ");
            match self.pile_move_count(size) > SHOWN as u128 {
                _ if *self == Self::Nim => bad_input!("take 1 to {size} from pile {pile}"),
                true => bad_input!("pile {pile} allows {legal} and more"),
                false => bad_input!("pile {pile} allows {legal}"),
            }
        })
    }

    fn typed_move(&self, piles: &[u64], typed: &str) -> Result<Option<Placement>> {
        let numbers = match parse_numbers(typed)?[..] {
            [pile, part] if *self == Self::Grundy => [pile, 0, part],
            [pile, take] => [pile, take, 0],
            [pile, take, part] if self.traits().can_split => [pile, take, part],
            _ => return Err(bad_input!("it needs a pile and a number of sticks; `help` says more")),
        };
        self.taking(piles, numbers).map(Some)
    }
}

impl Encoding for Heaps {}
