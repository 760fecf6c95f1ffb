//! Gathers the suite's finished jobs, other people's results and the shipped baselines into one result.

use std::collections::BTreeMap;

use super::entrants::Entrant;
use super::plan::{SuitePlan, SuiteRecord};
use super::protocol::{self, Task};
use super::results::{BASELINE, FORMAT_VERSION, SuiteResults, TaskResults, TaskScore};
use crate::jobs::execute::Shard;
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use agents::config::migrations::added_keys;
use arena::build_info;
use arena::interval::wilson;
use games::error::Result;

const BASELINES: [&str; 2] =
    [include_str!("../../baselines/full.json"), include_str!("../../baselines/quick.json")];

impl TaskScore {
    fn of(task: &Task, records: &[SuiteRecord], reused: u64) -> Self {
        let mean =
            |figure: fn(&SuiteRecord) -> f64| records.iter().map(figure).sum::<f64>() / records.len() as f64;
        let accuracy = mean(|record| record.accuracy);
        let order_matters = records.iter().any(|record| record.sorted_accuracy.is_some());
        let exact = task.is_exact && !order_matters;
        Self {
            accuracy,
            sorted_accuracy: order_matters
                .then(|| mean(|record| record.sorted_accuracy.unwrap_or(record.accuracy))),
            exact,
            interval: (!exact).then(|| wilson(accuracy, task.positions.len() as u64)),
            seeds: records.iter().map(|record| record.accuracy).collect(),
            carried_through: mean(|record| record.games_won as f64) / task.starts.len() as f64,
            smallest_mistake: records
                .iter()
                .filter_map(|record| record.smallest_mistake.clone())
                .min()
                .map(|(_, position)| position),
            illegal: records.iter().map(|record| record.illegal).sum(),
            overlaps: records[0].overlaps,
            reused,
        }
    }
}

impl SuiteResults {
    /// An entrant has a score on a task only once all its seeds have finished.
    pub(crate) fn gather(plan: &SuitePlan, store: &Store) -> Result<Self> {
        let of_task = |(number, task): (usize, &Task)| {
            let (mut scores, mut skipped) = (BTreeMap::new(), BTreeMap::new());
            for (entry, own) in plan.spec.entries.iter().enumerate() {
                let jobs = || plan.jobs().filter(|job| (job.entry, job.task) == (entry, number));
                let records: Vec<_> =
                    jobs().map(|job| store.load(plan, job)).collect::<Option<_>>().unwrap_or_default();
                if let Some(reason) = records.iter().find_map(|record| record.skipped.clone()) {
                    skipped.insert(own.entrant.name.clone(), reason);
                } else if !records.is_empty() {
                    let reused = jobs().map(|job| plan.reused(job)).sum();
                    scores.insert(own.entrant.name.clone(), TaskScore::of(task, &records, reused));
                }
            }
            Ok(TaskResults {
                name: task.spec.name.to_owned(),
                question: task.spec.question.to_owned(),
                trained_on: task.train.to_string(),
                tested_on: task.test.shown_board(),
                positions: task.positions.len() as u64,
                games: task.starts.len() as u64,
                chance: task.chance()?,
                scores,
                skipped,
            })
        };
        let missing = plan.missing(store, Shard::WHOLE);
        let mut results = Self {
            format_version: FORMAT_VERSION,
            suite: protocol::ID.to_owned(),
            hash: plan.hash.clone(),
            size: plan.size.name.to_owned(),
            version: build_info::VERSION.to_owned(),
            runs: plan.jobs().count() - missing.len(),
            jobs_checksum: plan.checksum(plan.jobs()),
            missing,
            reused: 0,
            entrants: plan.spec.entries.iter().map(|entry| entry.entrant.clone()).collect(),
            tasks: plan.tasks.iter().enumerate().map(of_task).collect::<Result<_>>()?,
        };
        results.reused =
            results.tasks.iter().flat_map(|task| task.scores.values()).map(|score| score.reused).sum();
        plan.spec.merged.iter().for_each(|other| results.merge(other, ""));
        let baselines = BASELINES
            .iter()
            .filter(|_| plan.spec.baselines)
            .filter_map(|file| added_keys::SUITE_RESULTS.parse::<Self>(file).ok());
        baselines
            .filter(|shipped| shipped.hash == plan.hash)
            .for_each(|shipped| results.merge(&shipped, BASELINE));
        Ok(results)
    }

    /// Adds the rows of `other` but its baselines, each under a name that no row has yet.
    fn merge(&mut self, other: &Self, prefix: &str) {
        for entrant in other.entrants.iter().filter(|entrant| !entrant.name.starts_with(BASELINE)) {
            let plain = format!("{prefix}{}", entrant.name);
            let mut names =
                [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain} ({number})")));
            let name =
                names.find(|name| self.entrants.iter().all(|own| own.name != *name)).unwrap_or_default();
            for task in &mut self.tasks {
                let Some(theirs) = other.tasks.iter().find(|theirs| theirs.name == task.name) else {
                    continue;
                };
                task.scores.extend(
                    theirs
                        .scores
                        .get(&entrant.name)
                        .map(|score| (name.clone(), TaskScore { reused: 0, ..score.clone() })),
                );
                task.skipped
                    .extend(theirs.skipped.get(&entrant.name).map(|reason| (name.clone(), reason.clone())));
            }
            self.entrants.push(Entrant { name, ..entrant.clone() });
        }
    }
}
