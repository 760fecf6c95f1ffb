//! Answers queries in normal play, on as many threads as they need.

use rayon::prelude::*;

use super::control::Control;
use super::couple::Couple;
use super::game::ComponentGame;
use super::search::{Search, Team};
use super::table::Table;
use games::error::Result;

/// Positions expanded before a query is hard enough to call the other threads.
const SOLO_WORK: u64 = 1024;

/// A game with what is known of its components.
pub(super) struct Engine<G: ComponentGame> {
    pub game: G,
    pub table: Table<G>,
}

impl<G: ComponentGame> Engine<G> {
    pub fn new(game: G, bytes: usize) -> Self {
        Self { game, table: Table::new(bytes) }
    }

    /// Tries each component beside a pile of 0, 1, 2 and so on, until the couple is lost.
    pub fn nimber(&self, components: &[G::Component], control: &Control) -> Result<u64> {
        let mut sum = 0;
        for component in components {
            let mut nimber = 0;
            while !self.is_lost(std::slice::from_ref(component), nimber, control)? {
                nimber += 1;
                super::search::check_pile(nimber)?;
            }
            sum ^= nimber;
        }
        Ok(sum.into())
    }

    pub fn is_lost(&self, components: &[G::Component], pile: u8, control: &Control) -> Result<bool> {
        let mut root = Couple::new(pile);
        root.add(components, &self.game, &self.table);
        if let Some(is_lost) = root.is_lost() {
            return Ok(is_lost);
        }
        root.rate(&self.game);
        let threads = rayon::current_num_threads();
        let run = |team: Option<&Team>, quota| {
            Search::new(&self.game, &self.table, control, team, quota).run(root.clone())
        };
        run(None, if threads == 1 { u64::MAX } else { SOLO_WORK }).unwrap_or_else(|| {
            let team = Team::new();
            let results =
                (0..threads).into_par_iter().with_max_len(1).filter_map(|_| run(Some(&team), u64::MAX));
            results.reduce_with(Result::or).expect("the first thread to finish has a result")
        })
    }
}
