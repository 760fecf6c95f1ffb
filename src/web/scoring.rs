//! Scoring and verifying an agent on any board within the browser's limits.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::read_game;
use super::reply::{Posted, Reply};
use super::server::SharedArena;
use super::{limits, matches};
use arena::score::evaluation::evaluate;
use arena::score::settings::EvalSettings;
use arena::verify::{self, VerifyOptions};
use games::agent::Agent;
use games::error::Result;
use games::{Game, GameSettings};

#[derive(Deserialize)]
pub(super) struct ScoringRequest {
    game: GameSettings,
    agent: String,
    #[serde(flatten)]
    settings: EvalSettings,
}

impl ScoringRequest {
    /// The result of `score`, with the game and the warnings about the agent.
    fn answer(
        self,
        score: impl FnOnce(&dyn Agent, &Game, EvalSettings) -> Result<Value>,
    ) -> Result<Json<Value>> {
        let game = read_game(self.game, &[&self.agent])?;
        limits::game(&game)?;
        let (agent, recipe) = matches::agent(&self.agent, &game, 1)?;
        let mut result = score(&*agent, &game, self.settings)?;
        result["warnings"] = json!(matches::warnings(&self.agent, &recipe, &game));
        result["game"] = json!(game);
        Ok(Json(result))
    }
}

pub(super) async fn eval(arena: SharedArena, Posted(request): Posted<ScoringRequest>) -> Reply {
    let score = |agent: &dyn Agent, game: &Game, EvalSettings { seed, by, .. }| {
        // The browser's limits leave a request no say in how much is scored.
        let settings =
            EvalSettings { sample: Some(limits::sample(agent)), seed, by, ..EvalSettings::default() };
        let mut result = json!(evaluate(agent, game, &settings.options(game)?)?);
        result["sample"] = json!(settings.sample);
        Ok(result)
    };
    arena.jobs.run(move || request.answer(score)).await
}

pub(super) async fn verify(arena: SharedArena, Posted(request): Posted<ScoringRequest>) -> Reply {
    let score = |agent: &dyn Agent, game: &Game, EvalSettings { seed, .. }| {
        Ok(json!(verify::verify(
            agent,
            game,
            &VerifyOptions { seed, budget: Some(limits::verify_budget(agent)) }
        )?))
    };
    arena.jobs.run(move || request.answer(score)).await
}
