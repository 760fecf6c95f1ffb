//! Single turns and whole battles. The page holds each game in progress, so a turn needs no state here.

use axum::Json;
use serde::Deserialize;
use serde_json::json;

use super::reply::{Posted, Reply};
use super::{Shared, folder, limits};
use crate::agents::Agent;
use crate::arena::analysis::analyze;
use crate::arena::battle::{self, BattleOptions};
use crate::brain::recipe::{Recipe, Stored};
use crate::error::Result;
use crate::game::Game;
use crate::rng::Rng;
use crate::theory::solve;

/// The agent, and any warning about it.
pub(super) fn agent(name: &str, game: &Game, games: u64) -> Result<(Box<dyn Agent>, Option<String>)> {
    limits::game(game)?;
    let recipe = Recipe::parse_with(
        name,
        |stored, path| {
            if stored == Stored::Brain { folder::locate_brain(path) } else { folder::locate(path) }
        },
        None,
    )?;
    let (mcts, minimax) = recipe.searches();
    limits::searches(game, mcts, minimax, games)?;
    Ok((recipe.agent(game)?, recipe.warning(game).map(|warning| format!("{name}: {warning}"))))
}

#[derive(Deserialize)]
pub(super) struct Turn {
    /// With the piles as they now stand.
    game: Game,
    agent: String,
    #[serde(default)]
    seed: u64,
}

pub(super) async fn turn(arena: Shared, Posted(Turn { game, agent: name, seed }): Posted<Turn>) -> Reply {
    let work = move || {
        let (mut agent, warning) = agent(&name, &game, 1)?;
        let (analysis, solution) = (analyze(&mut *agent, &game, &mut Rng::new(seed))?, solve(&game)?);
        Ok(Json(json!({
            "game": game,
            "move": analysis.chosen,
            "moves": analysis.moves,
            "outcome": solution.outcome,
            "explanation": solution.explanation,
            "warning": warning,
        })))
    };
    arena.jobs.run(work).await
}

#[derive(Deserialize)]
pub(super) struct Match {
    game: Game,
    agents: [String; 2],
    games: u64,
    #[serde(default)]
    seed: u64,
}

pub(super) async fn battle(
    arena: Shared,
    Posted(Match { game, agents, games, seed }): Posted<Match>,
) -> Reply {
    let work = move || {
        let (first, second) = (agent(&agents[0], &game, games)?.0, agent(&agents[1], &game, games)?.0);
        let mut result = json!(battle::battle(&*first, &*second, &game, &BattleOptions { games, seed })?);
        result["game"] = json!(game);
        Ok(Json(result))
    };
    arena.jobs.run(work).await
}
