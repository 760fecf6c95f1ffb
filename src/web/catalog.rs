//! Finds the user's game that a request names: as a file in the working folder, or as the copy that a brain there carries.

use super::folder;
use super::search::Found;
use arena::brain::Brain;
use arena::roster::file_in;
use games::error::Result;
use games::rules::catalog::is_stored_name;
use games::{Catalog, Game, GameSettings};

/// One that can read `rules`, if any can. The brains of `agents` are looked in first.
pub(super) fn catalog_for(rules: &str, agents: &[&str]) -> Catalog {
    let of_folder = Catalog::within(folder::locate_game);
    if !is_stored_name(rules) || of_folder.rules(rules).is_ok() {
        return of_folder;
    }
    let named = agents.iter().filter_map(|agent| Some(file_in(agent)?.path.display().to_string()));
    let others = std::iter::once_with(|| Found::search().archives).flatten();
    let headers = named.chain(others).filter_map(|name| Brain::peek(&folder::locate_file(&name).ok()?).ok());
    let mut catalogs = headers.map(|header| of_folder.clone().with(header.config.game.rules()));
    catalogs.find(|catalog| catalog.rules(rules).is_ok()).unwrap_or_else(|| of_folder.clone())
}

pub(super) fn read_game(settings: GameSettings, agents: &[&str]) -> Result<Game> {
    catalog_for(&settings.rules, agents).game(settings)
}
