//! `nim-arena grundy`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use serde::Serialize;

use super::output::Output;
use experiments::report::canvas::{self, Picture};
use experiments::report::rules::grundy_plot;
use games::Heaps;
use games::error::Result;
use games::text;
use games::{Play, Rules};
use solver::{GrundyValues, MAX_VALUES, grundy_values};

/// The terminal gets a sketch of this many values, if they are no higher than this.
const SKETCH: (usize, u64) = (100, 16);

#[derive(Args)]
pub(super) struct GrundyCommand {
    #[arg(long, default_value = "nim", help = "nim, subtract:1,3,4, octal:0.137, kayles, dawson or grundy")]
    rules: Rules,
    /// The largest pile; a period is reported only if the values up to here prove it
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(..=MAX_VALUES))]
    upto: u64,
    /// Save a plot of the values, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Serialize)]
struct GrundyOutput<'a> {
    rules: &'a Rules,
    play: Play,
    #[serde(flatten)]
    found: &'a GrundyValues,
}

impl GrundyCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        self.plot.as_deref().map(canvas::prepare).transpose()?;
        let found = grundy_values(&self.rules, self.upto)?;
        let GrundyValues { values, period, preperiod, .. } = &found;
        let verdict = match period.zip(*preperiod) {
            Some((period, preperiod)) => {
                format!("Period {period} from a pile of {preperiod} on, proved by the periodicity theorem.")
            }
            None if self.rules.is_nim() => "Each pile is its own value, so there is no period.".to_owned(),
            None if self.rules.heaps().and_then(Heaps::largest_take).is_none() => {
                "No period is proved: the periodicity theorem does not apply to this game.".to_owned()
            }
            None => {
                format!("The values up to {} prove no period; more of them might.", text::count(self.upto))
            }
        };
        self.plot.iter().try_for_each(|path| grundy_plot(&self.rules, values, &verdict).save(path))?;
        output.finish(&GrundyOutput { rules: &self.rules, play: Play::Normal, found: &found }, || {
            format!(
                "Sprague-Grundy values of {}, normal play\n\n{}\n{}\n{verdict}",
                self.rules,
                rows(values, *period),
                sketch(values)
            )
        })
    }
}

/// A row is a whole number of periods if it can be, so that the repeats line up.
fn rows(values: &[u64], period: Option<u64>) -> String {
    let length =
        period.filter(|&period| period <= 40).map_or(20, |period| (period * (24 / period).max(1)) as usize);
    let (label, cell) =
        ((values.len() - 1).to_string().len(), values.iter().max().map_or(1, |most| most.to_string().len()));
    let row = |(number, row): (usize, &[u64])| {
        format!(
            "  {:>label$}: {}\n",
            number * length,
            text::join(row.iter().map(|value| format!("{value:>cell$}")), " ")
        )
    };
    values.chunks(length).enumerate().map(row).collect()
}

fn sketch(values: &[u64]) -> String {
    let shown: Vec<u64> =
        values.iter().copied().take(SKETCH.0).take_while(|&value| value <= SKETCH.1).collect();
    let line = |level: u64| {
        let stars: String = shown.iter().map(|&value| if value == level { '*' } else { ' ' }).collect();
        format!("  {level:>2} |{}\n", stars.trim_end())
    };
    let lines: String = (0..=shown.iter().copied().max().unwrap_or(0)).rev().map(line).collect();
    format!("{lines}     +{}\n      piles of 0 to {}\n", "-".repeat(shown.len()), shown.len() - 1)
}
