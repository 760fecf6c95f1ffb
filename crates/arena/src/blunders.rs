//! The won games that each side of a battle threw away, and the moves that did it.

use std::collections::BTreeMap;

use serde::Serialize;

use games::{Move, PlacedMove, Position};
use solver::Oracle;

/// Moves are named from this many games, which bounds the memory of a long battle.
const GAMES_NAMED: u64 = 10_000;
const MOVES_NAMED: usize = 5;

/// A move that threw won games away. In each of them, it was the last that turned the agent's win into a loss.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Blunder {
    /// The position, smallest pile first. A game of texts has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub piles: Vec<u64>,
    /// The same as a text.
    pub position: String,
    /// The move that was played.
    pub losing_move: PlacedMove,
    /// A move that wins.
    pub winning_move: PlacedMove,
    /// How many games it lost, among the battle's first 10,000.
    pub games: u64,
}

/// Follows one game. Without an oracle it sees nothing.
pub(super) struct Referee<'a> {
    oracle: Option<&'a Oracle>,
    /// Each side's latest losing move in a won position.
    last_errors: [Option<(Position, Move)>; 2],
}

impl<'a> Referee<'a> {
    pub fn new(oracle: Option<&'a Oracle>) -> Self {
        Self { oracle, last_errors: [None, None] }
    }

    /// Whether this move gives up a won position.
    pub fn judge(&mut self, side: usize, position: &Position, action: Move) -> bool {
        let is_error = self.oracle.is_some_and(|oracle| {
            oracle.covers(position) && oracle.mover_wins(position) && !oracle.move_wins(position, action)
        });
        if is_error {
            self.last_errors[side] = Some((position.clone(), action));
        }
        is_error
    }
}

#[derive(Default)]
pub(super) struct Blunders {
    pub games: [u64; 2],
    /// For each side, by the position and what the move left.
    moves: [BTreeMap<[Position; 2], (Move, u64)>; 2],
}

impl Blunders {
    pub fn record(&mut self, number: u64, loser: usize, mut referee: Referee) {
        let Some((position, action)) = referee.last_errors[loser].take() else { return };
        self.games[loser] += 1;
        if number < GAMES_NAMED {
            let after = position.after(action);
            self.moves[loser].entry([position, after]).or_insert((action, 0)).1 += 1;
        }
    }

    pub fn add(&mut self, other: Self) {
        for (side, moves) in other.moves.into_iter().enumerate() {
            self.games[side] += other.games[side];
            for (key, (action, games)) in moves {
                self.moves[side].entry(key).or_insert((action, 0)).1 += games;
            }
        }
    }

    /// Each side's commonest moves, and among equally common ones those with the fewest sticks.
    pub fn commonest(&self, oracle: &Oracle) -> [Vec<Blunder>; 2] {
        self.moves.each_ref().map(|moves| {
            let mut moves = Vec::from_iter(
                moves.iter().map(|([position, _], &(action, games))| (position, action, games)),
            );
            moves.sort_by_key(|&(position, _, games)| {
                (std::cmp::Reverse(games), oracle.rules().size(position))
            });
            let named = moves.into_iter().filter_map(|(position, action, games)| {
                let piles = oracle.rules().written(position);
                let losing_move = PlacedMove::first(&piles, oracle.rules(), action)?;
                let winning_move =
                    PlacedMove::first(&piles, oracle.rules(), *oracle.winning_moves(position).first()?)?;
                Some(Blunder {
                    position: oracle.rules().text(&piles),
                    piles: oracle.rules().numbers(&piles),
                    losing_move,
                    winning_move,
                    games,
                })
            });
            named.take(MOVES_NAMED).collect()
        })
    }
}
