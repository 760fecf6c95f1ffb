//! Single turns and whole battles. The page holds each game in progress, so a turn needs no state here.

use axum::Json;
use serde::Deserialize;
use serde_json::json;

use super::catalog::read_game;
use super::reply::{Posted, Reply};
use super::server::SharedArena;
use super::{folder, limits};
use arena::analysis::analyze;
use arena::battle::{self, BattleOptions};
use arena::roster::{FileKind, Loader, Recipe};
use games::agent::Agent;
use games::error::Result;
use games::rng::Rng;
use games::{Game, GameSettings};
use solver::solve;

/// An agent within the browser's limits, and the recipe that made it.
pub(super) fn agent(name: &str, game: &Game, games: u64) -> Result<(Box<dyn Agent>, Recipe)> {
    let locate = |kind, path: &str| {
        if kind == FileKind::Brain { folder::locate_brain(path) } else { folder::locate(path) }
    };
    name.split([':', ','])
        .filter_map(|setting| setting.split_once('='))
        .try_for_each(|(key, value)| limits::typed(key, value))?;
    let recipe = Recipe::load(name, &Loader { locate: &locate, ..Loader::sharing(None) })?;
    let (mcts, minimax) = recipe.searches();
    limits::searches(game, mcts, minimax, games)?;
    Ok((recipe.agent(game)?, recipe))
}

pub(super) fn warnings(name: &str, recipe: &Recipe, game: &Game) -> Vec<String> {
    recipe.warnings(game).iter().map(|warning| format!("{name}: {warning}")).collect()
}

#[derive(Deserialize)]
pub(super) struct Turn {
    /// With the piles as they now stand.
    game: GameSettings,
    agent: String,
    #[serde(default)]
    seed: u64,
}

pub(super) async fn turn(
    arena: SharedArena,
    Posted(Turn { game, agent: name, seed }): Posted<Turn>,
) -> Reply {
    let work = move || {
        let game = read_game(game, &[&name])?;
        limits::position(&game)?;
        let (mut agent, recipe) = agent(&name, &game, 1)?;
        let (analysis, solution) = (analyze(&mut *agent, &game, &mut Rng::new(seed))?, solve(&game)?);
        let mut shown = json!(game);
        shown["picture"] = json!(game.picture());
        Ok(Json(json!({
            "game": shown,
            "move": analysis.chosen,
            "moves": analysis.moves,
            "outcome": solution.outcome,
            "explanation": solution.explanation,
            "warning": recipe.warning(&game).map(|warning| format!("{name}: {warning}")),
            "warnings": warnings(&name, &recipe, &game),
        })))
    };
    arena.jobs.run(work).await
}

#[derive(Deserialize)]
pub(super) struct BattleRequest {
    game: GameSettings,
    agents: [String; 2],
    games: u64,
    #[serde(default)]
    seed: u64,
}

pub(super) async fn battle(
    arena: SharedArena,
    Posted(BattleRequest { game, agents, games, seed }): Posted<BattleRequest>,
) -> Reply {
    let work = move || {
        let game = read_game(game, &[&agents[0], &agents[1]])?;
        limits::game(&game)?;
        let side = |number: usize| {
            agent(&agents[number], &game, games).map_err(|cause| cause.within(["Agent A", "Agent B"][number]))
        };
        let (first, second) = (side(0)?, side(1)?);
        let mut result = json!(battle::battle(&*first.0, &*second.0, &game, &BattleOptions { games, seed })?);
        result["warnings"] =
            json!([warnings(&agents[0], &first.1, &game), warnings(&agents[1], &second.1, &game)].concat());
        result["game"] = json!(game);
        Ok(Json(result))
    };
    arena.jobs.run(work).await
}
