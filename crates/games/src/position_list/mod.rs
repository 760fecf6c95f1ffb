//! Many positions in one text: a line for each, the rows of a dataset or a sheet, or a database of nimbers.

mod columns;
mod fields;

use std::path::Path;

use serde_json::Value;

use self::columns::Columns;
use self::fields::Fields;
pub use self::fields::ListedPosition;
use crate::error::{Error, Result, bad_input};
use crate::game::Game;
use crate::play::Play;
use crate::rules::handle::Rules;
use crate::{files, text};

const MAX_BYTES: u64 = 256 << 20;
/// The first line of the Sprouts databases of GLOP and SPOTS.
const SPROUTS_HEADER: &str = "[Positions+Nimber]";

/// A text that lists positions, in any form that `docs/commands.md` gives for `solve FILE`.
#[derive(Debug, Clone)]
pub struct PositionList {
    name: String,
    text: String,
}

/// What a list says of its own game.
#[derive(Default)]
pub struct Declared {
    pub play: Option<Play>,
    pub rules: Option<String>,
    pub board: Option<String>,
}

impl PositionList {
    /// `name` is what errors call it.
    pub fn new(name: &str, text: String) -> Self {
        // A JSON array of rows is read as one row on each line.
        let rows = text.trim_start().starts_with('[').then(|| serde_json::from_str::<Vec<Value>>(&text).ok());
        let rows = rows
            .flatten()
            .filter(|rows| !rows.is_empty() && rows.iter().all(|row| row.is_array() || row.is_object()));
        Self { name: name.to_owned(), text: rows.map_or(text, |rows| text::join(rows, "\n")) }
    }

    /// Reads a file of up to 256 MiB, or standard input if `path` is `-`.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(match path.as_ref() {
            path if path == "-" => {
                Self::new("standard input", files::decode(std::io::stdin(), path, MAX_BYTES)?)
            }
            path => Self::new(&path.display().to_string(), files::read_text(path, MAX_BYTES)?),
        })
    }

    /// The game that its rows name, if they do.
    pub fn game(&self) -> Result<Option<Game>> {
        let Declared { play: Some(play), rules: Some(rules), board: Some(board) } =
            self.declared(&Rules::nim())?
        else {
            return Ok(None);
        };
        let game = rules.parse().and_then(|rules| Game::from_position(&board, play, rules));
        game.map(Some).map_err(|cause| cause.within(&self.name))
    }

    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    #[doc(hidden)]
    pub fn line_count(&self) -> usize {
        self.text.lines().count()
    }

    #[doc(hidden)]
    pub fn at_line(&self, line: usize, cause: Error) -> Error {
        cause.within(format!("{}: line {line}", self.name))
    }

    /// Going by its first row. `rules` are those that hold if it names none.
    #[doc(hidden)]
    pub fn declared(&self, rules: &Rules) -> Result<Declared> {
        if self.lines(rules).next().is_some_and(|(_, line)| is_sprouts_header(line)) {
            return Ok(Declared { play: Some(Play::Normal), rules: Some("sprouts".to_owned()), board: None });
        }
        let Some((line, Ok(first))) = self.fields(rules).next() else { return Ok(Declared::default()) };
        let play =
            first.play.map(|play| play.parse()).transpose().map_err(|cause| self.at_line(line, cause))?;
        Ok(Declared {
            play: play.or(first.is_of_database.then_some(Play::Normal)),
            board: first.board.filter(|_| first.rules.is_some()),
            rules: first.rules,
        })
    }

    /// Each position, read by the rules of `game`. A row that names another game is an error.
    #[doc(hidden)]
    pub fn rows<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = Result<ListedPosition>> + 'a {
        let mut own_name = game.rules().stored_name();
        self.fields(game.rules()).map(move |(line, fields)| {
            let read = fields.and_then(|fields| {
                fields.check_game(game, &mut own_name)?;
                fields.read(line, game.rules())
            });
            read.map_err(|cause| self.at_line(line, cause))
        })
    }

    #[doc(hidden)]
    pub fn check_outcome(&self, row: &ListedPosition, game: &Game, is_won: bool) -> Result<()> {
        if row.is_won.is_none_or(|claimed| claimed == is_won) {
            return Ok(());
        }
        let (rules, play) = (game.rules(), game.play().name());
        let cause = bad_input!(
            "its outcome is not that of {rules} in {play} play, so the dataset is of another game; give its play and \
             its rules, or write it again"
        );
        Err(self.at_line(row.line, cause))
    }

    /// Blank lines, and comments that start with `#`, are skipped.
    fn lines<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        let is_blank =
            |line: &str| line.chars().all(|letter| ",;".contains(letter) || letter.is_whitespace());
        // A drawing may start with that mark too.
        let is_comment = move |line: &str| {
            let is_prose =
                line.trim_start_matches('#').starts_with(|next: char| next.is_alphanumeric() || next == ' ');
            line.starts_with('#') && (rules.piles_are_sizes() || is_prose && rules.read(line).is_err())
        };
        (1..).zip(self.text.lines()).filter(move |(_, line)| !is_blank(line) && !is_comment(line.trim()))
    }

    fn fields<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (usize, Result<Fields>)> + 'a {
        let mut lines = self.lines(rules).peekable();
        let is_database = lines.next_if(|(_, line)| is_sprouts_header(line)).is_some();
        let columns = lines.peek().and_then(|(_, line)| Columns::of_header(line, rules));
        let header = lines.next_if(|_| columns.is_some());
        let mut ahead = lines.clone().map(|(_, line)| line);
        let is_ambiguous =
            header.is_none() && ahead.next().is_some_and(|first| columns::may_be_numbering(first, ahead));
        lines.filter_map(move |(number, line)| {
            let fields = match &columns {
                _ if is_ambiguous => Err(ambiguous(line)),
                Some(columns) => columns.fields(line, rules).transpose()?,
                None if line.trim().starts_with('{') && line.contains('"') => Fields::of_json(line, rules),
                None => Ok(Fields::of_line(line, rules)),
            };
            let rules = is_database.then(|| "sprouts".to_owned());
            Some((number, fields.map(|fields| Fields { rules: rules.or(fields.rules), ..fields })))
        })
    }
}

fn is_sprouts_header(line: &str) -> bool {
    line.trim().eq_ignore_ascii_case(SPROUTS_HEADER)
}

fn ambiguous(line: &str) -> Error {
    bad_input!(
        "{} may be a position, or the numbers of the columns as pandas writes them; put the line `piles` above it, \
         or else remove it",
        text::quote(line)
    )
}
