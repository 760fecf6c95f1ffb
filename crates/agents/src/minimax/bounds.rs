//! Bounds on a position's true value. A win in `n` moves is worth `END - n`, and a loss `n - END`.

use games::Play;

pub(super) const END: i32 = 1 << 30;

/// What is known of a position's value to its mover.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    /// What is known of a game that lasts at least `fewest_moves` more, where 0 means that it is over.
    #[inline]
    pub fn unsearched(fewest_moves: usize, play: Play) -> Self {
        let (end, reach) = (play.end_value() * END, END - fewest_moves as i32);
        if fewest_moves == 0 { Self { lower: end, upper: end } } else { Self { lower: -reach, upper: reach } }
    }
}
