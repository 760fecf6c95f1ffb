//! Counts the contradictions that remain in a network's values. With none on a whole board it plays perfectly there, so
//! this measure would also serve on a game that no one has solved.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::episode::EpisodePlan;
use super::hunt::{Hunter, contradicts};
use super::state::NetLearner;
use crate::config::Config;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Purpose, Rng, derive_seed};
use games::{Position, Reach};

/// On a board too large to list, this many games are played, each from the end of a hunt.
const HUNTS: u64 = 1_000;

pub(super) fn count(learner: &NetLearner, config: &Config, stop: &Stop) -> Result<u64> {
    let (game, reach) = (&config.game, &Reach::new(&config.game));
    let hunter = || Hunter::new(&learner.network, None);
    if config.is_measured_exactly() {
        let index = game.index()?;
        let unfinished = index.ids().into_par_iter().filter(|&id| !index.is_over(id));
        let is_found = |hunter: &mut Hunter, id| {
            let (value, best) = hunter.look(&index.position(id));
            stop.check().map(|()| u64::from(contradicts(value, best)))
        };
        return unfinished.map_init(hunter, is_found).sum();
    }
    let (plan, seed) = (EpisodePlan::new(config), derive_seed(config.seed, Purpose::Measuring, 2));
    let in_one_game = |hunter: &mut Hunter, number: u64| -> Result<Vec<Position>> {
        let mut position =
            plan.hunt(learner, u64::MAX, reach, &mut Rng::stream(seed, Purpose::Hunting, number));
        let mut found = Vec::new();
        while !game.is_over(&position) {
            stop.check()?;
            let (value, best) = hunter.look(&position);
            found.extend(contradicts(value, best).then(|| position.clone()));
            let chosen = hunter.scores.iter().position(|&score| score == best).unwrap_or(0);
            position = position
                .after(game.rules().nth_move(&position, chosen as u128).expect("a move that was scored"));
        }
        Ok(found)
    };
    let found: Vec<_> = (0..HUNTS).into_par_iter().map_init(hunter, in_one_game).collect::<Result<_>>()?;
    Ok(BTreeSet::from_iter(found.into_iter().flatten()).len() as u64)
}
