//! What a brain predicts: which positions are lost for the player to move, and which are won.

use crate::values::ValueFunction;
use games::{Game, Id, Index, MoveBuffer, Play, Position};

/// A position, and whether it is predicted lost.
pub(super) type Prediction = (Position, bool);

pub struct Predictions<'a> {
    pub index: &'a Index,
    /// By position. None where the learned value is 0, or the game is over.
    lost: Vec<Option<bool>>,
    /// The positions with a prediction, in dictionary order.
    pub known: Vec<Id>,
    pub unfinished: usize,
    pub largest_pile: u64,
}

impl<'a> Predictions<'a> {
    pub fn new(learned: &'a dyn ValueFunction) -> Self {
        let index = learned.index();
        let prediction = |id| {
            (!index.is_over(id))
                .then(|| learned.own_value(id))
                .filter(|&value| value != 0.0)
                .map(|value| value < 0.0)
        };
        let lost: Vec<_> = index.ids().map(prediction).collect();
        let known: Vec<Id> = index.ids().filter(|&id| lost[id as usize].is_some()).collect();
        let largest_pile =
            known.last().and_then(|&id| index.position(id).piles().first().copied()).unwrap_or(0);
        Self {
            index,
            lost,
            known,
            unfinished: index.ids().filter(|&id| !index.is_over(id)).count(),
            largest_pile,
        }
    }

    /// Swaps win and loss in the positions for which `is_opposite` is true.
    pub fn swap_outcomes(&mut self, is_opposite: impl Fn(&Position) -> bool) {
        for &id in self.known.iter().filter(|&&id| is_opposite(&self.index.position(id))) {
            self.lost[id as usize] = self.lost[id as usize].map(|lost| !lost);
        }
    }

    pub fn is_lost(&self, id: Id) -> bool {
        self.lost[id as usize] == Some(true)
    }

    /// Whether a position is lost, if the game is over there, or if that belief follows from the beliefs about its moves.
    pub fn settled(&self, game: &Game, id: Id, buffer: &mut MoveBuffer) -> Option<bool> {
        let belief = |id: Id| {
            if self.index.is_over(id) { Some(game.play() == Play::Normal) } else { self.lost[id as usize] }
        };
        let has_lost_option =
            self.index.children(id, buffer).iter().any(|&child| belief(child) == Some(true));
        belief(id).filter(|&is_lost| self.index.is_over(id) || is_lost != has_lost_option)
    }

    pub fn at(&self, id: Id) -> Prediction {
        (self.index.position(id), self.is_lost(id))
    }

    pub fn about(&self, position: &Position) -> Option<bool> {
        self.lost[self.index.id(position)? as usize]
    }

    /// A sample of up to `most` of `ids`. Lost positions are rare, so they make up half of it if there are enough.
    /// Exceptions occur in the smallest positions, so the first quarter of each half takes those without gaps.
    pub fn sample(&self, ids: &[Id], most: usize) -> Vec<Prediction> {
        let (lost, won): (Vec<Id>, Vec<Id>) = ids.iter().partition(|&&id| self.is_lost(id));
        let thin = |ids: Vec<Id>| {
            let (whole, spread) = ids.split_at(ids.len().min(most / 8));
            let step = spread.len().div_ceil(most / 2 - most / 8).max(1);
            whole.iter().chain(spread.iter().step_by(step)).map(|&id| self.at(id)).collect::<Vec<_>>()
        };
        [thin(lost), thin(won)].concat()
    }
}
