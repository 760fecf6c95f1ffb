//! One decision in detail, in the user's pile order.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use games::agent::{Agent, checked_decision, checked_move};
use games::error::{Result, require};
use games::rng::{Purpose, Rng};
use games::text;
use games::{Game, MAX_LISTED_MOVES, PlacedMove};
use solver::Oracle;

const MAX_PLAYOUTS: u64 = 10_000_000;

/// The result of [`analyze`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The agent's move, or none if the game is over.
    #[serde(rename = "move")]
    pub chosen: Option<PlacedMove>,
    /// Every legal move, by pile and then by take. Empty if there are too many to list.
    pub moves: Vec<ScoredMove>,
    /// The positions that the built-in searches looked at.
    pub search_nodes: u64,
}

/// A legal move, with the agent's score for it and whether it really wins.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ScoredMove {
    /// The move.
    #[serde(flatten)]
    pub placed: PlacedMove,
    /// The agent's score, from -1 to 1.
    pub score: f32,
    /// The score from each part of the agent, by the part's name.
    pub components: BTreeMap<String, f32>,
    /// Whether the move wins with best play. In a lost position none does. None if the board is too large to solve.
    pub optimal: Option<bool>,
    /// After [`Analysis::add_playouts`], the share of the random games that its mover wins.
    pub random_win_rate: Option<f64>,
}

impl Analysis {
    /// Plays `playouts` games on from each move of `game`, in which both sides move at random, as MCTS does.
    pub fn add_playouts(&mut self, game: &Game, playouts: u64, seed: u64) -> Result<()> {
        game.check_playable()?;
        let most = MAX_PLAYOUTS / self.moves.len().max(1) as u64;
        require!(
            (1..=most).contains(&playouts),
            "with this many moves, use 1 to {} playouts",
            text::count(most)
        );
        self.moves.par_iter_mut().enumerate().try_for_each(|(number, scored)| {
            let (mut rng, mut wins) = (Rng::stream(seed, Purpose::Battle, number as u64), 0);
            for _ in 0..playouts {
                let left = game.start().after(scored.placed.step());
                let plies = 1 + game.rules().play_out(left, u64::MAX, &mut rng).moves;
                wins += u64::from(game.play().result_for(0, plies) > 0);
            }
            scored.random_win_rate = Some(wins as f64 / playouts as f64);
            Ok(())
        })
    }
}

/// Asks `agent` for its move at the start of `game`, and checks each legal move against the exact solution if that is in reach.
pub fn analyze(agent: &mut dyn Agent, game: &Game, rng: &mut Rng) -> Result<Analysis> {
    let start = game.start();
    if game.rules().move_count(&start) > MAX_LISTED_MOVES.into() {
        let action = checked_move(game, &start, agent.choose(game, &start, rng)?)?;
        return Ok(Analysis { chosen: game.place(action), moves: Vec::new(), search_nodes: 0 });
    }
    let moves = game.moves(&start)?;
    if moves.is_empty() {
        return Ok(Analysis { chosen: None, moves: Vec::new(), search_nodes: 0 });
    }
    let oracle = Oracle::if_quick(game);
    let decision = checked_decision(agent, game, &start, rng)?;
    let scored = |(number, placed): (usize, PlacedMove)| ScoredMove {
        placed,
        score: decision.scores()[number],
        components: decision.components().map(|(name, scores)| (name.to_owned(), scores[number])).collect(),
        optimal: oracle.as_ref().map(|oracle| oracle.move_wins(&start, moves[number])),
        random_win_rate: None,
    };
    Ok(Analysis {
        chosen: PlacedMove::first(game.piles(), game.rules(), moves[decision.choice()]),
        moves: PlacedMove::all(game.piles(), game.rules(), &moves)
            .unwrap_or_default()
            .into_iter()
            .map(scored)
            .collect(),
        search_nodes: decision.nodes,
    })
}
