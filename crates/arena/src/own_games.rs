//! How well an agent plays whole games: against itself, as papers on AlphaZero often score it, and against perfect play.

use crate::battle::{BattleEvent, BattleOptions, watched_battle};
use games::agent::random::Random;
use games::agent::{Agent, checked_move};
use games::error::{Error, Result};
use games::parallel::Stop;
use games::rng::{Purpose, Rng};
use games::{Game, Position};
use solver::Oracle;

pub struct OwnGames {
    /// The share of its moves in won positions that keep the win. None if it met no such position.
    pub winning_moves: Option<f64>,
    /// The share of the games in which neither side gave up a won position.
    pub flawless: f64,
}

/// Plays the games of a battle that has `agent` on both sides.
pub fn own_games(agent: &dyn Agent, game: &Game, options: &BattleOptions, stop: &Stop) -> Result<OwnGames> {
    let start_is_won = Oracle::new(game)?.mover_wins(&game.start());
    let (mut chances, mut errors, mut flawless) = (0_u64, 0_u64, 0_u64);
    let (mut is_won, mut has_erred) = (start_is_won, false);
    watched_battle([agent, agent].map(dyn_clone::clone_box), game, options, |event| {
        match event {
            BattleEvent::Started { .. } => (is_won, has_erred) = (start_is_won, false),
            BattleEvent::Moved { gives_up_win, .. } => {
                chances += u64::from(is_won);
                errors += u64::from(gives_up_win);
                has_erred |= gives_up_win;
                // Only a winning move leaves the opponent a lost position.
                is_won = gives_up_win || !is_won;
            }
            BattleEvent::Won { .. } => flawless += u64::from(!has_erred),
        }
        stop.check()
    })?;
    Ok(OwnGames {
        winning_moves: (chances > 0).then(|| (chances - errors) as f64 / chances as f64),
        flawless: flawless as f64 / options.games as f64,
    })
}

/// How many of these won positions the agent plays on to a win against perfect play. A game ends at its first error.
pub fn carried_through(
    agent: &mut dyn Agent,
    game: &Game,
    oracle: &Oracle,
    starts: &[Position],
    seed: u64,
    stop: &Stop,
) -> Result<u64> {
    let mut wins = |start: &Position, rng: &mut Rng| {
        let mut position = start.clone();
        while !game.is_over(&position) {
            stop.check()?;
            let action =
                match game.only_move(&position).map_or_else(|| agent.choose(game, &position, rng), Ok) {
                    Err(Error::Illegal { .. }) => return Ok(false),
                    chosen => checked_move(game, &position, chosen?)?,
                };
            position = position.after(action);
            if oracle.mover_wins(&position) {
                return Ok(false);
            } else if !game.is_over(&position) {
                // Every move of a lost position loses, so perfect play may take any.
                position = position.after(Random.choose(game, &position, rng)?);
            }
        }
        Ok(true)
    };
    starts
        .iter()
        .zip(0..)
        .map(|(start, number)| wins(start, &mut Rng::stream(seed, Purpose::Battle, number)).map(u64::from))
        .sum()
}
