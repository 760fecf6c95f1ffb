//! Reading typed words, and writing numbers for people.

use std::fmt::Display;

use crate::error::{Result, bad_input};

/// Normalises a keyword, so that case, accents and `_` for `-` make no difference.
pub fn fold(typed: &str) -> String {
    let lower = typed.trim().to_lowercase();
    lower.replace(['è', 'é'], "e").replace(['\u{300}', '\u{301}'], "").replace(['_', ' '], "-")
}

pub fn choose<T: Copy>(typed: &str, choices: &[(&str, T)]) -> Result<T> {
    let folded = fold(typed);
    choices.iter().find(|(word, _)| *word == folded).map(|&(_, value)| value).ok_or_else(|| {
        bad_input!(
            "{} is not known; use {}",
            quote(typed),
            join(choices.iter().map(|(word, _)| word), " or ")
        )
    })
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(100).collect();
    let scored =
        candidates.into_iter().map(|word| (strsim::normalized_damerau_levenshtein(&typed, word), word));
    scored.filter(|(likeness, _)| *likeness >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// The question that offers `nearest` in the middle of a message, or nothing.
pub fn did_you_mean(nearest: Option<&str>) -> String {
    nearest.map_or_else(String::new, |nearest| format!("did you mean `{nearest}`? "))
}

/// A user's text for a message: quoted, shortened, and free of control characters.
pub fn quote(typed: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = typed.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if typed.chars().nth(LONGEST).is_some() { "..." } else { "" })
}

/// Splits at each `mark` that no bracket or one of `quotes` encloses, and drops what is blank.
pub fn split_outside_brackets<'a>(typed: &'a str, mark: char, quotes: &[char]) -> Vec<&'a str> {
    let (mut depth, mut quote) = (0, None);
    let parts = typed.split(|letter| {
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (None, _) if quotes.contains(&letter) => quote = Some(letter),
            (None, '[' | '(') => depth += 1,
            (None, ']' | ')') => depth -= 1,
            _ => {}
        }
        letter == mark && depth == 0 && quote.is_none()
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// `word` as a shell needs it, to be taken as it is.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| quote(word), Into::into)
}

/// A user's text for a CSV file. A leading quote keeps a spreadsheet from running it as a formula, and pandas from
/// reading it as missing.
pub fn as_text(name: &str) -> String {
    let missing = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "#N/A", "#NA"];
    if name.trim_start().starts_with(['=', '+', '-', '@']) || missing.contains(&name) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

/// `words` as part of a file's name or a LaTeX label: lower-case ASCII letters and digits between hyphens.
pub fn slug(words: &str) -> String {
    const LONGEST: usize = 100;
    let folded = fold(words).replace('+', "-plus-");
    let parts = folded.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let slug: String = join(parts, "-").chars().take(LONGEST).collect();
    if slug.is_empty() { "unnamed".to_owned() } else { slug }
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Piles as `[1,3,5,7]`.
pub fn list(piles: &[u64]) -> String {
    format!("[{}]", join(piles, ","))
}

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A count that may be past any integer type.
pub fn big_count(number: f64) -> String {
    match number {
        ..1e15 => count(number as u64),
        ..1e300 => format!("{number:.1e}"),
        _ => "1e300 or more".to_owned(),
    }
}

pub fn bytes(size: f64) -> String {
    if size < 1e18 {
        indicatif::BinaryBytes(size as u64).to_string()
    } else {
        format!("{} bytes", big_count(size))
    }
}

/// A share as a percentage, which is never rounded up to 100%.
pub fn percent(share: f64) -> String {
    match share {
        1.0 => "100%".to_owned(),
        0.9995..1.0 => format!("{:.4}%", (share * 1e6).floor() / 1e4),
        _ => format!("{:.1}%", share * 100.0),
    }
}

/// A share that the user chose, such as a threshold, as a percentage with no digits added or lost.
pub fn level(share: f64) -> String {
    format!("{}%", (share * 1e10).round() / 1e8)
}

/// Rows as aligned columns: the first to the left, the rest to the right.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column == 0 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        format!("  {}", join(cells, "  ")).trim_end().to_owned()
    };
    join(rows.iter().map(line), "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_short_of_one_never_reads_as_one_hundred_percent() {
        assert_eq!(percent(1.0), "100%");
        assert_eq!(percent(1.0 - 1e-9), "99.9999%");
        assert_eq!(percent(0.175_428), "17.5%");
    }
}
