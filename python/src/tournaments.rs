//! Tournaments between named agents, brains and Python functions.

use std::path::PathBuf;

use nim_arena::{Result, Tournament};
use pyo3::prelude::*;

use crate::agents::Maker;
use crate::games::Game;
use crate::job;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    games: u64,
    seed: u64,
    gauntlet: bool,
    anchor: Option<String>,
    threads: usize,
}

/// An agent with no maker is entered by its name, and if it is `best`, that names a study.
type Entry = (String, bool, Option<Py<PyAny>>);

fn enter(tournament: &mut Tournament, name: &str, best: bool) -> Result<()> {
    if best { tournament.enter_best(name) } else { tournament.enter(name) }
}

/// The game that a tournament of these named agents would play.
#[pyfunction]
pub fn tournament_game(py: Python<'_>, names: Vec<(String, bool)>) -> PyResult<Game> {
    job::run(py, 1, move |_| {
        let mut tournament = Tournament::default();
        names.iter().try_for_each(|(name, best)| enter(&mut tournament, name, *best))?;
        Ok(Game::of_stored(&tournament.chosen_game()))
    })
}

/// Returns the jobs that failed.
#[pyfunction]
pub fn tournament(
    py: Python<'_>,
    entries: Vec<Entry>,
    game: Option<&Game>,
    folder: PathBuf,
    settings: Settings,
) -> PyResult<Vec<String>> {
    let game = game.map(|game| game.0.clone());
    job::run(py, settings.threads, move |caller| {
        let mut tournament = Tournament::default();
        (tournament.game, tournament.games, tournament.seed) = (game, settings.games, settings.seed);
        (tournament.gauntlet, tournament.anchor) = (settings.gauntlet, settings.anchor);
        caller.on_leaving(tournament.stopper());
        for (name, best, maker) in entries {
            match maker.map(Maker::new) {
                None => enter(&mut tournament, &name, best)?,
                Some(maker) => {
                    tournament.enter_agent(&name, maker.agent(&tournament.chosen_game(), caller)?)?
                }
            }
        }
        let report = tournament.run(folder)?;
        report.warnings.into_iter().try_for_each(|warning| caller.warn(warning))?;
        Ok(report.missing)
    })
}
