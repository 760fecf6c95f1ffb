//! The suite's result file, which merges with any other of the same positions.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::entrants::Entrant;
use agents::config::migrations::added_keys;
use games::error::{Result, bad_input, require};
use games::files;

pub(crate) const FORMAT_VERSION: u64 = 2;
pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;
/// It begins the name of each shipped row that is no control.
pub const BASELINE: &str = "baseline: ";

/// The result of `Suite::run`, as its `summary.json` has it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SuiteResults {
    /// The version of this file's format.
    pub format_version: u64,
    /// The protocol's id.
    pub suite: String,
    /// Of the protocol, its size and its split.
    pub hash: String,
    /// `full` or `quick`.
    pub size: String,
    /// Whether it is of the development split, which is for tuning.
    pub development: bool,
    /// That of the program that reported it.
    pub version: String,
    /// The finished jobs.
    pub runs: usize,
    /// A hash of all the jobs that it is about.
    pub jobs_checksum: String,
    /// The others, each with any error.
    pub missing: Vec<String>,
    /// How many answers of outside models were stored, and not asked for in this call.
    pub reused: u64,
    /// The rows.
    pub entrants: Vec<Entrant>,
    /// The columns.
    pub tasks: Vec<TaskResults>,
    /// The paired tests of the rows that were entered.
    pub comparisons: Vec<RowComparison>,
}

/// One row against another, on one task.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RowComparison {
    /// The row that is tested.
    pub entrant: String,
    /// The row that it is set against.
    pub against: String,
    /// The task's name.
    pub task: String,
    /// Its accuracy less the other's.
    pub difference: f64,
    /// The 95% interval of that, over the positions and the seeds.
    pub interval: [f64; 2],
    /// How many seeds were paired, if either row learns.
    pub seeds: Option<u64>,
    /// The larger p-value of the sign tests over blocks of positions and over seeds, corrected for the number of tasks.
    pub p_value: f64,
}

/// Every entrant's result on one task.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskResults {
    /// Such as `more-piles`.
    pub name: String,
    /// What it asks, in a sentence.
    pub question: String,
    /// The game that a learner trains on, for people.
    pub trained_on: String,
    /// The board that the positions are from.
    pub tested_on: String,
    /// How many positions are scored.
    pub positions: u64,
    /// How many different lost positions their winning moves lead to.
    pub lost_positions: Option<u64>,
    /// Of the positions.
    pub checksum: Option<String>,
    /// From how many of them a whole game is played.
    pub games: u64,
    /// The accuracy of a player who moves at random.
    pub chance: f64,
    /// That of the best control, or chance if that is higher.
    pub floor: Option<f64>,
    /// By entrant.
    pub scores: BTreeMap<String, TaskScore>,
    /// Why an entrant could not take it.
    pub skipped: BTreeMap<String, String>,
}

/// One entrant's result on one task. A learner's is a mean over its seeds.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskScore {
    /// The share of the positions in which its move wins.
    pub accuracy: f64,
    /// Its accuracy in the sorted order alone, if the order of the piles matters to it. The other figures are then
    /// over random orders.
    pub sorted_accuracy: Option<f64>,
    /// Whether those are all that the task could ask, and not a sample.
    pub exact: bool,
    /// The 95% interval of a sample, over its positions and the seeds. In the first protocol it is over the positions alone.
    pub interval: Option<[f64; 2]>,
    /// The accuracy on each seed.
    pub seeds: Vec<f64>,
    /// The accuracy on each block of the positions, for paired tests.
    pub blocks: Vec<f64>,
    /// The most episodes that it was seen to play on any seed, if they were counted.
    pub episodes: Option<u64>,
    /// The solved positions that it was given, if it was.
    pub rows: Option<u64>,
    /// Whom it was seen to train against, other than itself.
    pub opponents: Vec<String>,
    /// The CPU time of one answer. For an outside model it is the time on the wall, if that is longer.
    pub seconds_per_answer: Option<f64>,
    /// The share of the games, each from a won position, that it wins against perfect play.
    pub carried_through: f64,
    /// The smallest position in which it may play a legal move that loses, on any seed.
    pub smallest_mistake: Option<String>,
    /// Its answers that were not legal moves, which count as wrong.
    pub illegal: u64,
    /// Whether it trained on a board that reaches some of the positions.
    pub overlaps: bool,
    /// How many of these answers were stored, and not asked for in this call.
    pub reused: u64,
}

impl SuiteResults {
    /// Results of the first protocol have no floors, paired tests or record of what a row used.
    pub(crate) fn is_of_current_protocol(&self) -> bool {
        self.suite == super::protocol::ID
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let results: Self =
            added_keys::SUITE_RESULTS.parse(files::read_text(path, MAX_FILE_BYTES)?).map_err(|cause| {
                bad_input!("{}: {cause}; give the summary.json that `suite` wrote", path.display())
            })?;
        require!(
            results.format_version <= FORMAT_VERSION,
            "{} has a newer format; upgrade nim-arena",
            path.display()
        );
        Ok(results)
    }
}
