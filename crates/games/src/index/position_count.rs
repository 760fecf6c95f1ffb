//! Counts the positions of a Nim board without listing them.
//!
//! With the piles sorted largest first, a board reaches exactly the sorted lists that are no larger
//! than it in any slot. Counts are floats, so a board far too large to train on still gets a size.

use super::graph::Graph;
use crate::action::Piles;
use crate::position::Position;
use crate::rng::Rng;

/// Counting takes memory in proportion to the sticks.
pub(crate) const MAX_COUNTED_STICKS: u128 = 1 << 22;

/// The number of positions and moves that are reachable from a board.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    pub positions: f64,
    /// The moves of all the positions together.
    pub moves: f64,
    /// The positions with no move.
    pub finished: f64,
    /// How far into a game a listing had come when it gave up, by size.
    pub share_played: f64,
    /// If false, the board was too large to count and the figures are lower bounds.
    pub exact: bool,
    /// If false, `moves` is only a bound, even where the positions are exact.
    pub counts_moves: bool,
}

impl Size {
    pub fn of_nim(start: &Position) -> Self {
        PositionCount::take(start).map_or_else(|| Self::at_least(start), |counted| counted.size())
    }

    /// Each position stands for at most k! orders of k piles.
    fn at_least(start: &Position) -> Self {
        let factors =
            start.piles().iter().zip(1u32..).map(|(&pile, k)| ((pile as f64 + 1.0) / f64::from(k)).max(1.0));
        let positions = factors.product::<f64>().max(start.sticks() as f64);
        let largest = start.piles().first().map_or(0.0, |&pile| pile as f64);
        Self {
            positions,
            moves: positions.max(largest * largest / 2.0),
            finished: 1.0,
            share_played: 1.0,
            exact: false,
            counts_moves: false,
        }
    }

    /// Whether visiting every position costs no more than `positions` ordinary ones, of up to 100 moves.
    pub fn is_within(self, positions: f64) -> bool {
        self.exact && self.positions.max(self.moves / 100.0) <= positions
    }

    pub fn fits_graph(self) -> bool {
        self.exact && self.moves <= Graph::MAX_MOVES as f64
    }

    /// The memory that the board's index takes.
    pub fn index_bytes(self) -> f64 {
        if self.fits_graph() { 4.0 * self.moves + 8.0 * self.positions } else { 0.0 }
    }
}

pub struct PositionCount {
    /// `below[slot][size]`: the ways to fill the slots from `slot` on, with that slot smaller than `size`.
    pub(crate) below: Vec<Vec<f64>>,
    moves: f64,
}

impl PositionCount {
    /// Counts the board, unless it has too many sticks or more positions than a float holds.
    pub fn take(start: &Position) -> Option<Self> {
        if start.sticks() > MAX_COUNTED_STICKS {
            return None;
        }
        let mut below = Vec::new();
        // Past the last slot there is one way, an empty pile, and it has no moves.
        let (mut later_ways, mut later_moves) = (vec![0.0, 1.0], vec![0.0, 0.0]);
        for &bound in start.piles().iter().rev() {
            let (mut ways, mut moves) = (vec![0.0], vec![0.0]);
            let last = later_ways.len() - 1;
            for size in 0..=bound as usize {
                let up_to_size = last.min(size + 1);
                // A pile's moves are counted only if the next pile is smaller, because equal piles give the same
                // moves.
                let own_moves = size as f64 * later_ways[last.min(size)];
                ways.push(ways[size] + later_ways[up_to_size]);
                moves.push(moves[size] + later_moves[up_to_size] + own_moves);
            }
            below.push(ways.clone());
            (later_ways, later_moves) = (ways, moves);
        }
        below.reverse();
        let moves = later_moves[later_moves.len() - 1];
        moves.is_finite().then_some(Self { below, moves })
    }

    pub fn size(&self) -> Size {
        let positions = self.below.first().map_or(1.0, |ways| ways[ways.len() - 1]);
        Size {
            positions,
            moves: self.moves,
            finished: 1.0,
            share_played: 1.0,
            exact: true,
            counts_moves: true,
        }
    }

    /// A position drawn uniformly from all that the board reaches.
    pub fn sample(&self, rng: &mut Rng) -> Position {
        let mut piles = Piles::new();
        let mut largest = usize::MAX;
        for ways in &self.below {
            largest = largest.min(ways.len() - 2);
            let drawn = rng.unit() * ways[largest + 1];
            largest = ways[1..=largest].partition_point(|&smaller| smaller <= drawn);
            piles.push(largest as u64);
        }
        Position::new(&piles)
    }
}
