//! [`Rules`]: any game behind one cheap handle, with the heap games' moves inlined.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::iter::Either;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::description::{Description, Named};
use super::encoding::Encoding;
use super::heaps::{self, Heaps};
use super::notation::Notation;
use super::ruleset::{Definition, PileKind, Ruleset, Traits};
use super::sum::Sum;
use super::texts::Texts;
use crate::action::Move;
use crate::compact::{CompactSearch, RandomGame};
use crate::error::{Result, require};
use crate::limits::{MAX_LISTED_MOVES, MAX_PILES};
use crate::playout::Playout;
use crate::position::{Context, Position};
use crate::rng::Rng;
use crate::small_sums::{Nibbles, NimMoves, SIZES, SmallMoves, SmallSum, TinyNim};

/// What a move may do. Parse one from a name that `--rules` takes, such as `"nim"`, `"subtract:1,3,4"` or `"chomp"`,
/// or make your own with [`Rules::custom`]. Heap games with the same moves are equal, whatever their names.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rules(Arc<Shared>);

struct Shared {
    /// A copy of the ruleset if it is a heap game's, so that their moves need no call through a pointer.
    heaps: Option<Heaps>,
    /// For its playouts, once there has been one.
    small_moves: OnceLock<SmallMoves>,
    traits: Traits,
    ruleset: Arc<dyn Definition>,
    name: String,
    identity: String,
    description: &'static Description,
}

impl Rules {
    /// Take any number of sticks from one pile.
    pub fn nim() -> Self {
        Self::new(&heaps::GAMES[0], ("nim".into(), Arc::new(Heaps::Nim)))
    }

    pub(super) fn new(description: &'static Description, (name, ruleset): Named) -> Self {
        let heaps = (&*ruleset as &dyn Any).downcast_ref().cloned();
        let identity = ruleset.identity().unwrap_or_else(|| name.clone());
        Self(Arc::new(Shared {
            heaps,
            small_moves: OnceLock::new(),
            traits: ruleset.traits(),
            ruleset,
            name,
            identity,
            description,
        }))
    }

    #[doc(hidden)]
    pub fn ruleset(&self) -> &dyn Ruleset {
        &*self.0.ruleset
    }

    #[doc(hidden)]
    pub fn notation(&self) -> &dyn Notation {
        &*self.0.ruleset
    }

    #[doc(hidden)]
    pub fn encoding(&self) -> &dyn Encoding {
        &*self.0.ruleset
    }

    /// The games of a sum, or else this one.
    pub(super) fn summands(&self) -> Vec<Self> {
        let sum = self.texts().and_then(Texts::downcast::<Sum>);
        sum.map_or_else(|| vec![self.clone()], |sum| sum.0.iter().map(|(_, rules)| rules.clone()).collect())
    }

    pub(super) fn named(&self) -> Named {
        (self.0.name.clone(), Arc::clone(&self.0.ruleset))
    }

    #[doc(hidden)]
    pub fn description(&self) -> &'static Description {
        self.0.description
    }

    /// The game itself, for the solver to choose a solution by. No other code may ask which game it has.
    #[doc(hidden)]
    pub fn downcast<T: Ruleset>(&self) -> Option<&T> {
        (self.ruleset() as &dyn Any).downcast_ref()
    }

    /// Set if its components are texts.
    #[doc(hidden)]
    pub fn texts(&self) -> Option<&Texts> {
        self.downcast()
    }

    /// The name that a config, a brain or a plan has for them.
    #[doc(hidden)]
    pub fn stored_name(&self) -> String {
        self.texts().and_then(|texts| texts.rules().stored_name()).unwrap_or_else(|| self.to_string())
    }

    /// Set if each move takes from, or splits, one pile of sticks.
    #[inline]
    #[doc(hidden)]
    pub fn heaps(&self) -> Option<&Heaps> {
        self.0.heaps.as_ref()
    }

    /// The same for a `feature` that needs a heap game.
    #[doc(hidden)]
    pub fn require_heaps(&self, feature: &str) -> Result<&Heaps> {
        require!(
            self.is_heap_game(),
            "{feature} does not apply to {self}: it needs a game in which each move is made in one pile of sticks, \
             such as nim or kayles"
        );
        Ok(self.heaps().expect("it was just checked"))
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_nim(&self) -> bool {
        matches!(self.heaps(), Some(Heaps::Nim))
    }

    #[doc(hidden)]
    pub fn is_sum(&self) -> bool {
        self.0.traits.is_sum
    }

    #[doc(hidden)]
    pub fn piles_are_sizes(&self) -> bool {
        self.0.traits.piles == PileKind::Size
    }

    /// Whether each move takes from, or splits, one pile of sticks.
    pub fn is_heap_game(&self) -> bool {
        self.heaps().is_some()
    }

    /// Whether its positions are texts, as in Sprouts. Its piles are then hashes, which mean something only while a
    /// game that gave them out exists.
    pub fn is_textual(&self) -> bool {
        self.0.traits.piles == PileKind::Text
    }

    #[doc(hidden)]
    pub fn can_split(&self) -> bool {
        self.0.traits.can_split
    }

    #[inline]
    #[doc(hidden)]
    pub fn reaches_all_below(&self) -> bool {
        self.0.traits.reaches_all_below
    }

    /// The board that a text means.
    #[doc(hidden)]
    pub fn read(&self, typed: &str) -> Result<Vec<u64>> {
        self.notation().read(typed, MAX_PILES)
    }

    #[doc(hidden)]
    pub fn default_board(&self) -> Result<Vec<u64>> {
        self.read(self.notation().board().as_deref().unwrap_or(self.description().board))
    }

    /// The text that [`Rules::read`] reads back.
    #[doc(hidden)]
    pub fn text(&self, piles: &[u64]) -> String {
        match self.notation().text(piles) {
            text if text.is_empty() => self.notation().text(&[0]),
            text => text,
        }
    }

    /// The text for a sentence or a table, in which a list of numbers has brackets.
    #[doc(hidden)]
    pub fn shown(&self, piles: &[u64]) -> String {
        self.shown_text(&self.notation().text(piles))
    }

    #[doc(hidden)]
    pub fn shown_text(&self, text: &str) -> String {
        let is_list = !self.is_textual() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
        if is_list { format!("[{text}]") } else { text.to_owned() }
    }

    #[doc(hidden)]
    pub fn shown_position(&self, position: &Position) -> String {
        self.shown(&self.written(position))
    }

    /// The board that a config's value means.
    #[doc(hidden)]
    pub fn read_setting(&self, value: &Value) -> Result<Vec<u64>> {
        let is_list_of_lists = value.as_array().is_some_and(|items| items.iter().any(Value::is_array));
        require!(!is_list_of_lists, "this is a list of boards; give one, such as [1, 3, 5, 7]");
        match value {
            Value::String(typed) if typed.is_empty() && self.is_textual() => self.default_board(),
            Value::String(typed) => self.read(typed),
            _ => Vec::deserialize(value).or_else(|_| match Vec::<String>::deserialize(value) {
                Ok(parts) => self.read(&parts.join("+")),
                Err(_) => self.read(&value.to_string()),
            }),
        }
    }

    /// A board as a config holds it.
    #[doc(hidden)]
    pub fn setting(&self, piles: &[u64]) -> Value {
        if self.is_textual() { json!(self.text(piles)) } else { json!(piles) }
    }

    #[doc(hidden)]
    pub fn position_of(&self, piles: &[u64]) -> Position {
        self.notation().position_of(piles)
    }

    /// A board as results give it in numbers. A game of texts has none, since its piles are hashes.
    #[doc(hidden)]
    pub fn numbers(&self, piles: &[u64]) -> Vec<u64> {
        if self.is_textual() { Vec::new() } else { piles.to_vec() }
    }

    /// The same position, knowing this game if it was made from bare piles.
    #[doc(hidden)]
    pub fn adopt(&self, position: Position) -> Position {
        let is_bare = matches!(position.context, Context::None) && !self.is_heap_game();
        if is_bare { self.position_of(position.piles()) } else { position }
    }

    #[doc(hidden)]
    pub fn written(&self, position: &Position) -> Vec<u64> {
        self.notation().written(position)
    }

    #[doc(hidden)]
    pub fn size(&self, position: &Position) -> u128 {
        self.ruleset().size(position)
    }

    #[doc(hidden)]
    pub fn level(&self, position: &Position) -> u128 {
        self.ruleset().level(position)
    }

    pub(crate) fn is_legal(&self, position: &Position, action: Move) -> bool {
        self.ruleset().is_legal(position, action)
    }

    #[inline]
    #[doc(hidden)]
    pub fn move_count(&self, position: &Position) -> u128 {
        match self.heaps() {
            Some(heaps) => heaps.move_count(position),
            None => self.ruleset().move_count(position),
        }
    }

    /// One of [`Rules::moves`] by its number, without listing the others.
    #[inline]
    #[doc(hidden)]
    pub fn nth_move(&self, position: &Position, number: u128) -> Option<Move> {
        match self.heaps() {
            Some(heaps) => heaps.nth_move(position, number),
            None => self.ruleset().nth_move(position, number),
        }
    }

    /// The moves in the order that `Game::moves` documents.
    #[inline]
    #[doc(hidden)]
    pub fn moves<'a>(&'a self, position: &'a Position) -> impl DoubleEndedIterator<Item = Move> + 'a {
        match self.heaps() {
            Some(heaps) => Either::Left(position.sizes().flat_map(|size| heaps.pile_moves(size, size))),
            None => Either::Right(self.other_moves(position)),
        }
    }

    fn other_moves<'a>(&'a self, position: &'a Position) -> Box<dyn DoubleEndedIterator<Item = Move> + 'a> {
        match self.move_count(position) {
            count if count > MAX_LISTED_MOVES.into() && self.piles_are_sizes() => {
                Box::new((0..count).filter_map(move |number| self.nth_move(position, number)))
            }
            _ => Box::new(self.ruleset().moves(position).into_iter()),
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_over(&self, position: &Position) -> bool {
        // A component with no move is no part of a position of texts.
        if self.reaches_all_below() || self.is_textual() {
            position.piles().is_empty()
        } else {
            self.move_count(position) == 0
        }
    }

    /// Plays random moves until the game ends, or `horizon` of them have been made.
    #[inline]
    #[doc(hidden)]
    pub fn play_out(&self, mut position: Position, horizon: u64, rng: &mut Rng) -> Playout {
        let Some(heaps) = self.heaps() else { return self.ruleset().play_out(position, horizon, rng) };
        let mut moves = 0;
        loop {
            if let Some(rest) = self.search_small_piles(&position, RandomGame(horizon - moves, rng)) {
                return Playout { moves: moves + rest.moves, ..rest };
            }
            let count = heaps.move_count(&position) as usize;
            if count == 0 || moves == horizon {
                return Playout { moves, is_finished: count == 0 };
            }
            position
                .make(heaps.nth_move(&position, rng.below(count) as u128).expect("a number below the count"));
            moves += 1;
        }
    }

    /// Runs a search on a compact state with the same moves, in the same order. None unless the piles are small heaps.
    #[inline]
    #[doc(hidden)]
    pub fn search_small_piles<W: CompactSearch>(&self, position: &Position, search: W) -> Option<W::Output> {
        let largest = position.piles().first().copied().unwrap_or(0);
        let heaps = self.heaps().filter(|_| largest < SIZES as u64)?;
        let piles = position.piles().iter().map(|&pile| pile as usize);
        Some(match (heaps, Nibbles::of(position.piles())) {
            (Heaps::Nim, Some(tiny)) => search.run(&TinyNim, tiny),
            (Heaps::Nim, None) => search.run(&SmallSum(&NimMoves), SmallSum(&NimMoves).state(piles)),
            _ => {
                let list = || SmallMoves::new(|size| heaps.pile_moves(size, size).map(Move::both_parts));
                let space = SmallSum(self.0.small_moves.get_or_init(list));
                search.run(&space, space.state(piles))
            }
        })
    }

    /// The game lasts at least this many more moves. In a heap game, each pile that has a move needs one.
    #[inline]
    #[doc(hidden)]
    pub fn fewest_moves_left(&self, position: &Position) -> usize {
        let Some(heaps) = self.heaps() else { return usize::from(!self.is_over(position)) };
        position.piles().iter().filter(|&&size| heaps.ranges(size).any(|range| range.len() > 0)).count()
    }

    /// Where piles are not sizes, the piles that `start` reaches, rising. It stops soon after it has found `most`.
    #[doc(hidden)]
    pub fn piles_reached(&self, start: &Position, most: usize) -> Option<Vec<u64>> {
        let most = if self.is_sum() { most } else { usize::MAX };
        let reached = (!self.piles_are_sizes()).then(|| self.ruleset().reached(start, most))?;
        let mut piles = Vec::from_iter(reached.iter().flat_map(|part| self.written(part)));
        piles.sort_unstable();
        piles.dedup();
        Some(piles)
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.identity == other.0.identity
    }
}

impl Eq for Rules {}

impl fmt::Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.name)
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Rules({self})")
    }
}

impl From<Rules> for String {
    fn from(value: Rules) -> Self {
        value.to_string()
    }
}
