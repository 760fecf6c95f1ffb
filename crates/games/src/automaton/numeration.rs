//! Ways to write a number in digits, and the digits of several piles as columns.

use serde::{Deserialize, Serialize};

/// The place values start from 1 and follow `U(m+1) = a U(m) + b U(m-1)`. A number is written greedily, so each has one
/// form, and forms of one length compare as their numbers do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Numeration {
    #[serde(rename = "base-2")]
    Base2,
    #[serde(rename = "base-3")]
    Base3,
    #[serde(rename = "base-4")]
    Base4,
    /// 1, 2, 3, 5, 8, ...
    Fibonacci,
    /// 1, 2, 5, 12, 29, ...
    Pell,
    /// 1, 3, 7, 17, 41, ..., the halves of the Pell-Lucas numbers.
    PellLucas,
    /// 1, 4, 13, 43, 142, ..., which is to the bronze ratio what those are to the golden and the silver.
    Bronze,
}

impl Numeration {
    pub const ALL: [Self; 7] =
        [Self::Base2, Self::Base3, Self::Base4, Self::Fibonacci, Self::Pell, Self::PellLucas, Self::Bronze];

    /// `a`, `b` and `U(-1)`.
    pub(super) fn recurrence(self) -> [i128; 3] {
        match self {
            Self::Base2 => [2, 0, 0],
            Self::Base3 => [3, 0, 0],
            Self::Base4 => [4, 0, 0],
            Self::Fibonacci => [1, 1, 1],
            Self::Pell => [2, 1, 0],
            Self::PellLucas => [2, 1, 1],
            Self::Bronze => [3, 1, 1],
        }
    }

    /// How many digits there are.
    pub fn digits(self) -> usize {
        let [a, b, _] = self.recurrence();
        (a + b) as usize
    }

    /// `U(m)` and `U(m-1)` for each `m` from 0, until they are far past any pile.
    pub(super) fn places(self) -> impl Iterator<Item = [i128; 2]> {
        let [a, b, before] = self.recurrence();
        let all = std::iter::successors(Some([1, before]), move |&[place, last]| {
            Some([a * place + b * last, place])
        });
        all.take_while(|&[place, _]| place < 1 << 80)
    }

    /// Whether only a 0 may follow this digit.
    pub(super) fn is_full(self, digit: usize) -> bool {
        self.recurrence()[1] == 1 && digit + 1 == self.digits()
    }

    /// Whether a number may end in a full digit. Where the second place is worth `a`, that would have been carried.
    pub(super) fn may_end_full(self) -> bool {
        self.recurrence()[2] == 1
    }

    pub fn name(self) -> &'static str {
        ["base 2", "base 3", "base 4", "Fibonacci", "Pell", "Pell-Lucas", "bronze"][self as usize]
    }

    /// Walnut has no names for the last two, so they are only their digits.
    pub(super) fn walnut_name(self) -> &'static str {
        ["msd_2", "msd_3", "msd_4", "msd_fib", "msd_pell", "{0,1,2}", "{0,1,2,3}"][self as usize]
    }
}

/// A column is one digit of each pile. Its number has the first pile's digit highest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Columns {
    pub numeration: Numeration,
    pub piles: usize,
}

impl Columns {
    pub const MAX_PILES: usize = 6;
    pub const MAX_COUNT: usize = 256;

    pub fn is_within_limit(self) -> bool {
        (1..=Self::MAX_PILES).contains(&self.piles) && self.count() <= Self::MAX_COUNT
    }

    pub fn count(self) -> usize {
        self.numeration.digits().pow(self.piles as u32)
    }

    pub fn digits(self, column: usize) -> impl Iterator<Item = usize> {
        let base = self.numeration.digits();
        (0..self.piles as u32).rev().map(move |pile| column / base.pow(pile) % base)
    }

    /// Highest first, with no leading zeros. Any piles that are missing count as 0.
    pub fn of(self, piles: &[u64]) -> Vec<usize> {
        let mut rests =
            Vec::from_iter((0..self.piles).map(|pile| i128::from(*piles.get(pile).unwrap_or(&0))));
        let largest = rests.iter().copied().max().unwrap_or(0);
        let places = Vec::from_iter(
            self.numeration.places().map(|[place, _]| place).take_while(|&place| place <= largest),
        );
        let column = |place: i128| {
            rests.iter_mut().fold(0, |column, rest| {
                let digit = (*rest / place) as usize;
                *rest %= place;
                column * self.numeration.digits() + digit
            })
        };
        places.into_iter().rev().map(column).collect()
    }

    /// None if a pile would be too large.
    pub fn read(self, columns: &[usize]) -> Option<Vec<u64>> {
        let (mut piles, mut places) = (vec![0u64; self.piles], self.numeration.places());
        for &column in columns.iter().rev() {
            let [place, _] = places.next()?;
            for (pile, digit) in piles.iter_mut().zip(self.digits(column)) {
                *pile = pile.checked_add((place * digit as i128).try_into().ok()?)?;
            }
        }
        Some(piles)
    }

    /// A bit for each pile whose digit is full, if `column` may follow one with the bits `before`.
    pub fn full_digits(self, before: u8, column: usize) -> Option<u8> {
        self.digits(column).enumerate().try_fold(0, |full, (pile, digit)| {
            (digit == 0 || before >> pile & 1 == 0)
                .then(|| full | u8::from(self.numeration.is_full(digit)) << pile)
        })
    }

    /// Whether numbers may end in a column with these bits.
    pub fn may_end(self, full: u8) -> bool {
        full == 0 || self.numeration.may_end_full()
    }
}
