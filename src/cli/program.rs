//! The commands, and the exit codes.

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::analyze::AnalyzeCommand;
use super::battle::BattleCommand;
use super::bench::BenchCommand;
use super::compare::CompareCommand;
use super::dataset::DatasetCommand;
use super::eval::EvalCommand;
use super::evolve::EvolveCommand;
use super::explain::ExplainCommand;
use super::grundy::GrundyCommand;
use super::help;
use super::import::ImportCommand;
use super::inspect::InspectCommand;
use super::options::{self, MAX_THREADS};
use super::output::{Output, note};
use super::play::PlayCommand;
use super::quotient::QuotientCommand;
use super::slurm::SlurmCommand;
use super::solve::SolveCommand;
use super::study::{ReportCommand, StudyCommand};
use super::suite::SuiteCommand;
use super::tournament::TournamentCommand;
use super::train::TrainCommand;
use super::verify::VerifyCommand;
use games::error::{Error, Result};
use games::parallel::{self, Stop};
use games::problem::Terms;

/// Train agents on Nim and other impartial games, and score each against perfect play
#[derive(Parser)]
#[command(name = "nim-arena", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on stdout, and nothing else there
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// Threads to use; results never depend on it [default: the available CPUs]
    #[arg(long, global = true, value_name = "N", help_heading = "Global options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Train an agent by self-play, and save its brain, metrics and plots
    Train(TrainCommand),
    /// Score an agent against perfect play, and list the positions that it gets wrong
    Eval(EvalCommand),
    /// Find a won position that an agent throws away, or prove that there is none
    Verify(VerifyCommand),
    /// Score agents and learners on eight frozen tasks of generalisation, beside the baselines
    Suite(SuiteCommand),
    /// Show an agent's score for each move of a position
    Analyze(AnalyzeCommand),
    /// Say who wins a position with perfect play, by which moves, and why
    Solve(SolveCommand),
    /// Write solved positions as CSV or JSON Lines, to train or test a model on
    Dataset(DatasetCommand),
    /// Play two agents against each other, taking turns to move first
    Battle(BattleCommand),
    /// Rate any number of agents by playing them against each other
    Tournament(TournamentCommand),
    /// Play against an agent in the terminal
    Play(PlayCommand),
    /// Train, battle, play and inspect brains in a browser
    #[cfg(feature = "web")]
    Serve(super::serve::ServeCommand),
    /// Show a brain (a trained agent's file), or list and print the presets
    Inspect(InspectCommand),
    /// Show the settings in which runs differ, and overlay their curves
    Compare(CompareCommand),
    /// Convert a ZIP from the Streamlit app into a brain
    Import(ImportCommand),
    /// Find the winning rule that best fits a brain's learned values
    Explain(ExplainCommand),
    /// Print a game's Sprague-Grundy values, and their period if one is proved
    Grundy(GrundyCommand),
    /// Compute a game's misère quotient, the small monoid that says who wins misère play
    Quotient(QuotientCommand),
    /// Run a study of variants, settings and seeds, and report on it
    #[command(visible_alias = "ablate")]
    Study(StudyCommand),
    /// Tune training settings by evolving a population of agents, and save the best
    Evolve(EvolveCommand),
    /// Merge the finished parts of a study, a tournament or a suite into tables and plots, and name what is missing
    Report(ReportCommand),
    /// Write, and optionally submit, a study or a tournament as a SLURM job array
    Slurm(Box<SlurmCommand>),
    /// Time the searches and self-play on one thread
    Bench(BenchCommand),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// The whole `nim-arena` program, which returns its exit code. This is not part of the library's interface.
///
/// `launcher` is the command that starts the program, if that is not this executable.
pub fn run_command_line(launcher: Option<Vec<OsString>>, arguments: Vec<OsString>) -> u8 {
    let words = options::join_piles(["nim-arena".into()].into_iter().chain(arguments));
    let matches = help::grouped(Arguments::command()).get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (output, stop) = (Output::new(arguments.json), Stop::default());
    // SLURM does not always confine a job to its CPUs, so its count takes precedence over the system's.
    let allotted = || std::env::var("SLURM_CPUS_PER_TASK").ok()?.parse().ok();
    let threads = arguments.threads.or_else(allotted).unwrap_or(0);
    let result = parallel::pool(threads.into())
        .and_then(|pool| pool.install(|| arguments.command.run(launcher, &output, &stop)));
    match result {
        Ok(()) => 0,
        // A stop without a signal means that whoever read the output has gone, which is no failure.
        Err(Error::Stopped) => stop.signal().map_or(0, |signal| 128 + signal as u8),
        Err(error) => {
            note(format!("error: {}", error.worded(&TERMS)));
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    }
}

impl Command {
    fn run(self, launcher: Option<Vec<OsString>>, output: &Output, stop: &Stop) -> Result<()> {
        match self {
            Self::Train(command) => command.run(output, stop),
            Self::Eval(command) => command.run(output, stop),
            Self::Verify(command) => command.run(output, stop),
            Self::Suite(command) => command.run(output, stop),
            Self::Analyze(command) => command.run(output, stop),
            Self::Solve(command) => command.run(output),
            Self::Dataset(command) => command.run(output, stop),
            Self::Battle(command) => command.run(output, stop),
            Self::Tournament(command) => command.run(output, stop),
            Self::Evolve(command) => command.run(output, stop),
            Self::Play(command) => command.run(output),
            #[cfg(feature = "web")]
            Self::Serve(command) => command.run(output, stop),
            Self::Inspect(command) => command.run(output),
            Self::Compare(command) => command.run(output),
            Self::Import(command) => command.run(output),
            Self::Explain(command) => command.run(output),
            Self::Grundy(command) => command.run(output),
            Self::Quotient(command) => command.run(output),
            Self::Study(command) => command.run(output, stop),
            Self::Report(command) => command.run(output),
            Self::Slurm(command) => command.run(launcher, output),
            Self::Bench(command) => command.run(output),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "nim-arena", &mut script);
                let script = String::from_utf8_lossy(&script);
                output.finish(&serde_json::json!({ "script": script }), || script.trim_end().to_owned())
            }
        }
    }
}

const TERMS: Terms = Terms {
    another_output: "choose another --out",
    resume: Some("add --resume to continue that run"),
    replace: Some("add --force to replace it"),
    setting: |key, value| format!("--set {key}={value}"),
    between_settings: " ",
};
