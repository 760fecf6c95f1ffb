//! What depends on the episode number alone: ε, and when to measure. None of it depends on the
//! length of the run, so an extended run equals one that was that long from the start.

use super::Config;

#[derive(Clone, Copy)]
pub(super) struct Epsilon {
    start: f64,
    decay: f64,
    floor: f64,
    /// From here on ε is certainly at its floor, and no power is computed.
    settled: u64,
}

impl Epsilon {
    pub fn new(config: &Config) -> Self {
        let training = &config.0.training;
        let (start, decay) = (training.epsilon_start, training.epsilon_decay);
        let floor = training.epsilon_floor.min(start);
        let episodes = libm::log(floor / start) / libm::log(decay);
        let settled = if floor == start {
            0
        } else if decay == 1.0 {
            u64::MAX
        } else {
            (episodes * 1.001 + 2.0) as u64
        };
        Self { start, decay, floor, settled }
    }

    #[inline]
    pub fn at(&self, episode: u64) -> f64 {
        if episode >= self.settled {
            self.floor
        } else {
            (self.start * libm::pow(self.decay, episode as f64)).max(self.floor)
        }
    }
}

const LARGE_BOARD: u64 = 2_000;
/// A network generalises, so it has something to show this many times sooner than a table.
const NETWORK_HEAD_START: u64 = 16;

pub(super) struct Schedule {
    every: Option<u64>,
    positions: u64,
    round_size: u64,
    first_measurement: u64,
}

impl Schedule {
    pub fn new(config: &Config) -> Self {
        let (positions, round_size) = (config.game().size().positions as u64, config.round_size());
        let first_measurement = match config.net() {
            _ if positions <= LARGE_BOARD => round_size,
            None => positions / 8,
            Some(_) => round_size.max(positions / 8 / NETWORK_HEAD_START),
        };
        Self { every: config.0.measure.every, positions, round_size, first_measurement }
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
}
