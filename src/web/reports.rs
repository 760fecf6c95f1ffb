//! Listing studies and tournaments, saying how far each has come, and writing its report.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::arena::SharedArena;
use super::experiment::{Experiment, Kind, SUBFOLDERS, SUMMARY};
use super::limits;
use super::reply::{Named, Posted, Reply};
use super::search::Found;
use crate::error::{Result, require};
use crate::experiments::jobs::store::{Jobs, Store};
use crate::experiments::study::plan::StudyPlan;
use crate::experiments::study::spec::StudySpec;
use crate::experiments::tournament::plan::TournamentPlan;
use crate::files;
use crate::workflows::study::report_study;
use crate::workflows::tournament::report_tournament;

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
        }
        Ok(description(&name, &experiment))
    };
    arena.readings.queue(work).await
}

enum StoredPlan {
    Study(Box<StudyPlan>),
    Tournament(Box<TournamentPlan>),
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
        Kind::Tournament => {
            let plan = TournamentPlan::read(&store)?;
            let jobs = plan.jobs().count();
            let games = (jobs - plan.agents.len()) as u64 * plan.games;
            limits::report(jobs, games).map(|()| StoredPlan::Tournament(plan.into()))
        }
    }
}

/// How many of the jobs are done, and how many there are.
fn progress<J: Jobs>(plan: &J, jobs: impl Iterator<Item = J::Job>, store: &Store) -> [usize; 2] {
    jobs.fold([0, 0], |[done, all], job| [done + usize::from(store.load(plan, job).is_some()), all + 1])
}

/// A folder whose plan cannot be read still shows the report that it has.
fn description(name: &str, experiment: &Experiment) -> Json<Value> {
    let store = experiment.store();
    let counted = read_plan(experiment).map(|plan| match plan {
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
    Json(json!({
        "name": name,
        "kind": experiment.kind,
        "progress": counted.as_ref().ok().map(|[done, planned]| json!({ "done": done, "planned": planned })),
        "problem": counted.err().map(|cause| cause.to_string()),
        "summary": summary.filter(|_| experiment.kind == Kind::Tournament && reported.is_some()),
        "reported": reported,
        "files": experiment.files(),
    }))
}
