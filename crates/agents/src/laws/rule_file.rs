//! A saved rule: a small JSON file that `rule:PATH.json` plays by.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::formula::Formula;
use super::monoid::rule::MonoidRule;
use games::Game;
use games::automaton::Automaton;
use games::error::{Result, bad_input, require};
use games::files;
use games::outputs::Outputs;

/// Version 2 added monoids, and version 3 automata. A rule is saved in the first version that has its kind.
const FORMAT_VERSION: u64 = 3;
const MAX_BYTES: u64 = 1 << 22;

#[derive(Clone, Serialize, Deserialize)]
pub struct RuleFile {
    format_version: u64,
    /// The rule in words, for people. The agent does not use it.
    rule: String,
    /// The game of the brain that it was read from.
    #[serde(serialize_with = "Game::serialize_settings")]
    pub game: Game,
    pub formula: Option<Formula>,
    pub monoid: Option<MonoidRule>,
    pub automaton: Option<Automaton>,
}

impl RuleFile {
    fn empty(format_version: u64, game: &Game, rule: String) -> Self {
        Self { format_version, rule, game: game.clone(), formula: None, monoid: None, automaton: None }
    }

    pub fn new(game: &Game, formula: &Formula) -> Self {
        Self { formula: Some(formula.clone()), ..Self::empty(1, game, formula.describe()) }
    }

    pub fn of_monoid(game: &Game, monoid: &MonoidRule, rule: String) -> Self {
        Self { monoid: Some(monoid.clone()), ..Self::empty(2, game, rule) }
    }

    pub fn of_automaton(game: &Game, automaton: &Automaton, rule: String) -> Self {
        Self { automaton: Some(automaton.clone()), ..Self::empty(3, game, rule) }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let text = files::read_text(path, MAX_BYTES)?;
        let not_a_rule =
            |cause| bad_input!("this is not a rule ({cause}); give the file that `explain --out` wrote");
        let parse = || {
            let tree: Value = serde_json::from_str(&text).map_err(not_a_rule)?;
            let version = tree["format_version"].as_u64().unwrap_or(FORMAT_VERSION);
            require!(
                version <= FORMAT_VERSION,
                "the rule has format version {version}; upgrade nim-arena to read it"
            );
            let file: Self =
                crate::config::migrations::added_keys::RULE_FILE.read(tree).map_err(not_a_rule)?;
            match (&file.formula, &file.monoid, &file.automaton) {
                (Some(formula), None, None) => formula.check(),
                (None, Some(monoid), None) => monoid.check(),
                (None, None, Some(automaton)) => automaton.check(),
                _ => Err(not_a_rule(serde::de::Error::custom(
                    "it must have either a `formula` or a `monoid` or an `automaton`",
                ))),
            }
            .map(|()| file)
        };
        parse().map_err(|cause| cause.within(path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let (outputs, name) = Self::outputs(path)?;
        outputs.add_json(name, self).and_then(|()| outputs.update())
    }

    /// Checks that a rule can be saved at `path`, before the search for it.
    pub fn prepare(path: &Path) -> Result<()> {
        let (outputs, name) = Self::outputs(path)?;
        outputs.check([name]).and_then(|()| files::prepare_folder(outputs.folder()))
    }

    fn outputs(path: &Path) -> Result<(Outputs, &str)> {
        Outputs::of_file(path)
            .map(|(outputs, name)| (outputs.trusting_unrecorded(Self::load(path).is_ok()), name))
    }
}
