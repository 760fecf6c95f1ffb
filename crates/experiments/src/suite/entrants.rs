//! Who takes part in the suite, and how each becomes an agent for a task.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::protocol::{EPISODES, Task};
use crate::study::named_agents::{RUN_BRAIN, recipe};
use crate::study::plan::Starter;
use agents::config::{Config, FROM_KEY};
use agents::learners::kinds;
use arena::dataset::{NamedGame, Row};
use arena::roster::{Recipe, file_in, is_command, stated_version};
use arena::training::sources::run_identity;
use arena::training::{custom, launch};
use games::Game;
use games::agent::Agent;
use games::error::{Error, Result, bad_input, require};
use games::files;
use games::parallel::Stop;
use solver::{Oracle, SolvedPosition};

/// What an entrant of a `Suite` learns from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EntrantKind {
    /// Nothing: it is only scored.
    Fixed,
    /// Its own games on each task's training board.
    Rewards,
    /// The solved positions of each task's training board.
    Supervised,
}

/// A row of the table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    /// The name that its scores are under.
    pub name: String,
    /// What it learns from.
    pub kind: EntrantKind,
    /// Any hint or look ahead that its learner has.
    pub caveat: Option<String>,
}

pub(crate) type Maker = Arc<dyn Fn(&Game) -> Result<Box<dyn Agent>> + Send + Sync>;

#[derive(Clone)]
pub enum Player {
    Named(Recipe),
    /// With the positions that it is asked about at once.
    Made(Maker, usize),
    /// With the name of the agent that its brain plays as.
    Configured(Box<Config>, String),
    Custom(Starter),
}

/// An entrant in a plan.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub entrant: Entrant,
    /// All that decides its play.
    pub identity: String,
    /// The tasks that it takes, or all if there are none.
    pub tasks: Vec<String>,
    /// Whether it is a program's, and so must run alone.
    pub is_outside: bool,
    /// Whether it is a program's, and nobody stated its version.
    #[serde(skip)]
    pub is_unversioned: bool,
    /// A stored plan has none, and can only be reported on.
    #[serde(skip)]
    pub player: Option<Player>,
}

/// An entrant's agent for a task, or why it has none.
pub(super) type Readied = std::result::Result<Box<dyn Agent>, String>;

impl Entry {
    pub fn new(name: &str, kind: EntrantKind, identity: String, player: Player) -> Self {
        let label = match &player {
            Player::Named(recipe) => recipe.brain().map(|brain| brain.label()),
            Player::Configured(config, _) => Some(kinds::label(config)),
            _ => None,
        };
        let entrant = Entrant {
            name: name.to_owned(),
            kind,
            caveat: label.and_then(|label| label.caveat()).map(str::to_owned),
        };
        let is_outside =
            matches!(player, Player::Made(..) | Player::Custom(_)) || identity.starts_with("cmd:");
        Self { entrant, identity, tasks: Vec::new(), is_outside, is_unversioned: false, player: Some(player) }
    }

    /// An agent's name, in which a config may stand for the brain that it trains.
    pub fn named(row: &str, name: &str) -> Result<Self> {
        let Some(parts) = file_in(name).filter(|parts| !is_command(name) && Config::is_named_by(parts.path))
        else {
            let recipe: Recipe = name.parse()?;
            let version = stated_version(name);
            let identity =
                version.iter().fold(Recipe::identity(name)?, |own, version| format!("{own} #{version}"));
            let entry = Self::new(row, EntrantKind::Fixed, identity, Player::Named(recipe));
            return Ok(Self { is_unversioned: entry.is_outside && version.is_none(), ..entry });
        };
        let (config, plays_as) = (Config::from_file(parts.path)?, parts.with(RUN_BRAIN));
        require!(
            config.training.from.path().is_none(),
            "{name} starts from a brain, which may have seen the tests; leave out {FROM_KEY}, or enter that brain"
        );
        recipe(&plays_as, Some(&launch::start(&Config::default())?.brain))?;
        let identity = format!("{plays_as} {}", run_identity(&config));
        Ok(Self::new(row, EntrantKind::Rewards, identity, Player::Configured(Box::new(config), plays_as)))
    }

    /// Trains it, if it learns. It may keep its `model` in that folder.
    pub(super) fn ready(
        &self,
        task: &Task,
        seed: u64,
        [dataset, model]: [&Path; 2],
        stop: &Stop,
    ) -> Result<Readied> {
        let refusal = |agent: Result<Box<dyn Agent>>| match agent {
            Err(Error::Input(reason)) => Ok(Err(reason.to_string())),
            other => other.map(Ok),
        };
        match self
            .player
            .as_ref()
            .ok_or_else(|| bad_input!("a stored plan cannot be run; repeat its command"))?
        {
            Player::Named(recipe) => refusal(recipe.agent(&task.test)),
            Player::Made(make, _) => make(&task.test).map(Ok),
            Player::Configured(base, plays_as) => {
                refusal(launch::start(&task.training(base, seed)).and_then(|mut trainer| {
                    trainer.finish(stop)?;
                    recipe(plays_as, Some(&trainer.brain))?.agent(&task.test)
                }))
            }
            Player::Custom(Starter(start)) => {
                let mut learner = start(&task.train, seed)?;
                if self.entrant.kind == EntrantKind::Supervised {
                    write_training_rows(task, dataset)?;
                    require!(learner.fit(dataset)?, "a supervised learner needs a `fit`");
                } else if task.held_out().is_some()
                    && custom::hold_out(&mut *learner, &task.training(&Config::default(), seed))?.is_none()
                {
                    return Ok(Err(
                        "it has no `hold_out`, so its training could show the test positions".to_owned()
                    ));
                } else {
                    learner.train(EPISODES)?;
                }
                learner.save(model)?;
                learner.agent(&task.test).map(Ok)
            }
        }
    }

    /// Whether it is a brain whose own board, or that of a source, reaches some of the task's positions.
    pub(super) fn overlaps(&self, task: &Task) -> bool {
        let Some(Player::Named(recipe)) = &self.player else { return false };
        let (rules, positions) = (task.test.rules(), &task.positions);
        match recipe.brain() {
            Some(brain) => brain.may_have_seen(rules, positions),
            None => {
                recipe.home().is_some_and(|home| home.rules() == rules && positions.iter().any(home.reach()))
            }
        }
    }
}

/// Every unfinished position that a task's training may show, as `dataset` writes them.
fn write_training_rows(task: &Task, path: &Path) -> Result<()> {
    let (game, held_out, mut lines) = (&task.train, task.held_out(), String::new());
    let (oracle, index, named) = (Oracle::new(game)?, game.index()?, NamedGame::of(game));
    for position in index.ids().filter(|&id| !index.is_over(id)).map(|id| index.position(id)) {
        if held_out.is_none_or(|held_out| !held_out.contains(&position)) {
            let solved = SolvedPosition::new(&oracle, game.arrange(&position))?;
            lines += &format!("{}\n", serde_json::json!(Row { solved, split: "train", game: &named }));
        }
    }
    files::write_replaceable(path, lines.as_bytes())
}
