//! From a typed name to an agent.

use std::path::Path;
use std::sync::Arc;

use super::blueprint::{Blueprint, Loader};
use super::brains::{self, LearnerAlone, WholeBrain, split_settings};
use super::command;
use super::names::{NAMED_AGENTS, NamedAgent, Parser, agent_help, look_up};
use crate::brain::{self, Brain};
use agents::config::Opponent;
use agents::config::migrations::agent_names;
use agents::mcts::MctsSettings;
use agents::minimax::MinimaxSettings;
use games::agent::Agent;
use games::error::{Error, Result, bad_input, require};
use games::{Game, Rules};
use games::{files, text};

/// An agent that has been loaded, but not yet given a game. Parse one from a name, as [`load_agent`] describes.
#[derive(Clone)]
pub struct Recipe(Arc<dyn Blueprint>);

/// Makes the agent that `name` describes, as the command line does, and checks that it can play `game`.
///
/// A name is `random`, `optimal`, `mcts`, `minimax`, either search with settings as in
/// `mcts:simulations=500,exploration=1`, the path of a brain, `q:` or `net:` and that path for its
/// table or network alone, or `rule:` and the path of a rule that `explain` saved. `adaptive:` before
/// a brain makes it model its opponent, and `guided:` makes its searches read its learned values. Search
/// settings may follow a brain's path, as in `brain.zip:mcts.simulations=50,minimax.depth=2`. `cmd:` and a
/// command line runs that program, so never pass a name that comes from someone whom you do not trust.
pub fn load_agent(name: &str, game: &Game) -> Result<Box<dyn Agent>> {
    name.parse::<Recipe>()?.agent(game)
}

/// An agent's name, split around the path in it.
pub struct NameWithFile<'a> {
    pub prefix: &'a str,
    pub path: &'a Path,
    pub suffix: &'a str,
}

impl NameWithFile<'_> {
    /// The name with something else in place of the path.
    pub fn with(&self, path: impl std::fmt::Display) -> String {
        format!("{}{path}{}", self.prefix, self.suffix)
    }
}

/// None if the name has no path.
pub fn file_in(typed: &str) -> Option<NameWithFile<'_>> {
    let start = match look_up(typed) {
        None => 0,
        Some((Parser::File(_), rest)) => typed.len() - rest.len(),
        Some((Parser::Wrapper(_), inner)) => typed.len() - inner.len() + file_in(inner)?.prefix.len(),
        Some((Parser::Plain(_) | Parser::Settings(_) | Parser::Command(_), _)) => return None,
    };
    let (path, suffix) = split_settings(&typed[start..]);
    Some(NameWithFile { prefix: &typed[..start], path: Path::new(path), suffix })
}

pub fn is_command(name: &str) -> bool {
    matches!(look_up(name), Some((Parser::Command(_), _)))
}

/// The version that a command's name states.
pub fn stated_version(name: &str) -> Option<&str> {
    match look_up(name)? {
        (Parser::Command(_), typed) => command::split(typed).version,
        _ => None,
    }
}

fn looks_like_a_path(name: &str) -> bool {
    Path::new(name).exists() || name.contains(['/', '\\']) || name.ends_with(".zip")
}

impl std::str::FromStr for Recipe {
    type Err = Error;
    fn from_str(name: &str) -> Result<Self> {
        Self::load(name, &Loader { runs_commands: true, ..Loader::sharing(None) })
    }
}

impl Recipe {
    /// A brain with its searches.
    pub fn whole(brain: Brain) -> Self {
        Self(Arc::new(WholeBrain::new(brain)))
    }

    /// What a brain learned alone, with no search.
    pub fn learned(brain: Brain) -> Self {
        Self(Arc::new(LearnerAlone(brain)))
    }

    #[doc(hidden)]
    pub fn load(name: &str, loader: &Loader) -> Result<Self> {
        Ok(Self(match look_up(name) {
            Some((Parser::Plain(constructor), _)) => Arc::new(*constructor),
            Some((Parser::Settings(parse), options)) => {
                parse(options).map_err(|cause| cause.within(format!("agent {}", text::quote(name))))?
            }
            Some((Parser::File(load) | Parser::Command(load), rest)) => load(rest, loader)?,
            Some((Parser::Wrapper(wrap), inner)) => wrap(Self::load(inner, loader)?.0)?,
            None if name.ends_with(".json") => {
                return Err(bad_input!("to play by a rule, write rule:{name}"));
            }
            None if looks_like_a_path(split_settings(name).0) => brains::whole(name, loader)?,
            None => {
                let (first_word, names) =
                    (text::fold(name.split(':').next().unwrap_or(name)), NAMED_AGENTS.iter());
                let guess = text::nearest(&first_word, names.map(NamedAgent::name))
                    .filter(|&guess| guess != first_word);
                let (name, guess) = (text::quote(name), text::did_you_mean(guess));
                return Err(bad_input!(
                    "{name} is not an agent or a file; {guess}the agents are {}",
                    agent_help()
                ));
            }
        }))
    }

    /// The name that loads the file or folder at `path`, and is never taken for another agent or a command.
    pub fn name_of_file(path: impl AsRef<Path>) -> Result<String> {
        let path = path.as_ref();
        let name =
            path.to_str().ok_or_else(|| bad_input!("{} is not valid UTF-8; rename it", path.display()))?;
        require!(path.exists(), "cannot read {name}: there is no such file; check the path");
        let is_ambiguous = look_up(name).is_some()
            || name.contains(':')
            || !matches!(Opponent::named(name), Opponent::Agent(_));
        Ok(if is_ambiguous && path.is_relative() { format!("./{name}") } else { name.to_owned() })
    }

    /// The brain that it plays by, if it has one.
    pub fn brain(&self) -> Option<&Brain> {
        self.0.brain()
    }

    /// What decides the play of the agent of this name, for `EvalOptions::log`: the name,
    /// with a checksum in place of any path.
    pub fn identity(name: &str) -> Result<String> {
        Ok(match (file_in(name), look_up(name)) {
            (Some(parts), _) => {
                parts.with(format!("#{}", files::checksum_of_file(&brain::file_of(parts.path))?))
            }
            (_, Some((Parser::Command(_), typed))) => format!("cmd:{}", command::split(typed).line),
            _ => agent_names::identity(name.trim()),
        })
    }

    /// The game that it was trained on, if it was.
    pub fn home(&self) -> Option<&Game> {
        self.0.home()
    }

    /// The settings of each search that it runs.
    #[doc(hidden)]
    pub fn searches(&self) -> (Option<MctsSettings>, Option<MinimaxSettings>) {
        self.0.searches()
    }

    /// The agent, once it is checked that it can play `game`.
    pub fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        game.check_parts()?;
        if let Some(home) = self.home().map(Game::rules) {
            let (own, is_numbered) = (game.rules(), |rules: &Rules| !rules.piles_are_sizes());
            require!(
                home == own || !is_numbered(home) && !is_numbered(own),
                "it was trained under {home}, whose piles mean something else than in these rules ({own}); train a brain for them"
            );
        }
        self.0.agent(game)
    }

    /// Why the agent may play `game` worse than its own, if it may.
    pub fn warning(&self, game: &Game) -> Option<String> {
        Some(self.handicaps(game).join("; also, ")).filter(|warning| !warning.is_empty())
    }

    /// Each of those reasons, and how much of the board a table lacks, for output that does not show that already.
    #[doc(hidden)]
    pub fn warnings(&self, game: &Game) -> Vec<String> {
        self.handicaps(game).into_iter().chain(self.other_board_warning(game)).collect()
    }

    fn handicaps(&self, game: &Game) -> Vec<String> {
        let misled = self.home().and_then(|home| other_game(home, game));
        let of_learner = self.brain().and_then(|brain| brain.learner.warning(game));
        [misled, of_learner, self.0.warning(game)].into_iter().flatten().collect()
    }

    /// What to say of a table that was trained on other piles, and lacks some of these.
    fn other_board_warning(&self, game: &Game) -> Option<String> {
        let brain = self.brain().filter(|brain| brain.config().game().start() != game.start())?;
        let share = brain.knowledge(game).map(|known| known.share).filter(|&share| share < 1.0)?;
        Some(format!(
            "it was trained on {}, and has values for only {} of {game}",
            brain.config().game(),
            text::percent(share)
        ))
    }
}

/// A warning if what was learned on `home` is not true of `game`.
pub fn other_game(home: &Game, game: &Game) -> Option<String> {
    let kind = |game: &Game| format!("{} in {} play", game.rules(), game.play().name());
    ((home.play(), home.rules()) != (game.play(), game.rules())).then(|| {
        format!(
            "it was trained for {}, and this game is {}, so what it learned will mislead it; \
             train a brain for this game",
            kind(home),
            kind(game)
        )
    })
}
