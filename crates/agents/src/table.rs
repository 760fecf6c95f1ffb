//! The learned values of one board, in one dense array, and beside them its proofs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::proofs::Proofs;
use crate::top_moves::TopMoves;
use crate::values::{OwnScorer, ValueFunction};
use games::agent::decision::maximum;
use games::error::{Result, require};
use games::{Game, Id, MoveBuffer, Position};
use games::{simd, text};

/// What the table keeps a value for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TableLayout {
    /// Each position, for the player who just moved there.
    Afterstate,
    /// Each move of each position.
    StateAction,
}

/// An entry's place in the table.
pub type Entry = u32;

/// An entry that was never updated. It computes as 0, so telling it apart costs no memory or time.
pub(crate) const UNSEEN: f32 = -0.0;

#[inline]
fn is_seen(value: f32) -> bool {
    value.to_bits() != UNSEEN.to_bits()
}

#[derive(Clone)]
pub struct Table {
    game: Game,
    layout: TableLayout,
    values: Vec<f32>,
    /// For the state-action layout, where each position's entries start, and then where they all end.
    firsts: Vec<Entry>,
    /// Present if it keeps proofs. The values of a proved position are then 1 or -1, and final.
    pub proofs: Option<Proofs>,
    seen: u64,
    version: u64,
}

impl Table {
    pub fn entries_needed(game: &Game, layout: TableLayout) -> f64 {
        if layout == TableLayout::Afterstate { game.size().positions } else { game.size().moves }
    }

    pub fn bytes_needed(game: &Game, layout: TableLayout) -> f64 {
        let firsts = if layout == TableLayout::Afterstate { 0.0 } else { game.size().positions };
        4.0 * (Self::entries_needed(game, layout) + firsts)
    }

    /// An empty vector with room for the board's values.
    pub fn allocate(game: &Game, layout: TableLayout) -> Result<Vec<f32>> {
        let entries = Self::entries_needed(game, layout);
        require!(
            entries <= f64::from(Entry::MAX),
            "the table for {game} needs {} entries, and the limit is {}; use fewer or smaller piles",
            text::big_count(entries),
            text::count(Entry::MAX.into())
        );
        let mut values = Vec::new();
        require!(
            values.try_reserve_exact(entries as usize).is_ok(),
            "the table for {game} needs {}, which is more memory than this machine gives; use fewer or smaller piles",
            text::bytes(Self::bytes_needed(game, layout))
        );
        Ok(values)
    }

    pub fn untrained(game: &Game, layout: TableLayout) -> Result<Self> {
        let mut values = Self::allocate(game, layout)?;
        values.resize(Self::entries_needed(game, layout) as usize, UNSEEN);
        Self::from_values(game, layout, values)
    }

    /// `values` must have [`Table::entries_needed`] entries.
    pub fn from_values(game: &Game, layout: TableLayout, values: Vec<f32>) -> Result<Self> {
        let index = game.index()?;
        let mut firsts = Vec::new();
        if layout == TableLayout::StateAction {
            let mut buffer = MoveBuffer::default();
            firsts.reserve_exact(index.len() + 1);
            firsts.push(0);
            for id in index.ids() {
                firsts.push(firsts[id as usize] + index.children(id, &mut buffer).len() as Entry);
            }
        }
        let seen = values.iter().filter(|&&value| is_seen(value)).count() as u64;
        Ok(Self { game: game.clone(), layout, values, firsts, proofs: None, seen, version: 0 })
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// How many entries have been updated.
    pub fn seen(&self) -> u64 {
        self.seen
    }

    #[inline]
    pub fn get(&self, entry: Entry) -> f32 {
        self.values[entry as usize]
    }

    #[inline]
    pub fn set(&mut self, entry: Entry, value: f32) {
        let old = std::mem::replace(&mut self.values[entry as usize], value);
        self.seen = self.seen + u64::from(is_seen(value)) - u64::from(is_seen(old));
        self.version += 1;
    }

    /// Replaces each entry in turn by `new_value` of its old one.
    #[inline]
    pub fn update<T>(
        &mut self,
        updates: &[T],
        entry: impl Fn(&T) -> Entry,
        new_value: impl Fn(&T, f32) -> f32,
    ) {
        let (values, mut seen) = (self.values.as_mut_slice(), self.seen);
        for update in updates {
            let value = &mut values[entry(update) as usize];
            seen += u64::from(!is_seen(*value));
            // Adding 0 turns -0 into 0, so an updated entry never looks unseen.
            *value = new_value(update, *value) + 0.0;
        }
        (self.seen, self.version) = (seen, self.version + updates.len() as u64);
    }

    /// The entry of move `number` of position `id`, which leads to `child`.
    #[inline]
    pub fn move_entry(&self, id: Id, number: usize, child: Id) -> Entry {
        if self.layout == TableLayout::Afterstate {
            child
        } else {
            self.firsts[id as usize] + number as Entry
        }
    }

    /// The entry for arriving at `id` by any move, if the layout has one.
    #[inline]
    pub fn arrival_entry(&self, id: Id) -> Option<Entry> {
        (self.layout == TableLayout::Afterstate).then_some(id)
    }

    /// The entries of the moves of `id`, in a state-action table.
    pub fn move_entries(&self, id: Id) -> std::ops::Range<Entry> {
        self.firsts[id as usize]..self.firsts[id as usize + 1]
    }

    /// The position that an entry belongs to: the one arrived at, or in a state-action table the one moved from.
    pub fn position_of(&self, entry: Entry) -> Id {
        match self.layout {
            TableLayout::Afterstate => entry,
            TableLayout::StateAction => self.firsts.partition_point(|&first| first <= entry) as Id - 1,
        }
    }

    #[inline]
    fn row(&self, id: Id) -> &[f32] {
        &self.values[self.firsts[id as usize] as usize..self.firsts[id as usize + 1] as usize]
    }

    /// Replaces `scores` by the value of each move of `id`, whose results are `children`.
    #[inline]
    pub fn read_moves(&self, id: Id, children: &[Id], scores: &mut Vec<f32>) {
        scores.clear();
        match self.layout {
            TableLayout::Afterstate => scores.extend(children.iter().map(|&child| self.get(child))),
            TableLayout::StateAction => scores.extend_from_slice(self.row(id)),
        }
    }

    /// The same values, for a caller that needs only the best of them.
    #[inline(always)]
    pub fn find_top_moves(&self, id: Id, children: &[Id], top: &mut TopMoves) {
        match self.layout {
            TableLayout::Afterstate => top.find_at(&self.values, children),
            TableLayout::StateAction => {
                top.find_in(&self.values[self.firsts[id as usize] as usize..], children.len())
            }
        }
    }

    /// What an unfinished position is worth to its mover.
    pub fn value(&self, id: Id) -> f32 {
        match self.layout {
            TableLayout::Afterstate => -self.get(id),
            // Under other rules than the table's, a position without moves here may have some.
            TableLayout::StateAction if self.row(id).is_empty() => 0.0,
            TableLayout::StateAction => maximum(self.row(id)),
        }
    }

    /// The entry of the move between two positions, if the board has such a move.
    pub fn entry_between(&self, from: &Position, to: &Position) -> Option<Entry> {
        let (index, mut buffer) = (self.index(), MoveBuffer::default());
        let (from, to) = (index.id(from)?, index.id(to)?);
        Some(self.move_entry(
            from,
            index.children(from, &mut buffer).iter().position(|&child| child == to)?,
            to,
        ))
    }

    /// Sets each entry to `value(from, to)`, where `from` is none for an entry that any move may lead to.
    fn set_all(&mut self, value: impl Fn(Option<&Position>, &Position) -> f32) {
        let (game, mut buffer) = (self.game.clone(), MoveBuffer::default());
        let index = game.built_index();
        for id in index.ids() {
            let position = index.position(id);
            if let Some(entry) = self.arrival_entry(id) {
                self.set(entry, value(None, &position));
                continue;
            }
            for (number, &child) in index.children(id, &mut buffer).iter().enumerate() {
                self.set(self.move_entry(id, number, child), value(Some(&position), &index.position(child)));
            }
        }
    }

    /// Fills the table from what each unfinished position is worth to its mover.
    pub fn fill(&mut self, worth: impl Fn(&Position) -> f32) {
        let game = self.game.clone();
        self.set_all(|_, to| 0.0 - if game.is_over(to) { game.play().end_value() as f32 } else { worth(to) });
    }

    /// Takes over what `other` has learned of the positions that the two boards share.
    pub fn inherit(&mut self, other: &Self) {
        let index = other.index();
        let of_arrival = |to: Id| match other.arrival_entry(to) {
            Some(entry) => Some(other.get(entry)),
            None if index.is_over(to) => Some(-other.game.play().end_value() as f32),
            None => other.knows(to).then(|| 0.0 - other.value(to)),
        };
        self.set_all(|from, to| {
            let known = from
                .and_then(|from| other.entry_between(from, to))
                .map(|entry| other.get(entry))
                .or_else(|| of_arrival(index.id(to)?));
            known.unwrap_or(UNSEEN)
        });
    }

    /// Whether anything was ever learned about position `id`.
    fn knows(&self, id: Id) -> bool {
        match self.layout {
            TableLayout::Afterstate => is_seen(self.get(id)),
            TableLayout::StateAction => self.row(id).iter().any(|&value| is_seen(value)),
        }
    }
}

impl ValueFunction for Table {
    fn name(&self) -> &'static str {
        "q"
    }

    fn game(&self) -> &Game {
        &self.game
    }

    /// The value of each move of a position on any board: 0 where the table has none.
    fn scores(&self, game: &Game, position: &Position) -> Vec<f32> {
        let (index, mut scores) = (self.index(), Vec::new());
        if let Some(id) = index.id(position).filter(|_| game.rules() == self.game.rules()) {
            self.read_moves(id, index.children(id, &mut MoveBuffer::default()), &mut scores);
        } else {
            let entry = |to: Position| {
                self.arrival_entry(index.id(&to)?).or_else(|| self.entry_between(position, &to))
            };
            let value = |step| entry(position.after(step)).map_or(0.0, |entry| self.get(entry));
            scores.extend(game.rules().moves(position).map(value));
        }
        // Adding 0 turns the unseen marker into a plain 0, which prints without a sign.
        scores.iter_mut().for_each(|score| *score += 0.0);
        scores
    }

    fn own_scorer(&self) -> OwnScorer<'_> {
        Box::new(|id, children, top| {
            simd::widest(
                #[inline(always)]
                || self.find_top_moves(id, children, top),
            )
        })
    }

    fn value_of(&self, position: &Position) -> f32 {
        self.index().id(position).map_or(0.0, |id| self.value(id))
    }

    fn own_value(&self, id: Id) -> f32 {
        self.value(id)
    }

    fn afterstate_values(&self) -> Option<&[f32]> {
        (self.layout == TableLayout::Afterstate).then_some(&self.values)
    }

    #[inline]
    fn proofs(&self) -> Option<&Proofs> {
        self.proofs.as_ref()
    }

    fn version(&self) -> u64 {
        self.version
    }

    fn has_visited(&self, id: Id) -> Option<bool> {
        Some(self.knows(id))
    }
}
