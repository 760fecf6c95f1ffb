//! How a learner that keeps no proofs tests itself.
//!
//! This is the test that ends policy iteration (Howard, 1960). Its greedy policy plays both sides from every position.
//! A position fails if the policy may lose from there, although some other move would have beaten that same policy. If
//! none fails, the policy is perfect, by induction from the end of the game.

use super::held_out::HeldOut;
use crate::top_moves::TopMoves;
use crate::values::ValueFunction;
use games::MoveBuffer;
use games::error::Result;
use games::parallel::Stop;

/// How many positions of its own board fail. Held-out positions are passed through, and never count, so they cannot
/// decide when training stops.
pub fn failing_positions(values: &dyn ValueFunction, held_out: Option<HeldOut>, stop: &Stop) -> Result<u64> {
    let (index, mut find_top_moves) = (values.index(), values.own_scorer());
    let (mut buffer, mut top) = (MoveBuffer::default(), TopMoves::default());
    let (mut mover_wins, mut failing) = (Vec::<bool>::with_capacity(index.len()), 0);
    // A move always leads to a lower id.
    for id in index.ids() {
        stop.check()?;
        let children = index.children(id, &mut buffer);
        let mut wins = children.iter().any(|&child| !mover_wins[child as usize]);
        if wins && !held_out.is_some_and(|held_out| held_out.contains(&index.position(id))) {
            find_top_moves(id, children, &mut top);
            top.for_each(|number| wins &= !mover_wins[children[number] as usize]);
            failing += u64::from(!wins);
        }
        mover_wins.push(wins || children.is_empty() && values.game().play().end_value() > 0);
    }
    Ok(failing)
}
