//! One run of a study, to be trained again by itself.

use std::path::{Path, PathBuf};

use crate::folders::STUDY_FOLDER;
use crate::jobs::store::Plan;
use crate::jobs::store::Store;
use crate::study::plan::StudyPlan;
use agents::config::Config;
use arena::brain::{Brain, Measurement};
use games::error::Result;
use games::text;

pub struct RunOfStudy {
    pub config: Config,
    /// A folder's name that says which run it is.
    pub name: PathBuf,
    /// What the study measured of it, if the run had finished.
    recorded: Option<Vec<Measurement>>,
}

impl RunOfStudy {
    pub fn find(study_folder: &Path, typed: &str) -> Result<Self> {
        let store = Store::at(study_folder, &STUDY_FOLDER);
        let plan = StudyPlan::read(&store)?;
        let run = plan.find_run(typed)?;
        if plan.cells[run.cell].is_custom {
            plan.starter(&plan.cells[run.cell])?;
        }
        let study = study_folder.canonicalize().unwrap_or_default();
        let words =
            format!("{} {}", study.file_name().unwrap_or_default().display(), plan.short_name(run.cell));
        Ok(Self {
            config: plan.config(run),
            name: format!("{}-seed-{}", text::slug(&words), run.seed).into(),
            recorded: store.load(&plan, run).map(|record| record.history),
        })
    }

    /// A warning if `rebuilt` was trained with the run's own settings, and yet measures differently.
    pub fn disagreement(&self, rebuilt: &Brain) -> Option<String> {
        let is_unchanged = rebuilt.config.differences(&self.config.clone().resolved()).is_empty();
        let scores = |row: &Measurement| (row.episodes, row.learned_accuracy, row.acting_accuracy, row.moves);
        let differs = !self.recorded.as_ref()?.iter().map(scores).eq(rebuilt.history.iter().map(scores));
        (is_unchanged && differs).then(|| {
            "this run's measurements differ from those that the study recorded; please report its config"
                .to_owned()
        })
    }
}
