//! The benchmark suite, from its entrants to its report.

use std::path::Path;
use std::sync::Arc;

use crate::folders::SUITE_FOLDER;
use crate::jobs::execute::{JobBatch, Shard};
use crate::jobs::store::Plan;
use crate::jobs::store::Store;
use crate::report;
use crate::study::named_agents::RUN_BRAIN;
use crate::suite::controls::CONTROLS;
use crate::suite::entrants::{EntrantKind, Entry, Player};
use crate::suite::plan::{SuitePlan, SuiteSpec};
use crate::suite::results::{FORMAT_VERSION, SuiteResults};
use agents::config::Config;
use arena::brain::Brain;
use arena::roster::{Recipe, file_in};
use arena::training::custom::CustomLearner;
use games::Game;
use games::agent::Agent;
use games::error::{Result, bad_input};
use games::parallel::Stop;

/// Scores agents and learners on the frozen tasks that `docs/suite.md` describes.
///
/// ```no_run
/// let mut suite = nim_arena::Suite::quick();
/// suite.enter("my search", "mcts:simulations=1000")?;
/// for task in suite.run("suites/mine")?.tasks {
///     println!("{}: {:.2}", task.name, task.scores["my search"].accuracy);
/// }
/// # Ok::<(), nim_arena::Error>(())
/// ```
#[derive(Clone)]
pub struct Suite {
    spec: SuiteSpec,
    stop: Stop,
}

impl Suite {
    /// The full size, with no entrant yet.
    pub fn full() -> Self {
        let (tasks, entries, merged) = Default::default();
        let spec = SuiteSpec {
            format_version: FORMAT_VERSION,
            quick: false,
            development: false,
            seeds: None,
            tasks,
            baselines: true,
            entries,
            merged,
        };
        Self { spec, stop: Stop::default() }
    }

    /// The size of 200 positions a task and three seeds.
    pub fn quick() -> Self {
        let mut suite = Self::full();
        suite.spec.quick = true;
        suite
    }

    /// Runs only these tasks.
    pub fn set_tasks(&mut self, tasks: &[String]) {
        self.spec.tasks = tasks.to_vec();
    }

    /// Whether to run the development split, whose other boards are for tuning.
    pub fn set_development(&mut self, is_development: bool) {
        self.spec.development = is_development;
    }

    /// Trains each learner on the seeds from 1 to `count`.
    pub fn set_seeds(&mut self, count: u64) {
        self.spec.seeds = Some(count);
    }

    /// States the `search`, the `hint` or the `training` of an outside model that has been entered, for its row.
    pub fn declare(&mut self, row: &str, key: &str, words: &str) -> Result<()> {
        let entry = self.spec.entries.iter_mut().find(|entry| entry.entrant.name == row && entry.is_outside);
        let entry =
            entry.ok_or_else(|| bad_input!("{row} is no outside model, so there is nothing to declare"))?;
        entry.entrant.declare(key, words)
    }

    /// Whether the shipped baselines stand beside the entrants. They do by default.
    pub fn set_baselines(&mut self, shown: bool) {
        self.spec.baselines = shown;
    }

    /// Enters the agent that `name` gives, as for `load_agent`. With a config in the place of a
    /// brain's path, that learner is trained for each task. The path of a `summary.json` adds the rows of that result,
    /// under their own names, and `controls` runs the shipped controls again.
    pub fn enter(&mut self, row: &str, name: &str) -> Result<()> {
        match file_in(name).filter(|parts| parts.prefix.is_empty() && name.ends_with(".json")) {
            Some(parts) => self.spec.merged.push(SuiteResults::read(parts.path)?),
            None if name == CONTROLS => self.spec.entries.extend(Entry::controls()),
            None => self.spec.entries.push(Entry::named(row, name)?),
        }
        Ok(())
    }

    /// Enters a brain that is in memory, as its path would: whole if it `searches`, or else what it learned alone.
    pub fn enter_brain(&mut self, row: &str, brain: &Brain, searches: bool) {
        let (recipe, prefix) = if searches {
            (Recipe::whole(brain.clone()), "")
        } else {
            (Recipe::learned(brain.clone()), "q:")
        };
        let identity = format!("{prefix}#{}", brain.checksum());
        self.spec.entries.push(Entry::new(row, EntrantKind::Fixed, identity, Player::Named(recipe)));
    }

    /// Enters a fixed agent, which `make` gives for each task's game. An outside agent is asked about `batch` positions
    /// at once. It takes `tasks`, or all if there are none. Its stored answers are reused while `version` is the same.
    /// With an empty one, they serve only to finish an interrupted call.
    pub fn enter_agent(
        &mut self,
        (row, version): (&str, &str),
        tasks: &[String],
        batch: usize,
        make: impl Fn(&Game) -> Result<Box<dyn Agent>> + Send + Sync + 'static,
    ) {
        let entry = Entry::new(
            row,
            EntrantKind::Fixed,
            format!("{row} {version}"),
            Player::Made(Arc::new(make), batch),
        );
        self.spec.entries.push(Entry { tasks: tasks.to_vec(), is_unversioned: version.is_empty(), ..entry });
    }

    /// The same for a learner of your own. `start` gives an untrained one for a task's training board and a seed.
    pub fn enter_learner(
        &mut self,
        (row, version): (&str, &str),
        tasks: &[String],
        is_supervised: bool,
        start: impl Fn(&Game, u64) -> Result<Box<dyn CustomLearner>> + Send + Sync + 'static,
    ) {
        let kind = if is_supervised { EntrantKind::Supervised } else { EntrantKind::Rewards };
        let entry = Entry::new(row, kind, format!("{row} {version}"), Player::Custom(Arc::new(start)));
        self.spec.entries.push(Entry { tasks: tasks.to_vec(), is_unversioned: version.is_empty(), ..entry });
    }

    /// The same for a config that our trainer trains for each task, such as one with a network of your own.
    pub fn enter_config(
        &mut self,
        (row, version): (&str, &str),
        tasks: &[String],
        config: Config,
    ) -> Result<()> {
        let entry = Entry::configured(row, &format!("{row} {version} "), config, RUN_BRAIN.to_owned())?;
        let is_unversioned = entry.is_outside && version.is_empty();
        self.spec.entries.push(Entry { tasks: tasks.to_vec(), is_unversioned, ..entry });
        Ok(())
    }

    /// A function for any thread that makes the work end soon, with `Error::Stopped`.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        let stop = self.stop.clone();
        move || stop.raise()
    }

    /// Does the jobs that `folder` lacks and writes the report there, as `nim-arena suite` does.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<SuiteResults> {
        let (plan, store) = self.execute(folder.as_ref(), Shard::WHOLE)?;
        report_suite(&plan, &store)
    }

    /// Does every `count`th job from job `number`, and writes no report. Returns those that failed, each with its error.
    pub fn run_shard(&self, folder: impl AsRef<Path>, number: usize, count: usize) -> Result<Vec<String>> {
        let shard = Shard::new(number, count)?;
        self.execute(folder.as_ref(), shard).map(|(plan, store)| plan.missing(&store, shard))
    }

    fn execute(&self, folder: &Path, shard: Shard) -> Result<(SuitePlan, Store)> {
        let (plan, store, _) = self.prepare(folder)?;
        plan.execute(&store, &JobBatch { shard, ..JobBatch::whole(&self.stop) })?;
        Ok((plan, store))
    }

    /// Makes sure, before any job, that nothing in the folder will be lost. The last is what to tell the user.
    #[doc(hidden)]
    pub fn prepare(&self, folder: &Path) -> Result<(SuitePlan, Store, Option<String>)> {
        let (plan, store) = (SuitePlan::new(self.spec.clone())?, Store::at(folder, &SUITE_FOLDER));
        let warning = plan.prepare(&store)?;
        Ok((plan, store, warning))
    }
}

pub fn report_suite(plan: &SuitePlan, store: &Store) -> Result<SuiteResults> {
    let (results, outputs) = (SuiteResults::gather(plan, store), store.report());
    report::suite::write(&results, &outputs)?;
    outputs.commit()?;
    plan.end_call(store).map(|()| results)
}
