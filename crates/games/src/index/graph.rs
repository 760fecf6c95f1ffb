//! Every move of a small board, stored so that making one is a single lookup.

use std::sync::OnceLock;

/// A position's place in dictionary order, piles largest first. Under a program's own rules, the length of its longest
/// game comes before that. Every move leads to a smaller one.
pub type Id = u32;

pub struct Graph {
    spans: Vec<Span>,
    children: Vec<Id>,
    most_moves: usize,
    links: OnceLock<Option<Links>>,
}

/// Where one position's moves lie in `children`.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    count: u32,
}

impl Graph {
    /// A graph is built only while its moves fit in 64 MiB.
    pub(crate) const MAX_MOVES: usize = 1 << 24;

    pub(crate) fn build(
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
        let spans = Vec::from_iter((0..positions as Id).map(span));
        let most_moves = spans.iter().map(|span| span.count as usize).max().unwrap_or(0);
        Self { spans, children, most_moves, links: OnceLock::new() }
    }

    /// Of any one position.
    pub fn most_moves(&self) -> usize {
        self.most_moves
    }

    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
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

/// The same moves, laid out for random playouts so that each move costs one lookup and not two. A move stores where
/// the next position's moves lie, in place of that position's id.
pub struct Links(Vec<Link>);

/// A [`Span`] in one word, with its count in the low byte. Only finished positions can have the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link(u32);

impl Graph {
    /// Its links and that of position `id`, unless a position has too many moves. They are built on first use.
    pub fn links(&self, id: Id) -> Option<(&Links, Link)> {
        let link = |id: Id| {
            let Span { first, count } = self.spans[id as usize];
            Link(first << 8 | count)
        };
        let links = self.links.get_or_init(|| {
            let fits = self.spans.iter().all(|span| span.first < 1 << 24 && span.count < 1 << 8);
            fits.then(|| Links(self.children.iter().copied().map(link).collect()))
        });
        Some((links.as_ref()?, link(id)))
    }
}

impl Link {
    #[inline]
    pub fn count(self) -> usize {
        (self.0 & 0xFF) as usize
    }
}

impl Links {
    #[inline]
    pub fn child(&self, link: Link, number: usize) -> Link {
        self.0[(link.0 >> 8) as usize + number]
    }
}
