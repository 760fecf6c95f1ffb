//! A stopwatch for CPU time.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

/// Windows advances its CPU clocks only every 15.6 ms, which is longer than many whole runs.
static IS_COARSE: LazyLock<bool> = LazyLock::new(|| is_coarse(|| ThreadTime::now().as_duration()));

/// Whether a clock stands still for most of a thousand readings, which take well under a millisecond.
fn is_coarse(mut read: impl FnMut() -> Duration) -> bool {
    let mut last = read();
    (0..1_000).filter(|_| std::mem::replace(&mut last, read()) != last).nth(3).is_none()
}

/// Measures CPU time or, where the CPU clock is too coarse, the time on the wall.
pub enum Stopwatch {
    Thread(ThreadTime),
    Process(ProcessTime),
    Wall(Instant),
}

impl Stopwatch {
    pub fn of_thread() -> Self {
        if *IS_COARSE { Self::Wall(Instant::now()) } else { Self::Thread(ThreadTime::now()) }
    }

    pub fn of_process() -> Self {
        if *IS_COARSE { Self::Wall(Instant::now()) } else { Self::Process(ProcessTime::now()) }
    }

    pub fn elapsed(&self) -> Duration {
        match self {
            Self::Thread(start) => start.elapsed(),
            Self::Process(start) => start.elapsed(),
            Self::Wall(start) => start.elapsed(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_coarse_if_it_ticks_in_milliseconds_and_fine_if_in_microseconds() {
        for (tick_nanoseconds, expected) in
            [(1, false), (1_000, false), (1_000_000, true), (15_625_000, true)]
        {
            // Each reading takes 200 ns, and the first tick comes among them.
            let mut now = 15_624_000;
            let read = || {
                now += 200;
                Duration::from_nanos(now - now % tick_nanoseconds)
            };
            assert_eq!(is_coarse(read), expected, "{tick_nanoseconds}");
        }
    }
}
