//! When to measure. It depends on the episode number alone, so an extended run equals one that was that
//! long from the start.

use crate::brain::Measurement;
use agents::config::Config;

/// A board that is measured on a sample is measured as often as one of this many positions.
const SAMPLED_BOARD: u64 = 100_000;
/// The steps of the series of measurements within each power of ten.
const STEPS: [u64; 9] = [10, 12, 15, 20, 25, 30, 40, 50, 70];

pub(super) struct Schedule {
    every: Option<u64>,
    first_measurement: u64,
    /// Checks of the thresholds are a power of two times this apart, and at least `least_between_checks`.
    check_unit: u64,
    least_between_checks: u64,
}

impl Schedule {
    pub fn new(config: &Config) -> Self {
        let positions =
            if config.is_measured_exactly() { config.game().size().positions as u64 } else { SAMPLED_BOARD };
        let check_unit = if config.starts_at_open_positions() { 1 } else { config.round_size() };
        // An episode whose searches write their proofs may settle hundreds of positions.
        let learned_at_once = if config.keeps_proofs() && config.vote().searches() { 65_536 } else { 256 };
        Self {
            every: config.measure.every,
            first_measurement: (positions / learned_at_once).max(check_unit),
            check_unit,
            least_between_checks: 2 * positions / learned_at_once,
        }
    }

    /// The first full measurement at or after `episodes`. Left to itself it measures after each of the first ten
    /// episodes, and then at 12, 15, 20, 25, 30, 40, 50, 70, 100, 120 and so on. It waits until the learner has had
    /// time to learn something of the board.
    pub fn measurement_from(&self, episodes: u64) -> u64 {
        match self.every {
            _ if episodes == 0 => 0,
            Some(every) => episodes.next_multiple_of(every),
            None => {
                let later = (0..18).flat_map(|power| STEPS.map(|step| step * 10u64.pow(power)));
                (1..10)
                    .chain(later)
                    .find(|&step| step >= episodes.max(self.first_measurement))
                    .unwrap_or(u64::MAX)
            }
        }
    }

    /// The first check of the thresholds at or after `episodes`. Checks are at the ends of rounds, and on a small
    /// board at most 1/16 of the episodes so far apart.
    pub fn check_from(&self, episodes: u64) -> u64 {
        let units = (episodes / 16).max(self.least_between_checks) / self.check_unit;
        episodes.next_multiple_of(self.check_unit << units.max(1).ilog2())
    }

    /// Where training next stops after `episodes`, to be measured or, while a threshold is open, checked.
    pub fn next_pause(&self, episodes: u64, has_open_threshold: bool) -> u64 {
        let next_check = if has_open_threshold { self.check_from(episodes + 1) } else { u64::MAX };
        self.measurement_from(episodes + 1).min(next_check)
    }
}

/// The lowest threshold of learned accuracy that no row of `history` has reached.
pub(super) fn next_threshold(config: &Config, history: &[Measurement]) -> Option<f64> {
    let best = history.iter().map(|row| row.learned_accuracy).fold(0.0, f64::max);
    config.measure.thresholds.iter().copied().filter(|&threshold| threshold > best).reduce(f64::min)
}

/// Whether a run that gets this far measures here whatever its seed.
pub fn is_measured_at(config: &Config, episodes: u64) -> bool {
    Some(episodes) == config.training.episodes || Schedule::new(config).measurement_from(episodes) == episodes
}

/// About how many rows a run's history will have.
pub fn expected_rows(config: &Config) -> usize {
    let schedule = Schedule::new(config);
    let last = config.training.episodes.unwrap_or(config.game().size().positions.min(1e6) as u64);
    let next = |&done: &u64| (done < last).then(|| schedule.measurement_from(done + 1).min(last));
    std::iter::successors(Some(0), next).count()
}
