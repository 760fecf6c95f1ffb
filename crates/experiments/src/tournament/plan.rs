//! A tournament's jobs, and what each of them stores.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::entrants::{Entrant, MAX_AGENTS};
use crate::folders::TOURNAMENT_FOLDER;
use crate::jobs::execute::{self, JobBatch, Shard};
use crate::jobs::store::Plan;
use crate::jobs::store::{Jobs, Store};
use arena::duel::{self, GameRecord};
use arena::score::accuracy::{Coverage, EvalOptions};
use arena::score::evaluation::{evaluate, evaluate_until};
use games::Catalog;
use games::Game;
use games::agent::Agent;
use games::agent::random::Random;
use games::error::{Error, Result, bad_input, require};
use games::parallel::Stop;
use games::{files, text};
use solver::Oracle;

pub(crate) const FORMAT_VERSION: u64 = 1;
const MAX_GAMES_A_PAIRING: u64 = 100_000;
const MAX_GAMES: u64 = 100_000_000;
/// A pairing keeps every move until it is stored, at 24 bytes each.
const MAX_MOVES_A_PAIRING: u64 = 20_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TournamentPlan {
    pub format_version: u64,
    #[serde(serialize_with = "Game::serialize_settings")]
    pub game: Game,
    pub agents: Vec<Entrant>,
    /// The games for each pairing.
    pub games: u64,
    pub seed: u64,
    /// The first agent meets each other one, and they do not meet each other.
    pub gauntlet: bool,
    /// The name of the agent that is rated 0. It is no part of any job.
    pub anchor: Option<String>,
}

/// Each entrant's agent, or the error that its jobs end with.
pub(crate) type Players = Vec<Result<Box<dyn Agent>>>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Job {
    Scoring(usize),
    /// In the order of their identities, so that the order of the agents changes no game.
    Pairing([usize; 2]),
}

impl Job {
    fn agents(&self) -> &[usize] {
        match self {
            Self::Scoring(agent) => std::slice::from_ref(agent),
            Self::Pairing(agents) => agents,
        }
    }
}

/// A job as a report names it.
#[derive(Serialize)]
pub struct JobName {
    id: String,
    /// The one that is scored, or the two that meet.
    agents: Vec<String>,
    /// Why it failed, if it did.
    error: Option<String>,
}

impl fmt::Display for JobName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.agents.len() == 1 { "the accuracy of " } else { "" };
        write!(out, "{kind}{}", self.agents.join(" against "))?;
        self.error.iter().try_for_each(|error| write!(out, " failed: {error}"))
    }
}

#[derive(Serialize, Deserialize)]
pub struct TournamentRecord {
    format_version: u64,
    id: String,
    #[serde(flatten)]
    pub outcome: JobOutcome,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobOutcome {
    #[serde(rename = "marking")]
    Scoring { accuracy: f64, exact: bool },
    /// `chances` counts the games in which each side was to move in a won position, and `converted` those of them that it won.
    Pairing { chances: [u64; 2], converted: [u64; 2], games: Vec<GameRecord> },
}

impl Jobs for TournamentPlan {
    type Job = Job;
    type Record = TournamentRecord;

    fn id(&self, job: Job) -> String {
        let (game, seed, identity) = (
            format!("{}{}", self.game.settings(), self.game.rules_checksum().unwrap_or("")),
            self.seed,
            |agent: usize| &self.agents[agent].identity,
        );
        match job {
            Job::Scoring(agent) => {
                format!("marks-{}", files::checksum(&format!("{game} {seed} {:?}", identity(agent))))
            }
            Job::Pairing(agents) => {
                format!(
                    "games-{}",
                    files::checksum(&format!("{game} {seed} {} {:?}", self.games, agents.map(identity)))
                )
            }
        }
    }

    fn is_reusable(&self, job: Job) -> bool {
        job.agents().iter().all(|&agent| !self.agents[agent].is_custom())
    }

    /// An agent of the user's may have state, so its jobs are done in a fixed order.
    fn runs_alone(&self, job: Job) -> bool {
        !self.is_reusable(job)
    }

    fn is_whole(&self, job: Job, record: &TournamentRecord) -> bool {
        let fits = match (job, &record.outcome) {
            (Job::Scoring(_), JobOutcome::Scoring { accuracy, .. }) => (0.0..=1.0).contains(accuracy),
            (Job::Pairing(_), JobOutcome::Pairing { chances, converted, games }) => {
                let is_whole = |game: &GameRecord| {
                    // The winner follows from the number of moves, so a lost move shows half of the time.
                    let starter_wins = self.game.play().result_for(0, game.moves.len() as u64) > 0;
                    game.starter.max(game.winner) < 2
                        && !game.moves.is_empty()
                        && starter_wins == (game.winner == game.starter)
                };
                games.len() as u64 == self.games
                    && games.iter().all(is_whole)
                    && (0..2).all(|side| converted[side] <= chances[side] && chances[side] <= self.games)
            }
            _ => false,
        };
        record.format_version == FORMAT_VERSION && record.id == self.id(job) && fits
    }
}

impl TournamentPlan {
    pub fn check(&self) -> Result<()> {
        require!(
            self.format_version <= FORMAT_VERSION,
            "this tournament has format version {}; upgrade nim-arena to read it",
            self.format_version
        );
        let agents = self.agents.len();
        require!(
            (2..=MAX_AGENTS).contains(&agents),
            "a tournament takes 2 to {MAX_AGENTS} agents, not {agents}"
        );
        require!(
            (1..=MAX_GAMES_A_PAIRING).contains(&self.games)
                && self.pairings().count() as u64 * self.games <= MAX_GAMES,
            "a pairing takes up to {} games, and a tournament {}; use fewer games, or --gauntlet",
            text::count(MAX_GAMES_A_PAIRING),
            text::count(MAX_GAMES)
        );
        require!(
            self.anchor.is_none() || self.anchor_number().is_some(),
            "the tournament's anchor is not one of its agents; run it again with --anchor"
        );
        self.game.check_playable()
    }

    pub fn anchor_number(&self) -> Option<usize> {
        self.agents.iter().position(|agent| Some(&agent.name) == self.anchor.as_ref())
    }

    /// Refuses a board on which nobody can be scored.
    pub fn check_scorable(&self) -> Result<()> {
        let options =
            EvalOptions { coverage: Coverage::Sample(1), small_positions: false, ..EvalOptions::default() };
        evaluate(&Random, &self.game, &options).map(drop)
    }

    /// Refuses a tournament whose games would not fit in memory, going by the length of a random one.
    pub fn check_size(&self) -> Result<()> {
        let (start, stop) = (self.game.start(), Stop::default());
        let longest = self.game.rules().level(&start) + start.piles().len() as u128;
        if longest * u128::from(self.games) <= MAX_MOVES_A_PAIRING.into() {
            return Ok(());
        }
        duel::play([&Random, &Random], &self.game, 1, self.seed, &stop).try_for_each(|record| {
            let moves = record?.size();
            self.check_moves(moves * self.games, moves)
        })
    }

    fn check_moves(&self, moves: u64, moves_a_game: u64) -> Result<()> {
        require!(
            moves <= MAX_MOVES_A_PAIRING,
            "a game of {} takes about {} moves, and a pairing records at most {} moves. Use --games {} or \
             fewer, or smaller piles; `battle` records none",
            self.game,
            text::count(moves_a_game),
            text::count(MAX_MOVES_A_PAIRING),
            (MAX_MOVES_A_PAIRING / moves_a_game / 2 * 2).max(2)
        );
        Ok(())
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let stored = files::read_text(path, 16 << 20)?;
        let unreadable = |cause: &dyn fmt::Display| {
            bad_input!(
                "{}: {cause}; run the tournament again, which writes it anew and keeps the finished games",
                path.display()
            )
        };
        let mut tree: serde_json::Value =
            serde_json::from_str(&stored).map_err(|cause| unreadable(&cause))?;
        // The game may be a user's, which only the copy beside the plan can read.
        let game = tree.get_mut("game").map(|game| std::mem::replace(game, Game::default().settings()));
        let game = serde_json::from_value(game.unwrap_or_default()).map_err(|cause| unreadable(&cause))?;
        let game =
            Catalog::closed().load_beside(path, &stored)?.game(game).map_err(|cause| unreadable(&cause))?;
        let plan = Self { game, ..serde_json::from_value(tree).map_err(|cause| unreadable(&cause))? };
        plan.check().map(|()| plan)
    }

    /// Loads the agents of a plan that was written for a cluster. A task has few of the pairings, so it loads only
    /// the agents in `shard`.
    pub fn load_players(&self, shard: Shard) -> Result<Players> {
        require!(
            self.agents.iter().all(|agent| agent.source.is_some()),
            "this plan does not say where its agents are; give one that `slurm tournament` wrote, or name the agents"
        );
        let jobs = shard.pick(self.jobs());
        let needed: HashSet<_> = jobs.iter().flat_map(Job::agents).collect();
        let load = |(number, agent): (usize, &Entrant)| match needed.contains(&number) {
            true => agent.load(&self.game),
            false => Err(Error::Failed(format!("{} is not in this shard", agent.name))),
        };
        Ok(self.agents.iter().enumerate().map(load).collect())
    }

    /// Claims the folder for this tournament, and runs the jobs that have no result there.
    pub fn execute(&self, players: &Players, store: &Store, batch: &JobBatch) -> Result<()> {
        let oracle = Oracle::new(&self.game)?;
        self.claim(store)?;
        execute::execute(self, self.jobs(), |job| self.work(job, players, &oracle, batch.stop), store, batch)
    }

    /// The jobs of `shard` that have no result.
    pub fn missing(&self, store: &Store, shard: Shard) -> Vec<JobName> {
        let unfinished = shard.pick(self.jobs()).into_iter().filter(|&job| store.load(self, job).is_none());
        unfinished.map(|job| self.name(job, store)).collect()
    }

    pub fn pairing(&self, mut agents: [usize; 2]) -> Job {
        agents.sort_by_key(|&agent| &self.agents[agent].identity);
        Job::Pairing(agents)
    }

    fn pairings(&self) -> impl Iterator<Item = Job> {
        let (all, hosts) = (self.agents.len(), if self.gauntlet { 1 } else { self.agents.len() });
        (0..hosts).flat_map(move |host| (host + 1..all).map(move |guest| self.pairing([host, guest])))
    }

    pub fn name(&self, job: Job, store: &Store) -> JobName {
        let numbers = job.agents();
        let (id, agents) =
            (self.id(job), numbers.iter().map(|&agent| self.agents[agent].name.clone()).collect());
        JobName { error: store.failure(&id), id, agents }
    }

    fn work(&self, job: Job, players: &Players, oracle: &Oracle, stop: &Stop) -> Result<TournamentRecord> {
        let player = |agent: usize| players[agent].as_deref().map_err(Error::clone);
        let outcome = match job {
            Job::Scoring(agent) => {
                let options = EvalOptions {
                    seed: self.seed,
                    mistakes: 0,
                    small_positions: false,
                    ..EvalOptions::default()
                };
                let scores = evaluate_until(player(agent)?, &self.game, &options, stop)?;
                JobOutcome::Scoring { accuracy: scores.accuracy, exact: scores.exact }
            }
            Job::Pairing(pair) => {
                // Each pairing has its own openings, so that the ratings rest on independent games.
                let names = files::checksum(&format!(
                    "{} {:?}",
                    self.seed,
                    pair.map(|agent| &self.agents[agent].identity)
                ));
                let seed = u64::from_str_radix(&names[..16], 16).expect("a checksum is hexadecimal");
                let (mut games, mut moves) = (Vec::new(), 0);
                for record in
                    duel::play([player(pair[0])?, player(pair[1])?], &self.game, self.games, seed, stop)
                {
                    let mut record = record?;
                    moves += record.size();
                    self.check_moves(moves, moves / (games.len() as u64 + 1))?;
                    record.moves.shrink_to_fit();
                    games.push(record);
                }
                self.count_conversions(games, oracle)?
            }
        };
        Ok(TournamentRecord { format_version: FORMAT_VERSION, id: self.id(job), outcome })
    }

    fn count_conversions(&self, games: Vec<GameRecord>, oracle: &Oracle) -> Result<JobOutcome> {
        let (mut chances, mut converted) = ([0; 2], [0; 2]);
        for record in &games {
            let board = record.board(&self.game)?;
            let (mut position, mut had_win) = (board.start(), [false; 2]);
            for (ply, placed) in record.replay(&board).enumerate() {
                had_win[(record.starter + ply) % 2] |= oracle.mover_wins(&position);
                position = board.rules().position_of(&placed?.result);
            }
            for side in (0..2).filter(|&side| had_win[side]) {
                chances[side] += 1;
                converted[side] += u64::from(record.winner == side);
            }
        }
        Ok(JobOutcome::Pairing { chances, converted, games })
    }
}

impl Plan for TournamentPlan {
    fn jobs(&self) -> impl Iterator<Item = Job> {
        (0..self.agents.len()).map(Job::Scoring).chain(self.pairings())
    }

    fn to_stored(&self) -> String {
        serde_json::to_string_pretty(self).expect("a plan is plain data")
    }

    fn read(store: &Store) -> Result<Self> {
        let path = store.plan_path();
        require!(
            path.exists(),
            "{} has no {}; give the folder that `tournament` wrote to",
            store.folder.display(),
            TOURNAMENT_FOLDER.plan
        );
        Self::from_file(&path)
    }

    fn games(&self) -> Vec<Game> {
        vec![self.game.clone()]
    }

    fn check_report(&self, store: &Store) -> Result<()> {
        crate::workflows::tournament::report_tournament(self, store, store.report().dry_run()).map(drop)
    }
}
