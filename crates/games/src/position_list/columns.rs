//! The columns of a sheet of positions.

use super::fields::Fields;
use crate::Rules;
use crate::error::{Result, require};
use crate::text;

/// What a sheet's row of sums is labelled.
const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "grand total"];

pub(super) struct Columns {
    delimiter: u8,
    names: Vec<String>,
    /// Those that hold the position: `position`, or `piles`, or else each whose name starts with `pile` or is its number.
    wanted: Vec<usize>,
}

fn delimiter_of(line: &str) -> u8 {
    [b'\t', b';'].into_iter().find(|&mark| line.contains(char::from(mark))).unwrap_or(b',')
}

fn cells(line: &str, delimiter: u8) -> csv::StringRecord {
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.delimiter(delimiter).has_headers(false).buffer_capacity(256).from_reader(line.as_bytes());
    reader.into_records().flatten().next().unwrap_or_default()
}

fn counts_from_zero<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    names.into_iter().zip(0..).all(|(name, number): (_, usize)| name == number.to_string())
}

/// Whether `first` reads `0,1,2` above rows of as many cells, as the header of a table without an index does.
pub(super) fn may_be_numbering<'a>(first: &str, others: impl Iterator<Item = &'a str>) -> bool {
    let (delimiter, mut others) = (delimiter_of(first), others.peekable());
    let names = cells(first, delimiter);
    names.len() > 1
        && counts_from_zero(&names)
        && others.peek().is_some()
        && others.all(|line| cells(line, delimiter).len() == names.len())
}

impl Columns {
    /// None if `line` is no header.
    pub fn of_header(line: &str, rules: &Rules) -> Option<Self> {
        let delimiter = delimiter_of(line);
        let names = Vec::from_iter(cells(line, delimiter).iter().map(text::fold));
        // pandas numbers the columns, and leaves the name of its index empty, or calls it `Unnamed: 0` once read back.
        let indexes = names.iter().take_while(|name| name.is_empty() || name.starts_with("unnamed")).count();
        if (1..names.len()).contains(&indexes)
            && counts_from_zero(names[indexes..].iter().map(|name| &**name))
        {
            return Some(Self { delimiter, wanted: (indexes..names.len()).collect(), names });
        }
        let is_header = !line.trim().starts_with('{')
            && ["pile", "position"].iter().any(|name| text::fold(line).contains(name))
            && rules.read(line).is_err();
        let wanted = match ["position", "piles"]
            .iter()
            .find_map(|whole| names.iter().position(|name| name == whole))
        {
            Some(column) => vec![column],
            None => (0..names.len()).filter(|&column| names[column].starts_with("pile")).collect(),
        };
        is_header.then_some(Self { delimiter, names, wanted })
    }

    /// None for a row of totals.
    pub fn fields(&self, line: &str, rules: &Rules) -> Result<Option<Fields>> {
        // A sheet with no other column needs no quotes.
        if self.names.len() == 1 && !line.starts_with('"') {
            return Ok(Some(Fields::of_line(line, rules)));
        }
        let cells = cells(line, self.delimiter);
        let label = cells.iter().enumerate().find(|(_, cell)| !cell.trim().is_empty());
        if label.is_some_and(|(column, cell)| {
            TOTALS.iter().any(|total| text::fold(total) == text::fold(cell.trim().trim_end_matches(':')))
                && (!self.wanted.contains(&column) || rules.read(cell).is_err())
        }) {
            return Ok(None);
        }
        require!(
            cells.iter().skip(self.names.len()).all(|cell| cell.trim().is_empty()),
            "it has {} cells, and the header has {}; put quotes around a cell that holds commas",
            cells.len(),
            self.names.len()
        );
        // A sheet puts one apostrophe before a text that would be read as a formula.
        let plain = |typed: &str| typed.strip_prefix('\'').unwrap_or(typed).to_owned();
        let field = |name: &str| {
            let name = text::fold(name);
            let cell = cells.get(self.names.iter().position(|own| *own == name)?)?.trim();
            (!cell.is_empty()).then(|| plain(cell))
        };
        Ok(Some(Fields::named(plain(&self.position(&cells)?), field)))
    }

    fn position(&self, cells: &csv::StringRecord) -> Result<String> {
        // A position with fewer piles than the others leaves its last cells empty.
        let last = self
            .wanted
            .iter()
            .rposition(|&column| cells.get(column).is_some_and(|cell| !cell.trim().is_empty()));
        let mut piles = Vec::new();
        for &column in self.wanted.iter().take(last.unwrap_or(0) + 1) {
            let (name, cell) = (&self.names[column], cells.get(column).unwrap_or("").trim());
            let is_whole = matches!(&**name, "position" | "piles") || name == "0" && self.wanted.len() == 1;
            require!(!cell.is_empty(), "its {name} is empty; write 0 for an empty pile");
            require!(
                is_whole || !cell.contains([',', ';', ' ', '\u{A0}', '\u{202F}', '\'']),
                "its {name} is {}, which is not one number; write it with no separators, as 1200",
                text::quote(cell)
            );
            piles.push(cell);
        }
        Ok(piles.join(" "))
    }
}
