//! The learned part of a brain, as everything but its own training sees it.

use super::net::{Input, Network, Pass};
use super::table::Table;
use crate::game::{Game, Id, Index, Position};
use crate::text::keywords;

/// A table or a network.
pub(crate) trait Learned: Send + Sync {
    /// The game that it was trained on.
    fn game(&self) -> &Game;

    /// The score of each move of an unfinished position of any game.
    fn scores(&self, game: &Game, position: &Position) -> Vec<f32>;

    /// Replaces `scores` by those of position `id` of its own board, whose moves lead to `children`.
    fn own_scores(&self, id: Id, children: &[Id], pass: &mut Pass, scores: &mut Vec<f32>);

    /// What an unfinished position of any board is worth to its mover.
    fn value_of(&self, position: &Position) -> f32;

    /// The same for a position of its own board.
    fn own_value(&self, id: Id) -> f32 {
        self.value_of(&self.index().position(id))
    }

    fn network(&self) -> Option<&Network> {
        None
    }

    fn index(&self) -> &Index {
        self.game().built_index()
    }
}

keywords! {
    /// What kind of thing learned, as results name it.
    pub(crate) enum Label {
        Table = "table",
        Net = "net",
        NetWithHint = "net-with-hint",
        /// It started from a network that had the hint.
        TableWithHint = "table-with-hint",
    }
}

impl Label {
    pub fn of_network(input: Input) -> Self {
        if input == Input::BinaryHint { Self::NetWithHint } else { Self::Net }
    }

    pub fn with_hint(self, hint: bool) -> Self {
        if hint && self == Self::Table { Self::TableWithHint } else { self }
    }

    pub fn has_hint(self) -> bool {
        matches!(self, Self::NetWithHint | Self::TableWithHint)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Net => "network",
            Self::TableWithHint => "table from a network with the binary hint",
            Self::NetWithHint => "network with the binary hint",
        }
    }
}

impl Learned for Table {
    fn game(&self) -> &Game {
        Table::game(self)
    }

    fn scores(&self, game: &Game, position: &Position) -> Vec<f32> {
        Table::scores(self, game, position)
    }

    fn own_scores(&self, id: Id, children: &[Id], _: &mut Pass, scores: &mut Vec<f32>) {
        self.read_moves(id, children, scores);
    }

    fn value_of(&self, position: &Position) -> f32 {
        self.index().id(position).map_or(0.0, |id| self.value(id))
    }

    fn own_value(&self, id: Id) -> f32 {
        self.value(id)
    }
}

impl Learned for Network {
    fn game(&self) -> &Game {
        Network::game(self)
    }

    fn scores(&self, game: &Game, position: &Position) -> Vec<f32> {
        let mut scores = Vec::new();
        self.score_moves(game.rules(), position, &mut Pass::default(), &mut scores);
        scores
    }

    fn own_scores(&self, id: Id, _: &[Id], pass: &mut Pass, scores: &mut Vec<f32>) {
        self.score_moves(self.game().rules(), &self.index().position(id), pass, scores);
    }

    fn value_of(&self, position: &Position) -> f32 {
        self.value(position, &mut Pass::default())
    }

    fn network(&self) -> Option<&Network> {
        Some(self)
    }
}
