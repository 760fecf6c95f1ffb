//! The chance of a random move. It depends on the episode number alone, so an extended run equals one that
//! was that long from the start.

use crate::config::Config;

#[derive(Clone, Copy)]
pub struct Epsilon {
    start: f64,
    decay: f64,
    floor: f64,
    /// From here on ε is certainly at its floor, and no power is computed.
    settled: u64,
}

impl Epsilon {
    pub fn new(config: &Config) -> Self {
        let training = &config.training;
        let (start, decay) = (training.epsilon_start, training.epsilon_decay);
        let floor = training.epsilon_floor.min(start);
        let episodes = libm::log(floor / start) / libm::log(decay);
        let floor = if decay == 1.0 { start } else { floor };
        let settled = if floor == start { 0 } else { (episodes * 1.001 + 2.0) as u64 };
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
