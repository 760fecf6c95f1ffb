//! Scores each move by the value of the position that it leaves, which takes no policy and so suits any game.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::network::{Network, Pass};
use super::settings::Input;
use super::shape::Tensor;
use super::vector::squashed;
use games::rules::heaps::Heaps;
use games::{Game, Position, Root};

impl Network {
    /// Replaces `scores` by one for each move. A move that ends the game scores its reward.
    pub fn look_ahead(&self, game: &Game, position: &Position, pass: &mut Pass, scores: &mut Vec<f32>) {
        if let Some(own) = &self.own {
            return *scores = own.scores(game, position);
        }
        let (rules, shape) = (game.rules(), &self.shape);
        let is_incremental =
            shape.architecture.trunk().is_incremental() && shape.input != Input::Ranks && shape.features == 0;
        scores.clear();
        if let Some(heaps) = rules.heaps().filter(|_| is_incremental && !rules.can_split()) {
            return self.look_pile_by_pile(game, heaps, position, pass, scores);
        }
        let mut score = |left: Position| {
            0.0 - if game.is_over(&left) { game.play().end_value() as f32 } else { self.value(&left, pass) }
        };
        let Some(Root::Node(graph, id)) = (*game == self.game).then(|| game.root_for(position, 0)) else {
            return scores.extend(rules.moves(position).map(|action| score(position.after(action))));
        };
        // Any thread would store the same bits, so it does not matter which is first.
        let known = self.known_values.get_or_init(|| (0..graph.len()).map(|_| AtomicU32::new(0)).collect());
        scores.extend(graph.children_of(id).iter().map(|&child| {
            if known[child as usize].load(Relaxed) == 0 {
                known[child as usize].store(score(game.built_index().position(child)).to_bits(), Relaxed);
            }
            f32::from_bits(known[child as usize].load(Relaxed))
        }));
    }

    /// The piles that a move leaves alone are pooled once for all the moves in the other.
    fn look_pile_by_pile(
        &self,
        game: &Game,
        heaps: &Heaps,
        position: &Position,
        pass: &mut Pass,
        scores: &mut Vec<f32>,
    ) {
        let (Pass { starts, piles: [rest, lefts], scratch, .. }, shape) = (pass, &self.shape);
        let (piles, bias) = (position.piles(), self.bias(Tensor::ValueBias, 0));
        for size in position.sizes() {
            let (slot, first) = (piles.partition_point(|&pile| pile > size), scores.len());
            rest.clear();
            rest.extend(piles[..slot].iter().chain(&piles[slot + 1..]));
            lefts.clear();
            lefts.extend(heaps.pile_moves(size, size).map(|action| size - action.take()));
            starts.clear();
            shape.list_vectors(rest, starts);
            let of_rest = starts.len();
            starts.extend(lefts.iter().map(|&left| shape.size_of(left).unwrap_or(0) * shape.width));
            let vectors = [
                self.pile_vectors(rest, &starts[..of_rest], &[]),
                self.pile_vectors(lefts, &starts[of_rest..], &[]),
            ];
            shape.architecture.trunk().values_beside(self.all_weights(), vectors, scratch, scores);
            scores[first..].iter_mut().for_each(|score| *score = 0.0 - squashed(*score + bias));
            let is_dead = |&pile: &u64| heaps.pile_moves(pile, pile).next().is_none();
            if rest.iter().all(is_dead) {
                for (score, _) in scores[first..].iter_mut().zip(&*lefts).filter(|(_, left)| is_dead(left)) {
                    *score = -game.play().end_value() as f32;
                }
            }
        }
    }
}
