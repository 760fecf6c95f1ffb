//! The search for contradictions. A position is won just if one of its options is lost, so where a network's value of it
//! disagrees with the best of its options, the network is wrong somewhere. No solved value is needed to know that.

use crate::learners::held_out::HeldOut;
use crate::net::{Network, Pass};
use crate::values::ValueFunction;
use games::agent::decision::maximum;
use games::rng::Rng;
use games::{Position, Reach};

const PLIES_THROUGH_HELD_OUT: u32 = 2;

/// Whether a position's value says otherwise than the best score of its moves.
pub(super) fn contradicts(value: f32, best: f32) -> bool {
    (value > 0.0) != (best > 0.0)
}

pub(super) struct Hunter<'a> {
    network: &'a Network,
    held_out: Option<HeldOut>,
    pass: Pass,
    pub scores: Vec<f32>,
    /// The options that it has valued.
    pub evaluations: u64,
}

impl<'a> Hunter<'a> {
    pub fn new(network: &'a Network, held_out: Option<HeldOut>) -> Self {
        Self { evaluations: 0, network, held_out, pass: Pass::default(), scores: Vec::new() }
    }

    /// The value of an unfinished position, and the best of the `scores` that it leaves for its moves.
    pub fn look(&mut self, position: &Position) -> (f32, f32) {
        let mut scores = std::mem::take(&mut self.scores);
        self.score_moves(position, &mut scores, PLIES_THROUGH_HELD_OUT);
        self.scores = scores;
        (self.network.value(position, &mut self.pass), maximum(&self.scores))
    }

    /// Training can never correct the value of a held-out option, so such an option is scored by its own options.
    fn score_moves(&mut self, position: &Position, scores: &mut Vec<f32>, plies: u32) {
        let game = self.network.game();
        self.network.look_ahead(game, position, &mut self.pass, scores);
        self.evaluations += scores.len() as u64;
        let Some(held_out) = self.held_out.filter(|_| plies > 0) else { return };
        let options = game.rules().moves(position).map(|action| position.after(action)).enumerate();
        let unseen =
            Vec::from_iter(options.filter(|(_, left)| held_out.contains(left) && !game.is_over(left)));
        unseen.iter().for_each(|&(number, _)| scores[number] = -1.0);
        let mut below = Vec::new();
        for (number, left) in unseen {
            if maximum(scores) <= 0.0 {
                self.score_moves(&left, &mut below, plies - 1);
                scores[number] = -maximum(&below);
            }
        }
    }

    /// The number of a move whose result is a contradiction, if there is one.
    pub fn contradictory_option(&mut self, position: &Position, rng: &mut Rng) -> Option<usize> {
        let game = self.network.game();
        let moves = Vec::from_iter(game.rules().moves(position));
        let first = rng.below(moves.len());
        (first..moves.len()).chain(0..first).find(|&number| {
            let left = position.after(moves[number]);
            !game.is_over(&left) && self.held_out.is_none_or(|held_out| !held_out.contains(&left)) && {
                let (value, best) = self.look(&left);
                contradicts(value, best)
            }
        })
    }

    /// Climbs toward a contradiction for at most `steps` positions, of which each is a new draw or lies beside the
    /// nearest so far. It keeps to those that are `allowed`, if it can.
    pub fn climb(
        &mut self,
        steps: u64,
        reach: &Reach,
        mut draw: impl FnMut(&mut Rng) -> Position,
        is_allowed: impl Fn(&Position) -> bool,
        rng: &mut Rng,
    ) -> Position {
        let (mut nearest, mut agreement) = (draw(rng), f32::INFINITY);
        for step in 0..steps {
            let candidate = match step {
                0 => nearest.clone(),
                _ if rng.below(2) == 0 => draw(rng),
                _ => self.beside(&nearest, reach, rng),
            };
            if self.network.game().is_over(&candidate) || !is_allowed(&candidate) {
                continue;
            }
            let (value, best) = self.look(&candidate);
            if contradicts(value, best) {
                return candidate;
            } else if value * best < agreement {
                (nearest, agreement) = (candidate, value * best);
            }
        }
        nearest
    }

    /// The position with one pile or two set to one size, if the board has that, and otherwise what a random move leaves.
    fn beside(&self, position: &Position, reach: &Reach, rng: &mut Rng) -> Position {
        let rules = self.network.game().rules();
        if rules.piles_are_sizes() {
            // The 0 is a place for one more pile.
            let mut piles = [position.piles(), &[0]].concat();
            let size = if rng.below(2) == 0 { rng.pick(&piles) } else { rng.up_to(piles[0] + 1) };
            for _ in 0..=rng.below(2) {
                let slot = rng.below(piles.len());
                piles[slot] = size;
            }
            let changed = Position::new(&piles);
            if changed != *position && reach.surely_includes(&changed) {
                return changed;
            }
        }
        let action = rules.nth_move(position, rng.below_huge(rules.move_count(position)));
        position.after(action.expect("a number below the count"))
    }
}
