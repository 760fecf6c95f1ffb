//! `nim-arena evolve`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::options::{apply_settings, heading};
use super::output::{Output, note, progress_bar, warn};
use super::signals::catch_signals;
use agents::config::plain;
use experiments::evolve::spec::{EvolutionSpec, Strategy};
use experiments::workflows::evolution::run_evolution;
use games::error::{Error, Result};
use games::parallel::Stop;
use games::text;

#[derive(Args)]
pub(super) struct EvolveCommand {
    /// The evolution: a TOML file with a base config, ranges of settings, and the budget
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// The folder for the champion; finished generations there are reused [default: runs/<the config's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change one setting of the base config; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// evolution, or random-search with the same budget [default: the file's]
    #[arg(long)]
    strategy: Option<Strategy>,
    /// Seeds the members and their games [default: the file's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Replace an evolution with other settings in that folder
    #[arg(long)]
    force: bool,
}

impl EvolveCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let default_folder = || Path::new("runs").join(self.config.file_stem().unwrap_or_default());
        let (folder, mut spec) =
            (self.out.clone().unwrap_or_else(default_folder), EvolutionSpec::from_file(&self.config)?);
        apply_settings(&self.set, |key, value| spec.set(key, value))?;
        (spec.seed, spec.strategy) = (self.seed.unwrap_or(spec.seed), self.strategy.unwrap_or(spec.strategy));
        catch_signals(stop)?;
        let (bar, mut early_warnings) = (progress_bar(0, spec.generations as u64, "generations"), Vec::new());
        let result = run_evolution(spec, &folder, self.force, stop, |evolution| {
            let Some(latest) = evolution.generations.last() else {
                early_warnings = evolution.warnings()?;
                warn(&early_warnings);
                return Ok(());
            };
            let standing =
                format!("the winner's acting accuracy is {}", latest.standings[0].accuracies.acting());
            bar.inc(1);
            if std::io::stderr().is_terminal() {
                bar.set_message(standing)
            } else {
                note(format!("generation {}: {standing}", evolution.generations.len()))
            }
            Ok(())
        });
        bar.finish_and_clear();
        if matches!(result, Err(Error::Stopped)) {
            note("stopped; the finished generations are kept, and the same command continues from them");
        }
        let report = result?;
        warn(&report.warnings[early_warnings.len()..]);
        output.finish(&report, || {
            format!(
                "{}After {} generations the champion has a learned accuracy of {} and an acting accuracy of {}, with:\n{}\n\
                 Its brain and config, and the plot of the generations, are in {}",
                heading(&report.game, &[]),
                report.generations,
                report.accuracies.learned(),
                report.accuracies.acting(),
                text::columns(&Vec::from_iter(report.settings.iter().map(|(key, value)| vec![key.clone(), plain(value)]))),
                folder.display()
            )
        })
    }
}
