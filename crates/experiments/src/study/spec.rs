//! A study as its author writes it: a base config, variants, a grid and seeds.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};

use super::evaluation::EvaluateSpec;
use super::metrics::{Metric, all_metrics, check_names, find_metric};
use crate::folders::STUDY_FOLDER;
use crate::study::named_agents;
use agents::config::sweep::{self, Overrides, SweepFile, SweepFormat};
use agents::config::{
    Config, FROM_KEY, GivenGame, NamedFile, ValueKind, clean_setting, expand_ranges, flatten, parse_text,
    plain, read_file,
};
use arena::training::sources::{self, FILE_KEYS};
use games::Catalog;
use games::Rules;
use games::error::{Result, bad_input, require};
use games::text;

pub(crate) const FORMAT_VERSION: u64 = 1;
pub(super) const MAX_RUNS: u64 = 250_000;
const FORMAT: SweepFormat = SweepFormat {
    keys: &[
        "format_version",
        "base",
        "variants",
        "grid",
        "boards",
        "seeds",
        "baseline",
        "threshold",
        "evaluate",
        "primary",
        "comparisons",
        "keep_brains",
        "custom_learners",
        "agents",
    ],
    version: FORMAT_VERSION,
    stored_as: (STUDY_FOLDER.plan, STUDY_FOLDER.header),
};
const MAX_NAME: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub struct StudySpec {
    pub base: Config,
    pub variants: Vec<(String, Overrides)>,
    /// Boards are the values of `game.piles`.
    pub grid: Vec<(String, Vec<Value>)>,
    pub seeds: Vec<u64>,
    /// The variant that the others are compared with, by its place in `variants`.
    pub baseline: usize,
    /// The learned accuracy whose cost is compared.
    pub threshold: f64,
    pub evaluate: Option<EvaluateSpec>,
    /// The measure that the study is about, if it names one.
    pub primary: Option<String>,
    /// The variants to compare, each with the one that it is set against. If empty, each meets the baseline.
    pub comparisons: Vec<[usize; 2]>,
    pub keep_brains: bool,
    /// The variants that are a program's own learners, each with the version of its code. A file never says how to
    /// run one.
    pub custom_learners: BTreeMap<String, String>,
}

impl StudySpec {
    pub fn from_file(path: &Path) -> Result<Self> {
        SweepFile::read(path, &FORMAT, Self::from_sweep)
    }

    /// For a stored plan that anyone may have edited. It opens no file but that one, now or when it is planned.
    pub fn from_file_alone(path: &Path) -> Result<Self> {
        let refusal =
            || bad_input!("{} has been edited to name another file; use `nim-arena report`", path.display());
        let tree = read_file(path, sweep::MAX_FILE_BYTES)?;
        let names_a_file = |(key, base): (&String, &Value)| {
            text::fold(key) == "base" && (!base.is_object() || base.get("file").is_some())
        };
        if tree.as_object().into_iter().flatten().any(names_a_file) {
            return Err(refusal());
        }
        let copies = Catalog::closed().load_beside(path, &tree.to_string())?;
        if !names_only_games_in(&copies, &tree) {
            return Err(refusal());
        }
        let mut spec = SweepFile::from_tree(&tree, path, &FORMAT).and_then(Self::from_sweep)?;
        spec.change_sources(|key, source| match sources::is_pinned(key, source) {
            true => Ok(source.clone()),
            false => Err(refusal()),
        })?;
        Ok(spec)
    }

    pub fn from_toml(toml: &str) -> Result<Self> {
        SweepFile::from_tree(&parse_text(toml)?, Path::new(""), &FORMAT).and_then(Self::from_sweep)
    }

    /// A study of one variant, with nothing swept yet.
    pub fn of(base: Config) -> Self {
        Self {
            base,
            variants: vec![("base".to_owned(), Overrides::new())],
            grid: Vec::new(),
            seeds: (1..=10).collect(),
            baseline: 0,
            threshold: 0.95,
            evaluate: None,
            primary: None,
            comparisons: Vec::new(),
            keep_brains: false,
            custom_learners: BTreeMap::new(),
        }
    }

    fn from_sweep(top: SweepFile) -> Result<Self> {
        let mut spec = Self::of(top.base.clone());
        if let Some(variants) = top.get("variants") {
            spec.variants = read_variants(variants)?;
        }
        let form = || bad_input!("write a name for each of the agents, such as agents.search = \"mcts\"");
        let fixed: Vec<(String, String)> = match top.get("agents") {
            None => Vec::new(),
            Some(named) => named
                .as_object()
                .ok_or_else(form)?
                .iter()
                .map(|(row, name)| (row.clone(), plain(name)))
                .collect(),
        };
        for (row, name) in &fixed {
            named_agents::recipe(name, None).map_err(|cause| cause.within("agents"))?;
            spec.add_custom_learner(row, &format!("{}{name}", named_agents::FIXED))?;
        }
        spec.grid = read_grid(top.get("boards"), top.get("grid").unwrap_or(&json!({})))?;
        spec.check_grid()?;
        if let Some(seeds) = top.get("seeds") {
            spec.seeds = read_seeds(seeds)?;
        }
        if let Some(name) = top.get("baseline") {
            spec.baseline = spec.find_variant(name).map_err(|cause| cause.within("baseline"))?;
        }
        if let Some(threshold) = top.get("threshold") {
            spec.threshold = ValueKind::Rate.read("threshold", threshold)?.as_f64().unwrap_or(1.0);
        }
        if let Some(section) = top.get("evaluate") {
            let evaluate = EvaluateSpec::read(section).and_then(|read| check_names(&read).map(|()| read));
            spec.evaluate = Some(evaluate.map_err(|cause| cause.within("evaluate"))?);
        }
        if let Some(name) = top.get("primary") {
            let metric = find_metric(&plain(name), spec.evaluate.as_ref());
            spec.primary = Some(metric.map_err(|cause| cause.within("primary"))?.name.into_owned());
        }
        if let Some(pairs) = top.get("comparisons") {
            spec.comparisons = spec.read_comparisons(pairs).map_err(|cause| cause.within("comparisons"))?;
        }
        if let Some(switch) = top.get("keep_brains") {
            spec.keep_brains = ValueKind::Switch.read("keep_brains", switch)? == true;
        }
        if let Some(learners) = top.get("custom_learners") {
            let stored: BTreeMap<String, String> =
                serde_json::from_value(learners.clone()).map_err(|_| {
                    bad_input!(
                        "custom_learners is written by the program that gives them; leave it out of your file"
                    )
                })?;
            spec.custom_learners.extend(stored);
        }
        Ok(spec)
    }

    /// Makes the variant of this name, which is added if there is none, a program's own learner.
    pub fn add_custom_learner(&mut self, name: &str, version: &str) -> Result<()> {
        if self.variants.iter().all(|(known, _)| known != name) {
            self.variants.extend(read_variants(&json!({ name: {} }))?);
        }
        self.custom_learners.insert(name.to_owned(), version.to_owned());
        Ok(())
    }

    /// Whether the variant is a program's learner or a fixed agent, to which our learners' settings do not apply.
    pub fn has_own_trainer(&self, variant: &str) -> bool {
        self.custom_learners
            .get(variant)
            .is_some_and(|version| !version.ends_with(super::named_agents::NETWORK))
    }

    /// Gives a variant each of these settings that it does not set itself.
    pub fn start_variant_from(&mut self, name: &str, settings: &[(&str, &str)]) -> Result<()> {
        for (_, own) in self.variants.iter_mut().filter(|(known, _)| known == name) {
            for (key, value) in settings {
                let (key, value) = clean(key, &json!(value))?;
                own.entry(key).or_insert(value);
            }
        }
        Ok(())
    }

    /// Adds an axis to the grid, or replaces the values of one that it has.
    pub fn sweep(&mut self, key: &str, values: &[Value]) -> Result<()> {
        let (key, values) = read_axis(key, values)?;
        match self.grid.iter_mut().find(|(swept, _)| *swept == key) {
            Some(axis) => axis.1 = values,
            None => self.grid.push((key, values)),
        }
        self.check_grid()
    }

    /// Writes each board in its one clean form, unless the study's rules disagree on what it means.
    pub fn clean_boards(&mut self) -> Result<()> {
        let swept = self.grid.iter().filter(|(key, _)| key == "game.rules").flat_map(|(_, values)| values);
        let named = self.variants.iter().filter_map(|(_, settings)| settings.get("game.rules")).chain(swept);
        let catalog = self.base.catalog.clone().with(self.base.game().rules());
        let mut all_rules = named.map(|name| catalog.rules(&plain(name))).collect::<Result<Vec<Rules>>>()?;
        all_rules.push(self.base.game().rules().clone());
        let clean = |board: &mut Value| {
            let readings = all_rules.iter().map(|rules| Ok(rules.setting(&rules.read_setting(board)?)));
            let (readings, errors): (Vec<Result<Value>>, Vec<_>) = readings.partition(Result::is_ok);
            let readings = HashSet::<Value>::from_iter(readings.into_iter().flatten());
            match Vec::from_iter(readings).as_slice() {
                [] => return errors.into_iter().try_for_each(|error| error.map(drop)),
                [only] => *board = only.clone(),
                _ => {}
            }
            Ok(())
        };
        for board in self.variants.iter_mut().filter_map(|(_, settings)| settings.get_mut("game.piles")) {
            clean(board).map_err(|cause| cause.within("game.piles"))?;
        }
        let swept = self.grid.iter_mut().filter(|(key, _)| key == "game.piles").map(|(_, boards)| boards);
        for boards in swept.chain(self.evaluate.iter_mut().map(|evaluate| &mut evaluate.boards)) {
            boards
                .iter_mut()
                .filter(|board| !board.is_object())
                .try_for_each(clean)
                .map_err(|cause| cause.within("boards"))?;
            let mut seen = HashSet::new();
            if let Some(board) = boards.iter().find(|&board| !seen.insert(board)) {
                return Err(bad_input!("game.piles has the value {board} twice; keep one"));
            }
        }
        Ok(())
    }

    fn check_grid(&self) -> Result<()> {
        let points: f64 = self.grid.iter().map(|(_, values)| values.len() as f64).product();
        require!(
            points <= MAX_RUNS as f64,
            "the grid has {} points, and a study may have {} runs; use fewer values",
            text::big_count(points),
            text::count(MAX_RUNS)
        );
        for (name, settings) in &self.variants {
            if let Some((key, _)) = self.grid.iter().find(|(key, _)| settings.contains_key(key)) {
                return Err(bad_input!(
                    "{key} is set by both the grid and variant {}; keep one",
                    text::quote(name)
                ));
            }
        }
        Ok(())
    }

    fn find_variant(&self, name: &Value) -> Result<usize> {
        self.variants.iter().position(|(known, _)| name == known).ok_or_else(|| {
            let names = text::join(self.variants.iter().map(|(name, _)| text::quote(name)), ", ");
            bad_input!("{} is not a variant; the variants are {names}", text::quote(&plain(name)))
        })
    }

    fn read_comparisons(&self, pairs: &Value) -> Result<Vec<[usize; 2]>> {
        let form = || bad_input!("list pairs of variants, such as [[\"hybrid\", \"q\"], [\"net\", \"q\"]]");
        let listed = match pairs.as_array().filter(|pairs| !pairs.is_empty()).ok_or_else(form)? {
            one_pair if one_pair.iter().all(Value::is_string) => std::slice::from_ref(pairs),
            listed => listed,
        };
        let mut comparisons = Vec::new();
        for pair in listed {
            let [own, other] = pair.as_array().ok_or_else(form)?.as_slice() else { return Err(form()) };
            let [own, other] = [self.find_variant(own)?, self.find_variant(other)?];
            require!(own != other, "{pair} compares a variant with itself; name two");
            require!(
                !comparisons.contains(&[own, other]) && !comparisons.contains(&[other, own]),
                "{pair} is listed twice; keep one"
            );
            comparisons.push([own, other]);
        }
        Ok(comparisons)
    }

    /// Every figure of a run.
    pub fn metrics(&self) -> Vec<Metric> {
        all_metrics(self.evaluate.as_ref())
    }

    pub fn metric(&self, name: &str) -> Result<Metric> {
        find_metric(name, self.evaluate.as_ref())
    }

    /// Changes one setting of the base config, unless the study varies it in every run.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        sweep::set_base(&mut self.base, key, value, |key| {
            key == "seed"
                || self.grid.iter().any(|(swept, _)| swept == key)
                || self.variants.iter().all(|(_, settings)| settings.contains_key(key))
        })
    }

    /// Lets the brains that runs start from say whatever the study leaves unsaid of the game.
    pub fn take_game_of_sources(&mut self) -> Result<()> {
        let of_variants = self.variants.iter().filter_map(|(_, settings)| settings.get(FROM_KEY));
        let swept = self.grid.iter().filter(|(key, _)| key == FROM_KEY).flat_map(|(_, values)| values);
        let mut configs = vec![self.base.clone()];
        for source in of_variants.chain(swept) {
            configs.push(self.base.clone());
            configs.last_mut().expect("just added").set_value(FROM_KEY, source)?;
        }
        configs.retain(|config| config.training.from.path().is_some());
        let configs = configs.into_iter().map(sources::with_game_of_source).collect::<Result<Vec<_>>>()?;
        let sets_board = |settings: &Overrides| settings.contains_key("game.piles");
        let has_own_boards = self.grid.iter().any(|(key, _)| key == "game.piles")
            || self.variants.iter().all(|(_, settings)| sets_board(settings));
        match configs.split_first() {
            Some((first, others)) if others.iter().all(|other| other.game == first.game) => {
                self.base.game = first.game.clone()
            }
            Some(_) if !has_own_boards => {
                return Err(bad_input!(
                    "the brains in {FROM_KEY} are of different games; say which to train on, in [base.game]"
                ));
            }
            _ => {}
        }
        self.base.given_game = GivenGame::ALL;
        Ok(())
    }

    /// Gives each file that the runs name its full path and its checksum. Jobs then find it from any
    /// folder, a changed file never finds an old result, and a report does not need it at all.
    pub fn pin_sources(&mut self) -> Result<()> {
        self.change_sources(sources::pinned)
    }

    fn change_sources(&mut self, change: impl Fn(&str, &NamedFile) -> Result<NamedFile>) -> Result<()> {
        sources::change(&mut self.base, &change)?;
        for key in FILE_KEYS {
            let swept = self.grid.iter_mut().filter(|(swept, _)| swept == key).flat_map(|(_, values)| values);
            for value in
                self.variants.iter_mut().filter_map(|(_, settings)| settings.get_mut(key)).chain(swept)
            {
                *value = json!(change(key, &value.as_str().unwrap_or("").parse()?)?);
            }
        }
        Ok(())
    }

    /// The whole study in one file that refers to no other.
    pub fn to_toml(&self) -> String {
        let mut tree = json!({
            "format_version": FORMAT_VERSION,
            "seeds": self.seeds,
            "baseline": self.variants[self.baseline].0,
            "threshold": self.threshold,
            "grid": self.grid.iter().map(|(key, values)| (key.clone(), json!(values))).collect::<Overrides>(),
            "variants": self.variants.iter().map(|(name, settings)| (name.clone(), json!(settings))).collect::<Overrides>(),
            "base": self.base,
        });
        if let Some(evaluate) = &self.evaluate {
            tree["evaluate"] = json!(evaluate);
        }
        if let Some(primary) = &self.primary {
            tree["primary"] = json!(primary);
        }
        if !self.comparisons.is_empty() {
            let named = |pair: &[usize; 2]| json!(pair.map(|variant| &self.variants[variant].0));
            tree["comparisons"] = self.comparisons.iter().map(named).collect();
        }
        if self.keep_brains {
            tree["keep_brains"] = json!(true);
        }
        if !self.custom_learners.is_empty() {
            tree["custom_learners"] = json!(self.custom_learners);
        }
        toml::to_string(&tree).expect("every setting fits in TOML")
    }
}

/// Whether no text in `tree` names a game file that the catalog lacks.
fn names_only_games_in(catalog: &Catalog, tree: &Value) -> bool {
    match tree {
        Value::String(name) => {
            let names_a_file = name.split('+').any(|game| {
                game.split([':', '=']).next().is_some_and(|kind| text::fold(kind) == "file")
                    && game.contains([':', '='])
            });
            !names_a_file || catalog.rules(name).is_ok()
        }
        Value::Array(items) => items.iter().all(|item| names_only_games_in(catalog, item)),
        Value::Object(table) => table.values().all(|item| names_only_games_in(catalog, item)),
        _ => true,
    }
}

fn clean(key: &str, value: &Value) -> Result<(String, Value)> {
    let (key, value) = clean_setting(key, value)?;
    require!(key != "seed", "a study sets the seed itself; use `seeds` at the top of the file");
    Ok((key, value))
}

fn read_variants(variants: &Value) -> Result<Vec<(String, Overrides)>> {
    let form = || {
        bad_input!(
            "write each variant as a table of settings, such as [variants.shallow] and then minimax.depth = 3"
        )
    };
    let read = |(name, settings): (&String, &Value)| {
        require!(
            (1..=MAX_NAME).contains(&name.trim().chars().count()) && !name.contains(char::is_control),
            "the variant name {} must be one line of 1 to {MAX_NAME} characters",
            text::quote(name)
        );
        let settings = flatten(Some(settings).filter(|settings| settings.is_object()).ok_or_else(form)?);
        let settings = settings.iter().map(|(key, value)| clean(key, value)).collect::<Result<Overrides>>();
        Ok((name.clone(), settings.map_err(|cause| cause.within(format!("variant {}", text::quote(name))))?))
    };
    variants.as_object().filter(|variants| !variants.is_empty()).ok_or_else(form)?.iter().map(read).collect()
}

fn read_grid(boards: Option<&Value>, grid: &Value) -> Result<Vec<(String, Vec<Value>)>> {
    require!(
        grid.is_object(),
        "write the grid as a table, such as [grid] and then q.learning_rate = [0.1, 0.5]"
    );
    let boards = boards.map(|boards| ("game.piles".to_owned(), boards.clone()));
    let mut axes: Vec<(String, Vec<Value>)> = Vec::new();
    for (typed, values) in boards.into_iter().chain(flatten(grid)) {
        let values = values.as_array().map_or(std::slice::from_ref(&values), Vec::as_slice);
        let (key, values) = read_axis(&typed, values).map_err(|cause| cause.within("grid"))?;
        require!(
            axes.iter().all(|(other, _)| *other != key),
            "{key} is in the grid twice (boards count as game.piles); keep one"
        );
        axes.push((key, values));
    }
    Ok(axes)
}

fn read_axis(typed: &str, values: &[Value]) -> Result<(String, Vec<Value>)> {
    require!(
        values.len() as u64 <= MAX_RUNS,
        "{typed} has more values than the {} runs that a study may have; use fewer",
        text::count(MAX_RUNS)
    );
    let cleaned =
        expand_ranges(typed, values)?.iter().map(|value| clean(typed, value)).collect::<Result<Vec<_>>>()?;
    let key =
        cleaned.first().ok_or_else(|| bad_input!("{typed} has no values; list at least one"))?.0.clone();
    require!(
        key != "game.piles" || values.len() == 1 || !values.iter().all(Value::is_number),
        "boards must be a list of boards, such as [[1, 3, 5, 7], [3, 4, 5]]"
    );
    let mut seen = HashSet::new();
    if let Some((_, value)) = cleaned.iter().find(|(_, value)| !seen.insert(value)) {
        return Err(bad_input!("{key} has the value {value} twice; keep one"));
    }
    Ok((key, cleaned.into_iter().map(|(_, value)| value).collect()))
}

/// A count (seeds 1 to it), a list, or a range such as `"101..130"` with both ends included.
pub fn read_seeds(seeds: &Value) -> Result<Vec<u64>> {
    let read =
        |kind: ValueKind, key, value: &Value| kind.read(key, value).map(|clean| clean.as_u64().unwrap_or(0));
    let seed = |value: &Value| read(ValueKind::Count(0, i64::MAX as u64), "a seed", value);
    let range = seeds.as_str().and_then(|typed| typed.split_once("..").or(typed.split_once('-')));
    let seeds: Vec<u64> = match (seeds, range) {
        (Value::Array(items), _) => items.iter().map(seed).collect::<Result<_>>()?,
        (_, Some((first, last))) => {
            let (first, last) = (seed(&json!(first))?, seed(&json!(last.trim_start_matches('=')))?);
            require!(
                last.saturating_sub(first) < MAX_RUNS,
                "that is too many seeds; a study may have {} runs",
                text::count(MAX_RUNS)
            );
            (first..=last).collect()
        }
        (count, None) => (1..=read(ValueKind::Count(1, MAX_RUNS), "seeds", count)?).collect(),
    };
    require!(!seeds.is_empty(), "there are no seeds; give a count, a list, or a range such as \"101..130\"");
    let mut seen = HashSet::new();
    match seeds.iter().find(|&seed| !seen.insert(seed)) {
        Some(seed) => {
            Err(bad_input!("seed {seed} is listed twice, and would count as two independent runs; keep one"))
        }
        None => Ok(seeds),
    }
}
