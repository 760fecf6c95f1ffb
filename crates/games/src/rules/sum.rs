//! Different games side by side, with each move made in one of them.
//!
//! A part is a game's label around a board in that game's own notation, as in `nim(3,4)+kayles(7)`.

use std::sync::Arc;

use super::description::{Description, Named};
use super::handle::Rules;
use super::notation::PartMove;
use super::text_rules::TextRules;
use super::texts::Texts;
use crate::error::{Result, bad_input, require};
use crate::game::Game;
use crate::limits::MAX_LISTED_MOVES;
use crate::position::Position;
use crate::text;

pub static GAME: Description = Description {
    names: &["sum"],
    board: "",
    rule: "Each move is made in one of the games.",
    notation: "Put each game's board in brackets after its name, as in nim(3,4)+kayles(7).",
    ..Description::BASE
};

const MAX_GAMES: usize = 16;

/// Each game with its label, which is its kind's name, with a number from its second use on.
pub struct Sum(pub Vec<(String, Rules)>);

pub(super) fn of(games: Vec<Rules>) -> Result<Named> {
    require!(games.len() <= MAX_GAMES, "a sum takes up to {MAX_GAMES} games");
    let kind = |rules: &Rules| rules.description().names[0];
    let label = |(place, rules): (usize, &Rules)| match games[..place]
        .iter()
        .filter(|other| kind(other) == kind(rules))
        .count()
    {
        0 => (kind(rules).to_owned(), rules.clone()),
        earlier => (format!("{}{}", kind(rules), earlier + 1), rules.clone()),
    };
    let identity =
        |rules: &Rules| rules.texts().and(rules.ruleset().identity()).unwrap_or_else(|| rules.to_string());
    let sum = Sum(games.iter().enumerate().map(label).collect());
    Ok((
        text::join(&games, "+"),
        Arc::new(Texts::new(&text::join(games.iter().map(identity), "+"), Arc::new(sum))),
    ))
}

/// Each game of a sum with each of its boards, and an empty one in case it has none. Any other game is its own.
pub(super) fn boards_in(game: &Game) -> Vec<(Rules, Vec<u64>)> {
    let Some((texts, sum)) = game.rules().texts().and_then(|texts| Some((texts, texts.downcast::<Sum>()?)))
    else {
        return vec![(game.rules().clone(), game.piles().to_vec())];
    };
    let parts = texts.texts(game.piles()).into_iter().filter_map(|part| sum.open(&part).ok());
    let all = (0..sum.0.len()).map(|summand| (summand, Vec::new())).chain(parts);
    all.map(|(summand, piles)| (sum.0[summand].1.clone(), piles)).collect()
}

impl Sum {
    /// The number of a part's game, and its board there.
    pub fn open(&self, part: &str) -> Result<(usize, Vec<u64>)> {
        let labels = || text::join(self.0.iter().map(|(label, _)| format!("{label}(...)")), "+");
        let form = || bad_input!("{} is not a part of this sum; write it as {}", text::quote(part), labels());
        let (label, board) =
            part.trim().strip_suffix(')').and_then(|part| part.split_once('(')).ok_or_else(form)?;
        let game = self.0.iter().position(|(known, _)| *known == text::fold(label)).ok_or_else(form)?;
        let rules = &self.0[game].1;
        let piles = rules.read(board).and_then(|piles| rules.ruleset().admit(&piles).map(|()| piles));
        Ok((game, piles.map_err(|cause| cause.within(label))?))
    }

    fn close(&self, game: usize, piles: &[u64]) -> String {
        format!("{}({})", self.0[game].0, self.0[game].1.text(piles))
    }

    fn inside(&self, part: &str) -> (usize, &Rules, Vec<u64>, Position) {
        let (game, piles) = self.open(part).expect("a part that was read");
        let position = self.0[game].1.position_of(&piles);
        (game, &self.0[game].1, piles, position)
    }

    fn split(&self, game: usize, position: &Position) -> Vec<String> {
        let length = if self.0[game].1.is_sum() { 1 } else { usize::MAX };
        position.piles().chunks(length).map(|piles| self.close(game, piles)).collect()
    }
}

impl TextRules for Sum {
    fn read(&self, typed: &str) -> Result<Vec<String>> {
        let tidy = |part: &str| {
            let (game, piles) = self.open(part)?;
            let moves = self.0[game].1.move_count(&self.0[game].1.position_of(&piles));
            require!(
                moves <= MAX_LISTED_MOVES.into(),
                "{} has more than {MAX_LISTED_MOVES} moves, which is too many for a sum",
                text::quote(part)
            );
            Ok(self.close(game, &piles))
        };
        text::split_outside_brackets(typed, '+', &['"']).into_iter().map(tidy).collect()
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        let (game, rules, _, position) = self.inside(component);
        rules.moves(&position).map(|action| self.split(game, &position.after(action))).collect()
    }

    fn size(&self, component: &str) -> u64 {
        let (_, rules, _, position) = self.inside(component);
        if rules.is_over(&position) { 0 } else { rules.level(&position).try_into().unwrap_or(u64::MAX) }
    }

    fn most_parts(&self, component: &str) -> u64 {
        let (_, rules, _, position) = self.inside(component);
        rules.texts().map_or(1, |texts| texts.most_parts(&position))
    }

    fn move_cost(&self, component: &str) -> u64 {
        let (_, rules, _, position) = self.inside(component);
        30 + rules.texts().map_or(0, |texts| texts.move_cost(&position))
    }

    fn components(&self, part: &str) -> Vec<String> {
        let (game, _, _, position) = self.inside(part);
        self.split(game, &position)
    }

    fn moves(&self, part: &str) -> Vec<PartMove> {
        let (game, rules, piles, position) = self.inside(part);
        let placements =
            rules.moves(&position).flat_map(|action| rules.notation().placements(&piles, action));
        let worded = placements.take(MAX_LISTED_MOVES as usize).map(|placement| {
            let (verb, words) = placement.verb_and_rest();
            PartMove { verb, words, leaves: vec![self.close(game, &placement.result)], picks: Vec::new() }
        });
        worded.collect()
    }

    fn draw(&self, part: &str) -> Vec<String> {
        let (game, rules, piles, _) = self.inside(part);
        [self.0[game].0.as_str()]
            .into_iter()
            .chain(rules.notation().draw(&piles).lines())
            .map(str::to_owned)
            .collect()
    }

    fn board(&self) -> Option<String> {
        let boards =
            (0..self.0.len()).map(|game| Some(self.close(game, &self.0[game].1.default_board().ok()?)));
        Some(boards.collect::<Option<Vec<_>>>()?.join("+"))
    }

    fn stored_name(&self) -> Option<String> {
        Some(text::join(self.0.iter().map(|(_, rules)| rules.stored_name()), "+"))
    }
}
