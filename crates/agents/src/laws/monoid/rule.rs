//! A monoid as a saved rule, and the agent that plays by it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use games::agent::{Agent, Decision};
use games::error::{Result, bad_input, require};
use games::monoid::algebra::{Element, Monoid};
use games::rng::Rng;
use games::{Game, Position};

/// Elements are numbers here, and 0 is the identity.
#[derive(Clone, Serialize, Deserialize)]
pub struct MonoidRule {
    /// The element of each pile.
    piles: BTreeMap<u64, Element>,
    pub table: Vec<Vec<Element>>,
    pub losing: Vec<Element>,
}

impl MonoidRule {
    pub fn new(monoid: &Monoid, sizes: &[u64]) -> Self {
        Self {
            piles: (0..monoid.piles()).map(|pile| (sizes[pile], monoid.add_pile(0, pile))).collect(),
            table: monoid.table(),
            losing: monoid.elements().filter(|&element| monoid.is_losing(element)).collect(),
        }
    }

    pub fn check(&self) -> Result<()> {
        let order = self.table.len();
        let mut elements = self.table.iter().flatten().chain(self.piles.values()).chain(&self.losing);
        require!(
            order > 0
                && self.table.iter().all(|row| row.len() == order)
                && elements.all(|&element| (element as usize) < order),
            "the monoid's table must be square, and each element the number of one of its rows"
        );
        Ok(())
    }

    pub fn is_lost(&self, position: &Position) -> Result<bool> {
        let add = |element: Element, pile| -> Result<Element> {
            let own = self.piles.get(pile).ok_or_else(|| {
                bad_input!(
                    "the rule has no element for a pile of {pile}: it knows {} piles, up to {}. Use any number of those, or \
                     explain a brain that was trained on a larger board",
                    self.piles.len().saturating_sub(1),
                    self.piles.keys().last().unwrap_or(&0)
                )
            })?;
            Ok(self.table[element as usize][*own as usize])
        };
        Ok(self.losing.contains(&position.piles().iter().try_fold(0, add)?))
    }
}

/// Moves to a position whose element is losing, if there is one.
#[derive(Clone)]
pub struct MonoidAgent(pub Arc<MonoidRule>);

impl Agent for MonoidAgent {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let score = |action| Ok(if self.0.is_lost(&position.after(action))? { 1.0 } else { -1.0 });
        Decision::from_scores(game.moves(position)?.into_iter().map(score).collect::<Result<_>>()?, rng)
    }

    fn is_instant(&self) -> bool {
        true
    }
}
