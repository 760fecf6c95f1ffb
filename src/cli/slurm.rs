//! `nim-arena slurm`.

use std::ffi::OsString;

use clap::{Args, Subcommand, value_parser};
use serde_json::json;

use super::options::MAX_THREADS;
use super::output::{Output, note, warn};
use super::study::StudyFlags;
use super::tournament::TournamentFlags;
use experiments::jobs::slurm::{self, ArrayWork, SlurmRequest};
use experiments::jobs::store::Plan;
use experiments::jobs::store::Store;
use games::error::Result;
use games::text::count;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub(super) struct SlurmCommand {
    #[command(subcommand)]
    other_work: Option<OtherWork>,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    queue: QueueFlags,
}

#[derive(Subcommand)]
enum OtherWork {
    /// Send a tournament in place of a study; each pairing, and each agent's accuracy, is a run
    Tournament {
        #[command(flatten)]
        flags: TournamentFlags,
        #[command(flatten)]
        queue: QueueFlags,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
struct QueueFlags {
    /// Queue the jobs, besides writing their scripts
    #[arg(long)]
    submit: bool,
    /// Runs in each task of the array; more if the array would be too large
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    runs_per_task: u32,
    /// The largest array that the cluster allows (its MaxArraySize)
    #[arg(long, value_name = "N", default_value_t = 1_001, value_parser = value_parser!(u32).range(1..))]
    max_tasks: u32,
    /// The most tasks that may run at once [default: as many as the cluster allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_running: Option<u32>,
    /// CPUs for each task, which then does that many runs at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    cpus: u16,
    /// Options for sbatch, after `--`, such as: -- --partition=short --time=1:00:00
    #[arg(last = true, value_name = "SBATCH OPTIONS", help_heading = None)]
    sbatch_options: Vec<String>,
}

impl SlurmCommand {
    pub fn run(self, launcher: Option<Vec<OsString>>, output: &Output) -> Result<()> {
        match self.other_work {
            Some(OtherWork::Tournament { flags, queue }) => {
                let tournament = flags.tournament()?;
                let plan = tournament.located_plan()?;
                warn(tournament.warnings());
                warn(plan.prepare(&flags.store())?);
                queue.send(launcher, &ArrayWork::new(&plan, "tournament --plan"), &flags.store(), output)
            }
            None => {
                let (plan, store) = self.study.plan()?;
                warn(plan.prepare(&store)?);
                self.queue.send(launcher, &ArrayWork::new(&plan, "study --config"), &store, output)
            }
        }
    }
}

impl QueueFlags {
    fn send(
        self,
        launcher: Option<Vec<OsString>>,
        work: &ArrayWork,
        store: &Store,
        output: &Output,
    ) -> Result<()> {
        let (runs_per_task, max_tasks) = (self.runs_per_task as usize, self.max_tasks as usize);
        let request = SlurmRequest {
            launcher,
            runs_per_task,
            max_tasks,
            max_running: self.max_running,
            cpus: self.cpus,
            sbatch_options: self.sbatch_options,
        };
        let scripts = slurm::write_scripts(work, store, &request)?;
        let quoted = slurm::quote_path(&scripts.submit)?;
        if scripts.has_own_array {
            note(format!(
                "warning: the array has tasks 0 to {}, and only those that --array names will run; \
                 to limit how many run at once, use --max-running",
                scripts.tasks - 1
            ));
        }
        let slurm::Submission { jobs, cluster, messages } =
            if self.submit { slurm::submit(&scripts)? } else { slurm::Submission::default() };
        if !messages.is_empty() {
            note(messages);
        }
        let (runs, tasks, script) = (work.jobs, scripts.tasks, scripts.submit.display().to_string());
        let result = json!({ "runs": runs, "tasks": tasks, "script": script, "array_job": jobs.first(), "report_job": jobs.get(1), "cluster": cluster });
        output.finish(&result, || {
            let next = match jobs.as_slice() {
                [array, report] => {
                    let place = cluster.as_ref().map_or(String::new(), |name| format!(" on cluster {name}"));
                    format!("Queued{place} as job {array}, with the report to follow as job {report}.")
                }
                _ if self.submit => {
                    "SLURM accepts both jobs. Nothing was queued, because of --test-only.".to_owned()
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
