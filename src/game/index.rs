//! The positions that a board can reach, numbered from 0 with no gaps.

use super::ranking::{MoveBuffer, Ranking};
use super::{Census, Game, Graph, Position};
use crate::error::{Result, bad_input};
use crate::text;

/// A position's place in dictionary order, piles largest first. Every move leads to a smaller one.
pub(crate) type Id = u32;

pub(crate) struct Index {
    len: usize,
    ranking: Ranking,
    graph: Option<Graph>,
}

impl Index {
    pub(super) fn build(game: &Game) -> Result<Self> {
        let size = game.size();
        let census = Census::take(&game.start()).filter(|_| size.positions <= f64::from(Id::MAX));
        let census = census.ok_or_else(|| {
            bad_input!(
                "{game} is too large to index: the limits are {} positions and 4 million sticks; use smaller piles",
                text::count(Id::MAX.into())
            )
        })?;
        let (len, ranking) = (size.positions as usize, Ranking::new(&census));
        let mut buffer = MoveBuffer::default();
        let build = || {
            Graph::build(len, size.moves as usize, |id, all| all.extend(ranking.children(id, &mut buffer)))
        };
        Ok(Self { len, graph: size.fits_graph().then(build), ranking })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.len as Id
    }

    pub fn start(&self) -> Id {
        self.len as Id - 1
    }

    /// None if the board cannot reach `position`.
    pub fn id(&self, position: &Position) -> Option<Id> {
        self.ranking.rank(position)
    }

    pub fn position(&self, id: Id) -> Position {
        self.ranking.position(id)
    }

    pub fn is_over(&self, id: Id) -> bool {
        self.graph.as_ref().map_or(id == 0, |graph| graph.count(id) == 0)
    }

    /// What each move leads to, in move order. `buffer` is used only on boards without a graph.
    #[inline]
    pub fn children<'a>(&'a self, id: Id, buffer: &'a mut MoveBuffer) -> &'a [Id] {
        match &self.graph {
            Some(graph) => graph.children_of(id),
            None => self.ranking.children(id, buffer),
        }
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }
}
