//! Sprouts for the solver.

use std::ops::ControlFlow;

use crate::solver::{ComponentGame, Notation, Solve, Solver, Visit, rough_exp2};
use games::error::Result;
use games::rules::sprouts::land::{BOUNDARY_END, Land, REGION_END};
use games::rules::sprouts::{self, FIRST_LETTER, lives};

/// A solver whose tables take at most `bytes`.
pub(crate) fn solver(bytes: usize) -> impl Solve {
    Solver::new(Sprouts, bytes)
}

#[derive(Clone)]
struct Sprouts;

impl ComponentGame for Sprouts {
    type Component = Land;

    fn for_each_option(&self, land: &Land, visit: impl Visit<Land>) -> ControlFlow<()> {
        land.for_each_option(visit)
    }

    /// The weights were tuned on a range of positions with 8 to 13 spots.
    fn difficulty(&self, land: &Land) -> f32 {
        let mut moves = 1.0;
        let mut lives_squared = 0.0;
        let mut zeros_squared = 0.0;
        let mut log_work = -2.4;
        let mut next_letter = FIRST_LETTER;
        for bytes in land.0.split_inclusive(|&byte| byte == REGION_END) {
            let region = Region::new(&bytes[..bytes.len() - 1], &mut next_letter);
            moves += region.moves();
            lives_squared += (region.lives * region.lives) as f32;
            zeros_squared += (region.zeros * region.zeros) as f32;
            log_work +=
                0.107 * region.new_lives as f32 + 0.147 * region.zeros as f32 + 0.102 * region.twos as f32;
            log_work += 0.414 * region.boundaries.saturating_sub(1) as f32;
            log_work += 0.181 * f32::from(region.lives <= 3);
        }
        // The roots grow as lives and untouched spots gather in one region.
        log_work += 0.396 * lives_squared.sqrt() - 0.348 * zeros_squared.sqrt();
        1.0 + rough_exp2(log_work + 1.47 * libm::log2f(moves))
    }

    fn heap_bytes(land: &Land) -> usize {
        if land.0.spilled() { land.0.capacity() } else { 0 }
    }
}

impl Notation for Sprouts {
    fn read(&self, component: &str) -> Result<Vec<Land>> {
        sprouts::lands(component)
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        sprouts::options(component)
    }
}

/// The counts that tell how hard a region is.
#[derive(Default)]
struct Region {
    lives: u32,
    /// The lives that no earlier region has.
    new_lives: u32,
    zeros: u32,
    twos: u32,
    /// The boundaries other than `0`, and the sums of their lengths and of the squares of those.
    boundaries: u32,
    lengths: u32,
    lengths_squared: u32,
}

impl Region {
    /// Letters are numbered in reading order, so one from `next_letter` up is in no earlier region.
    fn new(bytes: &[u8], next_letter: &mut u8) -> Self {
        let first_letter = *next_letter;
        let mut region = Self::default();
        let mut length = 0;
        for &byte in bytes {
            let spot = byte & !BOUNDARY_END;
            let is_new = spot == *next_letter;
            *next_letter += u8::from(is_new);
            region.lives += lives(spot) as u32 * u32::from(spot < first_letter || is_new);
            region.new_lives += lives(spot) as u32 * u32::from(spot < FIRST_LETTER || is_new);
            region.zeros += u32::from(spot == 0);
            region.twos += u32::from(spot == 2);
            length += u32::from(spot != 0);
            if byte & BOUNDARY_END != 0 {
                region.boundaries += u32::from(spot != 0);
                region.lengths += length;
                region.lengths_squared += length * length;
                length = 0;
            }
        }
        region
    }

    /// About how many moves it has. A curve between two boundaries counts for less than a loop.
    fn moves(&self) -> f32 {
        let enclosures = rough_exp2(self.boundaries as f32);
        let loops = (self.lengths_squared * (self.zeros + 1) + 2 * self.zeros) as f32 * enclosures / 4.0;
        let joins =
            (self.lengths * self.lengths - self.lengths_squared) / 2 + self.zeros.min(1) * self.lengths;
        loops + 0.376 * joins as f32
    }
}
