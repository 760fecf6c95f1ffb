//! Plays by the answers of a [`Respondent`].

use std::sync::Arc;

use super::agent::{Agent, checked_move};
use super::decision::Decision;
use super::respondent::{Reply, Respondent, illegal};
use crate::error::{Error, Result};
use crate::game::{Game, Move, Position};
use crate::parallel;
use crate::rng::Rng;

/// An agent that asks `respondent`. [`evaluate`](crate::evaluate) can ask it in batches and in other orders of the
/// piles, and can count its illegal answers.
pub fn outside_agent(respondent: Arc<dyn Respondent>) -> Box<dyn Agent> {
    Box::new(Outside(respondent))
}

#[derive(Clone)]
struct Outside(Arc<dyn Respondent>);

impl Agent for Outside {
    /// Its move scores 1, and the others 0.
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let chosen = self.choose(game, position, rng)?;
        Decision::from_scores(
            game.moves(position)?.into_iter().map(|action| f32::from(action == chosen)).collect(),
            rng,
        )
    }

    fn choose(&mut self, game: &Game, position: &Position, _: &mut Rng) -> Result<Move> {
        let piles = [game.arrange(position)];
        let Reply { text, action } = checked_replies(&*self.0, game, &piles)?.remove(0);
        action.map_err(|problem| illegal(game, &piles[0], &text, &problem))
    }

    fn respondent(&self) -> Option<&dyn Respondent> {
        Some(&*self.0)
    }
}

/// Asks, and makes sure that each question has a reply, and that each move belongs to its position.
pub(crate) fn checked_replies(
    respondent: &dyn Respondent,
    game: &Game,
    questions: &[Vec<u64>],
) -> Result<Vec<Reply>> {
    let replies = respondent.answer(game, questions)?;
    if replies.len() != questions.len() {
        let (given, asked) = (replies.len(), questions.len());
        return Err(Error::Failed(format!(
            "the agent gave {given} answers for {asked} positions; give one for each"
        )));
    }
    for (piles, reply) in questions.iter().zip(&replies) {
        reply
            .action
            .iter()
            .try_for_each(|&action| checked_move(game, &Position::new(piles), action).map(drop))?;
    }
    Ok(replies)
}

/// A pool of one thread, if work with these agents must move to one so that they are asked in a fixed order.
pub(crate) fn pool_for(agents: &[&dyn Agent]) -> Result<Option<rayon::ThreadPool>> {
    let needs_one =
        rayon::current_num_threads() > 1 && agents.iter().any(|agent| agent.respondent().is_some());
    needs_one.then(|| parallel::pool(1)).transpose()
}
