//! Confidence intervals for a share.

/// The 97.5th percentile of the standard normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95% interval for a share seen in `trials` independent trials.
pub fn wilson(share: f64, trials: u64) -> [f64; 2] {
    let n = trials as f64;
    let centre = share + Z * Z / (2.0 * n);
    let reach = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
    let bound = |offset: f64| (centre + offset) / (1.0 + Z * Z / n);
    [if share == 0.0 { 0.0 } else { bound(-reach) }, if share == 1.0 { 1.0 } else { bound(reach) }]
}

#[cfg(test)]
mod tests {
    /// From `scipy.stats.binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn wilson_intervals_match_scipy() {
        for (wins, trials, expected) in [
            (81, 100, [0.722211546, 0.874852485]),
            (0, 10, [0.000000000, 0.277532800]),
            (1000, 1000, [0.996173242, 1.000000000]),
        ] {
            let found = super::wilson(f64::from(wins) / trials as f64, trials);
            assert!(
                (found[0] - expected[0]).abs() < 1e-8 && (found[1] - expected[1]).abs() < 1e-8,
                "{found:?}"
            );
        }
    }
}
