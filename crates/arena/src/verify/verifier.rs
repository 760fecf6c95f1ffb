//! Asks an agent about positions, and judges its answers.

use super::findings::Answer;
use super::interrogation::Interrogation;
use crate::positions::candidates::fingerprint;
use crate::score::scorer::Choice;
use games::agent::Agent;
use games::error::Result;
use games::parallel::{Stop, Workers};
use games::rng::{Purpose, Rng};
use games::{Game, MAX_LISTED_MOVES, Move, Position};
use solver::Oracle;

/// The most moves whose scores are in memory at once.
const MOVES_PER_WAVE: u64 = 1 << 22;

pub(super) struct Verifier<'a> {
    pub game: &'a Game,
    pub oracle: Oracle,
    pub seed: u64,
    pub workers: Workers<Box<dyn Agent + 'a>>,
    pub stop: &'a Stop,
    /// One position in this many is asked twice, to notice an agent with a source of chance of its own.
    repeat_period: u64,
    pub interrogation: Interrogation,
}

impl<'a> Verifier<'a> {
    pub fn new(
        agent: &(dyn Agent + 'a),
        game: &'a Game,
        seed: u64,
        interrogation: Interrogation,
        stop: &'a Stop,
    ) -> Result<Self> {
        let (oracle, workers) = (Oracle::new(game)?, Workers::new(dyn_clone::clone_box(agent)));
        let repeat_period = (game.size().positions / 1_000.0).clamp(1.0, 64.0) as u64;

        Ok(Self { game, oracle, seed, workers, stop, repeat_period, interrogation })
    }

    pub fn start_is_won(&self) -> bool {
        self.oracle.mover_wins(&self.game.start())
    }

    /// How many positions to ask about at once.
    pub fn wave(&self) -> usize {
        (MOVES_PER_WAVE / self.game.most_moves().clamp(1, MAX_LISTED_MOVES)).min(8_192) as usize
    }

    /// The position seeds the agent, so it gives the same answer whichever strategy or thread asks.
    pub fn ask(&self, agent: &mut dyn Agent, position: &Position) -> Result<Answer> {
        self.stop.check()?;
        let key = fingerprint(position);
        let fresh = || Rng::stream(self.seed, Purpose::Scoring, key);
        let mut rng = fresh();
        let can_list_moves = || self.game.rules().move_count(position) <= MAX_LISTED_MOVES.into();
        if let Some(respondent) = agent.respondent().filter(|_| can_list_moves()) {
            return self.interrogation.ask(
                respondent,
                (self.game, &self.oracle),
                position,
                &mut rng,
                self.stop,
            );
        }
        let choice = Choice::of(agent, self.game, position, &mut rng)?;
        let doubt = match &choice {
            Choice::Played(_) => Some("some positions have too many moves to list the agent's ties"),
            Choice::Tied(decision) => {
                let mut changes = || -> Result<bool> {
                    let again = Choice::of(agent, self.game, position, &mut fresh())?;
                    Ok(!matches!(again, Choice::Tied(again) if again.tied() == decision.tied()))
                };
                if decision.used_chance(fresh(), rng) {
                    Some("the agent uses randomness beyond breaking ties, so another seed may find an error")
                } else if key.is_multiple_of(self.repeat_period) && changes()? {
                    Some("the agent gave different answers when it was asked twice about one position")
                } else {
                    None
                }
            }
        };
        let is_won = self.oracle.mover_wins(position);
        let error = if is_won { choice.error(self.game, &self.oracle, position) } else { None };
        Ok(Answer { choice, is_won, error, shown: None, varies: false, doubt })
    }

    pub fn ask_one(&self, position: &Position) -> Result<Answer> {
        self.workers.with(|agent| self.ask(&mut **agent, position))
    }

    pub fn ask_all(&self, positions: &[Position]) -> Result<Vec<Answer>> {
        let block = (positions.len() / 64).clamp(1, 64);
        let blocks = self.workers.map_blocks(0..positions.len(), block, |agent, block| {
            positions[block]
                .iter()
                .map(|position| self.ask(&mut **agent, position))
                .collect::<Result<Vec<_>>>()
        })?;
        Ok(blocks.into_iter().flatten().collect())
    }

    /// The moves that the agent may play.
    pub fn moves(&self, position: &Position, answer: &Answer) -> Vec<Move> {
        match &answer.choice {
            Choice::Played(action) => vec![*action],
            Choice::Tied(decision) => {
                let numbered = |&number: &usize| self.game.rules().nth_move(position, number as u128);
                decision.tied().iter().filter_map(numbered).collect()
            }
        }
    }
}
