//! From stored pairings to standings.

use rayon::prelude::*;
use serde::Serialize;

use super::plan::{Job, JobName, JobOutcome, TournamentPlan};
use crate::jobs::store::Plan;
use crate::jobs::store::Store;
use arena::ratings::{Meeting, rate};

/// How one agent did in a tournament.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub agent: String,
    /// Its Bradley-Terry rating on the Elo scale. The anchor's is 0 or, with no anchor, the mean of all. It is NaN
    /// for an agent that finished no game.
    pub elo: f64,
    /// The 95% interval of that rating, as a difference from the anchor or the mean.
    pub interval: [f64; 2],
    /// The share of the winning positions in which its move wins. None if that job is missing.
    pub accuracy: Option<f64>,
    /// Whether the accuracy is over all the winning positions, and not a sample.
    pub exact: Option<bool>,
    /// The games that it played.
    pub games: u64,
    /// The games that it won.
    pub wins: u64,
    /// Of the games in which it was to move in a won position, the share that it won.
    pub converted: Option<f64>,
    /// The episodes that it had played, if it is a snapshot of a run.
    pub episodes: Option<u64>,
}

impl Standing {
    pub(crate) fn is_rated(&self) -> bool {
        !self.elo.is_nan()
    }
}

#[derive(Serialize)]
pub struct TournamentResults {
    /// The highest rating first.
    pub standings: Vec<Standing>,
    /// In that order: the games that each row's agent won against each column's, if they met.
    pub cross_table: Vec<Vec<Option<u64>>>,
    /// The jobs that have no result.
    pub missing: Vec<JobName>,
}

/// A record without its moves, because the moves of all the pairings may not fit in memory.
enum Brief {
    Scoring(usize, f64, bool),
    Pairing(Meeting, [u64; 2], [u64; 2]),
    Missing(JobName),
}

fn brief(plan: &TournamentPlan, store: &Store, job: Job) -> Brief {
    match (job, store.load(plan, job).map(|record| record.outcome)) {
        (Job::Scoring(agent), Some(JobOutcome::Scoring { accuracy, exact })) => {
            Brief::Scoring(agent, accuracy, exact)
        }
        (Job::Pairing(agents), Some(JobOutcome::Pairing { chances, converted, games })) => {
            let wins = [0, 1].map(|side| games.iter().filter(|game| game.winner == side).count() as u64);
            Brief::Pairing(Meeting { agents, wins }, chances, converted)
        }
        _ => Brief::Missing(plan.name(job, store)),
    }
}

impl TournamentResults {
    pub fn gather(plan: &TournamentPlan, store: &Store) -> Self {
        let (count, jobs) = (plan.agents.len(), Vec::from_iter(plan.jobs()));
        let (mut scores, mut wins) = (vec![None; count], vec![vec![None; count]; count]);
        let (mut meetings, mut conversions, mut missing) = (Vec::new(), vec![[0, 0]; count], Vec::new());
        for brief in jobs.into_par_iter().map(|job| brief(plan, store, job)).collect::<Vec<_>>() {
            match brief {
                Brief::Scoring(agent, accuracy, exact) => scores[agent] = Some((accuracy, exact)),
                Brief::Missing(job) => missing.push(job),
                Brief::Pairing(meeting, chances, converted) => {
                    for (side, agent) in meeting.agents.into_iter().enumerate() {
                        wins[agent][meeting.agents[1 - side]] = Some(meeting.wins[side]);
                        conversions[agent] =
                            [conversions[agent][0] + converted[side], conversions[agent][1] + chances[side]];
                    }
                    meetings.push(meeting);
                }
            }
        }
        let ratings = rate(count, &meetings, plan.anchor_number());
        let mut order = Vec::from_iter(0..count);
        let rank = |agent: usize| ratings[agent].elo.max(f64::NEG_INFINITY);
        order.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        let standing = |&agent: &usize| {
            let (won, [converted, chances]) = (wins[agent].iter().flatten().sum(), conversions[agent]);
            let (accuracy, exact) = scores[agent].unzip();
            Standing {
                agent: plan.agents[agent].name.clone(),
                elo: ratings[agent].elo,
                interval: ratings[agent].interval,
                accuracy,
                exact,
                games: won + wins.iter().filter_map(|row| row[agent]).sum::<u64>(),
                wins: won,
                converted: (chances > 0).then(|| converted as f64 / chances as f64),
                episodes: plan.agents[agent].snapshot.as_ref().map(|snapshot| snapshot.episodes),
            }
        };
        let cross_table =
            order.iter().map(|&row| order.iter().map(|&column| wins[row][column]).collect()).collect();
        Self { standings: order.iter().map(standing).collect(), cross_table, missing }
    }
}
