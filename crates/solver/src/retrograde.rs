//! Any game that has no shortcut, solved position by position from its end.

use std::sync::Arc;

use crate::method::{Method, numbers};
use games::error::{Result, require};
use games::text;
use games::{Game, Id, MAX_PILES, MoveBuffer, Play, Position};

/// About a minute's work.
const MAX_RETROGRADE_MOVES: f64 = 1e11;

/// Whether the player to move wins, by index.
struct Wins(Vec<bool>);

pub(super) fn solve(game: &Game) -> Result<Arc<dyn Method>> {
    require!(
        game.start().piles().len() <= MAX_PILES,
        "that takes at most {MAX_PILES} piles; use fewer or smaller ones"
    );
    let size = game.size();
    require!(
        !size.exact || size.moves <= MAX_RETROGRADE_MOVES,
        "{game} is too large: it has {} positions; use fewer or smaller piles",
        text::big_count(size.positions)
    );
    let (index, ends_in_a_win) = (game.needed_index()?, game.play() == Play::Misere);
    let (mut wins, mut buffer) = (Vec::<bool>::with_capacity(index.len()), MoveBuffer::default());
    for id in index.ids() {
        let children = index.children(id, &mut buffer);
        wins.push(if children.is_empty() {
            ends_in_a_win
        } else {
            children.iter().any(|&child| !wins[child as usize])
        });
    }
    Ok(Arc::new(Wins(wins)))
}

fn id(game: &Game, position: &Position) -> Id {
    game.built_index().id(position).expect("a position of this board")
}

impl Method for Wins {
    fn mover_wins(&self, game: &Game, position: &Position) -> bool {
        self.0[id(game, position) as usize]
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        format!(
            "Pile values do not decide {}, so all {} reachable positions were solved.",
            if game.rules().is_sum() { "misère play" } else { "this game" },
            text::big_count(game.size().positions)
        )
    }

    fn covers(&self, game: &Game, position: &Position) -> bool {
        game.built_index().id(position).is_some()
    }

    fn needs_index(&self) -> bool {
        true
    }

    fn winning_numbers(&self, game: &Game, position: &Position) -> Vec<usize> {
        let mut buffer = MoveBuffer::default();
        numbers(
            game.built_index()
                .children(id(game, position), &mut buffer)
                .iter()
                .map(|&child| !self.0[child as usize]),
        )
    }
}
