//! The files that a config or a list of agents names, known by their contents.

use std::path::{Path, PathBuf};

use crate::brain::{Brain, file_of};
use crate::roster::{NameWithFile, file_in};
use agents::config::{Config, FROM_KEY, GivenGame, NamedFile, OPPONENT_KEY, Opponent};
use games::Game;
use games::error::{Result, bad_input, require};
use games::files;

/// The settings that may name a file.
pub const FILE_KEYS: [&str; 2] = [FROM_KEY, OPPONENT_KEY];

/// The value of `key` split around its path, if it has one.
fn split<'a>(key: &str, source: &'a NamedFile) -> Option<NameWithFile<'a>> {
    match Opponent::named(&source.name) {
        _ if key == FROM_KEY => source.path().map(|path| NameWithFile { prefix: "", path, suffix: "" }),
        Opponent::Agent(name) => file_in(name),
        _ => None,
    }
}

/// The file that the config's opponent plays by, if it has one.
pub fn opponent_file(config: &Config) -> Option<PathBuf> {
    split(OPPONENT_KEY, &config.training.opponent).map(|name| file_of(name.path))
}

/// `config` with whatever it leaves unsaid of the game taken from the brain that it starts from.
pub fn with_game_of_source(config: Config) -> Result<Config> {
    with_game_of(config, |path| Ok(Brain::peek(path).map_err(|cause| cause.within(FROM_KEY))?.config.game))
}

/// The same for a run that has begun, which has settled on `game` and no longer needs that brain.
pub fn with_settled_game(config: Config, game: &Game) -> Result<Config> {
    with_game_of(config, |_| Ok(game.clone()))
}

fn with_game_of(mut config: Config, game_at: impl FnOnce(&Path) -> Result<Game>) -> Result<Config> {
    let GivenGame { piles, play, rules } = config.given_game;
    let Some(path) = config.training.from.path().filter(|_| !(piles && play && rules)) else {
        return Ok(config);
    };
    let source = game_at(path)?;
    // Piles that were given were read as sizes, unless rules came with them.
    let keeps_rules = rules || piles && !source.rules().piles_are_sizes();
    let rules = if keeps_rules { config.game.rules() } else { source.rules() };
    let piles = match piles {
        true => config.game.piles().to_vec(),
        false => source.piles_for(rules)?,
    };
    config.game = Game::new(&piles, if play { config.game.play() } else { source.play() }, rules.clone())?;
    config.given_game = GivenGame::ALL;
    Ok(config)
}

/// `source` with its file's checksum, which must be the one that it had, if it had one.
pub(crate) fn checked(key: &str, source: &NamedFile) -> Result<NamedFile> {
    let Some(NameWithFile { path, .. }) = split(key, source) else { return Ok(source.clone()) };
    let checksum = files::checksum_of_file(&file_of(path)).map_err(|cause| cause.within(key))?;
    require!(
        source.checksum.as_ref().is_none_or(|expected| *expected == checksum),
        "{key}: {} is no longer the file that this config names; put that one back, or drop the # and what follows it",
        path.display()
    );
    Ok(NamedFile { name: source.name.clone(), checksum: Some(checksum) })
}

/// `source` with its full path and its checksum. If it has a checksum already, its file is not needed.
pub fn pinned(key: &str, source: &NamedFile) -> Result<NamedFile> {
    let Some(name) = split(key, source).filter(|_| source.checksum.is_none()) else {
        return Ok(source.clone());
    };
    let full = std::path::absolute(name.path).map_err(|cause| bad_input!("{key}: {cause}"))?;
    checked(key, &NamedFile { name: name.with(full.display()), checksum: None })
}

/// `source` without its path, since a file counts by its contents wherever it lies.
pub fn identity(key: &str, source: &NamedFile) -> NamedFile {
    NamedFile {
        name: split(key, source).map_or_else(|| source.name.clone(), |name| name.with("")),
        ..source.clone()
    }
}

/// Gives each file that `config` names its full path and its checksum.
pub fn pin(config: &mut Config) -> Result<()> {
    change(config, pinned)
}

pub fn change(config: &mut Config, change: impl Fn(&str, &NamedFile) -> Result<NamedFile>) -> Result<()> {
    let training = &mut config.training;
    training.from = change(FROM_KEY, &training.from)?;
    training.opponent = change(OPPONENT_KEY, &training.opponent)?;
    Ok(())
}

/// Whether [`pinned`] would read no file.
pub fn is_pinned(key: &str, source: &NamedFile) -> bool {
    source.checksum.is_some() || split(key, source).is_none()
}

/// The settings that affect a run's results, with each file known by its contents.
pub fn run_identity(config: &Config) -> String {
    let mut config = config.clone();
    let training = &mut config.training;
    training.from = identity(FROM_KEY, &training.from);
    training.opponent = identity(OPPONENT_KEY, &training.opponent);
    config.identity()
}
