//! Piles as users write them.

use crate::error::{Result, bad_input, require};
use crate::limits::{MAX_PILE, MAX_PILES};
use crate::text;

const MAX_REPEATED_LENGTH: usize = 40;
/// A 3×3 grid is a number with a bit for each empty cell, row by row from the lowest bit.
pub(super) const EMPTY_GRID: u64 = 0b111_111_111;

pub(super) fn words(typed: &str) -> impl Iterator<Item = &str> {
    typed
        .split(|c: char| c.is_whitespace() || ",;+[](){}\"'\u{FEFF}".contains(c))
        .filter(|word| !word.is_empty())
}

fn parse_number(word: &str) -> Result<u64> {
    let (number, shown) = (word.strip_suffix(".0").unwrap_or(word), text::quote(word));
    let is_in_thousands =
        |(first, rest): (&str, &str)| first.len() <= 3 && rest.split('_').all(|group| group.len() == 3);
    require!(
        number.split_once('_').is_none_or(is_in_thousands),
        "{shown} is not one number, since _ parts only thousands, as in 1_000; put commas between numbers"
    );
    let digits = number.replace('_', "");
    require!(
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()),
        "{shown} is not a whole number of 0 or more"
    );
    // `1,000` would otherwise be read, silently, as a pile of 1 and an empty one.
    require!(
        digits.len() != 3 || !digits.starts_with('0'),
        "{shown} looks like thousands; write 1000, not 1,000"
    );
    let number = digits.parse().ok().filter(|&number| number <= MAX_PILE);
    number.ok_or_else(|| bad_input!("{shown} is past the limit of {MAX_PILE}"))
}

/// Reads whole numbers written as `1 3`, `1,3`, `1;3` or `[1, 3]`.
pub fn parse_numbers(typed: &str) -> Result<Vec<u64>> {
    words(typed).map(parse_number).collect()
}

/// Reads up to `most` numbers as [`parse_numbers`] does, and expands ranges such as `1..4` and `1,3,...,13`.
pub fn parse_runs(typed: &str, most: usize, noun: &str) -> Result<Vec<u64>> {
    let spaced = typed.replace('…', "...").replace("...", " .. ");
    let (mut numbers, mut words) = (Vec::<u64>::new(), words(&spaced));
    // Where the numbers begin that follow the last range.
    let mut listed_from = 0;
    while let Some(word) = words.next() {
        let (step, end) = match word.split_once("..") {
            None => {
                numbers.push(parse_number(word)?);
                continue;
            }
            Some(("", "")) => {
                let end = words.next().map(parse_number).transpose()?;
                let terms = &numbers[listed_from.min(numbers.len().saturating_sub(2))..];
                if let Some(powers) = end.map(|end| geometric_run(terms, end)).transpose()?.flatten() {
                    numbers.extend(powers);
                    listed_from = numbers.len();
                    continue;
                }
                let step = numbers.last_chunk().map_or(0, |&[a, b]| b.saturating_sub(a));
                (step, end)
            }
            Some((first, last)) => {
                numbers.push(parse_number(first)?);
                (1, Some(parse_number(last.strip_prefix('=').unwrap_or(last))?))
            }
        };
        let rises = |&(last, end): &(u64, u64)| step > 0 && last <= end && (end - last) % step == 0;
        let (last, end) = numbers.last().copied().zip(end).filter(rises).ok_or_else(|| {
            bad_input!("a range needs equal, rising steps up to a last number, as in 1..4 or 1,3,...,13")
        })?;
        let room = most.saturating_sub(numbers.len()) as u64;
        require!((end - last) / step <= room, "that is too many {noun}; the limit is {most}");
        numbers.extend((1..=(end - last) / step).map(|steps| last + steps * step));
        listed_from = numbers.len();
    }
    Ok(numbers)
}

/// What follows `numbers` up to `end` if they multiply, as in `16,32,64,...,1024`. None if they rise by equal steps.
/// Every one of them must fit, since `2,3,5,7,...,23` does not mean the odd numbers.
fn geometric_run(numbers: &[u64], end: u64) -> Result<Option<Vec<u64>>> {
    let Some(&[middle, last]) = numbers.last_chunk().filter(|[middle, last]| middle < last) else {
        return Ok(None);
    };
    let ratio = last.checked_div(middle).filter(|ratio| ratio * middle == last);
    let powers = ratio.map(|ratio| {
        let next = |&power: &u64| power.checked_mul(ratio).filter(|&next| next <= end);
        Vec::from_iter(std::iter::successors(next(&last), next))
    });
    let powers = powers.filter(|powers| *powers.last().unwrap_or(&last) == end);
    let mut pairs = numbers.windows(2);
    if numbers.len() > 2
        && pairs.clone().all(|pair| ratio.and_then(|ratio| pair[0].checked_mul(ratio)) == Some(pair[1]))
    {
        require!(
            powers.is_some(),
            "{},... multiplies, and never reaches {end}",
            text::join(&numbers[numbers.len() - 3..], ",")
        );
        return Ok(powers);
    }
    let is_arithmetic = match numbers.len() {
        // Two numbers fit either kind, and 10,100,...,10000 hardly means steps of 90.
        2 => powers.is_none_or(|powers| powers.is_empty()) || ratio < Some(10),
        _ => pairs.all(|pair| pair[1].checked_sub(pair[0]) == Some(last - middle)),
    };
    require!(
        is_arithmetic,
        "it is not clear how to go on from {middle},{last}; all the numbers before the dots must have equal steps or an \
         equal ratio, as in 1,3,5,...,13 or 16,32,64,...,1024, so list any others after them"
    );
    Ok(None)
}

/// Reads `empty`, or nine cells such as `x--/-x-/---`, where `.` and `_` are empty too.
fn parse_grid(word: &str) -> Option<u64> {
    let cells = Vec::from_iter(word.chars().filter(|&letter| letter != '/' && letter != '|'));
    let bit = |(cell, letter): (usize, &char)| match letter {
        '-' | '.' | '_' => Some(1 << cell),
        'x' | 'X' => Some(0),
        _ => None,
    };
    if word.eq_ignore_ascii_case("empty") {
        return Some(EMPTY_GRID);
    }
    (cells.len() == 9).then(|| cells.iter().enumerate().map(bit).sum())?
}

/// Writes out a grid, and a repeat such as `4x5` or `2xempty`, whose piles are added to `repeated`. Any other
/// word stays as it is.
fn in_numbers(word: &str, most: usize, repeated: &mut usize) -> Result<String> {
    let one = |word: &str| parse_grid(word).map_or_else(|| word.to_owned(), |board| board.to_string());
    let repeat = word.split_once(['x', 'X', '×']).and_then(|(count, pile)| Some((count.parse().ok()?, pile)));
    let Some((count, pile)) = repeat.filter(|(_, pile)| !pile.is_empty()) else { return Ok(one(word)) };
    require!((1..=most).contains(&count), "{} must be from 1 pile to the limit of {most}", text::quote(word));
    *repeated += count;
    require!(*repeated <= most, "that is too many piles; the limit is {most}");
    require!(pile.len() <= MAX_REPEATED_LENGTH, "{} is too long for a pile", text::quote(pile));
    Ok(vec![one(pile); count].join(" "))
}

/// Reads piles in any form that [`parse_runs`] or [`in_numbers`] takes.
pub fn parse_piles(typed: &str) -> Result<Vec<u64>> {
    parse_at_most(typed, MAX_PILES)
}

pub(super) fn parse_at_most(typed: &str, most: usize) -> Result<Vec<u64>> {
    parse_or_advise(typed, most, "write piles like 1,3,5,7")
}

pub(super) fn parse_or_advise(typed: &str, most: usize, advice: &str) -> Result<Vec<u64>> {
    let mut repeated = 0;
    let in_numbers =
        words(typed).map(|word| in_numbers(word, most, &mut repeated)).collect::<Result<Vec<_>>>()?;
    parse_runs(&in_numbers.join(" "), most, "piles").map_err(|cause| bad_input!("{cause}; {advice}"))
}
