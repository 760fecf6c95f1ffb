//! The statistics against SciPy 1.17.1, whose calls are named beside each figure, and against brute force.

use super::*;

use super::{Bound, Contrast, Observation, compare, holm, interquartile_mean};

const A: [u32; 22] =
    [72, 60, 92, 116, 156, 104, 80, 72, 136, 192, 112, 60, 68, 188, 108, 48, 96, 64, 76, 80, 76, 124];
const B: [u32; 22] =
    [88, 60, 128, 180, 116, 116, 72, 84, 112, 236, 136, 68, 60, 204, 96, 40, 124, 56, 132, 120, 52, 164];

fn exact(values: &[u32]) -> Vec<Observation> {
    values.iter().map(|&value| Observation::exact(value.into())).collect()
}

/// As from runs that were all stopped at `budget`.
fn cut_off(values: &[u32], budget: u32) -> Vec<Observation> {
    values
        .iter()
        .map(|&value| Observation { value: value.min(budget).into(), censored: value > budget })
        .collect()
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, share: f64) {
    assert!((found.unwrap() / expected - 1.0).abs() < share, "{found:?} is not {expected}");
}

#[test]
fn the_interquartile_mean_and_its_interval_match_scipy() {
    // trim_mean(A[:n], 0.25)
    for (n, expected) in [(1, 72.0), (3, 74.66666666666667), (4, 82.0), (7, 92.8), (22, 90.33333333333333)] {
        assert_near(interquartile_mean(&exact(&A[..n])).value, expected, 1e-12);
    }
    // bootstrap(method="percentile", n_resamples=200_000); ours has fewer resamples, so it is noisier.
    let estimate = interquartile_mean(&exact(&A));
    assert_near(estimate.low, 76.000, 0.015);
    assert_near(estimate.high, 109.667, 0.015);
    assert_eq!(interquartile_mean(&exact(&A[..1])).low, None);
}

#[test]
fn a_paired_comparison_matches_scipy() {
    let paired = compare(&exact(&B), &exact(&A), Contrast::Ratio);
    assert_near(paired.effect.value, 1.1586715867158672, 1e-12);
    // bootstrap(paired=True) of the ratio, and then of mannwhitneyu(A, B).statistic / 22**2
    assert_near(paired.effect.low, 1.0000, 0.015);
    assert_near(paired.effect.high, 1.3172, 0.015);
    assert_near(paired.probability_of_improvement.value, 0.4369834710743802, 1e-12);
    assert_near(paired.probability_of_improvement.low, 0.3306, 0.04);
    assert_near(paired.probability_of_improvement.high, 0.5289, 0.04);
    // binomtest(8, 21).pvalue
    assert_eq!((paired.better, paired.worse), (8, 13));
    assert_near(Some(paired.p_value), 0.38331031799316406, 1e-9);
    // As scores, more is better.
    let scores = compare(&exact(&B), &exact(&A), Contrast::Difference);
    assert_eq!((scores.better, scores.worse), (13, 8));
    assert_near(scores.effect.value, 14.333333333333343, 1e-12);
}

#[test]
fn the_sign_test_matches_scipy() {
    // binomtest(better, better + worse).pvalue
    for (better, worse, expected) in [
        (0, 0, 1.0),
        (5, 5, 1.0),
        (30, 0, 1.862645149230957e-09),
        (2, 9, 0.0654296875),
        (560, 440, 0.00016504987055045286),
    ] {
        assert_near(Some(sign_test(better, worse)), expected, 1e-9);
    }
}

#[test]
fn holm_multiplies_by_falling_ranks_and_never_reorders() {
    let adjusted = holm(&[0.04, 0.005, 0.6, 0.03, 0.01]);
    for (found, expected) in adjusted.into_iter().zip([0.09, 0.025, 0.6, 0.09, 0.04]) {
        assert_near(Some(found), expected, 1e-12);
    }
}

#[test]
fn censored_figures_are_true_bounds_at_any_budget() {
    let (truth, true_ratio) =
        (interquartile_mean(&exact(&B)), compare(&exact(&B), &exact(&A), Contrast::Ratio).effect);
    for budget in (20..400).step_by(9) {
        let censored = B.iter().filter(|&&value| value > budget).count();
        let estimate = interquartile_mean(&cut_off(&B, budget));
        assert_eq!(estimate.bound, if censored <= B.len() / 4 { Bound::Exact } else { Bound::AtLeast });
        let ratio = compare(&cut_off(&B, budget), &cut_off(&A, budget), Contrast::Ratio).effect;
        for (found, truth) in [(estimate, truth), (ratio, true_ratio)] {
            assert!(match found.bound {
                Bound::Exact => found.value == truth.value,
                Bound::AtLeast => found.value <= truth.value,
                Bound::AtMost => found.value >= truth.value,
                Bound::Unknown => found.value.is_none(),
            });
            assert!(found.low <= truth.low && found.high.is_none_or(|high| Some(high) >= truth.high));
        }
    }
}

#[test]
fn a_run_that_never_arrives_loses_to_one_that_does_and_ties_with_its_like() {
    let paired = compare(&cut_off(&[200, 200, 50], 100), &cut_off(&[100, 300, 300], 100), Contrast::Ratio);
    assert_eq!((paired.better, paired.worse), (1, 1));
    // Of nine pairs, the run of 50 wins three, and the other two lose one each and tie twice.
    assert_near(paired.probability_of_improvement.value, 5.0 / 9.0, 1e-12);
}
