//! Which positions get marked.

use serde::Serialize;

use crate::agents::Agent;
use crate::agents::random::Random;
use crate::error::Result;
use crate::game::{Census, Game, Id, Position};
use crate::rng::{Purpose, Rng};
use crate::theory::Oracle;

/// A sample gives up on a draw after this many positions that are lost or over.
const TRIES: usize = 200;
const MAX_SPLITTING_MOVES: u64 = 8;

/// How a sample of positions was drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sampling {
    /// Uniformly from the positions that the board reaches, up to pile order.
    Positions,
    /// Each pile's size uniformly from 0 to its size on the board, which is too large to count. If
    /// moves can split a pile, up to eight random ones follow.
    PileSizes,
}

/// Winning, unfinished positions by number. Some numbers have none.
pub(crate) struct Source<'a> {
    pub oracle: Oracle,
    pub count: usize,
    /// None if the positions are all that there are.
    pub sampling: Option<Sampling>,
    game: &'a Game,
    seed: u64,
    draw: Draw<'a>,
}

type Draw<'a> = Box<dyn Fn(usize, &mut Rng) -> Position + Sync + 'a>;

impl<'a> Source<'a> {
    pub fn all(game: &'a Game) -> Result<Self> {
        let index = game.index()?;
        let draw: Draw = Box::new(|number, _| index.position(number as Id));
        Ok(Self { oracle: Oracle::new(game)?, count: index.len(), sampling: None, game, seed: 0, draw })
    }

    pub fn sample(game: &'a Game, count: usize, seed: u64) -> Result<Self> {
        let census = game.rules().is_nim().then(|| Census::take(&game.start())).flatten();
        let draw: Draw = if let Some(census) = census {
            Box::new(move |_, rng| census.sample(rng))
        } else if let Ok(index) = game.index() {
            Box::new(|_, rng| index.position(rng.below(index.len()) as Id))
        } else {
            return Self::pile_sizes(game, count, seed, |rng| scattered(game, rng));
        };
        Ok(Self { oracle: Oracle::new(game)?, count, sampling: Some(Sampling::Positions), game, seed, draw })
    }

    /// No pile that `draw` gives may be larger than the largest of `game`.
    pub fn pile_sizes(
        game: &'a Game,
        count: usize,
        seed: u64,
        draw: impl Fn(&mut Rng) -> Vec<u64> + Sync + 'a,
    ) -> Result<Self> {
        let draw: Draw = Box::new(move |_, rng| Position::new(&draw(rng)));
        Ok(Self { oracle: Oracle::new(game)?, count, sampling: Some(Sampling::PileSizes), game, seed, draw })
    }

    pub fn position(&self, number: usize) -> Option<Position> {
        let mut rng = Rng::stream(self.seed, Purpose::Sampling, number as u64);
        let draws =
            (0..if self.sampling.is_some() { TRIES } else { 1 }).map(|_| (self.draw)(number, &mut rng));
        draws.into_iter().find(|position| !self.game.is_over(position) && self.oracle.mover_wins(position))
    }
}

fn scattered(game: &Game, rng: &mut Rng) -> Vec<u64> {
    let mut position = Position::new(&Vec::from_iter(game.piles().iter().map(|&pile| rng.up_to(pile))));
    for _ in 0..if game.rules().can_split() { rng.up_to(MAX_SPLITTING_MOVES) } else { 0 } {
        position = Random.choose(game, &position, rng).map_or(position.clone(), |step| position.after(step));
    }
    position.piles().to_vec()
}
