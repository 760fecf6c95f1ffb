//! What a config must satisfy beyond its single keys, checked before anything large is allocated.

use super::kinds;
use super::learner::MemoryNeed;
use crate::config::with_first_key;
use crate::config::{Config, OPPONENT_KEY, StartOrder};
use games::error::{Result, bad_input, require};
use games::text;

const MAX_MEASUREMENTS: u64 = 100_000;

impl Config {
    /// Refuses settings that contradict each other, or that no amount of memory would make fit the board.
    #[doc(hidden)]
    pub fn check_possible(&self) -> Result<()> {
        self.ensemble.check()?;
        require!(
            self.learner().generalises()
                || !matches!(self.training.starts, StartOrder::Spread | StartOrder::Hunt),
            "training.starts = {} is for a network; a table must visit every position, so use \"open\", \"random\" or \"curriculum\"",
            serde_json::json!(self.training.starts)
        );
        self.searches().1.map_or(Ok(()), |minimax| minimax.check_depth(&self.game))
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        self.check_together().map_err(with_first_key)
    }

    fn check_together(&self) -> Result<()> {
        let Self { game, training, measure, .. } = self;
        game.check_playable().map_err(|cause| cause.within("game.piles"))?;
        require!(
            measure.every.is_none_or(|every| training.episodes.unwrap_or(0) / every <= MAX_MEASUREMENTS),
            "measure.every would give more than {} measurements; raise it, or set it to \"auto\"",
            text::count(MAX_MEASUREMENTS)
        );
        self.ensemble.check()?;
        self.check_memory()?;
        self.check_possible()?;
        if !self.uses_index() && !game.rules().piles_are_sizes() {
            require!(
                training.starts != StartOrder::Spread,
                "training.starts = \"spread\" draws the sizes of piles, which {} does not have; use \"random\"",
                game.rules()
            );
            return Err(bad_input!(
                "game.piles: in {} a network is trained over a list of the board's positions, and {} has too many to list; \
                 use a smaller board",
                game.rules(),
                game.shown_board()
            ));
        }
        if self.uses_index() && !game.size().exact {
            game.index().map_err(|cause| cause.within("game.piles"))?;
        }
        if let Some(second) = self.second_learner()? {
            second.check().map_err(|cause| cause.within(OPPONENT_KEY))?;
        }
        self.vote().check(game)
    }

    /// The memory for the learner alone.
    #[doc(hidden)]
    pub fn learner_bytes(&self) -> Result<f64> {
        Ok(kinds::memory(self)?.bytes)
    }

    /// The memory for the learner and the board's indexes.
    #[doc(hidden)]
    pub fn bytes_needed(&self) -> Result<f64> {
        let size = self.game.size();
        if !self.is_measured_exactly() {
            return self.learner_bytes();
        }
        // One byte a position for its exact result, and four for a curriculum's order.
        let per_position = if self.training.starts == StartOrder::Curriculum { 5.0 } else { 1.0 };
        Ok(self.learner_bytes()? + size.index_bytes() + per_position * size.positions)
    }

    fn check_memory(&self) -> Result<()> {
        let MemoryNeed { bytes, noun, alternative } = kinds::memory(self)?;
        let (game, needed) = (&self.game, self.bytes_needed()?);
        let at_least = if game.size().exact { "" } else { "at least " };
        require!(
            needed <= self.memory_limit(),
            "game.piles: {game} has {at_least}{} positions. Its {noun} needs {at_least}{} ({} with the indexes), \
             past the memory limit of {}. Use fewer or smaller piles{alternative}, or raise training.memory_limit_mib",
            text::big_count(game.size().positions),
            text::bytes(bytes),
            text::bytes(needed),
            text::bytes(self.memory_limit())
        );
        Ok(())
    }
}
