//! `nim-arena tournament`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::jobs::{self, describe_missing};
use super::options::GameFlags;
use super::output::{Output, warn};
use arena::roster::agent_help;
use experiments::folders::TOURNAMENT_FOLDER;
use experiments::jobs::execute::Shard;
use experiments::jobs::store::Plan;
use experiments::jobs::store::Store;
use experiments::tournament::collections::names_a_study;
use experiments::tournament::plan::TournamentPlan;
use experiments::workflows::tournament::{Tournament, report_tournament};
use games::error::{Result, require};
use games::parallel::Stop;
use games::text;

/// What `tournament` and `slurm tournament` share.
#[derive(Args)]
pub(super) struct TournamentFlags {
    #[arg(required = true, value_name = "AGENT")]
    #[arg(help = format!("{}; or a folder, for every brain in it, such as a study's or RUN/snapshots", agent_help()))]
    agents: Vec<String>,
    /// Fix this agent's rating at 0, and give the others' relative to it [default: the mean rating is 0]
    #[arg(long, value_name = "AGENT")]
    anchor: Option<String>,
    /// Of a study's brains, play only the best of each cell
    #[arg(long)]
    best: bool,
    /// Games for each pairing; an odd number is rounded up, as each agent moves first once in each opening
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Play the first agent against each of the others instead of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// The folder for its games and report; finished pairings there are reused
    #[arg(long, value_name = "DIR", default_value = "tournaments/default")]
    out: PathBuf,
    /// Seeds the openings and the agents
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

impl TournamentFlags {
    pub fn tournament(&self) -> Result<Tournament> {
        require!(
            !self.best || self.agents.iter().any(|name| names_a_study(name)),
            "--best chooses among a study's brains, and no agent is a study's folder; name one, or leave it out"
        );
        let mut tournament = Tournament::default();
        for name in &self.agents {
            if self.best && names_a_study(name) {
                tournament.enter_best(name)?
            } else {
                tournament.enter(name)?
            }
        }
        tournament.game = Some(self.game.over(&tournament.chosen_game())?);
        (tournament.games, tournament.seed, tournament.gauntlet) =
            (self.games.into(), self.seed, self.gauntlet);
        tournament.anchor.clone_from(&self.anchor);
        Ok(tournament)
    }

    pub fn store(&self) -> Store {
        Store::at(&self.out, &TOURNAMENT_FOLDER)
    }
}

#[derive(Args)]
pub(super) struct TournamentCommand {
    /// Do only part I of N, counting from 0, and leave the report to `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play the plan that `slurm tournament` wrote, as its tasks do
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["agents", "anchor", "best", "games", "gauntlet", "seed", "piles", "play", "rules"])]
    plan: Option<PathBuf>,
    #[command(flatten)]
    flags: TournamentFlags,
}

impl TournamentCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let (plan, agents) = if let Some(path) = &self.plan {
            let plan = TournamentPlan::from_file(path)?;
            let players = plan.load_players(self.shard.unwrap_or(Shard::WHOLE))?;
            (plan, players)
        } else {
            let tournament = self.flags.tournament()?;
            tournament.plan().inspect(|_| warn(tournament.warnings()))?
        };
        let store = self.flags.store();
        warn(plan.prepare(&store)?);
        jobs::run("pairings and evaluations", self.shard, stop, |batch| {
            plan.execute(&agents, &store, batch)
        })?;
        let failed = match self.shard {
            Some(shard) => jobs::finish_shard(
                shard.pick(plan.jobs()).len(),
                &plan.missing(&store, shard),
                &store,
                output,
            )?,
            None => write_report(&plan, &store, output)?,
        };
        jobs::verdict(failed, stop)
    }
}

/// Returns how many jobs are missing.
pub(super) fn write_report(plan: &TournamentPlan, store: &Store, output: &Output) -> Result<usize> {
    let (results, mut summary, tables) = report_tournament(plan, store, store.report())?;
    summary["folder"] = json!(store.folder.display().to_string());
    output.finish(&summary, || {
        format!(
            "{}\n\n{}Each game starts from a random opening, so the scores differ from those of `battle`, which starts from the board.\n\
             The tables, the plot and the games are in {}. To watch two agents' games:\n  \
             nim-arena battle {} --watch --replay {}",
            text::join(tables.iter().map(|table| table.plain()), "\n\n"),
            describe_missing(&results.missing),
            store.folder.display(),
            // The first and the last meet in a gauntlet too.
            text::join(
                [0, plan.agents.len() - 1].map(|agent| text::shell_word(&plan.agents[agent].name)),
                " "
            ),
            text::shell_word(&store.folder.display().to_string())
        )
    })?;
    Ok(results.missing.len())
}
