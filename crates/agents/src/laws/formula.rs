//! A formula that calls each position lost or won: give each pile a value, add the values up, and
//! look at the total. `explain` searches these for one that fits what a table has learned.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use games::Position;
use games::error::{Result, require};
use games::text;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub values: Values,
    pub addition: Addition,
    /// The positions in which win and loss are swapped.
    pub reversed: Option<Reversal>,
    /// Individual positions, largest pile first, in which they are swapped once more.
    pub exceptions: Vec<Vec<u64>>,
}

/// How a pile's value follows from its size.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    Size,
    /// `values[size]`. With a period, the last `period` of them repeat for ever.
    Table {
        values: Vec<u64>,
        period: Option<u64>,
    },
}

/// When values add up to a loss.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Addition {
    /// Written in `base`, the digits of every column sum to a multiple of `modulus`.
    Columns { base: u64, modulus: u64 },
    /// The sum leaves `remainder` when divided by `modulus`.
    Sum { modulus: u64, remainder: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reversal {
    PilesAtMost(u64),
    ValuesAtMost(u64),
}

impl Values {
    /// The largest pile that has a value, if there is a largest.
    pub fn limit(&self) -> Option<u64> {
        match self {
            Self::Table { values, period: None } => Some(values.len() as u64 - 1),
            _ => None,
        }
    }

    #[inline]
    pub fn of(&self, size: u64) -> u64 {
        match self {
            Self::Size => size,
            Self::Table { values, .. } if size < values.len() as u64 => values[size as usize],
            Self::Table { values, period } => {
                let (length, period) = (values.len() as u64, period.unwrap_or(1));
                values[(length - period + (size - length) % period) as usize]
            }
        }
    }
}

impl Addition {
    pub const BINARY: Self = Self::Columns { base: 2, modulus: 2 };

    /// Uses up `values`.
    #[inline]
    fn is_loss(self, values: &mut [u64]) -> bool {
        match self {
            // All the columns at once.
            Self::BINARY => values.iter().fold(0, |odd, value| odd ^ value) == 0,
            Self::Columns { base, modulus } => {
                while values.iter().any(|&value| value > 0) {
                    if !values
                        .iter_mut()
                        .map(|value| std::mem::replace(value, *value / base) % base)
                        .sum::<u64>()
                        .is_multiple_of(modulus)
                    {
                        return false;
                    }
                }
                true
            }
            Self::Sum { modulus, remainder } => {
                values.iter().map(|value| value % modulus).sum::<u64>() % modulus == remainder
            }
        }
    }
}

impl Formula {
    pub fn new(values: Values, addition: Addition, reversed: Option<Reversal>) -> Self {
        Self { values, addition, reversed, exceptions: Vec::new() }
    }

    /// Whether it calls the position lost for the player to move.
    pub fn is_lost(&self, position: &Position) -> bool {
        let mut values: SmallVec<[u64; 16]> =
            position.piles().iter().map(|&size| self.values.of(size)).collect();
        self.addition.is_loss(&mut values) != self.is_opposite(position)
    }

    /// Whether the reversal and the exceptions, taken together, swap win and loss in this position.
    pub fn is_opposite(&self, position: &Position) -> bool {
        let piles = position.piles();
        let reversed = match self.reversed {
            None => false,
            Some(Reversal::PilesAtMost(most)) => piles.iter().all(|&size| size <= most),
            Some(Reversal::ValuesAtMost(most)) => piles.iter().all(|&size| self.values.of(size) <= most),
        };
        reversed != self.exceptions.iter().any(|exception| exception == piles)
    }

    /// Refuses a formula, perhaps written by hand, that cannot be evaluated.
    pub fn check(&self) -> Result<()> {
        const MAX_MODULUS: u64 = 1_000;
        let (base, modulus, remainder) = match self.addition {
            Addition::Columns { base, modulus } => (base, modulus, 0),
            Addition::Sum { modulus, remainder } => (2, modulus, remainder),
        };
        require!(
            [base, modulus].iter().all(|n| (2..=MAX_MODULUS).contains(n)),
            "base and modulus must be from 2 to {MAX_MODULUS}"
        );
        require!(remainder < modulus, "the remainder must be less than the modulus");
        if let Values::Table { values, period } = &self.values {
            require!(values.first() == Some(&0), "the values must start with 0, for an empty pile");
            require!(
                period.is_none_or(|period| (1..=values.len() as u64).contains(&period)),
                "the period must be from 1 to the number of values"
            );
        }
        require!(
            self.exceptions.iter().all(|piles| Position::new(piles).piles() == piles),
            "write each exception with its largest pile first and no empty piles"
        );
        Ok(())
    }

    /// The formula in words.
    pub fn describe(&self) -> String {
        let (counted, subject) = match &self.values {
            Values::Size => (String::new(), "pile sizes"),
            Values::Table { values, period } => (format!("{}. ", describe_values(values, *period)), "values"),
        };
        let condition = match self.addition {
            Addition::BINARY => format!("the binary columns of the {subject} are all even"),
            Addition::Columns { base, modulus } => {
                format!("the base {base} columns of the {subject} all sum to a multiple of {modulus}")
            }
            Addition::Sum { modulus, remainder } => {
                format!("the {subject} sum to {remainder} modulo {modulus}")
            }
        };
        let reversal = match self.reversed {
            None => String::new(),
            Some(Reversal::PilesAtMost(most)) => {
                format!(", except that it is the opposite when all piles are at most {most}")
            }
            Some(Reversal::ValuesAtMost(most)) => {
                format!(", except that it is the opposite when all values are at most {most}")
            }
        };
        let listed = text::join(self.exceptions.iter().map(|piles| Position::new(piles)), " and ");
        let exceptions =
            if listed.is_empty() { listed } else { format!(" It is also the opposite for {listed}.") };
        format!("{counted}The mover loses when {condition}{reversal}.{exceptions}")
    }
}

fn describe_values(values: &[u64], period: Option<u64>) -> String {
    const SHOWN: usize = 100;
    let listed = format!(
        "{}{}",
        text::join(values.iter().take(SHOWN), ", "),
        if values.len() > SHOWN { ", ..." } else { "" }
    );
    let opening = format!("Piles of 0 to {} have the values {listed}", values.len() - 1);
    match period.map(|period| (period, values.len() as u64 - period)) {
        None => format!("{opening}, with no period found"),
        Some((period, 0)) => format!("{opening}, and these repeat with period {period}"),
        Some((period, from)) => format!("{opening}, and from {from} on they repeat with period {period}"),
    }
}
