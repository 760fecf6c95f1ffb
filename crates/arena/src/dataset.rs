//! Solved positions as a file to train or test a model on.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::positions::candidates::fingerprint;
use crate::positions::source::PositionSource;
use crate::score::accuracy::Sampling;
use games::error::{Error, Result, bad_input, require};
use games::outputs::Outputs;
use games::parallel::Stop;
use games::rng::{Purpose, Rng, derive_seed};
use games::text;
use games::{Game, Play};
use solver::{Oracle, Outcome, SolvedPosition};

const MAX_POSITIONS: u64 = 100_000_000;
/// The rows that are in memory at once hold about this many piles.
const PILES_AT_ONCE: usize = 1 << 16;

/// The options of [`write_dataset`].
#[derive(Debug, Clone)]
pub struct DatasetOptions {
    /// How many different positions to draw. With none, or with more than the board has, all are written.
    pub sample: Option<u64>,
    /// The chance that a position is marked `test`, and not `train`. It is 0.1 by default.
    pub test_share: f64,
    /// Seeds the sample and the split. With one seed, a position is on the same side in every dataset.
    pub seed: u64,
}

impl Default for DatasetOptions {
    fn default() -> Self {
        Self { sample: None, test_share: 0.1, seed: 1 }
    }
}

/// The result of [`write_dataset`].
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct DatasetSummary {
    /// The rows that were written.
    pub positions: u64,
    /// Those in which the player to move wins.
    pub wins: u64,
    /// Those that are marked `test`.
    pub test: u64,
    /// How they were drawn, unless they are all the positions of the board.
    pub sampling: Option<Sampling>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(flatten)]
    pub solved: SolvedPosition,
    pub split: &'static str,
    #[serde(flatten)]
    pub game: &'a NamedGame,
}

/// Each row names its game, so that none is ever read by other rules.
#[derive(Serialize)]
pub struct NamedGame {
    play: Play,
    rules: String,
    board: String,
}

impl NamedGame {
    pub fn of(game: &Game) -> Self {
        Self { play: game.play(), rules: game.rules().stored_name(), board: game.position() }
    }
}

/// Writes positions of `game`, with who wins and by which moves, to a `.csv` or `.jsonl` file. It replaces no file
/// but a dataset that is still as it was written.
pub fn write_dataset(
    game: &Game,
    path: impl AsRef<Path>,
    options: &DatasetOptions,
) -> Result<DatasetSummary> {
    write_until(game, path.as_ref(), options, &Stop::default())
}

pub fn write_until(
    game: &Game,
    path: &Path,
    options: &DatasetOptions,
    stop: &Stop,
) -> Result<DatasetSummary> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let is_csv = text::choose(&extension, &[("csv", true), ("jsonl", false), ("ndjson", false)])
        .map_err(|_| bad_input!("{}: a dataset's name must end in .csv or .jsonl", path.display()))?;
    require!((0.0..=1.0).contains(&options.test_share), "the test share must be from 0 to 1, such as 0.1");
    let (outputs, name) = Outputs::of_file(path)?;
    outputs.check([name])?;
    game.check_parts()?;
    let (source, named) = (source(game, options, stop)?, NamedGame::of(game));
    let row = |number: usize| {
        let position = source.position(number)?;
        let draw = Rng::new(derive_seed(options.seed, Purpose::Sampling, fingerprint(&position))).unit();
        let split = if draw < options.test_share { "test" } else { "train" };
        Some(SolvedPosition::new(&source.oracle, game.arrange(&position)).map(|solved| Row {
            solved,
            split,
            game: &named,
        }))
    };
    // Where piles split, their number is not known beforehand, so they get no columns of their own.
    let columns = if game.rules().can_split() { 0 } else { game.piles().len() };
    let (mut summary, mut failure) =
        (DatasetSummary { sampling: source.sampling, ..Default::default() }, None);
    let wave = PILES_AT_ONCE.div_ceil(game.piles().len().pow(2)).max(2);
    let written = outputs.stream(name, |file| {
        if is_csv {
            let piles = String::from_iter((0..columns).map(|pile| format!(",pile_{pile}")));
            writeln!(file, "piles,outcome,winning_moves,split{piles},position,play,rules,board")?;
        }
        for first in (0..source.count).step_by(wave) {
            let numbers = (first..source.count.min(first + wave)).into_par_iter();
            let lines = numbers.filter_map(row).map(|row| row.map(|row| (row.line(is_csv, columns), row)));
            let lines = stop.check().and_then(|()| lines.collect::<Result<Vec<_>>>());
            for (line, row) in
                lines.map_err(|cause: Error| io::Error::other(failure.insert(cause).clone()))?
            {
                file.write_all(&line?)?;
                summary.positions += 1;
                summary.wins += u64::from(row.solved.outcome == Outcome::Win);
                summary.test += u64::from(row.split == "test");
            }
        }
        Ok(())
    });
    failure.map_or(written, Err).and_then(|()| outputs.update()).map(|()| summary)
}

fn source<'a>(game: &'a Game, options: &DatasetOptions, stop: &Stop) -> Result<PositionSource<'a>> {
    let most = text::count(MAX_POSITIONS);
    let Some(count) = options.sample else {
        require!(
            game.size().is_within(MAX_POSITIONS as f64),
            "{game} has too many positions to write them all, as the limit is {most}; ask for a sample"
        );
        return Ok(PositionSource::all(game, &Oracle::new(game)?)?.with_any_outcome());
    };
    require!((1..=MAX_POSITIONS).contains(&count), "a sample must have 1 to {most} positions");
    PositionSource::draws(game, &Oracle::new(game)?, count as usize, options.seed)
        .with_any_outcome()
        .without_repeats(stop)
}

impl Row<'_> {
    fn line(&self, is_csv: bool, columns: usize) -> io::Result<Vec<u8>> {
        if !is_csv {
            return Ok([serde_json::to_vec(self)?, vec![b'\n']].concat());
        }
        let SolvedPosition { piles, outcome, winning_moves, position } = &self.solved;
        let mut writer =
            csv::WriterBuilder::new().has_headers(false).buffer_capacity(256).from_writer(Vec::new());
        let lists =
            (piles.as_ref().map(|piles| json!(piles).to_string()), serde_json::to_string(winning_moves)?);
        writer.serialize((
            lists.0,
            outcome,
            lists.1,
            self.split,
            &piles.as_deref().unwrap_or_default()[..columns],
            text::as_text(position),
            self.game.play,
            &self.game.rules,
            text::as_text(&self.game.board),
        ))?;
        writer.into_inner().map_err(|cause| cause.into_error())
    }
}
