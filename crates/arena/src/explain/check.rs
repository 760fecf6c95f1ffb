//! Checks a formula against the exact solution, on boards far larger than the one that it was fitted to.

use std::sync::Arc;

use serde::Serialize;

use crate::positions::source::PositionSource;
use crate::score::accuracy::EvalOptions;
use crate::score::accuracy::Sampling;
use crate::score::scorer::{self, Choice};
use agents::laws::agent::RuleAgent;
use agents::laws::formula::Formula;
use games::Position;
use games::agent::Agent;
use games::error::Result;
use games::parallel::{Stop, Workers};
use games::rng::Rng;
use games::text;
use games::{Game, Play};
use solver::Oracle;

const POSITIONS: usize = 10_000;
const MAX_PILES: usize = 50;
const HUGE_PILE: u64 = 1 << 60;
/// For games whose values have no proved period.
const LARGE_PILE: u64 = 1_000;

#[derive(Serialize)]
pub(crate) struct RuleCheck {
    /// The share of the positions in which the rule's move wins.
    pub accuracy: f64,
    /// Random winning positions.
    pub positions: u64,
    /// Where they were drawn from, in words.
    pub boards: String,
}

pub(crate) fn check_rule(formula: &Formula, home: &Game, seed: u64) -> Result<RuleCheck> {
    let on = |piles: &[u64]| Game::new(piles, home.play(), home.rules().clone());
    let solvable = |piles: &Vec<u64>| on(piles).ok().filter(|game| Oracle::new(game).is_ok());
    let limit = formula.values.limit().unwrap_or(HUGE_PILE);
    let game;
    let (source, boards) = if home.rules().is_nim() || home.play() == Play::Normal {
        game = [limit, limit.min(LARGE_PILE)]
            .map(|largest| vec![largest])
            .iter()
            .find_map(solvable)
            .unwrap_or_else(|| home.clone());
        let largest = game.start().piles().first().copied().unwrap_or(0);
        let shown = if largest == HUGE_PILE { "2^60".to_owned() } else { text::count(largest) };
        (
            PositionSource::new(
                &game,
                &Oracle::new(&game)?,
                POSITIONS,
                Some((Sampling::PileSizes, seed)),
                move |_, rng| Position::new(&random_board(largest, rng)),
            ),
            format!("boards of up to {MAX_PILES} piles of up to {shown}"),
        )
    } else {
        // A uniform sample needs the positions listed, so this takes the largest board that can be.
        let scaled =
            |factor: u64| home.piles().iter().map(move |pile| pile.saturating_mul(factor).min(limit));
        let larger: [Vec<u64>; 3] = [
            scaled(2).chain(scaled(1)).collect(),
            scaled(1).chain(scaled(1)).collect(),
            scaled(1).chain(scaled(1).max()).collect(),
        ];
        let listed = |piles: &Vec<u64>| on(piles).ok().filter(|game| game.index().is_ok());
        game = larger.iter().find_map(listed).map_or_else(|| on(&Vec::from_iter(scaled(1))), Ok)?;
        (
            PositionSource::sample(&game, &Oracle::new(&game)?, POSITIONS, seed, &Stop::default())?,
            format!("the board {}", text::list(game.piles())),
        )
    };
    let (workers, options) = (
        Workers::new(RuleAgent(Arc::new(formula.clone()))),
        EvalOptions { seed, mistakes: 0, ..Default::default() },
    );
    let evaluation = scorer::score_positions(
        &game,
        &source,
        &options,
        &workers,
        |_, _| (),
        |agent, position, rng| agent.choose(&game, position, rng).map(Choice::Played),
    )?;
    Ok(RuleCheck { accuracy: evaluation.accuracy, positions: evaluation.positions, boards })
}

/// Each board draws its own scale, so that endings with small piles are as common as huge piles.
fn random_board(largest: u64, rng: &mut Rng) -> Vec<u64> {
    let scale = largest >> rng.below(largest.max(1).ilog2() as usize + 1);
    (0..=rng.below(MAX_PILES)).map(|_| rng.up_to(scale)).collect()
}
