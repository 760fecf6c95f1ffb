//! Sprouts for the solver.

use std::ops::ControlFlow;

use super::solver::{ComponentGame, Notation, Solve, Solver, Visit};
use crate::error::Result;
use crate::game::rules::sprouts::land::{BOUNDARY_END, Land, REGION_END};
use crate::game::rules::sprouts::{self, FIRST_LETTER, lives};
use crate::p;

/// A solver whose tables take at most `bytes`.
pub(crate) fn solver(bytes: usize) -> impl Solve {
    Solver::new(Sprouts, bytes)
}

#[derive(Clone)]
struct Sprouts;

impl ComponentGame for Sprouts {
    type Component = Land;

    fn for_each_option(&self, land: &Land, visit: Visit<Land>) -> ControlFlow<()> {
        land.for_each_option(visit)
    }

    fn difficulty(&self, land: &Land) -> f32 {
        let mut moves = 0.0;
        let mut total_lives = 0;
        let mut next_letter = FIRST_LETTER;
        let mut regions = 0;
        let mut all_zeros = 0;
        let mut ones = 0;
        let mut smalls = 0;
        let mut twos = 0;
        let mut bounds = 0;
        let mut joins_all = 0;
        let mut small_regions = 0;
        let mut big = 0.0f32;
        for region in land.0.split(|&byte| byte == REGION_END).filter(|r| !r.is_empty()) {
            let [mut zeros, mut others, mut spots, mut squares, mut length] = [0u32; 5];
            let first_letter = next_letter;
            let mut rl = 0;
            for &byte in region {
                let spot = byte & !BOUNDARY_END;
                let is_new = spot == next_letter;
                next_letter += u8::from(is_new);
                let is_repeat = spot >= first_letter && !is_new;
                smalls += u32::from(is_repeat);
                rl += if is_repeat { 0 } else { lives(spot) };
                twos += u32::from(spot == 2);
                ones += u32::from(spot == 1);
                total_lives += if spot < FIRST_LETTER || is_new { lives(spot) } else { 0 };
                length += 1;
                if spot == 0 {
                    zeros += 1;
                    length = 0;
                } else if byte & BOUNDARY_END != 0 {
                    others += 1;
                    spots += length;
                    squares += length * length;
                    length = 0;
                }
            }
            regions += 1;
            bounds += others - others.min(1);
            small_regions += u32::from(rl <= 3);
            all_zeros += zeros;
            let subsets = (1u64 << others.min(40)) as f32;
            let loops = squares as f32 * (zeros + 1) as f32 * subsets / 4.0 + zeros as f32 * subsets / 2.0;
            let joins = (spots * spots - squares) / 2 + zeros.min(1) * spots;
            moves += loops + p(21) * joins as f32;
            joins_all += zeros * zeros;
            big += (rl * rl) as f32;
        }
        let log = p(18) * twos as f32
            + p(19) * bounds as f32
            + p(20) * small_regions as f32
            + p(22) * (joins_all as f32).sqrt()
            + p(10) * (1.0 + moves).log2()
            + p(11) * total_lives as f32
            + p(12) * regions as f32
            + p(13) * all_zeros as f32
            + p(14) * ones as f32
            + p(15) * smalls as f32
            + p(16) * big.sqrt();
        1.0 + p(17) * f32::from_bits(((log + 127.0) * 8388608.0) as u32)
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
