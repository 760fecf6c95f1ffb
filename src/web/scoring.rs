//! Scoring and verifying an agent on any board within the browser's limits.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::arena::SharedArena;
use super::reply::{Posted, Reply};
use super::{limits, matches};
use arena::score::accuracy::{Breakdown, Coverage, EvalOptions};
use arena::score::evaluation::evaluate;
use arena::verify::{self, VerifyOptions};
use games::Game;
use games::agent::Agent;
use games::error::Result;

#[derive(Deserialize)]
pub(super) struct ScoringRequest {
    game: Game,
    agent: String,
    #[serde(default)]
    seed: u64,
    by: Option<Breakdown>,
}

impl ScoringRequest {
    /// The result of `score`, with the game and the warnings about the agent.
    fn answer(&self, score: impl FnOnce(&dyn Agent) -> Result<Value>) -> Result<Json<Value>> {
        limits::game(&self.game)?;
        let (agent, recipe) = matches::agent(&self.agent, &self.game, 1)?;
        let mut result = score(&*agent)?;
        result["warnings"] = json!(matches::warnings(&self.agent, &recipe, &self.game));
        result["game"] = json!(self.game);
        Ok(Json(result))
    }
}

pub(super) async fn eval(arena: SharedArena, Posted(request): Posted<ScoringRequest>) -> Reply {
    let work = move || {
        request.answer(|agent| {
            let sample = limits::sample(agent);
            let options = EvalOptions {
                seed: request.seed,
                coverage: Coverage::Sample(sample),
                by: request.by,
                ..EvalOptions::default()
            };
            let mut result = json!(evaluate(agent, &request.game, &options)?);
            result["sample"] = json!(sample);
            Ok(result)
        })
    };
    arena.jobs.run(work).await
}

pub(super) async fn verify(arena: SharedArena, Posted(request): Posted<ScoringRequest>) -> Reply {
    let work = move || {
        request.answer(|agent| {
            let options = VerifyOptions { seed: request.seed, budget: Some(limits::verify_budget(agent)) };
            Ok(json!(verify::verify(agent, &request.game, &options)?))
        })
    };
    arena.jobs.run(work).await
}
