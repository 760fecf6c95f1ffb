//! The agent that plays by a formula: it moves to a position that the formula calls lost.

use std::sync::Arc;

use super::formula::{Addition, Formula, Reversal, Values};
use games::agent::random::Random;
use games::agent::{Agent, Decision};
use games::error::{Result, bad_input};
use games::rng::Rng;
use games::{Game, Move, Position};

/// In a huge pile, no more small parts than this are ever tried.
const MAX_SMALL_PART: u64 = 10_000;

#[derive(Clone)]
pub struct RuleAgent(pub Arc<Formula>);

impl RuleAgent {
    pub fn check(&self, position: &Position) -> Result<()> {
        match (self.0.values.limit(), position.piles().first()) {
            (Some(limit), Some(&largest)) if largest > limit => Err(bad_input!(
                "the rule has no value for a pile of {largest}: it knows piles up to {limit}, and no period. \
                 Use smaller piles, or explain a brain that was trained on larger ones"
            )),
            _ => Ok(()),
        }
    }

    /// A move that ends the game is judged by who has won.
    fn wins(&self, game: &Game, position: &Position, action: Move) -> bool {
        let after = position.after(action);
        if game.is_over(&after) { game.play().end_value() < 0 } else { self.0.is_lost(&after) }
    }

    /// Past this size, a part that a move leaves is like a smaller one, except in columns of sizes.
    fn small_part(&self) -> u64 {
        let repeating = match (&self.0.values, self.0.addition) {
            (Values::Table { values, period }, _) => values.len() as u64 + period.unwrap_or(0),
            (Values::Size, Addition::Sum { modulus, .. }) => modulus,
            (Values::Size, Addition::Columns { .. }) => 0,
        };
        let reversed =
            self.0.reversed.map_or(0, |(Reversal::PilesAtMost(most) | Reversal::ValuesAtMost(most))| most);
        let special = self.0.exceptions.iter().flatten().copied().fold(reversed, u64::max);
        repeating.saturating_add(special).clamp(1, MAX_SMALL_PART)
    }

    /// For each pile size, the move that brings every column of sizes to a multiple of the modulus.
    fn balancing_moves(&self, position: &Position) -> Vec<Move> {
        let (Values::Size, Addition::Columns { base, modulus }) = (&self.0.values, self.0.addition) else {
            return Vec::new();
        };
        let largest = position.piles().first().copied().unwrap_or(0);
        let units = std::iter::successors(Some(1u64), |unit| unit.checked_mul(base))
            .take_while(|&unit| unit <= largest);
        let columns: Vec<(u64, u64)> =
            units.map(|unit| (unit, position.piles().iter().map(|size| size / unit % base).sum())).collect();
        let balance = |size: u64| {
            let left = columns.iter().try_fold(0u64, |left, &(unit, sum)| {
                let digit = (modulus - (sum - size / unit % base) % modulus) % modulus;
                left.checked_add(digit.checked_mul(unit)?).filter(|&left| digit < base && left < size)
            });
            left.map(|left| Move::leaving(size, left, 0))
        };
        position.sizes().filter_map(balance).collect()
    }
}

impl Agent for RuleAgent {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.check(position)?;
        let scores = game
            .moves(position)?
            .into_iter()
            .map(|action| if self.wins(game, position, action) { 1.0 } else { -1.0 });
        Decision::from_scores(scores.collect(), rng)
    }

    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        self.check(position)?;
        let (rules, small_part) = (game.rules(), self.small_part());
        let heaps = rules.require_heaps("a rule of piles")?;
        let mut candidates: Vec<Move> =
            position.sizes().flat_map(|size| heaps.pile_moves(size, small_part)).collect();
        let is_new = |action: &Move| {
            heaps.allows(*action) && !(rules.is_nim() && action.size() - action.take() <= small_part)
        };
        candidates.extend(self.balancing_moves(position).into_iter().filter(is_new));
        // In random order, so that it can stop at the first that wins.
        while !candidates.is_empty() {
            let action = candidates.swap_remove(rng.below(candidates.len()));
            if self.wins(game, position, action) {
                return Ok(action);
            }
        }
        Random.choose(game, position, rng)
    }

    fn is_instant(&self) -> bool {
        true
    }
}
