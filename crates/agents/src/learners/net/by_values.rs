//! An episode of a network with no policy. A position's target is a win if one of its options looks lost, and otherwise
//! a loss. The move that is played leaves the option that looks most lost, so that belief is the next to be tested.

use super::episode::{Episode, Seat};
use super::hunt::contradicts;
use crate::config::StartOrder;
use crate::ensemble::Vote;
use crate::net::Network;
use games::agent::decision::maximum;
use games::error::Result;

pub(super) fn play(mut seat: Seat, network: &Network, vote: &mut Vote) -> Result<Episode> {
    let (game, mut hunter) = (&seat.plan.game, seat.plan.hunter(network));
    let targets = |scores: &[f32]| (if maximum(scores) > 0.0 { 1.0 } else { -1.0 }, Vec::new());
    while seat.has_turn(vote)? {
        let (guess, best) = hunter.look(&seat.position);
        let scores = hunter.scores.clone();
        // One wrong value gives wrong targets to all the positions above it, so only the lowest contradiction is trusted.
        if seat.plan.order == StartOrder::Hunt
            && contradicts(guess, best)
            && let Some(lower) = hunter.contradictory_option(&seat.position, &mut seat.rng)
        {
            seat.pass_through(lower);
            continue;
        }
        let tied = vote.hold(game, vote.root(game, &seat.position), (&scores, None), network, &mut seat.rng);
        let preferred = seat.rng.pick(tied);
        let found = targets(&seat.with_teaching(vote, &scores));
        seat.learn_from_tree(vote, network, targets);
        let is_error = contradicts(guess, found.0);
        seat.play([preferred, scores.len()], found, guess, is_error);
    }
    Ok(seat.finish(vote, hunter.evaluations))
}
