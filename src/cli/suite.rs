//! `nim-arena suite`.

use std::path::PathBuf;

use clap::Args;

use super::jobs::{self, describe_missing};
use super::output::{Output, warn};
use arena::roster::agent_help;
use experiments::jobs::execute::Shard;
use experiments::jobs::store::Plan;
use experiments::jobs::store::Store;
use experiments::report;
use experiments::suite::plan::SuitePlan;
use experiments::suite::protocol::TASKS;
use experiments::suite::results::BASELINE;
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
    /// Ask about 600 questions in all, and train a learner on one seed
    #[arg(long)]
    quick: bool,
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
        suite.set_tasks(&self.task);
        suite.set_baselines(!self.no_baselines);
        for (number, agent) in self.agents.iter().enumerate() {
            suite.enter(self.name.get(number).unwrap_or(agent), agent)?;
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
        let remarks =
            report::suite::remarks(&results).filter(|(entrant, _)| !entrant.name.starts_with(BASELINE));
        format!(
            "{}\n{}{}The figure, the intervals, the whole games and the smallest mistakes are in {}",
            report::suite::main_table(&results).plain(),
            String::from_iter(remarks.map(|(_, remark)| remark + "\n")),
            describe_missing(&results.missing),
            store.folder.join(report::study::PAGE).display()
        )
    })?;
    Ok(results.missing.len())
}
