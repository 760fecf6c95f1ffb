//! Seeded random streams that are the same on every platform.

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// The increment of SplitMix64.
const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// A seeded source of randomness (xoshiro256++). Everything random takes one as an argument.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rng(Xoshiro256PlusPlus);

/// What a stream is for. Streams with different purposes are independent, so measuring never
/// changes what is learned. The numbers are part of every published result.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Episode = 1,
    Scoring = 2,
    Sampling = 3,
    Battle = 4,
    Measuring = 5,
    Weights = 6,
    Descent = 7,
    HeldOut = 8,
    Trial = 9,
    SecondLearner = 10,
    Opening = 11,
    Birth = 12,
    Hunting = 20,
    Steering = 21,
}

/// A probability, as a count of the 2^53 values of [`Rng::unit`].
#[derive(Clone, Copy)]
pub struct Chance(u64);

impl Chance {
    #[inline]
    pub fn new(probability: f64) -> Self {
        Self((probability * (1u64 << 53) as f64).ceil() as u64)
    }
}

impl Rng {
    /// The stream that `seed` names.
    #[inline]
    pub fn new(seed: u64) -> Self {
        // This is `seed_from_u64` with its four steps of SplitMix64 side by side, since each episode has a stream.
        let words = [0, 1, 2, 3]
            .map(|step: u64| scramble(seed.wrapping_add(step.wrapping_mul(GOLDEN_GAMMA))).to_le_bytes());
        Self(Xoshiro256PlusPlus::from_seed(words.as_flattened().try_into().expect("four words")))
    }

    /// The stream of one episode, game or position, whichever thread runs it.
    #[inline]
    #[doc(hidden)]
    pub fn stream(seed: u64, purpose: Purpose, number: u64) -> Self {
        Self::new(derive_seed(seed, purpose, number))
    }

    /// A uniform index in `0..count`, or 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        // Multiply and shift, written here since `rand` changes its range sampling between
        // versions. The bias is count / 2^64.
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number in `0..count`, for counts too large for [`Rng::below`] to be unbiased.
    #[doc(hidden)]
    pub fn below_huge(&mut self, count: u128) -> u128 {
        (u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64())) % count
    }

    /// A uniform number in `0..=most`.
    #[doc(hidden)]
    pub fn up_to(&mut self, most: u64) -> u64 {
        self.below_huge(u128::from(most) + 1) as u64
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Whether [`Rng::unit`] would be below the chance, with no conversion of each draw.
    #[inline]
    #[doc(hidden)]
    pub fn happens(&mut self, Chance(draws_below): Chance) -> bool {
        self.0.next_u64() >> 11 < draws_below
    }

    /// A uniform number from -1 to 1.
    #[doc(hidden)]
    pub fn signed_unit(&mut self) -> f32 {
        (2.0 * self.unit() - 1.0) as f32
    }

    /// One of `items`, which must not be empty. A single item uses no randomness.
    #[inline]
    #[doc(hidden)]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        if items.len() == 1 { items[0] } else { items[self.below(items.len())] }
    }
}

#[inline]
pub fn derive_seed(seed: u64, purpose: Purpose, number: u64) -> u64 {
    scramble(scramble(scramble(seed) ^ purpose as u64) ^ number)
}

/// The SplitMix64 step: a bijection in which each input bit affects every output bit.
#[inline]
pub fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN_GAMMA);
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}
