//! The flags and arguments that several commands share.

use std::ffi::OsString;

use clap::Args;
use serde::Serialize;

use super::output::{note, watch_listing};
use super::signals::catch_signals;
use agents::config::{is_several_values, split_assignment};
use agents::learners::Label;
use agents::outside;
use arena::brain::Knowledge;
use arena::roster::{Recipe, is_command};
use games::agent::Agent;
use games::error::{Result, require};
use games::parallel::Stop;
use games::rules::{registry, sum};
use games::text;
use games::{Catalog, Game, MAX_PILES, Play, PositionList, Rules};

pub(super) const MAX_THREADS: i64 = 1_024;

#[derive(Args)]
#[command(next_help_heading = "Game (these override a brain's or a config's own)")]
pub(super) struct GameFlags {
    /// The board in the game's notation, such as 3,4,5 or 1,3,...,13; `--help` gives each game's [default: 1,3,5,7]
    #[arg(long, visible_alias = "position", value_name = "BOARD", allow_hyphen_values = true, long_help = notations())]
    piles: Option<String>,
    /// misere (whoever moves last loses) or normal (wins) [default: misere]
    #[arg(long)]
    play: Option<Play>,
    #[arg(long, help = format!("{} [default: nim]", registry::usages()))]
    rules: Option<String>,
}

fn notations() -> String {
    let games = registry::games().chain([&sum::GAME]).filter(|game| !game.notation.is_empty());
    let lines = games.map(|game| {
        format!(
            "\n{}: {}{}",
            game.names[0],
            game.notation,
            if game.board.is_empty() { String::new() } else { format!(" [default: {}]", game.board) }
        )
    });
    format!(
        "The board. In a heap game it is the piles' sizes, such as 3,4,5 or 1,3,...,13 [default: 1,3,5,7]{}",
        String::from_iter(lines)
    )
}

/// An agent, ready to play.
pub(super) struct LoadedAgent {
    pub name: String,
    pub agent: Box<dyn Agent>,
    pub learner: Option<Label>,
    pub knowledge: Option<Knowledge>,
}

impl GameFlags {
    pub fn has_piles(&self) -> bool {
        self.piles.is_some()
    }

    pub fn has_rules(&self) -> bool {
        self.rules.is_some()
    }

    /// The same as `--set` would give them.
    pub fn as_settings(&self) -> Vec<String> {
        let play = self.play.map(|play| play.to_string());
        let flags = [("rules", &self.rules), ("position", &self.piles), ("play", &play)];
        flags.iter().filter_map(|(key, value)| Some(format!("game.{key}={}", value.as_ref()?))).collect()
    }

    /// The flags, with what `list` says of its game for those that were not given.
    pub fn or_those_of(self, list: &PositionList) -> Result<Self> {
        let given = self.rules.as_ref().and_then(|name| name.parse().ok());
        let declared = list.declared(given.as_ref().unwrap_or(&Rules::nim()))?;
        // The board of other rules would only hide that they differ.
        let is_the_same = given.is_none_or(|given| declared.rules.iter().all(|name| given.is_named(name)));
        Ok(Self {
            piles: self.piles.or(declared.board.filter(|_| is_the_same)),
            play: self.play.or(declared.play),
            rules: self.rules.or(declared.rules),
        })
    }

    pub fn over(&self, base: &Game) -> Result<Game> {
        self.read(base, |_| MAX_PILES)
    }

    pub fn to_solve(&self) -> Result<Game> {
        self.read(&Game::default(), Game::most_solved_piles)
    }

    fn read(&self, base: &Game, most_piles: fn(&Rules) -> usize) -> Result<Game> {
        // These are read only now, when a brain that carries them has been opened.
        let rules = self
            .rules
            .as_ref()
            .map(|name| Catalog::default().with(base.rules()).rules(name))
            .transpose()
            .map_err(|cause| cause.within("--rules"))?;
        let (play, rules) = (self.play.unwrap_or(base.play()), rules.as_ref().unwrap_or(base.rules()));
        let piles = match &self.piles {
            Some(typed) => rules.notation().read(typed, most_piles(rules)),
            None => base.piles_for(rules),
        };
        let make = |piles: Vec<u64>| {
            let most = most_piles(rules);
            require!(piles.len() <= most, "{} piles are too many; the limit is {most}", piles.len());
            Game::to_solve(&piles, play, rules.clone())
        };
        let game = piles
            .and_then(make)
            .map_err(|cause| cause.within(if rules.is_textual() { "--position" } else { "--piles" }))?;
        let game = if game == *base { base.clone() } else { game };
        watch_listing(&game);
        Ok(game)
    }

    /// Loads the agents and chooses the game, which is the first brain's unless the flags override it. Where one is
    /// a program, Ctrl-C raises `stop`, so that its input is closed and it can save its work.
    pub fn with_agents<const N: usize>(
        &self,
        names: [&str; N],
        stop: Option<&Stop>,
    ) -> Result<(Game, [LoadedAgent; N])> {
        let stop = stop.filter(|_| names.iter().any(|name| is_command(name)));
        stop.map_or(Ok(()), catch_signals)?;
        let recipes = names.iter().map(|name| name.parse()).collect::<Result<Vec<Recipe>>>()?;
        let home = recipes.iter().find_map(Recipe::home).cloned();
        let game = self.over(&home.unwrap_or_default())?;
        let mut entrants = Vec::new();
        for (name, recipe) in names.iter().zip(&recipes) {
            let agent = recipe.agent(&game).map_err(|cause| cause.within(name))?;
            let agent = match stop.filter(|_| is_command(name)) {
                Some(stop) => outside::until(stop, agent),
                None => agent,
            };
            if let Some(warning) = recipe.warning(&game) {
                note(format!("warning: {name}: {warning}"));
            }
            entrants.push(LoadedAgent {
                name: (*name).to_owned(),
                agent,
                learner: recipe.brain().map(|brain| brain.label()),
                knowledge: recipe.brain().and_then(|brain| brain.knowledge(&game)),
            });
        }
        Ok((game, entrants.try_into().ok().expect("one entrant for each name")))
    }
}

/// The lines that open every result: the game, and how much of it each brain knows, unless that is all.
pub(super) fn heading(game: &Game, entrants: &[LoadedAgent]) -> String {
    let mut lines = format!("{game} ({})\n", game.play().meaning());
    for (name, knowledge) in entrants.iter().filter_map(|entrant| {
        Some((
            &entrant.name,
            entrant.knowledge.filter(|known| {
                known.share < 1.0 || !known.exact || known.decided_positions < known.known_positions
            })?,
        ))
    }) {
        let (known, share) = (text::count(knowledge.known_positions), text::percent(knowledge.share));
        let at_most = if knowledge.exact { "" } else { "at most " };
        lines += &format!(
            "{name} has learned values for {at_most}{known} unfinished positions of this board ({share})\n"
        );
    }
    for LoadedAgent { name, learner, .. } in entrants {
        lines.extend(
            learner
                .filter(|label| label.caveat().is_some())
                .map(|label| format!("{name} is a {}\n", label.noun())),
        );
    }
    lines
}

/// A result with the game and the agent that it is about.
#[derive(Serialize)]
pub(super) struct AboutAgent<'a, T> {
    game: &'a Game,
    agent: &'a str,
    learner: Option<Label>,
    knowledge: Option<Knowledge>,
    #[serde(flatten)]
    result: &'a T,
}

impl LoadedAgent {
    pub fn about<'a, T>(&'a self, game: &'a Game, result: &'a T) -> AboutAgent<'a, T> {
        AboutAgent { game, agent: &self.name, learner: self.learner, knowledge: self.knowledge, result }
    }
}

/// Gives each `--set KEY=VALUE` to `set`.
pub(super) fn apply_settings(
    settings: &[String],
    mut set: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    let mut apply = |setting: &String| {
        let (key, value) = split_assignment(setting)?;
        require!(
            !is_several_values(key, value),
            "{} takes one value, and {} is several. To run each of them: nim-arena study --grid {}",
            key.trim(),
            text::quote(value),
            text::shell_word(setting)
        );
        set(key, value)
    };
    // The rules say how the piles are read, and the piles that are there must suit new rules. So the piles are set
    // before the rules if they can be, and again at the end.

    let (piles, others): (Vec<_>, Vec<_>) = settings.iter().partition(|setting| is_of_piles(setting));
    piles.iter().for_each(|setting| drop(apply(setting)));
    others.into_iter().chain(piles).try_for_each(apply).map_err(|cause| cause.within("--set"))
}

pub(super) fn is_of_piles(setting: &str) -> bool {
    let is_key = |key: String| key.ends_with("game.piles") || key.ends_with("game.position");
    split_assignment(setting).is_ok_and(|(key, _)| is_key(text::fold(key)))
}

/// Makes `--piles 1 3 5 7` one value, as if it had been quoted.
pub(super) fn join_piles(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_piles =
        |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || "[],;. ".contains(c));
    let mut joined: Vec<OsString> = Vec::new();
    for argument in arguments {
        match joined.as_mut_slice() {
            [.., flag, piles]
                if (flag == "--piles" || flag == "--position") && argument.to_str().is_some_and(is_piles) =>
            {
                piles.extend([" ".into(), argument])
            }
            _ => joined.push(argument),
        }
    }
    joined
}
