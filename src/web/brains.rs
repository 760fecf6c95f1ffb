//! Describing and downloading brains.

use axum::Json;
use axum::http::header;
use axum::response::IntoResponse;
use serde_json::json;

use super::jobs::StopOnDrop;
use super::reply::{Named, Reply};
use super::server::SharedArena;
use super::{folder, limits};
use arena::brain::Brain;
use arena::explain::laws::Laws;
use arena::explain::wording::Wording;
use arena::score::accuracy::{Breakdown, Coverage, EvalOptions};
use arena::score::evaluation::evaluate_until;
use arena::value_map::value_map;
use experiments::report::automata::StateDiagram;
use experiments::report::canvas::Picture;
use experiments::workflows::explain::explain_laws;
use games::error::{Error, require};

const MAP_POSITIONS: usize = 500;
const MISTAKES: usize = 100;
/// Of a board that is too large to list.
const SAMPLE: u64 = 2_000;

pub(super) async fn describe(arena: SharedArena, Named { name }: Named) -> Reply {
    let leaving = StopOnDrop::default();
    let stop = leaving.0.clone();
    let work = move || {
        let brain = Brain::load(folder::locate_brain(&name)?)?;
        stop.check()?;
        let (game, is_listed) = (brain.config().game(), brain.config().is_measured_exactly());
        let options = EvalOptions {
            mistakes: MISTAKES,
            by: Some(Breakdown::Sticks),
            coverage: if is_listed { Coverage::Auto } else { Coverage::Sample(SAMPLE) },
            ..Default::default()
        };
        let marks = limits::game(game)
            .is_ok()
            .then(|| evaluate_until(&*brain.learned_agent(), game, &options, &stop));
        stop.check()?;
        // The map and the rule need every position of the board.
        let map = is_listed.then(|| value_map(brain.listed_values()?, MAP_POSITIONS)).transpose()?;
        stop.check()?;
        let laws = is_listed.then(|| explain_laws(&brain, 1).ok()).flatten();
        let explanation = laws.as_ref().and_then(|laws| laws.formula.as_ref());
        let diagram = laws
            .iter()
            .find_map(Laws::found_automaton)
            .map(|automaton| StateDiagram { game, automaton }.svg());
        stop.check()?;
        let within_limits = limits::piles_within(game);
        Ok(Json(json!({
            "name": name,
            "game": game,
            "episodes": brain.episodes(),
            "marks": marks.transpose()?,
            "map": map,
            "wording": explanation.map(|explanation| Wording::of(brain.label(), explanation)),
            "explanation": explanation,
            "headline": laws.as_ref().map(|laws| &laws.headline),
            "monoid": laws.as_ref().map(|laws| &laws.monoid),
            "automaton": laws.as_ref().map(|laws| &laws.automaton),
            "diagram": diagram.transpose()?,
            "position_within_limits": game.rules().text(&within_limits),
            "piles_within_limits": within_limits,
        })))
    };
    arena.readings.queue(work).await
}

pub(super) async fn download(arena: SharedArena, Named { name }: Named) -> Reply<impl IntoResponse> {
    let work = move || {
        // Only a brain is handed out, but it need not be one that the browser can open.
        let path = folder::locate_file(&name)?;
        Brain::peek(&path)?;
        let unreadable = |cause| Error::Failed(format!("cannot read {name}: {cause}"));
        let size = path.metadata().map_err(unreadable)?.len();
        require!(
            size <= limits::UPLOAD_BYTES as u64,
            "{name} is too large to download here; copy it from the arena's folder"
        );
        std::fs::read(&path).map_err(unreadable)
    };
    let headers = [(header::CONTENT_TYPE, "application/zip"), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, arena.jobs.run(work).await?))
}
