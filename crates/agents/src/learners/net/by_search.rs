//! An episode of a network with a policy: each position is searched, and what the search found becomes a sample.

use super::episode::{Episode, Seat};
use crate::ensemble::Vote;
use crate::net::{Network, Puct, Targets, softmax};
use games::agent::decision::maximum;
use games::error::Result;

/// The backed-up policy is the softmax of the moves' values over this.
const TEMPERATURE: f32 = 0.2;

pub(super) fn play(mut seat: Seat, network: &Network, puct: &mut Puct, vote: &mut Vote) -> Result<Episode> {
    let (game, settings) = (&seat.plan.game, &seat.plan.settings);
    let backed_up = |mut values: Vec<f32>| {
        // There are no draws, so a value between the two results is doubt, which would grow with each backup.
        let best = (settings.sharpen as f32 * maximum(&values)).clamp(-1.0, 1.0);
        values.iter_mut().for_each(|value| *value /= TEMPERATURE);
        softmax(&mut values);
        (best, values)
    };
    while seat.has_turn(vote)? {
        puct.search(network, game, &seat.position, settings.noise as f32, &mut seat.rng);
        let (root, values) = (vote.root(game, &seat.position), puct.values());
        let tied = vote.hold(game, root, (values, Some(puct.visits())), network, &mut seat.rng);
        let preferred = seat.rng.pick(tied);
        let targets = match settings.targets {
            // The game's result is filled in once it is known.
            Targets::Results => {
                (0.0, puct.visits().iter().map(|visits| visits / settings.simulations as f32).collect())
            }
            Targets::BackedUp => backed_up(seat.with_teaching(vote, values)),
        };
        seat.learn_from_tree(vote, network, |scores| backed_up(scores.to_vec()));
        let policy_erred = values[puct.policy_move()] < maximum(values) - 1.0;
        seat.play([preferred, values.len()], targets, puct.root_value(), policy_erred);
    }
    Ok(seat.finish(vote, puct.take_evaluations()))
}
