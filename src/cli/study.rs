//! `nim-arena ablate`, `report` and `slurm`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde_json::json;

use super::jobs::{self, MAX_NAMED, describe_missing};
use super::options::apply_settings;
use super::output::{Output, note};
use crate::error::{Result, require};
use crate::parallel::Stop;
use crate::study::analysis::Results;
use crate::study::execute::Shard;
use crate::study::plan::{Plan, RunName};
use crate::study::slurm;
use crate::study::spec::{Spec, read_seeds};
use crate::study::store::{Record, Store};
use crate::text::{self, count};
use crate::training::keys;
use crate::{report, tournament};

#[derive(Args)]
struct StudyFlags {
    /// The study: a TOML file with a base config, variants, a grid and seeds
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// The folder for its runs and report; finished runs there are reused [default: studies/<the config's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change one setting of the base config; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use these seeds: a count, a list such as [3,5], or a range such as 101..130
    #[arg(long)]
    seeds: Option<String>,
    /// Use as many seeds, counting up from this one
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=1 << 62))]
    seed: Option<u64>,
}

impl StudyFlags {
    fn plan(&self) -> Result<(Plan, Store)> {
        let mut spec = Spec::from_file(&self.config)?;
        apply_settings(&mut spec.base, &self.set)?;
        for setting in &self.set {
            let (key, value) = keys::split_assignment(setting)?;
            let (key, _) = keys::clean_setting(key, &keys::parse_value(value))?;
            let overridden = key == "seed"
                || spec.grid.iter().any(|(swept, _)| *swept == key)
                || spec.variants.iter().all(|(_, settings)| settings.contains_key(&key));
            require!(
                !overridden,
                "--set {key} would have no effect, as the study varies it; edit the study, or use --seeds"
            );
        }
        if let Some(seeds) = &self.seeds {
            let listed =
                if seeds.contains(',') && !seeds.contains('[') { &format!("[{seeds}]") } else { seeds };
            spec.seeds = read_seeds(&keys::parse_value(listed)).map_err(|cause| cause.within("--seeds"))?;
        }
        if let Some(first) = self.seed {
            spec.seeds = (first..).take(spec.seeds.len()).collect();
        }
        let plan = Plan::new(spec).map_err(|cause| cause.within(self.config.display()))?;
        for problem in
            plan.unrunnable().map_err(|cause| cause.within(self.config.display()))?.iter().take(MAX_NAMED)
        {
            note(format!("warning: {problem}"));
        }
        let default_folder = || Path::new("studies").join(self.config.file_stem().unwrap_or_default());
        Ok((plan, Store::at(&self.out.clone().unwrap_or_else(default_folder))))
    }
}

#[derive(Args)]
pub(super) struct Ablate {
    #[command(flatten)]
    study: StudyFlags,
    /// Do only part I of N, counting from 0, and leave the report to `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// List the runs, and do and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Ablate {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let (plan, store) = self.study.plan()?;
        let runs = self.shard.unwrap_or(Shard::WHOLE).pick(plan.runs());
        let lacking = || -> Vec<RunName> {
            let unfinished = runs.iter().filter(|&&run| store.load::<Record>(&plan.id(run)).is_none());
            unfinished.map(|&run| plan.name(run, store.failure(&plan.id(run)))).collect()
        };
        if self.dry_run {
            let (names, missing): (Vec<_>, _) =
                (runs.iter().map(|&run| plan.name(run, None)).collect(), lacking());
            return output.finish(&json!({ "runs": names.len(), "missing": missing, "plan": names }), || {
                let done = count((names.len() - missing.len()) as u64);
                format!(
                    "{}\n{} runs, of which {done} are done",
                    text::join(&names, "\n"),
                    count(names.len() as u64)
                )
            });
        }
        store.adopt(&plan)?;
        jobs::run(&runs, "runs", |run| plan.id(run), |run| plan.work(run, stop), &store, stop)?;
        let failed = match self.shard {
            Some(_) => jobs::finish_shard(runs.len(), &lacking(), &store, output)?,
            None => write_report(&plan, &store, output)?,
        };
        jobs::verdict(failed, stop)
    }
}

/// Returns how many runs are missing.
fn write_report(plan: &Plan, store: &Store, output: &Output) -> Result<usize> {
    let results = Results::gather(plan, store);
    report::study::write(&results, &store.folder)?;
    let (runs, page) =
        (results.finished_runs(), store.folder.join(report::study::PAGE).display().to_string());
    output.finish(&json!({ "runs": runs, "missing": results.missing, "report": page }), || {
        let (overview, missing) = (report::study::overview(&results), describe_missing(&results.missing));
        format!(
            "{overview}{missing}The report on {} of {} runs is {page}",
            count(runs as u64),
            count(plan.run_count() as u64)
        )
    })?;
    Ok(results.missing.len())
}

#[derive(Args)]
pub(super) struct Report {
    /// The folder that `ablate`, `tournament` or their shards wrote to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Report {
    pub fn run(self, output: &Output) -> Result<()> {
        let store = Store::at(&self.folder);
        if self.folder.join(tournament::PLAN).exists() {
            return super::tournament::write_report(&tournament::Plan::read(&store)?, &store, output)
                .map(drop);
        }
        write_report(&store.plan()?, &store, output).map(drop)
    }
}

#[derive(Args)]
pub(super) struct Slurm {
    #[command(flatten)]
    study: StudyFlags,
    /// Queue the jobs, besides writing their scripts
    #[arg(long)]
    submit: bool,
    /// Runs in each task of the array; more if the array would be too large
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    runs_per_task: u32,
    /// The largest array that the cluster allows (its MaxArraySize)
    #[arg(long, value_name = "N", default_value_t = 1_001, value_parser = value_parser!(u32).range(1..))]
    max_tasks: u32,
    /// CPUs for each task, which then does that many runs at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=super::MAX_THREADS))]
    cpus: u16,
    /// Options for sbatch, after `--`, such as: -- --partition=short --time=1:00:00
    #[arg(last = true, value_name = "SBATCH OPTIONS")]
    sbatch_options: Vec<String>,
}

impl Slurm {
    pub fn run(self, output: &Output) -> Result<()> {
        let (plan, store) = self.study.plan()?;
        let (runs_per_task, max_tasks) = (self.runs_per_task as usize, self.max_tasks as usize);
        let request =
            slurm::Request { runs_per_task, max_tasks, cpus: self.cpus, sbatch_options: self.sbatch_options };
        let scripts = slurm::write_scripts(&plan, &store, &request)?;
        let quoted = slurm::quote_path(&scripts.submit)?;
        let jobs = if self.submit { slurm::submit(&scripts)? } else { Vec::new() };
        let (runs, tasks, script) = (plan.run_count(), scripts.tasks, scripts.submit.display().to_string());
        let result = json!({ "runs": runs, "tasks": tasks, "script": script, "array_job": jobs.first(), "report_job": jobs.get(1) });
        output.finish(&result, || {
            let next = match jobs.as_slice() {
                [array, report] => {
                    format!("Queued as job {array}, with the report to follow as job {report}.")
                }
                _ => format!("Repeat this with --submit, or run: sh {quoted}"),
            };
            format!(
                "{} runs in {} tasks, writing to {}.\n{next}",
                count(runs as u64),
                count(tasks as u64),
                store.folder.display()
            )
        })
    }
}
