//! A brain's archive, as `docs/architecture.md` describes it.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use zip::ZipArchive;

use super::measurement::Measurement;
use super::state::{Brain, Inherited, SelfTest, Totals};
use super::streamlit::is_from_the_app;
use super::zip_file::{Sink, ZipReader, write_zip};
use agents::config::Config;
use agents::config::migrations::added_keys;
use agents::config::presets::Preset;
use agents::learners::storage::{EntryReader, damaged};
use agents::learners::vote_weights::VoteWeights;
use agents::learners::{Label, kinds};
use games::Game;
use games::error::{Error, Result, bad_input, require};
use games::files;
use games::outputs::Outputs;
use games::rules::catalog::{self, Catalog};

const FORMAT_VERSION: u64 = 2;
/// The file that a run's folder keeps its brain in.
pub const FILE_NAME: &str = "brain.zip";
const MANIFEST: &str = "manifest.json";
const HISTORY: &str = "history.json";
const IMPORTED: &str = "imported.json";
const SECOND_LEARNER: &str = "opponent.zip";
const MAX_MANIFEST_BYTES: u64 = 1 << 20;
/// Several times what the most measurements that a config allows can take.
const MAX_HISTORY_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format_version: u64,
    config: Value,
    statistics: Statistics,
}

#[derive(Serialize, Deserialize)]
struct Statistics {
    #[serde(flatten)]
    totals: Totals,
    self_test: SelfTest,
    table_entries: u64,
    #[serde(flatten)]
    of_learner: Map<String, Value>,
    weights: Option<VoteWeights>,
    inherited: Option<Inherited>,
    trained_against_optimal: bool,
    last_measurement: Option<Measurement>,
    /// For a program's own rules, which the config gives only the name of.
    rules_checksum: Option<String>,
}

/// What a brain's manifest says, which is quick to read however large its table.
pub struct BrainHeader {
    pub format_version: u64,
    pub config: Config,
    pub label: Label,
    pub episodes: u64,
    pub self_test: SelfTest,
    pub last_measurement: Option<Measurement>,
}

impl BrainHeader {
    /// The episodes that its run is to play. Until one that ends by itself has ended, that is only known to be more.
    pub fn goal(&self) -> u64 {
        self.config
            .training
            .episodes
            .unwrap_or(self.episodes + u64::from(self.self_test.converged().is_none()))
    }
}

impl Brain {
    /// Reads a brain from its ZIP file, or from the folder of the run that made it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_sharing(path.as_ref(), None)
    }

    /// If the brain's game equals `shared`, it reuses that game's index and does not build its own.
    pub(crate) fn load_sharing(path: &Path, shared: Option<&Game>) -> Result<Self> {
        let path = file_of(path);
        read(&path, shared).map_err(|cause| cause.within(path.display()))
    }

    #[doc(hidden)]
    pub fn peek(path: &Path) -> Result<BrainHeader> {
        let path = file_of(path);
        peek(&path).map_err(|cause| cause.within(path.display()))
    }

    /// Writes the brain as one ZIP file, and makes its folder if need be. A brain at `path` is replaced all at once
    /// or not at all, and any other file is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        require!(
            self.own_model().is_none(),
            "a brain's file cannot hold a network of your own, since opening it runs no code; save the network itself"
        );
        require!(
            !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
                || holds_only_a_brain(path),
            "{} is not a brain, and would be replaced; move it, or choose another name",
            path.display()
        );
        std::fs::create_dir_all(files::folder_of(path)).map_err(|cause| Error::writing(path, cause))?;
        files::write_with(path, |file| write(self, file))
    }

    /// That of the file that [`Brain::save`] writes, which differs between any two brains that differ.
    pub fn checksum(&self) -> String {
        if self.own_model().is_some() {
            // Nothing can tell that such a model is the same again, so no stored work is ever taken for its own.
            return files::checksum(&format!("{:?} {}", std::time::SystemTime::now(), std::process::id()));
        }
        let mut bytes = Cursor::new(Vec::new());
        write(self, &mut bytes).expect("memory takes any write");
        files::checksum(bytes.get_ref())
    }

    #[doc(hidden)]
    pub fn add_to(&self, outputs: &Outputs, name: &str) -> Result<()> {
        outputs.stream(name, |file| write(self, file))
    }
}

/// The settings of a brain or of a run's folder, or else those of a TOML file or a preset.
pub fn load_config(path: impl AsRef<Path>) -> Result<Config> {
    match path.as_ref() {
        path if is_brain(path) => Brain::peek(path).map(|header| header.config),
        path => Config::from_file(path),
    }
}

/// Whether `path` is a ZIP file or a run's folder, and is not the name of a preset.
pub fn is_brain(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_file = file_of(path).is_file() && Preset::at(path).is_none();
    is_file
        && File::open(file_of(path)).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK\x03\x04"
}

/// A ZIP that has a brain in a folder is the user's own, and may hold more. The game need not be one that is known here.
fn holds_only_a_brain(path: &Path) -> bool {
    let manifest = |mut archive: ZipReader<_>| archive.read_json(MANIFEST, MAX_MANIFEST_BYTES);
    ZipReader::from_file(path)
        .and_then(manifest)
        .is_ok_and(|tree| added_keys::BRAIN_MANIFEST.read::<Manifest>(tree).is_ok())
}

/// A run's folder stands for the brain in it.
pub fn file_of(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() }
}

fn write(brain: &Brain, file: &mut dyn Sink) -> io::Result<()> {
    let statistics = Statistics {
        totals: brain.totals,
        self_test: brain.self_test,
        table_entries: brain.learner.counts().table_entries,
        of_learner: brain.learner.manifest(),
        weights: brain.weights,
        inherited: brain.config.training.from.path().map(|_| brain.inherited.clone()),
        trained_against_optimal: brain.trained_against_optimal(),
        last_measurement: brain.history.last().cloned(),
        rules_checksum: brain.config.game.rules_checksum().map(str::to_owned),
    };
    let manifest = Manifest { format_version: FORMAT_VERSION, config: json!(brain.config), statistics };
    write_zip(file, |zip| {
        let mut add =
            |name: &str, contents: Vec<u8>| zip.start(name, contents.len() as u64)?.write_all(&contents);
        add(MANIFEST, serde_json::to_vec_pretty(&manifest)?)?;
        for (name, copy) in catalog::copies([&brain.config.game]) {
            add(&name, copy)?;
        }
        add(HISTORY, serde_json::to_vec(&brain.history)?)?;
        if let Some(imported) = &brain.imported {
            add(IMPORTED, serde_json::to_vec(&**imported)?)?;
        }
        if let Some(second) = &brain.second_learner {
            let mut inner = Cursor::new(Vec::new());
            write(second, &mut inner)?;
            add(SECOND_LEARNER, inner.into_inner())?;
        }
        brain.learner.write(&brain.config, zip)
    })
}

pub fn peek(path: &Path) -> Result<BrainHeader> {
    let (format_version, config, Statistics { totals, self_test, last_measurement, inherited, .. }) =
        read_manifest(&mut open(path)?)?;
    let label = kinds::label(&config).with_hint(inherited.is_some_and(|inherited| inherited.hint));
    Ok(BrainHeader { format_version, label, config, episodes: totals.episodes, self_test, last_measurement })
}

/// The header and history of a brain or a run's folder. This is quick however large its table.
pub fn read_history(path: &Path) -> Result<(BrainHeader, Vec<Measurement>)> {
    let path = file_of(path);
    let read = || {
        // A run that is still training may replace its brain between the two reads, and so be ahead in the header.
        let mut archive = open(&path)?;
        let header = peek(&path)?;
        read_measurements(&mut archive, header.episodes).map(|history| (header, history))
    };
    read().map_err(|cause| cause.within(path.display()))
}

fn read_measurements(archive: &mut ZipReader<impl Read + Seek>, episodes: u64) -> Result<Vec<Measurement>> {
    let history: Vec<Measurement> = archive.read_json(HISTORY, MAX_HISTORY_BYTES)?;
    let is_in_order = history.iter().map(|row| row.episodes).chain([episodes]).is_sorted();
    if is_in_order { Ok(history) } else { Err(damaged("its counts and its history disagree")) }
}

/// Opens the ZIP at the folder that has the manifest.
fn open(path: &Path) -> Result<ZipReader<impl Read + Seek>> {
    require!(
        path.exists() || !path.ends_with(FILE_NAME) || !path.with_file_name("plan.toml").exists(),
        "this folder is not one run. A study's runs.csv names each brain that it kept, and \
         `nim-arena tournament FOLDER AGENT --best` plays the best of them against an agent"
    );
    let archive = ZipReader::from_file(path)?;
    match archive.folders_with(MANIFEST).as_slice() {
        [folder, others @ ..] if folder.is_empty() || others.is_empty() => {
            Ok(ZipReader { folder: folder.clone(), ..archive })
        }
        [] if is_from_the_app(&archive) => Err(bad_input!(
            "this ZIP is from the Streamlit app; convert it first with `nim-arena import FILE --out BRAIN.zip`, \
             or in Python with `import_streamlit`"
        )),
        [] => Err(bad_input!("this ZIP has no {MANIFEST}; give the brain.zip that `train` wrote")),
        several => Err(bad_input!("this ZIP holds {} brains; pack each in a ZIP of its own", several.len())),
    }
}

fn read_manifest(archive: &mut ZipReader<impl Read + Seek>) -> Result<(u64, Config, Statistics)> {
    let manifest: Value = archive.read_json(MANIFEST, MAX_MANIFEST_BYTES)?;
    match manifest["format_version"].as_u64() {
        Some(1..=FORMAT_VERSION) => {}
        Some(newer) if newer > FORMAT_VERSION => {
            return Err(bad_input!(
                "the brain has format version {newer}, and this program reads up to {FORMAT_VERSION}; upgrade nim-arena"
            ));
        }
        _ => return Err(damaged(format!("{MANIFEST} has no valid format_version"))),
    }
    let Manifest { format_version, config, statistics } =
        added_keys::BRAIN_MANIFEST.read(manifest).map_err(|cause| damaged(format!("{MANIFEST}: {cause}")))?;
    let catalog = Catalog::closed().load(&config["game"]["rules"].to_string(), |name, most| {
        archive.has(name).then(|| archive.read_all(name, most))
    })?;
    let config = Config::from_stored(&config, catalog).map_err(|cause| cause.within(MANIFEST))?;
    let config = Config { catalog: Catalog::default(), ..config };
    if statistics.rules_checksum.as_deref() != config.game.rules_checksum() {
        return Err(bad_input!(
            "the brain was trained under other rules than those now called {}; define them as they were, or train it again",
            config.game.rules()
        ));
    }
    Ok((format_version, config, statistics))
}

pub fn read(path: &Path, shared: Option<&Game>) -> Result<Brain> {
    let mut archive = open(path)?;
    let mut brain = read_one(&mut archive, shared)?;
    if let Some(config) = brain.config.second_learner()? {
        let bytes =
            archive.read_all(SECOND_LEARNER, MAX_HISTORY_BYTES + 4 * config.learner_bytes()? as u64)?;
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|cause| damaged(format!("{SECOND_LEARNER}: {cause}")))?;
        let (mut inner, within) =
            (ZipReader { zip, folder: String::new() }, |cause: Error| cause.within(SECOND_LEARNER));
        let (_, stored, statistics) = read_manifest(&mut inner).map_err(within)?;
        if stored != config || statistics.totals.episodes != brain.totals.episodes {
            return Err(damaged(format!("{SECOND_LEARNER} is not its second learner")));
        }
        brain.second_learner = Some(Box::new(read_one(&mut inner, Some(&config.game)).map_err(within)?));
    }
    Ok(brain)
}

/// A brain without its second learner.
fn read_one(archive: &mut ZipReader<impl Read + Seek>, shared: Option<&Game>) -> Result<Brain> {
    let (_, mut config, statistics) = read_manifest(archive)?;
    if let Some(shared) = shared.filter(|&shared| *shared == config.game) {
        config.game = shared.clone();
    }
    let fits = |learned: VoteWeights| {
        let mut shares = learned.shares.into_iter().zip(config.ensemble.weights());
        shares.all(|(share, first)| (0.0..=1.0).contains(&share) && (share > 0.0) == (first > 0.0))
    };
    if statistics.weights.is_some_and(fits) != config.ensemble.learn_weights {
        return Err(damaged("its learned weights do not fit its config"));
    }
    config.check().map_err(|cause| cause.within(MANIFEST))?;
    let Totals { episodes, moves, mcts_nodes } = statistics.totals;
    let history = read_measurements(archive, episodes)?;
    if config.training.episodes.is_some_and(|goal| episodes > goal) || moves.max(mcts_nodes) > u64::MAX / 2 {
        return Err(damaged("its counts and its history disagree"));
    }
    let imported =
        archive.has(IMPORTED).then(|| archive.read_json(IMPORTED, MAX_HISTORY_BYTES).map(Arc::new));
    Ok(Brain {
        learner: kinds::read(&config, archive, &statistics.of_learner)?,
        inherited: Inherited {
            met_optimal: statistics.trained_against_optimal,
            ..statistics.inherited.unwrap_or_default()
        },
        weights: statistics.weights.filter(|_| config.ensemble.learn_weights),
        second_learner: None,
        totals: statistics.totals,
        self_test: statistics.self_test,
        history,
        imported: imported.transpose()?,
        config,
    })
}
