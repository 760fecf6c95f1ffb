//! Arithmetic on short vectors. Sums have a fixed order and nothing is fused, so every CPU agrees.

use wide::f32x4;

use games::agent::decision::maximum;

/// A weight this far below the largest counts as none, which keeps slow subnormal numbers out.
const NEGLIGIBLE_LOGIT: f32 = -40.0;

#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_groups, a_rest), (b_groups, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    // Sixteen sums, which is one vector, two or four.
    let mut sums = [0.0; 16];
    for (a, b) in a_groups.iter().zip(b_groups) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let four =
        |first: usize| f32x4::from_array([sums[first], sums[first + 1], sums[first + 2], sums[first + 3]]);
    let [w, x, y, z] = ((four(0) + four(4)) + (four(8) + four(12))).to_array();
    a_rest.iter().zip(b_rest).fold((w + x) + (y + z), |sum, (a, b)| sum + a * b)
}

/// Sets each of `own` from itself and its match in `other`. Groups of a fixed length become whole vectors, where a plain
/// loop would spend as long on deciding how to run.
#[inline(always)]
pub(super) fn combine(own: &mut [f32], other: &[f32], with: impl Fn(f32, f32) -> f32) {
    let length = own.len().min(other.len());
    let ((own_groups, own_rest), (groups, rest)) =
        (own[..length].as_chunks_mut::<16>(), other[..length].as_chunks::<16>());
    for (own, &other) in own_groups.iter_mut().zip(groups) {
        let mut combined = *own;
        for lane in 0..16 {
            combined[lane] = with(combined[lane], other[lane]);
        }
        *own = combined;
    }
    own_rest.iter_mut().zip(rest).for_each(|(own, &other)| *own = with(*own, other));
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f32], scale: f32, term: &[f32]) {
    combine(sum, term, |sum, term| sum + scale * term);
}

#[inline(always)]
pub(super) fn multiply(product: &mut [f32], factor: &[f32]) {
    combine(product, factor, |product, factor| product * factor);
}

/// Sets `product` to that of `factors`, in their order. Each group of it stays in registers through all of them.
#[inline(always)]
pub(super) fn product_of<'a>(product: &mut [f32], factors: impl Iterator<Item = &'a [f32]> + Clone) {
    const GROUP: usize = 64;
    let (groups, rest) = product.as_chunks_mut::<GROUP>();
    for (number, group) in groups.iter_mut().enumerate() {
        let mut own = [1.0; GROUP];
        for factor in factors.clone() {
            multiply(&mut own, &factor[number * GROUP..][..GROUP]);
        }
        *group = own;
    }
    if !rest.is_empty() {
        rest.fill(1.0);
        for factor in factors {
            multiply(rest, &factor[groups.len() * GROUP..]);
        }
    }
}

/// Adds to `sum` each of `rows` whose level is above 0, times that level, in their order. Each group of the sum stays in
/// registers, and the levels' signs, which no CPU can predict, are read as the bits of a word.
#[inline(always)]
pub(super) fn add_active_rows(sum: &mut [f32], levels: &[f32], rows: &[f32]) {
    #[inline(always)]
    fn by_groups<const N: usize>(
        sum: &mut [f32],
        mut first: usize,
        mut active: u64,
        levels: &[f32],
        rows: &[f32],
    ) -> usize {
        let (width, all) = (sum.len(), active);
        for group in sum[first..].as_chunks_mut::<N>().0 {
            let mut own = *group;
            while active != 0 {
                let row = active.trailing_zeros() as usize;
                let (level, terms) = (levels[row], &rows[row * width + first..][..N]);
                for lane in 0..N {
                    own[lane] += level * terms[lane];
                }
                active &= active - 1;
            }
            (*group, first, active) = (own, first + N, all);
        }
        first
    }
    for (levels, rows) in levels.chunks(64).zip(rows.chunks(64 * sum.len())) {
        let active =
            levels.iter().enumerate().fold(0, |bits, (row, &level)| bits | u64::from(level > 0.0) << row);
        let done = by_groups::<128>(sum, 0, active, levels, rows);
        let done = by_groups::<32>(sum, done, active, levels, rows);
        by_groups::<1>(sum, done, active, levels, rows);
    }
}

/// Of complex numbers, whose real parts are the first half of a vector.
#[inline(always)]
pub(super) fn set_to_one(numbers: &mut [f32]) {
    let (reals, imaginaries) = numbers.split_at_mut(numbers.len() / 2);
    reals.fill(1.0);
    imaginaries.fill(0.0);
}

/// The factor's imaginary parts are multiplied by `sign` first.
#[inline(always)]
pub(super) fn multiply_complex(product: &mut [f32], factor: &[f32], sign: f32) {
    let half = product.len() / 2;
    let ((reals, imaginaries), (xs, ys)) = (product.split_at_mut(half), factor.split_at(half));
    for ((a, b), (&x, &y)) in reals.iter_mut().zip(imaginaries).zip(xs.iter().zip(ys)) {
        (*a, *b) = (*a * x - *b * (sign * y), *a * (sign * y) + *b * x);
    }
}

/// A number from -1 to 1 that keeps the order of values past the margin, where a clamp would tie them.
#[inline(always)]
pub(super) fn squashed(value: f32) -> f32 {
    let squashed = value / (value * value + 0.25).sqrt();
    if squashed.is_nan() { 0.0 } else { squashed }
}

/// Turns logits into probabilities. If they give no usable weight at all, each gets an equal share.
pub(crate) fn softmax(logits: &mut [f32]) {
    let largest = maximum(logits);
    let weight =
        |logit: f32| if logit - largest > NEGLIGIBLE_LOGIT { libm::expf(logit - largest) } else { 0.0 };
    logits.iter_mut().for_each(|logit| *logit = weight(*logit));
    match logits.iter().sum::<f32>() {
        total @ 1.0..=f32::MAX => logits.iter_mut().for_each(|weight| *weight /= total),
        _ => logits.fill(1.0 / logits.len() as f32),
    }
}
