//! Doing the runs of a study.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use super::kept_files::KeptFiles;
use super::plan::{Cell, RunName, Starter, StudyPlan, StudyRun};
use super::record::RunRecord;
use super::spec::FORMAT_VERSION;
use crate::jobs::execute::{self, JobBatch, Shard};
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use crate::jobs::unversioned::Model;
use crate::study::named_agents::UNVERSIONED;
use arena::build_info;
use arena::training::schedule::expected_rows;
use arena::training::{custom, launch};
use games::Game;
use games::agent::Agent;
use games::error::Result;
use games::parallel::Stop;
use games::{files, text};

/// About how much a brain's settings take, and each row of its history.
const MANIFEST_BYTES: f64 = 3_000.0;
const MEASUREMENT_BYTES: f64 = 450.0;

impl StudyPlan {
    /// Claims the folder for this study, and does the runs that have no result there.
    pub fn execute(&self, store: &Store, batch: &JobBatch) -> Result<()> {
        self.claim(store)?;
        let wanted = self.wanted_in(store);
        if let Some(brains) = &wanted.brains {
            files::prepare_folder(brains.folder())?;
            files::remove_partial_files(brains.folder());
        }
        for model in self.unversioned().filter(|model| self.starters.contains_key(&model.name)) {
            store.begin_call(self, &model, |stored, _| {
                let Some((run, record)) = stored.first() else { return Ok(true) };
                let fresh = self.work(*run, None, batch.stop)?;
                Ok(fresh.history == record.history && fresh.evaluation == record.evaluation)
            })?;
        }
        let work = |run| {
            let fresh = self.work(run, wanted.brains.as_ref(), batch.stop)?;
            // A run that was repeated only for its brain keeps the timings that it first reported.
            Ok(store.load(self, run).filter(|stored| stored.history == fresh.history).unwrap_or(fresh))
        };
        execute::execute(&wanted, self.runs(), work, store, batch)
    }

    pub fn end_call(&self, store: &Store) -> Result<()> {
        self.unversioned().try_for_each(|model| store.end_call(self, &model))
    }

    fn unversioned(&self) -> impl Iterator<Item = Model<StudyRun>> {
        let learners =
            self.spec.custom_learners.iter().filter(|(_, version)| version.starts_with(UNVERSIONED));
        learners.map(|(name, _)| {
            let jobs = self.runs().filter(|run| self.cells[run.cell].variant == *name).collect();
            Model { name: name.clone(), jobs }
        })
    }

    /// Whether `record` is of a learner that the calling program gave, and was not trained in this call.
    pub fn is_reused(&self, cell: &Cell, record: &RunRecord) -> bool {
        self.starters.contains_key(&cell.variant)
            && !self.trained.lock().unwrap_or_else(PoisonError::into_inner).contains(&record.id)
    }

    fn wanted_in(&self, store: &Store) -> Wanted<'_> {
        Wanted { plan: self, brains: self.spec.keep_brains.then(|| KeptFiles::list(&store.folder)) }
    }

    /// The runs of `shard` that have no result, or no brain although the study keeps them.
    pub fn missing(&self, store: &Store, shard: Shard) -> Vec<RunName<'_>> {
        let wanted = self.wanted_in(store);
        let is_missing = |&run: &StudyRun| !wanted.is_reusable(run) || store.load(self, run).is_none();
        let unfinished = shard.pick(self.runs()).into_iter().filter(is_missing);
        unfinished.map(|run| self.name(run, store.failure(&self.id(run)))).collect()
    }

    /// The size of all the runs' brains before compression, if the study keeps them.
    pub fn brain_bytes(&self) -> Option<f64> {
        let of_cell = |cell: &Cell| {
            let learners = if cell.config.second_learner().ok()?.is_some() { 2.0 } else { 1.0 };
            let learned = cell.config.check().and_then(|()| cell.config.learner_bytes()).ok()?;
            let history = MEASUREMENT_BYTES * expected_rows(&cell.config) as f64;
            Some(learners * (learned + history + MANIFEST_BYTES))
        };
        let total = || {
            self.cells.iter().filter(|cell| !cell.is_custom).filter_map(of_cell).sum::<f64>()
                * self.spec.seeds.len() as f64
        };
        self.spec.keep_brains.then(total)
    }

    fn work(&self, run: StudyRun, brains: Option<&KeptFiles>, stop: &Stop) -> Result<RunRecord> {
        let (cell, mut config) = (&self.cells[run.cell], self.config(run));
        cell.check_other_games()?;
        let starter = cell.is_custom.then(|| self.starter(cell)).transpose()?;
        if cell.is_custom {
            self.trained.lock().unwrap_or_else(PoisonError::into_inner).insert(self.id(run));
        }
        if let Some(Starter::Network(make)) = starter.clone() {
            config.set_network(move |game, seed| make(game, seed))?;
        }
        let model_folder = brains.map(|brains| {
            let name =
                format!("{}-seed-{}-{}", text::slug(&self.short_name(run.cell)), run.seed, self.id(run));
            brains.folder().with_file_name("models").join(name)
        });
        let evaluate = self.spec.evaluate.as_ref();
        let score = |label: Option<&str>, agent_for: &dyn Fn(&Game) -> Result<Box<dyn Agent>>| {
            evaluate.map_or(Ok(BTreeMap::new()), |evaluate| {
                evaluate.score(label, agent_for, &config, &cell.other_games, stop)
            })
        };
        let (history, costs, evaluation, converged) = if let Some(Starter::Learner(start)) = starter {
            let mut learner = start(config.game(), run.seed)?;
            let is_exact = |other: &Cell| {
                let own = &other.config;
                !other.is_custom
                    && own.game() == config.game()
                    && own.check().is_ok()
                    && own.is_measured_exactly()
            };
            let (history, costs) =
                custom::train(&mut *learner, &config, self.cells.iter().any(is_exact), stop)?;
            model_folder.iter().try_for_each(|folder| learner.save(folder))?;
            (history, costs, score(None, &|game| learner.agent(game))?, None)
        } else {
            let mut trainer = launch::start(&config)?;
            trainer.finish(stop)?;
            let mut evaluation = BTreeMap::new();
            if let Some(evaluate) = evaluate {
                for label in [None].into_iter().chain(evaluate.agents.keys().map(|label| Some(&**label))) {
                    let recipe = evaluate.recipe(label, &trainer.brain)?;
                    evaluation.extend(score(label, &|game| recipe.agent(game))?);
                }
            }
            if let Some((model, folder)) = trainer.brain.own_model().zip(model_folder) {
                model.save(&folder)?;
            } else if let Some(brains) = brains {
                trainer.brain.save(brains.path(&self.id(run), &self.short_name(run.cell), run.seed))?;
            }
            let converged = trainer.brain.converged();
            (trainer.brain.history, trainer.costs, evaluation, converged)
        };
        Ok(RunRecord {
            format_version: FORMAT_VERSION,
            version: build_info::VERSION.to_owned(),
            commit: build_info::COMMIT.map(str::to_owned),
            id: self.id(run),
            custom: cell.is_custom,
            converged,
            history,
            costs,
            samples: evaluation.iter().map(|(name, score)| (name.clone(), score.sample)).collect(),
            evaluation: evaluation.into_iter().map(|(name, score)| (name, score.share)).collect(),
        })
    }
}

/// A study's runs as jobs in one folder, where a run that lacks the brain that it should have kept is done again.
struct Wanted<'a> {
    plan: &'a StudyPlan,
    brains: Option<KeptFiles>,
}

impl Jobs for Wanted<'_> {
    type Job = StudyRun;
    type Record = RunRecord;

    fn read_record(stored: &[u8]) -> serde_json::Result<RunRecord> {
        agents::config::migrations::added_keys::STUDY_RUN.parse(stored)
    }

    fn id(&self, run: StudyRun) -> String {
        self.plan.id(run)
    }

    fn is_reusable(&self, run: StudyRun) -> bool {
        self.plan.cells[run.cell].is_custom
            || self.brains.as_ref().is_none_or(|brains| brains.file_name(&self.id(run)).is_some())
    }

    fn runs_alone(&self, run: StudyRun) -> bool {
        self.plan.cells[run.cell].is_custom
    }

    fn is_whole(&self, run: StudyRun, record: &RunRecord) -> bool {
        self.plan.is_whole(run, record)
    }
}
