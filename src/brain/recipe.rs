//! Agents by name: `random`, `optimal`, `mcts:simulations=500`, `PATH.zip`, `q:PATH.zip` and so on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Brain;
use crate::agents::ensemble::Ensemble;
use crate::agents::random::Random;
use crate::agents::rule::RuleAgent;
use crate::agents::{Agent, mcts, minimax};
use crate::error::{Result, bad_input};
use crate::explain::rule_file::RuleFile;
use crate::game::Game;
use crate::text;
use crate::theory::Optimal;
use crate::training::{Config, keys};

const NAMES: [&str; 4] = ["random", "optimal", "mcts", "minimax"];

/// The kinds of file that a name can refer to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stored {
    Brain,
    Rule,
}

/// An agent that has been loaded, but not yet given a game. Parse one from a name, as [`load_agent`] describes.
#[derive(Clone)]
pub struct Recipe(Kind);

#[derive(Clone)]
enum Kind {
    Random,
    Optimal,
    Mcts(mcts::Settings),
    Minimax(minimax::Settings),
    Whole(Brain),
    Learned(Brain),
    Rule(RuleFile),
}

/// Makes the agent that `name` describes, as the command line does, and checks that it can play `game`.
///
/// A name is `random`, `optimal`, `mcts`, `minimax`, either search with settings as in
/// `mcts:simulations=500,exploration=1`, the path of a brain, `q:` or `net:` and that path for its
/// table or network alone, or `rule:` and the path of a rule that `explain` saved.
pub fn load_agent(name: &str, game: &Game) -> Result<Box<dyn Agent>> {
    name.parse::<Recipe>()?.agent(game)
}

impl std::str::FromStr for Recipe {
    type Err = crate::Error;
    fn from_str(name: &str) -> Result<Self> {
        Self::parse_with(name, |_, path| Ok(path.into()))
    }
}

impl Recipe {
    /// A brain with its searches.
    pub fn whole(brain: Brain) -> Self {
        Self(Kind::Whole(brain))
    }

    /// What a brain learned alone, with no search.
    pub fn learned(brain: Brain) -> Self {
        Self(Kind::Learned(brain))
    }

    /// `locate` turns each path in the name into the file to read, or refuses it.
    pub(crate) fn parse_with(name: &str, locate: impl Fn(Stored, &str) -> Result<PathBuf>) -> Result<Self> {
        let (kind, rest) = name.split_once(':').unwrap_or((name, ""));
        let with_options = |section: &str| {
            let mut config = Config::default();
            for option in rest.split([',', ';', ':']).filter(|option| !option.trim().is_empty()) {
                let (key, value) = keys::split_assignment(option)?;
                let key = format!("{section}.{}", key.trim());
                config.set(&key, value)?;
            }
            Ok(config.0)
        };
        let within_name = |cause: crate::Error| cause.within(format!("agent {}", text::quote(name)));
        let kind = match text::fold(kind).as_str() {
            "random" if rest.is_empty() => Ok(Kind::Random),
            "optimal" if rest.is_empty() => Ok(Kind::Optimal),
            "mcts" => Ok(Kind::Mcts(with_options("mcts").map_err(within_name)?.mcts)),
            "minimax" => Ok(Kind::Minimax(with_options("minimax").map_err(within_name)?.minimax)),
            "rule" if !rest.is_empty() => RuleFile::load(&locate(Stored::Rule, rest)?).map(Kind::Rule),
            _ if name.ends_with(".json") => Err(bad_input!("to play by a rule, write rule:{name}")),
            "q" | "net" if !rest.is_empty() => Brain::load(locate(Stored::Brain, rest)?).map(Kind::Learned),
            _ if Path::new(name).exists() || name.contains(['/', '\\']) || name.ends_with(".zip") => {
                Brain::load(locate(Stored::Brain, name)?).map(Kind::Whole)
            }
            kind => {
                let guess = text::nearest(kind, NAMES)
                    .map(|nearest| format!("did you mean `{nearest}`? "))
                    .unwrap_or_default();
                Err(bad_input!(
                    "{} is not an agent or a file; {guess}the agents are random, optimal, mcts, mcts:simulations=500, \
                     minimax, minimax:depth=10, PATH.zip, q:PATH.zip, net:PATH.zip and rule:PATH.json",
                    text::quote(name)
                ))
            }
        };
        kind.map(Self)
    }

    pub(crate) fn brain(&self) -> Option<&Brain> {
        match &self.0 {
            Kind::Whole(brain) | Kind::Learned(brain) => Some(brain),
            _ => None,
        }
    }

    /// The settings of each search that it runs.
    pub(crate) fn searches(&self) -> (Option<mcts::Settings>, Option<minimax::Settings>) {
        match &self.0 {
            Kind::Mcts(settings) => (Some(*settings), None),
            Kind::Minimax(settings) => (None, Some(*settings)),
            Kind::Whole(brain) => brain.config().searches(),
            _ => (None, None),
        }
    }

    /// The game that it was trained on, if it was.
    pub fn home(&self) -> Option<&Game> {
        if let Kind::Rule(file) = &self.0 { Some(&file.game) } else { Some(self.brain()?.config().game()) }
    }

    /// The agent, once it is checked that it can play `game`.
    pub fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        let mut ensemble = match &self.0 {
            Kind::Random => return Ok(Box::new(Random)),
            Kind::Optimal => return Ok(Box::new(Optimal::new(game)?)),
            Kind::Rule(file) => {
                let agent = RuleAgent(Arc::new(file.formula.clone()));
                return agent.check(&game.start()).map(|()| Box::new(agent) as Box<dyn Agent>);
            }
            Kind::Mcts(settings) => Ensemble::mcts(*settings),
            Kind::Minimax(settings) if settings.cutoff == minimax::Cutoff::Table => {
                return Err(bad_input!(
                    "cutoff=table needs a table; train a brain with minimax.cutoff = \"table\""
                ));
            }
            Kind::Minimax(settings) => Ensemble::minimax(*settings),
            Kind::Whole(brain) => {
                let mut config = brain.config().clone();
                config.0.minimax.depth = self.lowered_depth(game).unwrap_or(config.0.minimax.depth);
                Ensemble::new(config.voter(), Some(brain.0.learner.shared()))
            }
            Kind::Learned(brain) => Ensemble::learned(brain.0.learner.shared()),
        };
        ensemble.check(game)?;
        Ok(Box::new(ensemble))
    }

    /// A brain's depth cannot be given with its name, so on a board too large for it, it is lowered.
    fn lowered_depth(&self, game: &Game) -> Option<u64> {
        let minimax = self.searches().1.filter(|_| self.brain().is_some())?;
        Some(minimax.affordable_depth(game)).filter(|&depth| depth < minimax.depth)
    }

    /// Why the agent may play `game` worse than its own, if it may.
    pub fn warning(&self, game: &Game) -> Option<String> {
        let shallow = self.lowered_depth(game).map(|depth| {
            format!("the board is too large for its minimax, which will search to depth {depth} only")
        });
        let warnings = [self.other_game_warning(game), self.unseen_pile_warning(game), shallow];
        Some(text::join(warnings.into_iter().flatten(), "; also, ")).filter(|warning| !warning.is_empty())
    }

    fn unseen_pile_warning(&self, game: &Game) -> Option<String> {
        let seen = self.brain()?.0.learner.net()?.network.shape().largest_pile as u64;
        game.piles().iter().any(|&pile| pile > seen).then(|| {
            format!(
                "its network has seen no pile larger than {seen}, and leaves such piles out, so its moves are \
                 legal but guesses; train on from it with --set training.from=PATH.zip and larger piles"
            )
        })
    }

    fn other_game_warning(&self, game: &Game) -> Option<String> {
        let home = self.home()?;
        let kind = |game: &Game| format!("{} in {} play", game.rules(), game.play().name());
        ((home.play(), home.rules()) != (game.play(), game.rules())).then(|| {
            format!(
                "it was trained for {}, and this game is {}, so what it learned will mislead it; \
                 train a brain with --set game.rules={} --set game.play={}",
                kind(home),
                kind(game),
                game.rules(),
                game.play()
            )
        })
    }
}
