//! From the names that were typed to a tournament's agents.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::collections::{self, Member, SnapshotOf};
use agents::config::migrations::agent_names;
use arena::brain::Brain;
use arena::roster::{FileKind, Loader, Recipe, file_in, is_command};
use games::Game;
use games::agent::Agent;
use games::error::{Result, bad_input, require};
use games::text;

pub(super) const MAX_AGENTS: usize = 500;
const MAX_BYTES: f64 = (8u64 << 30) as f64;
const CUSTOM_PREFIX: &str = "custom:";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// What decides its play: its name, with a checksum in place of any path.
    pub identity: String,
    pub snapshot: Option<SnapshotOf>,
    /// A name that loads it from any working directory. Only a plan for a cluster has these.
    pub source: Option<String>,
}

impl Entrant {
    /// Whether it is a program's own agent or a command, which may have changed since its last results were stored.
    pub fn is_custom(&self) -> bool {
        self.identity.starts_with(CUSTOM_PREFIX) || is_command(&self.identity)
    }

    /// Loads it from its source, which must still be the file that was entered.
    pub fn load(&self, game: &Game) -> Result<Box<dyn Agent>> {
        let stored = self.source.as_deref().unwrap_or(&self.name);
        let is_current = self.identity.starts_with(&agent_names::identity(stored));
        let source = &if is_current { stored.to_owned() } else { agent_names::upgraded(stored) };
        let recipe = Recipe::load(source, &Loader::sharing(Some(game)))?;
        // Checked after loading, in case a run replaces the file in between.
        let found = Recipe::identity(source)?;
        require!(
            self.identity == found || self.identity.starts_with(&format!("{found} (")),
            "{source} has changed since the tournament was submitted; put it back, or submit again"
        );
        recipe.agent(game).map_err(|cause| cause.within(&self.name))
    }
}

enum Competitor {
    /// With the name that loaded it.
    Named(Recipe, String),
    Custom(Box<dyn Agent>),
}

/// The agents that have been entered, in order. Brains of one game share its index.
#[derive(Default)]
pub(crate) struct Entrants {
    pub entrants: Vec<Entrant>,
    players: Vec<Competitor>,
    /// Each folder that stood for several agents, as it was typed, with their numbers.
    collections: Vec<(String, Range<usize>)>,
    bytes: Cell<f64>,
    /// How often each name, and each identity, has come.
    seen: [HashMap<String, usize>; 2],
}

impl Entrants {
    /// Enters the agent of this name. A folder that is not itself a run stands for the brains in it or, if it
    /// is a study and `best_only` is set, for the best of each cell.
    pub fn add_named(&mut self, typed: &str, best_only: bool) -> Result<()> {
        let within_memory = |kind, path: &str, bytes: &Cell<f64>| {
            if kind == FileKind::Brain {
                bytes.set(bytes.get() + Brain::peek(Path::new(path))?.config.learner_bytes()?);
            }
            require!(
                bytes.get() <= MAX_BYTES,
                "the brains need more than the limit of {} together; use fewer",
                text::bytes(MAX_BYTES)
            );
            Ok(PathBuf::from(path))
        };
        let members = collections::expand(typed, best_only, |name| self.seen[0].contains_key(name))?;
        let numbers = self.players.len()..self.players.len() + members.len();
        let advice = match collections::names_a_study(typed) && !best_only {
            true => "add --best for the best of each cell, or name some of its brains' files",
            false => "use fewer",
        };
        require!(
            numbers.end <= MAX_AGENTS,
            "a tournament takes up to {MAX_AGENTS} agents, and {typed} makes it {}; {advice}",
            text::count(numbers.end as u64)
        );
        for Member { name, source } in members {
            let locate = |kind, path: &str| within_memory(kind, path, &self.bytes);
            let recipe = Recipe::load(
                &source,
                &Loader { locate: &locate, runs_commands: source == typed, ..Loader::sharing(self.home()) },
            )?;
            self.add(
                &name,
                Recipe::identity(&source)?,
                SnapshotOf::source(&source),
                Competitor::Named(recipe, source),
            );
        }
        self.collections.extend((numbers.len() > 1).then(|| (typed.to_owned(), numbers)));
        Ok(())
    }

    pub fn add_custom(&mut self, name: &str, agent: Box<dyn Agent>) -> Result<()> {
        require!(self.players.len() < MAX_AGENTS, "a tournament takes up to {MAX_AGENTS} agents; use fewer");
        self.add(name, format!("{CUSTOM_PREFIX}{name}"), None, Competitor::Custom(agent));
        Ok(())
    }

    /// A name or an identity that comes again is numbered.
    fn add(&mut self, name: &str, identity: String, snapshot: Option<SnapshotOf>, player: Competitor) {
        let mut numbered = |kind: usize, text: String| {
            let count = self.seen[kind].entry(text.clone()).or_insert(0);
            *count += 1;
            if *count == 1 { text } else { format!("{text} ({count})") }
        };
        let entrant = Entrant {
            name: numbered(0, name.to_owned()),
            identity: numbered(1, identity),
            snapshot,
            source: None,
        };
        self.entrants.push(entrant);
        self.players.push(player);
    }

    fn recipe(&self, number: usize) -> Option<&Recipe> {
        match &self.players[number] {
            Competitor::Named(recipe, _) => Some(recipe),
            Competitor::Custom(_) => None,
        }
    }

    /// The game of the first agent that was trained on one.
    pub fn home(&self) -> Option<&Game> {
        (0..self.players.len()).find_map(|number| self.recipe(number)?.home())
    }

    pub fn agents(&self, game: &Game) -> Result<Vec<Box<dyn Agent>>> {
        let agent = |(entrant, player): (&Entrant, &Competitor)| match player {
            Competitor::Named(recipe, _) => recipe.agent(game).map_err(|cause| cause.within(&entrant.name)),
            Competitor::Custom(agent) => Ok(agent.clone()),
        };
        self.entrants.iter().zip(&self.players).map(agent).collect()
    }

    /// The entrants with their sources, for other processes to load.
    pub fn located(&self) -> Result<Vec<Entrant>> {
        let locate = |(entrant, player): (&Entrant, &Competitor)| {
            let Competitor::Named(_, source) = player else { return Ok(entrant.clone()) };
            require!(
                !is_command(source),
                "{}: a cluster's tasks read a stored plan, which never runs a command; write your own job script \
                 around `tournament --shard`",
                entrant.name
            );
            let source = match file_in(source) {
                Some(parts) => {
                    let full =
                        std::path::absolute(parts.path).map_err(|cause| bad_input!("{source}: {cause}"))?;
                    parts.with(full.display())
                }
                None => source.clone(),
            };
            Ok(Entrant { source: Some(source), ..entrant.clone() })
        };
        self.entrants.iter().zip(&self.players).map(locate).collect()
    }

    /// A folder's brains that were trained on the same other game share one warning, since they may be hundreds.
    pub fn warnings(&self, game: &Game) -> Vec<String> {
        let home = |number: usize| self.recipe(number)?.home().filter(|&home| home != game);
        let mut warnings = Vec::new();
        for (number, Entrant { name, .. }) in self.entrants.iter().enumerate() {
            let Some(recipe) = self.recipe(number) else { continue };
            let collection = self.collections.iter().find(|(_, numbers)| numbers.contains(&number));
            if let Some(((folder, numbers), trained_on)) = collection.zip(home(number)) {
                let alike = Vec::from_iter(numbers.clone().filter(|&other| home(other) == Some(trained_on)));
                if alike[0] != number {
                    continue;
                }
                warnings.push(format!(
                    "{folder}: {} of its {} brains learned {trained_on}, and here play {game}; --piles, --play and \
                     --rules choose the game",
                    alike.len(),
                    numbers.len()
                ));
            }
            warnings.extend(recipe.warnings(game).iter().map(|warning| format!("{name}: {warning}")));
        }
        warnings
    }
}
