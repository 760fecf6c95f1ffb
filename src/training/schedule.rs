//! When to measure. It depends on the episode number alone, so an extended run equals one that was that
//! long from the start.

use crate::brain::Measurement;
use crate::config::Config;

const LARGE_BOARD: u64 = 2_000;
/// A board that is measured on a sample is measured as often as one of this many positions.
const SAMPLED_BOARD: u64 = 100_000;

pub(super) struct Schedule {
    every: Option<u64>,
    positions: u64,
    round_size: u64,
    first_measurement: u64,
}

impl Schedule {
    pub fn new(config: &Config) -> Self {
        let (positions, round_size) = (config.game().size().positions as u64, config.round_size());
        let positions = if config.is_measured_exactly() { positions } else { SAMPLED_BOARD };
        let first_measurement = if positions <= LARGE_BOARD {
            round_size
        } else {
            config.learner().first_measurement(positions, round_size)
        };
        Self { every: config.measure.every, positions, round_size, first_measurement }
    }

    /// The first full measurement at or after `episodes`. Left to itself it measures at 10, 15, 20, 30,
    /// 50, 70, 100, 150 and so on, from the end of the first round. On a large board, where measuring
    /// is dear, it waits until the table has had time to learn something.
    pub fn measurement_from(&self, episodes: u64) -> u64 {
        match self.every {
            _ if episodes == 0 => 0,
            Some(every) => episodes.next_multiple_of(every),
            None => {
                let mut steps = (0..18)
                    .flat_map(|power| [10, 15, 20, 30, 50, 70].map(|step| step * 10u64.pow(power) / 10));
                steps.find(|&step| step >= episodes.max(self.first_measurement)).unwrap_or(u64::MAX)
            }
        }
    }

    /// The first check of the thresholds at or after `episodes`. Checks are a round apart or, if that is
    /// more, up to 1/32 of the episodes so far or 1/128 of the positions.
    pub fn check_from(&self, episodes: u64) -> u64 {
        let rounds = episodes.max(self.positions / 4) / 32 / self.round_size;
        episodes.next_multiple_of(self.round_size << rounds.max(1).ilog2())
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

/// Whether a run measures at this episode whatever its seed.
pub(crate) fn is_measured_at(config: &Config, episodes: u64) -> bool {
    episodes == config.training.episodes || Schedule::new(config).measurement_from(episodes) == episodes
}

/// Those episodes, in order.
pub(crate) fn scheduled_measurements(config: &Config) -> impl Iterator<Item = u64> {
    let (schedule, last) = (Schedule::new(config), config.training.episodes);
    std::iter::successors(Some(0), move |&done| {
        (done < last).then(|| schedule.measurement_from(done + 1).min(last))
    })
}
