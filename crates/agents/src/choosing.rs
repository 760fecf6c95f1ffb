//! What the searches and the learners share in choosing a move.

use games::{Game, Root};

use crate::proofs::{self, Proof};

/// Replaces `tied` by the best of the moves that no proof rules out: of the proved wins if there are any, and
/// otherwise of those that are not proved to lose, unless all are.
pub(crate) fn best_open_moves(scores: &[f32], proofs: &[Proof], tied: &mut Vec<usize>) {
    let best_proof = proofs::of_position(proofs);
    tied.clear();
    tied.extend((0..scores.len()).filter(|&number| proofs[number] == best_proof));
    let best = tied.iter().map(|&number| scores[number]).fold(f32::NEG_INFINITY, f32::max);
    tied.retain(|&number| scores[number] == best);
}

/// Of moves that all lose, keeps those that leave the opponent the most moves, and so the most ways to go wrong.
pub(crate) fn keep_most_resistant(game: &Game, root: Root, tied: &mut Vec<usize>) {
    let replies: Vec<u128> = match root {
        Root::Node(graph, id) => {
            graph.children_of(id).iter().map(|&child| graph.count(child) as u128).collect()
        }
        Root::Piles(position) => game
            .rules()
            .moves(position)
            .map(|action| game.rules().move_count(&position.after(action)))
            .collect(),
    };
    let most = tied.iter().map(|&number| replies[number]).max();
    tied.retain(|&number| Some(replies[number]) == most);
}

/// `factor * value`, but never so small that it rounds to 0 and loses its sign, as it would in a long game.
#[inline(always)]
pub(crate) fn discounted(factor: f32, value: f32) -> f32 {
    // This leaves room for a learning rate to scale it again.
    const LEAST: f32 = 1e-20;
    let product = factor * value;
    if product.abs() < LEAST && product != 0.0 { LEAST.copysign(product) } else { product }
}
