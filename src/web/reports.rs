//! Listing studies and tournaments, saying how far each has come, and writing its report.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::experiment::{Experiment, Kind, SUBFOLDERS, SUMMARY};
use super::limits;
use super::reply::{Named, Posted, Reply};
use super::search::Found;
use super::server::SharedArena;
use experiments::jobs::store::Plan;
use experiments::jobs::store::{Jobs, Store};
use experiments::study::kept_files::{self, KeptFiles};
use experiments::study::plan::{StudyPlan, StudyRun};
use experiments::study::spec::StudySpec;
use experiments::suite::plan::SuitePlan;
use experiments::tournament::plan::TournamentPlan;
use experiments::workflows::study::report_study;
use experiments::workflows::suite::report_suite;
use experiments::workflows::tournament::report_tournament;
use games::error::{Result, require};
use games::files;

pub(super) async fn list(arena: SharedArena) -> Reply {
    let work = || {
        let entry = |(name, kind)| json!({ "name": name, "kind": kind });
        let experiments = Vec::from_iter(Found::search().experiments.into_iter().map(entry));
        Ok(Json(json!({ "experiments": experiments })))
    };
    arena.listings.queue(work).await
}

pub(super) async fn describe(arena: SharedArena, Named { name }: Named) -> Reply {
    arena.readings.queue(move || Ok(description(&name, &Experiment::locate(&name)?))).await
}

#[derive(Deserialize)]
pub(super) struct ReportRequest {
    name: String,
}

/// Does what `nim-arena report` does.
pub(super) async fn write(
    arena: SharedArena,
    Posted(ReportRequest { name }): Posted<ReportRequest>,
) -> Reply {
    let work = move || {
        let experiment = Experiment::locate(&name)?;
        let store = experiment.store();
        match read_plan(&experiment)? {
            StoredPlan::Study(plan) => report_study(&plan, &store, &[]).map(drop)?,
            StoredPlan::Tournament(plan) => report_tournament(&plan, &store, store.report()).map(drop)?,
            StoredPlan::Suite(plan) => report_suite(&plan, &store).map(drop)?,
        }
        Ok(description(&name, &experiment))
    };
    arena.readings.queue(work).await
}

enum StoredPlan {
    Study(Box<StudyPlan>),
    Tournament(Box<TournamentPlan>),
    Suite(Box<SuitePlan>),
}

/// The plan, if its results are within the browser's limits and inside the folder.
fn read_plan(experiment: &Experiment) -> Result<StoredPlan> {
    for subfolder in
        SUBFOLDERS.into_iter().chain(["runs", "brains", ".earlier"]).map(|name| experiment.folder.join(name))
    {
        require!(
            !subfolder.is_symlink(),
            "{} is a link, and links are not followed; use `nim-arena report`",
            subfolder.display()
        );
    }
    let store = experiment.store();
    match experiment.kind {
        Kind::Study => {
            let plan = StudyPlan::new(StudySpec::from_file_alone(&store.plan_path())?)?;
            limits::report(plan.run_count(), 0).map(|()| StoredPlan::Study(plan.into()))
        }
        Kind::Suite => Ok(StoredPlan::Suite(SuitePlan::read(&store)?.into())),
        Kind::Tournament => {
            let plan = TournamentPlan::read(&store)?;
            let jobs = plan.jobs().count();
            let games = (jobs - plan.agents.len()) as u64 * plan.games;
            limits::report(jobs, games).map(|()| StoredPlan::Tournament(plan.into()))
        }
    }
}

/// How many of the jobs are done, how many there are, and their checksum.
fn progress<J: Jobs>(plan: &J, jobs: impl Iterator<Item = J::Job>, store: &Store) -> (usize, usize, String) {
    let jobs = Vec::from_iter(jobs);
    let done = jobs.iter().filter(|&&job| store.load(plan, job).is_some()).count();
    (done, jobs.len(), plan.checksum(jobs.into_iter()))
}

/// Each cell of a study with its finished runs, and the names of any brains that they kept.
fn cells(plan: &StudyPlan, name: &str, store: &Store) -> Vec<Value> {
    let (kept, prefix) =
        (KeptFiles::list(&store.folder), if name == "." { String::new() } else { format!("{name}/") });
    let of_run = |run: StudyRun| {
        let mut record = store.load(plan, run)?;
        let (last, converged) =
            (record.history.pop()?, record.converged.filter(|_| plan.cells[run.cell].learner_votes()));
        let brain =
            kept.file_name(&plan.id(run)).map(|file| format!("{prefix}{}/{file}", kept_files::FOLDER));
        // A seed may be too large for a number of JavaScript's.
        Some(
            json!({ "seed": run.seed.to_string(), "accuracy": last.acting_accuracy, "sample": last.acting().sample, "converged": converged,
                "learned_accuracy": plan.cells[run.cell].learner_votes().then_some(last.learned_accuracy), "learned_sample": last.learned_sample, "brain": brain }),
        )
    };
    let of_cell = |cell: usize| {
        let runs = plan.spec.seeds.iter().filter_map(|&seed| of_run(StudyRun { cell, seed }));
        json!({ "name": plan.short_name(cell), "runs": Vec::from_iter(runs) })
    };
    (0..plan.cells.len()).map(of_cell).collect()
}

/// A folder whose plan cannot be read still shows the report that it has.
fn description(name: &str, experiment: &Experiment) -> Json<Value> {
    let store = experiment.store();
    let plan = read_plan(experiment);
    let cells = if let Ok(StoredPlan::Study(plan)) = &plan { cells(plan, name, &store) } else { Vec::new() };
    let counted = plan.map(|plan| match plan {
        StoredPlan::Suite(plan) => progress(&*plan, plan.jobs(), &store),
        StoredPlan::Study(plan) => progress(&*plan, plan.runs(), &store),
        StoredPlan::Tournament(plan) => progress(&*plan, plan.jobs(), &store),
    });
    let read_summary = || {
        experiment.media_type(SUMMARY)?;
        let text = files::read_text(&experiment.folder.join(SUMMARY), limits::SUMMARY_BYTES).ok()?;
        serde_json::from_str::<Value>(&text).ok()
    };
    let summary = read_summary();
    let reported = summary.as_ref().and_then(|summary| {
        let done = summary["runs"].as_u64()?;
        Some(json!({ "done": done, "planned": done.saturating_add(summary["missing"].as_array()?.len() as u64) }))
    });
    let reported_jobs = summary.as_ref().and_then(|summary| summary["jobs_checksum"].as_str());
    let is_of_other_jobs =
        reported_jobs.zip(counted.as_ref().ok()).is_some_and(|(theirs, (.., own))| theirs != own);
    Json(json!({
        "cells": cells,
        "reported_other_work": is_of_other_jobs,
        "name": name,
        "kind": experiment.kind,
        "progress": counted.as_ref().ok().map(|(done, planned, _)| json!({ "done": done, "planned": planned })),
        "problem": counted.err().map(|cause| cause.to_string()),
        "summary": summary.filter(|_| experiment.kind == Kind::Tournament && reported.is_some()),
        "reported": reported,
        "files": experiment.files(),
    }))
}
