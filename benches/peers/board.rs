//! What the peers' searches need of a position.

pub trait Board: Copy + Send + Sync + 'static {
    type Move: Copy + Eq + Send + Sync;

    /// In our notation.
    fn text(self) -> String;
    fn is_over(self) -> bool;
    fn push_moves(self, moves: &mut Vec<Self::Move>);
    /// No fewer than there are moves, so that a list of them is allocated once.
    fn most_moves(self) -> usize;
    fn make(&mut self, action: Self::Move);
    /// From 32 random bits, with no list.
    fn make_random_move(&mut self, bits: u32);
}

/// For the `minimax` crate's transposition table.
pub trait Solvable: Board {
    fn key(self) -> u64;

    /// In the order that suits alpha-beta best.
    fn push_ordered_moves(self, moves: &mut Vec<Self::Move>) {
        self.push_moves(moves);
    }
}

/// A number below `count`, from 32 random bits.
#[inline(always)]
pub fn below(bits: u32, count: u32) -> u32 {
    ((u64::from(bits) * u64::from(count)) >> 32) as u32
}

pub fn listed(piles: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(piles.into_iter().map(|pile| pile.to_string())).join(",")
}
