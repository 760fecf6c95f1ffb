//! Opponent modelling: in a lost position, steer toward where this opponent has been seen to err.
//!
//! An error is a move from a position that the brain believes won, to one that it believes won for
//! itself. Each position's error rate has a Beta posterior, whose prior is the rate in positions of
//! as many sticks. Only the brain's own beliefs are used, and only when it believes that every move loses.

use std::sync::Arc;

use foldhash::HashMap;

use crate::values::ValueFunction;
use games::agent::Agent;
use games::agent::decision::maximum;
use games::agent::decision::{Decision, apply_proofs, best_moves};
use games::error::Result;
use games::rng::Rng;
use games::{Game, Move, Position};

/// How many observations the prior of a position counts as.
const PRIOR_STRENGTH: f64 = 2.0;
/// With up to this many sticks it looks to the end of the game, since a long game gives more chances to err.
const MAX_STICKS_TO_PLAN_WHOLE: u128 = 25;
/// Otherwise it looks to the opponent's next two turns or, with more moves than this, to the next one.
const MAX_MOVES_TO_LOOK_AHEAD: usize = 100;
/// Past this many positions, new ones count toward their class alone.
const MAX_REMEMBERED: usize = 1_000_000;

/// What one decision has worked out so far, by position and turns.
type Escapes = HashMap<(Position, Option<u32>), f64>;

#[derive(Clone, Copy, Default)]
struct ErrorCounts {
    errors: f64,
    chances: f64,
}

#[derive(Clone)]
pub struct Adaptive {
    base: Box<dyn Agent>,
    learned: Arc<dyn ValueFunction>,
    by_position: HashMap<Position, ErrorCounts>,
    by_sticks: HashMap<u128, ErrorCounts>,
}

impl Adaptive {
    pub fn new(base: Box<dyn Agent>, learned: Arc<dyn ValueFunction>) -> Self {
        Self { base, learned, by_position: HashMap::default(), by_sticks: HashMap::default() }
    }

    /// What the brain believes `position` is worth to its mover.
    fn belief(&self, game: &Game, position: &Position) -> f32 {
        if game.is_over(position) { game.play().end_value() as f32 } else { self.learned.value_of(position) }
    }

    /// Whether it believes that every move from `position` loses, which a half-learned value seldom implies.
    fn is_lost(&self, game: &Game, position: &Position) -> bool {
        match game.is_over(position) {
            true => game.play().end_value() < 0,
            false => maximum(&self.learned.scores(game, position)) < 0.0,
        }
    }

    /// The posterior mean chance of no error, less about one standard deviation so that untried places get tried.
    /// It never reaches 0, where plans would tie.
    fn soundness(&self, position: &Position) -> f64 {
        let class = self.by_sticks.get(&position.sticks()).copied().unwrap_or_default();
        let own = self.by_position.get(position).copied().unwrap_or_default();
        let (prior, weight) = ((class.errors + 1.0) / (class.chances + 2.0), own.chances + PRIOR_STRENGTH);
        let mean = 1.0 - (own.errors + PRIOR_STRENGTH * prior) / weight;
        let deviation = (mean * (1.0 - mean) / (weight + 1.0)).sqrt();
        mean / (1.0 + deviation / mean)
    }

    /// The chance that the opponent, to move in `position`, makes no error in `turns` turns if it is steered.
    /// None is the rest of the game.
    fn escape(&self, game: &Game, position: Position, turns: Option<u32>, known: &mut Escapes) -> f64 {
        let key = (position, turns);
        if let Some(&chance) = known.get(&key) {
            return chance;
        }
        let after = |from: &Position| Vec::from_iter(game.rules().moves(from).map(|step| from.after(step)));
        let replies = after(&key.0);
        let sound = Vec::from_iter(replies.iter().filter(|left| self.belief(game, left) < 0.0));
        // Where every move wins, nobody errs.
        let mut chance = if sound.len() == replies.len() { 1.0 } else { self.soundness(&key.0) };
        if turns != Some(1) && !sound.is_empty() {
            let later = turns.map(|turns| turns - 1);
            let least = |left: &&Position| {
                after(left).into_iter().map(|next| self.escape(game, next, later, known)).fold(1.0, f64::min)
            };
            chance *= sound.iter().map(least).sum::<f64>() / sound.len() as f64;
        }
        known.insert(key, chance);
        chance
    }

    /// For each move of a lost position, a rank that is higher the likelier an error is after it.
    fn prospects(&self, game: &Game, position: &Position, moves: usize) -> Vec<f32> {
        let turns = (position.sticks() > MAX_STICKS_TO_PLAN_WHOLE)
            .then_some(if moves <= MAX_MOVES_TO_LOOK_AHEAD { 2 } else { 1 });
        let mut known = Escapes::default();
        let rank = |step| -self.escape(game, position.after(step), turns, &mut known) as f32;
        game.rules().moves(position).map(rank).collect()
    }

    /// If the vote may give up a win that is known: each known win's value, and 0 for the other moves.
    fn wins_at_risk(
        &self,
        game: &Game,
        position: &Position,
        vote: &Decision,
        values: &[f32],
    ) -> Option<Vec<f32>> {
        if vote.components().count() <= 1 || vote.tied().iter().all(|&number| values[number] > 0.0) {
            return None;
        }
        let rank = |(number, step): (usize, Move)| {
            let is_proved = vote.proofs.get(number) == Some(&1);
            let is_known = is_proved || values[number] > 0.0 && self.is_lost(game, &position.after(step));
            if is_known { values[number] } else { 0.0 }
        };
        let ranks = Vec::from_iter(game.rules().moves(position).enumerate().map(rank));
        (maximum(&ranks) > 0.0).then_some(ranks)
    }
}

impl Agent for Adaptive {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let decision = self.base.decide(game, position, rng)?;
        // If the learned part voted, its scores are at hand, and a network's have been through its search.
        let voted = decision.components().find(|(name, _)| matches!(*name, "q" | "net"));
        let mut values =
            voted.map_or_else(|| self.learned.scores(game, position), |(_, scores)| scores.to_vec());
        apply_proofs(&mut values, &decision.proofs);
        let ranks = if values.iter().all(|&value| value < 0.0) {
            Some(self.prospects(game, position, values.len()))
        } else {
            self.wins_at_risk(game, position, &decision, &values)
        };
        let Some(ranks) = ranks else { return Ok(decision) };
        let mut tied = Vec::new();
        best_moves(&ranks, &mut tied);
        Ok(decision.choosing_among(tied, rng))
    }

    fn adapts(&self) -> bool {
        true
    }

    fn observe(&mut self, game: &Game, position: &Position, step: Move) {
        let left = self.belief(game, &position.after(step));
        if self.belief(game, position) <= 0.0 || left == 0.0 {
            return;
        }
        let has_room = self.by_position.len() < MAX_REMEMBERED || self.by_position.contains_key(position);
        let own = has_room.then(|| self.by_position.entry(position.clone()).or_default());
        for record in own.into_iter().chain([self.by_sticks.entry(position.sticks()).or_default()]) {
            record.chances += 1.0;
            record.errors += f64::from(u8::from(left > 0.0));
        }
    }
}
