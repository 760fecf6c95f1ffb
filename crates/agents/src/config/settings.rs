//! Every setting of a training run. A field's `schemars` attribute gives its limits.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::named_file::NamedFile;
use super::own_network::OwnNetwork;
use crate::auto;
use crate::ensemble::EnsembleSettings;
use crate::learner_settings::LearnerSettings;
use crate::mcts::MctsSettings;
use crate::minimax::MinimaxSettings;
use crate::net::NetSettings;
use crate::q::QSettings;
use games::agent::Agent;
use games::{Catalog, Game, Play};

pub const FROM_KEY: &str = "training.from";
/// A run that needs no index still lists a board of up to this many positions, in order to measure exactly.
const MAX_MEASURED_WITHOUT_NEED: f64 = 250_000.0;

/// The settings of a training run, by the dotted keys that `docs/config.md` lists.
///
/// ```
/// # mod nim_arena { pub use {agents::config::Config, games::error::Error}; }
/// let mut config = nim_arena::Config::default();
/// config.set("game.piles", "3, 4, 5")?;
/// assert_eq!(config.get("game.piles")?, "[3,4,5]");
/// assert!(config.set("q.learning_rate", "7").is_err());
/// # Ok::<(), nim_arena::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Config {
    #[doc(hidden)]
    pub seed: u64,
    #[serde(serialize_with = "Game::serialize_settings")]
    #[doc(hidden)]
    pub game: Game,
    #[doc(hidden)]
    pub q: QSettings,
    #[doc(hidden)]
    pub net: NetSettings,
    #[doc(hidden)]
    pub mcts: MctsSettings,
    #[doc(hidden)]
    pub minimax: MinimaxSettings,
    #[doc(hidden)]
    pub ensemble: EnsembleSettings,
    #[doc(hidden)]
    pub training: TrainingSettings,
    #[doc(hidden)]
    pub measure: MeasureSettings,
    #[serde(skip)]
    #[doc(hidden)]
    pub custom_opponent: CustomOpponent,
    #[serde(skip)]
    #[doc(hidden)]
    pub own_network: OwnNetwork,
    #[serde(skip)]
    #[doc(hidden)]
    pub given_game: GivenGame,
    /// What the name in `game.rules` is looked up in, beside the game's own rules.
    #[serde(skip)]
    #[doc(hidden)]
    pub catalog: Catalog,
}

/// Reads a [`Config`], which does not implement `Deserialize` itself because that would bypass the limits.
#[derive(Deserialize, JsonSchema)]
#[serde(remote = "Config")]
pub(super) struct Sections {
    /// Fixes every random choice.
    #[schemars(range(max = i64::MAX))]
    seed: u64,
    #[serde(deserialize_with = "read_apart")]
    #[schemars(with = "GameSection")]
    game: Game,
    q: QSettings,
    net: NetSettings,
    mcts: MctsSettings,
    minimax: MinimaxSettings,
    ensemble: EnsembleSettings,
    training: TrainingSettings,
    measure: MeasureSettings,
    #[serde(skip)]
    custom_opponent: CustomOpponent,
    #[serde(skip)]
    own_network: OwnNetwork,
    #[serde(skip)]
    given_game: GivenGame,
    #[serde(skip)]
    catalog: Catalog,
}

/// The game needs a catalog, so it is read after the rest.
fn read_apart<'de, D: serde::Deserializer<'de>>(section: D) -> Result<Game, D::Error> {
    serde::de::IgnoredAny::deserialize(section).map(|_| Game::default())
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only describes the keys of a game, which checks its own values")]
struct GameSection {
    /// The position that play starts from.
    piles: Vec<u64>,
    /// Whoever moves last loses in misère play, and wins in normal play.
    #[schemars(extend("enum" = [Play::Misere, Play::Normal]))]
    play: String,
    /// The game, such as nim, kayles or chomp.
    rules: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrainingSettings {
    /// What learns: a table of values, or a network.
    pub learner: LearnerKind,
    /// A brain to start from.
    #[schemars(with = "String")]
    pub from: NamedFile,
    /// Whom it trains against: `self`, any agent, or `learner` for a second one.
    #[schemars(with = "String")]
    pub opponent: NamedFile,
    /// The number of training games. With `auto` the run ends when the agent's own test says that it is done.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>")]
    pub episodes: Option<u64>,
    /// ε, the chance of a random move, in the first episode.
    #[schemars(range(min = 0, max = 1))]
    pub epsilon_start: f64,
    /// Multiplies ε after each episode.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub epsilon_decay: f64,
    /// The ε at which that decay stops.
    #[schemars(range(min = 0, max = 1))]
    pub epsilon_floor: f64,
    pub starts: StartOrder,
    /// The episodes that are played in parallel against the same values.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(min = 1, max = 65_536))]
    pub round_size: Option<u64>,
    /// The time between checkpoints.
    #[schemars(range(min = 0, max = 1e9))]
    pub checkpoint_seconds: f64,
    /// The memory that the learner and the list of positions may take.
    #[schemars(range(min = 1))]
    pub memory_limit_mib: u64,
    /// The share of the positions that no learner is trained on.
    #[schemars(range(min = 0, max = 0.9))]
    pub held_out: f64,
    /// The seed that picks them, in place of the run's own.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(max = i64::MAX))]
    pub held_out_seed: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MeasureSettings {
    /// The episodes between measurements.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(min = 1))]
    pub every: Option<u64>,
    /// The most positions that an agent that searches is scored on.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub sample: u64,
    /// The games against each of `random` and `optimal`. `auto` is 50, or fewer where a game can be very long.
    #[serde(with = "auto")]
    #[schemars(with = "Option<u64>", range(min = 1, max = 100_000_000))]
    pub games: Option<u64>,
    /// The levels of learned accuracy whose first crossing is reported.
    pub thresholds: Vec<f64>,
}

/// The learner. `ensemble.q` is its weight in the vote.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LearnerKind {
    Table,
    Net,
}

/// Where episodes start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StartOrder {
    /// Any position that is not yet proved, with equal chance. To a learner that keeps no proofs, all are open.
    Open,
    /// Any unfinished position, with equal chance.
    Random,
    /// The board itself.
    Initial,
    /// Fewest sticks first. A table takes every unfinished position in turn, and then again; a network
    /// moves on to more sticks when it is ready.
    Curriculum,
    /// A curriculum of drawn positions that favours few piles and equal piles. Only a network takes it, and it needs no index.
    Spread,
    /// A curriculum in which a network searches for a position whose value contradicts those of its options.
    Hunt,
}

impl StartOrder {
    pub fn is_curriculum(self) -> bool {
        matches!(self, Self::Curriculum | Self::Spread | Self::Hunt)
    }
}

/// Which keys of the game have been set. A brain in `training.from` supplies the others. It is never compared.
#[derive(Debug, Clone, Copy, Default)]
pub struct GivenGame {
    pub piles: bool,
    pub play: bool,
    pub rules: bool,
}

impl GivenGame {
    pub const ALL: Self = Self { piles: true, play: true, rules: true };
}

impl PartialEq for GivenGame {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The agent that was given to [`Config::set_opponent`], if one was. Only its name is stored or compared.
#[derive(Clone, Default)]
pub struct CustomOpponent(pub Option<Arc<AssertUnwindSafe<Box<dyn Agent>>>>);

impl PartialEq for CustomOpponent {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for CustomOpponent {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if self.0.is_some() { "given" } else { "none" })
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            seed: 1,
            game: Game::default(),
            q: QSettings::default(),
            net: NetSettings::default(),
            mcts: MctsSettings::default(),
            minimax: MinimaxSettings::default(),
            ensemble: EnsembleSettings::default(),
            training: TrainingSettings {
                learner: LearnerKind::Table,
                from: NamedFile::default(),
                opponent: NamedFile { name: "self".to_owned(), checksum: None },
                episodes: None,
                epsilon_start: 1.0,
                epsilon_decay: 0.995,
                epsilon_floor: 0.05,
                starts: StartOrder::Open,
                round_size: None,
                checkpoint_seconds: 10.0,
                memory_limit_mib: 4_096,
                held_out: 0.0,
                held_out_seed: None,
            },
            measure: MeasureSettings { every: None, sample: 500, games: None, thresholds: vec![0.95, 1.0] },
            custom_opponent: CustomOpponent::default(),
            own_network: OwnNetwork::default(),
            given_game: GivenGame::default(),
            catalog: Catalog::default(),
        }
    }
}

impl Config {
    /// The game to train on.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Every setting, as a file that [`Config::from_file`] reads back.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("every setting fits in TOML")
    }

    /// The section of the learner that is chosen. A new learner is one more arm here, and one in `learners/kinds.rs`.
    #[doc(hidden)]
    pub fn learner(&self) -> &dyn LearnerSettings {
        match self.training.learner {
            LearnerKind::Table => &self.q,
            LearnerKind::Net => &self.net,
        }
    }

    /// Whether `key` is in the section of a learner that is not chosen.
    #[doc(hidden)]
    pub fn is_of_other_learner(&self, key: &str) -> bool {
        let sections = [self.q.names()[0], self.net.names()[0]];
        key.split_once('.')
            .is_some_and(|(section, _)| sections.contains(&section) && section != self.learner().names()[0])
    }

    /// The share of the positions that is never trained on, and the seed that picks them.
    #[doc(hidden)]
    pub fn held_out(&self) -> (f64, u64) {
        (self.held_out_share(), self.training.held_out_seed.unwrap_or(self.seed))
    }

    #[doc(hidden)]
    pub fn round_size(&self) -> u64 {
        let positions = || self.game.size().positions;
        let ensemble = &self.ensemble;
        self.training.round_size.unwrap_or_else(|| match self.learner().round_size(&positions) {
            // Taught by proofs, a network learns a small board in a few hundred episodes, and takes a table's rounds.
            own if ensemble.share_proofs && ensemble.teach && ensemble.minimax > 0.0 => {
                own.min(self.q.round_size(&positions))
            }
            own => own,
        })
    }

    /// The config with the round size fixed, as a run stores it.
    #[doc(hidden)]
    pub fn resolved(mut self) -> Self {
        self.training.round_size = Some(self.round_size());
        self.without_former_keys()
    }

    /// Whether training draws and stores positions by their ids. If not, it never lists the board.
    pub(crate) fn uses_index(&self) -> bool {
        !self.learner().generalises()
            || match self.training.starts {
                StartOrder::Spread => false,
                StartOrder::Hunt if self.game.rules().piles_are_sizes() => self.is_small(),
                _ => self.game.can_be_indexed(),
            }
    }

    /// Whether learned accuracy is measured on every position, and not on a sample.
    #[doc(hidden)]
    pub fn is_measured_exactly(&self) -> bool {
        self.uses_index() || self.is_small()
    }

    fn is_small(&self) -> bool {
        self.game.can_be_indexed() && self.game.size().positions <= MAX_MEASURED_WITHOUT_NEED
    }

    /// The games of a measurement against each opponent.
    #[doc(hidden)]
    pub fn measured_games(&self) -> u64 {
        // A move of Nim may take a whole pile, so its games are short.
        let longest =
            if self.game.rules().is_nim() { 1 } else { self.game.rules().size(&self.game.start()).max(1) };
        self.measure.games.unwrap_or(2 * (5_000 / longest).clamp(1, 25) as u64)
    }

    /// In bytes.
    #[doc(hidden)]
    pub fn memory_limit(&self) -> f64 {
        self.training.memory_limit_mib as f64 * f64::from(1 << 20)
    }
}
