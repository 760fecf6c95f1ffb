//! A comparison of runs, from their folders to its own.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::run_folder::RunFolder;
use crate::folders::EXPERIMENT_FOLDERS;
use crate::report::canvas::Picture;
use crate::report::compare::{charts, save_curves};
use crate::report::compared_runs::{ComparedRun, RunComparison, short_names};
use arena::brain::{self, read_history};
use arena::training::costs::Costs;
use games::error::{Result, require};
use games::files;
use games::outputs::Outputs;
use games::problem::Fix;

const MAX_RUNS: usize = 100;
const RECORD: &str = "comparison.json";
const DEFAULT_PARENT: &str = "comparisons";

/// Sets up to 100 runs side by side. Each is a run's folder or a brain's file. Nothing is written.
///
/// ```no_run
/// let comparison = nim_arena::compare(&["runs/default", "runs/guided"])?;
/// for (key, values) in &comparison.differences {
///     println!("{key}: {} and {}", values[0], values[1]);
/// }
/// comparison.save("comparisons/mine")?;
/// # Ok::<(), nim_arena::Error>(())
/// ```
pub fn compare(runs: &[impl AsRef<Path>]) -> Result<RunComparison> {
    require!(
        (1..=MAX_RUNS).contains(&runs.len()),
        "a comparison takes 1 to {MAX_RUNS} runs, not {}",
        runs.len()
    );
    let paths = Vec::from_iter(runs.iter().map(|run| run.as_ref().to_owned()));
    let runs = short_names(&paths).into_iter().zip(&paths).map(|(name, path)| read_run(name, path));
    runs.collect::<Result<_>>().map(RunComparison::of)
}

fn read_run(name: String, path: &Path) -> Result<ComparedRun> {
    let file = brain::file_of(path);
    require!(
        file.exists() || !holds_experiment(path),
        "{} holds a study, a tournament or an evolution, and no brain; give runs or brains. \
         A study's report.html compares its own runs",
        path.display()
    );
    let (header, history) = read_history(path)?;
    let costs = match file.ends_with(brain::FILE_NAME) {
        true => RunFolder(files::folder_of(&file).to_owned()).stored_costs(),
        false => Costs::default(),
    };
    Ok(ComparedRun::new(name, path, header, history, &costs))
}

fn holds_experiment(folder: &Path) -> bool {
    EXPERIMENT_FOLDERS.iter().any(|format| folder.join(format.plan).exists())
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    comparison: &'a RunComparison,
    /// The plots, without their extensions.
    plots: &'a [&'a str],
}

/// What the comparison that a folder holds says of itself.
#[derive(Deserialize)]
struct Earlier {
    runs: Vec<EarlierRun>,
}

#[derive(Deserialize)]
struct EarlierRun {
    path: String,
}

impl Earlier {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_str(&files::read_text(&folder.join(RECORD), 1 << 30).ok()?).ok()
    }
}

impl RunComparison {
    /// Writes the overlaid curves, `curves.csv` and `comparison.json` into `folder`, and returns their paths.
    /// It replaces an earlier comparison there, and refuses to replace any other file.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (folder, charts) = (folder.as_ref(), charts(self));
        let plots = Vec::from_iter(charts.iter().map(|(name, _)| name.as_str()));
        require!(
            !holds_experiment(folder),
            fixes: [Fix::AnotherOutput],
        "{} holds a study, a tournament or an evolution",
            folder.display()
        );
        let outputs = Outputs::new(folder, "comparison").trusting_unrecorded(Earlier::read(folder).is_some());
        outputs.add_json(RECORD, &Record { comparison: self, plots: &plots })?;
        save_curves(self, &outputs)?;
        charts.par_iter().try_for_each(|(name, chart)| chart.save_all(&outputs, name))?;
        outputs.commit().map(|mut written| {
            written.sort();
            written
        })
    }

    /// A folder named after the runs, which is new or holds an earlier comparison of the same runs.
    #[doc(hidden)]
    pub fn default_folder(&self) -> PathBuf {
        let word = |run: &ComparedRun| {
            let letters = run.name.trim_end_matches(".zip").chars().take(40);
            String::from_iter(letters.map(|letter| if letter.is_alphanumeric() { letter } else { '-' }))
        };
        let name = match &self.runs[..] {
            [first, second] => format!("{}-vs-{}", word(first), word(second)),
            runs => format!("{}-and-{}-more", word(&runs[0]), runs.len() - 1),
        };
        let is_free = |folder: &PathBuf| {
            let brain = |path: &str| brain::file_of(Path::new(path)).canonicalize().ok();
            let is_same = |earlier: Earlier| {
                earlier
                    .runs
                    .iter()
                    .map(|run| brain(&run.path))
                    .eq(self.runs.iter().map(|run| brain(&run.path)))
            };
            folder.symlink_metadata().is_err() || Earlier::read(folder).is_some_and(is_same)
        };
        let names = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name}-{copy}")));
        names.map(|name| Path::new(DEFAULT_PARENT).join(name)).find(is_free).expect("the names never run out")
    }
}
