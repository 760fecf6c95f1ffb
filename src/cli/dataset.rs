//! `nim-arena dataset`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::options::GameFlags;
use super::output::Output;
use super::signals::catch_signals;
use arena::dataset::{DatasetOptions, DatasetSummary, write_until};
use games::Game;
use games::error::Result;
use games::parallel::Stop;
use games::text::count;

#[derive(Args)]
pub(super) struct DatasetCommand {
    /// The file to write, which ends in .csv or .jsonl
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a seeded sample of N different positions [default: all of them]
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The share of the positions to mark `test` in the column `split`; the others are `train`
    #[arg(long, value_name = "SHARE", default_value_t = DatasetOptions::default().test_share)]
    test_share: f64,
    /// Seeds the sample and the split
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Written<'a> {
    game: &'a Game,
    file: &'a str,
    #[serde(flatten)]
    summary: &'a DatasetSummary,
}

impl DatasetCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let game = self.game.over(&Game::default())?;
        let options = DatasetOptions { sample: self.sample, test_share: self.test_share, seed: self.seed };
        catch_signals(stop)?;
        let (summary, file) =
            (write_until(&game, &self.out, &options, stop)?, self.out.display().to_string());
        output.finish(&Written { game: &game, file: &file, summary: &summary }, || {
            let [positions, wins, test] = [summary.positions, summary.wins, summary.test].map(count);
            let extent = if summary.sampling.is_some() { "a sample of" } else { "all" };
            format!(
                "Wrote {extent} {positions} positions of {game} to {file}.\n\
                 The player to move wins {wins} of them, and {test} are marked test."
            )
        })
    }
}
