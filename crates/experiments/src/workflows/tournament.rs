//! A tournament, from its agents to its standings.

use std::path::Path;

use crate::folders::TOURNAMENT_FOLDER;
use crate::jobs::execute::JobBatch;
use crate::jobs::store::Plan;
use crate::jobs::store::Store;
use crate::report;
use crate::report::canvas::font_warning;
use crate::report::table::TextTable;
use crate::tournament::collections::names_a_study;
use crate::tournament::entrants::Entrants;
use crate::tournament::lookup;
use crate::tournament::plan::{Players, TournamentPlan};
use crate::tournament::results::{Standing, TournamentResults};
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};
use games::outputs::Outputs;
use games::parallel::Stop;

/// A round robin that rates its agents, as `docs/studies.md` describes.
///
/// ```no_run
/// let mut tournament = nim_arena::Tournament::default();
/// tournament.enter("optimal")?;
/// tournament.enter("runs/default")?;
/// for standing in tournament.run("tournaments/mine")?.standings {
///     println!("{}: {:.0}", standing.agent, standing.elo);
/// }
/// # Ok::<(), nim_arena::Error>(())
/// ```
pub struct Tournament {
    /// The game to play. By default it is that of the first brain, or else misère Nim on `[1,3,5,7]`.
    pub game: Option<Game>,
    /// The games of each pairing, 40 by default. An odd number is rounded up, as each side starts each opening once.
    pub games: u64,
    /// Seeds the openings and the agents.
    pub seed: u64,
    /// If set, the first agent meets each other one, and they do not meet each other.
    pub gauntlet: bool,
    /// The agent whose rating is fixed at 0, by its name in the standings or any name that loads it. With none,
    /// the mean rating is 0.
    pub anchor: Option<String>,
    entrants: Entrants,
    stop: Stop,
}

/// The result of [`Tournament::run`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TournamentReport {
    /// The highest rating first.
    pub standings: Vec<Standing>,
    /// The pairings and scorings that failed, each with its error.
    pub missing: Vec<String>,
    /// Warnings about agents that were trained on another game, and so may play this one badly.
    pub warnings: Vec<String>,
}

impl Default for Tournament {
    fn default() -> Self {
        Self {
            game: None,
            games: 40,
            seed: 1,
            gauntlet: false,
            anchor: None,
            entrants: Entrants::default(),
            stop: Stop::default(),
        }
    }
}

impl Tournament {
    /// Enters an agent by its name, as for `load_agent`, or every brain in a folder, which may be a study's
    /// or that of a run's snapshots.
    pub fn enter(&mut self, name: &str) -> Result<()> {
        self.entrants.add_named(name, false)
    }

    /// Enters the best brain that a study kept in each of its cells. The folder may have a prefix such as `q:`.
    pub fn enter_best(&mut self, study: &str) -> Result<()> {
        require!(names_a_study(study), "{study} is not a study; give the folder that `study` wrote to");
        self.entrants.add_named(study, true)
    }

    /// Enters an agent of your own. Its games are played again on every run, since its code may have changed.
    pub fn enter_agent(&mut self, name: &str, agent: Box<dyn Agent>) -> Result<()> {
        self.entrants.add_custom(name, agent)
    }

    /// Plays the games that `folder` lacks and writes the report there, as `nim-arena tournament` does.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<TournamentReport> {
        let ((plan, agents), store) = (self.plan()?, Store::at(folder.as_ref(), &TOURNAMENT_FOLDER));
        let replaced = plan.prepare(&store)?;
        plan.execute(&agents, &store, &JobBatch::whole(&self.stop))?;
        let (TournamentResults { standings, missing, .. }, ..) =
            report_tournament(&plan, &store, store.report())?;
        let missing = missing.iter().map(ToString::to_string).collect();
        Ok(TournamentReport {
            standings,
            missing,
            warnings: self.warnings().into_iter().chain(replaced).collect(),
        })
    }

    /// A function for any thread that makes [`Tournament::run`] end soon. Finished pairings are kept.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        let stop = self.stop.clone();
        move || stop.raise()
    }

    /// The game that will be played.
    pub fn chosen_game(&self) -> Game {
        self.game.as_ref().or(self.entrants.home()).cloned().unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        let names = self.entrants.entrants.iter().map(|entrant| entrant.name.as_str());
        self.entrants.warnings(&self.chosen_game()).into_iter().chain(font_warning(names)).collect()
    }

    /// The plan, checked against the limits, with its agents loaded.
    #[doc(hidden)]
    pub fn plan(&self) -> Result<(TournamentPlan, Players)> {
        let agents = &self.entrants.entrants;
        let anchor = self.anchor.as_ref().map(|name| lookup::find(agents, name)).transpose();
        let anchor = anchor.map_err(|cause| cause.within("the anchor must be one of the agents"))?;
        let plan = TournamentPlan {
            format_version: crate::tournament::plan::FORMAT_VERSION,
            game: self.chosen_game(),
            agents: agents.clone(),
            games: self.games.saturating_add(self.games % 2),
            seed: self.seed,
            gauntlet: self.gauntlet,
            anchor: anchor.map(|anchor| agents[anchor].name.clone()),
        };
        plan.check()?;
        plan.check_size()?;
        let agents = self.entrants.agents(&plan.game)?;
        plan.check_scorable()?;
        Ok((plan, agents.into_iter().map(Ok).collect()))
    }

    /// The plan for a cluster's tasks, which says where each agent is.
    #[doc(hidden)]
    pub fn located_plan(&self) -> Result<TournamentPlan> {
        Ok(TournamentPlan { agents: self.entrants.located()?, ..self.plan()?.0 })
    }
}

/// Gathers the finished games and writes the report. Returns the results, their summary and their tables.
pub fn report_tournament(
    plan: &TournamentPlan,
    store: &Store,
    outputs: Outputs,
) -> Result<(TournamentResults, serde_json::Value, Vec<TextTable>)> {
    let results = TournamentResults::gather(plan, store);
    let (summary, tables) = report::tournament::write(plan, &results, &outputs)?;
    outputs.commit().map(|_| (results, summary, tables))
}
