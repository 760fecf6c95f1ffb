//! An evolution as its author writes it: a base config, the settings that may vary, and the budget.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use crate::folders::EVOLUTION_FOLDER;
use agents::config::sweep::{self, Overrides, SweepFile, SweepFormat};
use agents::config::{Config, clean_setting, flatten, parse_text};
use games::error::{Error, Result, bad_input, require};
use games::text;

pub(crate) const FORMAT_VERSION: u64 = 1;
const FORMAT: SweepFormat = SweepFormat {
    keys: &["format_version", "base", "seed", "strategy", "population", "generations", "games", "ranges"],
    version: FORMAT_VERSION,
    stored_as: (EVOLUTION_FOLDER.plan, EVOLUTION_FOLDER.header),
};

/// Where the newcomers of a generation come from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Mutated copies of the survivors.
    Evolution,
    /// Fresh draws from the ranges: the control, with the same trainings and games.
    RandomSearch,
}

impl std::str::FromStr for Strategy {
    type Err = Error;
    fn from_str(typed: &str) -> Result<Self> {
        text::choose(typed, &[("evolution", Self::Evolution), ("random-search", Self::RandomSearch)])
    }
}

#[derive(Debug, Clone)]
pub struct EvolutionSpec {
    pub base: Config,
    pub seed: u64,
    pub strategy: Strategy,
    pub population: usize,
    pub generations: usize,
    /// The games for each pairing of a generation's round robin.
    pub games: u64,
    pub ranges: Vec<SettingRange>,
}

/// The values that one setting may take.
#[derive(Debug, Clone)]
pub struct SettingRange {
    pub key: String,
    /// Two numbers are the ends of an interval. Anything else is a list to choose from.
    values: Vec<Value>,
}

impl SettingRange {
    fn read(typed: &str, listed: &Value) -> Result<Self> {
        let items = listed.as_array().filter(|items| items.len() >= 2);
        let items = items
            .ok_or_else(|| bad_input!("give {typed} its two ends, such as [0.1, 1], or a list of choices"))?;
        let (keys, values): (Vec<_>, Vec<_>) =
            items.iter().map(|item| clean_setting(typed, item)).collect::<Result<_>>()?;
        let range = Self { key: keys[0].clone(), values };
        let is_shared = ["seed", "game.", "measure.", "training.from", "training.opponent"]
            .iter()
            .any(|start| range.key.starts_with(start));
        require!(!is_shared, "all members share {}; set it in `base`", range.key);
        require!(
            range.interval().is_none_or(|[low, high]| low < high),
            "{} must run from low to high",
            range.key
        );
        Ok(range)
    }

    pub fn interval(&self) -> Option<[f64; 2]> {
        match self.values.as_slice() {
            [low, high] => Some([low.as_f64()?, high.as_f64()?]),
            _ => None,
        }
    }

    /// The value at `place`, from 0 to 1. An interval of a tenfold span or more is spaced by its logarithm.
    pub fn at(&self, place: f64) -> Value {
        let Some([low, high]) = self.interval() else {
            return self.values[((place * self.values.len() as f64) as usize).min(self.values.len() - 1)]
                .clone();
        };
        let value = if low > 0.0 && high >= 10.0 * low {
            low * libm::pow(high / low, place)
        } else {
            low + place * (high - low)
        };
        // Short enough to read in the champion's config, and fine enough for a narrow interval.
        let decimals = 3 + libm::log10(high / (high - low)) as usize;
        match self.values[0].is_u64() {
            true => json!(value.round() as u64),
            false => json!(format!("{value:.decimals$e}").parse().unwrap_or(value).clamp(low, high)),
        }
    }
}

impl EvolutionSpec {
    pub fn from_file(path: &Path) -> Result<Self> {
        SweepFile::read(path, &FORMAT, Self::from_sweep)
    }

    fn from_sweep(top: SweepFile) -> Result<Self> {
        let ranges =
            top.get("ranges").cloned().map_or_else(|| parse_text(top.base.learner().evolved_ranges()), Ok)?;
        let ranges = flatten(&ranges).into_iter().map(|(key, values)| SettingRange::read(&key, &values));
        let strategy =
            top.get("strategy").map_or(Ok(Strategy::Evolution), |word| word.as_str().unwrap_or("").parse());
        let spec = Self {
            seed: top.count("seed", top.base.seed, [0, i64::MAX as u64])?,
            base: top.base.clone(),
            strategy: strategy.map_err(|cause| cause.within("strategy"))?,
            population: top.count("population", 12, [2, 200])? as usize,
            generations: top.count("generations", 8, [1, 10_000])? as usize,
            games: top.count("games", 40, [1, 100_000])?.next_multiple_of(2),
            ranges: ranges.collect::<Result<_>>().map_err(|cause| cause.within("ranges"))?,
        };
        require!(
            !spec.ranges.is_empty(),
            "no setting varies; list some under [ranges], such as q.learning_rate = [0.01, 1]"
        );
        Ok(spec)
    }

    /// Changes one setting of the base config, unless the members vary in it.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        require!(
            !FORMAT.keys.contains(&text::fold(key).as_str()),
            "{key} is not part of the base config; edit the file, or use --seed or --strategy"
        );
        sweep::set_base(&mut self.base, key, value, |key| self.ranges.iter().any(|range| range.key == key))
    }

    /// Refuses ranges that could have no effect, or could give a member that cannot play.
    pub fn check_ranges(&self) -> Result<()> {
        let range_of = |key: &str| self.ranges.iter().position(|range| range.key == key);
        let [_, learner] = self.base.learner().names();
        for (number, SettingRange { key, .. }) in self.ranges.iter().enumerate() {
            require!(range_of(key) == Some(number), "{key} has two ranges; keep one");
            require!(
                !self.base.is_of_other_learner(key) || range_of("training.learner").is_some(),
                "{key} has no effect on a {learner}; drop its range, or change training.learner"
            );
        }
        let can_be_zero = |(part, weight): (&str, f64)| {
            let values = range_of(&format!("ensemble.{part}")).map(|number| &self.ranges[number].values);
            values.map_or(weight == 0.0, |values| values.iter().any(|value| value.as_f64() == Some(0.0)))
        };
        require!(
            !["q", "mcts", "minimax"].into_iter().zip(self.base.ensemble.weights()).all(can_be_zero),
            "a member's three weights could all be 0; keep one of them above 0"
        );
        Ok(())
    }

    /// The complete settings, as one file that refers to no other.
    pub fn to_toml(&self) -> String {
        let tree = json!({
            "format_version": FORMAT_VERSION,
            "seed": self.seed,
            "strategy": self.strategy,
            "population": self.population,
            "generations": self.generations,
            "games": self.games,
            "ranges": self.ranges.iter().map(|range| (range.key.clone(), json!(range.values))).collect::<Overrides>(),
            "base": self.base,
        });
        toml::to_string(&tree).expect("every setting fits in TOML")
    }

    /// The settings at one place in each range.
    pub fn settings(&self, places: &[f64]) -> Overrides {
        self.ranges.iter().zip(places).map(|(range, &place)| (range.key.clone(), range.at(place))).collect()
    }

    pub fn config(&self, places: &[f64], seed: u64) -> Result<Config> {
        let mut config = self.base.clone();
        self.settings(places).iter().try_for_each(|(key, value)| config.set_value(key, value))?;
        config.seed = seed;
        Ok(config)
    }
}
