//! A sum of different games in normal play, by the nimbers that each game's own solution gives.

use std::sync::Arc;

use crate::listed_values::explain_sum;
use crate::method::Method;
use games::error::{Result, bad_input};
use games::rules::sum::Sum;
use games::{Game, Play, Position};

/// The nimber of a position of one game, if it is within what the game's board reaches.
pub(super) type Nimbers = Box<dyn Fn(&Position) -> Option<u64> + Send + Sync>;

/// It holds the number of each part's game, with its nimbers.
pub(super) struct SummandValues(Arc<Sum>, Vec<(usize, Nimbers)>);

impl SummandValues {
    pub fn new(game: &Game, sum: Arc<Sum>, solve: impl Fn(&Game) -> Result<Nimbers>) -> Result<Self> {
        let mut solved = Vec::new();
        for part in game.rules().texts().into_iter().flat_map(|texts| texts.texts(game.piles())) {
            let (summand, piles) = sum.open(&part)?;
            let board = Game::new(&piles, Play::Normal, sum.0[summand].1.clone())?;
            let nimbers = solve(&board).ok().filter(|nimbers| nimbers(&board.start()).is_some());
            let nimbers = nimbers.ok_or_else(|| {
                bad_input!("{part} is too large to find the nimber of; use a smaller board")
            })?;
            solved.push((summand, nimbers));
        }
        Ok(Self(sum, solved))
    }
}

impl Method for SummandValues {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        self.sum_value(position).expect("a position of this board") != 0
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        explain_sum(self, game).unwrap_or_default()
    }

    fn covers(&self, _: &Game, position: &Position) -> bool {
        self.sum_value(position).is_some()
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        let (summand, piles) = self.0.open(&pile.components().first()?.text).ok()?;
        let position = self.0.0[summand].1.position_of(&piles);
        self.1.iter().filter(|(own, _)| *own == summand).find_map(|(_, nimbers)| nimbers(&position))
    }
}
