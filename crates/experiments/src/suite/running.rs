//! Doing the suite's jobs.

use std::sync::PoisonError;
use std::time::Instant;

use super::entrants::{EntrantKind, Player, Readied, Used};
use super::plan::{SuiteJob, SuitePlan, SuiteRecord};
use super::protocol::Task;
use crate::jobs::execute::{self, JobBatch};
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use crate::jobs::unversioned::Model;
use agents::outside::in_random_orders;
use arena::own_games::carried_through;
use arena::score::accuracy::EvalOptions;
use arena::score::examiner::Examiner;
use games::agent::Agent;
use games::clock::Stopwatch;
use games::error::Result;
use games::parallel::Stop;
use games::rng::Rng;
use games::text;

/// How many of a finished task's questions are asked again, before a call goes on from it.
const SPOT_CHECKS: usize = 5;
/// On how many positions one of our agents is timed.
const TIMED: usize = 20;

impl SuitePlan {
    pub fn execute(&self, store: &Store, batch: &JobBatch) -> Result<()> {
        self.claim(store)?;
        for (entry, model) in self.outside_models() {
            if self.spec.entries[entry].is_unversioned {
                store.begin_call(self, &model, |stored, is_alone| {
                    Ok(self.confirms(&stored, store, batch.stop)?
                        && (!is_alone || self.confirms_logs(&model.jobs, store, batch.stop)?))
                })?;
            }
        }
        execute::execute(self, self.jobs(), |job| self.work(job, store, batch.stop), store, batch)
    }

    pub fn end_call(&self, store: &Store) -> Result<()> {
        self.outside_models().try_for_each(|(_, model)| store.end_call(self, &model))
    }

    fn outside_models(&self) -> impl Iterator<Item = (usize, Model<SuiteJob>)> {
        let outside = self.spec.entries.iter().enumerate().filter(|(_, entry)| entry.is_outside);
        outside.map(|(number, entry)| {
            let jobs = self.jobs().filter(|job| job.entry == number).collect();
            (number, Model { name: entry.entrant.name.clone(), jobs })
        })
    }

    /// How many answers in a finished job of an outside model were not asked for in this call.
    pub fn reused(&self, job: SuiteJob) -> u64 {
        let counted = self.reused.lock().unwrap_or_else(PoisonError::into_inner).get(&self.id(job)).copied();
        let all = self.columns[job.task].positions;
        if self.spec.entries[job.entry].is_outside { counted.unwrap_or(all) } else { 0 }
    }

    fn count_reused(&self, job: SuiteJob, answers: u64) {
        self.reused.lock().unwrap_or_else(PoisonError::into_inner).insert(self.id(job), answers);
    }

    /// A fixed entrant is asked a few questions of each finished task again, and a learner does one job again.
    fn confirms(&self, stored: &[(SuiteJob, SuiteRecord)], store: &Store, stop: &Stop) -> Result<bool> {
        let still_holds = |job: SuiteJob, record: &SuiteRecord| {
            let task = &self.tasks[job.task];
            if self.spec.entries[job.entry].entrant.kind != EntrantKind::Fixed {
                let seconds_per_answer = record.seconds_per_answer;
                return Ok(SuiteRecord { seconds_per_answer, ..self.work(job, store, stop)? } == *record);
            }
            let Ok((agent, _)) = self.ready(job, store, stop)? else { return Ok(false) };
            let options = self.options(job);
            self.count_reused(job, task.positions.len().saturating_sub(SPOT_CHECKS) as u64);
            let mut examiner = Examiner::new(&*agent, &task.test, &options, stop)?;
            Ok(examiner.spot_check(&task.source(), &options, SPOT_CHECKS)? == record.spot_checks)
        };
        for (job, record) in stored.iter().filter(|(_, record)| record.skipped.is_none()) {
            let holds: Result<bool> = still_holds(*job, record);
            if !holds? {
                return Ok(false);
            } else if record.spot_checks.is_empty() {
                break;
            }
        }
        Ok(true)
    }

    /// The same for the answers that its unfinished jobs have logged.
    fn confirms_logs(&self, jobs: &[SuiteJob], store: &Store, stop: &Stop) -> Result<bool> {
        for &job in jobs.iter().filter(|&&job| store.load(self, job).is_none()) {
            let (task, options) = (&self.tasks[job.task], self.options_with_log(job, store));
            if options.log.as_ref().is_some_and(|(path, _)| path.exists())
                && let Ok((agent, _)) = self.ready(job, store, stop)?
                && !Examiner::new(&*agent, &task.test, &options, stop)?
                    .confirms_log(&task.source(), &options)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A question may have been paid for, so a fixed program's answers are kept one by one.
    fn options_with_log(&self, job: SuiteJob, store: &Store) -> EvalOptions {
        let (entry, id) = (&self.spec.entries[job.entry], self.id(job));
        let log = (entry.is_outside && entry.entrant.kind == EntrantKind::Fixed)
            .then(|| (store.folder.join("runs").join(format!("{id}.jsonl")), id));
        EvalOptions { log, ..self.options(job) }
    }

    fn ready(&self, job: SuiteJob, store: &Store, stop: &Stop) -> Result<Readied> {
        let (entry, task) = (&self.spec.entries[job.entry], &self.tasks[job.task]);
        let dataset = store.folder.join("runs").join(format!("training-{}.jsonl", task.spec.name));
        let model = format!("{}-{}-seed-{}", text::slug(&entry.entrant.name), task.spec.name, job.seed);
        entry.ready(task, job.seed, [&dataset, &store.folder.join("models").join(model)], stop)
    }

    fn options(&self, job: SuiteJob) -> EvalOptions {
        let batch =
            if let Some(Player::Made(_, batch)) = self.spec.entries[job.entry].player { batch } else { 1 };
        EvalOptions { seed: job.seed, batch, ..self.tasks[job.task].options() }
    }

    fn work(&self, job: SuiteJob, store: &Store, stop: &Stop) -> Result<SuiteRecord> {
        let (entry, task, id) = (&self.spec.entries[job.entry], &self.tasks[job.task], self.id(job));
        let (mut agent, used) = match self.ready(job, store, stop)? {
            Ok(readied) => readied,
            Err(reason) => return Ok(SuiteRecord { id, skipped: Some(reason), ..SuiteRecord::default() }),
        };
        let (options, source) = (self.options_with_log(job, store), task.source());
        let mut examiner = Examiner::new(&*agent, &task.test, &options, stop)?;
        let (wall, cpu) = (Instant::now(), Stopwatch::of_process());
        let scored = examiner.score(&source, &options, &|_, _| ())?;
        let seconds_per_answer = match agent.respondent() {
            Some(_) => {
                let passes = 1 + u64::from(scored.sorted_accuracy.is_some());
                let asked =
                    passes * scored.positions + scored.order_check.as_ref().map_or(0, |check| check.orders);
                let (fresh, spent) =
                    (asked.saturating_sub(examiner.reused()), wall.elapsed().max(cpu.elapsed()));
                (fresh > 0).then(|| spent.as_secs_f64() / fresh as f64)
            }
            None => Some(seconds_per_answer(&*agent, task, entry.is_outside)?),
        };
        let spot_checks = options.log.as_ref().map(|_| examiner.spot_check(&source, &options, SPOT_CHECKS));
        self.count_reused(job, examiner.reused());
        drop(examiner);
        let (game, rules) = (&task.test, task.test.rules());
        let play =
            |agent: &mut dyn Agent| carried_through(agent, game, &task.oracle, &task.starts, job.seed, stop);
        let games_won = match agent.respondent().filter(|_| scored.sorted_accuracy.is_some()) {
            Some(respondent) => play(&mut in_random_orders(respondent))?,
            None => play(&mut *agent)?,
        };
        Ok(SuiteRecord {
            id,
            skipped: None,
            accuracy: scored.accuracy,
            sorted_accuracy: scored.sorted_accuracy,
            blocks: scored.strata.iter().flatten().map(|block| block.accuracy).collect(),
            seconds_per_answer,
            illegal: scored.illegal,
            smallest_mistake: scored.mistakes.first().and_then(|first| {
                Some((
                    rules.size(&rules.position_of(&rules.read(&first.position).ok()?)) as u64,
                    first.position.clone(),
                ))
            }),
            games_won,
            overlaps: entry.overlaps(task, &used),
            used: Used { boards: Vec::new(), ..used },
            spot_checks: spot_checks.transpose()?.unwrap_or_default(),
        })
    }
}

/// Scoring shares the threads with other jobs, so a few positions are timed apart, with nothing kept from before.
fn seconds_per_answer(agent: &dyn Agent, task: &Task, runs_alone: bool) -> Result<f64> {
    let (mut agent, mut rng) = (dyn_clone::clone_box(agent), Rng::new(0));
    let clock = if runs_alone { Stopwatch::of_process() } else { Stopwatch::of_thread() };
    for position in task.positions.iter().step_by(task.positions.len() / TIMED) {
        agent.choose(&task.test, position, &mut rng)?;
    }
    Ok(clock.elapsed().as_secs_f64() / TIMED as f64)
}
