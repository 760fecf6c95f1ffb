//! The positions that a board can reach, numbered from 0 with no gaps.

use super::graph::{Graph, Id};
use super::listing::{Budget, Listing, Watcher};
use super::position_count::{MAX_COUNTED_STICKS, PositionCount, Size};
use super::ranking::{MoveBuffer, Ranking};
use crate::error::Result;
use crate::position::Position;
use crate::rng::Rng;
use crate::rules::handle::Rules;
use crate::text;

pub struct Index {
    size: Size,
    numbering: Numbering,
}

/// On a larger board of a game across piles, the moves are bounded and not counted.
const MAX_POSITIONS_WITH_COUNTED_MOVES: f64 = 1e6;

enum Numbering {
    /// Nim or a game across piles, with a graph if the board is small enough.
    Ranked(Ranking, Option<Graph>),
    Listed(Listing, Graph),
}

impl Index {
    /// The size of a board that reaches all the positions below it, without building anything large.
    pub(crate) fn count(rules: &Rules, start: &Position) -> Size {
        let mut size = Size::of_nim(start);
        if rules.is_nim() {
            return size;
        }
        size.counts_moves = size.exact && size.positions <= MAX_POSITIONS_WITH_COUNTED_MOVES;
        size.moves = match PositionCount::take(start)
            .filter(|_| size.counts_moves)
            .as_ref()
            .map(|counted| Ranking::new(counted, rules))
        {
            Some(ranking) => {
                (0..size.positions as Id).map(|id| rules.move_count(&ranking.position(id)) as f64).sum()
            }
            None => (size.positions * rules.ruleset().most_moves(start).min(u64::MAX.into()) as f64)
                .max(Graph::MAX_MOVES as f64 + 1.0),
        };
        size
    }

    /// If the board is too large to index, the error holds what is known of its size.
    pub(crate) fn list(
        rules: &Rules,
        start: &Position,
        budget: Budget,
        watcher: &Watcher,
    ) -> Result<Self, Size> {
        let (listing, graph) = Listing::explore(rules, start, budget, watcher)?;
        let counts = || (0..graph.len() as Id).map(|id| graph.count(id));
        let (moves, finished) =
            (counts().sum::<usize>() as f64, counts().filter(|&moves| moves == 0).count() as f64);
        let size = Size {
            positions: graph.len() as f64,
            moves,
            finished,
            share_played: 1.0,
            exact: true,
            counts_moves: true,
        };
        Ok(Self { size, numbering: Numbering::Listed(listing, graph) })
    }

    /// The same for a board that reaches all the positions below it, and has been counted.
    pub(crate) fn rank(rules: &Rules, start: &Position, size: Size) -> Result<Self, Size> {
        let counted = PositionCount::take(start).filter(|_| size.positions <= f64::from(Id::MAX));
        let (ranking, mut buffer) = (Ranking::new(&counted.ok_or(size)?, rules), MoveBuffer::default());
        let build = || {
            Graph::build(size.positions as usize, size.moves as usize, |id, all| {
                all.extend_from_slice(ranking.children(id, &mut buffer))
            })
        };
        let graph = size.fits_graph().then(build);
        Ok(Self { size, numbering: Numbering::Ranked(ranking, graph) })
    }

    /// Which limit a board of this size is past. `too_little` is any memory that a listing has been tried with.
    pub(crate) fn limit_passed(rules: &Rules, start: &Position, size: Size, too_little: f64) -> String {
        let sticks = start.sticks();
        match rules.reaches_all_below() {
            true if sticks > MAX_COUNTED_STICKS => format!(
                "it has {} sticks, and the limit is {}",
                text::big_count(sticks as f64),
                text::count(MAX_COUNTED_STICKS as u64)
            ),
            true => format!(
                "it has {}{} positions, and the limit is {}",
                if size.exact { "" } else { "at least " },
                text::big_count(size.positions.max(f64::from(Id::MAX) + 1.0)),
                text::count(Id::MAX.into())
            ),
            false => format!(
                "it has more than {} positions and {} moves, {}",
                text::big_count(size.positions),
                text::big_count(size.moves),
                // The listing of a game of texts is given up for its time.
                match too_little > 0.0 && !rules.is_textual() {
                    true => format!(
                        "and a list of them would pass the memory limit of {}",
                        text::bytes(too_little)
                    ),
                    false => "which is past the limit for listing a board of these rules".to_owned(),
                }
            ),
        }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.size.positions as usize
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.len() as Id
    }

    pub fn start(&self) -> Id {
        self.len() as Id - 1
    }

    /// None if the board cannot reach `position`.
    pub fn id(&self, position: &Position) -> Option<Id> {
        match &self.numbering {
            Numbering::Ranked(ranking, _) => ranking.rank(position),
            Numbering::Listed(listing, _) => listing.id(position),
        }
    }

    pub fn position(&self, id: Id) -> Position {
        match &self.numbering {
            Numbering::Ranked(ranking, _) => ranking.position(id),
            Numbering::Listed(listing, _) => listing.position(id),
        }
    }

    #[inline]
    pub fn is_over(&self, id: Id) -> bool {
        self.graph().map_or(id == 0, |graph| graph.count(id) == 0)
    }

    /// A non-terminal position, each with equal chance. The board must have one.
    #[inline]
    pub fn random_unfinished(&self, rng: &mut Rng) -> Id {
        loop {
            let id = rng.below(self.len()) as Id;
            if !self.is_over(id) {
                return id;
            }
        }
    }

    /// What each move leads to, in move order. `buffer` is used only on boards without a graph.
    #[inline(always)]
    pub fn children<'a>(&'a self, id: Id, buffer: &'a mut MoveBuffer) -> &'a [Id] {
        match &self.numbering {
            Numbering::Ranked(_, Some(graph)) | Numbering::Listed(_, graph) => graph.children_of(id),
            Numbering::Ranked(ranking, None) => ranking.children(id, buffer),
        }
    }

    #[inline]
    pub fn graph(&self) -> Option<&Graph> {
        match &self.numbering {
            Numbering::Ranked(_, graph) => graph.as_ref(),
            Numbering::Listed(_, graph) => Some(graph),
        }
    }
}
