//! Finds the move in an answer that is written as text, as a language model's is.

use crate::error::{Result, bad_input, require};
use crate::{Game, PlacedMove, Rules};

const REASONING_TAGS: [&str; 3] = ["think", "thinking", "reasoning"];
const BOX: &str = "\\boxed";

/// What is said outside any reasoning. A move that is only thought about is no answer.
fn without_reasoning(text: &str) -> Result<String> {
    let mut said = text.to_owned();
    for tag in REASONING_TAGS {
        let [open, close] = [format!("<{tag}>"), format!("</{tag}>")];
        let mut parts = Vec::from_iter(said.split(&close));
        let last = parts.pop().unwrap_or_default();
        require!(
            !last.contains(&open),
            "its {open} was never closed, so it gave no answer; allow it more tokens"
        );
        // The opening tag may be in the prompt, and all before the closing one is then reasoning.
        let outside = parts.iter().filter_map(|part| Some(part.split_once(&open)?.0));
        said = Vec::from_iter(outside.chain([last])).join(" ");
    }
    Ok(said)
}

/// Where each `\boxed{...}` starts, and what it holds without LaTeX's commands.
fn boxes(text: &str) -> impl DoubleEndedIterator<Item = (usize, String)> {
    let starts = Vec::from_iter(text.match_indices(BOX).map(|(start, _)| start));
    let ends = Vec::from_iter(starts.iter().skip(1).copied().chain([text.len()]));
    starts.into_iter().zip(ends).filter_map(|(start, end)| {
        let (rest, mut depth) = (text[start + BOX.len()..end].trim_start().strip_prefix('{')?, 1);
        let length = rest.find(|letter| {
            depth += i64::from(letter == '{') - i64::from(letter == '}');
            depth == 0
        })?;
        let mut pieces = rest[..length].split('\\');
        let first = pieces.next().unwrap_or_default().to_owned();
        let plain = pieces.fold(first, |plain, piece| match piece.strip_prefix([',', ';', ':', '!', ' ']) {
            Some(after_space) => plain + " " + after_space,
            None => plain + piece.trim_start_matches(|letter: char| letter.is_ascii_alphabetic()),
        });
        Some((start, plain.replace(['{', '}'], "").replace('~', " ")))
    })
}

/// Where each pair of square brackets starts, and what it holds.
fn brackets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('[').filter_map(|(start, _)| {
        let (inside, _) = text[start + 1..].split('[').next()?.split_once(']')?;
        Some((start, inside.trim_end_matches('\\')))
    })
}

/// Two or three whole numbers, and nothing else but `marks` and white space.
fn numbers(text: &str, marks: &str) -> Option<Vec<u64>> {
    let words = text.split(|letter: char| letter.is_whitespace() || marks.contains(letter));
    let number = |word: &str| word.parse().ok().filter(|_| !word.starts_with('+'));
    let numbers: Vec<u64> = words.filter(|word| !word.is_empty()).map(number).collect::<Option<_>>()?;
    (2..=3).contains(&numbers.len()).then_some(numbers)
}

/// The pile, the take and any part that `text` answers with: the last `[0 3]` or `\boxed{0 3}` outside any `<think>`.
pub fn move_numbers(text: &str) -> Result<Vec<u64>> {
    let said = without_reasoning(text)?;
    let boxed = boxes(&said).filter_map(|(start, inside)| Some((start, numbers(&inside, ",()[]")?)));
    let spaced = brackets(&said).filter_map(|(start, inside)| Some((start, numbers(inside, "")?)));
    // Lists of piles have commas, so a text that also quotes one is still read rightly.
    let pair =
        || brackets(&said).filter_map(|(_, inside)| numbers(inside, ",")).filter(|two| two.len() == 2).last();
    let bare = || numbers(said.trim().trim_end_matches('.'), ",()[]");
    let found = boxed.chain(spaced).max().map(|(_, numbers)| numbers).or_else(pair).or_else(bare);
    found.ok_or_else(|| bad_input!("it names no move; answer with a pile and a take, such as \"[0 3]\""))
}

/// In a game of texts, the answer is the position that it leaves.
pub fn read_move(text: &str, piles: &[u64], rules: &Rules) -> Result<PlacedMove> {
    if !rules.is_textual() {
        let numbers = move_numbers(text)?;
        return PlacedMove::find(
            piles,
            rules,
            [numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(0)],
        );
    }
    let leaving = |position: &str| PlacedMove::leaving(piles, rules, &rules.read(position)?);
    // A state's name may look like anything, so the text as it stands comes first.
    leaving(text).or_else(|_| {
        let said = without_reasoning(text)?;
        let boxed = boxes(&said).next_back();
        leaving(boxed.as_ref().map_or(said.trim().trim_matches('`'), |(_, inside)| inside))
    })
}

impl Game {
    /// The first move that `text` answers with, as [`move_numbers`] finds it. In a game of texts it is the position
    /// that the move leaves.
    pub fn find_move_in(&self, text: &str) -> Result<PlacedMove> {
        read_move(text, self.piles(), self.rules())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_the_last_move_that_is_said_and_not_only_thought() {
        for text in [
            "2 3",
            "(2, 3).",
            "[2,3]",
            "The piles are [1, 3, 5], so not [0 1] but [2 3]; that leaves [1, 3].",
            r"So \boxed{2 3}",
            r"\[2 3\]",
            r"\[ \boxed{[2\ 3]} \]",
            r"The total is \boxed{7}. I play $\boxed{\text{2, 3}}$",
            r"\boxed{\left(2,\,3\right)}",
            r"\boxed{2 \quad 3}",
            "<think>[0 1]?</think>[2 3]",
            "[0 1]?</think>\n\n2 3",
            "[2 3] <think>or [0 1]</think>",
        ] {
            assert_eq!(move_numbers(text), Ok(vec![2, 3]), "{text}");
        }
        for text in
            ["<think>perhaps [2 3], but", "<think>[2 3]</think> I resign", "[2 -3]", "2.5 3", r"\boxed{2 3"]
        {
            assert!(move_numbers(text).is_err(), "{text}");
        }
    }
}
