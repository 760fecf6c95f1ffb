//! A game file, solved state by state in one pass.

use std::sync::Arc;

use crate::listed_values::{explain_sum, mex};
use crate::method::Method;
use games::rules::states::States;
use games::text;
use games::{Game, Play, Position};

/// By state: its nimber or, in misère play, 1 if it is won.
pub(super) struct StateValues(Arc<States>, Vec<u32>);

impl StateValues {
    /// None in misère play if states can stand side by side, since nothing but the whole position then says who wins.
    pub fn new(game: &Game, states: &Arc<States>) -> Option<Self> {
        let (mut values, is_normal) = (vec![0; states.order.len()], game.play() == Play::Normal);
        if !is_normal && game.start().piles().len() > 1 {
            return None;
        }
        for &state in &states.order {
            let (options, value) = (states.options(state as usize), |&left: &u32| values[left as usize]);
            values[state as usize] = if is_normal {
                mex(options
                    .map(|option| option.iter().map(value).fold(0, |sum, value| sum ^ u64::from(value))))
                    as u32
            } else {
                let mut is_won = options.len() == 0;
                for option in options {
                    let mut live = option.iter().filter(|&&left| states.options(left as usize).len() > 0);
                    is_won |= live.next().is_some_and(|left| value(left) == 0);
                    live.next().is_none().then_some(())?;
                }
                is_won.into()
            };
        }
        Some(Self(Arc::clone(states), values))
    }
}

impl Method for StateValues {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        self.sum_value(position) != Some(0) || game.play() == Play::Misere && position.piles().is_empty()
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        let in_turn =
            || format!("Each of the {} states was solved in turn.", text::count(self.1.len() as u64));
        (game.play() == Play::Normal).then(|| explain_sum(self, game)).flatten().unwrap_or_else(in_turn)
    }

    fn covers(&self, game: &Game, position: &Position) -> bool {
        game.play() == Play::Normal || position.piles().len() <= 1
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        Some(self.1[self.0.number(&pile.components().first()?.text)].into())
    }
}
