//! Gathers the suite's finished jobs, other people's results and the shipped baselines into one result.

use std::collections::{BTreeMap, BTreeSet};

use super::entrants::{Entrant, EntrantKind};
use super::plan::{SuitePlan, SuiteRecord};
use super::results::{BASELINE, FORMAT_VERSION, SuiteResults, TaskResults, TaskScore};
use super::{comparisons, shipped};
use crate::jobs::execute::Shard;
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use arena::build_info;
use arena::interval::wilson;

impl TaskScore {
    fn of(task: &TaskResults, records: &[SuiteRecord], reused: u64) -> Self {
        let mean =
            |figure: fn(&SuiteRecord) -> f64| records.iter().map(figure).sum::<f64>() / records.len() as f64;
        let accuracy = mean(|record| record.accuracy);
        let order_matters = records.iter().any(|record| record.sorted_accuracy.is_some());
        // Only the first protocol had tasks that asked all their positions, as its shipped scores show.
        let exact = task.scores.values().any(|score| score.exact) && !order_matters;
        let seeds = Vec::from_iter(records.iter().map(|record| record.accuracy));
        let interval = match wilson(accuracy, task.positions) {
            interval if task.checksum.is_none() => interval,
            interval => comparisons::over_seeds(accuracy, interval, &seeds),
        };
        let in_block = |block: usize| {
            let shares = records.iter().filter_map(|record| record.blocks.get(block));
            (1e4 * shares.sum::<f64>() / records.len() as f64).round() / 1e4
        };
        let times = Vec::from_iter(records.iter().filter_map(|record| record.seconds_per_answer));
        let opponents = BTreeSet::from_iter(records.iter().flat_map(|record| record.used.opponents.clone()));
        Self {
            accuracy,
            sorted_accuracy: order_matters
                .then(|| mean(|record| record.sorted_accuracy.unwrap_or(record.accuracy))),
            exact,
            interval: (!exact).then_some(interval),
            seeds,
            blocks: (0..records[0].blocks.len()).map(in_block).collect(),
            episodes: records.iter().filter_map(|record| record.used.episodes).max(),
            rows: records[0].used.rows,
            opponents: opponents.into_iter().collect(),
            seconds_per_answer: (!times.is_empty()).then(|| times.iter().sum::<f64>() / times.len() as f64),
            carried_through: mean(|record| record.games_won as f64) / task.games as f64,
            smallest_mistake: records
                .iter()
                .filter_map(|record| record.smallest_mistake.clone())
                .min()
                .map(|(_, position)| position),
            illegal: records.iter().map(|record| record.illegal).sum(),
            overlaps: records.iter().any(|record| record.overlaps),
            reused,
        }
    }
}

impl SuiteResults {
    /// An entrant has a score on a task only once all its seeds have finished.
    pub(crate) fn gather(plan: &SuitePlan, store: &Store) -> Self {
        let of_task = |(number, task): (usize, &TaskResults)| {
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
            TaskResults { scores, skipped, ..task.clone() }
        };
        let missing = plan.missing(store, Shard::WHOLE);
        let mut results = Self {
            format_version: FORMAT_VERSION,
            suite: plan.protocol.clone(),
            hash: plan.hash.clone(),
            size: plan.size.to_owned(),
            development: plan.spec.development,
            version: build_info::VERSION.to_owned(),
            runs: plan.jobs().count() - missing.len(),
            jobs_checksum: plan.checksum(plan.jobs()),
            missing,
            reused: 0,
            entrants: plan.spec.entries.iter().map(|entry| entry.entrant.clone()).collect(),
            tasks: plan.columns.iter().enumerate().map(of_task).collect(),
            comparisons: Vec::new(),
        };
        results.reused =
            results.tasks.iter().flat_map(|task| task.scores.values()).map(|score| score.reused).sum();
        plan.spec.merged.iter().for_each(|other| results.merge(other, ""));
        let shipped = shipped::with_hash(&plan.hash);
        shipped.iter().filter(|_| plan.spec.baselines).for_each(|shipped| results.merge(shipped, BASELINE));
        let floors = Vec::from_iter(results.tasks.iter().map(|task| {
            let of_controls =
                [&results].into_iter().chain(&shipped).filter_map(|all| all.best_control(&task.name));
            of_controls.reduce(f64::max).map(|best| best.max(task.chance))
        }));
        results.tasks.iter_mut().zip(floors).for_each(|(task, floor)| task.floor = floor);
        Self { comparisons: results.compare_rows(), ..results }
    }

    fn best_control(&self, task: &str) -> Option<f64> {
        let task = self.tasks.iter().find(|own| own.name == task)?;
        let controls = self.entrants.iter().filter(|row| row.kind == EntrantKind::Control);
        controls.filter_map(|row| Some(task.scores.get(&row.name)?.accuracy)).reduce(f64::max)
    }

    /// Adds the rows of `other` but its baselines, each under a name that no row has yet. A control is added once.
    fn merge(&mut self, other: &Self, prefix: &str) {
        for entrant in other.entrants.iter().filter(|entrant| !entrant.name.starts_with(BASELINE)) {
            let is_control = entrant.kind == EntrantKind::Control;
            if is_control && self.entrants.contains(entrant) {
                continue;
            }
            let plain = format!("{}{}", if is_control { "" } else { prefix }, entrant.name);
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
