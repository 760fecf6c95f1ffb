//! Solves any impartial game whose positions fall apart into independent components.
//!
//! It finds only the values that a query needs, and keeps them for later queries from any thread.
//! A hard query uses every thread of the current pool. Its answer is the same on any number of them.

mod control;
mod couple;
mod engine;
mod entry;
mod game;
mod misere;
mod search;
mod table;
mod text_game;

pub(crate) use control::Control;
use engine::Engine;
pub(crate) use game::{ComponentGame, Visit, rough_exp2};
use misere::Misere;
pub(crate) use text_game::TextGame;

use games::Play;
use games::error::Result;

/// Exact answers about a sum of components, each given as its canonical text.
pub(crate) trait Solve: Send + Sync {
    /// Whether the player to move loses.
    fn is_lost(&self, components: &[&str], play: Play, control: &Control) -> Result<bool>;

    /// The component's nimber in normal play.
    fn nimber(&self, component: &str, control: &Control) -> Result<u64>;

    /// A winning move, as the index of the component that it is in and the components that replace it.
    /// There is none if the position is lost or finished. The move depends only on the position.
    fn winning_option(
        &self,
        components: &[&str],
        play: Play,
        control: &Control,
    ) -> Result<Option<(usize, Vec<String>)>>;
}

/// Ties the components that a game is searched in to the texts of its rules.
pub(crate) trait Notation: ComponentGame + Clone {
    /// Components whose sum has the same game tree as the text.
    fn read(&self, component: &str) -> Result<Vec<Self::Component>>;

    /// The texts that each move leaves.
    fn options(&self, component: &str) -> Vec<Vec<String>>;
}

/// A game, and all that its queries have found.
pub(crate) struct Solver<G: ComponentGame> {
    normal: Engine<G>,
    misere: Engine<Misere<G>>,
}

impl<G: Notation> Solver<G> {
    /// The table of each convention grows to at most half of `bytes`, and then forgets its cheapest entries.
    pub fn new(game: G, bytes: usize) -> Self {
        Self { normal: Engine::new(game.clone(), bytes / 2), misere: Engine::new(Misere(game), bytes / 2) }
    }

    fn read(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<G::Component>> {
        let mut sum = Vec::new();
        for text in texts {
            sum.append(&mut self.normal.game.read(text.as_ref())?);
        }
        sum.sort_unstable();
        Ok(sum)
    }
}

impl<G: Notation> Solve for Solver<G> {
    fn is_lost(&self, components: &[&str], play: Play, control: &Control) -> Result<bool> {
        let sum = self.read(components)?;
        match play {
            Play::Normal => self.normal.is_lost(&sum, 0, control),
            Play::Misere => self.misere.is_lost(&[sum], 0, control),
        }
    }

    fn nimber(&self, component: &str, control: &Control) -> Result<u64> {
        self.normal.nimber(&self.read([component])?, control)
    }

    fn winning_option(
        &self,
        components: &[&str],
        play: Play,
        control: &Control,
    ) -> Result<Option<(usize, Vec<String>)>> {
        if self.is_lost(components, play, control)? {
            return Ok(None);
        }
        // The move that the search came upon depends on timing and on earlier queries. The first that
        // wins in a fixed order does not, so the options are tried again, the easiest first.
        let game = &self.normal.game;
        let difficulty = |sum: Vec<G::Component>| -> f64 {
            let is_paired = |part| sum.iter().filter(|&other| other == part).count().is_multiple_of(2);
            let is_zero = |part| play == Play::Normal && (is_paired(part) || game.is_plainly_lost(part));
            sum.iter().filter(|&part| !is_zero(part)).map(|part| f64::from(game.difficulty(part))).sum()
        };
        let mut moves = Vec::new();
        for (index, component) in components.iter().enumerate() {
            let before = difficulty(self.read([component])?);
            for option in game.options(component) {
                moves.push((difficulty(self.read(&option)?) - before, index, option));
            }
        }
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, index, option) in moves {
            let mut left = components.to_vec();
            left.splice(index..=index, option.iter().map(String::as_str));
            if self.is_lost(&left, play, control)? {
                return Ok(Some((index, option)));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod brute_force;
#[cfg(test)]
mod tests;
