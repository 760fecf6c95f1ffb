//! A position as agents see it: pile sizes, with no pile order.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::action::{Change, Move, Piles, replaced};
use crate::rules::component::Component;
use crate::rules::moore::PlayedMoves;
use crate::text;

/// A multiset of pile sizes: `[3,1]` and `[1,0,3]` are one position.
pub struct Position {
    pub(super) piles: Piles,
    pub(super) context: Context,
}

/// What a position holds of its game, where a move is only a number that the game must look up.
#[derive(Clone, Default)]
pub(super) enum Context {
    #[default]
    None,
    /// In the order of the piles. Each can list its own options.
    Components(Arc<[Arc<Component>]>),
    PlayedMoves(Arc<PlayedMoves>),
}

impl Position {
    /// The position that these piles make, in any order. In a game of texts or of your own rules, take positions from
    /// `Game::start` and `Position::after`, which know that game.
    pub fn new(piles: &[u64]) -> Self {
        Self::sorted(piles.into(), Context::None)
    }

    pub(super) fn sorted(mut piles: Piles, context: Context) -> Self {
        piles.sort_unstable_by(|a, b| b.cmp(a));
        piles.truncate(piles.partition_point(|&pile| pile > 0));
        Self { piles, context }
    }

    pub(super) fn of_components(components: impl Iterator<Item = Arc<Component>>) -> Self {
        let mut components = Vec::from_iter(components);
        components.sort_unstable_by(|a, b| b.piles().cmp(a.piles()));
        let piles = components.iter().flat_map(|component| component.piles()).copied().collect();
        Self { piles, context: Context::Components(components.into()) }
    }

    /// In a game of texts, there is one for each pile. Other built-in games have none.
    #[doc(hidden)]
    pub fn components(&self) -> &[Arc<Component>] {
        if let Context::Components(components) = &self.context { components } else { &[] }
    }

    /// Each different component once.
    #[doc(hidden)]
    pub fn distinct_components(&self) -> impl Iterator<Item = &Arc<Component>> {
        self.components().chunk_by(|a, b| a.id == b.id).map(|equal| &equal[0])
    }

    /// The texts of its components.
    #[doc(hidden)]
    pub fn texts(&self) -> Vec<&str> {
        self.components().iter().map(|component| &*component.text).collect()
    }

    /// The piles that are not empty, largest first.
    #[inline]
    pub fn piles(&self) -> &[u64] {
        &self.piles
    }

    /// The position that a move leaves.
    ///
    /// # Panics
    /// If the move belongs to another position.
    #[inline]
    #[must_use]
    pub fn after(&self, action: Move) -> Self {
        match action.change {
            Change::Parts { .. } => self.replacing(action.size(), action.parts()),
            _ => self.after_other(action),
        }
    }

    fn after_other(&self, action: Move) -> Self {
        let piles = match action.change {
            Change::Parts { smaller, larger } => replaced(&self.piles, action.size(), &[smaller, larger]),
            Change::Relabel(label) => replaced(&self.piles, action.size(), &[label]),
            Change::Pair(piles) => Piles::from_slice(&piles),
            Change::Cap { place, size } => {
                let mut piles = Piles::from_slice(&self.piles);
                piles[place as usize..].iter_mut().for_each(|pile| *pile = size.min(*pile));
                piles
            }
            Change::Lower(lowering) => lowering.lefts(self).expect("a move of this position"),
            Change::Option(number) => {
                let all = self.components();
                let place = all.iter().position(|component| component.piles()[0] == action.size());
                let place = place.expect("a move of this position");
                let options = all[place].options();
                let left = all[..place].iter().chain(&options[number as usize]).chain(&all[place + 1..]);
                return Self::of_components(left.cloned());
            }
        };
        Self::sorted(piles, self.context.clone())
    }

    #[inline]
    fn replacing(&self, size: u64, parts: impl Iterator<Item = u64>) -> Self {
        let mut next = self.clone();
        next.replace(size, parts);
        next
    }

    /// [`Position::after`], in place.
    #[inline]
    pub(super) fn make(&mut self, action: Move) {
        match action.change {
            Change::Parts { .. } => self.replace(action.size(), action.parts()),
            _ => *self = self.after(action),
        }
    }

    #[inline]
    fn replace(&mut self, size: u64, parts: impl Iterator<Item = u64>) {
        let piles = &mut self.piles;
        let slot = piles.iter().rposition(|&pile| pile == size).expect("a move of this position");
        piles.remove(slot);
        for part in parts {
            piles.insert(piles.iter().take_while(|&&pile| pile >= part).count(), part);
        }
    }

    /// Each pile size once, largest first.
    #[inline]
    #[doc(hidden)]
    pub fn sizes(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.piles.chunk_by(|a, b| a == b).map(|equal| equal[0])
    }

    /// Each pile of a sum as a position of its own.
    #[doc(hidden)]
    pub fn summands(&self) -> impl Iterator<Item = Self> + '_ {
        (0..self.piles.len()).map(|place| match self.components().get(place) {
            Some(component) => Self::of_components([Arc::clone(component)].into_iter()),
            None => Self::new(&self.piles[place..=place]),
        })
    }

    /// The piles smallest first, as people write them.
    #[doc(hidden)]
    pub fn ascending(&self) -> Vec<u64> {
        self.piles.iter().rev().copied().collect()
    }

    #[doc(hidden)]
    pub fn sticks(&self) -> u128 {
        self.piles.iter().map(|&pile| u128::from(pile)).sum()
    }
}

impl Clone for Position {
    /// One `memcpy`, where the derived clone would push pile by pile.
    #[inline]
    fn clone(&self) -> Self {
        Self { piles: Piles::from_slice(&self.piles), context: self.context.clone() }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&text::list(&self.ascending()))
    }
}

impl PartialEq for Position {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.piles == other.piles
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.piles.hash(state);
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.piles.cmp(&other.piles)
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Position({:?})", self.piles)
    }
}
