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
