//! Plays by the answers of a [`Respondent`].

use std::sync::Arc;

use games::agent::decision::Decision;
use games::agent::respondent::{Reply, Respondent, illegal};
use games::agent::{Agent, checked_move};
use games::error::{Error, Result};
use games::parallel;
use games::rng::Rng;
use games::{Game, Move, Position};

/// An agent that asks `respondent`. `evaluate` can ask it in batches and in other orders of the
/// piles, and can count its illegal answers.
pub fn outside_agent(respondent: Arc<dyn Respondent>) -> Box<dyn Agent> {
    Box::new(Outside(respondent))
}

#[derive(Clone)]
struct Outside(Arc<dyn Respondent>);

impl Agent for Outside {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        decision_for(&[self.choose(game, position, rng)?], game, position, rng)
    }

    fn choose(&mut self, game: &Game, position: &Position, _: &mut Rng) -> Result<Move> {
        legal_move(&*self.0, game, game.arrange(position))
    }

    fn respondent(&self) -> Option<&dyn Respondent> {
        Some(&*self.0)
    }
}

/// The same agent, which a game shows each position in a random order.
pub fn in_random_orders(respondent: &dyn Respondent) -> impl Agent {
    InRandomOrders(respondent)
}

#[derive(Clone)]
struct InRandomOrders<'a>(&'a dyn Respondent);

impl Agent for InRandomOrders<'_> {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        decision_for(&[self.choose(game, position, rng)?], game, position, rng)
    }

    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        legal_move(self.0, game, game.random_order(position, rng))
    }
}

/// The same agent, which ends with [`Error::Stopped`] once `stop` is raised.
pub fn until(stop: &parallel::Stop, agent: Box<dyn Agent>) -> Box<dyn Agent> {
    struct Stoppable(Box<dyn Agent>, parallel::Stop);
    impl Respondent for Stoppable {
        fn answer(&self, game: &Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>> {
            self.1.check()?;
            self.0.respondent().map_or(Ok(Vec::new()), |inner| inner.answer(game, questions))
        }

        fn version(&self) -> Option<&str> {
            self.0.respondent()?.version()
        }
    }
    outside_agent(Arc::new(Stoppable(agent, stop.clone())))
}

/// The `chosen` moves score 1, and the others 0.
pub fn decision_for(chosen: &[Move], game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
    let scores = game.moves(position)?.into_iter().map(|action| f32::from(chosen.contains(&action)));
    Decision::from_scores(scores.collect(), rng)
}

pub fn legal_move(respondent: &dyn Respondent, game: &Game, piles: Vec<u64>) -> Result<Move> {
    let piles = [piles];
    let Reply { text, action } = checked_replies(respondent, game, &piles)?.remove(0);
    action.map_err(|problem| illegal(game, &piles[0], &text, &problem))
}

/// Asks, and makes sure that each question has a reply, and that each move belongs to its position.
pub fn checked_replies(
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
            .try_for_each(|&action| checked_move(game, &game.rules().position_of(piles), action).map(drop))?;
    }
    Ok(replies)
}

/// A pool of one thread, if work with these agents must move to one so that they are asked in a fixed order.
pub fn pool_for(agents: &[&dyn Agent]) -> Result<Option<rayon::ThreadPool>> {
    let needs_one =
        rayon::current_num_threads() > 1 && agents.iter().any(|agent| agent.respondent().is_some());
    needs_one.then(|| parallel::pool(1)).transpose()
}
