//! The results that ship in the program: the controls and the baselines.

use super::results::SuiteResults;
use agents::config::migrations::added_keys;

const CURRENT: [&str; 4] = [
    include_str!("../../baselines/full.json"),
    include_str!("../../baselines/quick.json"),
    include_str!("../../baselines/full-development.json"),
    include_str!("../../baselines/quick-development.json"),
];
/// All that is left of the first protocol. Its tasks are what a stored folder is reported on.
const FIRST: [&str; 2] =
    [include_str!("../../baselines/suite-1-full.json"), include_str!("../../baselines/suite-1-quick.json")];

pub(super) fn with_hash(hash: &str) -> Option<SuiteResults> {
    let file = CURRENT.into_iter().chain(FIRST).find(|file| file.contains(hash))?;
    added_keys::SUITE_RESULTS.parse(file).ok()
}

pub(super) fn of_first_protocol(is_quick: bool) -> SuiteResults {
    added_keys::SUITE_RESULTS.parse(FIRST[usize::from(is_quick)]).expect("a shipped file is valid")
}
