//! Asks an outside agent about a position in every order of its piles, and several times in each.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::findings::Answer;
use crate::score::scorer::{Choice, LosingChoice};
use agents::outside::{decision_for, legal_move};
use games::agent::respondent::Respondent;
use games::error::Result;
use games::parallel::Stop;
use games::rng::Rng;
use games::text;
use games::{Game, Position};
use solver::Oracle;

/// How often each question is put. It is more on a small board, where a rare error has few chances to show.
const ASKINGS: [f64; 2] = [2.0, 100.0];

/// An outside agent is asked from one thread, so the counts do not depend on any timing.
pub(super) struct Interrogation {
    askings: u64,
    /// How many more orders may be asked about in full. Once none are, a proof is out of reach.
    spare: AtomicU64,
}

impl Interrogation {
    pub fn new(game: &Game, budget: u64, most_orders: u64) -> Self {
        let askings = (budget as f64 / game.size().positions).clamp(ASKINGS[0], ASKINGS[1]) as u64;
        Self { askings, spare: AtomicU64::new(most_orders) }
    }

    /// What a proof takes on trust.
    pub fn assumption(&self) -> String {
        format!(
            "its answer depends only on the piles that it is shown: it was shown each position in every order, {} \
             times, and never changed an answer",
            text::count(self.askings)
        )
    }

    /// Its choice is all the moves that it was seen to play.
    pub fn ask(
        &self,
        respondent: &dyn Respondent,
        (game, oracle): (&Game, &Oracle),
        position: &Position,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Result<Answer> {
        let spare = self.spare.load(Relaxed);
        let all = game.all_orders(position, spare as usize);
        let mut doubt = all.is_none().then_some(
            "the positions have too many orders of their piles to ask about them all; a larger budget allows more",
        );
        let askings = if all.is_some() { self.askings } else { 1 };
        let (sorted, others) =
            (game.arrange(position), all.unwrap_or_else(|| vec![game.random_order(position, rng)]));
        let mut spare = spare.saturating_sub(others.len() as u64);
        let is_won = oracle.mover_wins(position);
        let (mut played, mut first_error) = (Vec::new(), None);
        for order in [&sorted].into_iter().chain(others.iter().filter(|order| **order != sorted)) {
            let mut earlier = None;
            for _ in 0..askings {
                stop.check()?;
                let action = legal_move(respondent, game, order.clone())?;
                if earlier.replace(action).is_some_and(|earlier| earlier != action) {
                    doubt =
                        Some("the agent gave different answers when it was asked twice about one position");
                }
                if !played.contains(&action) {
                    played.push(action);
                    if is_won && !oracle.move_wins(position, action) {
                        first_error.get_or_insert((action, order.clone()));
                    }
                }
            }
        }
        if doubt.is_some() {
            spare = 0;
        }
        self.spare.store(spare, Relaxed);
        Ok(Answer {
            choice: Choice::Tied(decision_for(&played, game, position, rng)?),
            is_won,
            error: first_error.as_ref().map(|&(action, _)| LosingChoice { action, losing: 1, tied: 1 }),
            shown: first_error.map(|(_, order)| order).filter(|order| *order != sorted),
            varies: played.len() > 1,
            doubt,
        })
    }
}
