//! Runs a hot loop with the widest vectors that this CPU has.

use multiversion::multiversion;
use wide::f32x4;

/// Compiles `work` for AVX-512, for AVX2 and for any CPU, and chooses at run time. NEON is part of every 64-bit ARM.
///
/// Only code that is inlined into `work` gains, so mark it and what it calls `#[inline(always)]`. The results are the
/// same on each, because Rust neither reorders float arithmetic nor fuses it.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
pub fn widest<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}

/// `values[lane] = value`, written as a whole vector. A vector that is read just after one lane was written would wait
/// for the write to reach the cache.
#[inline(always)]
pub fn set_lane(values: &mut [f32], lane: usize, value: f32) {
    const ONLY: [[u32; 4]; 4] = [[!0, 0, 0, 0], [0, !0, 0, 0], [0, 0, !0, 0], [0, 0, 0, !0]];
    let (four, only) =
        (&mut values.as_chunks_mut().0[lane / 4], f32x4::from_array(ONLY[lane % 4].map(f32::from_bits)));
    *four = (only & f32x4::splat(value) | !only & f32x4::from_array(*four)).to_array();
}

/// The place of a word's one number `number`, from the lowest, with no loop or branch. It must have that many.
#[inline(always)]
pub fn nth_bit(word: u64, number: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    static IN_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut entry) = ([[0; 8]; 256], 0usize);
        while entry < 8 * 256 {
            let (byte, bit) = (entry / 8, entry % 8);
            if byte >> bit & 1 == 1 {
                table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
            }
            entry += 1;
        }
        table
    };
    let pairs = word - (word >> 1 & (0x55 * ONES));
    let fours = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
    // Each byte holds the ones up to its own end.
    let running = ((fours + (fours >> 4)) & (0x0F * ONES)).wrapping_mul(ONES);
    let shift =
        (running.wrapping_add((127 - number as u64 % 64) * ONES) & (0x80 * ONES)).trailing_zeros() & 56;
    let before = (running << 8 >> shift) as u8;
    shift as usize
        + usize::from(IN_BYTE[usize::from((word >> shift) as u8)][number.wrapping_sub(before.into()) % 8])
}
