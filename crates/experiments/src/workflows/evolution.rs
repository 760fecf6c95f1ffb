//! An evolution, from its file to its champion.

use std::path::Path;

use serde::Serialize;

use super::run_folder;
use crate::evolve::population::Accuracies;
use crate::evolve::population::Evolution;
use crate::evolve::spec::{EvolutionSpec, Strategy};
use crate::folders::EVOLUTION_FOLDER;
use crate::jobs::store::Store;
use crate::report;
use agents::config::sweep::Overrides;
use arena::training::sources;
use arena::training::warnings::warnings_at_end;
use arena::{brain, build_info};
use games::Game;
use games::error::Result;
use games::parallel::Stop;

/// The contents of `summary.json`. The accuracies and settings are the champion's.
#[derive(Serialize)]
pub struct EvolutionReport {
    format_version: u64,
    version: &'static str,
    commit: Option<&'static str>,
    pub game: Game,
    seed: u64,
    strategy: Strategy,
    population: usize,
    pub generations: usize,
    brain: String,
    pub settings: Overrides,
    #[serde(flatten)]
    pub accuracies: Accuracies,
    cpu_seconds: f64,
    pub warnings: Vec<String>,
}

/// Plays the generations that `folder` lacks, and saves the champion and the plots there. `watch` sees the
/// evolution before the first generation and after each.
pub fn run_evolution(
    mut spec: EvolutionSpec,
    folder: &Path,
    replace: bool,
    stop: &Stop,
    mut watch: impl FnMut(&Evolution) -> Result<()>,
) -> Result<EvolutionReport> {
    spec.base = sources::with_game_of_source(spec.base)?;
    sources::pin(&mut spec.base)?;
    let store = Store::at(folder, &EVOLUTION_FOLDER);
    let dry_run = store.report().backing_up(replace).dry_run();
    report::evolution::write(&spec, &[], &dry_run)?;
    if !store.plan_path().exists() {
        dry_run.check([run_folder::CONFIG, run_folder::SUMMARY])?;
        dry_run.commit()?;
    }
    let mut evolution = Evolution::open(&spec, &store, replace)?;
    watch(&evolution)?;
    for _ in 0..spec.generations {
        evolution.step(stop)?;
        watch(&evolution)?;
    }
    let (champion, brain) = evolution.champion(stop)?;
    let outputs = store.report().backing_up(replace);
    brain.add_to(&outputs, brain::FILE_NAME)?;
    outputs.add(run_folder::CONFIG, || Ok(run_folder::config_text(brain.config())))?;
    report::evolution::write(&spec, &evolution.generations, &outputs)?;
    let summary = EvolutionReport {
        format_version: crate::evolve::spec::FORMAT_VERSION,
        version: build_info::VERSION,
        commit: build_info::COMMIT,
        game: spec.base.game.clone(),
        seed: spec.seed,
        strategy: spec.strategy,
        population: spec.population,
        generations: spec.generations,
        brain: folder.join(brain::FILE_NAME).display().to_string(),
        settings: spec.settings(&champion.member.places),
        accuracies: champion.accuracies,
        cpu_seconds: evolution.generations.iter().map(|generation| generation.cpu_seconds).sum(),
        warnings: [evolution.warnings()?, warnings_at_end(&brain)].concat(),
    };
    outputs.add_json(run_folder::SUMMARY, &summary)?;
    outputs.commit().map(|_| summary)
}
