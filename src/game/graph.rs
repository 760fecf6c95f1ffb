//! Every move of a small board, stored so that making one is a single lookup.

use super::Id;

pub(crate) struct Graph {
    spans: Vec<Span>,
    children: Vec<Id>,
}

/// Where one position's moves lie in `children`.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    count: u32,
}

impl Graph {
    /// A graph is built only while its moves fit in 64 MiB.
    pub(super) const MAX_MOVES: usize = 1 << 24;

    pub(super) fn build(
        positions: usize,
        moves: usize,
        mut push_children: impl FnMut(Id, &mut Vec<Id>),
    ) -> Self {
        let mut children = Vec::with_capacity(moves);
        let span = |id| {
            let first = children.len() as u32;
            push_children(id, &mut children);
            Span { first, count: children.len() as u32 - first }
        };
        Self { spans: (0..positions as Id).map(span).collect(), children }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn count(&self, id: Id) -> usize {
        self.spans[id as usize].count as usize
    }

    #[inline]
    pub fn child(&self, id: Id, number: usize) -> Id {
        self.children[self.spans[id as usize].first as usize + number]
    }

    #[inline]
    pub fn children_of(&self, id: Id) -> &[Id] {
        let Span { first, count } = self.spans[id as usize];
        &self.children[first as usize..first as usize + count as usize]
    }
}
