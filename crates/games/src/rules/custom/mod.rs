//! Rules that a program gives as a function. Its piles are numbers, which stand for the states of a table.

mod function;

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::function::{Function, Options};
use super::catalog;
use super::component::{Components, total_size};
use super::description::Description;
use super::encoding::{EQUAL_PILE_RANKS, Encoding, PolicySlots};
use super::handle::Rules;
use super::lowering::places;
use super::notation::{Notation, Placement, Placements, spliced};
use super::ruleset::{PileKind, Ruleset, Traits};
use crate::action::Move;
use crate::error::{Result, bad_input, require};
use crate::position::Position;
use crate::{files, text};

pub(super) static GAME: Description = Description {
    names: &["custom"],
    detail: Some("NAME"),
    make: |name, catalog| Ok(catalog.custom(name)?.named()),
    board: "0",
    units: ["most moves left", "piles"],
    ..Description::BASE
};

const MAX_COPIED_OPTIONS: usize = 2_000_000;

pub(super) struct Custom {
    function: Arc<Function>,
    components: Components,
    /// Whether the function only looks up a stored copy of another's answers.
    pub is_copy: bool,
}

impl Rules {
    /// Rules of your own. `options` gets a position's piles, smallest first and with no 0, and lists the piles that
    /// each move leaves. The order of piles never matters, and a pile may be any number that stands for a state.
    ///
    /// From now on `custom:NAME` means these rules in this program, as in a config or a brain. A game is refused if play
    /// from its board can loop or never end.
    ///
    /// ```
    /// # mod nim_arena { pub use games::{Game, Play, Rules, error::Error}; }
    /// use nim_arena::{Game, Play, Rules};
    ///
    /// // Take one stick from every pile, or all of the largest.
    /// let rules = Rules::custom("level", |piles| {
    ///     Ok(vec![piles.iter().map(|pile| pile - 1).collect(), piles[..piles.len() - 1].to_vec()])
    /// })?;
    /// let moves = Game::new(&[2, 3], Play::Normal, rules)?.placed_moves()?;
    /// assert_eq!(moves.len(), 2);
    /// # Ok::<(), nim_arena::Error>(())
    /// ```
    pub fn custom(
        name: &str,
        options: impl Fn(&[u64]) -> Result<Vec<Vec<u64>>> + Send + Sync + 'static,
    ) -> Result<Self> {
        define(name, false, Box::new(options))
    }

    /// As [`Rules::custom`], for a game that falls apart into components, with each move made in one of them. `options`
    /// gets one component's number, and lists the components that each move leaves in its place. In normal play such
    /// a game is solved component by component, which reaches far larger boards.
    pub fn custom_sum(
        name: &str,
        options: impl Fn(u64) -> Result<Vec<Vec<u64>>> + Send + Sync + 'static,
    ) -> Result<Self> {
        define(name, true, Box::new(move |component| options(component[0])))
    }
}

fn define(name: &str, is_sum: bool, options: Box<Options>) -> Result<Rules> {
    require!(
        (1..=60).contains(&name.len()) && name.chars().all(is_in_names),
        "{} cannot name rules; use 1 to 60 letters, digits, - and _",
        text::quote(name)
    );
    let rules = rules(name, Function::new(is_sum, options), false);
    catalog::define(&rules.to_string(), &rules);
    Ok(rules)
}

fn rules(name: &str, function: Function, is_copy: bool) -> Rules {
    let (name, function) = (format!("custom:{name}"), Arc::new(function));
    let components = Components::new(&name, function.clone());
    Rules::new(&GAME, (name, Arc::new(Custom { function, components, is_copy })))
}

pub(super) fn is_in_names(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_".contains(letter)
}

/// What a function answered, which stands in for it in a program that lacks it.
#[derive(Serialize, Deserialize)]
struct Answers {
    is_sum: bool,
    options: Vec<(Vec<u64>, Vec<Vec<u64>>)>,
}

/// The rules that a copy of a function's answers stands for.
pub(super) fn from_copy(name: &str, copy: &[u8]) -> Result<Rules> {
    let Answers { is_sum, options } =
        serde_json::from_slice(copy).map_err(|cause| bad_input!("it is damaged: {cause}"))?;
    let answers = HashMap::from_iter(options);
    let look_up = move |piles: &[u64]| {
        answers.get(piles).cloned().ok_or_else(|| {
            bad_input!(
                "their stored copy covers only the boards that they were used on; for others, define them"
            )
        })
    };
    Ok(rules(name, Function::new(is_sum, Box::new(look_up)), true))
}

impl Custom {
    /// Each component or position that `starts` reach, in dictionary order, with the piles that its moves leave.
    fn answers(&self, starts: &[Position], most: usize) -> impl Iterator<Item = (Position, Vec<Vec<u64>>)> {
        let mut reached = Vec::from_iter(starts.iter().flat_map(|start| self.reached(start, most)));
        reached.sort_unstable();
        reached.dedup();
        reached.into_iter().map(|part| {
            let options =
                self.moves(&part).into_iter().map(|action| part.after(action).piles().to_vec()).collect();
            (part, options)
        })
    }

    /// A copy of its answers about all that `boards` reach. None if that is too large to go with stored work.
    pub fn copy(&self, boards: &[&[u64]]) -> Option<Vec<u8>> {
        let starts = Vec::from_iter(boards.iter().map(|piles| self.position_of(piles)));
        let mut room = MAX_COPIED_OPTIONS;
        let options = self.answers(&starts, MAX_COPIED_OPTIONS + 1).map(|(part, options)| {
            room = room.checked_sub(1 + options.len())?;
            Some((part.ascending(), options))
        });
        serde_json::to_vec(&Answers {
            is_sum: self.function.is_sum,
            options: options.collect::<Option<_>>()?,
        })
        .ok()
    }
}

impl Ruleset for Custom {
    fn traits(&self) -> Traits {
        Traits {
            piles: PileKind::Label,
            is_sum: self.function.is_sum,
            can_split: true,
            reaches_all_below: false,
        }
    }

    fn move_count(&self, position: &Position) -> u128 {
        self.components.move_count(position)
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        self.components.nth_move(position, number)
    }

    fn is_legal(&self, position: &Position, action: Move) -> bool {
        self.components.is_legal(position, action)
    }

    fn most_moves(&self, start: &Position) -> u128 {
        let most = self.reached(start, usize::MAX).iter().map(|part| self.move_count(part)).max();
        // Each component that has a move adds to the length of the longest game.
        most.unwrap_or(0) * if self.function.is_sum { self.size(start) } else { 1 }
    }

    fn size(&self, position: &Position) -> u128 {
        total_size(position)
    }

    fn admit(&self, piles: &[u64]) -> Result<()> {
        self.function.explore(&self.function.states_in(piles))
    }

    /// Two functions cannot be compared, so these rules equal only themselves. Copies go by their name.
    fn identity(&self) -> Option<String> {
        (!self.is_copy).then(|| format!("{:p}", self.function))
    }

    fn checksum(&self, start: &Position) -> Option<String> {
        let answers = self.answers(std::slice::from_ref(start), usize::MAX);
        let each = answers.map(|(part, options)| files::checksum(&format!("{:?}{options:?}", part.piles())));
        let kind = if self.function.is_sum { "Component" } else { "Position" };
        Some(files::checksum(&(kind.to_owned() + &String::from_iter(each))))
    }
}

impl Notation for Custom {
    fn position_of(&self, piles: &[u64]) -> Position {
        self.components.position(self.function.states_in(piles))
    }

    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a> {
        let placed = move |pile, result, words| Placement {
            pile,
            take: 0,
            result,
            action,
            words: Some(("move", words)),
            picks: Vec::new(),
        };
        if self.function.is_sum {
            let parts = self.position_of(&[action.size()]).after(action);
            let places = (0..piles.len()).filter(move |&pile| piles[pile] == action.size());
            return Box::new(places.map(move |pile| {
                placed(pile, spliced(piles, pile, parts.piles()), format!("in pile {pile}"))
            }));
        }
        let result = keeping_places(piles, self.position_of(piles).after(action).piles());
        let pile = piles.iter().zip(&result).position(|(before, after)| before != after).unwrap_or(0);
        Box::new(std::iter::once(placed(pile, result, format!("from {}", text::list(piles)))))
    }
}

impl Encoding for Custom {
    fn slot_count(&self, pile: u64, _: &[u64]) -> usize {
        if self.function.is_sum {
            self.move_count(&self.position_of(&[pile])) as usize
        } else {
            EQUAL_PILE_RANKS
        }
    }

    /// Unless the game is a sum, a move's logit is the sum of one for each pile that it leaves, and one for leaving none.
    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        if self.function.is_sum {
            return self.components.list_slots(position, listed);
        }
        let PolicySlots { slots, members, ends } = listed;
        for next in self.moves(position).into_iter().map(|action| position.after(action)) {
            let ranked = next.piles().chunk_by(|a, b| a == b).flat_map(|run| run.iter().enumerate());
            slots.extend(ranked.map(|(rank, &pile)| (pile, rank.min(EQUAL_PILE_RANKS - 1))));
            slots.extend(next.piles().is_empty().then_some((0, 0)));
            members.extend(members.len()..slots.len());
            ends.push(members.len());
        }
    }
}

/// `next`, with each pile that it shares with `piles` in its old place, and the others in the places that are free.
fn keeping_places(piles: &[u64], next: &[u64]) -> Vec<u64> {
    let mut rest = next.to_vec();
    let mut result = Vec::from_iter(
        piles.iter().map(|pile| rest.iter().position(|other| other == pile).map_or(0, |at| rest.remove(at))),
    );
    let mut rest = rest.into_iter();
    for place in places(piles) {
        if result[place] == 0 {
            result[place] = rest.next().unwrap_or(0);
        }
    }
    result.extend(rest);
    result
}
