//! A brain's measurements, read without what it learned.

use std::path::Path;

use super::archive::{BrainHeader, file_of, peek};
use super::measurement::Measurement;
use super::zip_file::ZipReader;
use agents::learners::storage::damaged;
use games::error::Result;

const MAX_BYTES: u64 = 256 << 20;

/// The header and history of a brain or a run's folder. This is quick however large its table.
pub fn read_history(path: &Path) -> Result<(BrainHeader, Vec<Measurement>)> {
    let path = file_of(path);
    let read = || {
        // A run that is still training may replace its brain between the two reads, and so be ahead in the header.
        let mut archive = ZipReader::from_file(&path)?;
        let header = peek(&path)?;
        archive.folder = archive.folders_with("manifest.json").into_iter().next().unwrap_or_default();
        let history: Vec<Measurement> = archive.read_json("history.json", MAX_BYTES)?;
        match history.iter().map(|row| row.episodes).chain([header.episodes]).is_sorted() {
            true => Ok((header, history)),
            false => Err(damaged("its counts and its history disagree")),
        }
    };
    read().map_err(|cause| cause.within(path.display()))
}
