//! Many positions in one text: a line for each, or the rows of a dataset.

use serde_json::Value;

use super::board::Game;
use super::rules::handle::Rules;
use crate::error::{Result, bad_input, require};
use crate::text;

/// Each position's line number and piles. Blank lines, and comments that start with `#`, are skipped.
pub(crate) fn read_positions<'a>(
    list: &'a str,
    rules: &'a Rules,
) -> impl Iterator<Item = Result<(usize, Vec<u64>)>> {
    let is_blank = |line: &str| line.chars().all(|letter| ",;".contains(letter) || letter.is_whitespace());
    // A drawing may start with that mark too.
    let is_comment = |line: &str| {
        let is_prose =
            line.trim_start_matches('#').starts_with(|next: char| next.is_alphanumeric() || next == ' ');
        line.starts_with('#') && (rules.piles_are_sizes() || is_prose && rules.read(line).is_err())
    };
    let lines = (1..).zip(list.lines()).filter(move |(_, line)| !is_blank(line) && !is_comment(line.trim()));
    let mut lines = lines.peekable();
    let is_header = |line: &str| ["pile", "position"].iter().any(|name| text::fold(line).contains(name));
    let header = lines
        .next_if(|(_, line)| !line.trim().starts_with('{') && is_header(line) && rules.read(line).is_err());
    let columns = header.map(|(_, header)| Columns::of(header));
    lines.map(move |(number, line)| {
        let typed = match &columns {
            Some(columns) => columns.position(line),
            None if line.trim().starts_with('{') && line.contains('"') => json_position(line, rules),
            None => Ok(line.to_owned()),
        };
        let piles = typed.and_then(|typed| rules.ruleset().read(&typed, Game::most_solved_piles(rules)));
        Ok((number, piles.map_err(|cause| cause.within(format!("line {number}")))?))
    })
}

fn json_position(line: &str, rules: &Rules) -> Result<String> {
    let row = serde_json::from_str::<Value>(line).unwrap_or_default();
    let piles = (row["piles"].is_array() && !rules.is_textual()).then(|| row["piles"].to_string());
    piles.or(row["position"].as_str().map(str::to_owned)).ok_or_else(|| {
        bad_input!("write a JSON row like {{\"piles\": [3, 4, 5]}} or {{\"position\": \"3,4,5\"}}")
    })
}

/// The columns of a sheet that hold a position: `position`, or `piles`, or else each whose name starts with `pile`.
struct Columns {
    delimiter: u8,
    names: Vec<String>,
    wanted: Vec<usize>,
}

fn cells(line: &str, delimiter: u8) -> csv::StringRecord {
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.delimiter(delimiter).has_headers(false).buffer_capacity(256).from_reader(line.as_bytes());
    reader.into_records().flatten().next().unwrap_or_default()
}

impl Columns {
    fn of(header: &str) -> Self {
        let delimiter =
            [b'\t', b';'].into_iter().find(|&mark| header.contains(char::from(mark))).unwrap_or(b',');
        let names = Vec::from_iter(cells(header, delimiter).iter().map(text::fold));
        let wanted = match ["position", "piles"]
            .iter()
            .find_map(|whole| names.iter().position(|name| name == whole))
        {
            Some(column) => vec![column],
            None => (0..names.len()).filter(|&column| names[column].starts_with("pile")).collect(),
        };
        Self { delimiter, names, wanted }
    }

    fn position(&self, line: &str) -> Result<String> {
        // A sheet with no other column needs no quotes.
        if self.names.len() == 1 && !line.starts_with('"') {
            return Ok(line.to_owned());
        }
        let (cells, mut piles) = (cells(line, self.delimiter), Vec::new());
        require!(
            cells.iter().skip(self.names.len()).all(|cell| cell.trim().is_empty()),
            "it has {} cells, and the header has {}; put quotes around a cell that holds commas",
            cells.len(),
            self.names.len()
        );
        // A position with fewer piles than the others leaves its last cells empty.
        let last = self
            .wanted
            .iter()
            .rposition(|&column| cells.get(column).is_some_and(|cell| !cell.trim().is_empty()));
        for &column in self.wanted.iter().take(last.unwrap_or(0) + 1) {
            let (name, cell) = (&self.names[column], cells.get(column).unwrap_or("").trim());
            require!(!cell.is_empty(), "its {name} is empty; write 0 for an empty pile");
            require!(
                matches!(&**name, "position" | "piles")
                    || !cell.contains([',', ';', ' ', '\u{A0}', '\u{202F}', '\'']),
                "its {name} is {}, which is not one number; write it with no separators, as 1200",
                text::quote(cell)
            );
            piles.push(cell);
        }
        // A sheet puts one apostrophe before a text that would be read as a formula.
        let typed = piles.join(" ");
        Ok(typed.strip_prefix('\'').unwrap_or(&typed).to_owned())
    }
}
