//! The table of games, and the reading of their names.

use std::str::FromStr;

use super::catalog::Catalog;
use super::description::Description;
use super::handle::Rules;
use super::{OTHER_GAMES, heaps, sum, wythoff};
use crate::error::{Error, Result, bad_input};
use crate::text;

pub fn games() -> impl Iterator<Item = &'static Description> {
    heaps::GAMES.iter().chain(OTHER_GAMES.iter().copied()).chain([&wythoff::WITH_SLACK])
}

/// How each is written, but for those that only a program can define.
pub fn usages() -> String {
    text::join(games().filter(|game| game.names != ["custom"]).map(Description::usage), ", ")
        + ", or a sum such as nim+kayles"
}

/// Splits at each `+` that a game's name follows. Any other belongs to a path or a list of numbers.
fn summands(typed: &str) -> Vec<&str> {
    let starts_a_game = |rest: &str| {
        let name = text::fold(rest.split(['+', ':', '=']).next().unwrap_or(rest));
        games().any(|game| game.names.contains(&&*name))
    };
    let pluses = typed.match_indices('+').map(|(at, _)| at).filter(|&at| starts_a_game(&typed[at + 1..]));
    let starts = [0].into_iter().chain(pluses.clone().map(|at| at + 1));
    starts.zip(pluses.chain([typed.len()])).map(|(start, end)| typed[start..end].trim()).collect()
}

impl FromStr for Rules {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        Catalog::default().rules(typed)
    }
}

impl Catalog {
    /// The rules that `--rules` calls this.
    pub fn rules(&self, typed: &str) -> Result<Rules> {
        if let summands @ [_, _, ..] = &summands(typed)[..] {
            return Ok(Rules::new(
                &sum::GAME,
                sum::of(summands.iter().map(|name| self.rules(name)).collect::<Result<_>>()?)?,
            ));
        }
        let is_octal_code =
            typed.contains(heaps::POINTS) && !typed.contains(char::is_alphabetic) && !typed.contains("..");
        let (name, detail) = match typed.split_once([':', '=']) {
            Some((name, detail)) => (name, Some(detail)),
            None if is_octal_code => ("octal", Some(typed)),
            None => (typed, None),
        };
        let name = text::fold(name).replace(['\'', '’'], "");
        let game =
            games().find(|game| game.names.contains(&&*name) && (detail.is_none() || game.detail.is_some()));
        let game = game.ok_or_else(|| {
            let nearest =
                text::nearest(&name, games().map(|game| game.names[0])).filter(|&nearest| nearest != name);
            bad_input!(
                "{} is not a game; {}use one of {}",
                text::quote(typed),
                text::did_you_mean(nearest),
                usages()
            )
        })?;
        let made = (game.make)(detail.unwrap_or("").trim(), self).map_err(|cause| match cause.to_string() {
            // It names its own fix.
            cause if cause.contains("; ") => bad_input!("{}: {cause}", text::quote(typed)),
            cause => bad_input!("{}: {cause}; write it like {}", text::quote(typed), game.usage()),
        });
        Ok(Rules::new(game, made?))
    }
}

impl TryFrom<String> for Rules {
    type Error = Error;
    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}
