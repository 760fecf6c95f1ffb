//! `nim-arena compare`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::output::{Output, warn};
use experiments::report::compare::{differences, final_figures};
use experiments::report::compared_runs::RunComparison;
use experiments::workflows::compare::compare;
use games::error::Result;

#[derive(Args)]
pub(super) struct CompareCommand {
    /// Two or more runs' folders or brains' ZIP files
    #[arg(value_name = "RUN", required = true, num_args = 2..)]
    runs: Vec<PathBuf>,
    /// The folder for the plots and curves.csv [default: comparisons/<the runs' names>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    comparison: &'a RunComparison,
    out: String,
    files: Vec<String>,
}

impl CompareCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let comparison = compare(&self.runs)?;
        let folder = self.out.unwrap_or_else(|| comparison.default_folder());
        let files = comparison.save(&folder)?.iter().map(|file| file.display().to_string()).collect();
        warn(&comparison.warnings);
        output.finish(&Saved { comparison: &comparison, out: folder.display().to_string(), files }, || {
            let table = (!comparison.differences.is_empty()).then(|| differences(&comparison).plain());
            let settings = Vec::from_iter(table.into_iter().chain(comparison.remarks())).join("\n");
            let figures = final_figures(&comparison).plain();
            format!(
                "{settings}\n\n{figures}\n\nThe overlaid curves and curves.csv are in {}",
                folder.display()
            )
        })
    }
}
