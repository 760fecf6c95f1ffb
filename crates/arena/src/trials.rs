//! How often an agent that plays by chance goes wrong in one position.

use serde::Serialize;

use games::agent::{Agent, checked_decision};
use games::error::Result;
use games::rng::Rng;
use games::text::count;
use games::{Game, MAX_LISTED_MOVES, Position};
use solver::Oracle;

const MAX_SEEDS: u64 = 1_000;
/// The seeds end once the searches have looked at this many positions.
const MAX_NODES: u64 = 2_000_000;

/// An agent's decisions in one won position, with the seeds 1, 2, 3 and so on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trials {
    /// How many seeds were tried.
    pub seeds: u64,
    /// With how many of them it played a losing move.
    pub errors: u64,
    /// The first of those. Analysing the position with it shows the error.
    pub seed: Option<u64>,
}

impl Trials {
    /// None if the position is lost, or the seed makes no difference to the agent.
    #[doc(hidden)]
    pub fn of(agent: &dyn Agent, game: &Game, oracle: &Oracle, position: &Position) -> Result<Option<Self>> {
        let moves = game.rules().move_count(position);
        if agent.respondent().is_some()
            || !(1..=MAX_LISTED_MOVES.into()).contains(&moves)
            || !oracle.mover_wins(position)
        {
            return Ok(None);
        }
        let (mut agent, mut work) = (dyn_clone::clone_box(agent), 0);
        let mut trials = Self { seeds: 0, errors: 0, seed: None };
        while trials.seeds < MAX_SEEDS && work < MAX_NODES {
            trials.seeds += 1;
            let (before, mut rng) = (Rng::new(trials.seeds), Rng::new(trials.seeds));
            let decision = checked_decision(&mut *agent, game, position, &mut rng)?;
            if trials.seeds == 1 && decision.tied().len() == 1 && !decision.used_chance(before, rng) {
                return Ok(None);
            }
            work += decision.nodes + moves as u64;
            if !oracle.move_wins(position, decision.chosen_move(game, position)) {
                trials.errors += 1;
                trials.seed.get_or_insert(trials.seeds);
            }
        }
        Ok(Some(trials))
    }

    #[doc(hidden)]
    pub fn describe(&self) -> String {
        let errors = if self.errors == 0 { "none".to_owned() } else { count(self.errors) };
        format!(
            "The agent is random: in this position it plays a losing move with {errors} of the seeds 1 to {}.",
            count(self.seeds)
        )
    }
}
