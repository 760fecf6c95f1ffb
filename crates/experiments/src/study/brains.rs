//! A study's kept brains, by the names of their runs.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use super::kept_files::KeptFiles;
use super::plan::{StudyPlan, StudyRun};
use crate::folders::STUDY_FOLDER;
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use games::error::{Result, require};
use games::text;

pub(crate) struct KeptBrain {
    pub name: String,
    pub path: PathBuf,
}

pub(crate) fn is_study(folder: &Path) -> bool {
    Store::at(folder, &STUDY_FOLDER).plan_path().is_file()
}

/// The brains of the study in `folder`, cell by cell. With `best_only`, the best of each cell on the study's
/// headline measures, and the earliest seed among equals.
pub(crate) fn kept(folder: &Path, best_only: bool) -> Result<Vec<KeptBrain>> {
    let store = Store::at(folder, &STUDY_FOLDER);
    let (plan, files) = (StudyPlan::read(&store)?, KeptFiles::list(folder));
    let mut brains = Vec::new();
    for number in 0..plan.cells.len() {
        let runs = plan.spec.seeds.iter().map(|&seed| StudyRun { cell: number, seed });
        let mut runs = Vec::from_iter(runs.filter(|&run| files.file_name(&plan.id(run)).is_some()));
        if best_only {
            runs = Vec::from_iter(best(&plan, &store, runs));
        }
        let name = plan.short_name(number);
        brains.extend(runs.into_iter().map(|run| KeptBrain {
            name: format!("{name} seed={}", run.seed),
            path: files.path(&plan.id(run), &name, run.seed),
        }));
    }
    let [plan_file, out] =
        [&store.plan_path(), folder].map(|path| text::shell_word(&path.display().to_string()));
    require!(
        !brains.is_empty(),
        "the study in {} has kept no brains. To train them again and keep them: nim-arena study --config \
         {plan_file} --out {out} --keep-brains",
        folder.display()
    );
    Ok(brains)
}

fn best(plan: &StudyPlan, store: &Store, runs: Vec<StudyRun>) -> Option<StudyRun> {
    let metrics = plan.headline_metrics();
    let with_losses = |run: StudyRun| {
        let record = store.load(plan, run)?;
        // CPU time would pick another seed on another day.
        let losses =
            metrics.iter().filter(|metric| metric.name != "cpu_seconds_to_converge").map(
                |metric| match metric.observe(&plan.cells[run.cell], &record, plan.spec.threshold) {
                    Some(seen) if seen.censored => f64::INFINITY,
                    Some(seen) if metric.contrast.less_is_better() => seen.value,
                    Some(seen) => -seen.value,
                    None => f64::INFINITY,
                },
            );
        // Runs that all missed the threshold differ in how near they came.
        let shortfall = 1.0 - record.history.last()?.learned_accuracy;
        Some((run, Vec::from_iter(losses.chain([shortfall]))))
    };
    let scored = runs.into_iter().filter_map(with_losses);
    scored.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal)).map(|(run, _)| run)
}
