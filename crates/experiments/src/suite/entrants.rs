//! Who takes part in the suite, and how each becomes an agent for a task.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::controls::{self, Control};
use super::protocol::{EPISODES, Task};
use super::results::BASELINE;
use crate::study::named_agents::{RUN_BRAIN, recipe};
use crate::study::plan::Start;
use agents::config::{Config, FROM_KEY, Opponent};
use agents::laws::automaton::agent::AutomatonAgent;
use agents::learners::{Label, kinds};
use arena::dataset::{NamedGame, Row};
use arena::explain::automaton::explain_as_automaton;
use arena::roster::{Recipe, file_in, is_command, stated_version};
use arena::training::custom::Counted;
use arena::training::launch;
use arena::training::sources::run_identity;
use games::Game;
use games::agent::Agent;
use games::agent::random::Random;
use games::error::{Error, Result, bad_input, require};
use games::parallel::Stop;
use games::{files, text};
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
    /// Nothing of the law: it is a shortcut, which sets a task's floor.
    Control,
}

impl EntrantKind {
    pub(crate) fn learns(self) -> bool {
        matches!(self, Self::Rewards | Self::Supervised)
    }
}

/// What can be declared of an entrant.
pub const USES: [&str; 3] = ["search", "hint", "training"];
const MAX_DECLARED: usize = 200;
/// In the place of `q:`, it enters the automaton that is read from a config's brain.
const AUTOMATON: &str = "rule:";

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
    /// How it looks ahead (`search`), what it is given (`hint`) and, if it is fixed, what it learned from (`training`).
    /// For an outside model these are its user's words, and a key that is missing was not declared.
    pub uses: BTreeMap<String, String>,
}

impl Entrant {
    /// Whether it is a control or a baseline, and not the user's.
    pub fn is_shipped(&self) -> bool {
        self.kind == EntrantKind::Control || self.name.starts_with(BASELINE)
    }

    pub(crate) fn declare(&mut self, key: &str, words: &str) -> Result<()> {
        let key = text::choose(key, &USES.map(|key| (key, key)))
            .map_err(|cause| cause.within("what is declared"))?;
        require!(
            (1..=MAX_DECLARED).contains(&words.trim().chars().count()) && !words.contains(char::is_control),
            "declare the {key} in one line of 1 to {MAX_DECLARED} characters, such as `none`"
        );
        self.uses.insert(key.to_owned(), words.trim().to_owned());
        Ok(())
    }
}

/// What one job's training was seen to use.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Used {
    pub episodes: Option<u64>,
    pub rows: Option<u64>,
    pub opponents: Vec<String>,
    #[serde(skip)]
    pub boards: Vec<Game>,
}

/// How one of our agents searches, and its hint. `name` is the one that it was entered by.
fn uses_of(name: &str, recipe: &Recipe, label: Option<Label>, is_whole: bool) -> [String; 2] {
    let ((mcts, minimax), is_rule) = (recipe.searches(), name.starts_with(AUTOMATON));
    let has_policy = matches!(label, Some(Label::Net | Label::NetWithHint));
    let searches = [
        (
            is_rule
                || matches!(
                    label,
                    Some(Label::ValueNet | Label::ValueNetWithHint | Label::ValueNetWithDigits)
                ),
            "one move ahead",
        ),
        (has_policy && is_whole, "PUCT"),
        (mcts.is_some(), "MCTS"),
        (minimax.is_some(), "minimax"),
    ];
    let hints = [
        (text::fold(name) == "optimal", "the solution"),
        (is_rule, "a menu of laws"),
        (label.is_some_and(Label::has_hint), "binary digits"),
    ];
    [&searches[..], &hints].map(|all| {
        let words = text::join(all.iter().filter(|(applies, _)| *applies).map(|(_, words)| words), ", ");
        if words.is_empty() { "none".to_owned() } else { words }
    })
}

pub(crate) type Maker = Arc<dyn Fn(&Game) -> Result<Box<dyn Agent>> + Send + Sync>;

#[derive(Clone)]
pub enum Player {
    Named(Recipe),
    /// With the positions that it is asked about at once.
    Made(Maker, usize),
    /// With the name of the agent that its brain plays as.
    Configured(Box<Config>, String),
    Custom(Arc<Start>),
    Control(Control),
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
pub(super) type Readied = std::result::Result<(Box<dyn Agent>, Used), String>;

impl Entry {
    pub fn new(name: &str, kind: EntrantKind, identity: String, player: Player) -> Self {
        let (label, recipe) = match &player {
            Player::Named(recipe) => (recipe.brain().map(|brain| brain.label()), Some(recipe)),
            Player::Configured(config, _) => (Some(kinds::label(config)), None),
            _ => (None, None),
        };
        let is_outside = match &player {
            Player::Configured(config, _) => config.own_network.0.is_some(),
            other => matches!(other, Player::Made(..) | Player::Custom(_)) || identity.starts_with("cmd:"),
        };
        let mut uses = BTreeMap::new();
        if let Some(recipe) = recipe.filter(|_| !is_outside) {
            let training = match (recipe.brain(), recipe.home()) {
                (Some(brain), Some(home)) => {
                    format!("{} episodes on {}", text::count(brain.episodes()), home.shown_board())
                }
                (_, home) => {
                    home.map_or("none".to_owned(), |home| format!("a brain of {}", home.shown_board()))
                }
            };
            let [search, hint] = uses_of(&identity, recipe, label, identity.starts_with('#'));
            uses.extend(USES.map(str::to_owned).into_iter().zip([search, hint, training]));
        }
        let caveat = label.and_then(|label| label.caveat()).map(str::to_owned);
        let entrant = Entrant { name: name.to_owned(), kind, caveat, uses };
        Self { entrant, identity, tasks: Vec::new(), is_outside, is_unversioned: false, player: Some(player) }
    }

    pub fn controls() -> impl Iterator<Item = Self> {
        controls::ALL.into_iter().map(|(name, search, control)| {
            let name = format!("control: {name}");
            let mut entry = Self::new(&name, EntrantKind::Control, name.clone(), Player::Control(control));
            let training = match control {
                Control::Search(_) => "none",
                Control::Memoriser(_) | Control::Mirroring => "the solved training board",
                Control::BestOf(_) => "chosen on the test",
            };
            entry.entrant.uses.extend(
                USES.into_iter()
                    .zip([search, "none", training])
                    .map(|(key, words)| (key.into(), words.into())),
            );
            entry
        })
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
        Self::configured(row, "", Config::from_file(parts.path)?, parts.with(RUN_BRAIN))
    }

    /// A learner that our trainer trains for each task. `version` is that of any network of the user's own.
    pub fn configured(row: &str, version: &str, config: Config, plays_as: String) -> Result<Self> {
        require!(
            config.training.from.path().is_none(),
            "{row} starts from a brain, which may have seen the tests; leave out {FROM_KEY}, or enter that brain"
        );
        // An untrained table with these searches shows up a bad name before any training.
        let (mcts, minimax, ensemble) = (config.mcts, config.minimax, config.ensemble);
        let stand_in = launch::start(&Config { mcts, minimax, ensemble, ..Config::default() })?.brain;
        let is_automaton = plays_as.starts_with(AUTOMATON);
        let plays =
            if is_automaton { Recipe::learned(stand_in) } else { recipe(&plays_as, Some(&stand_in))? };
        let label = Some(kinds::label(&config));
        let uses = uses_of(&plays_as, &plays, label, plays_as.starts_with(RUN_BRAIN));
        let identity = format!("{version}{plays_as} {}", run_identity(&config));
        let mut entry =
            Self::new(row, EntrantKind::Rewards, identity, Player::Configured(Box::new(config), plays_as));
        // Only its user knows what a network of their own has built in.
        let known = if entry.is_outside { 1 } else { 2 };
        entry.entrant.uses.extend(USES.map(str::to_owned).into_iter().zip(uses).take(known));
        Ok(entry)
    }

    /// Trains it, if it learns. It may keep its `model` in that folder.
    pub(super) fn ready(
        &self,
        task: &Task,
        seed: u64,
        [dataset, model]: [&Path; 2],
        stop: &Stop,
    ) -> Result<Readied> {
        let refusal = |readied| match readied {
            Err(Error::Input(reason)) => Ok(Err(reason.to_string())),
            other => other.map(Ok),
        };
        let untrained = |agent| (agent, Used::default());
        match self
            .player
            .as_ref()
            .ok_or_else(|| bad_input!("a stored plan cannot be run; repeat its command"))?
        {
            Player::Named(recipe) => refusal(recipe.agent(&task.test).map(untrained)),
            Player::Made(make, _) => make(&task.test).map(untrained).map(Ok),
            Player::Control(control) => control.agent(task).map(untrained).map(Ok),
            Player::Configured(base, plays_as) => {
                refusal(train(task, &task.training(base, seed), plays_as, model, stop))
            }
            Player::Custom(start) => {
                let (mut learner, mut rows) = (start(&task.train, seed)?, None);
                if self.entrant.kind == EntrantKind::Supervised {
                    rows = Some(write_training_rows(task, dataset)?);
                    require!(learner.fit(dataset)?, "a supervised learner needs a `fit`");
                } else {
                    learner.train(EPISODES)?;
                }
                learner.save(model)?;
                let Counted { episodes, opponents, boards } = learner.counted()?;
                Ok(Ok((learner.agent(&task.test)?, Used { episodes, rows, opponents, boards })))
            }
        }
    }

    /// Whether it trained on a board that reaches some of the task's positions.
    pub(super) fn overlaps(&self, task: &Task, used: &Used) -> bool {
        let (rules, positions) = (task.test.rules(), &task.positions);
        let reaches = |board: &Game| board.rules() == rules && positions.iter().any(board.reach());
        let Some(Player::Named(recipe)) = &self.player else { return used.boards.iter().any(reaches) };
        match recipe.brain() {
            Some(brain) => brain.may_have_seen(rules, positions),
            None => recipe.home().is_some_and(reaches),
        }
    }
}

fn train(
    task: &Task,
    config: &Config,
    plays_as: &str,
    model: &Path,
    stop: &Stop,
) -> Result<(Box<dyn Agent>, Used)> {
    let (game, is_automaton) = (&task.test, plays_as.starts_with(AUTOMATON));
    require!(
        !is_automaton || game.piles().len() == task.train.piles().len() && game.rules().piles_are_sizes(),
        "an automaton reads as many piles of sticks as it trained on"
    );
    let mut trainer = launch::start(config)?;
    trainer.finish(stop)?;
    let brain = &trainer.brain;
    brain.own_model().into_iter().try_for_each(|own| own.save(model))?;
    let agent: Box<dyn Agent> = match is_automaton {
        true => match explain_as_automaton(brain.listed_values()?)?.automaton {
            Some(found) => Box::new(AutomatonAgent(Arc::new(found.law))),
            // A seed that finds no law has failed the task, and must count.
            None => Box::new(Random),
        },
        false => recipe(plays_as, Some(brain))?.agent(game)?,
    };
    let opponents = Vec::from_iter(
        matches!(config.opponent(), Opponent::Agent(_)).then(|| config.training.opponent.name.clone()),
    );
    Ok((agent, Used { episodes: Some(brain.episodes()), opponents, ..Used::default() }))
}

/// Every unfinished position of a task's training board, as `dataset` writes them. Returns how many there are.
fn write_training_rows(task: &Task, path: &Path) -> Result<u64> {
    let (game, mut lines) = (&task.train, String::new());
    let (oracle, index, named) = (Oracle::new(game)?, game.index()?, NamedGame::of(game));
    for position in index.ids().filter(|&id| !index.is_over(id)).map(|id| index.position(id)) {
        let solved = SolvedPosition::new(&oracle, game.arrange(&position))?;
        lines += &format!("{}\n", serde_json::json!(Row { solved, split: "train", game: &named }));
    }
    files::write_replaceable(path, lines.as_bytes()).map(|()| lines.lines().count() as u64)
}
