//! Rules that a program gives as a function.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::component::locked;
use super::description::{Description, Named};
use super::handle::Rules;
use super::lowering::places;
use super::ruleset::{
    EQUAL_PILE_RANKS, PileKind, Placement, Placements, PolicySlots, Ruleset, Traits, spliced,
};
use super::tabulated::{Options, Tabulated};
use crate::action::Move;
use crate::error::{Result, bad_input, require};
use crate::position::Position;
use crate::{files, text};

pub(super) static GAME: Description = Description {
    names: &["custom"],
    detail: Some("NAME"),
    make: named,
    board: "0",
    units: ["most moves left", "piles"],
    ..Description::BASE
};

const MAX_COPIED_OPTIONS: usize = 2_000_000;

/// A config holds rules by their name, so each is kept here under it.
static DEFINED: Mutex<BTreeMap<String, Named>> = Mutex::new(BTreeMap::new());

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
    let rules: Named = (format!("custom:{name}"), Arc::new(Tabulated::new(is_sum, options)));
    let _replaced = locked(&DEFINED).insert(name.to_owned(), rules.clone());
    Ok(Rules::new(&GAME, rules))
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

/// None if the rules are not defined, or too large to go with stored work.
pub(super) fn copy(name: &str, start: Option<(&Rules, &Position)>) -> Option<Vec<u8>> {
    let defined = Rules::new(&GAME, named(name).ok()?);
    let (rules, start) = start.filter(|(rules, _)| rules.downcast::<Tabulated>().is_some()).unzip();
    let table = rules.unwrap_or(&defined).downcast::<Tabulated>()?;
    let keys = start.map_or_else(|| table.known_keys(), |start| table.reached(start, MAX_COPIED_OPTIONS + 1));
    let size: usize = keys.iter().map(|key| 1 + table.node(key.piles()).options.len()).sum();
    let answer = |key: &Position| {
        (
            key.ascending(),
            table.node(key.piles()).options.iter().map(|&option| table.lists.get(option).to_vec()).collect(),
        )
    };
    let options = (size <= MAX_COPIED_OPTIONS).then(|| keys.iter().map(answer).collect())?;
    serde_json::to_vec(&Answers { is_sum: table.is_sum, options }).ok()
}

/// Defines rules by a copy of their answers, or adds to such rules. A program's own function is left as it is.
pub(super) fn receive(name: &str, copy: &[u8]) -> Result<()> {
    type ByPiles = HashMap<Vec<u64>, Vec<Vec<u64>>>;
    static RECEIVED: Mutex<BTreeMap<String, ByPiles>> = Mutex::new(BTreeMap::new());
    let is_defined = named(name).is_ok();
    if is_defined && !locked(&RECEIVED).contains_key(name) {
        return Ok(());
    }
    let Answers { is_sum, options } =
        serde_json::from_slice(copy).map_err(|cause| bad_input!("it is damaged: {cause}"))?;
    locked(&RECEIVED).entry(name.to_owned()).or_default().extend(options);
    let own_name = name.to_owned();
    let look_up = move |piles: &[u64]| {
        let options = locked(&RECEIVED).get(&own_name).and_then(|answers| answers.get(piles).cloned());
        options.ok_or_else(|| {
            bad_input!(
                "their stored copy covers only the boards that they were used on; for others, define them"
            )
        })
    };
    if is_defined { Ok(()) } else { define(name, is_sum, Box::new(look_up)).map(drop) }
}

fn named(name: &str) -> Result<Named> {
    locked(&DEFINED).get(name).cloned().ok_or_else(|| {
        bad_input!("these are a program's own rules, which no file holds; use them from Rust or Python, after defining them there")
    })
}

impl Ruleset for Tabulated {
    fn traits(&self) -> Traits {
        Traits { piles: PileKind::Label, is_sum: self.is_sum, can_split: true, reaches_all_below: false }
    }

    fn move_count(&self, position: &Position) -> u128 {
        self.keys(position.piles()).map(|key| self.node(key).options.len() as u128).sum()
    }

    fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        self.moves(position).get(usize::try_from(number).ok()?).copied()
    }

    fn moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        for key in self.keys(position.piles()) {
            moves.extend(
                self.node(key).options.iter().map(|&option| self.lists.move_to(key[0], option, self.is_sum)),
            );
        }
        moves
    }

    fn most_moves(&self, start: &Position) -> u128 {
        let most = self.reached(start, usize::MAX).iter().map(|part| self.move_count(part)).max();
        // Each component that has a move adds to the length of the longest game.
        most.unwrap_or(0) * if self.is_sum { self.size(start) } else { 1 }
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
        if self.is_sum {
            let parts = Position::new(&[action.size()]).after(action);
            let places = (0..piles.len()).filter(move |&pile| piles[pile] == action.size());
            return Box::new(places.map(move |pile| {
                placed(pile, spliced(piles, pile, parts.piles()), format!("in pile {pile}"))
            }));
        }
        let result = keeping_places(piles, Position::new(piles).after(action).piles());
        let pile = piles.iter().zip(&result).position(|(before, after)| before != after).unwrap_or(0);
        Box::new(std::iter::once(placed(pile, result, format!("from {}", text::list(piles)))))
    }

    fn size(&self, position: &Position) -> u128 {
        self.height(position.piles()).into()
    }

    fn admit(&self, piles: &[u64]) -> Result<()> {
        self.explore(Position::new(piles).piles())
    }

    /// Two functions cannot be compared, so these rules equal only themselves.
    fn identity(&self) -> Option<String> {
        Some(self.lists.owner().to_string())
    }

    fn checksum(&self, start: &Position) -> Option<String> {
        let of_node = |key: &Position| {
            let options =
                Vec::from_iter(self.node(key.piles()).options.iter().map(|&option| self.lists.get(option)));
            files::checksum(&format!("{:?}{options:?}", key.piles()))
        };
        let nodes = String::from_iter(self.reached(start, usize::MAX).iter().map(of_node));
        Some(files::checksum(&(if self.is_sum { "Component" } else { "Position" }.to_owned() + &nodes)))
    }

    fn slot_count(&self, pile: u64, _: &[u64]) -> usize {
        if self.is_sum { self.move_count(&Position::new(&[pile])) as usize } else { EQUAL_PILE_RANKS }
    }

    /// Unless the game is a sum, a move's logit is the sum of one for each pile that it leaves, and one for leaving none.
    fn list_slots(&self, position: &Position, PolicySlots { slots, members, ends }: &mut PolicySlots) {
        if self.is_sum {
            let of_pile = |pile| (0..self.slot_count(pile, &[])).map(move |slot| (pile, slot));
            return slots.extend(position.sizes().flat_map(of_pile));
        }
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
