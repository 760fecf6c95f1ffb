//! What the rest of the program needs to know of a learner, which its own section of a config answers.

pub trait LearnerSettings {
    /// The name of its section, and what a sentence calls it.
    fn names(&self) -> [&'static str; 2];

    /// The episodes of a round, unless the config says. `positions` counts the board.
    fn round_size(&self, positions: &dyn Fn() -> f64) -> u64;

    /// Whether it can learn a board that is not listed.
    fn generalises(&self) -> bool {
        false
    }

    /// Whether it has a search of its own.
    fn searches(&self) -> bool {
        false
    }

    /// Whether it learns the results of games alone, and so nothing that a search finds.
    fn learns_results(&self) -> bool {
        false
    }

    /// The settings that `evolve` varies unless it is told which, as TOML.
    fn evolved_ranges(&self) -> &'static str;

    /// The plots that only its runs have.
    fn plots(&self) -> &'static [&'static str];

    /// The limit of the browser's that it is past, if any.
    fn past_browser_limit(&self) -> Option<&'static str> {
        None
    }
}
