//! Counts through every way to settle a series of ties, as an odometer does.

/// The choice made at each tie of one run. A later tie may depend on the earlier choices.
#[derive(Default)]
pub(super) struct Ties {
    /// Each choice, and how many there were to choose from.
    choices: Vec<(usize, usize)>,
    met: usize,
}

impl Ties {
    /// This run's choice among at least one candidate.
    pub fn choose<T>(&mut self, candidates: impl Iterator<Item = T> + Clone) -> Option<T> {
        if self.met == self.choices.len() {
            self.choices.push((0, candidates.clone().count()));
        }
        self.met += 1;
        candidates.into_iter().nth(self.choices[self.met - 1].0)
    }

    /// Readies the next run, unless that was the last.
    pub fn advance(&mut self) -> bool {
        self.met = 0;
        while self.choices.pop_if(|(choice, count)| *choice + 1 >= *count).is_some() {}
        self.choices.last_mut().map(|(choice, _)| *choice += 1).is_some()
    }
}
