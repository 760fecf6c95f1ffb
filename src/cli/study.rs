//! `nim-arena study` and `report`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde::Serialize;

use super::jobs::{self, JobCounts, MAX_NAMED, describe_missing};
use super::options::{GameFlags, apply_settings};
use super::output::{Output, note, warn};
use agents::config::{Config, parse_grid_values, parse_value, split_assignment};
use experiments::folders::SUITE_FOLDER;
use experiments::folders::{STUDY_FOLDER, TOURNAMENT_FOLDER};
use experiments::jobs::execute::Shard;
use experiments::jobs::store::Plan;
use experiments::jobs::store::Store;
use experiments::report;
use experiments::study::analysis::StudyResults;
use experiments::study::plan::{RunName, StudyPlan};
use experiments::study::power::Power;
use experiments::study::spec::read_seeds;
use experiments::suite::plan::SuitePlan;
use experiments::tournament::plan::TournamentPlan;
use experiments::workflows::study::{Study, cautions, report_study};
use games::error::{Result, require};
use games::parallel::Stop;
use games::text::{self, count};

#[derive(Args)]
pub(super) struct StudyFlags {
    /// The study: a TOML file with a base config, variants, a grid and seeds, or a preset such as ablation. With --grid, a training config will do
    #[arg(long, value_name = "FILE", required_unless_present = "grid")]
    config: Option<PathBuf>,
    /// The folder for its runs and report; finished runs there are reused [default: studies/<the config's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run each of several values, such as minimax.nodes=100,1e4 or minimax.depth=1..5; may be repeated
    #[arg(long, value_name = "KEY=VALUES")]
    grid: Vec<String>,
    /// Save each run's brain, for `tournament`, `battle` and the rest
    #[arg(long)]
    keep_brains: bool,
    /// Change one setting of the base config; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use these seeds: a count, a list such as [3,5], or a range such as 101..130
    #[arg(long)]
    seeds: Option<String>,
    /// Keep the number of seeds, but count up from this one
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=1 << 62))]
    seed: Option<u64>,
    #[command(flatten)]
    game: GameFlags,
}

impl StudyFlags {
    pub fn plan(&self) -> Result<(StudyPlan, Store)> {
        let mut study = self.read()?;
        let mut swept = HashSet::new();
        let mut sweep = |axis: &String| {
            let (key, values) = split_assignment(axis)?;
            require!(
                swept.insert(text::fold(key)),
                "{} is given twice; list all its values in one",
                key.trim()
            );
            match text::fold(key).as_str() {
                "seed" | "seeds" => {
                    require!(self.seeds.is_none(), "--seeds gives the seeds too; keep one");
                    study.set_seeds(&read_seeds(&parse_grid_values("seed", values)?.into())?)
                }
                _ => study.sweep(key, values),
            }
        };
        self.grid.iter().try_for_each(&mut sweep).map_err(|cause| cause.within("--grid"))?;
        apply_settings(&[self.game.as_settings(), self.set.clone()].concat(), |key, value| {
            study.set(key, value)
        })?;
        if self.keep_brains {
            study.keep_brains();
        }
        if let Some(seeds) = &self.seeds {
            let listed =
                if seeds.contains(',') && !seeds.contains('[') { &format!("[{seeds}]") } else { seeds };
            study.set_seeds(&read_seeds(&parse_value(listed)).map_err(|cause| cause.within("--seeds"))?)?;
        }
        if let Some(first) = self.seed {
            study.set_seeds(&Vec::from_iter((first..).take(study.seeds().len())))?;
        }
        let (plan, problems) = study.plan()?;
        warn(problems.iter().take(MAX_NAMED));
        warn(plan.warnings());
        if let Some(bytes) = plan.brain_bytes() {
            let runs = count(plan.run_count() as u64);
            note(format!("keeping {runs} brains: about {} before compression", text::bytes(bytes)));
        }
        let name = self.config.as_deref().and_then(Path::file_stem).unwrap_or("default".as_ref());
        let folder = self.out.clone().unwrap_or_else(|| Path::new("studies").join(name));
        Ok((plan, Store::at(&folder, &STUDY_FOLDER)))
    }

    fn read(&self) -> Result<Study> {
        let Some(path) = &self.config else { return Ok(Study::new(Config::default())) };
        match arena::brain::load_config(path) {
            Ok(base) if !self.grid.is_empty() => Ok(Study::new(base)),
            _ => Study::from_file(path),
        }
    }
}

#[derive(Args)]
pub(super) struct StudyCommand {
    /// Do only part I of N, counting from 0, and leave the report to `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// List the runs without running them or writing anything
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    study: StudyFlags,
}

#[derive(Serialize)]
struct DryRun<'a> {
    #[serde(flatten)]
    progress: JobCounts<'a, RunName<'a>>,
    plan: &'a [RunName<'a>],
    power: Option<Power>,
    brain_bytes: Option<f64>,
}

#[derive(Serialize)]
struct Reported<'a> {
    #[serde(flatten)]
    progress: JobCounts<'a, RunName<'a>>,
    report: &'a str,
    warnings: Vec<String>,
    power: Option<Power>,
}

impl StudyCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let (plan, store) = self.study.plan()?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let (runs, lacking) = (shard.pick(plan.runs()), || plan.missing(&store, shard));
        if self.dry_run {
            let (names, missing): (Vec<_>, _) =
                (runs.iter().map(|&run| plan.name(run, None)).collect(), lacking());
            let progress = JobCounts { runs: names.len(), missing: &missing };
            let (power, brain_bytes) = (Power::of(&plan, plan.spec.seeds.len()), plan.brain_bytes());
            return output.finish(&DryRun { progress, plan: &names, power, brain_bytes }, || {
                let advice = String::from_iter(cautions(&plan).iter().map(|caution| format!("\n{caution}")));
                let done = count((names.len() - missing.len()) as u64);
                format!(
                    "{}\n{} runs, of which {done} are done{advice}",
                    text::join(&names, "\n"),
                    count(names.len() as u64)
                )
            });
        }
        cautions(&plan).iter().for_each(note);
        warn(plan.prepare(&store)?);
        jobs::run("runs", self.shard, stop, |batch| plan.execute(&store, batch))?;
        let failed = match self.shard {
            Some(_) => jobs::finish_shard(runs.len(), &lacking(), &store, output)?,
            None => write_report(&report_study(&plan, &store, &[])?, &store, &plan.warnings(), output)?,
        };
        jobs::verdict(failed, stop)
    }
}

/// Returns how many runs are missing.
fn write_report(
    results: &StudyResults,
    store: &Store,
    already_given: &[String],
    output: &Output,
) -> Result<usize> {
    let (runs, page) =
        (results.finished_runs(), store.folder.join(report::study::PAGE).display().to_string());
    let warnings = report::study::warnings(results);
    warn(warnings.iter().filter(|warning| !already_given.contains(warning)));
    let progress = JobCounts { runs, missing: &results.missing };
    output.finish(&Reported { progress, report: &page, warnings, power: results.power() }, || {
        let (overview, missing) = (report::study::overview(results), describe_missing(&results.missing));
        format!(
            "{overview}{missing}The report on {} of {} runs is {page}",
            count(runs as u64),
            count(results.plan.run_count() as u64)
        )
    })?;
    Ok(results.missing.len())
}

#[derive(Args)]
pub(super) struct ReportCommand {
    /// The folder that `study`, `tournament` or their shards wrote to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also plot this measure of a study, such as cpu_seconds, against each axis of its grid; may be repeated
    #[arg(long, value_name = "MEASURE", value_delimiter = ',')]
    plot: Vec<String>,
}

impl ReportCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let store = Store::at(&self.folder, &TOURNAMENT_FOLDER);
        if store.plan_path().exists() {
            require!(self.plot.is_empty(), "--plot is for a study, and this folder holds a tournament");
            return super::tournament::write_report(&TournamentPlan::read(&store)?, &store, output).map(drop);
        }
        let store = Store::at(&self.folder, &SUITE_FOLDER);
        if store.plan_path().exists() {
            require!(self.plot.is_empty(), "--plot is for a study, and this folder holds a suite");
            return super::suite::write_report(&SuitePlan::read(&store)?, &store, output).map(drop);
        }
        let store = Store::at(&self.folder, &STUDY_FOLDER);
        let plan = StudyPlan::read(&store)?;
        write_report(&report_study(&plan, &store, &self.plot)?, &store, &[], output).map(drop)
    }
}
