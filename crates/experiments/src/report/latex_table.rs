//! A table in plain LaTeX that an author can edit, with no package but booktabs.

use super::latex::escape;
use super::table::TextTable;
use games::text;

/// The widths in points of a column of a two-column paper, and of the text of `article`.
const COLUMN_WIDTH: f64 = 225.0;
const TEXT_WIDTH: f64 = 345.0;
/// The padding on each side of a cell, and the width of a digit at `\footnotesize`.
const PADDING: f64 = 3.0;
const DIGIT: f64 = 4.3;
/// How wide a table is at `\scriptsize`, as a share of that.
const SMALLER: f64 = 0.93;
/// A float cannot run over pages, so a table with more lines than this goes on in another.
const MAX_LINES: usize = 30;
/// The least width of the first column and of a header, in digits. Longer ones wrap.
const NAME_WIDTH: f64 = 14.0;
const HEADER_WIDTH: f64 = 10.0;

pub(super) fn table(table: &TextTable, label: &str) -> String {
    let widths = widths(table);
    let points = widths.iter().map(|width| width * DIGIT + 2.0 * PADDING).sum::<f64>();
    let float = if points > COLUMN_WIDTH { "table*" } else { "table" };
    // Where even small type is too wide, each interval goes under its figure.
    let is_stacked = points * SMALLER > TEXT_WIDTH;
    let cell = |cell: &String| match cell.split_once(" [").filter(|_| is_stacked) {
        Some((figure, rest)) => format!(r"\shortstack[r]{{{}\\{{}}[{}}}", escape(figure), escape(rest)),
        None => escape(cell),
    };
    let columns = format!("p{{{:.0}pt}}{}", widths[0] * DIGIT, "r".repeat(widths.len() - 1));
    let header =
        table.header.iter().zip(&widths).skip(1).map(|(name, &width)| match wrapped(name, width)[..] {
            [] | [_] => escape(name),
            ref lines => {
                format!(r"\shortstack[r]{{{}}}", text::join(lines.iter().map(|line| escape(line)), r"\\{}"))
            }
        });
    let header = format!("{} & {} \\\\\n", escape(&table.header[0]), text::join(header, " & "));
    let line = |row: &Vec<String>| match table.heading(row) {
        Some(heading) => format!(
            "\\addlinespace\\multicolumn{{{}}}{{p{{{:.0}pt}}}}{{\\raggedright\\itshape {}}} \\\\\n",
            widths.len(),
            points.min(TEXT_WIDTH) - 2.0 * PADDING,
            breakable(heading, points / DIGIT)
        ),
        None => format!(
            "\\raggedright {} & {} \\\\\n",
            breakable(&row[0], widths[0]),
            text::join(row[1..].iter().map(cell), " & ")
        ),
    };
    let part = |(number, rows): (usize, Vec<&Vec<String>>)| {
        let caption = match number {
            0 => format!(
                r"\caption{{{}}}\label{{{label}}}",
                breakable(&table.caption, COLUMN_WIDTH / DIGIT / 2.0)
            ),
            _ => format!(r"\caption{{Table~\ref{{{label}}}, continued.}}"),
        };
        // LaTeX holds back only so many floats.
        let flush = if number % 4 == 3 { "\\clearpage\n" } else { "" };
        format!(
            "\\begin{{{float}}}[tp]\n\\centering\n{caption}\n\\smallskip\\{}\\setlength{{\\tabcolsep}}{{{PADDING}pt}}\n\
             \\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n\\end{{{float}}}\n{flush}",
            if points > TEXT_WIDTH { "scriptsize" } else { "footnotesize" },
            String::from_iter(rows.into_iter().map(line))
        )
    };
    parts(table, widths[0], 1 + usize::from(is_stacked)).into_iter().enumerate().map(part).collect()
}

/// Each column's width in digits. The names get the room that is left.
fn widths(table: &TextTable) -> Vec<f64> {
    let body = || table.rows.iter().filter(|row| table.heading(row).is_none());
    let widest = |(column, header): (usize, &String)| {
        let least = header.split(' ').map(digits).fold(digits(header).min(HEADER_WIDTH), f64::max);
        body().map(|row| digits(&row[column])).fold(least, f64::max)
    };
    let mut widths = Vec::from_iter(table.header.iter().enumerate().map(widest));
    let room = (TEXT_WIDTH - 2.0 * PADDING * widths.len() as f64) / DIGIT - widths[1..].iter().sum::<f64>();
    widths[0] = widths[0].min(room.max(NAME_WIDTH));
    widths
}

/// The rows of each float. One that starts within a group repeats the group's heading.
fn parts(table: &TextTable, name_width: f64, least_height: usize) -> Vec<Vec<&Vec<String>>> {
    let (mut parts, mut lines, mut heading) = (vec![Vec::new()], 0, None);
    for row in &table.rows {
        let is_heading = table.heading(row).is_some();
        let height =
            if is_heading { 2 } else { least_height.max((digits(&row[0]) / name_width).ceil() as usize) };
        if lines > 0 && lines + height + usize::from(is_heading) > MAX_LINES {
            parts.push(Vec::from_iter(heading.filter(|_| !is_heading)));
            lines = 0;
        }
        heading = if is_heading { Some(row) } else { heading };
        parts.last_mut().expect("there is a first part").push(row);
        lines += height;
    }
    parts
}

/// The width of `words` in Computer Modern, in digits, a little overestimated.
fn digits(words: &str) -> f64 {
    let width = |letter: char| match letter {
        '[' | ']' | ',' | '.' | 'i' | 'l' | ':' | ';' => 0.6,
        ' ' | '(' | ')' | 't' | 'r' | 's' | 'f' | '-' => 0.8,
        '0'..='9' => 1.0,
        'M' | 'W' => 2.1,
        'm' | 'w' | 'A'..='Z' | '%' | '+' | '=' | '<' | '>' | '&' | '#' | '≥' | '≤' | '×' | '−' | '∞' => {
            1.7
        }
        _ if letter.is_ascii() => 1.1,
        _ => 2.0,
    };
    words.chars().map(width).sum()
}

fn wrapped(words: &str, width: f64) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in words.split(' ') {
        match lines.last_mut().filter(|line| digits(line) + digits(word) + 0.8 <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Escaped text. Only a word that is wider than its column gets places to break: after punctuation, if it has any.
fn breakable(words: &str, width: f64) -> String {
    let word = |word: &str| {
        let mut pieces = vec![String::new()];
        let parts = word.split_inclusive([',', '.', '=', '_', '/', '-']);
        for part in parts.flat_map(|part| part.split_inclusive(move |_| digits(part) > width)) {
            match pieces.last_mut().filter(|piece| digits(piece) + digits(part) <= width) {
                Some(piece) => *piece += part,
                None => pieces.push(part.to_owned()),
            }
        }
        text::join(pieces.iter().map(|piece| escape(piece)), r"\allowbreak{}")
    };
    text::join(words.split(' ').map(word), " ")
}
