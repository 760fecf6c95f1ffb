//! Bradley-Terry ratings on the Elo scale.
//!
//! `i` beats `j` with probability `1 / (1 + 10^((elo_j - elo_i) / 400))`. Each agent also gets one drawn game
//! against an imaginary agent rated 0, which keeps an unbeaten agent's rating finite. The ratings maximise that
//! likelihood and are then shifted, so that their mean or one anchor's rating is 0. Their intervals come from its
//! curvature.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::interval::Z;

const ELO: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_STEPS: usize = 200;
const CONVERGED: f64 = 1e-10;

/// The games between two agents, by their numbers.
#[derive(Debug, Clone, Copy)]
pub struct Meeting {
    pub agents: [usize; 2],
    pub wins: [u64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rating {
    pub elo: f64,
    /// The 95% interval of the difference from the mean, or from the anchor.
    pub interval: [f64; 2],
}

/// An agent that met nobody has a rating of NaN, and so have all if that agent is the anchor.
pub fn rate(agents: usize, meetings: &[Meeting], anchor: Option<usize>) -> Vec<Rating> {
    let (mut strengths, mut covariance) = (vec![0.0; agents], Vec::new());
    for _ in 0..MAX_STEPS {
        let (slopes, curvature) = derivatives(&strengths, meetings);
        covariance = inverse(curvature);
        let steps: Vec<f64> =
            covariance.iter().map(|row| row.iter().zip(&slopes).map(|(a, b)| a * b).sum()).collect();
        // Newton's method, with the step length capped where the likelihood is far from quadratic.
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        strengths.iter_mut().zip(&steps).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        if longest < CONVERGED {
            break;
        }
    }
    // The origin is a weighted sum of the strengths, so a difference from it has the variance
    // Var(agent) - 2 Cov(agent, origin) + Var(origin).
    let has_played = BTreeSet::from_iter(meetings.iter().flat_map(|meeting| meeting.agents));
    let of_player =
        |values: &[f64], agent| if has_played.contains(&agent) { values[agent] } else { f64::NAN };
    let at_origin = |values: &[f64]| match anchor {
        Some(anchor) => of_player(values, anchor),
        None => has_played.iter().map(|&agent| values[agent]).sum::<f64>() / has_played.len() as f64,
    };
    let with_origin: Vec<f64> = covariance.iter().map(|row| at_origin(row)).collect();
    let (centre, shared) = (at_origin(&strengths), at_origin(&with_origin));
    let rating = |agent: usize| {
        let elo = ELO * (of_player(&strengths, agent) - centre);
        let reach = Z * ELO * (covariance[agent][agent] - 2.0 * with_origin[agent] + shared).max(0.0).sqrt();
        Rating { elo, interval: [elo - reach, elo + reach] }
    };
    (0..agents).map(rating).collect()
}

/// The gradient of the log-likelihood, and its negated Hessian.
fn derivatives(strengths: &[f64], meetings: &[Meeting]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let chance = |lead: f64| 1.0 / (1.0 + libm::exp(-lead));
    let (mut slopes, mut curvature) = (Vec::new(), vec![vec![0.0; strengths.len()]; strengths.len()]);
    for (agent, &strength) in strengths.iter().enumerate() {
        slopes.push(0.5 - chance(strength));
        curvature[agent][agent] = chance(strength) * chance(-strength);
    }
    for &Meeting { agents: [a, b], wins } in meetings {
        let (games, lead) = ((wins[0] + wins[1]) as f64, strengths[a] - strengths[b]);
        let (surplus, spread) = (wins[0] as f64 - games * chance(lead), games * chance(lead) * chance(-lead));
        for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            slopes[own] += sign * surplus;
            curvature[own][own] += spread;
            curvature[own][other] -= spread;
        }
    }
    (slopes, curvature)
}

/// Gauss-Jordan elimination in place. The matrix is diagonally dominant, so it needs no pivoting.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for place in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[place]);
        let pivot = std::mem::replace(&mut pivot_row[place], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::replace(&mut row[place], 0.0);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        matrix[place] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use games::rng::Rng;

    /// From `scipy.optimize.minimize` on the same likelihood, with the Hessian inverted by NumPy.
    #[test]
    fn ratings_and_intervals_match_scipy() {
        let meetings = [([0, 1], [30, 10]), ([0, 2], [40, 0]), ([1, 2], [25, 15])]
            .map(|(agents, wins)| Meeting { agents, wins });
        for (rating, [elo, reach]) in
            rate(3, &meetings, None).iter().zip([[229.295, 76.772], [-40.407, 60.598], [-188.887, 69.358]])
        {
            assert!(
                (rating.elo - elo).abs() < 0.01 && (rating.interval[1] - elo - reach).abs() < 0.01,
                "{rating:?}"
            );
        }
    }

    #[test]
    fn clean_sweeps_get_finite_ratings_in_order_and_an_agent_without_games_gets_none() {
        let chain = Vec::from_iter(
            (0..60).flat_map(|a| (a + 1..60).map(move |b| Meeting { agents: [a, b], wins: [100_000, 0] })),
        );
        let mut ratings = rate(61, &chain, None);
        assert!(ratings.pop().unwrap().elo.is_nan());
        assert!(
            ratings
                .iter()
                .all(|rating| rating.elo.is_finite() && rating.interval.iter().all(|end| end.is_finite()))
        );
        assert!(ratings[..60].windows(2).all(|pair| pair[0].elo > pair[1].elo));
    }

    #[test]
    fn the_intervals_cover_known_ratings_about_95_times_in_100() {
        let (truth, mut rng, mut covered) = ([-150.0, -50.0, 0.0, 200.0], Rng::new(1), [0, 0]);
        for _ in 0..500 {
            let meet = |agents: [usize; 2]| {
                let chance = 1.0 / (1.0 + 10f64.powf((truth[agents[1]] - truth[agents[0]]) / 400.0));
                let wins = (0..40).filter(|_| rng.unit() < chance).count() as u64;
                Meeting { agents, wins: [wins, 40 - wins] }
            };
            let meetings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(meet);
            let covering = |ratings: &[Rating], truth: &[f64], origin: f64| {
                let covers = |(rating, elo): &(&Rating, &f64)| {
                    (rating.interval[0]..=rating.interval[1]).contains(&(*elo - origin))
                };
                ratings.iter().zip(truth).filter(covers).count()
            };
            let anchored = rate(4, &meetings, Some(0));
            assert_eq!(anchored[0], Rating { elo: 0.0, interval: [0.0; 2] });
            covered[0] += covering(&rate(4, &meetings, None), &truth, 0.0);
            covered[1] += covering(&anchored[1..], &truth[1..], truth[0]);
        }
        assert!((1_860..=1_950).contains(&covered[0]), "{} of 2,000 from the mean", covered[0]);
        assert!((1_395..=1_463).contains(&covered[1]), "{} of 1,500 from an anchor", covered[1]);
    }
}
