//! What one row of a list of positions says, whichever form it has.

use serde_json::Value;

use crate::error::{Result, bad_input, require};
use crate::text;
use crate::{Game, Play, Rules};

pub struct ListedPosition {
    pub line: usize,
    pub piles: Vec<u64>,
    pub split: Option<String>,
    /// The nimber that the list gives it.
    pub nimber: Option<u64>,
    /// The outcome in a dataset that does not name its game, which is then all that shows a wrong one.
    pub is_won: Option<bool>,
}

#[derive(Default)]
pub(super) struct Fields {
    pub position: String,
    pub play: Option<String>,
    pub rules: Option<String>,
    pub board: Option<String>,
    pub split: Option<String>,
    pub nimber: Option<String>,
    /// Whether it is a position, a space and a nimber.
    pub is_of_database: bool,
    /// The `outcome`, `piles` and `position` of a dataset's row that does not name its game.
    pub unnamed: Option<[Option<String>; 3]>,
}

impl Fields {
    /// `field` gives a column by its name.
    pub fn named(position: String, field: impl Fn(&str) -> Option<String>) -> Self {
        let rules = field("rules");
        let is_unnamed = rules.is_none() && field("winning_moves").is_some();
        Self {
            position,
            play: field("play"),
            rules,
            board: field("board"),
            split: field("split").map(|split| text::fold(&split)),
            nimber: field("nimber").or_else(|| field("nim_value")),
            is_of_database: false,
            unnamed: is_unnamed.then(|| ["outcome", "piles", "position"].map(field)),
        }
    }

    pub fn of_json(line: &str, rules: &Rules) -> Result<Self> {
        let row = serde_json::from_str::<Value>(line).unwrap_or_default();
        let piles = (row["piles"].is_array() && !rules.is_textual()).then(|| row["piles"].to_string());
        let position = piles.or(row["position"].as_str().map(str::to_owned)).ok_or_else(|| {
            bad_input!("write a JSON row like {{\"piles\": [3, 4, 5]}} or {{\"position\": \"3,4,5\"}}")
        })?;
        Ok(Self::named(position, |name| match &row[name] {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }))
    }

    pub fn of_line(line: &str, rules: &Rules) -> Self {
        let is_number = |word: &str| word.bytes().all(|digit| digit.is_ascii_digit());
        match line.trim().rsplit_once(char::is_whitespace) {
            Some((position, nimber))
                if rules.is_textual()
                    && is_number(nimber)
                    && rules.read(line).is_err()
                    && rules.read(position).is_ok() =>
            {
                let (position, nimber) = (position.to_owned(), Some(nimber.to_owned()));
                Self { position, nimber, is_of_database: true, ..Self::default() }
            }
            _ => Self { position: line.to_owned(), ..Self::default() },
        }
    }

    /// `own_name` is the last spelling that was found to mean the rules of `game`.
    pub fn check_game(&self, game: &Game, own_name: &mut String) -> Result<()> {
        if let Some(name) = self.rules.as_ref().filter(|name| *name != own_name) {
            require!(
                game.rules().is_named(name),
                "it is a position of {name}, and not of {}; leave out the rules, and keep each game in a file of its own",
                game.rules()
            );
            own_name.clone_from(name);
        }
        let play = self.play.as_ref().map_or(Ok(game.play()), |play| play.parse::<Play>())?;
        require!(
            play == game.play(),
            "it is of {} play, and not of {} play; leave out the play, and keep each game in a file of its own",
            play.name(),
            game.play().name()
        );
        Ok(())
    }

    pub fn read(self, line: usize, rules: &Rules) -> Result<ListedPosition> {
        let read = |typed: &str| rules.notation().read(typed, Game::most_solved_piles(rules));
        let [outcome, piles, position] = self.unnamed.unwrap_or_default();
        if let Some((piles, position)) = piles.zip(position).filter(|_| !rules.is_textual()) {
            require!(
                read(&piles).is_ok_and(|piles| read(&position) == Ok(piles)),
                "{} is not a position of {rules}, so the dataset is of another game; give its rules and its play, or \
                 write it again",
                text::quote(&position)
            );
        }
        let is_nested = self.position.trim_start().strip_prefix(['[', '(']).is_some_and(|inside| {
            inside.trim_start().starts_with(['[', '(']) && inside.matches(['[', '(']).count() > 1
        });
        require!(rules.is_textual() || !is_nested, "it lists several positions; write one on each line");
        let nimber = self.nimber.map(|typed| {
            let number = typed.trim_start_matches('*');
            let number = number.strip_suffix(".0").unwrap_or(number).parse();
            number.map_err(|_| bad_input!("its nimber {} is not a whole number", text::quote(&typed)))
        });
        Ok(ListedPosition {
            line,
            piles: read(&self.position)?,
            split: self.split,
            nimber: nimber.transpose()?,
            is_won: outcome.map(|outcome| text::fold(&outcome) == "win"),
        })
    }
}
