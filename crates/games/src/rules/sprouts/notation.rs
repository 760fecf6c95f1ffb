//! Reads and writes one land in GLOP's notation.
//!
//! After `Z` come `A_` to `Z_`, then `A__`, and likewise for small letters.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::layout::{FIRST_LETTER, Layout, MAX_LIVES, lives};
use crate::error::{Error, Result, bad_input, require};
use crate::text::quote;

/// Each boundary that differs from the others doubles a region's loops.
const MAX_MOVES: f64 = 2e6;

/// A layout with a name for each of its spots' numbers.
#[derive(Default)]
pub(super) struct Written {
    pub layout: Layout,
    letters: Vec<Letter>,
}

#[derive(Clone, Copy, PartialEq)]
struct Letter {
    letter: char,
    underscores: usize,
}

impl Display for Letter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{:_<2$}", self.letter, "", self.underscores)
    }
}

impl Written {
    /// Names the letters in reading order. Small letters start again in each boundary.
    pub fn new(layout: Layout) -> Self {
        let mut letters = Vec::new();
        let unnamed = Letter { letter: '?', underscores: 0 };
        let mut capitals = 0;
        for boundary in layout.regions().flat_map(|region| layout.boundaries(region)) {
            let spots = layout.boundary(boundary);
            let mut smalls = 0;
            for (index, spot) in spots.iter().enumerate() {
                let Some(number) = spot.checked_sub(FIRST_LETTER).map(usize::from) else { continue };
                letters.resize(letters.len().max(number + 1), unnamed);
                if letters[number] == unnamed {
                    let is_small = spots[index + 1..].contains(spot);
                    let (first, used) = if is_small { (b'a', &mut smalls) } else { (b'A', &mut capitals) };
                    letters[number] =
                        Letter { letter: (first + *used % 26).into(), underscores: (*used / 26).into() };
                    *used += 1;
                }
            }
        }
        Self { layout, letters }
    }

    pub fn write_spot(&self, spot: u8, text: &mut String) {
        match spot.checked_sub(FIRST_LETTER).map(|number| self.letters[usize::from(number)]) {
            None => text.push((b'0' + spot).into()),
            Some(name) => {
                text.extend(std::iter::once(name.letter).chain(std::iter::repeat_n('_', name.underscores)))
            }
        }
    }

    pub fn text(&self) -> String {
        let layout = &self.layout;
        let mut text = String::with_capacity(48);
        for region in layout.regions() {
            let mut boundaries = layout.boundaries(region).map(|each| layout.boundary(each)).peekable();
            while let Some(spots) = boundaries.next() {
                spots.iter().for_each(|&spot| self.write_spot(spot, &mut text));
                let repeats =
                    std::iter::from_fn(|| boundaries.next_if(|&next| spots == [0] && next == [0])).count();
                if repeats > 0 {
                    text += &format!("*{}", repeats + 1);
                }
                text.push(if boundaries.peek().is_some() { '.' } else { '|' });
            }
        }
        text.pop();
        text
    }
}

impl FromStr for Written {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let mut reader = Reader::default();
        // GLOP's files end every boundary with `.` and every region with `}`.
        let regions = typed.trim().trim_end_matches('}').split(['|', '}']);
        for (region, text) in regions.enumerate() {
            let text = text.trim();
            for boundary in text.strip_suffix('.').unwrap_or(text).split('.').map(str::trim) {
                reader.read_boundary(boundary, region).map_err(|error| match boundary {
                    "" => error.within(format!("region {region}")),
                    _ => error.within(format!("region {region}, boundary {}", quote(boundary))),
                })?;
            }
            reader.written.layout.end_region();
        }
        if let Some(&(spot, region)) = reader.open.first() {
            let letter = reader.letter(spot);
            return Err(bad_input!(
                "region {region}: `{letter}` is in no other region; write 2 for such a spot"
            ));
        }
        Ok(reader.written)
    }
}

/// Refuses a land that has too many moves to list.
pub(super) fn check_moves(layout: &Layout) -> Result<()> {
    require!(
        layout.curve_bound() <= MAX_MOVES,
        "a region has so many different boundaries that its moves are too many to list"
    );
    Ok(())
}

#[derive(Default)]
struct Reader {
    written: Written,
    lives: usize,
    /// The letters that have been met once, each with its region.
    open: Vec<(u8, usize)>,
}

impl Reader {
    fn letter(&self, spot: u8) -> Letter {
        self.written.letters[usize::from(spot - FIRST_LETTER)]
    }

    fn push_new(&mut self, spot: u8) -> Result<()> {
        self.lives += lives(spot);
        require!(
            self.lives <= MAX_LIVES,
            "a land has at most {MAX_LIVES} lives, as 0*{} does",
            MAX_LIVES / 3
        );
        self.written.layout.push(spot);
        Ok(())
    }

    fn read_boundary(&mut self, typed: &str, region: usize) -> Result<()> {
        require!(!typed.is_empty(), "a boundary is empty; a position looks like 0*4 or 0.1a1a.AB|AB");
        if let Some((spots, copies)) = typed.split_once('*') {
            require!(spots.trim() == "0", "only 0 can be repeated, as in 0*4");
            let copies = copies.trim();
            let is_number = copies.bytes().all(|digit| digit.is_ascii_digit());
            require!(
                is_number && copies.contains(|digit| digit != '0'),
                "`*` needs a number from 1, as in 0*4"
            );
            return (0..copies.parse().unwrap_or(usize::MAX))
                .try_for_each(|_| self.read_boundary("0", region));
        }
        let mut symbols = typed.chars().filter(|symbol| !symbol.is_whitespace()).peekable();
        while let Some(symbol) = symbols.next() {
            match symbol {
                '0' if typed != "0" => {
                    return Err(bad_input!("0 is a boundary by itself; put `.` beside it"));
                }
                '0'..='2' => self.push_new(symbol as u8 - b'0')?,
                'a'..='z' | 'A'..='Z' => {
                    let underscores = std::iter::from_fn(|| symbols.next_if_eq(&'_')).count();
                    require!(underscores <= MAX_LIVES / 26, "`{symbol}` has too many underscores");
                    self.read_letter(Letter { letter: symbol, underscores }, region)?;
                }
                _ => {
                    let symbol = quote(&symbol.to_string());
                    return Err(bad_input!(
                        "{symbol} is not a spot; use 0, 1, 2 or a letter, and 0*4 for four spots"
                    ));
                }
            }
        }
        if let Some(letter) = self.open_small_letter() {
            return Err(bad_input!("`{letter}` must be twice in this boundary; a capital joins two regions"));
        }
        self.written.layout.end_boundary();
        Ok(())
    }

    fn open_small_letter(&self) -> Option<Letter> {
        self.open.iter().map(|&(spot, _)| self.letter(spot)).rfind(|name| name.letter.is_lowercase())
    }

    fn read_letter(&mut self, letter: Letter, region: usize) -> Result<()> {
        let is_small = letter.letter.is_lowercase();
        let Some(index) = self.open.iter().position(|&(spot, _)| self.letter(spot) == letter) else {
            let is_named = |&spot: &u8| spot >= FIRST_LETTER && self.letter(spot) == letter;
            let is_used = if is_small {
                self.written.layout.open_boundary().iter().any(is_named)
            } else {
                self.written.letters.contains(&letter)
            };
            require!(!is_used, "`{letter}` is met more than twice");
            let spot = FIRST_LETTER + self.written.letters.len() as u8;
            self.written.letters.push(letter);
            self.open.push((spot, region));
            return self.push_new(spot);
        };
        if let Some(inner) = self.open_small_letter().filter(|&inner| is_small && inner != letter) {
            return Err(bad_input!(
                "`{letter}` and `{inner}` alternate, which cannot be drawn without a crossing"
            ));
        }
        let (spot, first_region) = self.open.remove(index);
        require!(
            is_small || first_region != region,
            "`{letter}` is twice in one region; a capital joins two"
        );
        self.written.layout.push(spot);
        Ok(())
    }
}
