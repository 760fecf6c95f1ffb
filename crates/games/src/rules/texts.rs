//! The definition of a game that is written as [`TextRules`].

use std::any::Any;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::component::{Component, Components, total_size};
use super::description::Named;
use super::encoding::{Encoding, PolicySlots};
use super::notation::{Notation, PartMove, Placement, Placements, spliced};
use super::ruleset::{PileKind, Ruleset, Traits};
use super::text_rules::TextRules;
use crate::action::Move;
use crate::compact::{MostMoves, RandomGame};
use crate::error::{Result, bad_input, require};
use crate::parallel::locked;
use crate::piles::parse_numbers;
use crate::playout::{self, Playout};
use crate::position::Position;
use crate::rng::Rng;
use crate::text;

/// The text of a board with nothing on it.
const NOTHING: &str = "[]";
/// The parts whose moves in words are kept.
const CACHED_PARTS: usize = 64;
pub(crate) const GAMES_FOR_AN_ESTIMATE: usize = 8;

type Worded = Arc<Vec<(Move, PartMove)>>;

pub struct Texts {
    pub components: Components,
    identity: String,
    /// Those whose numbers were given out in a board, where nothing else holds them.
    pinned: Mutex<HashMap<u64, Arc<Component>>>,
    worded: Mutex<HashMap<u64, Worded>>,
}

impl Texts {
    pub(super) fn new(identity: &str, rules: Arc<dyn TextRules>) -> Self {
        let components = Components::new(identity, rules);
        Self { components, identity: identity.to_owned(), pinned: Mutex::default(), worded: Mutex::default() }
    }

    pub fn rules(&self) -> &Arc<dyn TextRules> {
        self.components.rules()
    }

    /// The game itself, for the solver to choose a solution by.
    pub fn downcast<T: TextRules>(&self) -> Option<Arc<T>> {
        (Arc::clone(self.rules()) as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    pub(crate) fn is<T: TextRules>(&self) -> bool {
        (&**self.rules() as &dyn Any).is::<T>()
    }

    /// The parts of a board.
    pub fn texts(&self, piles: &[u64]) -> Vec<String> {
        piles.iter().filter_map(|&pile| Some(self.components.find(pile)?.text.to_string())).collect()
    }

    /// That of its dearest component.
    pub fn move_cost(&self, position: &Position) -> u64 {
        position.texts().into_iter().map(|text| self.rules().move_cost(text)).max().unwrap_or(0)
    }

    /// The most components that it can fall into.
    pub fn most_parts(&self, position: &Position) -> u64 {
        position.texts().into_iter().map(|text| self.rules().most_parts(text)).sum()
    }

    fn pin(&self, component: Arc<Component>) -> u64 {
        locked(&self.pinned).entry(component.id).or_insert(component).id
    }

    fn pin_texts(&self, parts: &[impl AsRef<str>]) -> Vec<u64> {
        parts.iter().map(|part| self.pin(self.components.of_text(part.as_ref()))).collect()
    }

    /// Each move of a part as agents see it, and as people do.
    fn worded(&self, part: u64) -> Worded {
        if let Some(known) = locked(&self.worded).get(&part) {
            return Arc::clone(known);
        }
        let (position, Some(text)) = (self.position_of(&[part]), self.texts(&[part]).pop()) else {
            return Arc::default();
        };
        let mut described = HashMap::<Position, Vec<PartMove>>::default();
        for one in self.rules().moves(&text) {
            let left =
                self.components.position(one.leaves.iter().flat_map(|part| self.rules().components(part)));
            described.entry(left).or_default().push(one);
        }
        let mut worded = Vec::new();
        for action in self.moves(&position) {
            let left = position.after(action);
            let ways = described.get(&left).cloned().unwrap_or_else(|| {
                let words = format!("from {text} to {}", self.text(left.piles()));
                vec![PartMove { verb: "move", words, leaves: self.texts(left.piles()), picks: Vec::new() }]
            });
            worded.extend(ways.into_iter().map(|way| (action, way)));
        }
        let (worded, mut latest) = (Arc::new(worded), locked(&self.worded));
        if latest.len() == CACHED_PARTS {
            latest.clear();
        }
        latest.insert(part, Arc::clone(&worded));
        worded
    }

    /// The moves on a board that `is_wanted` accepts, given the number of their part.
    fn placed<'a>(
        &'a self,
        piles: &'a [u64],
        is_wanted: impl Fn(usize, Move, &PartMove) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = Placement> + 'a {
        (0..piles.len()).flat_map(move |pile| {
            let worded = self.worded(piles[pile]);
            (0..worded.len()).filter_map(move |number| {
                let (action, way) =
                    worded.get(number).filter(|(action, way)| is_wanted(pile, *action, way))?;
                let place = if is_several(piles) { format!(" in part {pile}") } else { String::new() };
                Some(Placement {
                    pile,
                    take: 0,
                    result: spliced(piles, pile, &self.pin_texts(&way.leaves)),
                    action: *action,
                    words: Some((way.verb, way.words.clone() + &place)),
                    picks: way.picks.clone(),
                })
            })
        })
    }
}

/// The rules for a description's `make`.
pub(super) fn named(name: &str, rules: impl TextRules) -> Result<Named> {
    Ok((name.to_owned(), Arc::new(Texts::new(name, Arc::new(rules)))))
}

fn most_moves_on_positions(texts: &Texts, start: &Position) -> u128 {
    let (mut most, mut rng) = (0, Rng::new(0));
    for _ in 0..GAMES_FOR_AN_ESTIMATE {
        let mut position = start.clone();
        while let count @ 1.. = texts.move_count(&position) {
            most = most.max(count);
            position
                .make(texts.nth_move(&position, rng.below_huge(count)).expect("a number below the count"));
        }
    }
    most
}

fn is_several(piles: &[u64]) -> bool {
    piles.iter().filter(|&&pile| pile > 0).count() > 1
}

impl Ruleset for Texts {
    fn traits(&self) -> Traits {
        Traits { piles: PileKind::Text, is_sum: true, can_split: true, reaches_all_below: false }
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

    /// An estimate, since only listing the board would tell.
    fn most_moves(&self, start: &Position) -> u128 {
        let on_texts = || most_moves_on_positions(self, start);
        self.run_compactly(start, MostMoves).map_or_else(on_texts, |most| most as u128)
    }

    fn play_out(&self, position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        let compact = self.run_compactly(&position, RandomGame(horizon, rng));
        compact.unwrap_or_else(|| playout::by_numbers(self, position, horizon, rng))
    }

    fn size(&self, position: &Position) -> u128 {
        total_size(position)
    }

    fn admit(&self, piles: &[u64]) -> Result<()> {
        for &pile in piles.iter().filter(|&&pile| pile > 0) {
            let not_a_part = || bad_input!("this game's positions are not numbers; give one as its text");
            self.pin(self.components.find(pile).ok_or_else(not_a_part)?);
        }
        Ok(())
    }

    fn identity(&self) -> Option<String> {
        Some(self.identity.clone())
    }
}

impl Notation for Texts {
    fn placements<'a>(&'a self, piles: &'a [u64], action: Move) -> Placements<'a> {
        Box::new(self.placed(piles, move |_, own, _| own == action))
    }

    fn board(&self) -> Option<String> {
        self.rules().board()
    }

    fn read(&self, typed: &str, most: usize) -> Result<Vec<u64>> {
        require!(!typed.trim().is_empty(), "the position is empty; a finished one is written {NOTHING}");
        let parts = if typed.trim() == NOTHING { Vec::new() } else { self.rules().read(typed.trim())? };
        require!(parts.len() <= most, "that is too many parts; the limit is {most}");
        Ok(spliced(&[0], 0, &self.pin_texts(&parts)))
    }

    fn text(&self, piles: &[u64]) -> String {
        Some(self.texts(piles).join("+"))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| NOTHING.to_owned())
    }

    fn position_of(&self, piles: &[u64]) -> Position {
        self.components.position(self.texts(piles).iter().flat_map(|part| self.rules().components(part)))
    }

    /// The largest component comes first.
    fn written(&self, position: &Position) -> Vec<u64> {
        let mut parts = position.components().to_vec();
        parts.sort_by(|a, b| (b.size, &a.text).cmp(&(a.size, &b.text)));
        spliced(&[0], 0, &self.pin_texts(&Vec::from_iter(parts.iter().map(|part| &part.text))))
    }

    fn arrange(&self, _: &[u64], position: &Position) -> Vec<u64> {
        self.written(position)
    }

    /// It needs only the numbers of `result`, which may come from another process.
    fn placement_to(&self, piles: &[u64], result: &[u64]) -> Option<Placement> {
        let wanted = &Position::new(result);
        let leaves_it = |pile: usize, _, way: &PartMove| {
            let ids = Vec::from_iter(way.leaves.iter().map(|part| self.components.of_text(part).id));
            Position::new(&spliced(piles, pile, &ids)) == *wanted
        };
        self.placed(piles, leaves_it).next()
    }

    fn typed_move(&self, piles: &[u64], typed: &str) -> Result<Option<Placement>> {
        let is_named = |words: &str| text::fold(words) == text::fold(typed);
        // Without its part, a move is made in the first that has it.
        let names_it = |placed: &Placement, (verb, rest): &(&str, String)| {
            let bare = rest.strip_suffix(&format!(" in part {}", placed.pile)).unwrap_or(rest);
            [rest, bare].iter().any(|rest| is_named(rest) || is_named(&format!("{verb} {rest}")))
        };
        let in_words = self
            .placed(piles, |_, _, _| true)
            .find(|placed| placed.words.as_ref().is_some_and(|words| names_it(placed, words)));
        let numbers = parse_numbers(typed).unwrap_or_default();
        let (part, picks) = numbers.split_at(usize::from(is_several(piles)).min(numbers.len()));
        // The two ends of a move come in either order, and so do the picks after them.
        let unordered = |mut picks: Vec<u64>| {
            let (ends, rest) = picks.split_at_mut_checked(2)?;
            [ends, rest].into_iter().for_each(<[u64]>::sort_unstable);
            Some(picks)
        };
        let picks = &unordered(picks.to_vec());
        let is_picked = |pile: usize, _, way: &PartMove| {
            let is_the_part = part.iter().all(|&part| part == pile as u64);
            is_the_part
                && picks.is_some()
                && unordered(way.picks.iter().map(|&pick| pick.into()).collect()) == *picks
        };
        let placed = in_words.or_else(|| self.placed(piles, is_picked).next());
        require!(
            placed.is_some() || picks.is_none(),
            "those are not the numbers of a move; `moves` lists them"
        );
        Ok(placed)
    }

    fn draw(&self, piles: &[u64]) -> String {
        let mut lines = Vec::new();
        for (number, part) in
            piles.iter().enumerate().filter_map(|(at, &pile)| Some((at, self.components.find(pile)?)))
        {
            lines.extend(is_several(piles).then(|| format!("  part {number}:")));
            lines.extend(self.rules().draw(&part.text).iter().map(|line| format!("    {line}")));
        }
        if lines.is_empty() { "    nothing is left\n".to_owned() } else { lines.join("\n") + "\n" }
    }
}

impl Encoding for Texts {
    fn slot_count(&self, pile: u64, _: &[u64]) -> usize {
        self.components.find(pile).map_or(0, |component| self.components.options(&component).len())
    }

    fn list_slots(&self, position: &Position, listed: &mut PolicySlots) {
        self.components.list_slots(position, listed);
    }
}
