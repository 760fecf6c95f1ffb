//! Finds a tournament's agents, and their games, by name.

use super::entrants::Entrant;
use super::plan::{Job, JobOutcome, TournamentPlan};
use crate::jobs::store::Store;
use arena::duel::GameRecord;
use arena::roster::Recipe;
use games::error::{Result, bad_input};
use games::text;

/// An error lists no more of the names than this.
const MAX_LISTED: usize = 8;

/// The number of the agent of this name, or else of the one that the name would load.
pub(crate) fn find(agents: &[Entrant], name: &str) -> Result<usize> {
    let known = || agents.iter().map(|agent| agent.name.as_str());
    let same_agent = || {
        let identity = text::fold(&Recipe::identity(name).ok()?);
        agents.iter().position(|agent| text::fold(&agent.identity) == identity)
    };
    let same_words = || known().position(|known| text::fold(known) == text::fold(name));
    known().position(|known| known == name).or_else(same_agent).or_else(same_words).ok_or_else(|| {
        let guess = text::did_you_mean(text::nearest(name, known()));
        let listed = text::join(known().take(MAX_LISTED).map(text::quote), ", ");
        let others = match agents.len().saturating_sub(MAX_LISTED) {
            0 => String::new(),
            others => format!(" and {others} more"),
        };
        bad_input!("{} is not in this tournament; {guess}its agents are {listed}{others}", text::quote(name))
    })
}

/// The games between two agents by name, with the first as side 0.
pub fn games_between(plan: &TournamentPlan, names: [&str; 2], store: &Store) -> Result<Vec<GameRecord>> {
    let agents = [find(&plan.agents, names[0])?, find(&plan.agents, names[1])?];
    let job = plan.pairing(agents);
    let Some(JobOutcome::Pairing { mut games, .. }) = store.load(plan, job).map(|record| record.outcome)
    else {
        return Err(bad_input!("the folder has no games of {}; pick two that met", plan.name(job, store)));
    };
    if job != Job::Pairing(agents) {
        games.iter_mut().for_each(|game| (game.starter, game.winner) = (1 - game.starter, 1 - game.winner));
    }
    Ok(games)
}
