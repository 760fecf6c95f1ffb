//! `nim-arena suite`.

use std::path::PathBuf;

use clap::Args;

use super::jobs::{self, describe_missing};
use super::output::{Output, warn};
use arena::roster::{agent_help, is_command};
use experiments::jobs::execute::Shard;
use experiments::jobs::store::Plan;
use experiments::jobs::store::Store;
use experiments::report;
use experiments::suite::plan::SuitePlan;
use experiments::suite::protocol::TASKS;
use experiments::workflows::suite::{Suite, report_suite};
use games::error::{Result, require};
use games::parallel::Stop;
use games::text;

#[derive(Args)]
pub(super) struct SuiteCommand {
    #[arg(required = true, value_name = "AGENT")]
    #[arg(help = format!("{}. A config in the place of a brain's path is trained for each task, and a summary.json adds its rows", agent_help()))]
    agents: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(help = format!("Run only this task; may be repeated: {}", text::join(TASKS.iter().map(|task| task.name), ", ")))]
    task: Vec<String>,
    /// Ask 200 positions of each task in place of 500, and play three whole games
    #[arg(long)]
    quick: bool,
    /// Run the development split, whose other boards are for tuning
    #[arg(long, visible_alias = "dev")]
    development: bool,
    /// Train each learner on this many seeds [default: 10, or 3 with --quick]
    #[arg(long, value_name = "N")]
    seeds: Option<u64>,
    /// State the search, the hint or the training of your programs, as in hint=none; may be repeated
    #[arg(long, value_name = "KEY=WORDS")]
    declare: Vec<String>,
    /// Name the rows, in the order of the agents [default: the agents' own names]
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,
    /// Leave out the shipped baselines
    #[arg(long)]
    no_baselines: bool,
    /// The folder for the answers and the report; an interrupted call goes on from it
    #[arg(long, value_name = "DIR", default_value = "suites/default")]
    out: PathBuf,
    /// Do only part I of N, counting from 0, and leave the report to `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl SuiteCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        require!(
            self.name.len() <= self.agents.len(),
            "there are more names than agents; give one --name for each"
        );
        let mut suite = if self.quick { Suite::quick() } else { Suite::full() };
        require!(
            self.declare.is_empty() || self.agents.iter().any(|agent| is_command(agent)),
            "--declare is for a program, and what our agents use is known; leave it out"
        );
        suite.set_development(self.development);
        self.seeds.into_iter().for_each(|count| suite.set_seeds(count));
        suite.set_tasks(&self.task);
        suite.set_baselines(!self.no_baselines);
        for (number, agent) in self.agents.iter().enumerate() {
            let row = self.name.get(number).unwrap_or(agent);
            suite.enter(row, agent)?;
            for declared in self.declare.iter().filter(|_| is_command(agent)) {
                let (key, words) = declared.split_once('=').unwrap_or((declared, ""));
                suite.declare(row, key, words)?;
            }
        }
        let (plan, store, warning) = suite.prepare(&self.out)?;
        warn(warning);
        jobs::run("jobs", self.shard, stop, |batch| plan.execute(&store, batch))?;
        let failed = match self.shard {
            Some(shard) => jobs::finish_shard(
                shard.pick(plan.jobs()).len(),
                &plan.missing(&store, shard),
                &store,
                output,
            )?,
            None => write_report(&plan, &store, output)?,
        };
        jobs::verdict(failed, stop)
    }
}

/// Returns how many jobs are missing.
pub(super) fn write_report(plan: &SuitePlan, store: &Store, output: &Output) -> Result<usize> {
    let results = report_suite(plan, store)?;
    output.finish(&results, || {
        let remarks = report::suite::remarks(&results).filter(|(entrant, _)| !entrant.is_shipped());
        format!(
            "{}\n\n{}\n{}{}The figure, the intervals, the paired tests and the whole games are in {}",
            report::suite::main_table(&results).plain(),
            report::suite::uses_table(&results, |entrant| !entrant.is_shipped()).plain(),
            String::from_iter(remarks.map(|(_, remark)| remark + "\n")),
            describe_missing(&results.missing),
            store.folder.join(report::study::PAGE).display()
        )
    })?;
    Ok(results.missing.len())
}
