//! The best moves of positions whose values no longer change.
//!
//! On a small board that is all of them, once a whole round has changed nothing. On one with no move graph, it is those
//! that a curriculum has left behind.
//! A curriculum with α = 1 changes the values of its starts, and seldom any below them, while nearly all its moves are
//! made below them. So those positions' best moves are kept, until some round changes a value that is not a start's.

use crate::agents::top_moves::TopMoves;
use crate::game::Id;

/// Of all threads together.
const BYTES: usize = 32 << 20;
const MAX_TIED: usize = 11;

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct BestMoves {
    id: Id,
    era: u32,
    pub value: f32,
    /// The best value among the moves but one of these.
    pub best_other: f32,
    tied: u32,
    children: [Id; MAX_TIED],
}

impl BestMoves {
    /// What they leave, in move order.
    #[inline]
    pub fn children(&self) -> &[Id] {
        &self.children[..self.tied as usize]
    }
}

/// One thread's cache. An era is a stretch of rounds in which it holds, numbered from 1.
#[derive(Clone, Default)]
pub(super) struct Settled(Vec<BestMoves>);

impl Settled {
    pub fn allocate(&mut self, positions: usize) {
        if self.0.is_empty() {
            let most = BYTES / size_of::<BestMoves>() / rayon::current_num_threads();
            self.0.resize(positions.min(most), BestMoves::default());
        }
    }

    #[inline]
    fn place(&self, id: Id) -> usize {
        if (id as usize) < self.0.len() {
            return id as usize;
        }
        // Fibonacci hashing.
        ((u64::from(id.wrapping_mul(0x9E37_79B9)) * self.0.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn get(&self, id: Id, era: u32) -> Option<&BestMoves> {
        Some(&self.0[self.place(id)]).filter(|kept| (kept.id, kept.era) == (id, era))
    }

    #[inline]
    pub fn keep(&mut self, id: Id, era: u32, children: &[Id], top: &TopMoves) {
        if top.tied() <= MAX_TIED {
            let (place, value) = (self.place(id), top.best());
            let kept = &mut self.0[place];
            (kept.id, kept.era, kept.value, kept.best_other, kept.tied) =
                (id, era, value, top.best_other_than(value), 0);
            top.for_each(|number| {
                kept.children[kept.tied as usize] = children[number];
                kept.tied += 1;
            });
        }
    }
}
